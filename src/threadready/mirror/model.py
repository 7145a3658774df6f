"""What a mirror shows, with the way back from each character to the Markdown."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import accumulate
from typing import Any, Literal, NamedTuple, Protocol, TypeVar

OBJECT = "\ufffc"
"""Stands in a paragraph's text for a picture or a footnote's mark."""
STAND_IN = r"⟦(?:Picture not shown: [^⟧]*|note [^⟧]*|\d+)⟧"
"""What a mirror shows for an OBJECT that it cannot hold."""

PieceKind = Literal["text", "atom", "wrap", "fixed", "picture", "note", "open", "close"]
Role = Literal["text", "heading", "code", "label", "caption", "matter", "contents"]
Syntax = Literal["markdown", "html", "code"]


class Mark(NamedTuple):
    """Formatting: strong, emphasis, strike, code, math, underline, super, sub, link or autolink."""

    name: str
    url: str = ""


SCRIPTS = frozenset({Mark("super"), Mark("sub")})
"""The formatting that changes what a number means."""


class Picture(NamedTuple):
    form: Literal["file", "svg", "mermaid"]
    source: str
    description: str = ""
    width: int | None = None


class Piece(NamedTuple):
    """Part of a paragraph, and its byte range.

    `text` is spelled in the file as it reads. An `atom` is spelled otherwise (an entity, an escape, a line break), a
    `wrap` is a space spelled as the end of a line, and `fixed` text is not in the file. `open` and `close` bound
    a Mark.
    """

    kind: PieceKind
    text: str
    start: int
    end: int
    value: Any = None


class Group:
    """A list, item, quote, alert, table, row, cell, rule or footnote, or the whole body."""

    def __init__(self, kind: str, start: int = 0, value: Any = None) -> None:
        self.kind, self.start, self.value = kind, start, value
        self.children: list[Group | Paragraph] = []

    def paragraphs(self) -> Iterator["Paragraph"]:
        for child in self.children:
            if isinstance(child, Group):
                yield from child.paragraphs()
            else:
                yield child

    def groups(self) -> list["Group"]:
        return [child for child in self.children if isinstance(child, Group)]


class Paragraph:
    """One paragraph of the mirror. `start` and `end` bound its block in the file."""

    def __init__(self, pieces: list[Piece], start: int, end: int, role: Role = "text", level: int = 0) -> None:
        self.pieces, self.start, self.end, self.role, self.level = pieces, start, end, role, level
        self.text = "".join([piece.text for piece in pieces])
        self.syntax: Syntax = "code" if role == "code" else "markdown"
        self.within: tuple[Group, ...] = ()
        self.anchor = ""

    @property
    def in_cell(self) -> bool:
        return bool(self.within) and self.within[-1].kind == "cell"

    @property
    def opens_item(self) -> bool:
        return bool(self.within) and self.within[-1].kind == "item" and self.within[-1].children[0] is self

    @cached_property
    def _piece_ends(self) -> list[int]:
        return list(accumulate(len(piece.text) for piece in self.pieces))

    def offset(self, index: int) -> int:
        """Where `text[index]` stands in the file."""
        if not self.text:
            return self.start
        index = min(index, len(self.text) - 1)
        number = bisect_right(self._piece_ends, index)
        piece = self.pieces[number]
        if piece.kind != "text":
            return piece.start
        return piece.start + len(piece.text[: index - self._piece_ends[number]].encode())


class Omission(NamedTuple):
    """Something in the document that the mirror cannot show as it is."""

    offset: int
    message: str
    hint: str


class Shown(Protocol):
    @property
    def kind(self) -> str: ...
    @property
    def text(self) -> str: ...
    @property
    def value(self) -> Any: ...


AnyShown = TypeVar("AnyShown", bound=Shown)


def marked(pieces: Iterable[AnyShown]) -> Iterator[tuple[AnyShown, frozenset[Mark]]]:
    """Each piece that shows, with the formatting in force there."""
    active: list[Mark] = []
    marks: frozenset[Mark] = frozenset()
    for piece in pieces:
        if piece.text:
            yield piece, marks
        elif piece.kind == "open":
            active.append(piece.value)
            marks = frozenset(active)
        elif piece.kind == "close" and piece.value in active:
            active.remove(piece.value)
            marks = frozenset(active)
