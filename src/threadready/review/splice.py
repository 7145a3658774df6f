"""Applying edits to the source, and saying what the result must then read as."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from threadready.files import newline_of
from threadready.mirror.layout import Layout
from threadready.mirror.model import Group, Paragraph, Shown, marked
from threadready.review.bits import GONE, Bit, Speller, take_apart
from threadready.review.edits import Add, AddRow, Edit, Join, Lines, NewParagraph, RefusedError, Remove, Reword
from threadready.review.reword import reworded

# No UTF-8 text holds these bytes. Each opens a line: a blank one unless there is one beside it, and a line now gone.
_BLANK, _SEAM = b"\xff", b"\xfe"


class Shape(NamedTuple):
    role: str
    level: int
    within: tuple[str, ...]
    opens_item: bool


class Reading(NamedTuple):
    """All that a reader sees of a paragraph."""

    shape: Shape
    text: str
    formatting: list[tuple[Any, str]]


def shape_of(paragraph: Paragraph) -> Shape:
    within = tuple(group.kind for group in paragraph.within)
    return Shape(paragraph.role, paragraph.level, within, paragraph.opens_item)


def reading(shape: Shape, shown: Sequence[Shown]) -> Reading:
    text = "".join([piece.text for piece in shown])
    if shape.role == "code":
        return Reading(shape, text.rstrip("\n"), [])
    solid = [
        ((marks, piece.value), letters) for piece, marks in marked(shown) if (letters := "".join(piece.text.split()))
    ]
    formatting = [
        (look, "".join([letters for _, letters in run])) for look, run in groupby(solid, lambda part: part[0])
    ]
    return Reading(shape, re.sub(" ?\n ?", "\n", re.sub("[ \t]{2,}|\t", " ", text)).strip(), formatting)


class Splicer:
    def __init__(self, layout: Layout, edits: Sequence[Edit]) -> None:
        self._data, self._lines = layout.document.data, Lines(layout.document.data)
        self._newline = newline_of(self._data)
        self._splices: list[tuple[int, int, bytes]] = []
        self._edits: dict[Paragraph, list[Edit]] = defaultdict(list)
        self._edited: dict[Paragraph, list[Bit]] = {}
        self._removed = {edit.paragraph for edit in edits if isinstance(edit, Remove)}
        self._joined = {edit.following for edit in edits if isinstance(edit, Join)}
        for edit in edits:
            self._edits[edit.paragraph].append(edit)
        for paragraph, own in self._edits.items():
            self._apply(paragraph, own)
        for group in {paragraph.within[-2] for paragraph in self._removed if paragraph.opens_item}:
            self._keep_head(group)

    def _apply(self, paragraph: Paragraph, edits: list[Edit]) -> None:
        rewordings = sorted(
            (edit for edit in edits if isinstance(edit, Reword)), key=lambda edit: (edit.start, edit.end)
        )
        if rewordings:
            self._reword(paragraph, rewordings)
        if paragraph in self._removed:
            self._remove(paragraph)
        for edit in edits:
            if isinstance(edit, Join):
                self._splices.append((paragraph.end, edit.following.start, b""))
            elif isinstance(edit, Add):
                self._add(edit)
            elif isinstance(edit, AddRow):
                self._add_row(edit)

    def _reword(self, paragraph: Paragraph, edits: list[Reword]) -> None:
        start, end = (
            (paragraph.pieces[0].start, paragraph.pieces[-1].end) if paragraph.pieces else (paragraph.start,) * 2
        )
        text_start = next((piece.start for piece in paragraph.pieces if piece.kind == "text"), start)
        indent = self._lines.indent(text_start if paragraph.syntax == "code" else paragraph.start)
        newline = self._newline.encode()
        split = newline + indent.rstrip() + newline + indent
        if paragraph.opens_item and any(bit.kind == "split" for edit in edits for bit in edit.new):
            marker = self._lines.marker(paragraph.within[-1])
            split = newline + self._lines.indent(marker.start(1)) + marker[1] + marker[4]
        bits = self._edited[paragraph] = reworded(paragraph, take_apart(paragraph, self._data), edits, split)
        starts_lines = paragraph.syntax == "markdown" and paragraph.role != "heading" and not paragraph.in_cell
        speller = Speller(paragraph.syntax, newline + indent, in_cell=paragraph.in_cell, starts_lines=starts_lines)
        if any(isinstance(edit, Join) for edit in self._edits[paragraph]):
            bits = [*bits, Bit("hidden")]
        if paragraph in self._joined:
            bits = [Bit("hidden"), *bits]
        source = speller.spell(bits)
        self._splices.append((start, end, source + b" " * (start == end and self._data[end : end + 1] == b"|")))

    def _remove(self, paragraph: Paragraph) -> None:
        start, end = self._lines.start(paragraph.start), self._lines.end(max(paragraph.end, paragraph.start + 1))
        if paragraph.in_cell:
            if paragraph is next(paragraph.within[-2].paragraphs()):
                end = self._lines.end(end + 1) if paragraph.within[-2].value else end
                self._splices.append((start, end, _SEAM + b"\n"))
        elif paragraph.opens_item:
            self._splices.append((start, end, _SEAM + b"\n"))
        else:
            self._splices.append((start, end, self._blank(self._lines.indent(paragraph.start))))

    def _keep_head(self, listed: Group) -> None:
        """A list must still start with an item, and counts from that item's number."""
        items = listed.groups()
        first = next((item for item in items if not self._removed.issuperset(item.paragraphs())), None)
        if first is None:
            return
        if first.children[0] in self._removed:
            raise RefusedError(
                "It deletes a list's first item, and leaves what is nested under it with no item to hold it."
            )
        if first is not items[0] and listed.value is not None:
            self._splices.append((*self._lines.marker(first).span(2), b"%d" % listed.value))

    def _blank(self, indent: bytes) -> bytes:
        return _BLANK + indent.rstrip() + self._newline.encode()

    def _add(self, edit: Add) -> None:
        anchor, lines = edit.paragraph, []
        in_list = any(group.kind == "item" for group in anchor.within)
        edge = NewParagraph((), b"", self._lines.indent(anchor.start), (), is_tight=in_list)
        for before, new in zip((edge, *edit.new), (*edit.new, edge), strict=True):
            if not (before.is_tight and new.is_tight):
                lines.append(self._blank(min(before.indent.rstrip(), new.indent.rstrip(), key=len)))
            if new is not edge:
                lines.append(new.lead + self._spelled(new) + self._newline.encode())
        at = self._lines.end(anchor.end) if edit.after else self._lines.start(anchor.start)
        self._splices.append((at, at, b"".join(lines)))

    def _spelled(self, new: NewParagraph) -> bytes:
        line_break = self._newline.encode() + new.indent
        if code := new.code:
            fenced = self._data[code.start : code.end].lstrip().startswith((b"```", b"~~~"))
            opening = self._data[code.start : self._lines.end(code.start + 1)].strip() if fenced else b"~~~~"
            lines = [opening, *code.text.encode().split(b"\n"), opening[: len(opening) - len(opening.lstrip(b"`~"))]]
            return line_break.join(lines)
        bits = [bit._replace(source=re.sub(rb"\r?\n.*", lambda _: line_break, bit.source)) for bit in new.bits]
        return Speller("markdown", line_break, in_cell=False, starts_lines=not new.level).spell([GONE, *bits, GONE])

    def _add_row(self, edit: AddRow) -> None:
        row, speller = edit.paragraph.within[-2], Speller("markdown", b"", in_cell=True, starts_lines=False)
        at = self._lines.end(row.start + 1)
        at = self._lines.end(at + 1) if row.value else at
        cells = b" | ".join(speller.spell(cell) for cell in edit.cells)
        self._splices.append((at, at, b"%b| %b |%b" % (self._lines.indent(row.start), cells, self._newline.encode())))

    def source(self, start: int, end: int) -> bytes:
        """The edited text of a range of whole lines, which holds all the edits."""
        data, parts, at = self._data, [], start
        lacks_newline = end == len(data) and not data.endswith(b"\n")
        if lacks_newline:
            data += self._newline.encode()
            end = len(data)
        for low, high, new in sorted(self._splices, key=lambda splice: splice[:2]):
            if lacks_newline and high == len(self._data) and new.endswith(b"\n"):
                low, high = end if low == high else low, end
            if low < at:
                raise RefusedError("It overlaps another suggestion.")
            parts += [data[at:low], new]
            at = high
        source = b"".join([*parts, data[at:end]])
        if _BLANK in source or _SEAM in source:
            first = max(self._lines.first - start, 0)
            source = source[:first] + b"".join(_settled(source[first:].splitlines(keepends=True)))
        return source.removesuffix(b"\n").removesuffix(b"\r") if lacks_newline else source

    def expected(self, paragraphs: Iterable[Paragraph], known: dict[Paragraph, Reading]) -> list[Reading]:
        """How those paragraphs must read after the edits. `known` has how they read now."""
        readings: list[Reading] = []
        joined: tuple[Shape, list[Bit]] | None = None
        for paragraph in paragraphs:
            edits = self._edits.get(paragraph, [])
            readings += self._added(edits, after=False)
            if paragraph in self._removed:
                pass
            elif edits or joined:
                shape, bits = joined or (shape_of(paragraph), [])
                bits = bits + (self._edited.get(paragraph) or take_apart(paragraph, self._data))
                joined = (shape, bits) if any(isinstance(edit, Join) for edit in edits) else None
                # Of all paragraphs, only a Markdown table's cell is still there when it is empty.
                stays = paragraph.in_cell and paragraph.within[-1].value is None
                readings += () if joined else [one for one in _split_readings(shape, bits) if one.text or stays]
            else:
                readings.append(known[paragraph])
            readings += self._added(edits, after=True)
        return readings

    def _added(self, edits: list[Edit], after: bool) -> Iterator[Reading]:
        for edit in edits:
            if isinstance(edit, AddRow) and after:
                yield from (reading(shape_of(edit.paragraph), cell) for cell in edit.cells)
            elif isinstance(edit, Add) and edit.after == after:
                for new in edit.new:
                    role = "code" if new.code else "heading" if new.level else "text"
                    yield reading(Shape(role, new.level, new.within, new.opens_item), new.bits)


def _split_readings(shape: Shape, bits: list[Bit]) -> list[Reading]:
    parts = [list(run) for is_split, run in groupby(bits, lambda bit: bit.kind == "split") if not is_split]
    return [reading(shape, part) for part in parts or [[]]]


def _settled(lines: list[bytes]) -> list[bytes]:
    """With one blank line, not two, wherever paragraphs came or went."""
    kept: list[bytes] = []
    at_seam = False
    for line in lines:
        at_seam = at_seam or line[:1] in (_BLANK, _SEAM)
        if line.startswith(_SEAM):
            continue
        line = line.removeprefix(_BLANK)
        if not _is_blank(line):
            at_seam = False
        elif at_seam and (not kept or _is_blank(kept[-1])):
            kept[-1:] = [min(kept[-1], line, key=len)] if kept else []
            continue
        kept.append(line)
    while at_seam and kept and _is_blank(kept[-1]):
        kept.pop()
    return kept


def _is_blank(line: bytes) -> bool:
    return not line.strip(b" \t\r\n>")
