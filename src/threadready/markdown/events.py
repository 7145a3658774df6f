"""The parser's events for a file, with the forms that it does not know disguised at the same offsets."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from typing import Any, cast

import pyromark
from pyromark import Options

from threadready import limits

Event = tuple[Any, dict[str, int]]

OPTIONS = (
    Options.ENABLE_TABLES
    | Options.ENABLE_FOOTNOTES
    | Options.ENABLE_STRIKETHROUGH
    | Options.ENABLE_TASKLISTS
    | Options.ENABLE_GFM
)
FRONT_MATTER = re.compile(
    rb"(?:\xef\xbb\xbf)?---[ \t]*\r?\n((?:(?:#[^\n]*|[ \t\r]*)\n)*[\w\"'][^\n:]*+:.*?)^---[ \t]*\r?$", re.S | re.M
)
ADMONITION = re.compile(rb"(?:!!!|\?\?\?\+?) ++([\w-]++)[^\n\"]*+(?:\"([^\n]*)\")?[ \t\r]*$", re.M)
_TABS_AFTER_FENCE = re.compile(rb"``` *+\t[ \t]*+\r?$", re.M)

_parser = pyromark.Markdown(options=OPTIONS)


def events(text: str) -> Iterator[Event]:
    return cast(Iterator[Event], _parser.events_with_range(text))


def parseable(data: bytes) -> str:
    """`data` with its BOM and front matter blanked, and each `!!! note` turned into a list item of the same length."""
    matter = FRONT_MATTER.match(data)
    skipped = matter.end() if matter else len(BOM_UTF8) * data.startswith(BOM_UTF8)
    source = b"\n" * skipped + data[skipped:]
    # GitHub lets tabs follow a closing fence, and this parser only spaces.
    source = _TABS_AFTER_FENCE.sub(lambda fence: fence[0].replace(b"\t", b" "), source) if b"\t" in source else source
    # An admonition's body reads as code until its own marker is disguised, so nested ones take a pass each.
    for _ in range(limits.NESTING):
        if b"!!! " not in source and b"???" not in source:
            break
        starts = [span["start"] for event, span in events(source.decode()) if event == {"Start": "Paragraph"}]
        markers = [marker for start in starts if (marker := ADMONITION.match(source, start))]
        if not markers:
            break
        disguised = bytearray(source)
        for marker in markers:
            # The marker becomes a list item that holds a rule, so that the title is not read as prose.
            line = marker[0].rstrip()
            disguised[marker.start() : marker.start() + len(line)] = b"+   ".ljust(len(line), b"_")
        source = bytes(disguised)
    return source.decode()
