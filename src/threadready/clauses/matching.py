"""Which sentences of a section restate which clause."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from math import fsum
from typing import NamedTuple

from threadready.clauses.blocks import Block, read_block, read_blocks, without_asides
from threadready.clauses.constitution import Clause
from threadready.clauses.phrases import Phrase, Reading
from threadready.findings import Place
from threadready.markdown.document import Document, Section

# What it costs to pass from one clause to another, in words that only the other has.
_NEW_UNIT, _NEW_ITEM, _IN_PROSE, _IN_ITEM = 0.0, 0.4, 1.2, 4.0
# The share of a clause's words that a stretch needs to be taken for its restatement.
_ENOUGH, _ENOUGH_TO_SHARE = 0.2, 0.6
_WORD = re.compile(r"[^\W_]+")


class Sentence(NamedTuple):
    readings: list[Reading]
    block: Block
    words: frozenset[str]
    cost: float
    document: Document

    @property
    def text(self) -> str:
        return self.readings[0].sentence

    def place(self, phrase: str = "") -> Place:
        """The line on which the sentence, or a phrase of it, starts."""
        written = list(_WORD.finditer(self.document.source(self.block.start, self.block.end)))
        words, wanted = [match[0] for match in written], _WORD.findall(phrase or self.text)[:4]
        index = next((index for index in range(len(words)) if words[index : index + len(wanted)] == wanted), 0)
        path, line = self.document.place(self.block.start)
        return Place(path, line + (written[index].string.count("\n", 0, written[index].start()) if written else 0))


class Weights(dict[str, float]):
    """A word counts for less, the more texts have it."""

    def __init__(self, texts: Iterable[frozenset[str]]) -> None:
        super().__init__({word: 1 / count for word, count in Counter(word for text in texts for word in text).items()})

    def __missing__(self, word: str) -> float:
        return 1.0

    def of(self, words: Iterable[str]) -> float:
        # An exact sum, so that the order of a set decides no tie.
        return fsum(map(self.__getitem__, words))

    def share(self, whole: frozenset[str], other: frozenset[str]) -> float:
        return self.of(whole & other) / self.of(whole) if whole else 0.0


def read_sentences(document: Document, section: Section) -> list[Sentence]:
    sentences: list[Sentence] = []
    is_under_heading = is_under_label = False
    for block in without_asides(read_blocks(document, document.blocks(section))):
        is_part = is_under_heading or block.depth or block.shape == "code" or (is_under_label and block.shape == "item")
        opens_unit = block.shape == "heading" or not is_part
        if block.shape == "paragraph" and not block.depth:
            is_under_label = bool(block.label)
        is_under_heading |= block.shape == "heading"
        cost = _NEW_UNIT if opens_unit else _NEW_ITEM if block.shape == "item" and not block.depth else _IN_PROSE
        for _, group in groupby(read_block(block, 0), lambda reading: reading.phrase.sentence):
            readings = list(group)
            words = frozenset().union(*(reading.phrase.words for reading in readings))
            sentences.append(Sentence(readings, block, words, cost, document))
            cost = _IN_ITEM if block.shape == "item" or block.label else _IN_PROSE
    return sentences


def match_clauses(clauses: Sequence[Clause], sentences: list[Sentence]) -> list[list[Sentence]]:
    """For each clause, the sentences that restate it: none where it has no counterpart."""
    vocabularies = [clause.words for clause in clauses]
    weights = Weights(vocabularies)
    stretches: dict[int, list[list[int]]] = defaultdict(list)
    owners: dict[int, int] = {}
    for unit in _units(sentences) if clauses else ():
        path = _likeliest_owners([sentences[index] for index in unit], vocabularies, weights)
        owners.update(zip(unit, path, strict=True))
        for owner, run in groupby(unit, owners.__getitem__):
            stretches[owner].append(list(run))
    matched = []
    for index, (clause, words) in enumerate(zip(clauses, vocabularies, strict=True)):
        chosen = _copy_of(clause, sentences, owners, index) or _choose(
            clause, words, stretches[index], sentences, weights
        )
        chosen = chosen or [
            # One sentence may restate two clauses, in different words.
            place
            for place, sentence in enumerate(sentences)
            if len(own := words & sentence.words - vocabularies[owners[place]]) > 1
            and weights.share(words, own) >= _ENOUGH_TO_SHARE
        ]
        matched.append([sentences[place] for place in sorted(chosen)])
    return matched


def _copy_of(clause: Clause, sentences: list[Sentence], owners: dict[int, int], index: int) -> list[int]:
    """Whole blocks that repeat the clause, where it is so like another clause that they were given to that."""
    wanted = [[_gist(each) for each in group] for _, group in groupby(clause.phrases, lambda each: each.sentence)]
    opening = frozenset(" ".join(keys for keys, *_ in wanted[0]).split())
    for start in (place for place, sentence in enumerate(sentences) if sentence.words == opening):
        run = sentences[start : start + len(wanted)]
        if [[_gist(reading.phrase) for reading in sentence.readings] for sentence in run] == wanted:
            places = range(start, start + len(run))
            if all(owners[place] == index for place in places):
                return []
            return [
                place for place, sentence in enumerate(sentences) if any(sentence.block is each.block for each in run)
            ]
    return []


def _gist(phrase: Phrase) -> tuple[str, object, object, object]:
    return phrase.keys, phrase.force, phrase.identifiers, phrase.figures


def _units(sentences: list[Sentence]) -> Iterator[range]:
    starts = [index for index, sentence in enumerate(sentences) if not index or sentence.cost == _NEW_UNIT]
    return map(range, starts, [*starts[1:], len(sentences)])


def _likeliest_owners(unit: list[Sentence], vocabularies: list[frozenset[str]], weights: Weights) -> list[int]:
    """The clause for each sentence that explains most words at the least cost in changes (Viterbi's algorithm)."""
    words = frozenset().union(*(sentence.words for sentence in unit))
    candidates = [index for index, vocabulary in enumerate(vocabularies) if not vocabulary.isdisjoint(words)] or [0]
    # Between clauses that explain the same words, the one with the least left over wins.
    totals = {index: weights.share(vocabularies[index], words) for index in candidates}
    trail: list[Mapping[int, int]] = []
    for sentence in unit:
        leader = max(totals, key=totals.__getitem__)
        switched = totals[leader] - sentence.cost if trail else float("-inf")
        trail.append({index: leader for index, total in totals.items() if total < switched})
        for index, total in totals.items():
            shared = vocabularies[index] & sentence.words
            totals[index] = max(total, switched) + (weights.of(shared) if shared else 0)
    path = [max(totals, key=totals.__getitem__)]
    for changes in reversed(trail[1:]):
        path.append(changes.get(path[-1], path[-1]))
    return path[::-1]


def _choose(
    clause: Clause, words: frozenset[str], stretches: list[list[int]], sentences: list[Sentence], weights: Weights
) -> list[int]:
    """The best stretch, and any other that says more of the clause. A passing mention is no restatement."""
    said = [(frozenset().union(*(sentences[place].words for place in stretch)), stretch) for stretch in stretches]
    chosen: list[int] = []
    covered: frozenset[str] = frozenset()
    for stretch_words, stretch in sorted(said, key=lambda pair: -weights.of(pair[0] & words)):
        new = stretch_words & words - covered
        if not chosen or (len(new) > 1 and len(stretch_words & words) * 3 >= len(stretch_words)):
            chosen += stretch
            covered |= new
    label = frozenset().union(*(phrase.words for phrase in clause.phrases if phrase.role == "label"))
    is_enough = weights.share(words, covered) >= _ENOUGH and len(covered) >= min(2, len(words) - 1)
    # A label alone restates nothing, where the clause has more to say.
    rest = frozenset().union(*(sentences[place].words for place in chosen)) - label
    is_bare_label = len(words - label) > 1 and len(rest) < 3 and not rest & words
    return chosen if (is_enough or (label and label <= covered)) and not is_bare_label else []
