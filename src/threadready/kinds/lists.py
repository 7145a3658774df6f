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
            return Names([path[len(shared) :].lstrip("/") for path in paths])
        texts = tree.texts(self.in_, self.except_)
        found = {match[1] for _, text in texts for match in find_all(self.pattern or "", text) if match[1]}
        if not (names := sorted(name for name in found if not is_excepted(name, self.except_))):
            raise NothingToJudgeError(f"`{self.pattern}` finds nothing in {self.origin}.", "Correct it.", "pattern")
        return Names(names)

    def gist(self, facts: Names) -> dict[str, str]:
        return {self.origin: " ".join(facts.names)}

    def judge(self, facts: Names, case: Case) -> Iterator[Finding]:
        document, section = case.section(self.section)
        spellings = _Spellings(facts.names, are_paths=bool(self.entries))
        found = list(listings(document, section))
        # A section may hold other tables and lists. Ours name something current, or share a header with one that does.
        current = [listing for listing in found if any(map(spellings.named_by, listing.rows))]
        headers = [listing.header for listing in current if listing.header]
        ours = [listing for listing in found if listing.header in headers] or current
        listed = {name for listing in ours for row in listing.rows for name in spellings.named_by(row)}
        if missing := [name for name in facts.names if name not in listed]:
            ours += [listing for listing in current if not listing.header and listing not in ours]
            listed.update(name for listing in ours for row in listing.rows for name in spellings.named_by(row))
        for name in missing:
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
            if is_name and not excepted and not spellings.named_by(row):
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
            if not any(re.match(rf"{re.escape(value)}(?![\w?])", cell, re.I) for value in self.values):
                message = f"{self.column} of `{row.names[0]}` is “{cell}”."
                yield error(
                    "column-value", document.place(row.start), message, f"Use one of: {', '.join(self.values)}."
                )

    def summary(self, facts: Names) -> str:
        return f"{counted(len(facts.names), 'name')} from {self.origin} listed"


class _Spellings:
    """The ways to write each name: `core/`, `src/pkg/core`, `pkg.core`, `hitl` for hitl.py, `run()`."""

    def __init__(self, names: list[str], *, are_paths: bool) -> None:
        self.are_paths = are_paths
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

    def _find(self, written: str, is_code: bool) -> str | None:
        written = re.sub(r"\(.*\)$", "", written.strip())
        forms = [written, clean_path(written)]
        forms += [forms[1][mark.end() :] for mark in re.finditer("[/.]" if self.are_paths else r"\.|::", forms[1])]
        if not is_code and re.search(r"\w[_./]|[A-Z]{2}", first := written.partition(" ")[0]):
            forms.append(clean_path(first))
        exact = next((self.exact[form] for form in forms if form in self.exact), None)
        return exact or (None if is_code else self.in_words.get(_as_words(written)))


def _as_words(name: str) -> str:
    return re.sub(r"[\s_-]+", " ", name.casefold())
