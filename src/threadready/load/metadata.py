"""What a design document's front matter says about its proposal."""

from typing import Literal, get_args

from msgspec import Struct

from threadready.findings import Finding, InputError, Place, did_you_mean, error
from threadready.load.yamlfile import YamlFile
from threadready.markdown.document import Document

Status = Literal["draft", "discussion", "accepted", "rejected", "withdrawn", "superseded"]
Reason = Literal["scope", "timing", "maintainership", "architecture"]
CLOSED: tuple[Status, ...] = ("rejected", "withdrawn", "superseded")

# KEPs, PEPs and decision records have their own words, and are adopted without an edit.
_STATUS_WORDS: dict[Status, tuple[str, ...]] = {
    "draft": (),
    "discussion": ("proposed", "provisional", "review"),
    "accepted": ("approved", "implementable", "implemented", "final", "active"),
    "rejected": ("declined",),
    "withdrawn": ("deferred", "deprecated", "removed"),
    "superseded": ("replaced",),
}


class _FrontMatter(Struct, frozen=True, kw_only=True):
    title: str = ""
    status: str = "draft"
    authors: tuple[str | dict[str, str], ...] = ()
    tracking: tuple[str, ...] = ()
    supersedes: tuple[str, ...] = ()
    superseded_by: tuple[str, ...] = ()
    reason: Reason | None = None
    outcome: str = ""


class Metadata:
    """Faults are kept in `findings`, not raised: a proposal with a bad status can still be read and served."""

    def __init__(self, document: Document) -> None:
        self.findings: list[Finding] = []
        self._file = YamlFile(document.path, b"")
        stated = _FrontMatter()
        try:
            if document.front_matter:
                self._file = YamlFile(document.path, f"\n{document.front_matter}".encode())
                stated = self._file.read(_FrontMatter, ignore_unknown=True)
        except InputError as failure:
            self.findings += [error("metadata", fault.place, fault.message, fault.hint) for fault in failure.findings]
        self.title = stated.title or document.title
        self.status = self._status(stated.status)
        self.authors = tuple(name if isinstance(name, str) else name.get("name", "") for name in stated.authors)
        self.tracking, self.supersedes, self.superseded_by = stated.tracking, stated.supersedes, stated.superseded_by
        self.reason, self.outcome = stated.reason, stated.outcome

    def place(self, key: str) -> Place:
        return self._file.place(key)

    def _status(self, stated: str) -> Status:
        word = stated.lower().partition(" ")[0]
        for status, others in _STATUS_WORDS.items():
            if word in (status, *others):
                return status
        hint = did_you_mean(word, get_args(Status))
        self.findings.append(error("metadata", self.place("status"), f"There is no status `{stated}`.", hint))
        return "draft"
