"""Putting text into Markdown so that it stays text."""

import re

_MARKUP = re.compile(r"[\\`*\[\]<>|~$]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|^[#+=-]|(?:(?<=^\d)|(?<=^\d\d))[.)](?=\s)")


def escape(text: str) -> str:
    """`text` on one line, safe in a paragraph, list item or table cell."""
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))


def as_markdown(message: str) -> str:
    """Words in which only `code` is markup, as in a finding."""
    pieces = re.split(r"(`[^`\n]+`)", message)
    # The letters keep each piece's edges: its spaces stay, and it is not taken for the start of a line.
    return "".join(piece if n % 2 else escape(f"x{piece}x")[1:-1] for n, piece in enumerate(pieces))
