"""A paragraph's source taken apart into characters and markup, and put together again."""

import html
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple
from urllib.parse import quote, unquote

from threadready.markdown.escape import escape
from threadready.mirror.model import SCRIPTS, Mark, Paragraph, Syntax

_DELIMITERS = {"strong": b"**", "emphasis": b"*", "strike": b"~~", "code": b"`"}
_TAGS = {"strong": b"strong", "emphasis": b"em", "strike": b"del", "code": b"code", "link": b"a"}
_TAGS |= {"super": b"sup", "sub": b"sub"}
_OPENS_BLOCK = re.compile(rb"(?:#{1,6}|[-+*]|\d{1,9}(?P<dot>[.)]))(?:\s|$)|>|[-=]+\s*$|!!!|\?\?\?")


class Bit(NamedTuple):
    """Kinds are those of Piece, and: `hidden` source that shows nothing, a `new` word or space that is not yet spelled,
    the `gone` trace of a deletion, and a `split` between paragraphs.
    """

    kind: str
    text: str = ""
    source: bytes = b""
    value: Any = None

    @property
    def is_space(self) -> bool:
        return self.text in (" ", "\t")


GONE = Bit("gone")


def take_apart(paragraph: Paragraph, data: bytes) -> list[Bit]:
    """One bit for each character of the text, and one for each piece of markup."""
    bits: list[Bit] = []
    at = paragraph.pieces[0].start if paragraph.pieces else 0
    for piece in paragraph.pieces:
        if piece.start > at:
            bits.append(Bit("hidden", source=data[at : piece.start]))
        if piece.kind == "text":
            bits += [Bit("text", letter, letter.encode()) for letter in piece.text]
        else:
            kind = "fixed" if len(piece.text) > 1 else piece.kind
            bits.append(Bit(kind, piece.text[:1], data[max(piece.start, at) : piece.end], piece.value))
            bits += [Bit(kind, letter) for letter in piece.text[1:]]
        at = max(at, piece.end)
    return bits


def still_open(bits: Iterable[Bit], opener: str = "open") -> list[Bit]:
    """The markup that `bits` open and do not close. Given them in reverse, with "close", the opposite."""
    pending: list[Bit] = []
    for bit in bits:
        if bit.kind == opener:
            pending.append(bit)
        elif bit.kind in ("open", "close"):
            index = next((at for at in reversed(range(len(pending))) if pending[at].value == bit.value), None)
            if index is not None:
                del pending[index]
    return pending


def excerpt(bits: list[Bit], start: int, end: int) -> list[Bit]:
    """The characters in a range, with whole markup round them."""
    letters = [index for index, bit in enumerate(bits) if bit.text]
    if (start, end) == (0, len(letters)):
        return bits
    first, last = letters[start], letters[end - 1] + 1
    return [*still_open(bits[:first]), *bits[first:last], *reversed(still_open(reversed(bits[last:]), "close"))]


def markup(mark: Mark, syntax: Syntax) -> tuple[Bit, Bit]:
    """For formatting that a reviewer gave to new words."""
    if syntax == "html" or mark in SCRIPTS:
        address = f' href="{html.escape(mark.url)}"'.encode() if mark.url else b""
        opening, closing = b"<%b%b>" % (_TAGS[mark.name], address), b"</%b>" % _TAGS[mark.name]
    elif mark.name == "link":
        opening, closing = b"[", f"]({mark.url})".encode()
    else:
        opening = closing = _DELIMITERS[mark.name]
    return Bit("open", "", opening, mark), Bit("close", "", closing, mark)


def safe_url(url: str) -> str:
    return quote(url, safe="%/:=&?~#+!$,;@*")


def bare_address(url: str) -> str:
    """Without what word processors, and people who show an address, add or leave out."""
    return re.sub("^(?:https?://|mailto:)|/(?=[#?]|$)|#$", "", unquote(url.strip()))


