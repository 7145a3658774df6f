"""Text cut into sentences and phrases, each reduced to its terms, its words of force and the keys of its words."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

from msgspec import Struct

from threadready.clauses import lexicon, scopes
from threadready.clauses.terms import Figure, find_figures, find_identifiers, find_names
from threadready.clauses.words import Token, blank, keys, marks

_SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<!\bcf)(?<!\.\.)[.!?][\"”’)]*\s+")
_BREAK = re.compile(r"[;()—→]|:\s|\s(?:[–-]|--|but|because)\s|,\s(?=(?:and|so|yet|which|while|though|whereas)\s)")
_JOINT = re.compile(r",\s|\s(?:and|or|/)\s")
_SIGNS = {"<": "<", ">": ">", "≤": "≤", "≥": "≥", "<=": "≤", ">=": "≥"}
_BOUNDS = lexicon.UPPER_BOUNDS | lexicon.LOWER_BOUNDS | lexicon.BELOW | lexicon.ABOVE | lexicon.EXACT
_AFTER_FIGURE = ("or ", "and ", "at most", "at least", "max", "min", "cap", "ceiling", "floor")
_APPROXIMATELY = re.compile(
    r"(?:\b(?:about|around|circa|approx\.?|roughly|approximately)\s(?:every\s|each\s)?|[~≈]\s?)$", re.I
)
_VERSION_PREFIX = re.compile(r"(?<=[A-Z]{2})v(?=\d)")
_BOUND_REACH = 30
# Ordinary words as well as marks, so they help to pair phrases.
_MEANINGFUL = (
    lexicon.NEVER.loose | lexicon.ONLY.loose | lexicon.UPPER_BOUNDS | lexicon.ABOVE | {"outside", "missing", "exactly"}
)

Role = Literal["label", "item", "text"]


class Phrase(Struct, frozen=True, omit_defaults=True):
    """The reach of one "never" or "must". `keys` are sorted hashes of word stems, so no prose is kept.

    `earlier`, `later`, `contrast` and `focus` are some of those keys: see `scopes`.
    """

    sentence: int
    keys: str
    role: Role = "text"
    force: tuple[str, ...] = ()
    identifiers: tuple[str, ...] = ()
    figures: tuple[Figure, ...] = ()
    names: tuple[str, ...] = ()
    earlier: str = ""
    later: str = ""
    contrast: str = ""
    focus: str = ""

    @property
    def words(self) -> frozenset[str]:
        return frozenset(self.keys.split())

    def said(self, expressions: frozenset[str]) -> list[str]:
        return [mark for mark in self.force if mark in expressions]


class Reading(NamedTuple):
    """A phrase, with its text and that of its sentence."""

    phrase: Phrase
    text: str
    sentence: str


def read_phrases(text: str, first: int = 0, role: Role = "text", lead: tuple[str, ...] = ()) -> Iterator[Reading]:
    """Sentences are numbered from `first`. The opening phrase takes on `lead`, the force of a list's lead-in."""
    identifiers = find_identifiers(text)
    prose = blank(text, [token[1:] for token in identifiers]).replace("\x02", " ").replace("\x03", " ")
    ends = [0, *(match.end() for match in _SENTENCE_END.finditer(prose)), len(prose)]
    for number, (start, end) in enumerate(pairwise(ends), first):
        inside = [_shifted(token, start) for token in identifiers if start <= token.start < end]
        sentence = _Sentence(text[start:end], prose[start:end], inside)
        for left, right in pairwise(sentence.cuts()):
            phrase = sentence.phrase(left, right, number, role, lead)
            if phrase.keys or phrase.force or phrase.figures or phrase.identifiers:
                yield Reading(phrase, sentence.text[left:right].strip(" ,;:()—→"), sentence.text.strip())
                lead = ()
        role = "text" if role == "item" else role


def _stored(words: frozenset[str]) -> str:
    return " ".join(sorted(words))


def _shifted(token: Token, by: int) -> Token:
    return Token(token.text, token.start - by, token.end - by)


