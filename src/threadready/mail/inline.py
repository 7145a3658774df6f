"""A run of Markdown inlines as plain text, with its links turned into numbered notes."""

import re
from collections.abc import Callable, Iterable
from itertools import groupby
from urllib.parse import quote

from threadready.mail.wording import typed
from threadready.mail.wrap import GLUE, URL
from threadready.markdown.document import Document
from threadready.markdown.tree import Node

_TAGS = re.compile(
    r"<!--|</?(?:a|abbr|b|big|cite|code|del|div|em|font|i|img|ins|kbd|mark|p|q|s|samp|small|span|strong|sub|sup|tt|u|var)"
    r"[\s/>]"
)
_IN_URL = re.compile(r"://\S*$")
_REFERENCE = re.compile(rf"{URL.pattern}|(§§?)\s?(\d+(?:\.\d+)*|[A-Z](?:\.\d+)+)|\b[A-Z]+-?\d+\b")
_GREETING = 32


class Notes:
    """The numbered list at the foot of a mail.

    `locate` gives a link's web address, and `explain` what a reference such as `§8.4` or `O3` stands for. Either gives
    None where there is nothing to tell the reader.
    """

    def __init__(self, locate: Callable[[str], str | None], explain: Callable[[str], str | None]) -> None:
        self.locate, self.explain = locate, explain
        self.numbers: dict[str, int] = {}

    def add(self, note: str | None) -> str:
        return f"{GLUE}[{self.numbers.setdefault(note, len(self.numbers) + 1)}]" if note else ""

    def address(self, link: str) -> str | None:
        url = self.locate(link)
        return url and quote(url, safe="%/:?#[]@!$&'()*+,;=")

    def cite(self, link: str) -> str:
        return self.add(self.address(link))


class Inlines:
    def __init__(self, document: Document, notes: Notes) -> None:
        self.document, self.notes = document, notes
        self.footnotes = {str(node.value).casefold(): node for node in document.root.walk("FootnoteDefinition")}
        self.in_note = False

    def text(self, nodes: Iterable[Node], *, in_link: bool = False) -> str:
        lines = [""]
        breaks: list[str] = []
        for is_text, group in groupby(nodes, key=lambda node: node.kind == "Text"):
            if is_text:
                lines[-1] += self._words("".join(node.value for node in group), lines[-1], in_link)
                continue
            for node in group:
                if node.kind in ("SoftBreak", "HardBreak"):
                    breaks.append(node.kind)
                    lines.append("")
                else:
                    lines[-1] += self._marked(node, lines[-1], in_link)
        joints = [_joint(kind, lines[at], lines[at + 1], at == 0) for at, kind in enumerate(breaks)]
        return "".join(line + joint for line, joint in zip(lines, [*joints, ""], strict=True))

    def _words(self, text: str, before: str, in_link: bool) -> str:
        def spelt(match: re.Match[str]) -> str:
            if "://" in match[0]:
                return match[0]
            note = "" if in_link else self.notes.add(self.notes.explain(f"§{match[2]}" if match[1] else match[0]))
            if not match[1]:
                return match[0] + note
            opens = re.search(r"[.?!]\s+$", text[max(0, match.start() - 8) : match.start()])
            word = "Section" if opens or not (match.start() or before or in_link) else "section"
            return f"{word}{'s' * (len(match[1]) - 1)}{GLUE}{match[2]}{note}"

        return typed(_REFERENCE.sub(spelt, text))

    def _marked(self, node: Node, before: str, in_link: bool) -> str:
        match node.kind:
            case "Code":
                return _code(node.value)
            case "Link" | "Image":
                return self._link(node, in_link)
            case "InlineHtml":
                return self._tag(node.value)
            case "TaskListMarker":
                return "(done) " if node.value else "(not yet) "
            case "FootnoteReference":
                return self._footnote(node)
        if _IN_URL.search(before[-2000:]):
            # The parser took part of a bare address, such as /__init__.py, for emphasis.
            return self.document.source(node.start, node.end)
        words = self.text(node.children, in_link=in_link)
        return f"(struck out: {words})" if node.kind == "Strikethrough" else words

    def _link(self, node: Node, in_link: bool) -> str:
        url = node.value["dest_url"]
        if node.value["link_type"] == "Email" or url == f"mailto:{node.text}":
            return node.text
        if node.text == url:
            return self.notes.address(url) or url
        words = self.text(node.children, in_link=True) or ("(picture)" if node.kind == "Image" else "")
        return words if in_link or url.startswith("data:") else words + self.notes.cite(url)

    def _tag(self, tag: str) -> str:
        if re.match(r"<br\b", tag, re.I):
            return "\n"
        if tag == "<sup>":
            return "^"
        if href := re.match(r"""<a\s[^>]*?href=["']([^"']+)""", tag):
            return self.notes.cite(href[1]).lstrip(GLUE) + " "
        # What is not a known tag is text, like the <T> of List<T>.
        return "" if _TAGS.match(tag) else tag

    def _footnote(self, node: Node) -> str:
        definition = self.footnotes.get(str(node.value).casefold())
        if definition is None or self.in_note:
            return ""
        self.in_note = True
        words = " ".join(self.text(block.children) for block in definition.walk("Paragraph"))
        self.in_note = False
        return self.notes.add(words)


def _code(code: str) -> str:
    """Several words of code are set in quotes, or they would run into the sentence."""
    if " " not in code.strip():
        return code
    code = code.replace(" ", GLUE) if len(code) <= 40 else code
    return code if '"' in code else f'"{code}"'


def _joint(kind: str, before: str, after: str, is_first: bool) -> str:
    """Line ends are kept around an address on its own line, and after a short opening such as "Thanks,"."""
    is_greeting = is_first and len(before) <= _GREETING and before.endswith(",") and not after[:1].islower()
    is_labelled_address = URL.search(before) and re.search(r"(?:^|: +)\S+://\S*[^\s.,;:)]$", before[-2000:])
    return "\n" if kind == "HardBreak" or is_greeting or is_labelled_address or URL.fullmatch(after) else " "
