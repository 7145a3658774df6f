"""The steps that a suggestion comes down to, each on one paragraph of today's text."""

import re
from typing import NamedTuple

from threadready.mirror.model import Group, Paragraph
from threadready.review.bits import Bit


class RefusedError(Exception):
    """Why a suggestion is not applied, as a sentence."""


class Reword(NamedTuple):
    """`look` names the formatting that the new words have in the reviewer's copy."""

    paragraph: Paragraph
    start: int
    end: int
    new: tuple[Bit, ...] = ()
    look: frozenset[str] = frozenset()


class Remove(NamedTuple):
    """For a cell, this takes out its row."""

    paragraph: Paragraph


class Join(NamedTuple):
    paragraph: Paragraph
    following: Paragraph


class NewParagraph(NamedTuple):
    """`lead` opens its first line and `indent` the others. `within` names the groups that will hold it."""

    bits: tuple[Bit, ...]
    lead: bytes
    indent: bytes
    within: tuple[str, ...]
    level: int = 0
    opens_item: bool = False
    is_tight: bool = False
    code: Paragraph | None = None


class Add(NamedTuple):
    paragraph: Paragraph
    after: bool
    new: tuple[NewParagraph, ...]


class AddRow(NamedTuple):
    """Below the row whose last cell is `paragraph`."""

    paragraph: Paragraph
    cells: tuple[tuple[Bit, ...], ...]


Edit = Reword | Remove | Join | Add | AddRow

_MARKER = re.compile(rb"[ \t>]*?([-+*]|(\d+)([.)]))([ \t]{1,4}(?![ \t])|[ \t]?)")
_CONTAINERS = re.compile(rb"(?:[ \t>]|[-+*][ \t]|\d+[.)][ \t]|\[\^[^\]]*\]:)*")


class Lines:
    """The source round a paragraph."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        self.first = 3 * data.startswith(b"\xef\xbb\xbf")

    def start(self, offset: int) -> int:
        return max(self.data.rfind(b"\n", 0, offset) + 1, self.first)

    def end(self, offset: int) -> int:
        """Just past the line that holds the byte before `offset`."""
        return self.data.find(b"\n", max(offset - 1, 0)) + 1 or len(self.data)

    def indent(self, offset: int) -> bytes:
        """What another line needs at its start, to lie in the same list items and quotes as the text at `offset`."""
        prefix = re.sub(rb"\[\^[^\]]*\]:[ \t]*", b"    ", self.data[self.start(offset) : offset])
        return re.sub(rb"[^>\t]", b" ", prefix)

    def stands_alone(self, paragraph: Paragraph) -> bool:
        """Whether its lines hold nothing else, such as a tag or another cell."""
        before = self.data[self.start(paragraph.start) : paragraph.start]
        after = self.data[paragraph.end : self.end(paragraph.end)]
        return paragraph.syntax != "html" and bool(_CONTAINERS.fullmatch(before)) and not after.strip()

    def marker(self, item: Group) -> re.Match[bytes]:
        """Groups: the marker, its number, the mark after the number, and the space."""
        if not (found := _MARKER.match(self.data, item.start + (self.data[item.start] == ord("\n")))):
            raise RefusedError("It changes the items of a list that is written in HTML.")
        return found

    def is_loose(self, items: list[Group]) -> bool:
        if len(items) < 2:
            return False
        second = self.start(self.marker(items[1]).start(1))
        return not self.data[self.start(second - 1) : second].strip(b" \t\r\n>")
