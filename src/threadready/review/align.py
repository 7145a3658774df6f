"""Which paragraphs and words of one text are which of another."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Container, Hashable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from rapidfuzz import fuzz, process
from rapidfuzz.distance import LCSseq

from threadready.mirror.model import OBJECT, STAND_IN

TOKEN = re.compile(rf"{STAND_IN}|\w+|.", re.S)
_STAND_IN = re.compile(STAND_IN)
_ALIKE = 60
_MOST_COMPARISONS = 250_000
_MARGIN = 2
"""Tokens on each side of an edit that must be unchanged: a space and a word."""


class Difference(NamedTuple):
    """`paragraph` and `at` are a place in the second text."""

    first: str
    second: str
    paragraph: int
    at: int


def common(first: Sequence[Hashable], second: Sequence[Hashable]) -> dict[int, int]:
    """The indexes of a longest common subsequence."""
    numbers: dict[Hashable, int] = {}
    coded = [[numbers.setdefault(item, len(numbers)) for item in items] for items in (first, second)]
    blocks = LCSseq.editops(coded[0], coded[1]).as_matching_blocks()
    return {block.a + step: block.b + step for block in blocks for step in range(block.size)}


def gaps(matched: dict[int, int], first: int, second: int) -> Iterator[tuple[range, range]]:
    """What lies between the matches, in sequences of these lengths."""
    last_a = last_b = -1
    for a, b in (*matched.items(), (first, second)):
        if a > last_a + 1 or b > last_b + 1:
            yield range(last_a + 1, a), range(last_b + 1, b)
        last_a, last_b = a, b


def text_key(text: str) -> str:
    return " ".join((_STAND_IN.sub(OBJECT, text) if "⟦" in text else text).split())


class _Words:
    """Two versions of a paragraph. Each has an empty token at either end."""

    def __init__(self, first: str, second: str) -> None:
        self.tokens = [["", *TOKEN.findall(text), ""] for text in (first, second)]
        self.starts = [[0, *accumulate(map(len, tokens))] for tokens in self.tokens]
        self.matched = common(*([text_key(token) or token[:1].isspace() for token in tokens] for tokens in self.tokens))

    def token_at(self, at: int) -> int:
        return min(bisect_right(self.starts[0], at), len(self.tokens[0])) - 1

    def carry(self, at: int) -> int:
        """Where `at` is in the second version, or else the end of the last shared word before it."""
        token = self.token_at(at)
        if (other := self.matched.get(token)) is not None:
            return self.starts[1][other] + min(at - self.starts[0][token], len(self.tokens[1][other]))
        earlier = next((index for index in range(token, -1, -1) if index in self.matched), None)
        return 0 if earlier is None else self.starts[1][self.matched[earlier] + 1]

    def is_intact(self, start: int, end: int) -> bool:
        low = max(self.token_at(start) - _MARGIN, 0)
        high = min(self.token_at(max(end - 1, 0)) + _MARGIN, len(self.tokens[0]) - 1)
        base = self.matched.get(low)
        if base is None or any(self.matched.get(at) != base + at - low for at in range(low, high + 1)):
            return False
        # A stand-in for a picture can only go whole.
        cut = (token for at in (start, end) if self.starts[0][token := self.token_at(at)] != at)
        return all(self.tokens[0][token] == self.tokens[1][self.matched[token]] for token in cut)


class Alignment:
    """`pairs` maps the first text's paragraphs to the second's. None in the first text is a paragraph to pass over."""

    def __init__(self, first: Sequence[str | None], second: Sequence[str], repeated: Container[str] = ()) -> None:
        self.first, self.second = [text or "" for text in first], second
        self._present = [index for index, text in enumerate(first) if text is not None]
        keys, others = [text_key(self.first[index]) for index in self._present], [text_key(text) for text in second]
        matched = common(keys, others)
        self._gaps = [
            ([self._present[a] for a in left], right) for left, right in gaps(matched, len(keys), len(others))
        ]
        self.pairs = {self._present[a]: b for a, b in matched.items()}
        self.doubtful = {self._present[a] for a in _doubtful(keys, others, matched, repeated)}
        """Paragraphs for which an equal one might as well be the match."""
        self._moved = self._pair_moved(others)
        for left, right in self._gaps:
            self._pair_alike([a for a in left if a not in self._moved], [b for b in right if b not in self._arrived])
        self.doubtful |= {a for a in self._moved if text_key(self.first[a]) in repeated}
        self._words: dict[int, _Words] = {}

    def _pair_moved(self, others: list[str]) -> set[int]:
        loose: dict[str, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        for left, right in self._gaps:
            for a in left:
                loose[text_key(self.first[a])][0].append(a)
            for b in right:
                loose[others[b]][1].append(b)
        moved = {here[0]: there[0] for key, (here, there) in loose.items() if len(here) == len(there) == 1 and key}
        self.pairs.update(moved)
        self._arrived = set(moved.values())
        return set(moved)

    def _pair_alike(self, left: list[int], right: list[int]) -> None:
        if len(left) == len(right) == 1:
            self.pairs[left[0]] = right[0]
        elif len(left) * len(right) <= _MOST_COMPARISONS:
            choices = {b: self.second[b] for b in right}
            best = (
                (process.extractOne(self.first[a], choices, scorer=fuzz.ratio, score_cutoff=_ALIKE), a) for a in left
            )
            for _, b, a in sorted(((found[1], found[2], a) for found, a in best if found), reverse=True):
                if choices.pop(b, None) is not None:
                    self.pairs[a] = b

    def _versions(self, paragraph: int) -> _Words | None:
        first, second = self.first[paragraph], self.second[self.pairs[paragraph]]
        if first != second and paragraph not in self._words:
            self._words[paragraph] = _Words(first, second)
        return self._words.get(paragraph)

    def near(self, paragraph: int, at: int) -> int:
        """The index in the paired paragraph that answers to `at`, or comes closest."""
        return words.carry(at) if (words := self._versions(paragraph)) else at

    def carry(self, paragraph: int, start: int, end: int) -> tuple[int, int, int] | None:
        """The same range in the second text, only if it and the words beside it are surely unchanged."""
        if paragraph not in self.pairs or paragraph in self.doubtful:
            return None
        words = self._versions(paragraph)
        if words and not words.is_intact(start, end):
            return None
        return self.pairs[paragraph], self.near(paragraph, start), self.near(paragraph, end)

    def differences(self, not_first: Container[int], not_second: Container[int]) -> Iterator[Difference]:
        """Everything but white space, and the paragraphs named."""
        for whole, right in self._gaps:
            left = [a for a in whole if a not in not_first]
            paired = {
                a: b
                for a in left
                if (b := self.pairs.get(a)) is not None and a not in self._moved and b not in not_second
            }
            for a in paired:
                yield from self._reworded(a)
            kept = set(paired.values())
            first = "\n".join(filter(None, (self.first[a].strip() for a in left if a not in paired)))
            lost = [b for b in right if b not in kept and b not in not_second and self.second[b].strip()]
            if first or lost:
                yield Difference(first, "\n".join(self.second[b] for b in lost), lost[0] if lost else right.start, 0)

    def _reworded(self, paragraph: int) -> Iterator[Difference]:
        words = self._versions(paragraph)
        if not words:
            return
        # A space that two changed words share does not part them.
        shared = words.matched
        firm = {
            a: b
            for a, b in shared.items()
            if not words.tokens[0][a].isspace() or shared.get(a - 1) == b - 1 or shared.get(a + 1) == b + 1
        }
        for left, right in gaps(firm, *map(len, words.tokens)):
            first, second = (
                "".join(tokens[gap.start : gap.stop]) for tokens, gap in zip(words.tokens, (left, right), strict=True)
            )
            if text_key(first) != text_key(second):
                yield Difference(first.strip(), second.strip(), self.pairs[paragraph], words.starts[1][right.start])


def _doubtful(first: list[str], second: list[str], matched: dict[int, int], repeated: Container[str]) -> Iterator[int]:
    """The matches beside a gap that are `repeated` text, or that could slide to an equal paragraph at its far end."""
    for left, right in gaps(matched, len(first), len(second)):
        for gap, texts in ((left, first), (right, second)):
            for step, a, own, far in (
                (-1, left.start - 1, gap.start - 1, gap.stop - 1),
                (1, left.stop, gap.stop, gap.start),
            ):
                while (
                    gap
                    and a in matched
                    and 0 <= own < len(texts)
                    and (texts[own] == texts[far] or texts[own] in repeated)
                ):
                    yield a
                    a, own, far = a + step, own + step, far + step
