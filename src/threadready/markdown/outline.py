"""A document's headings, links and anchors, read in one pass with no tree: all that link checking needs."""

import re
from collections.abc import Iterable
from html import unescape
from typing import Any, NamedTuple

from threadready.markdown.events import Event

HTML_COMMENT = re.compile(r"<!--(?:-?>|.*?(?:-->|\Z))", re.S)
_TAG = re.compile(HTML_COMMENT.pattern + r"""|<([a-zA-Z][\w-]*)\s((?:[^<>"']|"[^"]*"|'[^']*')*+)>""", re.S)
_ATTRIBUTE = re.compile(r"""([\w:-]++)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'>]+))""")
_GIVEN_ID = re.compile(r"\{:?\s*+#([\w.:-]++)[^{}]*+\}\s*+$")
_NUMBER = re.compile(r"(?:§\s*)?(\d+(?:\.\d+)*|[A-Z](?:\.\d+)+)[.):]?(?:\s+|$)")
# GitHub keeps letters, digits, combining marks (variation selectors among them), spaces, hyphens and underscores.
_NOT_IN_SLUG = re.compile(r"[^\w\- \u0300-\u036f\u0900-\u0963\u0981-\u0df3\u0e31-\u0e4e\ufe00-\ufe0f]|[²³¹¼-¾]")


class Heading(NamedTuple):
    level: int
    text: str
    id: str
    start: int
    end: int

    @property
    def number(self) -> str | None:
        """`8.4` for "8.4 Size discipline"."""
        return match[1] if (match := _NUMBER.match(self.text)) else None

    @property
    def words(self) -> str:
        return self.text[match.end() :] if (match := _NUMBER.match(self.text)) else self.text


class Link(NamedTuple):
    url: str
    start: int
    is_image: bool


class Outline(NamedTuple):
    headings: list[Heading]
    links: list[Link]
    html_ids: set[str]


def slug(text: str) -> str:
    """A heading's id as GitHub makes it."""
    return _NOT_IN_SLUG.sub("", text.lower()).replace(" ", "-")


def read_outline(events: Iterable[Event], data: bytes) -> Outline:
    outline = Outline([], [], set())
    repeats: dict[str, int] = {}
    stream = iter(events)
    # A large collection has a million events, so the common ones leave this loop by the shortest way.
    for event, span in stream:
        if "Start" in event:
            opened = event["Start"]
            if type(opened) is str:
                if opened == "HtmlBlock":
                    _read_html(data, span, outline)
            elif "Heading" in opened:
                text = _heading_text(stream, data, outline)
                given = _GIVEN_ID.search(text) if "{" in text else None
                name = given[1] if given else _unique(slug(text), repeats)
                text = text[: given.start()] if given else text
                level = int(opened["Heading"]["level"][1])
                outline.headings.append(Heading(level, text.strip(), name, span["start"], span["end"]))
            else:
                _read_link(opened, span, outline)
        elif "InlineHtml" in event:
            _read_html(data, span, outline)
    return outline


def _heading_text(stream: Iterable[Event], data: bytes, outline: Outline) -> str:
    parts: list[str] = []
    in_image = False
    for event, span in stream:
        if type(event) is str:
            parts.append("\n")
        elif "Text" in event or "Code" in event:
            parts.extend(() if in_image else event.values())
        elif "End" in event:
            if type(event["End"]) is dict:
                break
            in_image = in_image and event["End"] != "Image"
        elif "InlineHtml" in event:
            _read_html(data, span, outline)
        elif type(opened := event.get("Start")) is dict:
            in_image = in_image or "Image" in opened
            _read_link(opened, span, outline)
    return "".join(parts)


def _unique(name: str, repeats: dict[str, int]) -> str:
    unique = name
    while unique in repeats:
        repeats[name] += 1
        unique = f"{name}-{repeats[name]}"
    repeats[unique] = 0
    return unique


def _read_link(opened: dict[str, Any], span: dict[str, int], outline: Outline) -> None:
    link = opened.get("Link") or opened.get("Image")
    if link and link["link_type"] != "Email":
        outline.links.append(Link(link["dest_url"], span["start"], "Image" in opened))


def _read_html(data: bytes, span: dict[str, int], outline: Outline) -> None:
    offset, read = span["start"], 0
    html = data[offset : span["end"]].decode()
    if "=" not in html:
        return
    for tag in _TAG.finditer(html):
        if not tag[1]:
            continue
        offset += len(html[read : tag.start()].encode())
        read = tag.start()
        element = tag[1].lower()
        for name, *values in _ATTRIBUTE.findall(tag[2]):
            attribute, value = name.lower(), unescape("".join(values))
            if attribute in ("id", "name"):
                outline.html_ids.add(value)
            elif (element, attribute) in (("a", "href"), ("img", "src")):
                outline.links.append(Link(value, offset, element == "img"))
