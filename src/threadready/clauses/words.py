"""Text as tokens, and words as short keys that pair a clause with its restatement without quoting it."""

import re
from binascii import crc32
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from threadready.clauses.lexicon import MARKS, NUMBER_WORDS, STOP_WORDS

# Text here is plain, but for these two characters around each span of code.
CODE_OPEN, CODE_CLOSE = "\x02", "\x03"
CODE = re.compile(f"{CODE_OPEN}([^{CODE_CLOSE}]*){CODE_CLOSE}")
TOKEN = re.compile(r"\w+(?:(?:\.|::)\w+)*|(?<![\w-])--?[a-zA-Z][\w-]*|[<>=!]=|[^\s\x02\x03]")
_WORD_PART = re.compile(r"[A-Z]+(?![a-z])\d*|[A-Z]?[^\W\dA-Z_]+\d*")
_SUFFIX = re.compile(r"(?<=...)(?:i?e[sd]|ing|ly|ions?|ures?|als?|ments?|(?<!s)s|e|y)$")
_CONTRACTION = re.compile(r"\b\w+n['’]t\b")
_OUT_OF = re.compile(r"\bout[ -]of[ -](?=order|sequence|sync|bounds)", re.I)
_MARK_OPENINGS = frozenset(mark.partition(" ")[0] for mark in MARKS)
_LONGEST_MARK = 4


class Token(NamedTuple):
    text: str
    start: int
    end: int


def tokens(text: str) -> list[str]:
    return TOKEN.findall(text)


def plain(text: str) -> str:
    return " ".join(text.replace(CODE_OPEN, "").replace(CODE_CLOSE, "").split())


def blank(text: str, spans: list[tuple[int, int]]) -> str:
    """`text` with each span filled in, so that patterns pass over it."""
    if not spans:
        return text
    characters = list(text)
    for start, end in spans:
        characters[start:end] = "\ufffc" * (end - start)
    return "".join(characters)


def marks(prose: str) -> Iterator[Token]:
    """The expressions of the lexicon, in lower case. The longest wins."""
    found = [match for match in TOKEN.finditer(prose) if match[0] not in "-'’"]
    words = [match[0].lower() for match in found]
    for index, word in enumerate(words):
        if word == "t" and prose.endswith(("n'", "n’", "N'"), 0, found[index].start()):
            words[index - 1], words[index] = words[index - 1][:-1], "not"
    taken = 0
    for index, word in enumerate(words):
        if index < taken or word not in _MARK_OPENINGS:
            continue
        for end in range(min(index + _LONGEST_MARK, len(words)), index, -1):
            if (mark := " ".join(words[index:end])) in MARKS:
                start, stop = found[index].start(), found[end - 1].end()
                # The middle of a name such as symbol-not-found is no mark.
                if not (prose.endswith("-", 0, start) and prose.startswith("-", stop)):
                    yield Token(mark, start, stop)
                taken = end
                break


def content_words(text: str) -> list[str]:
    """The words that say what a text is about. An identifier gives its parts, and "out of order" is "unorder"."""
    words = (part.lower() for part in _WORD_PART.findall(_OUT_OF.sub("un", _CONTRACTION.sub("", text))))
    return [word for word in words if word not in STOP_WORDS and word not in NUMBER_WORDS and len(word) > 1]


def keys(text: str) -> frozenset[str]:
    return frozenset(map(key, content_words(text)))


@lru_cache(maxsize=1 << 14)
def key(word: str) -> str:
    """The same five hex digits for the forms of one word."""
    stem = _SUFFIX.sub("", _SUFFIX.sub("", word))[:5]
    stem = stem[:-1] if stem[-2:] == stem[-1] * 2 else stem
    return f"{crc32((stem if word.isalpha() else word).encode()) >> 12:05x}"
