"""Running a mail template, which may come from a stranger."""

import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path
from traceback import walk_tb
from types import FrameType
from typing import Any, NamedTuple, NoReturn

from jinja2 import StrictUndefined, TemplateRuntimeError, TemplateSyntaxError, Undefined, meta, nodes
from jinja2.runtime import Context
from jinja2.sandbox import ImmutableSandboxedEnvironment

from threadready.findings import InputError, InputErrors, Place, did_you_mean
from threadready.limits import MIB
from threadready.text import listed

MAIL_CHARACTERS = 200_000
SECONDS = 5.0
MEMORY_BYTES = 256 * MIB
_FRAME_NAME = "<template>"
_NOT_TEXT = "it prints a list, an entry or a function. Loop over the list, name a field, or call the function"
_FILTER_MODULES = ("jinja2.filters", "jinja2.utils", "textwrap")


class Template(NamedTuple):
    """A built-in template has no file of the user's, so messages cite `fixed_line` of the checklist."""

    path: str
    source: str
    fixed_line: int | None = None

    def place(self, line: int) -> Place:
        return Place(self.path, self.fixed_line or line)


class NotText:
    """Python's way of showing a value must not reach a mail, whether by `~`, a filter or a list that holds it."""

    def __repr__(self) -> NoReturn:
        raise TemplateRuntimeError(_NOT_TEXT)


class Names(list[str]):
    def __str__(self) -> str:
        return listed(self)


class AwaitedLink:
    """The mirror's link before the upload: false, and a visible gap where a template prints it all the same."""

    GAP = "(link to come)"

    def __bool__(self) -> bool:
        return False

    def __repr__(self) -> str:
        return self.GAP


def _printed(value: object) -> str:
    if isinstance(value, str | int | float | Undefined | AwaitedLink | Names):
        return str(value)
    if isinstance(value, list) and value and all(isinstance(item, str) for item in value):
        return listed(value)
    raise TemplateRuntimeError(_NOT_TEXT)


class _Sandbox(ImmutableSandboxedEnvironment):
    intercepted_binops = frozenset({"*", "**"})

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        sizes = [abs(side) if isinstance(side, int | float) else len(side) for side in (left, right)]
        if operator == "**" or sizes[0] * sizes[1] > MAIL_CHARACTERS:
            raise TemplateRuntimeError(f"{operator} would make a value too large for a mail")
        return super().call_binop(context, operator, left, right)


def built_in(name: str, cited_at: Place) -> Template:
    source = (files("threadready.mail") / "templates" / f"{name}.md.j2").read_text("utf-8")
    return Template(cited_at.path, source, cited_at.line)


def render(template: Template, values: Mapping[str, object]) -> str:
    sandbox = _Sandbox(
        undefined=StrictUndefined, finalize=_printed, trim_blocks=True, lstrip_blocks=True, optimized=False
    )
    try:
        tree = sandbox.parse(template.source)
        _refuse_unknown_names(tree, template, values)
        with _memory_limit(), _deadline():
            return _joined(sandbox.from_string(tree).generate(values))
    except InputError:
        raise
    except TemplateSyntaxError as failure:
        line, reason = failure.lineno, failure.message
    except Exception as failure:  # A template can raise whatever Python's operators can.
        frames = walk_tb(failure.__traceback__)
        line = [1, *(line for frame, line in frames if frame.f_code.co_filename == _FRAME_NAME)][-1]
        too_large = f"it needs more memory than the limit of {MEMORY_BYTES // MIB} MiB"
        reason = too_large if isinstance(failure, MemoryError) else str(failure) or type(failure).__name__
    raise InputError.at(template.place(line), f"The template fails: {str(reason).rstrip('.')}.", "Correct it.")


def _refuse_unknown_names(tree: nodes.Template, template: Template, values: Mapping[str, object]) -> None:
    """Even in a branch that is not taken today, since it may be on send day."""
    assigned = {name.name for name in tree.find_all(nodes.Name) if name.ctx == "store"}
    unknown = meta.find_undeclared_variables(tree) - values.keys() - assigned
    errors = InputErrors()
    for name in tree.find_all(nodes.Name):
        if name.name in unknown:
            hint = did_you_mean(name.name, values)
            errors.add(template.place(name.lineno), f"The template's name `{name.name}` is undefined.", hint)
    errors.raise_any()


def _joined(pieces: Iterator[str]) -> str:
    kept, size = [], 0
    for piece in pieces:
        kept.append(piece)
        if (size := size + len(piece)) > MAIL_CHARACTERS:
            raise TemplateRuntimeError(f"it writes more than the limit of {MAIL_CHARACTERS:,} characters")
    return "".join(kept)


@contextmanager
def _memory_limit() -> Iterator[None]:
    """The kernel's, since a template has too many ways to grow a value. Only Linux enforces it."""
    if sys.platform != "linux":
        yield
        return
    import resource

    previous = resource.getrlimit(resource.RLIMIT_DATA)
    in_use = int(Path("/proc/self/statm").read_bytes().split()[5]) * resource.getpagesize()
    limit = min(each for each in (in_use + MEMORY_BYTES, previous[0]) if each != resource.RLIM_INFINITY)
    resource.setrlimit(resource.RLIMIT_DATA, (limit, previous[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_DATA, previous)


@contextmanager
def _deadline() -> Iterator[None]:
    """Jinja's sandbox does not bound a loop that writes nothing."""
    end = time.thread_time() + SECONDS

    def watch(frame: FrameType, event: str, argument: object) -> Callable[..., Any] | None:
        if frame.f_code.co_filename != _FRAME_NAME and frame.f_globals.get("__name__") not in _FILTER_MODULES:
            return None
        if time.thread_time() > end:
            raise TemplateRuntimeError(f"it runs for longer than the limit of {SECONDS:g} seconds")
        return watch

    previous = sys.gettrace()
    sys.settrace(watch)
    try:
        yield
    finally:
        sys.settrace(previous)
