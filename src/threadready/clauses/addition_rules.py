"""A restatement neither turns its clause round nor softens it."""

from collections.abc import Iterator
from functools import cache
from itertools import product

from threadready.clauses import lexicon
from threadready.clauses.comparison import Comparison, Difference, Side
from threadready.clauses.lexicon import MUST, NEGATIVE, NEVER, ONLY
from threadready.clauses.words import content_words, key, marks

_DENIALS = NEVER.firm | {"non"}
_CAN = frozenset({"can"})


def flipped(pair: Comparison) -> Iterator[Difference]:
    """A phrase that follows the clause neither gains a negation nor takes a word's opposite. Both at once cancel."""
    for side in pair.restated:
        source = pair.nearest(side)
        if not pair.follows(side, source):
            continue
        gained = len(side.said(NEGATIVE)) - len(source.said(NEGATIVE))
        opposite = _opposite(side, source)
        if side.order_against(source) and opposite in ("", "before", "after"):
            # The order has taken the negation into account, and has a rule of its own.
            continue
        if opposite and gained <= 0 and bool(side.said(_DENIALS)) == bool(source.said(_DENIALS)):
            yield side.differs("negation", opposite)
        elif gained > 0 and not opposite and _denies(pair, side, source):
            yield side.differs("negation", side.said(_DENIALS)[0])


def _denies(pair: Comparison, side: Side, source: Side) -> bool:
    """Whether a negation denies one of the clause's own words, and is not a way to say "only" or "always"."""
    denials = side.said(_DENIALS)
    if denials[-1:] == ["without"] and source.said(NEVER.firm) and not source.said_in_sentence(lexicon.CONDITIONS):
        return side.words == source.words
    if not denials or (side.said_in_sentence(lexicon.CONDITIONS) and denials != ["without"]):
        return False
    if len(source.said_in_sentence(NEGATIVE)) >= len(side.said_in_sentence(NEGATIVE)):
        return False
    denied = _words_after(side, denials[0])[:1]
    if refusals := source.words & {key("raises"), key("throws")}:
        # What raises cannot be done, so only to deny the raising is a change.
        return not refusals.isdisjoint(denied)
    if side.words - {key("non")} <= source.sentence_words:
        return True
    is_restatement = pair.nearest(source) is side and not source.said(ONLY.firm)
    return is_restatement and not source.words.isdisjoint(denied)


def _words_after(side: Side, mark: str) -> list[str]:
    start = next((token.end for token in marks(side.text) if token.text == mark), 0)
    return [key(word) for word in content_words(side.text[start:])]


def _opposite(side: Side, source: Side) -> str:
    """A word of `side` whose opposite `source` has and the restatement's sentence lacks."""
    gone = source.words - side.sentence_words
    for word in content_words(side.text) if gone else ():
        if key(word) in source.sentence_words:
            continue
        negated = [prefix + word for prefix in lexicon.NEGATING_PREFIXES if len(word) > 4]
        bare = [word.removeprefix(prefix) for prefix in lexicon.NEGATING_PREFIXES if len(word) > 6]
        opposites = _opposites().get(key(word), set())
        if (gone & opposites and not opposites & side.words - source.words) or not gone.isdisjoint(
            map(key, negated + bare)
        ):
            return word if word in side.text.lower() else f"out of {word.removeprefix('un')}"
    return ""


@cache
def _opposites() -> dict[str, set[str]]:
    opposites: dict[str, set[str]] = {}
    for one, other in (each for sides in lexicon.OPPOSITES for each in product(*sides)):
        opposites.setdefault(key(one), set()).add(key(other))
        opposites.setdefault(key(other), set()).add(key(one))
    return opposites


def added_hedges(pair: Comparison) -> Iterator[Difference]:
    """The restatement hedges only where the clause does."""
    for side in (side for side in pair.restated if side.said(lexicon.LATITUDE)):
        source = pair.nearest(side)
        if not side.words & source.words:
            source = max(pair.source, key=lambda other: pair.weights.of(other.words & side.sentence_words))
        hedges = [
            mark for mark in _hedges(pair, side, source) if _count({mark}, pair.restated) > _count({mark}, pair.source)
        ]
        is_piled_on = side.words == source.words and len(side.said(lexicon.HEDGES)) > len(source.said(lexicon.LATITUDE))
        if hedges and (is_piled_on or not _leaves_room(pair, side, source)):
            yield side.differs("hedge", hedges[0])


def _hedges(pair: Comparison, side: Side, source: Side) -> list[str]:
    if not pair.follows(side, source):
        return side.said(lexicon.HEDGES)
    faint = lexicon.FAINT_HEDGES | _CAN if side.words == source.words else lexicon.FAINT_HEDGES
    # "Only the owner may" and "no caller can" are as firm as can be.
    if side.said(NEVER.firm | ONLY.firm | lexicon.CEILINGS):
        faint -= {"may", "can", "could"}
    return side.said(lexicon.HEDGES) + side.said(faint)


def _leaves_room(pair: Comparison, side: Side, source: Side) -> bool:
    """Whether the clause hedges too, in or about the phrase `source` that `side` restates."""
    nearby = source.siblings if side.sentence_words & source.words else pair.source
    hedged = [other for other in nearby if other.said(lexicon.LATITUDE)]
    if source.said(MUST.firm | lexicon.ABSOLUTES) and pair.follows(side, source):
        return any(other is source or not other.words or pair.cover(other, side) >= 0.5 for other in hedged)
    return bool(hedged)


def added_exceptions(pair: Comparison) -> Iterator[Difference]:
    """The restatement makes no exception for a case of which the clause says nothing."""
    lost_onlys = max(0, _count(ONLY.firm, pair.source) - _count(ONLY.firm, pair.restated))
    room = _count(lexicon.CONDITIONS | lexicon.HEDGES | {"excluding"}, pair.source) + lost_onlys
    if _count(lexicon.EXCEPTIONS, pair.restated) <= room:
        return
    for side in pair.restated:
        for mark in side.said(lexicon.EXCEPTIONS):
            case = _words_after(side, mark)
            source = pair.nearest(side)
            is_forbidden = source.said(NEVER.firm) and side.words == source.words
            if is_forbidden or sum(word in pair.source_words for word in case) * 2 < len(case):
                yield side.differs("hedge", mark)


def _count(expressions: frozenset[str] | set[str], sides: list[Side]) -> int:
    return sum(mark in expressions for side in sides for mark in side.phrase.force)
