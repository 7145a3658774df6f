"""Finding a comment's passage in today's text by its quote and the words round it, with no need of git."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple

from rapidfuzz import fuzz
from rapidfuzz.distance import Postfix, Prefix

from threadready.load.comments import Comment
from threadready.markdown.document import Document
from threadready.mirror.layout import Layout
from threadready.mirror.model import OBJECT, Paragraph
from threadready.review.holders import Holders, row_of

CONTEXT = 60
_ALIKE = 70
_DISTINCTIVE = 24
"""Letters in a quote that is known by itself, wherever it has moved."""


class Spot(NamedTuple):
    """`changed` says that the quoted words are no longer there as they were."""

    offset: int
    line: int
    changed: bool


def follow(comments: Iterable[Comment], document: Document, layout: Layout | None = None) -> dict[str, Spot]:
    """By id. A comment is left out if it was never placed, or if its passage is gone."""
    placed = [comment for comment in comments if comment.line]
    if not placed:
        return {}
    layout = layout or Layout(document)
    text = _Text(document, layout.written)
    holders = Holders(layout) if any(comment.within for comment in placed) else None

    def find(comment: Comment) -> Spot | None:
        return text.find_within(comment, holders) if holders and comment.within else text.find(comment)

    return {comment.id: spot for comment in placed if (spot := find(comment))}


def _squeezed(text: str) -> str:
    return "".join(text.replace(OBJECT, "□").split())


class _Text:
    """The whole document without white space, which rewrapping and splitting paragraphs leave alone."""

    def __init__(self, document: Document, paragraphs: list[Paragraph]) -> None:
        self._document, self._paragraphs = document, paragraphs
        parts = [_squeezed(paragraph.text) for paragraph in self._paragraphs]
        self._ends = list(accumulate(map(len, parts)))
        self._text = "".join(parts)

    def find(self, comment: Comment) -> Spot | None:
        before, quote, after = map(_squeezed, (comment.before, comment.quote, comment.after))
        # With no selection, a comment belongs to the letter before it, or else to the one after.
        back = int(not quote and bool(before))
        whole = [self._spot(at + len(before) - back, False) for at in self._occurrences(before + quote + after)]
        if whole:
            return min(whole, key=lambda spot: abs(spot.line - (comment.line or 0)))
        # A comment on words that a reviewer inserted quotes what the document does not have.
        if before and (between := list(self._occurrences(before + after))):
            return self._spot(between[0] + len(before) - 1, True)
        if back:
            before, quote = before[:-8], before[-8:]
        found = list(self._occurrences(quote))
        score, at = max(((self._fit(before, at, at + len(quote), after), at) for at in found), default=(0, 0))
        if score >= _ALIKE or (len(found) == 1 and len(quote) >= _DISTINCTIVE):
            return self._spot(at + back * (len(quote) - 1), False)
        return self._reworded(before, quote[: 2 * CONTEXT], after * (len(quote) <= 2 * CONTEXT))

    def find_within(self, comment: Comment, holders: Holders) -> Spot | None:
        """Only in the comment's own row, item or section, wherever that has moved."""
        own = holders.held(comment.within)
        spot = self.find(comment) if own else None
        if spot and not any(one.start <= spot.offset <= one.end for one in own):
            spot = None
        if not own or (spot and not spot.changed):
            return spot
        part, before, after = _Text(self._document, own), _squeezed(comment.before), _squeezed(comment.after)
        quote = _squeezed(comment.quote)
        # What lay beyond the holder may be anything now, so the nearest letters count most.
        fits = [(part._shared(before, at, at + len(quote), after), -at) for at in part._occurrences(quote)]
        if fits:
            return part._spot(-max(fits)[1], False)
        return spot or part.find(comment) or (part._spot(0, True) if row_of(own[0]) and part._text else None)

    def _shared(self, before: str, start: int, end: int, after: str) -> int:
        return Postfix.similarity(before, self._text[:start]) + Prefix.similarity(after, self._text[end:])

    def _occurrences(self, sought: str) -> Iterator[int]:
        at = self._text.find(sought) if sought else -1
        while at >= 0:
            yield at
            at = self._text.find(sought, at + 1)

    def _fit(self, before: str, start: int, end: int, after: str) -> float:
        """One intact side is enough, and the other settles ties."""
        sides = [(before, self._text[max(start - len(before), 0) : start]), (after, self._text[end : end + len(after)])]
        scores = [fuzz.ratio(was, now) for was, now in sides if was] or [0]
        return max(scores) + min(scores) / 100

    def _reworded(self, before: str, quote: str, after: str) -> Spot | None:
        """The words round the quote must still stand, or the quote itself nearly so."""
        for lead, sought in ((before, before + quote + after), ("", quote * (len(quote) >= _DISTINCTIVE))):
            if sought and (found := fuzz.partial_ratio_alignment(sought, self._text, score_cutoff=_ALIKE + 5)):
                window = self._text[max(found.dest_start - CONTEXT, 0) : found.dest_end]
                if lead and (exact := window.rfind(lead[-16:])) >= 0:
                    return self._spot(found.dest_end - len(window) + exact + len(lead[-16:]), True)
                return self._spot(found.dest_start + len(lead), True)
        return None

    def _spot(self, at: int, changed: bool) -> Spot:
        at = min(at, len(self._text) - 1)
        number = bisect_right(self._ends, at)
        paragraph = self._paragraphs[number]
        letters = [index for index, letter in enumerate(paragraph.text) if not letter.isspace()]
        offset = paragraph.offset(letters[at - self._ends[number]])
        return Spot(offset, self._document.place(offset).line, changed)
