"""The tables and lists of a section, as rows that each lead with the names they are about."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from threadready.markdown.document import Document, Section
from threadready.markdown.passages import CODE_FILLER, Passage, read_passages
from threadready.markdown.tree import Node

_DESCRIPTION = re.compile(r"\s[-–—]++\s|[–—]|[:.;](?:\s|$)|\s\(")
_SEPARATOR = re.compile(r",|\s(?:[+&/]|and|or)\s")
# What may stand before a name in the lead: an article, or a separator and one adjective ("+ generated").
_BEFORE_FIRST = re.compile(r"\W*(?:the\s+)?", re.I)
_BEFORE_NEXT = re.compile(r"\s*+(?:[,+&/]\s*+(?:and\s+|or\s+)?|and\s+|or\s+)(?:the\s+)?(?:\w+\s+)?|\s++")


class Row(NamedTuple):
    names: list[str]
    names_are_code: bool
    cells: list[str]
    start: int


class Listing(NamedTuple):
    """One table with its header's words, or one list with none."""

    header: list[str]
    rows: list[Row]


def listings(document: Document, section: Section) -> Iterator[Listing]:
    for block in document.blocks(section):
        for node in block.walk("Table", "List"):
            if document.is_generated(node.start):
                continue
            if node.kind == "List":
                yield Listing([], [_row(item, item, [], document) for item in node.children])
                continue
            header, *body = node.children
            yield Listing(_cells(header), [_row(row, _leading_cell(row), _cells(row), document) for row in body])


def _cells(row: Node) -> list[str]:
    standing = ("".join(part.text for part in cell.children if part.kind != "Strikethrough") for cell in row.children)
    return [" ".join(text.split()) for text in standing]


def _leading_cell(row: Node) -> Node:
    """The first cell, or the second where the first numbers the rows."""
    first, *rest = row.children
    return rest[0] if rest and re.fullmatch(r"\s*\d+\.?\s*", first.text) else first


def _row(row: Node, lead: Node, cells: list[str], document: Document) -> Row:
    passage = next(read_passages(lead, document.data), None)
    if passage is None or next(lead.walk("Text", "Code"), None) is next(_struck_out(lead), lead):
        return Row([], False, cells, row.start)
    end = match.start() if (match := _DESCRIPTION.search(passage.prose)) else len(passage.text)
    if code := list(_leading_code(passage, end)):
        return Row(code, True, cells, row.start)
    parts = [name for part in _SEPARATOR.split(passage.text[:end]) if (name := part.strip())]
    return Row(parts, False, cells, row.start)


def _struck_out(lead: Node) -> Iterator[Node]:
    return (text for struck in lead.walk("Strikethrough") for text in struck.walk("Text", "Code"))


def _leading_code(passage: Passage, end: int) -> Iterator[str]:
    read = 0
    for span in re.finditer(f"{CODE_FILLER}+", passage.prose[:end]):
        if not (_BEFORE_NEXT if read else _BEFORE_FIRST).fullmatch(passage.prose[read : span.start()]):
            return
        yield passage.text[span.start() : span.end()]
        read = span.end()
