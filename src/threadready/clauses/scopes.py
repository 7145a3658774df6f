"""What the order of a phrase's words says: which thing comes first, which is ruled out and which is singled out."""

import re

from threadready.clauses.lexicon import NEVER
from threadready.clauses.words import Token, content_words

_SEQUENCE = re.compile(
    r"(?<![\w-])(?:(?P<forward>before|prior to|ahead of|precedes?|until)|after|once(?= (?:it|its|the|an?|they)\b))\s",
    re.I,
)
_CONTRAST = re.compile(r"(?:^,? ?(?:and |but )?(?:never|not)|\brather than|\binstead of) ([^,]+)", re.I)
_ONLY = re.compile(r"(?<!the )(?<!not )(?<!its )(?<!-)\b(?:only|solely) (.+)", re.I)
_VERB = re.compile(r" (?:may|can|must|shall|is|are|will|has|have|do|does) ")


def sequence(text: str, marks: list[Token]) -> tuple[str, str]:
    """What comes earlier, and what later. "B after A" and "no B before A" both say "A before B"."""
    match = _SEQUENCE.search(text)
    if not match:
        return "", ""
    main, other, start, end = text[: match.start()], text[match.end() :], 0, match.start()
    if set(content_words(main)) <= {"only", "not"}:
        other, _, main = other.partition(",")
        start, end = len(text) - len(main), len(text)
    if not main:
        return "", ""
    is_denied = any(mark.text in NEVER.firm - {"without"} and start <= mark.start < end for mark in marks)
    return (main, other) if bool(match["forward"]) != is_denied else (other, main)


def contrast(text: str, opens_sentence: bool) -> str:
    """B in "A, never B" and "A rather than B"."""
    match = _CONTRAST.search(text, pos=int(opens_sentence))
    return match[1] if match else ""


def focus(text: str) -> str:
    """What "only" singles out."""
    match = _ONLY.search(text)
    if not match:
        return ""
    if content_words(text[: match.start()]):
        return match[1]
    subject, *predicate = _VERB.split(match[1], maxsplit=1)
    return subject if predicate else " ".join(subject.split()[:2])
