"""Links that lead elsewhere in a reviewed copy than in the mirror. Word processors do not track that."""

import posixpath
import re
from collections.abc import Iterator
from functools import cache
from itertools import groupby

from threadready.mirror.model import Paragraph, marked
from threadready.review.align import Difference
from threadready.review.bits import bare_address
from threadready.review.route import Route
from threadready.rules.links import target_of


def changed_links(route: Route) -> Iterator[Difference]:
    copy, mirrored = route.copy, route.mirrored
    links_in = cache(_links_in)
    found = []
    for segment, point in zip(copy.segments, copy.points, strict=False):
        if segment.inserted or not segment.text.strip() or not (place := route.mirrored_letter(point)):
            continue
        paragraph = mirrored.paragraphs[place[0]]
        was = next((url for start, end, url in links_in(paragraph) if start <= place[1] < end), "")
        is_changed = paragraph.role != "contents" and not _agree(was, segment.url, paragraph, mirrored.document.path)
        found.append(((place[0], was, segment.url) if is_changed else None, segment.text, place[1]))
    for change, group in groupby(found, lambda entry: entry[0]):
        if change:
            (index, was, now), run = change, list(group)
            words = "".join(text for _, text, _ in run)
            yield Difference(f"{words} ({now or 'no link'})", f"{words} ({was or 'no link'})", index, run[0][2])


def _links_in(paragraph: Paragraph) -> list[tuple[int, int, str]]:
    links, at = [], 0
    for piece, marks in marked(paragraph.pieces):
        links += [(at, at + len(piece.text), mark.url) for mark in marks if mark.name == "link"]
        at += len(piece.text)
    return links


def _agree(was: str, now: str, paragraph: Paragraph, path: str) -> bool:
    """`was` is the address in the Markdown, and `now` the one in the copy."""
    if was == now:
        return True
    if not was:
        # An address in the text is a link by itself, and so is one in a picture's stand-in.
        pictures = (
            piece.value.source + " " + piece.value.description for piece in paragraph.pieces if piece.kind == "picture"
        )
        shown = " ".join(map(bare_address, " ".join([paragraph.text, *pictures]).split()))
        return bool(re.search(rf"{re.escape(bare_address(now))}/?(?![\w/])", shown, re.I))
    if target := target_of(was, path):
        # The mirror has a bookmark, a permalink or plain text for these.
        tail = bare_address(f"{posixpath.normpath(target[0]).strip('./')}#{target[1]}")
        is_bookmark = now.startswith("#") and target[0] == path
        return not now or is_bookmark or not tail or bare_address(now).endswith(tail)
    if not now:
        return not re.match("https?:|mailto:", was)
    return bare_address(was).removeprefix("//").casefold() == bare_address(now).casefold()
