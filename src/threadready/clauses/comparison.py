"""A clause's phrases beside those of its restatement, and the differences found between them."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from threadready.clauses.constitution import Clause
from threadready.clauses.lexicon import NEGATIVE
from threadready.clauses.matching import Sentence, Weights
from threadready.clauses.phrases import Phrase
from threadready.clauses.words import plain
from threadready.findings import Place

# The likeness from which a phrase counts as a copy, where any changed word was changed on purpose.
COPY = 0.75

Change = Literal[
    "clause",
    "item",
    "identifier",
    "figure",
    "bound",
    "force",
    "negation",
    "hedge",
    "swap",
    "escape",
    "qualifier",
    "disclaimer",
]


class Difference(Struct, frozen=True):
    """`term` is what the clause has or, for a hedge or a negation, what the restatement adds.

    `instead` is what the restatement has in its place. `quote` is the restatement's phrase, where one comes near.
    """

    change: Change
    term: str
    instead: str = ""
    quote: str = ""
    place: Place | None = None

    @property
    def waivable_as(self) -> str:
        """A waiver for leaving a term out must not cover a wrong one, so that has to be named itself."""
        return self.instead or self.term


class Side:
    """One phrase, of the clause or of the restatement. Only the restatement's have text."""

    def __init__(self, phrase: Phrase, sentence: int, text: str = "", origin: Sentence | None = None) -> None:
        self.phrase, self.sentence, self.text, self.origin = phrase, sentence, text, origin
        self.words, self.said, self.is_label = phrase.words, phrase.said, phrase.role == "label"
        self.siblings: list[Side] = []
        self.sentence_words: frozenset[str] = frozenset()
        self.contrast = frozenset(phrase.contrast.split())
        self.affirmed = self.words - (self.contrast or (self.words if phrase.said(NEGATIVE) else frozenset()))

    def order_against(self, other: "Side") -> int:
        """Above 0 where both put the same things first and last, and below 0 where they disagree."""
        ours, theirs = ([set(each.phrase.earlier.split()), set(each.phrase.later.split())] for each in (self, other))
        # The verb stays put where its two things change places, so agreement at both ends counts first.
        straight, crossed = (sorted([len(ours[0] & one), len(ours[1] & two)]) for one, two in (theirs, theirs[::-1]))
        return (straight > crossed) - (straight < crossed)

    def said_in_sentence(self, expressions: frozenset[str]) -> list[str]:
        return [mark for side in self.siblings for mark in side.said(expressions)]

    def differs(self, change: Change, term: str, instead: str = "") -> Difference:
        return Difference(change, term, instead, plain(self.text), self.origin and self.origin.place(self.text))


class Comparison:
    def __init__(self, clause: Clause, sentences: list[Sentence]) -> None:
        self.source = _with_siblings(Side(phrase, phrase.sentence) for phrase in clause.phrases)
        self.restated = _with_siblings(
            Side(reading.phrase, number, reading.text, sentence)
            for number, sentence in enumerate(sentences)
            for reading in sentence.readings
        )
        self.text = " ".join(sentence.text for sentence in sentences)
        self.opening = sentences[0]
        self._nearest: dict[Side, Side] = {}
        self.weights = Weights(side.words for side in self.source)
        self.source_words = frozenset(self.weights)
        self.restated_words = frozenset().union(*(side.words for side in self.restated))

    def cover(self, whole: Side, other: Side) -> float:
        """The share of one phrase's words that another has."""
        return self.weights.share(whole.words, other.words)

    def likeness(self, one: Side, other: Side) -> float:
        """How far each has the other's words: 1 for a copy."""
        return len(one.words & other.words) / max(len(one.words), len(other.words), 1)

    def follows(self, side: Side, source: Side) -> bool:
        """Whether a phrase of the restatement keeps close to one of the clause, and is no remark of the author's."""
        is_related = len(side.words & source.words) >= min(2, len(source.words) or 2)
        return is_related and max(self.cover(source, side), self.cover(side, source)) >= 0.5

    def nearest(self, side: Side) -> Side:
        """The phrase on the other side that shares most with `side`. Their sentences settle a tie."""
        if side not in self._nearest:
            others = self.source if side.origin else self.restated
            shared = [self.weights.of(side.words & other.words) for other in others]
            most = max(shared)
            tied = (other for other, weight in zip(others, shared, strict=True) if weight == most)
            self._nearest[side] = max(tied, key=lambda other: self._closeness(side, other))
        return self._nearest[side]

    def _closeness(self, side: Side, other: Side) -> tuple[bool, bool, float, float]:
        context = self.weights.of(side.sentence_words & other.sentence_words)
        is_copy = side.words == other.words and side.phrase.force == other.phrase.force
        is_twin = is_copy and side.sentence_words == other.sentence_words
        return is_twin, side.is_label == other.is_label, context, self.likeness(side, other)

    def lacks(self, source: Side, change: Change, term: str, instead: str = "") -> Difference:
        """A difference, placed at the sentence that comes nearest to `source`, or at the start where none does."""
        home = self.nearest(source)
        if self.cover(source, home) >= 0.3:
            return home.differs(change, term, instead)
        return Difference(change, term, instead, "", self.opening.place())


def _with_siblings(sides: Iterable[Side]) -> list[Side]:
    sentences: dict[int, list[Side]] = defaultdict(list)
    for side in sides:
        sentences[side.sentence].append(side)
    for siblings in sentences.values():
        words = frozenset().union(*(side.words for side in siblings))
        for side in siblings:
            side.siblings, side.sentence_words = siblings, words
    return [side for siblings in sentences.values() for side in siblings]
