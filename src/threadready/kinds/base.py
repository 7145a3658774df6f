"""What every kind of check has: its settings, what it observes, and how it judges."""

from collections.abc import Callable, Iterable, Mapping
from typing import Annotated, Any, ClassVar

import msgspec
from msgspec import Meta, Struct

from threadready.findings import Finding, Place, did_you_mean, error
from threadready.load.papers import Papers
from threadready.load.yamlfile import SettingError
from threadready.markdown.document import Document, Section
from threadready.patterns import compile_pattern
from threadready.repository.tree import NothingToJudgeError, Tree


def _validate_pattern(pattern: str, groups: int = 0) -> None:
    _validate_words(pattern)
    try:
        compiled = compile_pattern(pattern)
    except ValueError as failure:
        hint = "Put a backslash before each ( [ . * + ? that is meant as text, and 'single quotes' round it all."
        raise SettingError(f"This is not a usable regular expression: {failure}.", hint) from None
    if "\b" in pattern:
        raise SettingError("In double quotes, YAML turns \\b into a backspace.", "Put the pattern in 'single quotes'.")
    if compiled.groups < groups:
        raise SettingError("The pattern has no group.", "Put (parentheses) round the part to take.")


def _validate_words(text: str) -> None:
    if not text:
        raise SettingError("This value is empty.", "Give it some text, or remove it.")
    # They would be part of what is looked for, and so "never occurs" would hold whatever the files say.
    if text[0] in "‘“" and text[-1] in "’”":
        raise SettingError("This value is in curly quotes, which YAML takes as part of it.", "Use 'straight' ones.")


Pattern = Annotated[str, Meta(extra={"validate": _validate_pattern})]
GroupPattern = Annotated[str, Meta(extra={"validate": lambda pattern: _validate_pattern(pattern, 1)})]
Words = Annotated[str, Meta(extra={"validate": _validate_words})]


class Case(Struct, frozen=True, kw_only=True):
    """What a check or rule may consult beside its own facts."""

    papers: Papers
    tree: Tree | None
    """The implementation at the commit judged, or None where only recorded facts are at hand."""
    commit: str | None
    name: str
    """The key under `checks` or `boxes`."""
    locate: Callable[..., Place]
    """The checklist's line for this check, or for one of its keys."""
    title: str = ""
    needs: tuple["Kind", ...] = ()
    """With `title`, those of the box that is being judged."""
    kinds: tuple["Kind", ...] = ()
    """Every check and need of the proposal."""
    check_hashes: Callable[[], Mapping[str, str]] = dict
    """For each of the proposal's `checks`, a hash of its settings and facts."""

    def section(self, name: str, key: str = "section") -> tuple[Document, Section]:
        """The one section with this number or heading: in the design document, else in a companion."""
        for document in self.papers.documents:
            found = document.find_sections(name)
            if len(found) == 1:
                return document, found[0]
            if found:
                lines = " and ".join(str(document.place(section.start).line) for section in found[:2])
                message = f"Section `{name}` could be either heading on lines {lines} of {document.path}."
                raise NothingToJudgeError(message, "Give more of the heading's words, or its id.", key)
        headings = [heading.text for heading in self.papers.design.outline.headings]
        raise NothingToJudgeError(f"The documents have no section `{name}`.", did_you_mean(name, headings), key)

    def fault(self, rule: str, message: str, hint: str, key: str = "") -> Finding:
        """An error at this check's line in the checklist."""
        return error(rule, self.locate(key), message, hint)


class Kind(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True, tag_field="kind"):
    """Subclasses give `tag="name"`, and their settings as fields.

    `observe` and `judge` raise `NothingToJudgeError` where they find nothing to look at.
    """

    Facts: ClassVar[Any] = None
    """The type that `observe` returns, which goes into the lock. None for a kind that observes nothing."""
    observed_settings: ClassVar[tuple[str, ...]] = ()
    """The fields that `observe` reads. Facts recorded for other values of these are not used."""
    follows_commit: ClassVar[bool] = True
    """False where the facts can change while the commit's files do not, as tags do. Those are never drift."""
    needs_implementation: ClassVar[bool] = True

    @property
    def kind(self) -> str:
        return str(self.__struct_config__.tag)

    @property
    def workspace_files(self) -> tuple[str, ...]:
        """Files that it reads beside the proposal's papers, which must be committed too."""
        return ()

    def question(self) -> dict[str, Any]:
        """What `observe` asks, as the lock records it."""
        settings = {name.rstrip("_"): value for name in self.observed_settings if (value := getattr(self, name))}
        question: dict[str, Any] = msgspec.json.decode(msgspec.json.encode({"kind": self.kind, **settings}))
        return question

    def observe(self, tree: Tree) -> Any:
        return None

    def gist(self, facts: Any) -> dict[str, str]:
        """The facts by name, less line numbers and order. Two commits with the same gist have not drifted."""
        return {}

    def prose(self, tree: Tree) -> dict[str, str]:
        """The gist as a person would read it, for word diffs. It is never recorded."""
        return self.gist(self.observe(tree))

    def judge(self, facts: Any, case: Case) -> Iterable[Finding]:
        """Messages must be the same with and without the repository at hand, since generated regions repeat them."""
        raise NotImplementedError

    def summary(self, facts: Any) -> str:
        """What holds when there is no finding, in a few words: "release 0.3.0 is tagged"."""
        raise NotImplementedError
