"""What a design document's front matter says about its proposal."""

from pathlib import Path
from typing import Literal, get_args

from msgspec import Struct
from msgspec.structs import asdict

from threadready.findings import Finding, InputError, Place, did_you_mean, error, warning
from threadready.load.collections import Header, read_header
from threadready.load.yamlfile import YamlFile
from threadready.markdown.document import Document

Status = Literal["draft", "discussion", "accepted", "rejected", "withdrawn", "superseded"]
Reason = Literal["scope", "timing", "maintainership", "architecture"]
CLOSED: tuple[Status, ...] = ("rejected", "withdrawn", "superseded")

# KEPs, PEPs and decision records have their own words, and are adopted without an edit.
_STATUS_WORDS: dict[Status, tuple[str, ...]] = {
    "draft": ("wip", "hold"),
    "discussion": ("proposed", "provisional", "review", "pending", "open", "voting"),
    "accepted": (
        "approved",
        "implementable",
        "implemented",
        "final",
        "active",
        "adopted",
        "done",
        "completed",
        "released",
    ),
    "rejected": ("declined", "discarded"),
    "withdrawn": ("deferred", "deprecated", "removed", "abandoned", "postponed", "obsolete"),
    "superseded": ("replaced",),
}


class _FrontMatter(Struct, frozen=True, kw_only=True):
    title: str = ""
    status: str = ""
    authors: tuple[str | dict[str, str], ...] = ()
    tracking: tuple[str, ...] = ()
    supersedes: tuple[str, ...] = ()
    superseded_by: tuple[str, ...] = ()
    reason: Reason | None = None
    outcome: str = ""


class Metadata:
    """Faults are kept in `findings`, not raised: a proposal with a bad status can still be read and served."""

    def __init__(self, document: Document, root: Path | None = None) -> None:
        """With the workspace's `root`, what front matter leaves out is read from a collection's own forms."""
        self.findings: list[Finding] = []
        self._file = YamlFile(document.path, b"")
        stated, self._header = _FrontMatter(), Header({}, {})
        try:
            if document.front_matter:
                self._file = YamlFile(document.path, f"\n{document.front_matter}".encode())
                stated = self._file.read(_FrontMatter, ignore_unknown=True)
            if root:
                self._header = read_header(document, root)
        except InputError as failure:
            self.findings += [error("metadata", fault.place, fault.message, fault.hint) for fault in failure.findings]
        given = {key: value for key, value in asdict(stated).items() if value}
        stated = _FrontMatter(**self._header.values | given)
        self._places = {key: place for key, place in self._header.places.items() if key not in given}
        self.title = stated.title or document.title
        self.status = self._status(stated.status or "draft")
        self.authors = tuple(name if isinstance(name, str) else name.get("name", "") for name in stated.authors)
        self.tracking, self.supersedes, self.superseded_by = stated.tracking, stated.supersedes, stated.superseded_by
        self.reason, self.outcome = stated.reason, stated.outcome

    @property
    def files(self) -> set[str]:
        """Those that it was read from, such as a kep.yaml."""
        return {place.path for place in self._header.places.values()}

    def place(self, key: str) -> Place:
        return self._places.get(key) or self._file.place(key)

    def _status(self, stated: str) -> Status:
        word = stated.lower().removeprefix("on ").partition(" ")[0]
        for status, others in _STATUS_WORDS.items():
            if word in (status, *others):
                return status
        place, message = self.place("status"), f"There is no status `{stated}`."
        hint = did_you_mean(word, get_args(Status))
        if not (self._header.is_prose and "status" in self._places):
            self.findings.append(error("metadata", place, message, hint))
        elif word == stated.lower() and len(word) > len("draft") and hint.startswith("Did you mean"):
            # A section called Status may be about anything, so there only one misspelt word is a mistake.
            self.findings.append(warning("metadata", place, message, hint))
        return "draft"
