"""`signoff`: a named person signed, and nothing that the sign-off covers has changed since."""

from collections.abc import Iterator

import msgspec

from threadready.files import digest
from threadready.findings import Finding, some
from threadready.kinds.base import Case, Kind, Words
from threadready.load import lock
from threadready.load.register import Register
from threadready.markdown.document import Document

CHECK_PART = "check "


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

    def texts(self, case: Case) -> dict[str, str]:
        """The wording of each covered part of the documents and the register."""
        papers = case.papers
        whole = {document.path: document for document in papers.documents}
        texts: dict[str, str] = {}
        for name in self.scope or [*whole, "register"]:
            if name in whole:
                texts |= document_parts(whole[name])
            elif name == "register" or (papers.register and name == papers.register.path):
                texts |= register_parts(papers.register) if papers.register else {}
            elif name in self.section or name not in case.check_hashes():
                document, section = case.section(name, "section" if name in self.section else "covers")
                texts |= document_parts(document, section.start, section.end)
        return texts

    def hashes(self, case: Case) -> dict[str, str]:
        """Every check is covered unless `covers` names some: what a section claims rests on their facts."""
        checks = case.check_hashes()
        named = [name for name in self.covers if name in checks] or list(checks)
        texts = {part: digest(text) for part, text in self.texts(case).items()}
        return texts | {CHECK_PART + name: checks[name] for name in named}

    def judge(self, facts: None, case: Case) -> Iterator[Finding]:
        now, records = self.hashes(case), self.records(case)
        command = f"`threadready signoff {case.papers.id} --box {case.name}`"
        if not records:
            who = " or ".join(self.by)
            yield case.fault("unsigned", f"Not signed off{f' by {who}' * bool(who)}.", f"Run {command}.")
        elif not any(record.covers == now for record in records):
            last = records[-1]
            message = f"The sign-off of {last.date} by {last.by} has lapsed: what it covers has changed."
            hint = f"Run {command} to read the changes ({some(changed_parts(last.covers, now), 3)}) and sign again."
            yield case.fault("signoff-lapsed", message, hint)

    def summary(self, facts: None) -> str:
        return "signed off, and unchanged since"


def changed_parts(before: dict[str, str], after: dict[str, str]) -> list[str]:
    return [part for part in {**after, **before} if before.get(part) != after.get(part)]


def document_parts(document: Document, start: int = 0, end: int | None = None) -> dict[str, str]:
    """A range's wording, heading by heading, so that a change can be named."""
    end = len(document.data) if end is None else end
    headings = [heading for heading in document.outline.headings if start <= heading.start < end]
    headings = [heading for heading in headings if not document.is_generated(heading.start)]
    bounds = [*(heading.start for heading in headings), end]
    parts = {
        f"{document.path}#{h.id}": document.wording(h.start, stop) for h, stop in zip(headings, bounds[1:], strict=True)
    }
    if opening := document.wording(start, bounds[0]):
        parts[document.path] = opening
    if len(headings) > 1:
        # Sections that only change places or levels leave every part as it was.
        outline = "\n".join(f"{'#' * heading.level} {heading.text}" for heading in headings)
        parts[f"{document.path}#{headings[0].id} (outline)"] = outline
    return parts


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
