"""Putting a copy's comments on the lines of the mirrored text."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from threadready.files import digest
from threadready.load.comments import Comment
from threadready.mirror.model import OBJECT, Paragraph
from threadready.review.docx import Point, Remark
from threadready.review.follow import CONTEXT
from threadready.review.holders import Holders, row_of
from threadready.review.route import Route
from threadready.review.segments import BREAK
from threadready.text import without_addresses, without_controls

_LONGEST_QUOTE = 2000
_BESIDE = 12


def placed_comments(route: Route, commit: str) -> Iterator[Comment]:
    """Ids depend on nothing that differs between reviewers' copies of one mirror."""
    document, surroundings = route.mirrored.document, _Surroundings(route)
    version = digest(document.data)
    repeats: Counter[str] = Counter()
    ids: dict[str | None, str] = {}
    for remark in route.copy.remarks:
        quote, spot = _quote(route, remark), _spot(route, remark)
        offset = spot and spot[0].offset(spot[1])
        identity = repr((version, remark.author, remark.text.split(), offset))
        repeats[identity] += 1
        ids[remark.key] = digest(f"{identity} {repeats[identity]}")[:8]
        before, quote, after = surroundings.round(*spot, quote) if spot else ("", without_addresses(quote), "")
        yield Comment(
            id=ids[remark.key],
            state="resolved" if remark.resolved else "open",
            author=remark.author,
            date=remark.date,
            text=remark.text,
            reply_to=ids.get(remark.parent),
            quote=quote,
            before=before,
            after=after,
            within=surroundings.holder_names(*spot, quote) if spot else (),
            path=document.path,
            line=None if offset is None else document.place(offset).line,
            commit=commit,
            last_word="resolved in a copy" if remark.resolved else "",
        )


def _plain(text: str) -> str:
    return " ".join(without_controls(text).replace(OBJECT, "□").split())


def _quote(route: Route, remark: Remark) -> str:
    """The selected words as they were mirrored, or as a reviewer inserted them if they are all new."""
    segments = route.copy.segments[slice(*remark.span)] if remark.span else []
    old = _plain("".join(segment.text for segment in segments if not segment.inserted))
    return (old or _plain("".join(segment.text for segment in segments)))[:_LONGEST_QUOTE]


def _spot(route: Route, remark: Remark) -> tuple[Paragraph, int] | None:
    """The first letter selected. With no selection, the letter before the comment's mark."""
    if not remark.span:
        return None
    copy, (start, end) = route.copy, remark.span
    point = copy.points[start]
    for index in range(start, end):
        segment = copy.segments[index]
        if not segment.inserted and segment.text.strip() and segment.text != BREAK:
            point = Point(copy.points[index].paragraph, copy.points[index].at + _lead(segment.text))
            break
    else:
        point = point._replace(at=max(len(copy.texts[point.paragraph][: point.at].rstrip()) - 1, 0))
    # A comment on an empty line speaks of what comes before it.
    while point.paragraph and route.is_blank(point.paragraph):
        point = Point(point.paragraph - 1, max(len(copy.texts[point.paragraph - 1]) - 1, 0))
    found = route.nearest(point)
    # An entry of the contents, or a label, stands for the passage that it heads.
    if found and found[0].role in ("contents", "label") and found[0] not in route.mirrored.written:
        return next(((paragraph, 0) for paragraph in route.mirrored.written if paragraph.start >= found[0].start), None)
    return found


def _lead(text: str) -> int:
    return len(text) - len(text.lstrip())


class _Surroundings:
    def __init__(self, route: Route) -> None:
        self._layout, self._twins = route.mirrored, route.repeated
        self._starts: dict[Paragraph, int] = {}
        length = 0
        for paragraph in route.mirrored.written:
            self._starts[paragraph] = length
            length += len(paragraph.text) + 1
        self._text = " ".join(paragraph.text for paragraph in route.mirrored.written)

    @cached_property
    def _holders(self) -> Holders:
        return Holders(self._layout)

    def holder_names(self, paragraph: Paragraph, at: int, quote: str) -> tuple[str, ...]:
        """For a cell, and for words that stand elsewhere too."""
        words = paragraph.text[max(at - _BESIDE, 0) : at + len(quote) + _BESIDE]
        is_ambiguous = row_of(paragraph) or self._text.count(words) > 1
        # A heading's words are often in the prose as well, and it is its own name.
        if (
            not is_ambiguous
            or paragraph not in self._starts
            or (paragraph.role == "heading" and words not in self._twins)
        ):
            return ()
        return self._holders.names(paragraph)

    def round(self, paragraph: Paragraph, at: int, quote: str) -> tuple[str, str, str]:
        """The words before the quote, the quote, and the words after it."""
        start = self._starts.get(paragraph, 0) + at
        rest = _plain(self._text[start : start + 2 * (len(quote) + CONTEXT)])
        if quote and rest.startswith(quote):
            return _plain(self._text[max(start - CONTEXT, 0) : start]), quote, rest[len(quote) :][:CONTEXT].strip()
        # These are not the document's words, so they may hold a reviewer's address.
        start += 1
        before, after = self._text[max(start - CONTEXT, 0) : start], self._text[start : start + CONTEXT]
        return _plain(before), without_addresses(quote), _plain(after)
