"""Wrapping plain text for mail, without ever breaking a link."""

import re
from collections.abc import Iterator
from unicodedata import combining, east_asian_width

WIDTH = 72
GLUE = "\u00a0"
URL = re.compile(r"\b(?:https?|ftp)://[^\s<>\"]*[^\s<>\".,;:!?]")

# At the start of a line these would read as a quote, a list item or a signature, or be escaped by an mbox.
_BAD_LINE_START = re.compile(r" (?=[>|]|(?:[-+*]+|From)(?: |$))")
_IDEOGRAPHS = "\u3041-\u30ff\u4e00-\u9fff"
_IDEOGRAPHIC_BREAK = re.compile(f"(?<=[{_IDEOGRAPHS}、。，])(?=[{_IDEOGRAPHS}])")


def columns(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(2 if east_asian_width(letter) in "WF" else not combining(letter) for letter in text)


def wrap(text: str, width: int = WIDTH) -> list[str]:
    """Lines of at most `width` columns, but for longer words. Line ends are kept, and `GLUE` is an unbroken space."""
    return [line.replace(GLUE, " ") for given in text.split("\n") for line in _fill(given, width)]


def _fill(text: str, width: int) -> Iterator[str]:
    line = ""
    for word in _BAD_LINE_START.sub(GLUE, re.sub(r"[ \t]+", " ", text).strip()).split(" "):
        space = " "
        for piece in [word] if "://" in word else _IDEOGRAPHIC_BREAK.split(word):
            if line and columns(line + space + piece) > width:
                yield line
                line = ""
            line = line + space + piece if line else piece
            space = ""
    if line:
        yield line


def hang(marker: str, lines: list[str]) -> list[str]:
    """`lines` with `marker` before the first, and the rest indented to match."""
    first, *rest = lines or [""]
    return [(marker + first).rstrip(), *(line and " " * len(marker) + line for line in rest)]


def quoted(lines: list[str]) -> list[str]:
    return [f"> {line}".rstrip() for line in lines]
