"""A layout as pandoc's JSON. Pandoc never reads the Markdown, so it can neither drop a part nor open a file for it."""

import re
from collections.abc import Callable
from itertools import groupby
from typing import Any

from threadready.mirror.layout import Layout
from threadready.mirror.model import Group, Mark, Paragraph, Piece, marked
from threadready.mirror.pictures import Drawn
from threadready.mirror.widths import column_shares

Json = dict[str, Any]

_PLAIN = ["", [], []]
_WRAPPERS = {
    "emphasis": "Emph",
    "strong": "Strong",
    "strike": "Strikeout",
    "underline": "Underline",
    "super": "Superscript",
    "sub": "Subscript",
}
_STYLES = {"label": "Label", "caption": "Caption", "matter": "Front Matter", "quote": "Block Text", "alert": "Alert"}
_BARE_URL = re.compile(r"(https?://[^\s<>]*[^\s<>.,:;!?'\")\]])")
_CONTENTS_FIELD = (
    '<w:r><w:fldChar w:fldCharType="begin"/></w:r>'
    '<w:r><w:instrText xml:space="preserve">TOC \\o "1-3" \\h \\n \\u</w:instrText></w:r>'
    '<w:r><w:fldChar w:fldCharType="separate"/></w:r>',
    '<w:r><w:fldChar w:fldCharType="end"/></w:r>',
)
_CONTENTS_BOX = (
    '<w:sdt><w:sdtPr><w:docPartObj><w:docPartGallery w:val="Table of Contents"/><w:docPartUnique/></w:docPartObj>'
    "</w:sdtPr><w:sdtContent>",
    "</w:sdtContent></w:sdt>",
)


def element(kind: str, *content: Any) -> Json:
    return {"t": kind, "c": content[0] if len(content) == 1 else content} if content else {"t": kind}


def styled(style: str, inlines: list[Json]) -> Json:
    return element("Div", ["", [], [["custom-style", style]]], [element("Para", inlines)])


def link(inlines: list[Json], url: str) -> Json:
    return element("Link", _PLAIN, inlines, [url, ""])


def words(text: str, is_code: bool = False) -> list[Json]:
    inlines: list[Json] = []
    for line in text.split("\n"):
        inlines += [element("LineBreak"), element("Code", _PLAIN, line) if is_code else element("Str", line)]
    return inlines[1:]


