"""Turns a document's blocks, in Markdown or HTML, into groups of paragraphs."""

import re
from itertools import groupby

from threadready import limits
from threadready.findings import InputError
from threadready.markdown.document import Document
from threadready.markdown.events import FRONT_MATTER
from threadready.markdown.tree import INLINE, Node
from threadready.mirror import tags
from threadready.mirror.formulas import tree_of
from threadready.mirror.inlines import Inlines
from threadready.mirror.model import OBJECT, Group, Paragraph, Picture, Piece, Role

_GIVEN_ID = re.compile(r"\s*\{:?\s*#[\w.:-]+[^{}]*\}\s*$")
_HTML_ROLES: dict[str, Role] = {
    **dict.fromkeys(tags.HEADINGS, "heading"),
    **dict.fromkeys(("summary", "dt"), "label"),
    **dict.fromkeys(("figcaption", "caption"), "caption"),
    "pre": "code",
}
_PARENTS = {"item": "list", "row": "table", "cell": "row"}


class Blocks:
    """Markdown and HTML blocks share one stack of open groups, since an HTML table's cell may hold Markdown."""

    def __init__(self, document: Document) -> None:
        self.document, self.data = document, document.data
        self.inlines = Inlines(self.data)
        self.body = Group("body")
        self.paragraphs: list[Paragraph] = []
        self.notes: dict[str, Group] = {}
        self._stack = [self.body]
        self._floor = 1
        """How much of the stack Markdown opened, which no HTML tag may close."""
        self._element = ""
        self._anchors = {heading.start: heading.id for heading in document.outline.headings}
        if matter := FRONT_MATTER.match(self.data):
            self.inlines.html_text(*matter.span(1), preformatted=True)
            self._add(Paragraph(self.inlines.take(), 0, matter.end(), "matter"))
        self._blocks(tree_of(document))

    def _add(self, paragraph: Paragraph, even_empty: bool = False) -> None:
        if even_empty or paragraph.text.strip():
            while self._stack[-1].kind in _PARENTS.values() and paragraph.role != "caption":
                self._push(next(kind for kind in _PARENTS if _PARENTS[kind] == self._stack[-1].kind), paragraph.start)
            if self._stack[-1].kind in _PARENTS.values():
                self._add_before_container(paragraph)
            else:
                paragraph.within = tuple(self._stack[1:])
                self._stack[-1].children.append(paragraph)
            self.paragraphs.append(paragraph)

    def _add_before_container(self, caption: Paragraph) -> None:
        holder = next(group for group in reversed(self._stack) if group.kind not in _PARENTS.values())
        holder.children.insert(len(holder.children) - 1, caption)

    def _push(self, kind: str, start: int, value: object = None) -> None:
        if len(self._stack) > limits.NESTING:
            message = f"HTML is nested deeper than the limit of {limits.NESTING}."
            raise InputError.at(self.document.place(start), message, "Flatten it.")
        holder = self._stack[-1].kind
        if holder in _PARENTS.values() and _PARENTS.get(kind) != holder:
            self._push(next(child for child in _PARENTS if _PARENTS[child] == holder), start)
            self._push(kind, start, value)
            return
        group = Group(kind, start, value)
        self._stack[-1].children.append(group)
        self._stack.append(group)

    def _group(self, kind: str, node: Node, value: object = None, label: str = "") -> Group:
        depth, floor = len(self._stack), self._floor
        self._push(kind, node.start, value)
        group, self._floor = self._stack[-1], len(self._stack)
        self._add(Paragraph([Piece("fixed", label, node.start, node.start)], node.start, node.start, "label"))
        self._blocks(node)
        if kind == "cell" and not group.children:
            at = min(node.start + 1, node.end)
            self._add(Paragraph([], at, at), even_empty=True)
        del self._stack[depth:]
        self._floor = floor
        return group

    def _blocks(self, parent: Node) -> None:
        for inline, nodes in groupby(parent.children, key=lambda node: node.kind in INLINE):
            if inline:
                self._paragraph(parent, list(nodes))
                continue
            for node in nodes:
                if node.end > self.inlines.read_to:
                    self._block(node)

    def _paragraph(self, block: Node, nodes: list[Node]) -> None:
        self.inlines.read(nodes, nodes[-1].end)
        pieces = self.inlines.take()
        if block.kind == "Heading":
            if pieces and pieces[-1].kind == "text" and (given := _GIVEN_ID.search(pieces[-1].text)):
                words = pieces[-1].text[: given.start()]
                pieces[-1] = pieces[-1]._replace(text=words, end=pieces[-1].start + len(words.encode()))
            heading = Paragraph(pieces, block.start, block.end, "heading", int(block.value["level"][1]))
            heading.anchor = self._anchors.get(block.start, "")
            self._add(heading)
        elif pieces:
            role = _HTML_ROLES.get(self._element, "text")
            start, end = min(pieces[0].start, nodes[0].start), max(pieces[-1].end, nodes[-1].end)
            self._add(Paragraph(pieces, start, end, role if role in ("label", "caption") else "text"))

    def _block(self, node: Node) -> None:
        match node.kind:
            case "Paragraph" | "Heading":
                self._blocks(node)
            case "CodeBlock":
                self._code(node)
            case "HtmlBlock":
                self._html(node.start, node.end)
            case "BlockQuote":
                self._group("alert" if node.value else "quote", node, label=node.value or "")
            case "Admonition":
                self._group("alert", node, label=node.value[1])
            case "FootnoteDefinition":
                self.notes.setdefault(node.value.casefold(), self._group("footnote", node, node.value.casefold()))
            case "TableHead" | "TableRow":
                self._group("row", node, node.kind == "TableHead")
            case _:
                self._group(node.kind.removeprefix("Table").lower() or "table", node, node.value)

    def _code(self, node: Node) -> None:
        if node.value != "Indented" and node.value["Fenced"].lower().split()[:1] == ["mermaid"]:
            picture = Piece("picture", OBJECT, node.start, node.end, Picture("mermaid", node.text))
            self._add(Paragraph([picture], node.start, node.end))
            return
        for child in node.children:
            self.inlines.lines(child.value, child.start, child.end)
        pieces = self.inlines.take(trim=False)
        while pieces and pieces[-1].text == "\n":
            pieces.pop()
        self._add(Paragraph(pieces, node.start, node.end, "code"))

    def _html(self, start: int, end: int) -> None:
        """The stretches between the tags of blocks are paragraphs."""
        at, is_markdown = max(start, self.inlines.read_to), False
        stretch = at
        self.inlines.in_quote = b">" in self.data[self.data.rfind(b"\n", 0, start) + 1 : start]
        while match := tags.TAG.search(self.data, at, end):
            tag = tags.read_tag(match)
            at = tag.end
            if tag.name == "svg" or tag.name in tags.EMBEDS:
                at = tags.element_end(self.data, tag, len(self.data)) or at
            elif tag.name in tags.BLOCKS:
                self._stretch(stretch, tag.start, is_markdown)
                self._block_tag(tag)
                stretch, is_markdown = at, tag.attributes.get("markdown", "0") != "0"
        self._stretch(stretch, end, is_markdown)

    def _stretch(self, start: int, end: int, is_markdown: bool) -> None:
        source = self.data[start:end]
        if not source.strip(b" \t\r\n>"):
            return
        if is_markdown and not source.lstrip().startswith(b"<"):
            start += len(source) - len(source.lstrip())
            root = tree_of(Document(self.document.path, self.data[start:end]))
            for node in root.walk():
                node.start, node.end = node.start + start, node.end + start
            self._blocks(root)
            return
        role, at = _HTML_ROLES.get(self._element, "text"), start
        while match := tags.TAG.search(self.data, at, end):
            self.inlines.html_text(at, match.start(), role == "code")
            self.inlines.tag(tags.read_tag(match), end)
            at = max(match.end(), self.inlines.read_to)
        self.inlines.html_text(at, end, role == "code")
        if pieces := self.inlines.take():
            paragraph = Paragraph(pieces, pieces[0].start, pieces[-1].end, role, tags.HEADINGS.get(self._element, 0))
            paragraph.syntax = "html"
            self._add(paragraph)

    def _block_tag(self, tag: tags.Tag) -> None:
        self._element = "" if tag.closes else tag.name
        kind = "rule" if tag.name == "hr" else tags.GROUPS.get(tag.name)
        if not kind:
            return
        # A row, cell or item also ends the one before it, whose closing tag is optional.
        sought = kind if tag.closes else _PARENTS.get(kind)
        depths = [depth for depth in range(self._floor, len(self._stack)) if self._stack[depth].kind == sought]
        if depths:
            del self._stack[depths[-1] + (not tag.closes) :]
        if tag.closes or (sought and not depths and self._stack[-1].kind != "table"):
            return
        value: object = None
        if tag.name == "ol":
            value = tag.number("start") or 1
        elif kind == "cell":
            value = (min(tag.number("rowspan") or 1, 99), min(tag.number("colspan") or 1, 63), tag.name == "th")
        self._push(kind, tag.start, value)
        if kind == "rule":
            self._stack.pop()
