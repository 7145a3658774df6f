"""Turns the inside of a paragraph into pieces."""

import re
from collections.abc import Iterable
from html import unescape

from threadready.markdown.tree import Node
from threadready.mirror import tags
from threadready.mirror.model import OBJECT, Mark, Omission, Picture, Piece, PieceKind

_MARKS = {"Strong": "strong", "Emphasis": "emphasis", "Strikethrough": "strike"}
_DELIMITERS = {"Strong": 2, "Emphasis": 1}
# XML cannot hold these, and OBJECT has a meaning of its own.
_UNWRITABLE = re.compile("[\x00-\x08\x0b-\x1f\ufffc\ufffe\uffff]")
_HTML_TEXT = re.compile(rb"(\s*\n\s*|\s\s+|\t)|(&#?\w+;)|(?:[^\s&]| (?!\s))++|.", re.S)
_QUOTED_TEXT = re.compile(_HTML_TEXT.pattern.replace(rb"\n\s*", rb"\n[\s>]*"), re.S)
_FORMULA_TEXT = re.compile(rb"(\r?\n[ \t>]*)|[^\r\n]+")
_PREFORMATTED = re.compile(rb"(\r?\n)|(&#?\w+;)|[^\r\n&]++|.", re.S)


class Inlines:
    """Gathers pieces until `take` ends the paragraph."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        self.pieces: list[Piece] = []
        self.omissions: list[Omission] = []
        self.hidden: list[tuple[int, bytes]] = []
        """The comments and anchors, which no reviewer sees, each with its offset."""
        self.in_quote = False
        self.read_to = 0
        """The end of the last element that was taken whole, such as an <svg>, which may span many blocks."""
        self._open: list[Mark] = []

    def take(self, trim: bool = True) -> list[Piece]:
        pieces, self.pieces = self.pieces, []
        if pieces:
            pieces += [Piece("close", "", pieces[-1].end, pieces[-1].end, mark) for mark in reversed(self._open)]
        self._open = []
        return _trimmed(pieces) if trim else pieces

    def add(self, kind: PieceKind, text: str, start: int, end: int, value: object = None) -> None:
        if self.pieces and self.pieces[-1].end < start and self.pieces[-1].text in (" ", "\n"):
            # A line's end takes in the next line's indentation and quote marks.
            last = self.pieces[-1]
            if self.data[last.end - 1 : last.end] == b"\n" and not self.data[last.end : start].strip(b" \t>"):
                self.pieces[-1] = last._replace(end=start)
        self.pieces.append(Piece(kind, text, start, end, value))

    def text(self, text: str, start: int, end: int) -> None:
        if self.data[start:end] != text.encode():
            self.add("atom", _UNWRITABLE.sub("\ufffd", text), start, end)
        elif odd := _UNWRITABLE.search(text):
            for part in filter(None, re.split(f"({odd.re.pattern})", text)):
                end = start + len(part.encode())
                self.text(odd.re.sub("\ufffd", part), start, end)
                start = end
        elif text:
            self.add("text", text, start, end)

    def read(self, nodes: Iterable[Node], limit: int) -> None:
        """`limit` is where the paragraph ends."""
        for node in nodes:
            if node.start < self.read_to:
                continue
            if node.kind == "Text":
                self._escaped_text(node)
            elif node.kind == "SoftBreak":
                self.add("wrap", " ", self.pieces[-1].end if self.pieces else node.start, node.end)
            elif node.kind == "Code" and self.data[node.start] == ord("$"):
                self._formula(node)
            elif node.kind == "Code":
                self._code(node)
            elif node.kind == "Link" or node.kind in _MARKS:
                self._span(node, limit)
            else:
                self._other(node, limit)

    def _other(self, node: Node, limit: int) -> None:
        if node.kind == "HardBreak":
            self.add("atom", "\n", node.start, node.end)
        elif node.kind == "Image":
            self.add("picture", OBJECT, node.start, node.end, Picture("file", node.value["dest_url"], node.text))
        elif node.kind == "FootnoteReference":
            self.add("note", OBJECT, node.start, node.end, node.value.casefold())
        elif node.kind == "TaskListMarker":
            self.add("fixed", "☑ " if node.value else "☐ ", node.start, node.end + 1)
        elif match := tags.TAG.fullmatch(self.data, node.start, node.end):
            self.tag(tags.read_tag(match), limit)
        else:
            self.html_text(node.start, node.end)

    def _escaped_text(self, node: Node) -> None:
        text, start = node.value, node.start
        if self.data[start - 1 : start] == b"\\" and (not self.pieces or self.pieces[-1].end < start):
            self.add("atom", text[0], start - 1, start + 1)
            text, start = text[1:], start + 1
        self.text(text, start, node.end)

    def _span(self, node: Node, limit: int) -> None:
        end = node.end
        if node.kind == "Link":
            form, url = node.value["link_type"], node.value["dest_url"]
            mark = Mark("autolink") if form in ("Autolink", "Email") else Mark("link", url)
            end += 2 * (form == "Collapsed" and self.data[end : end + 2] == b"[]")
            width = 1
        else:
            mark = Mark(_MARKS[node.kind])
            width = _DELIMITERS.get(node.kind) or 1 + (self.data[node.start + 1] == ord("~"))
        self.add("open", "", node.start, node.start + width, mark)
        self.read(node.children, limit)
        self.add("close", "", min(self.pieces[-1].end, end), end, mark)

    def _code(self, node: Node) -> None:
        """The parser gives a code span's text with its padding, line ends and a table's escapes already removed."""
        source, text = self.data[node.start : node.end], node.value
        fence = len(source) - len(source.lstrip(b"`"))
        at, end = node.start + fence, node.end - fence
        at += self.data[at : at + 1] == b" " and not self.data.startswith(text.encode() + b"`", at)
        self.add("open", "", node.start, at, Mark("code"))
        for part in [text] if self.data.startswith(text.encode(), at) else filter(None, re.split(r"([ |])", text)):
            spelling = {" ": rb"\r?\n[ \t>]*| ", "|": rb"\\?\|"}.get(part) or re.escape(part.encode())
            found = re.compile(spelling).search(self.data, at, end)
            start, at = found.span() if found else (at, at)
            if part == " " and b"\n" in self.data[start:at]:
                self.add("wrap", " ", start, at)
            else:
                self.text(part, start, at)
        self.add("close", "", at, node.end, Mark("code"))

    def _formula(self, node: Node) -> None:
        """It is shown as it is written, dollar signs and all."""
        self.add("open", "", node.start, node.start, Mark("math"))
        for match in _FORMULA_TEXT.finditer(self.data, node.start, node.end):
            if match[1]:
                self.add("wrap", " ", *match.span())
            else:
                self.text(match[0].decode(), *match.span())
        self.add("close", "", node.end, node.end, Mark("math"))

    def lines(self, text: str, start: int, end: int) -> None:
        """Part of a code block."""
        if self.data[start:end] != text.encode():
            self.text(text, start, end)
            return
        for line in text.split("\n")[:-1]:
            stop = start + len(line.encode())
            self.text(line, start, stop)
            self.add("atom", "\n", stop - (not line and self.data[stop - 1] == ord("\r")), stop + 1)
            start = stop + 1
        self.text(text.rpartition("\n")[2], start, end)

    def html_text(self, start: int, end: int, preformatted: bool = False) -> None:
        flowing = _QUOTED_TEXT if self.in_quote else _HTML_TEXT
        for match in (_PREFORMATTED if preformatted else flowing).finditer(self.data, start, end):
            if match[1]:
                self.add("atom" if preformatted else "wrap", "\n" if preformatted else " ", *match.span())
            else:
                self.text(unescape(match[0].decode()) if match[2] else match[0].decode(), *match.span())

    def tag(self, tag: tags.Tag, limit: int) -> None:
        name = tag.name
        if not name or (name == "a" and not tag.closes and tag.attributes.keys() & {"id", "name"}):
            self.hidden.append((tag.start, self.data[tag.start : tag.end]))
        if name == "br":
            self.add("atom", "\n", tag.start, tag.end)
        elif name == "img" and (source := tag.attributes.get("src")):
            picture = Picture("file", source, tag.attributes.get("alt", ""), tag.number("width"))
            self.add("picture", OBJECT, tag.start, tag.end, picture)
        elif (name == "svg" or name in tags.EMBEDS) and not tag.closes and self._embed(tag):
            return
        elif name and not self._is_markup(tag, limit):
            self.html_text(tag.start, tag.end)
        elif name in tags.MARKS:
            self._html_mark(tag)
        elif name in tags.BLOCKS:
            self._flatten(tag)

    def _is_markup(self, tag: tags.Tag, limit: int) -> bool:
        """The <T> of List<T> is text, and so is the <U> of Map<U>, which nothing closes."""
        if tag.name not in tags.MARKS and tag.name not in tags.BLOCKS and tag.name not in tags.UNSEEN:
            return False
        if tag.closes or any(tag.attributes.values()) or tag.name in ("li", "hr", "wbr"):
            return True
        return self.data[tag.start : tag.end] == b"<p>" or tags.element_end(self.data, tag, limit) is not None

    def _embed(self, tag: tags.Tag) -> bool:
        end = tags.element_end(self.data, tag, len(self.data))
        if end is None:
            return False
        self.read_to = end
        if tag.name == "svg":
            self.add("picture", OBJECT, tag.start, end, Picture("svg", self.data[tag.start : end].decode()))
        else:
            message = f"The mirror cannot show this <{tag.name}>."
            self.omissions.append(Omission(tag.start, message, "Link to it, or describe it, if reviewers need it."))
            if tag.name not in ("script", "style"):
                self.add("fixed", f"({tag.name} not shown: see the canonical copy)", tag.start, end)
        return True

    def _html_mark(self, tag: tags.Tag) -> None:
        name = tags.MARKS[tag.name]
        if not tag.closes and (name != "link" or "href" in tag.attributes):
            self._open.append(Mark(name, tag.attributes.get("href", "")))
            self.add("open", "", tag.start, tag.end, self._open[-1])
        elif tag.closes and (mark := next((mark for mark in reversed(self._open) if mark.name == name), None)):
            self._open.remove(mark)
            self.add("close", "", tag.start, tag.end, mark)

    def _flatten(self, tag: tags.Tag) -> None:
        """A block's tag inside a paragraph, such as a list in a table's cell, starts a line."""
        shown = "".join(piece.text for piece in self.pieces[-8:]).rstrip(" ")
        opening = "\n" * (bool(shown) and not shown.endswith("\n")) + "• " * (tag.name == "li" and not tag.closes)
        if opening:
            self.add("fixed", opening, tag.start, tag.end)


def _trimmed(pieces: list[Piece]) -> list[Piece]:
    """Without white space at either end."""
    while pieces and pieces[-1].text and not pieces[-1].text.strip(" \n"):
        pieces.pop()
    first = next((index for index, piece in enumerate(pieces) if not piece.text or piece.text.strip(" \n")), 0)
    return pieces[first:]