class Converter:
    def __init__(
        self, layout: Layout, draw: Callable[[Piece], Drawn | str], target: Callable[[str, int], str | None]
    ) -> None:
        """`draw` gives a picture, or the words to show instead. `target` gives the address for a link at an offset."""
        self._layout, self._draw, self._target = layout, draw, target
        self._numbers: dict[str, int] = {}

    def blocks(self, group: Group, style: str = "") -> list[Json]:
        blocks: list[Json] = []
        for child in group.children:
            blocks += self._group(child, style) if isinstance(child, Group) else [self._paragraph(child, style)]
        return blocks

    def _paragraph(self, paragraph: Paragraph, style: str) -> Json:
        if paragraph.role == "code":
            return element("CodeBlock", _PLAIN, paragraph.text)
        inlines = self._inlines(paragraph)
        if paragraph.role == "heading":
            return element("Header", paragraph.level, [paragraph.anchor, [], []], inlines)
        if paragraph.role == "label" and style == "Alert":
            return styled("Alert Label", inlines)
        if paragraph.opens_item:
            return element("Plain", inlines)
        style = _STYLES.get(paragraph.role, style)
        return styled(style, inlines) if style else element("Para", inlines)

    def _group(self, group: Group, style: str) -> list[Json]:
        if group.kind == "list":
            items = [self.blocks(item) for item in group.groups()]
            if group.value is None:
                return [element("BulletList", items)]
            return [element("OrderedList", [group.value, element("Decimal"), element("Period")], items)]
        if group.kind == "table":
            return [self._table(group), styled("Gap", [element("Str", "")])] if any(group.paragraphs()) else []
        if group.kind == "rule":
            return [element("RawBlock", "openxml", '<w:p><w:pPr><w:pStyle w:val="Rule"/></w:pPr></w:p>')]
        if group.kind == "contents":
            return _contents(*group.paragraphs())
        return self.blocks(group, _STYLES.get(group.kind, style))

    def _table(self, table: Group) -> Json:
        rows = [row for row in table.groups() if row.children]
        heads = int(_is_head(rows[0]))
        shares = column_shares(rows)
        columns = [
            [element(f"Align{side}".replace("None", "Default")), element("ColWidth", share)]
            for share, side in zip(shares, table.value or [None] * len(shares), strict=True)
        ]
        built = [[_PLAIN, [self._cell(cell, row) for cell in row.groups()]] for row in rows]
        head, body = [_PLAIN, built[:heads]], [_PLAIN, 0, [], built[heads:]]
        return element("Table", _PLAIN, [None, []], columns, head, [body], [_PLAIN, []])

    def _cell(self, cell: Group, row: Group) -> list[Any]:
        down, across, is_head = cell.value or (1, 1, row.value)
        blocks = self.blocks(cell, "Table Head" if is_head else "Table Text")
        return [_PLAIN, element("AlignDefault"), down, across, blocks]

    def _inlines(self, paragraph: Paragraph) -> list[Json]:
        inlines: list[Json] = []
        in_note = any(group.kind == "footnote" for group in paragraph.within)
        for address, run in groupby(marked(paragraph.pieces), key=lambda entry: _link_of(entry[1])):
            entries = list(run)
            inner: list[Json] = []
            for (marks, whole), alike in groupby(entries, lambda entry: (entry[1], entry[0].value and entry[0])):
                text = "".join([piece.text for piece, _ in alike])
                if whole:
                    shown = self._picture(whole) if whole.kind == "picture" else self._note(whole.value, in_note)
                else:
                    is_code = Mark("code") in marks or Mark("math") in marks
                    shown = words(text, is_code) if address or is_code else _linked(text)
                inner += _formatted(shown, marks)
            url = address and self._target(address.url or _spelled(entries), entries[0][0].start)
            inlines += [link(inner, url)] if url else inner
        return inlines

    def _picture(self, piece: Piece) -> list[Json]:
        drawn = self._draw(piece)
        if isinstance(drawn, str):
            return [
                element("Str", "⟦"),
                *_linked(re.sub("[⟦⟧]", "", f"Picture not shown: {drawn}")),
                element("Str", "⟧"),
            ]
        size = [["width", f"{drawn.inches:.2f}in"]] if drawn.inches else []
        return [element("Image", ["", [], size], words(drawn.description), [drawn.name, ""])]

    def _note(self, name: str, in_note: bool) -> list[Json]:
        """A DOCX footnote has one mark, in the body. Any other mention is text."""
        notes = self._layout.notes
        if in_note or name in self._numbers or name not in notes:
            number = [*notes].index(name) + 1 if name in notes else f"note {name}"
            return [element("Superscript", words(f"⟦{number}⟧"))]
        self._numbers[name] = len(self._numbers) + 1
        return [element("Note", self.blocks(notes[name]))]


def _is_head(row: Group) -> bool:
    return bool(row.value) or all(cell.value and cell.value[2] and cell.value[0] == 1 for cell in row.groups())


def _link_of(marks: frozenset[Mark]) -> Mark | None:
    return min((mark for mark in marks if mark.name.endswith("link")), default=None) if marks else None


def _spelled(entries: list[tuple[Piece, frozenset[Mark]]]) -> str:
    """The address of a link that is its own text."""
    if Mark("autolink") not in entries[0][1]:
        return ""
    text = "".join(piece.text for piece, _ in entries)
    return text if ":" in text else f"mailto:{text}"


def _linked(text: str) -> list[Json]:
    inlines: list[Json] = []
    for index, part in enumerate(_BARE_URL.split(text) if "://" in text else [text]):
        inlines += [link(words(part), part)] if index % 2 else words(part)
    return inlines


def _formatted(inlines: list[Json], marks: frozenset[Mark]) -> list[Json]:
    for mark in sorted(marks):
        if mark.name in _WRAPPERS:
            inlines = [element(_WRAPPERS[mark.name], inlines)]
    return inlines


def _contents(title: Paragraph, *entries: Paragraph) -> list[Json]:
    """Pandoc's own table of contents stays empty until a word processor refreshes it, so this one comes filled in."""
    lines = [[link(words(entry.text), f"#{entry.anchor}")] for entry in entries]
    lines[0].insert(0, element("RawInline", "openxml", _CONTENTS_FIELD[0]))
    ending = styled("Gap", [element("RawInline", "openxml", _CONTENTS_FIELD[1])])
    opening, closing = (element("RawBlock", "openxml", xml) for xml in _CONTENTS_BOX)
    listed = [styled(f"TOC{entry.level}", line) for entry, line in zip(entries, lines, strict=True)]
    return [opening, styled("TOC Heading", words(title.text)), *listed, ending, closing]
