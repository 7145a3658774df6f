"""Links that lead elsewhere in a reviewed copy than in the mirror. Word processors do not track that."""

import posixpath
import re
from collections.abc import Iterator
from itertools import groupby

from threadready.mirror.model import Paragraph, marked
from threadready.review.align import Difference
from threadready.review.bits import bare_address
from threadready.review.route import Route
from threadready.rules.links import target_of


def changed_links(route: Route) -> Iterator[Difference]:
    copy, path = route.copy, route.mirrored.document.path
    for _, entries in groupby(zip(copy.segments, copy.points, strict=False), lambda entry: entry[1].paragraph):
        old = [(segment, point) for segment, point in entries if not segment.inserted and segment.text.strip()]
        runs = [(segment, place) for segment, point in old if (place := route.mirrored_letter(point))]
        if not runs or (paragraph := route.mirrored.paragraphs[runs[0][1][0]]).role == "contents":
            continue
        links, urls = _links_in(paragraph), {segment.url for segment, _ in runs}
        had = [next((url for start, end, url in links if start <= at < end), "") for _, (_, at) in runs]
        for (was, now), group in groupby(zip(had, runs, strict=True), lambda entry: (entry[0], entry[1][0].url)):
            # LibreOffice may end a link early, where its formatting changes.
            if not any(_agree(was, url, paragraph, path) for url in ([now] if now else urls)):
                changed = [run for _, run in group]
                words = "".join(segment.text for segment, _ in changed)
                yield Difference(f"{words} ({now or 'no link'})", f"{words} ({was or 'no link'})", *changed[0][1])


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
