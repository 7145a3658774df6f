"""The HTML that authors put in Markdown, as tags with positions."""

import re
from html import unescape
from typing import NamedTuple

from threadready.markdown.outline import HTML_COMMENT

TAG = re.compile(
    HTML_COMMENT.pattern.encode() + rb"""|<(/?)([a-zA-Z][\w:-]*+)((?:[^<>"']|"[^"]*+"|'[^']*+')*+)>""", re.S
)
_ATTRIBUTE = re.compile(r"""([\w:-]++)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'>]+)))?""")

MARKS = {
    **dict.fromkeys(("b", "strong"), "strong"),
    **dict.fromkeys(("i", "em", "cite", "var", "dfn"), "emphasis"),
    **dict.fromkeys(("s", "del", "strike"), "strike"),
    **dict.fromkeys(("code", "kbd", "tt", "samp"), "code"),
    **dict.fromkeys(("u", "ins", "mark"), "underline"),
    "sup": "super",
    "sub": "sub",
    "a": "link",
}
HEADINGS = {f"h{level}": level for level in range(1, 7)}
GROUPS = {
    **dict.fromkeys(("ul", "ol"), "list"),
    **dict.fromkeys(("td", "th"), "cell"),
    "li": "item",
    "blockquote": "quote",
    "table": "table",
    "tr": "row",
}
BLOCKS = {*HEADINGS, *GROUPS, "p", "div", "pre", "hr", "center", "section", "article", "aside", "figure", "figcaption"}
BLOCKS |= {"details", "summary", "dl", "dt", "dd", "caption", "thead", "tbody", "tfoot", "colgroup", "col"}
UNSEEN = {"span", "small", "big", "font", "abbr", "q", "wbr", "nobr", "picture", "source"}
EMBEDS = {"script", "style", "iframe", "video", "audio", "object", "embed", "canvas"}


class Tag(NamedTuple):
    """A comment has no name."""

    name: str
    closes: bool
    attributes: dict[str, str]
    start: int
    end: int

    def number(self, attribute: str) -> int | None:
        return (
            int(found[1]) if (found := re.fullmatch(r"(\d{1,4})(?:px)?", self.attributes.get(attribute, ""))) else None
        )


def read_tag(match: re.Match[bytes], base: int = 0) -> Tag:
    attributes = {
        name.lower(): unescape("".join(values)) for name, *values in _ATTRIBUTE.findall((match[3] or b"").decode())
    }
    return Tag((match[2] or b"").decode().lower(), bool(match[1]), attributes, base + match.start(), base + match.end())


def element_end(data: bytes, tag: Tag, limit: int) -> int | None:
    """Where the element that `tag` opens is closed, if that is before `limit`."""
    depth = 0
    for match in re.compile(rb"<(/?)%b(?=[\s/>])[^<>]*?(/?)>" % re.escape(tag.name.encode()), re.I).finditer(
        data, tag.start, limit
    ):
        depth += -1 if match[1] else not match[2]
        if depth <= 0:
            return match.end()
    return None
