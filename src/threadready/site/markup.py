"""A Markdown document as safe HTML, the way GitHub shows it."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Mapping
from html import escape, unescape
from typing import Protocol

from threadready.findings import InputError
from threadready.markdown.document import Document
from threadready.markdown.outline import Heading
from threadready.markdown.tree import Node
from threadready.site.highlight import code_block
from threadready.site.sanitize import sanitize, tamed

# The sanitizer's time grows with the square of their nesting.
RAW_TAGS = 50_000

_TAGS = {"Paragraph": "p", "Emphasis": "em", "Strong": "strong", "Strikethrough": "del", "Item": "li"}
_BARE_URL = re.compile(r"(?<![^\s*_~(\"'])((?:https?://|www\.)[\w-][^\s<]{0,4000})")
_URL_TAIL = "?!.,:;*_~'\""
GIVEN_ID = re.compile(r"\{:?\s*#[^{}]*\}\s*$")
_MARKDOWN_INSIDE = re.compile(r"(<(\w+)(?:\s[^<>]{0,500})?\smarkdown\b[^<>]{0,500}>)([^<]++)(?=</\2>)")
_REMOTE_IMAGE = re.compile(r"""<img\s[^<>]{0,2000}?\bsrc\s*=\s*["']?((?:https?:)?//[^\s"'<>]++)[^<>]{0,2000}>""", re.I)
_EMOJI = re.compile(r"(?<![\w:/=]):([a-z0-9_+-]{1,50}):(?!\w)")
_SLOT = re.compile(r'<wbr data-slot="(\d+)">')


class Surroundings(Protocol):
    """Where a document's links, images and references lead from the page that shows it."""

    def link(self, url: str) -> str | None: ...
    def image(self, url: str) -> str | None: ...
    def references(self, text: str) -> Iterable[tuple[int, int, str]]: ...


class Nowhere:
    """For text with no place in the workspace, such as a docstring."""

    def link(self, url: str) -> str | None:
        return url if url.startswith(("https://", "http://")) else None

    def image(self, url: str) -> str | None:
        return None

    def references(self, text: str) -> Iterable[tuple[int, int, str]]:
        return ()


def to_html(
    document: Document,
    around: Surroundings,
    heading_tools: Callable[[Heading], str] | None = None,
    notes: Mapping[int, str] | None = None,
    without: Heading | None = None,
) -> str:
    """`heading_tools` end each heading, and each of `notes` goes beside the block at its offset. Both are trusted.

    With no `heading_tools` the text is a part of another's page, so its headings get no ids and its HTML is text.
    """
    writer = _Writer(document, around, heading_tools)
    blocks = document.root.children
    beside: dict[int, str] = {}
    for offset, note in sorted((notes or {}).items()):
        index = max(bisect_right(blocks, offset, key=lambda block: block.start) - 1, 0)
        beside[index] = beside.get(index, "") + note
    parts = []
    for index, block in enumerate(blocks):
        html = "" if without and block.start == without.start else writer.write(block)
        note = writer.trusted(beside[index]) if index in beside else ""
        parts.append(html + note if block.kind == "Heading" else note + html)
    whole = "\n".join(parts) + writer.footnotes()
    if writer.raw_tags > RAW_TAGS:
        message = f"This document has more than the limit of {RAW_TAGS:,} HTML tags."
        raise InputError.at(document.place(0), message, "Move large drawings into files of their own.")
    safe = sanitize(whole, around.link, around.image)
    return _SLOT.sub(lambda slot: writer.slots.pop(slot[1], ""), safe)


class _Writer:
    def __init__(self, document: Document, around: Surroundings, tools: Callable[[Heading], str] | None) -> None:
        self.around, self.tools = around, tools
        self.headings = {heading.start: heading for heading in document.outline.headings}
        self.slots: dict[str, str] = {}
        self.defined: dict[str, Node] = {}
        self.cited: dict[str, int] = {}
        self.open_links = self.raw_tags = 0
        self.writers: dict[str, Callable[[Node], str]] = {
            "Code": lambda node: f"<code>{escape(node.value, quote=False)}</code>",
            "HardBreak": lambda _: "<br>",
            "Rule": lambda _: "<hr>",
            "Link": self.link,
            "Image": self.image,
            "Heading": self.heading,
            "List": self.list,
            "TaskListMarker": self.task,
            "CodeBlock": self.code,
            "Table": self.table,
            "BlockQuote": self.quote,
            "Admonition": lambda node: self.callout(node, *node.value),
            "HtmlBlock": self.raw_block,
            "InlineHtml": self.raw_inline,
            "FootnoteReference": self.cite,
            "FootnoteDefinition": self.define,
        }

    def trusted(self, html: str) -> str:
        """A stand-in that carries the site's own HTML past the sanitizer."""
        name = str(len(self.slots))
        self.slots[name] = html
        return f'<wbr data-slot="{name}">'

    def write(self, node: Node) -> str:
        if tag := _TAGS.get(node.kind):
            return f"<{tag}>{self.inside(node)}</{tag}>"
        return self.writers.get(node.kind, self.inside)(node)

    def inside(self, node: Node) -> str:
        # The parser splits text at each character that might have been markup, even within a URL.
        parts, text = [], ""
        for child in node.children:
            if child.kind in ("Text", "SoftBreak"):
                text += child.value or " "
            else:
                parts += [self.text(text) if text else "", self.write(child)]
                text = ""
        return "".join(parts) + (self.text(text) if text else "")

    def text(self, text: str) -> str:
        if ":" in text:
            text = _EMOJI.sub(lambda name: _emoji(name[1]) or name[0], text)
        if self.open_links:
            return escape(text, quote=False)
        links = [*self.around.references(text)]
        if "://" in text or "www." in text:
            links = sorted([*links, *map(_bare_link, _BARE_URL.finditer(text))])
        html, written = "", 0
        for start, end, url in links:
            if start >= written:
                html += f'{escape(text[written:start])}<a href="{escape(url)}">{escape(text[start:end])}</a>'
                written = end
        return html + escape(text[written:], quote=False)

    def link(self, node: Node) -> str:
        url = "mailto:" * (node.value["link_type"] == "Email") + node.value["dest_url"]
        title = f' title="{escape(node.value["title"])}"' if node.value["title"] else ""
        self.open_links += 1
        words = self.inside(node)
        self.open_links = max(self.open_links - 1, 0)
        return f'<a href="{escape(url)}"{title}>{words}</a>'

    def image(self, node: Node) -> str:
        url = node.value["dest_url"]
        if re.match(r"(?i)(?:https?:)?//", url):
            return self.remote_image(url, node.text)
        return f'<img src="{escape(url)}" alt="{escape(node.text)}">'

    def remote_image(self, url: str, words: str) -> str:
        """Loading it would tell another host who is reading."""
        label = f'<span class="remote-image">Image: {escape(words or url.split("/")[2])}</span>'
        return label if self.open_links else f'<a href="{escape(url)}">{label}</a>'

    def heading(self, node: Node) -> str:
        heading = self.headings[node.start]
        self.open_links += 1
        words = self.inside(node)
        self.open_links = 0
        words = GIVEN_ID.sub("", words).rstrip() if "{" in words else words
        if not self.tools:
            return f"<p><strong>{words}</strong></p>"
        return (
            f'<h{heading.level} id="{escape(heading.id)}">{words}{self.trusted(self.tools(heading))}</h{heading.level}>'
        )

    def list(self, node: Node) -> str:
        items = self.inside(node)
        return f"<ul>{items}</ul>" if node.value is None else f'<ol start="{node.value}">{items}</ol>'

    def task(self, node: Node) -> str:
        state = "done" if node.value else "not done"
        return f'<span class="task" role="img" aria-label="{state}"></span>'

    def code(self, node: Node) -> str:
        info = node.value["Fenced"] if isinstance(node.value, dict) else ""
        language = re.split(r"[\s,{]", info.lower())[0]
        block = code_block(node.text.replace("\r\n", "\n"), language)
        return self.trusted(f'<div class="tr-diagram">{block}</div>' if language == "mermaid" else block)

    def table(self, node: Node) -> str:
        aligned = ["" if side == "None" else f' align="{side.lower()}"' for side in node.value]

        def row(cells: Node, tag: str) -> str:
            pairs = zip(aligned, cells.children, strict=False)
            return f"<tr>{''.join([f'<{tag}{side}>{self.inside(cell)}</{tag}>' for side, cell in pairs])}</tr>"

        head, *body = node.children
        rows = f"<thead>{row(head, 'th')}</thead><tbody>{''.join([row(cells, 'td') for cells in body])}</tbody>"
        return f'<table class="gfm" tabindex="0">{rows}</table>'

    def quote(self, node: Node) -> str:
        if node.value:
            return self.callout(node, node.value, node.value)
        return f"<blockquote>{self.inside(node)}</blockquote>"

    def callout(self, node: Node, kind: str, title: str) -> str:
        label = f'<p class="callout-title">{escape(title)}</p>' if title else ""
        return f'<div class="callout callout-{escape(kind.lower())}">{label}{self.inside(node)}</div>'

    def raw_block(self, node: Node) -> str:
        html = "".join([child.value for child in node.children])
        if not self.tools:
            return f"<p>{escape(html)}</p>"
        if "markdown" in html:
            html = _MARKDOWN_INSIDE.sub(lambda found: found[1] + self.nested(found[3].strip()), html)
        return self.raw(html)

    def nested(self, markdown: str) -> str:
        """The outline has no headings from here, so they stay as typed."""
        inner = Document("", markdown.encode())
        return escape(markdown) if inner.outline.headings else self.inside(inner.root)

    def raw_inline(self, node: Node) -> str:
        if not self.tools:
            return escape(node.value)
        if anchor := re.match(r"(?i)<(/?)a[\s>]", node.value):
            self.open_links = 0 if anchor[1] else int("href" in node.value.lower())
        return self.raw(node.value)

    def raw(self, html: str) -> str:
        self.raw_tags += html.count("<")
        return _REMOTE_IMAGE.sub(lambda image: self.remote_image(unescape(image[1]), ""), tamed(html))

    def cite(self, node: Node) -> str:
        name = node.value.casefold()
        back = "" if name in self.cited else f' id="fnref-{escape(name)}"'
        number = self.cited.setdefault(name, len(self.cited) + 1)
        return f'<sup><a href="#fn-{escape(name)}"{back}>[{number}]</a></sup>'

    def define(self, node: Node) -> str:
        self.defined.setdefault(node.value.casefold(), node)
        return ""

    def footnotes(self) -> str:
        """Those cited, in the order of citing. One footnote may cite another."""
        items: list[str] = []
        while len(items) < len(self.cited):
            for name in [*self.cited][len(items) :]:
                text = self.inside(self.defined[name]) if name in self.defined else ""
                back = f'<a href="#fnref-{escape(name)}" aria-label="Back to the text">↩</a>'
                items.append(f'<li id="fn-{escape(name)}">{text} {back}</li>')
        return f'<section class="footnotes"><ol>{"".join(items)}</ol></section>' if items else ""


def _emoji(name: str) -> str:
    """Empty for a name that GitHub does not know, or draws with a picture of its own."""
    from pymdownx.gemoji_db import aliases, emoji  # type: ignore[import-untyped]

    entry = emoji.get(aliases.get(f":{name}:", f":{name}:"), {})
    return "".join(
        [chr(int(point, 16)) for point in entry.get("unicode_alt", entry.get("unicode", "")).split("-") if point]
    )


def _bare_link(found: re.Match[str]) -> tuple[int, int, str]:
    """Punctuation and unopened brackets after a URL belong to the sentence."""
    url = found[0].rstrip(_URL_TAIL)
    for _ in range(url.count(")") - url.count("(")):
        url = url.removesuffix(")").rstrip(_URL_TAIL)
    return found.start(), found.start() + len(url), f"http://{url}" if url.startswith("www.") else url
