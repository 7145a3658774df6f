"""What `sync` writes: generated regions, the files beside them, and figures. Checking compares with the same."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from copy import copy

from threadready.evidence.figures import Edit
from threadready.files import inside, newline_of
from threadready.findings import Finding, Place, did_you_mean, error
from threadready.gate.evidence import figure_edits
from threadready.gate.exhibits import EXHIBITS
from threadready.gate.verdicts import BoxVerdict, Verdicts
from threadready.markdown.document import Document, Region
from threadready.markdown.escape import as_markdown, escape
from threadready.repository.tree import NothingToJudgeError

# A region's Markdown, and the workspace's files that go with it.
Generated = tuple[str, Mapping[str, bytes]]


def _checklist(verdicts: Verdicts, document: Document, region: Region) -> Generated:
    return "\n".join(map(_box_line, verdicts.boxes)) or "The checklist has no boxes yet.", {}


def _box_line(box: BoxVerdict) -> str:
    title = escape(box.title if box.title[-1] in ".?!" else f"{box.title}.")
    return " ".join([f"- [{'x' if box.holds else ' '}] **{title}**", *map(as_markdown, box.reasons)])


GENERATORS: dict[str, Callable[[Verdicts, Document, Region], Generated]] = {"checklist": _checklist, **EXHIBITS}


def _generate(verdicts: Verdicts, document: Document, region: Region) -> Generated:
    if region.name not in GENERATORS:
        raise NothingToJudgeError(f"There is no region `{region.name}`.", did_you_mean(region.name, GENERATORS))
    return GENERATORS[region.name](verdicts, document, region)


def _stale_files(verdicts: Verdicts, files: Mapping[str, bytes], place: Place) -> dict[str, bytes]:
    paths = {name: inside(verdicts.proposal.root, name, place) for name in files}
    on_disk = {name: path.read_bytes().replace(b"\r\n", b"\n") for name, path in paths.items() if path.is_file()}
    return {name: data for name, data in files.items() if on_disk.get(name) != data}


def _is_current(document: Document, region: Region, text: str) -> bool:
    """A formatter may rewrap the text or pad a table without making it stale."""
    old, new = (re.sub(r"-{3,}", "---", each).split() for each in (document.source(region.start, region.end), text))
    return old == new


def stale_regions(verdicts: Verdicts) -> Iterator[Finding]:
    for document in verdicts.proposal.documents:
        for region in document.regions:
            place = document.place(region.mark)
            try:
                text, files = _generate(verdicts, document, region)
            except NothingToJudgeError as nothing:
                yield error("region-unknown", place, nothing.message, nothing.hint)
                continue
            if not _is_current(document, region, text) or _stale_files(verdicts, files, place):
                hint = f"Run `threadready sync {verdicts.proposal.id}`."
                yield error("region-stale", place, f"The generated {region.name} is out of date.", hint)


def synced(verdicts: Verdicts) -> dict[str, bytes]:
    """The new content of each file that is out of date. A region that cannot be generated is left as it is."""
    documents = verdicts.proposal.documents
    # Figures go first, since a changed one can lapse a sign-off and so change the checklist's region.
    refreshed = [Document(each.path, _edited(each.data, figure_edits(verdicts, each))) for each in documents]
    if any(new.data != old.data for new, old in zip(refreshed, documents, strict=True)):
        proposal = copy(verdicts.proposal)
        proposal.documents = refreshed
        verdicts = Verdicts(proposal)
    changed: dict[str, bytes] = {}
    for document, saved in zip(verdicts.proposal.documents, documents, strict=True):
        edits: list[Edit] = []
        for region in document.regions:
            with suppress(NothingToJudgeError):
                text, files = _generate(verdicts, document, region)
                changed |= _stale_files(verdicts, files, document.place(region.mark))
                if not _is_current(document, region, text):
                    edits.append(Edit(region.start, region.end, _as_lines(document, region, text)))
        if (data := _edited(document.data, edits)) != saved.data:
            changed[document.path] = data
    return changed


def _as_lines(document: Document, region: Region, text: str) -> str:
    """Indented as the closing comment is, for a region inside a list or an admonition."""
    margin = document.source(region.end, document.data.index(b"<", region.end))
    return "".join((margin + line).rstrip() + newline_of(document.data) for line in text.split("\n"))


def _edited(data: bytes, edits: Iterable[Edit]) -> bytes:
    edited = bytearray(data)
    for start, end, text in sorted(edits, reverse=True):
        edited[start:end] = text.encode()
    return bytes(edited)
