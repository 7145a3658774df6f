"""The words of a piece of HTML, as plain text with quotations marked by `>`."""

import re
from collections.abc import Callable, Mapping

_BLOCKS = frozenset({"p", "blockquote", "pre", "ul", "ol", "table", "hr", "h1", "h2", "h3", "h4", "h5", "h6"})
_LINES = frozenset({"div", "li", "tr", "dt", "dd", "summary", "figcaption"})
_UNSEEN = frozenset({"script", "style", "title", "svg"})


def html_text(html: str, cite: Callable[[str], str] = lambda url: "") -> str:
    """`cite` gives what to write after a link's words."""
    from lxml import etree

    # The standard library's parser takes quadratic time on unclosed tags.
    reader = _Reader(cite)
    parser = etree.HTMLParser(target=reader, encoding="utf-8", huge_tree=True)  # type: ignore[arg-type]
    parser.feed(f"<body>{html}".encode(errors="replace"))
    parser.close()
    return re.sub(r"\n{3,}", "\n\n", "\n".join(reader.lines)).strip()


class _Reader:
    def __init__(self, cite: Callable[[str], str]) -> None:
        self.cite = cite
        self.lines: list[str] = []
        self.pending: list[str] = []
        self.depth = dict.fromkeys([*_UNSEEN, "blockquote", "pre"], 0)
        self.href: str | None = None

    def end_line(self, *, even_empty: bool = False) -> None:
        words = " ".join("".join(self.pending).split())
        self.pending = []
        if words or even_empty:
            self.lines.append(f"> {words}" if self.depth["blockquote"] else words)

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if tag == "br":
            self.end_line(even_empty=True)
        elif tag == "a":
            self.href = attributes.get("href")
        self._pass(tag, 1)

    def end(self, tag: str) -> None:
        if tag == "a" and self.href:
            self.pending.append(self.cite(self.href))
            self.href = None
        self._pass(tag, -1)

    def close(self) -> None:
        self.end_line()

    def _pass(self, tag: str, step: int) -> None:
        if tag in _BLOCKS or tag in _LINES:
            self.end_line()
        if tag in _BLOCKS:
            self.lines.append("")
        if tag in ("td", "th"):
            self.pending.append(" ")
        if tag in self.depth:
            self.depth[tag] = max(0, self.depth[tag] + step)

    def data(self, data: str) -> None:
        if any(self.depth[tag] for tag in _UNSEEN):
            return
        first, *rest = data.split("\n") if self.depth["pre"] else [data]
        self.pending.append(first)
        for line in rest:
            self.end_line(even_empty=True)
            self.pending.append(line)
