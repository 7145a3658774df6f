"""Running a mail template, which may come from a stranger."""

import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from importlib.resources import files
from traceback import walk_tb
from types import FrameType
from typing import Any, NamedTuple

from jinja2 import StrictUndefined, TemplateRuntimeError, TemplateSyntaxError, meta, nodes
from jinja2.runtime import Context
from jinja2.sandbox import ImmutableSandboxedEnvironment

from threadready.findings import InputError, InputErrors, Place, did_you_mean

MAIL_CHARACTERS = 200_000
SECONDS = 5.0
_FRAME_NAME = "<template>"


class Template(NamedTuple):
    """A built-in template has no file of the user's, so messages cite `fixed_line` of the checklist."""

    path: str
    source: str
    fixed_line: int | None = None

    def place(self, line: int) -> Place:
        return Place(self.path, self.fixed_line or line)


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
    sandbox = _Sandbox(undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True, optimized=False)
    try:
        tree = sandbox.parse(template.source)
        _refuse_unknown_names(tree, template, values)
        with _deadline():
            return _joined(sandbox.from_string(tree).generate(values))
    except InputError:
        raise
    except TemplateSyntaxError as failure:
        line, reason = failure.lineno, failure.message
    except Exception as failure:  # A template can raise whatever Python's operators can.
        frames = walk_tb(failure.__traceback__)
        line = [1, *(line for frame, line in frames if frame.f_code.co_filename == _FRAME_NAME)][-1]
        reason = str(failure) or type(failure).__name__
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
def _deadline() -> Iterator[None]:
    """Jinja's sandbox does not bound a loop that writes nothing."""
    end = time.thread_time() + SECONDS

    def watch(frame: FrameType, event: str, argument: object) -> Callable[..., Any] | None:
        if frame.f_code.co_filename != _FRAME_NAME:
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
