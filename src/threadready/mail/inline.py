"""A run of Markdown inlines as plain text, with its links turned into numbered notes."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import accumulate, groupby
from urllib.parse import quote

from threadready.mail.punctuation import typed
from threadready.mail.wrap import GLUE, URL, WIDTH, hang, wrap
from threadready.markdown.document import Document
from threadready.markdown.passages import Passage
from threadready.markdown.tree import Node

_TAGS = re.compile(
    r"<!--|</?(?:a|abbr|b|big|cite|code|del|div|em|font|i|img|ins|kbd|mark|p|q|s|samp|small|span|strong|sub|sup|tt|u|var)"
    r"[\s/>]"
)
_IN_URL = re.compile(r"://\S*$")
_SECTION_SIGN = re.compile(r"(§§?)\s?(?=\w)")
_GREETING = 32


class Notes:
    """The numbered list at the foot of a mail.

    `locate` gives a link's web address, where it has one. `explain` gives a note for each reference in a passage, such
    as `§8.4` or `O3`, with the index where the reference ends.
    """

    def __init__(
        self, locate: Callable[[str], str | None], explain: Callable[[Passage], Iterable[tuple[int, str]]]
    ) -> None:
        self.locate, self.explain = locate, explain
        self.numbers: dict[str, int] = {}

    def add(self, note: str | None) -> str:
        return f"{GLUE}[{self.numbers.setdefault(note, len(self.numbers) + 1)}]" if note else ""

    def address(self, link: str) -> str | None:
        url = self.locate(link) if link else None
        return url and quote(url, safe="%/:?#[]@!$&'()*+,;=")

    def cite(self, link: str) -> str:
        return self.add(self.address(link))

    def lines(self) -> list[str]:
        return [line for note, number in self.numbers.items() for line in hang(f"[{number}] ", wrap(note, WIDTH - 5))]


class Inlines:
    def __init__(self, document: Document, notes: Notes) -> None:
        self.document, self.notes = document, notes
        self.footnotes = {str(node.value).casefold(): node for node in document.root.walk("FootnoteDefinition")}
        self.in_note = False
        self.explained: dict[int, list[tuple[int, str]]] = defaultdict(list)
        for passage in document.passages:
            starts = [0, *accumulate(len(run.text) for run in passage.runs)]
            for end, note in notes.explain(passage):
                at = bisect_left(starts, end) - 1
                if passage.runs[at].link is None:
                    self.explained[passage.runs[at].start].append((end - starts[at], note))

    def text(self, nodes: Iterable[Node], *, in_link: bool = False) -> str:
        lines = [""]
        breaks: list[str] = []
        for is_text, group in groupby(nodes, key=lambda node: node.kind == "Text"):
            if is_text:
                opens = not (in_link or lines[-1]) and (len(lines) == 1 or lines[-2].endswith((".", "?", "!")))
                lines[-1] += _spelt_out("".join(map(self._annotated, group)), opens_sentence=opens)
                continue
            for node in group:
                if node.kind in ("SoftBreak", "HardBreak"):
                    breaks.append(node.kind)
                    lines.append("")
                else:
                    lines[-1] += self._marked(node, lines[-1], in_link)
        joints = [_joint(kind, lines[at], lines[at + 1], at == 0) for at, kind in enumerate(breaks)]
        return "".join(line + joint for line, joint in zip(lines, [*joints, ""], strict=True))

    def _annotated(self, node: Node) -> str:
        pieces, written = [], 0
        for index, note in self.explained[node.start]:
            pieces += [node.value[written:index], self.notes.add(note)]
            written = index
        return "".join([*pieces, node.value[written:]])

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


def _spelt_out(text: str, *, opens_sentence: bool) -> str:
    def spelt(sign: re.Match[str]) -> str:
        before = text[max(0, sign.start() - 8) : sign.start()]
        is_first = re.search(r"(?<!e\.g)(?<!i\.e)(?<!cf)[.?!]\s+$", before) if before else opens_sentence
        return f"{'Section' if is_first else 'section'}{'s' * (len(sign[1]) - 1)}{GLUE}"

    return typed(_SECTION_SIGN.sub(spelt, text))
