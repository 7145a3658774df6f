"""Small changes to text on its way into or out of mail."""

import re
from collections.abc import Sequence

from threadready.mail.wrap import URL

# Controls, lone surrogates, and the marks that reorder or hide text on a terminal.
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff]")
_ADDRESS = re.compile(r"<?(?:mailto:)?(?<![\w.+%=-])([\w.+%=-]++)@[\w-]+(?:\.[\w-]+)*>?")
_ASCII = str.maketrans(
    {"‘": "'", "’": "'", "“": '"', "”": '"', "…": "...", "–": "-", "‑": "-", "−": "-", "×": "x", "\u202f": " "}
    | {"→": "->", "←": "<-", "⇒": "=>", "≤": "<=", "≥": ">=", "≈": "~", "±": "+/-", "\u2009": " "}
)


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("", re.sub("\r\n?|[\v\f\u2028\u2029]", "\n", text))


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def without_addresses(text: str, *, keep_user: bool = False) -> str:
    return _ADDRESS.sub(r"\1" if keep_user else "(address removed)", text)


def typed(text: str) -> str:
    """Punctuation as a person types it. Clients leave an ASCII mail unencoded, which keeps its links whole."""
    if text.isascii():
        return text
    pieces = re.split(f"({URL.pattern})", text)
    pieces[::2] = [re.sub(" ?— ?", " -- ", piece).translate(_ASCII) for piece in pieces[::2]]
    return "".join(pieces)


def listed(names: Sequence[str]) -> str:
    return f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else "".join(names)


def shortened(text: str, length: int) -> str:
    text = one_line(text)
    return text if len(text) <= length else text[: length - 3].rsplit(" ", 1)[0] + "..."