class _Sentence:
    def __init__(self, text: str, prose: str, identifiers: list[Token]) -> None:
        self.text, self.identifiers = text, identifiers
        text, prose = (_VERSION_PREFIX.sub(" ", whole) for whole in (text, prose))
        self.prose = prose
        self.marks = list(marks(prose))
        spoken_for = [mark[1:] for mark in self.marks if mark.text in ("no one", "no two", "the one")]
        self.figures = find_figures(blank(prose, spoken_for))
        spent = self.figures + [mark for mark in self.marks if mark.text not in _MEANINGFUL]
        self.content, self.unspent = (blank(whole, [token[1:] for token in spent]) for whole in (text, prose))

    def cuts(self) -> list[int]:
        """Punctuation parts phrases, and so does the last "and" or comma between two figures or two like marks."""
        cuts = {0, len(self.prose), *(match.start() for match in _BREAK.finditer(self.prose))}
        cuts.update(mark.start for mark in self.marks if mark.text in lexicon.NEVER.firm and self._follows_joint(mark))
        alike = ([mark for mark in self.marks if mark.text in force.firm] for force in lexicon.FORCES)
        for series in (self.figures, *alike):
            for one, other in pairwise(series):
                joints = [match.start() for match in _JOINT.finditer(self.prose, one.end, other.start)]
                if not any(one.end <= cut <= other.start for cut in cuts):
                    cuts.update(joints[-1:])
        return sorted(cut for cut in cuts if not any(mark.start < cut < mark.end for mark in self.marks))

    def _follows_joint(self, mark: Token) -> bool:
        # After a comma, "must not" may be the verb of what stands before: "a retry, once begun, must not stop".
        joints = (" and ",) if mark.text.startswith(("must", "can")) else (", ", " and ")
        return self.prose.endswith(joints, 0, mark.start)

    def phrase(self, start: int, end: int, number: int, role: Role, lead: tuple[str, ...]) -> Phrase:
        found = [mark for mark in self.marks if start <= mark.start < end]
        numbers = [token for token in self.figures if start <= token.start < end]
        figures = tuple(self._bounded(token, found) for token in numbers)
        force = [mark.text for mark in found]
        force += ["roughly" for token in numbers if _APPROXIMATELY.search(self.prose[start : token.start][-24:])]
        text = self.text[start:end]
        earlier, later = scopes.sequence(text, [_shifted(mark, start) for mark in found])
        words = keys(self.content[start:end])
        return Phrase(
            sentence=number,
            keys=_stored(words),
            role=role,
            force=tuple(sorted((*force, *lead))),
            identifiers=tuple(sorted({token.text for token in self.identifiers if start <= token.start < end})),
            figures=figures,
            names=() if role == "label" else tuple(sorted(set(find_names(self.unspent[start:end])))),
            earlier=_stored(keys(earlier) & words),
            later=_stored(keys(later) & words),
            contrast=_stored(keys(scopes.contrast(text, not start)) & words),
            focus=_stored(keys(scopes.focus(text)) & words),
        )

    def _bounded(self, figure: Token, found: list[Token]) -> Figure:
        """The figure with the bound nearest to it. A negation that is part of the bound leaves `found`."""
        near = [
            (figure.start - mark.end if mark.start < figure.start else mark.start - figure.end + 1, mark)
            for mark in found
            if mark.text in _BOUNDS
            and not figure.start <= mark.start < figure.end
            and (mark.start < figure.start or mark.text.startswith(_AFTER_FIGURE))
        ]
        distance, mark = min(near, default=(_BOUND_REACH, figure))
        is_comparative = mark.text in lexicon.BELOW or mark.text in lexicon.ABOVE
        if mark.text in lexicon.EXACT and distance < 2:
            return Figure(figure.text, "exactly")
        if distance >= (2 if is_comparative or mark.text in lexicon.EXACT else _BOUND_REACH):
            return Figure(figure.text, "at least" if self.prose.startswith("+", figure.end) else "")
        is_upper = mark.text in lexicon.UPPER_BOUNDS or mark.text in lexicon.BELOW
        negations = [other for other in found if other.start < mark.start and other.text in lexicon.NEVER.firm]
        if is_comparative and negations:
            found.remove(negations[-1])
            if negations[-1].text in lexicon.MUST.loose or negations[-1].text in ("never", "cannot"):
                found.append(negations[-1]._replace(text="enforced"))
            return Figure(figure.text, "at least" if is_upper else "at most")
        return Figure(figure.text, "at most" if is_upper else "at least", _SIGNS.get(mark.text, ""))
