"""The runs of text in a reviewed copy, each with its formatting and tracked changes."""

import re
from collections.abc import Iterable
from itertools import groupby
from typing import Literal, NamedTuple

from threadready.mirror.model import OBJECT, SCRIPTS, Mark
from threadready.review.bits import bare_address

BREAK = "\u2029"
"""The text of a paragraph's mark."""
ItemKind = Literal["", "bullet", "number", "continued"]


class Revision(NamedTuple):
    """`move` names the move that this is one half of."""

    author: str
    date: str
    move: str = ""


class Form(NamedTuple):
    """What kind of paragraph it is. `box` numbers its cell or note, and `row` its row if that is itself tracked."""

    style: str = ""
    item: ItemKind = ""
    depth: int = 0
    box: int = 0
    in_cell: bool = False
    row: int = 0
    in_contents: bool = False

    @property
    def heading(self) -> int:
        return int(found[1]) if (found := re.fullmatch(r"heading ?([1-6])", self.style)) else 0


class Segment(NamedTuple):
    text: str
    form: Form
    inserted: Revision | None = None
    deleted: Revision | None = None
    look: frozenset[Mark] = frozenset()
    reformatted: Revision | None = None

    @property
    def url(self) -> str:
        return min((mark.url for mark in self.look if mark.name == "link"), default="")


def spelled_out(segments: Iterable[Segment], addresses: bool = True) -> str:
    """Plain text that still tells a superscript (10^6), a subscript (x_1) and where a link leads."""
    whole = ""
    for url, linked in groupby(segments, lambda segment: segment.url):
        text = ""
        for scripts, run in groupby(linked, lambda segment: segment.look & SCRIPTS):
            words = "".join(segment.text for segment in run)
            if scripts and (core := words.strip(f" {OBJECT}")):
                sign = "^" if Mark("super") in scripts else "_"
                words = words.replace(core, sign + (core if core.isalnum() else f"({core})"))
            text += words
        is_told = not addresses or "://" not in url or bare_address(url) == bare_address(text)
        whole += text if is_told else f"{text} ({url})"
    return whole
