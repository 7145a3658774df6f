"""Punctuation as it is typed in mail."""

import re

from threadready.mail.wrap import URL

_ASCII = str.maketrans(
    {"‘": "'", "’": "'", "“": '"', "”": '"', "…": "...", "–": "-", "‑": "-", "−": "-", "×": "x", "\u202f": " "}
    | {"→": "->", "←": "<-", "⇒": "=>", "≤": "<=", "≥": ">=", "≈": "~", "±": "+/-", "\u2009": " "}
)


def typed(text: str) -> str:
    """Punctuation as a person types it. Clients leave an ASCII mail unencoded, which keeps its links whole."""
    if text.isascii():
        return text
    pieces = re.split(f"({URL.pattern})", text)
    pieces[::2] = [re.sub(" ?— ?", " -- ", piece).translate(_ASCII) for piece in pieces[::2]]
    return "".join(pieces)
