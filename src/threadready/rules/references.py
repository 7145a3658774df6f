"""`§8.4` and `O3` resolve across a proposal's documents and register."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from threadready.findings import Finding, error
from threadready.markdown.document import Document
from threadready.markdown.outline import Heading
from threadready.markdown.passages import Passage

if TYPE_CHECKING:
    from threadready.load.register import Objection, Register

_NUMBER = r"\d{1,4}(?:\.\d{1,4})*(?!\w|\.\d)"
_SECTIONS = re.compile(rf"§§\s?{_NUMBER}(?:(?:\s?[-–]\s?|,? and |, | to ){_NUMBER})*|§\s?{_NUMBER}")
# Another text's section: "RFC 9110 §4.2", "the C11 standard, §6.5", "§3 of the licence".
_FOREIGN_BEFORE = re.compile(
    r"(?:\b(?:RFC|PEP|KEP|KIP|ISO|IEEE|JLS|JSR)[ -]?[\d:-]*|U\.S\.C\.|\b(?:standard|spec|specification|licen[cs]e))"
    r"(?:['’]s)?,? \(?$"
)
_FOREIGN_AFTER = re.compile(r" of (?!this\b|the (?:design|proposal|document|thread plan)\b)")
_OBJECTION_HEADING = re.compile(r"(O\d+)\b")


class Reference(NamedTuple):
    """Where it stands in its passage's text, and what it names. `target` is None where that does not exist."""

    start: int
    end: int
    name: str
    target: tuple[Document, Heading] | Objection | None


class References:
    def __init__(self, documents: Sequence[Document], register: Register | None) -> None:
        """The first document that has a number owns it."""
        self.documents, self.register = documents, register

    @cached_property
    def _targets(self) -> dict[str, tuple[Document, Heading] | Objection]:
        targets: dict[str, tuple[Document, Heading] | Objection] = {}
        for document in self.documents:
            for heading in document.outline.headings:
                if heading.number:
                    targets.setdefault(f"§{heading.number}", (document, heading))
                elif entry := _OBJECTION_HEADING.match(heading.text):
                    targets.setdefault(entry[1], (document, heading))
        return targets | {objection.id: objection for objection in (self.register.objections if self.register else ())}

    @cached_property
    def _is_numbered(self) -> bool:
        """Where no heading has a number, § can only cite some other text."""
        return any(name[0] == "§" for name in self._targets)

    @cached_property
    def _objection_ids(self) -> re.Pattern[str] | None:
        """Ids are looked for only where objections exist: elsewhere O2 is a gas or a compiler's flag."""
        ids = (re.fullmatch(r"([A-Za-z]+-?)\d+", name) for name in self._targets)
        prefixes = {match[1] for match in ids if match} | ({"O"} if self.register else set())
        return re.compile(rf"(?<![\w.-])(?:{'|'.join(sorted(prefixes))})\d+(?!\w|\.\d)") if prefixes else None

    def find(self, passage: Passage) -> list[Reference]:
        """The references in a passage, outside code and links to other sites."""
        prose, spans = passage.prose, []
        for match in _SECTIONS.finditer(prose) if self._is_numbered else ():
            if _FOREIGN_BEFORE.search(prose[max(match.start() - 24, 0) : match.start()]) or _FOREIGN_AFTER.match(
                prose, match.end()
            ):
                continue
            for index, number in enumerate(re.compile(_NUMBER).finditer(prose, match.start(), match.end())):
                spans.append((number.start() if index else match.start(), number.end(), f"§{number[0]}"))
        if self._objection_ids:
            spans += [(*match.span(), match[0]) for match in self._objection_ids.finditer(prose)]
        kept = (span for span in sorted(spans) if not _links_away(passage, span[0]))
        return [Reference(*span, self._targets.get(span[2])) for span in kept]

    def may_stand_in(self, document: Document) -> bool:
        """A quick look at the raw text, which spares most documents a parse."""
        text, ids = document.text, self._objection_ids
        return bool((self._is_numbered and ("§" in text or "&sect" in text)) or (ids and ids.search(text)))

    def check(self, document: Document) -> Iterator[Finding]:
        if not self.may_stand_in(document):
            return
        for passage in document.written_passages:
            for reference in self.find(passage):
                if reference.target is None:
                    place = document.place(passage.run_at(reference.start).start)
                    noun = "section" if reference.name[0] == "§" else "objection"
                    hint = f"Correct the number, or add the {noun}."
                    yield error("reference-broken", place, f"There is no {noun} {reference.name}.", hint)

    def in_register(self) -> Iterator[Finding]:
        """Each entry's `sections` exist."""
        for objection in self.register.objections if self.register else ():
            for name in objection.sections:
                if self.register and not any(document.find_sections(name) for document in self.documents):
                    message = f"{objection.id} concerns section `{name}`, and there is none."
                    hint = "Give a heading's number or its words."
                    yield error("reference-broken", self.register.place(objection, "sections"), message, hint)


def _links_away(passage: Passage, index: int) -> bool:
    link = passage.run_at(index).link
    return link is not None and "://" in link.value["dest_url"]
