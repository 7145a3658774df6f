"""A change's new text, paragraph by paragraph, with the formatting that the reviewer chose for it."""

import re
from collections.abc import Iterator
from itertools import groupby

from threadready.mirror.model import OBJECT, SCRIPTS, Mark, Syntax
from threadready.review.bits import Bit, markup, safe_url
from threadready.review.docx import Change
from threadready.review.edits import RefusedError
from threadready.review.reword import typed
from threadready.review.segments import BREAK, Segment
from threadready.text import without_controls

Part = list[Segment]


def parts_of(change: Change) -> list[Part]:
    parts: list[Part] = [[]]
    for segment in change.new:
        if segment.text == BREAK:
            parts.append([])
        else:
            parts[-1].append(segment)
    return parts


def text_of(part: Part) -> str:
    return "".join(segment.text for segment in part)


def new_words(change: Change, part: Part, syntax: Syntax, *, is_moved: bool) -> tuple[Bit, ...]:
    text = text_of(part)
    if OBJECT in text or "⟦" in text:
        raise RefusedError("It adds a picture, footnote or symbol, which has no Markdown to copy.")
    if syntax == "code" or is_moved:
        if any(segment.look & SCRIPTS for segment in part):
            raise RefusedError("It has a superscript or subscript, which cannot be written there.")
        return tuple(typed(without_controls(text)))
    ambient = frozenset().union(*(one.look for one in (*change.around, *change.segments) if not one.inserted))
    inherited = ambient.intersection(*(segment.look for segment in part if segment.text.strip()))
    return tuple(_formatted(part, inherited - SCRIPTS, syntax))


def _formatted(part: Part, inherited: frozenset[Mark], syntax: Syntax) -> Iterator[Bit]:
    opened: list[Mark] = []
    for look, run in groupby(part, lambda segment: segment.look - inherited):
        text = without_controls(text_of(list(run)))
        marks = {
            mark
            for mark in look
            if mark.name != "link" or mark.url.removeprefix("mailto:").strip("/") != text.strip("/")
        }
        if any(mark.name == "link" and not re.match("https?://|mailto:", mark.url) for mark in marks):
            raise RefusedError("It adds a link that does not lead to a web page or a mail address.")
        marks = {Mark(mark.name, safe_url(mark.url)) for mark in marks}
        while not marks.issuperset(opened) or (marks != set(opened) and Mark("code") in opened):
            yield markup(opened.pop(), syntax)[1]
        for mark in sorted(marks.difference(opened), key=lambda mark: (mark.name == "code", mark.name != "link", mark)):
            opened.append(mark)
            yield markup(mark, syntax)[0]
        yield from typed(text)
    yield from (markup(mark, syntax)[1] for mark in reversed(opened))
