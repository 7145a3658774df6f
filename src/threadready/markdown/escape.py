"""Putting text into Markdown so that it stays text."""

import re

_MARKUP = re.compile(r"[\\`*\[\]<>|~$]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|^[#+=-]|(?:(?<=^\d)|(?<=^\d\d))[.)](?=\s)")


def escape(text: str) -> str:
    """`text` on one line, safe in a paragraph, list item or table cell."""
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
