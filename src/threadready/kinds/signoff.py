"""`signoff`: a named person signed, and nothing that the sign-off covers has changed since."""

from collections.abc import Iterator

import msgspec

from threadready.files import digest
from threadready.findings import Finding, some
from threadready.kinds.base import Case, Kind, Words
from threadready.load import lock
from threadready.load.register import Register
from threadready.markdown.document import Document
from threadready.repository.tree import NothingToJudgeError
from threadready.rules.pictures import picture_hashes

CHECK_PART, PICTURE_PART, BOX_PART = "check ", "picture ", "the box itself"


class Signoff(Kind, frozen=True, kw_only=True, tag="signoff"):
    by: tuple[Words, ...] = ()
    section: tuple[Words, ...] = ()
    covers: tuple[Words, ...] = ()

    @property
    def scope(self) -> tuple[str, ...]:
        return tuple(sorted({*self.section, *self.covers}))

    def admits(self, name: str) -> bool:
        return not self.by or name.casefold() in map(str.casefold, self.by)

    def records(self, case: Case) -> list[lock.Signoff]:
        """The sign-offs given for this need, lapsed ones too, oldest first."""
        given = (record for record in case.papers.lock.signoffs if record.is_intact and self.admits(record.by))
        return [record for record in given if record.box == case.name and record.scope == self.scope]

    def _ranges(self, case: Case) -> Iterator[tuple[Document, int, int]]:
        whole = {document.path: document for document in case.papers.documents}
        for name in self.scope or whole:
            if name in whole:
                yield whole[name], 0, len(whole[name].data)
            elif name in self.section or not (_is_register(name, case) or name in case.check_hashes()):
                document, section = case.section(name, "section" if name in self.section else "covers")
                yield document, section.start, section.end

    def texts(self, case: Case) -> dict[str, str]:
        """The wording of each covered part of the documents and the register."""
        texts = {part: text for bounds in self._ranges(case) for part, text in document_parts(*bounds).items()}
        entries = register_parts(case.papers.register) if case.papers.register else {}
        is_named = any(_is_register(name, case) for name in self.covers)
        if is_named and not entries:
            raise NothingToJudgeError("There is no objection to sign off.", "Write the register first.", "covers")
        return texts | entries if is_named or not self.scope else texts

    def hashes(self, case: Case) -> dict[str, str]:
        """Every check is covered unless `covers` names some: what a section claims rests on their facts."""
        checks = case.check_hashes()
        named = [name for name in self.covers if name in checks] or list(checks)
        texts = {part: digest(text) for part, text in self.texts(case).items()}
        box = [case.title, [need for need in case.needs if not isinstance(need, Signoff)]]
        settings = {CHECK_PART + name: checks[name] for name in named}
        settings |= {BOX_PART: digest(msgspec.json.encode(box, order="sorted"))} if case.needs else {}
        return texts | dict(self._pictures(case)) | settings

    def _pictures(self, case: Case) -> Iterator[tuple[str, str]]:
        for document, start, end in self._ranges(case):
            links = (link for link in document.outline.links if start <= link.start < end)
            written = (link for link in links if link.is_image and not document.is_generated(link.start))
            for path, found in picture_hashes(case.papers.root, document, written):
                yield PICTURE_PART + path, found

    def _signers_needed(self, case: Case) -> int:
        """One person cannot give two of a box's sign-offs."""
        alike = [need for need in case.needs if isinstance(need, Signoff) and need.scope == self.scope]
        return max(1, sum(not self.by or bool(need.by and all(map(self.admits, need.by))) for need in alike))

    def judge(self, facts: None, case: Case) -> Iterator[Finding]:
        now, records = self.hashes(case), self.records(case)
        command = f"`threadready signoff {case.papers.id} --box {case.name}`"
        if not records:
            who = " or ".join(self.by)
            yield case.fault("unsigned", f"Not signed off{f' by {who}' * bool(who)}.", f"Run {command}.")
        elif signers := {record.by for record in records if record.covers == now}:
            if len(signers) < (needed := self._signers_needed(case)):
                message = f"{needed} people must sign, and only {some(sorted(signers))} did."
                yield case.fault("unsigned", message, f"Ask another to run {command}.")
        else:
            last = records[-1]
            message = f"The sign-off of {last.date} by {last.by} has lapsed: what it covers has changed."
            hint = f"Run {command} to read the changes ({some(changed_parts(last.covers, now), 3)}) and sign again."
            yield case.fault("signoff-lapsed", message, hint)

    def summary(self, facts: None) -> str:
        return "signed off, and unchanged since"


def _is_register(name: str, case: Case) -> bool:
    return name == "register" or (case.papers.register is not None and name == case.papers.register.path)


def changed_parts(before: dict[str, str], after: dict[str, str]) -> list[str]:
    return [part for part in {**after, **before} if before.get(part) != after.get(part)]


def document_parts(document: Document, start: int = 0, end: int | None = None) -> dict[str, str]:
    """A range's wording, heading by heading, so that a change can be named."""
    end = len(document.data) if end is None else end
    headings = [heading for heading in document.outline.headings if start <= heading.start < end]
    headings = [heading for heading in headings if not document.is_generated(heading.start)]
    bounds = [*(heading.start for heading in headings), end]
    parts = {document.path: opening} if (opening := document.wording(start, bounds[0])) else {}
    for heading, stop in zip(headings, bounds[1:], strict=True):
        # Two headings can be given one {#id}.
        name = f"{document.path}#{heading.id}"
        parts[name] = parts.get(name, "") + document.wording(heading.start, stop)
    parts |= _cited_footnotes(document, start, end) if b"[^" in document.data else {}
    if len(headings) > 1:
        # Sections that only change places or levels leave every part as it was.
        outline = "\n".join(f"{'#' * heading.level} {heading.text}" for heading in headings)
        parts[f"{document.path}#{headings[0].id} (outline)"] = outline
    return parts


def _cited_footnotes(document: Document, start: int, end: int) -> dict[str, str]:
    cited = {mark.value.casefold() for mark in document.root.walk("FootnoteReference") if start <= mark.start < end}
    notes = (note for note in document.root.walk("FootnoteDefinition") if note.value.casefold() in cited)
    return {f"{document.path}#[^{note.value}]": document.wording(note.start, note.end) for note in notes}


def register_parts(register: Register) -> dict[str, str]:
    """What readers see of each entry, less who raised it."""
    parts = {}
    for entry in register.objections:
        resolution = msgspec.json.encode(entry.resolved).decode() if entry.resolution else ""
        said = (
            entry.question,
            entry.answer,
            entry.open and f"Open: {entry.open}",
            "Blocking." * entry.blocking,
            resolution,
        )
        parts[f"{register.path}#{entry.id}"] = " ".join(" ".join(said).split())
    return parts
