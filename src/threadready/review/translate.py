"""Turns a tracked change, which may cross paragraphs, into edits."""

import re
from collections.abc import Iterator
from itertools import groupby

from threadready.mirror.model import Mark, Paragraph, Syntax
from threadready.review.additions import Written, placed
from threadready.review.bits import GONE, Bit, excerpt, take_apart
from threadready.review.docx import Change
from threadready.review.edits import Add, AddRow, Edit, Join, Lines, RefusedError, Remove, Reword
from threadready.review.moves import Moves
from threadready.review.parts import Part, new_words, parts_of, text_of
from threadready.review.reword import typed
from threadready.review.route import Route
from threadready.review.segments import Form
from threadready.text import without_controls


class Translator:
    def __init__(self, route: Route, changes: list[Change]) -> None:
        self._route, self._texts, self._forms = route, route.copy.texts, route.copy.forms
        self._lines = Lines(route.today.document.data)
        self.moves = Moves(self._texts, changes)

    def edits(self, change: Change) -> list[Edit]:
        if change.rival:
            raise RefusedError(f"It conflicts with a suggestion by {change.rival}.")
        if any(segment.form.row for segment in change.new):
            return list(self._rows(change))
        (first, start), (last, end), parts = change.start, change.end, parts_of(change)
        if first == last and len(parts) > 1 and not self._route.is_blank(first):
            return list(self._within_one(change, parts))
        if first == last and not self._route.is_blank(first):
            return list(self._reword(change, first, start, end, parts))
        if first == last:
            return list(self._add(change, first - 1, first + 1, parts))
        return list(self._across(change, parts))

    def _within_one(self, change: Change, parts: list[Part]) -> Iterator[Edit]:
        (index, start), end = change.start, change.end.at
        text = self._texts[index]
        if self._forms[index].in_cell:
            yield from self._reword(change, index, start, end, parts)
        elif not text[end:].strip():
            yield from self._reword(change, index, start, end, parts[:1])
            yield from self._add(change, index, index + 1, parts[1:])
        elif not text[:start].strip():
            yield from self._add(change, index - 1, index, parts[:-1])
            yield from self._reword(change, index, start, end, parts[-1:])
        else:
            yield from self._reword(change, index, start, end, parts)

    def _across(self, change: Change, parts: list[Part]) -> Iterator[Edit]:
        (first, start), (last, end) = change.start, change.end
        head, tail = self._texts[first][:start].strip(), self._texts[last][end:].strip()
        # Words left before and after the change stay in their paragraphs. The rest of the new text stands between.
        retyped = (len(parts) > 1 or not tail) and self._takes_place_of(parts[0], first)
        opening = [parts.pop(0)] if head or retyped else []
        closing = [parts.pop()] if parts and tail else []
        yield from self._reword(change, first, start, len(self._texts[first]), opening, may_go=True)
        for index in range(first + 1, last):
            yield from self._remove(index)
        yield from self._add(change, first if head or opening else first - 1, last, parts)
        if end or closing:
            yield from self._reword(change, last, 0, end, closing)
        if head and tail and not closing:
            yield self._join(first, last)

    def _takes_place_of(self, part: Part, index: int) -> bool:
        alike = bool(part) and part[0].form == self._forms[index] and not part[0].form.row
        return alike and not self._route.is_blank(index) and not self.moves.source(part)

    def _join(self, first: int, last: int) -> Join:
        one, other = self._route.anchor(first, after=True), self._route.anchor(last, after=False)
        between = self._lines.data[one.end : other.start]
        if one.role != "text" or other.role != "text" or not re.fullmatch(rb"[\s>*+.)\d-]+", between):
            raise RefusedError("It joins two paragraphs that cannot be one in the Markdown.")
        return Join(one, other)

    def _remove(self, index: int) -> Iterator[Edit]:
        if self._forms[index].style == "rule":
            raise RefusedError("It deletes a rule between sections.")
        if self._route.is_blank(index):
            return
        paragraph, start, end = self._route.exact(index, 0, len(self._texts[index]))
        if self._forms[index].row and paragraph.in_cell:
            if paragraph.syntax == "html" or not paragraph.within[-3].value:
                raise RefusedError("It deletes a row of a table that is written in HTML.")
            yield Remove(paragraph)
        else:
            alone = not paragraph.in_cell and self._lines.stands_alone(paragraph)
            yield Remove(paragraph) if alone else Reword(paragraph, start, end)

    def _reword(
        self, change: Change, index: int, start: int, end: int, parts: list[Part], may_go: bool = False
    ) -> Iterator[Edit]:
        text, new = self._texts[index], "\n".join(map(text_of, parts))
        if (may_go or start < end) and not (text[:start] + new + text[end:]).strip():
            yield from self._remove(index)
        elif start < end or new:
            paragraph, start, end = self._route.exact(index, start, end)
            looks = [segment.look for part in parts for segment in part if segment.text.strip()]
            bits = [bit for part in parts for bit in (_divider(paragraph), *self._bits(change, part, paragraph.syntax))]
            look = frozenset(mark.name for mark in frozenset.intersection(*looks or [frozenset()]))
            yield Reword(paragraph, start, end, tuple(bits[1:]), look)

    def _add(self, change: Change, before: int, after: int, parts: list[Part]) -> Iterator[Edit]:
        if not any(text_of(part).strip() for part in parts):
            return
        solid = [part for part in parts if text_of(part).strip()]
        refusal = None
        for index, is_after in self._neighbours(change, before, after, solid[0][0].form):
            try:
                yield self._add_beside(change, index, is_after, parts)
                return
            except RefusedError as failure:
                refusal = refusal or failure
        raise refusal or RefusedError("It adds a paragraph where the Markdown has no text to put it beside.")

    def _neighbours(self, change: Change, before: int, after: int, form: Form) -> list[tuple[int, bool]]:
        """Best first: one that touches the new paragraph, one of the same form, and the one that it was typed in."""
        found: list[tuple[bool, bool, bool, int, bool]] = []
        for near, step in ((before, -1), (after, 1)):
            index = near
            while 0 <= index < len(self._texts) and self._route.is_blank(index) and self._forms[index].style != "rule":
                index += step
            if 0 <= index < len(self._texts) and self._texts[index].strip() and self._forms[index].box == form.box:
                unlike = self._forms[index][:3] != form[:3]
                found.append((index != near, unlike, index != change.start.paragraph, index, step < 0))
        return [(index, is_after) for *_, index, is_after in sorted(found)]

    def _add_beside(self, change: Change, index: int, after: bool, parts: list[Part]) -> Edit:
        anchor, beside = self._route.anchor(index, after), self._forms[index]
        solid = [part for part in parts if text_of(part).strip()]
        if anchor.role == "code" and all(_is_code(part) and not self.moves.source(part) for part in solid):
            lines = "\n".join(without_controls(text_of(part)) for part in parts)
            at = len(self._texts[index]) * after
            return Reword(*self._route.exact(index, at, at), tuple(typed(f"\n{lines}" if after else f"{lines}\n")))
        if anchor.in_cell or not self._lines.stands_alone(anchor):
            raise RefusedError("It adds a paragraph inside HTML.")
        new = [Written(self._bits(change, part, "markdown"), part[0].form, self._moved_code(part)) for part in solid]
        return Add(anchor, after, tuple(placed(self._lines, anchor, beside, after, new)))

    def _moved_code(self, part: Part) -> Paragraph | None:
        if not (cut := self.moves.source(part)):
            return None
        paragraph, start, end = self._route.exact(*cut[1:])
        return paragraph if paragraph.role == "code" and paragraph.text.strip() == paragraph.text[start:end] else None

    def _rows(self, change: Change) -> Iterator[Edit]:
        above = change.start.paragraph - 1
        if change.old or not all(segment.form.row for segment in change.new) or not self._forms[above].in_cell:
            raise RefusedError("It adds a table, or a row in a place where the Markdown cannot have one.")
        anchor = self._route.anchor(above, after=True)
        if not anchor.in_cell or not anchor.within[-3].value or anchor is not list(anchor.within[-2].paragraphs())[-1]:
            raise RefusedError("It adds a row to a table that is written in HTML.")
        for _, row in groupby(change.new, lambda segment: segment.form.row):
            cells = [list(cell)[:-1] for _, cell in groupby(row, lambda segment: segment.form.box)]
            yield AddRow(anchor, tuple(self._bits(change, cell, "markdown") for cell in cells))

    def _bits(self, change: Change, part: Part, syntax: Syntax) -> tuple[Bit, ...]:
        """Moved words keep their source. Other words are text, with any formatting that the reviewer chose for them."""
        text = text_of(part)
        if cut := self.moves.source(part):
            paragraph, start, end = self._route.exact(*cut[1:])
            if paragraph.syntax == syntax != "code":
                moved = excerpt(take_apart(paragraph, self._lines.data), start, end)
                return (
                    *typed(text[: len(text) - len(text.lstrip())]),
                    GONE,
                    *moved,
                    *typed(text[len(text.rstrip()) :]),
                )
        return new_words(change, part, syntax, is_moved=bool(cut))


def _is_code(part: Part) -> bool:
    """Google Docs keeps the font of a code block, and not its style."""
    return part[0].form.style == "source code" or all(Mark("code") in segment.look for segment in part)


def _divider(paragraph: Paragraph) -> Bit:
    """What a paragraph's mark becomes in the middle of this one."""
    return Bit("new", "\n") if paragraph.in_cell or paragraph.role == "code" else Bit("split")
