"""TeX between dollar signs, in which `*`, `_` and `\\` are not Markdown."""

from collections.abc import Iterator
from typing import Any

import pyromark

from threadready.markdown.document import Document
from threadready.markdown.events import OPTIONS, parseable
from threadready.markdown.tree import Node


def tree_of(document: Document) -> Node:
    """The document's tree, in which each formula is a Code node whose source starts with a dollar sign."""
    disguised = bytearray(document.data)
    for start, end, width in _formulas(document):
        disguised[start : start + width] = disguised[end - width : end] = b"`" * width
    return document.root if disguised == document.data else Document(document.path, bytes(disguised)).root


def _formulas(document: Document) -> Iterator[tuple[int, int, int]]:
    data = document.data
    if data.count(b"$") < 2 or not any("$" in node.value for node in _prose(document.root)):
        return
    events: Any = pyromark.events_with_range(parseable(data), options=OPTIONS | pyromark.Options.ENABLE_MATH)
    for event, span in events:
        if isinstance(event, dict) and ("InlineMath" in event or "DisplayMath" in event):
            start, end = span["start"], span["end"]
            # $5-$6 is a range of prices, and GitHub's $`x`$ is a code span already.
            if not data[end : end + 1].isdigit() and b"`" not in data[max(start - 1, 0) : end + 1]:
                yield start, end, 1 + ("DisplayMath" in event)


def _prose(root: Node) -> Iterator[Node]:
    return (text for block in root.children if block.kind != "CodeBlock" for text in block.walk("Text"))
