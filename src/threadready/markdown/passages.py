"""A document's running text, block by block, with the way back to each character's place in the file."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from html import unescape
from itertools import accumulate
from typing import NamedTuple

from threadready.markdown.outline import HTML_COMMENT
from threadready.markdown.tree import INLINE, Node

CODE_FILLER = "\ufffc"
_HTML_TEXT = re.compile(
    HTML_COMMENT.pattern + r"|<(svg|script|style|pre|code)\b.*?(?:</\1>|\Z)|<[^<>]*>|([^<\n]+\n?)", re.S | re.I
)


class Run(NamedTuple):
    """A stretch of text with one formatting, and its byte range."""

    text: str
    start: int
    end: int
    is_code: bool = False
    link: Node | None = None


class Passage:
    """The text of one paragraph, heading, table cell, tight list item or block of HTML."""

    def __init__(self, block: Node, runs: list[Run]) -> None:
        self.block, self.runs = block, runs
        self.start, self.end = runs[0].start, runs[-1].end
        self.text = "".join(run.text for run in runs)

    @cached_property
    def prose(self) -> str:
        """`text` with code spans blanked, at the same indexes."""
        return "".join(CODE_FILLER * len(run.text) if run.is_code else run.text for run in self.runs)

    @cached_property
    def _run_ends(self) -> list[int]:
        return list(accumulate(len(run.text) for run in self.runs))

    def run_at(self, index: int) -> Run:
        """The run that holds `text[index]`."""
        return self.runs[min(bisect_right(self._run_ends, index), len(self.runs) - 1)]


def read_passages(node: Node, data: bytes) -> Iterator[Passage]:
    if node.kind == "CodeBlock":
        return
    runs = list(_html_runs(node, data)) if node.kind == "HtmlBlock" else []
    for child in node.children:
        if child.kind in INLINE:
            runs.extend(_runs(child, None))
        elif child.kind != "Html":
            if runs:
                yield Passage(node, runs)
            runs = []
            yield from read_passages(child, data)
    if any(run.text.strip() for run in runs):
        yield Passage(node, runs)


def _runs(node: Node, link: Node | None) -> Iterator[Run]:
    if node.kind in ("Text", "Code", "SoftBreak", "HardBreak"):
        yield Run(node.text, node.start, node.end, node.kind == "Code", link)
    elif node.kind == "InlineHtml" and node.value.lower().startswith("<br"):
        yield Run(" ", node.start, node.end, False, link)
    elif node.kind != "Image":
        for child in node.children:
            yield from _runs(child, node if node.kind == "Link" else link)


def _html_runs(block: Node, data: bytes) -> Iterator[Run]:
    html = data[block.start : block.end].decode()
    offset, read = block.start, 0
    for match in _HTML_TEXT.finditer(html):
        if match[2] and match[2].strip():
            offset += len(html[read : match.start()].encode())
            read = match.start()
            yield Run(unescape(match[2]).rstrip("\r\n") + " ", offset, offset + len(match[2].encode()))
