"""Pages as entries of the search index that MkDocs and Material share."""

import re
from html import escape
from typing import TypedDict

_HEADING = re.compile(r'<h[1-6] id="([^"]*)"[^>]*>(.*?)</h[1-6]>', re.S)
_NOT_TEXT = re.compile(r"<(svg|nav|dl|form)\b.*?</\1>|</?(?:span|a|code|em|strong)\b[^>]*>", re.S)
_TAG = re.compile(r"<[^>]*>")


class Entry(TypedDict):
    location: str
    title: str
    text: str


def entries(title: str, html: str, url: str) -> list[Entry]:
    """One for the page, then one for each later heading. Both engines take the text as HTML, so it stays escaped."""
    _, _, _, opening, *rest = _HEADING.split(html)
    sections = zip(rest[::3], rest[1::3], rest[2::3], strict=True)
    return [
        Entry(location=url, title=escape(title), text=_text(opening)),
        *(Entry(location=f"{url}#{name}", title=_text(words), text=_text(body)) for name, words, body in sections),
    ]


def _text(html: str) -> str:
    return " ".join(_TAG.sub(" ", _NOT_TEXT.sub("", html)).split())