class Speller:
    """Writes edited bits as source, mending what the edit did to the markup beside it."""

    def __init__(self, syntax: Syntax, line_break: bytes, *, in_cell: bool, starts_lines: bool) -> None:
        """`line_break` ends a line and indents the next. `starts_lines` says that the text could open another block."""
        self._syntax, self._line_break, self._in_cell, self._starts_lines = syntax, line_break, in_cell, starts_lines

    def spell(self, bits: Sequence[Bit]) -> bytes:
        if self._syntax == "code":
            return b"".join(self._verbatim(bit).source for bit in bits)
        spelled = [self._escaped(bit) for bit in _without_stray_spaces(self._mended(bits))]
        return b"".join(self._guarded(spelled) if self._starts_lines else (bit.source for bit in spelled))

    def _verbatim(self, bit: Bit) -> Bit:
        if bit.kind != "new":
            return bit
        text = bit.text.replace("|", "\\|") if self._in_cell else bit.text
        return Bit("spelled", bit.text, text.encode().replace(b"\n", self._line_break))

    def _escaped(self, bit: Bit) -> Bit:
        if bit.kind != "new":
            return bit
        if bit.text.isspace():
            text = {"\n": "<br>", "\t": " "}.get(bit.text, bit.text)
        else:
            # The word before it stands for the rest of the line: the start of a line is guarded later.
            text = html.escape(bit.text, quote=False) if self._syntax == "html" else escape(f"a {bit.text}")[2:]
        return Bit("spelled", bit.text, text.encode())

    def _mended(self, bits: Sequence[Bit]) -> list[Bit]:
        done: list[Bit] = []
        opened: list[int] = []
        for bit in _without_seams(bits):
            start = bit.kind == "close" and next(([at] for at in reversed(opened) if done[at].value == bit.value), [])
            if start and any(inner.kind in ("new", "gone", "spelled") for inner in done[start[0] :]):
                opened = [at for at in opened if at < start[0]]
                done[start[0] :] = self._span(done[start[0]], done[start[0] + 1 :], bit)
                continue
            if start:
                opened.remove(start[0])
            elif bit.kind == "open":
                opened.append(len(done))
            done.append(bit)
        return done

    def _span(self, opening: Bit, inside: list[Bit], closing: Bit) -> list[Bit]:
        """Markup cannot be empty, nor start or end with a space."""
        solid = [at for at, bit in enumerate(inside) if bit.text.strip(" \t\n") or bit.kind in ("open", "close")]
        if not solid:
            return inside
        before, core, after = inside[: solid[0]], inside[solid[0] : solid[-1] + 1], inside[solid[-1] + 1 :]
        if opening.source.startswith(b"`") or opening.value.name in ("autolink", "math"):
            core = [self._verbatim(bit) for bit in core]
        if opening.source.startswith(b"`"):
            text = "".join(bit.text for bit in core)
            ticks = b"`" * max([opening.source.count(b"`"), *(len(run) + 1 for run in re.findall("`+", text))])
            padding = b" " * ("`" in (text[0], text[-1]) or opening.source.endswith(b" "))
            opening, closing = opening._replace(source=ticks + padding), closing._replace(source=padding + ticks)
        return [*before, opening, *core, closing, *after, GONE]

    def _guarded(self, bits: list[Bit]) -> Iterator[bytes]:
        """Words that an edit brought to the start of a line must not read as a list, heading or quote."""
        lines: list[list[Bit]] = [[]]
        for bit in bits:
            lines[-1].append(bit)
            if b"\n" in bit.source:
                lines.append([])
        in_code = False
        for line in lines:
            source = b"".join(bit.source for bit in line)
            edited = any(bit.kind in ("gone", "spelled") for bit in line[:12])
            if edited and not in_code and (opener := _OPENS_BLOCK.match(source)):
                at = max(opener.start("dot"), 0)
                source = source[:at] + b"\\" + source[at:]
            in_code ^= sum(bit.value == Mark("code") for bit in line) % 2 == 1
            yield source


def _without_seams(bits: Sequence[Bit]) -> list[Bit]:
    """Two spans of one kind become one where nothing is left between them."""
    kept: list[Bit] = []
    for bit in bits:
        last = len(kept) - 1
        while bit.kind == "open" and last >= 0 and kept[last].kind == "gone":
            last -= 1
        same = bit.kind == "open" and 0 <= last < len(kept) - 1 and kept[last] == bit._replace(kind="close")
        if same:
            del kept[last]
        else:
            kept.append(bit)
    return kept


def _without_stray_spaces(bits: list[Bit]) -> Iterator[Bit]:
    """An edit leaves no space at the end or start of a line: there, spaces are markup."""
    blank: list[Bit] = []
    at_start = True
    for bit in (*bits, Bit("split")):
        if bit.is_space or bit.kind == "gone" or (bit.text == "\n" and bit.kind != "fixed"):
            blank.append(bit)
            continue
        if any(one.kind in ("gone", "new") for one in blank) or sum(one.kind == "wrap" for one in blank) > 1:
            ends = [one for one in blank if one.text == "\n"] or [one for one in blank if one.kind == "wrap"][:1]
            blank = [GONE] if at_start or bit.kind == "split" else [*ends, GONE] if ends else blank
        yield from (*blank, bit)
        blank, at_start = [], bit.kind == "split"
