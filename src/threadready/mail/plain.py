"""A Markdown document as the wrapped plain text that a mailing list expects."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from threadready.mail.html import html_text
from threadready.mail.inline import Inlines, Notes
from threadready.mail.punctuation import typed
from threadready.mail.wrap import GLUE, WIDTH, columns, hang, quoted, wrap
from threadready.markdown.document import Document
from threadready.markdown.tree import INLINE, Node

_NARROWEST = 30


def plain_text(document: Document, notes: Notes, above: Sequence[str] = ()) -> str:
    """`above` are finished lines to open with."""
    body = _Blocks(document, notes).lines(document.root.children, WIDTH)
    return "\n".join(_spaced([list(above), body, notes.lines()])) + "\n"


def _spaced(blocks: list[list[str]]) -> list[str]:
    return [line for block in blocks if block for line in ("", *block)][1:]


class _Blocks:
    def __init__(self, document: Document, notes: Notes) -> None:
        self.document, self.notes = document, notes
        self.inlines = Inlines(document, notes)
        self.headings = {heading.start: heading for heading in document.outline.headings}

    def lines(self, nodes: list[Node], width: int) -> list[str]:
        return _spaced(list(self._blocks(nodes, max(width, _NARROWEST))))

    def _blocks(self, nodes: list[Node], width: int) -> Iterator[list[str]]:
        for is_inline, group in groupby(nodes, key=lambda node: node.kind in INLINE):
            if is_inline:
                yield wrap(self.inlines.text(group), width)
            else:
                yield from (self._block(node, width) for node in group)

    def _block(self, node: Node, width: int) -> list[str]:
        match node.kind:
            case "Heading":
                words = typed(self.headings[node.start].text)
                return wrap(words if words.endswith(("?", ":", ".", "!")) else f"{words}:", width)
            case "List":
                return self._list(node, width)
            case "Table":
                return self._table(node, width)
            case "CodeBlock":
                return hang("    ", node.text.rstrip().expandtabs(4).split("\n"))
            case "HtmlBlock":
                html = "".join(child.value for child in node.children)
                paragraphs = typed(html_text(html, self.notes.cite)).split("\n\n")
                return _spaced([wrap(paragraph, width) for paragraph in paragraphs])
            case "BlockQuote" if not node.value:
                return quoted(self.lines(node.children, width - 2))
            case "BlockQuote" | "Admonition":
                title = node.value if node.kind == "BlockQuote" else node.value[1]
                return [*wrap(title and f"{typed(title)}:", width), *hang("  ", self.lines(node.children, width - 2))]
            case "FootnoteDefinition":
                return []
        return self.lines(node.children, width)

    def _list(self, node: Node, width: int) -> list[str]:
        items = []
        for at, item in enumerate(node.children):
            marker = "- " if node.value is None else f"{node.value + at}. "
            items.append(hang(marker, self.lines(item.children, width - len(marker))))
        is_brief = all(len(item) <= 2 for item in items)
        return [line for item in items for line in item] if is_brief else _spaced(items)

    def _table(self, node: Node, width: int) -> list[str]:
        """Columns where they fit. Otherwise an item for each row, which also reads well in a proportional font."""
        head, *rows = [[self._cell(cell) for cell in row.children] for row in node.children]
        widths = [max(map(columns, column)) for column in zip(head, *rows, strict=True)]
        if sum(widths) + 2 * len(widths) <= width or not rows:
            return [_aligned(row, widths) for row in (head, ["-" * size for size in widths], *rows)]
        items = []
        for first, *rest in rows:
            cells = [f"{name}: {cell}" if name else cell for name, cell in zip(head[1:], rest, strict=True) if cell]
            items.append(hang("- ", wrap("\n".join([first, *cells]), width - 2)))
        return _spaced(items)

    def _cell(self, cell: Node) -> str:
        return self.inlines.text(cell.children).replace("\n", " ").strip()


def _aligned(cells: list[str], widths: list[int]) -> str:
    padded = (cell + " " * (size - columns(cell)) for cell, size in zip(cells, widths, strict=True))
    return ("  " + "  ".join(padded)).replace(GLUE, " ").rstrip()
