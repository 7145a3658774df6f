"""`lists`: each name in the implementation leads a row of a section, and no row is about what is gone."""

import posixpath
import re
from collections.abc import Iterator

from msgspec import Struct, field

from threadready.findings import Finding, counted, error
from threadready.kinds.base import Case, GroupPattern, Kind, Words
from threadready.load.yamlfile import SettingError
from threadready.markdown.document import Document
from threadready.markdown.rows import Listing, Row, listings
from threadready.patterns import clean_path, find_all, is_excepted
from threadready.repository.tree import NothingToJudgeError, Tree


class Names(Struct, frozen=True):
    names: list[str]
    folder: str = ""
    """What the paths of `entries` share, and their names leave out."""


class Lists(Kind, frozen=True, kw_only=True, tag="lists"):
    section: Words
    entries: tuple[Words, ...] = ()
    pattern: GroupPattern | None = None
    in_: tuple[Words, ...] = field(name="in", default=())
    except_: tuple[Words, ...] = field(name="except", default=())
    column: Words | None = None
    values: tuple[Words, ...] = ()

    Facts = Names
    observed_settings = ("entries", "pattern", "in_", "except_")

    def __post_init__(self) -> None:
        if bool(self.entries) == bool(self.pattern) or bool(self.pattern) != bool(self.in_):
            raise SettingError("`lists` needs either `entries`, or `pattern` with `in`.", "Give one of the two.")
        if bool(self.column) != bool(self.values):
            raise SettingError("`column` and `values` go together.", "Give both, or neither.")

    @property
    def origin(self) -> str:
        return ", ".join(self.entries or self.in_)

    def observe(self, tree: Tree) -> Names:
        if self.entries:
            paths = tree.names(self.entries, self.except_)
            shared = posixpath.commonpath([posixpath.dirname(path) for path in paths])
            return Names([path[len(shared) :].lstrip("/") for path in paths], shared)
        texts = tree.texts(self.in_, self.except_)
        found = {match[1] for _, text in texts for match in find_all(self.pattern or "", text) if match[1]}
        if not (names := sorted(name for name in found if not is_excepted(name, self.except_))):
            raise NothingToJudgeError(f"`{self.pattern}` finds nothing in {self.origin}.", "Correct it.", "pattern")
        return Names(names)

    def gist(self, facts: Names) -> dict[str, str]:
        return {self.origin: " ".join(facts.names)}

    def judge(self, facts: Names, case: Case) -> Iterator[Finding]:
        document, section = case.section(self.section)
        spellings = _Spellings(facts, are_paths=bool(self.entries))
        ours = _ours(list(listings(document, section)), spellings)
        listed = {name for listing in ours for name in spellings.all_in(listing)}
        for name in facts.names:
            if name not in listed:
                message = f"`{name}` is in {self.origin}, and leads no row or item of “{section.heading.text}”."
                hint = f"Add one that starts with `{name}`, or name it under `except` at {case.locate()}."
                yield error("name-unlisted", document.place(section.start), message, hint)
        for listing in ours:
            yield from self._gone(listing, spellings, document)
            yield from self._column(listing, spellings, document)

    def _gone(self, listing: Listing, spellings: "_Spellings", document: Document) -> Iterator[Finding]:
        plain_names = any(spellings.named_by(row) and not row.names_are_code for row in listing.rows)
        for row in listing.rows:
            is_name = row.names and (row.names_are_code or plain_names or " " not in row.names[0])
            excepted = any(is_excepted(clean_path(name), self.except_) for name in row.names)
            is_group_label = len(row.cells) > 1 and not row.names_are_code and not any(row.cells[1:])
            if is_name and not is_group_label and not excepted and not spellings.named_by(row):
                message = f"`{row.names[0]}` is not in {self.origin}."
                hint = "Remove or rename this row, or name it under `except` if it lives elsewhere."
                yield error("name-gone", document.place(row.start), message, hint)

    def _column(self, listing: Listing, spellings: "_Spellings", document: Document) -> Iterator[Finding]:
        if not self.column:
            return
        header = [cell.casefold() for cell in listing.header]
        if self.column.casefold() not in header:
            message = f"These rows have no column “{self.column}”."
            yield error(
                "column-missing", document.place(listing.rows[0].start), message, "Add it, or correct `column`."
            )
            return
        for row in filter(spellings.named_by, listing.rows):
            cell = row.cells[header.index(self.column.casefold())]
            if not any(re.match(rf"\W*?{re.escape(value)}(?![\w?])", cell, re.I) for value in self.values):
                message = f"{self.column} of `{row.names[0]}` is “{cell}”."
                yield error(
                    "column-value", document.place(row.start), message, f"Use one of: {', '.join(self.values)}."
                )

    def summary(self, facts: Names) -> str:
        return f"{counted(len(facts.names), 'name')} from {self.origin} listed"


def _ours(found: list[Listing], spellings: "_Spellings") -> list[Listing]:
    """A section may hold other tables and lists.

    Ours are the tables with the header of one that names something current, and the lists that add a name to those.
    """
    headers = [listing.header for listing in found if listing.header and spellings.all_in(listing)]
    ours = [listing for listing in found if listing.header in headers]
    listed = {name for listing in ours for name in spellings.all_in(listing)}
    for listing in sorted(found, key=lambda listing: -len(spellings.all_in(listing))):
        if not listed.issuperset(names := spellings.all_in(listing)):
            ours.append(listing)
            listed |= names
    return ours


class _Spellings:
    """The ways to write each name: `core/`, `src/pkg/core`, `pkg.core`, `hitl` for hitl.py, `run()`."""

    def __init__(self, facts: Names, *, are_paths: bool) -> None:
        self.are_paths, self.folder, names = are_paths, facts.folder, facts.names
        short: dict[str, list[str]] = {}
        for name in names:
            base = posixpath.basename(name)
            forms = {base, posixpath.splitext(base)[0], posixpath.splitext(name)[0]} if are_paths else set()
            for form in forms:
                short.setdefault(form, []).append(name)
        # A short form that two names share stands for neither.
        self.exact = {form: owners[0] for form, owners in short.items() if len(owners) == 1} | {n: n for n in names}
        self.in_words = {_as_words(form): name for form, name in self.exact.items()}

    def named_by(self, row: Row) -> set[str]:
        return {name for written in row.names if (name := self._find(written, row.names_are_code))}

    def all_in(self, listing: Listing) -> set[str]:
        return {name for row in listing.rows for name in self.named_by(row)}

    def _endings(self, written: str) -> Iterator[str]:
        """Without its qualifier. That of a path must be where the entries lie: tests/api.py is not src/api.py."""
        for mark in re.finditer("[/.]" if self.are_paths else r"\.|::", written):
            given, actual = (f"/{path}".replace(".", "/") for path in (written[: mark.start()], self.folder))
            if not (self.are_paths and self.folder) or given.endswith(actual) or actual.endswith(given):
                yield written[mark.end() :]

    def _find(self, written: str, is_code: bool) -> str | None:
        written = re.sub(r"\(.*\)$", "", written.strip())
        forms = [written, clean_path(written), *self._endings(clean_path(written))]
        if not is_code and re.search(r"\w[_./]|[A-Z]{2}", first := written.partition(" ")[0]):
            forms.append(clean_path(first))
        exact = next((self.exact[form] for form in forms if form in self.exact), None)
        return exact or (None if is_code else self.in_words.get(_as_words(written)))


def _as_words(name: str) -> str:
    return re.sub(r"[\s_-]+", " ", name.casefold())
