"""The way from a place in a reviewed copy to the mirrored text, and on to today's."""

from collections.abc import Iterator
from functools import cached_property

from threadready.mirror.layout import CONTENTS_TITLE, Layout
from threadready.mirror.model import Paragraph
from threadready.mirror.provenance import beyond_banner
from threadready.review.align import Alignment, Difference
from threadready.review.docx import Copy, Point
from threadready.review.edits import RefusedError
from threadready.review.holders import aligned, repeated

_LEAST_SHARED = 0.1
"""Of the mirrored text. A file with less of it is some other document, and what the two share is chance."""
MOVED_ON = "The document has changed there since the mirror was made, or has this suggestion already."


class Route:
    def __init__(self, copy: Copy, mirrored: Layout, today: Layout) -> None:
        self.copy, self.mirrored, self.today = copy, mirrored, today
        texts = [
            None if index == copy.banner or self.is_blank(index) else text for index, text in enumerate(copy.texts)
        ]
        self.repeated = repeated(mirrored)
        self._to_mirrored = Alignment(texts, mirrored.texts, self.repeated)
        shared = sum(len(mirrored.texts[index]) for index in self._to_mirrored.pairs.values())
        self.is_unrelated = not copy.provenance and shared < _LEAST_SHARED * sum(map(len, mirrored.texts))
        if self.is_unrelated:
            self._to_mirrored.pairs.clear()

    def towards(self, today: Layout) -> "Route":
        return self if today is self.today else Route(self.copy, self.mirrored, today)

    @cached_property
    def _to_today(self) -> Alignment:
        return aligned(self.mirrored, self.today)

    def is_blank(self, paragraph: int) -> bool:
        """A rule, or space between blocks. An empty cell is not blank: it can be filled."""
        return not self.copy.texts[paragraph].strip() and not self.copy.forms[paragraph].in_cell

    def nearest(self, point: Point) -> tuple[Paragraph, int] | None:
        """The place in the mirrored text, even where words round it were changed with tracking off."""
        index = self._to_mirrored.pairs.get(point.paragraph)
        return None if index is None else (self.mirrored.paragraphs[index], self._to_mirrored.near(*point))

    def mirrored_letter(self, point: Point) -> tuple[int, int] | None:
        """The paragraph and index in the mirrored text, only where the words there are surely the same."""
        found = self._to_mirrored.carry(point.paragraph, point.at, point.at + 1)
        return found and found[:2]

    def line(self, point: Point) -> int | None:
        """Today's line for a place in the copy, or for the end of the paragraph before it."""
        for index, at in (point, (point.paragraph - 1, len(self.copy.texts[point.paragraph - 1]))):
            if index in self._to_mirrored.pairs:
                return self.line_of(self._to_mirrored.pairs[index], self._to_mirrored.near(index, at))
        return None

    def line_of(self, paragraph: int, at: int) -> int | None:
        """Today's line for a place in the mirrored text. Where its passage is gone, the line that it had."""
        layout, paragraph = self.mirrored, min(paragraph, len(self.mirrored.paragraphs) - 1)
        if paragraph in self._to_today.pairs:
            layout, paragraph, at = self.today, self._to_today.pairs[paragraph], self._to_today.near(paragraph, at)
        return layout.document.place(layout.paragraphs[paragraph].offset(at)).line if paragraph >= 0 else None

    def exact(self, paragraph: int, start: int, end: int) -> tuple[Paragraph, int, int]:
        """The same words in today's text, where they may be edited."""
        if paragraph == self.copy.banner:
            raise RefusedError("It is in the mirror's own opening note.")
        if self.copy.forms[paragraph].in_contents:
            raise RefusedError("It is in the table of contents, which is made from the headings.")
        if self.is_unrelated:
            raise RefusedError("The file is not a copy of this document.")
        if not (then := self._to_mirrored.carry(paragraph, start, end)):
            raise RefusedError("The copy's text there is not the mirrored text: it was changed with tracking off.")
        _check_editable(self.mirrored, self.mirrored.paragraphs[then[0]])
        if not (now := self._to_today.carry(*then)):
            raise RefusedError(MOVED_ON)
        _check_editable(self.today, self.today.paragraphs[now[0]])
        return self.today.paragraphs[now[0]], now[1], now[2]

    def anchor(self, paragraph: int, after: bool) -> Paragraph:
        """Today's paragraph, to put a new one beside. Nothing else may have been put there since."""
        then = self._to_mirrored.pairs.get(paragraph)
        if then is None or paragraph in self._to_mirrored.doubtful:
            return self.exact(paragraph, 0, 0)[0]
        _check_editable(self.mirrored, self.mirrored.paragraphs[then])
        pairs, step = self._to_today.pairs, 1 if after else -1
        if (now := pairs.get(then)) is None or then in self._to_today.doubtful:
            raise RefusedError(MOVED_ON)
        if 0 <= now + step < len(self.today.texts) and pairs.get(then + step) != now + step:
            raise RefusedError(MOVED_ON)
        _check_editable(self.today, self.today.paragraphs[now])
        return self.today.paragraphs[now]

    def untracked(self) -> Iterator[Difference]:
        """What differs from the mirrored text. A table of contents that a word processor rebuilt does not count."""
        copy = self.copy
        if self.is_unrelated:
            return
        if copy.banner is not None and (added := beyond_banner(copy.texts[copy.banner])):
            yield Difference(added, "", 0, 0)
        made = {
            index for index, form in enumerate(copy.forms) if form.in_contents or copy.texts[index] == CONTENTS_TITLE
        }
        entries = {index for index, paragraph in enumerate(self.mirrored.paragraphs) if paragraph.role == "contents"}
        yield from self._to_mirrored.differences(made, entries)


def _check_editable(layout: Layout, paragraph: Paragraph) -> None:
    if layout.document.is_generated(paragraph.start):
        raise RefusedError("It is in a generated region, which `threadready sync` would write over.")
    if paragraph.role in ("matter", "contents"):
        part = "front matter, which is YAML" if paragraph.role == "matter" else "table of contents"
        raise RefusedError(f"It is in the {part}.")
    if paragraph.pieces and all(piece.kind == "fixed" for piece in paragraph.pieces):
        raise RefusedError("It is in a label that the Markdown does not spell as text.")
