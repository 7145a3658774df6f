"""A restatement keeps its clause's force."""

from collections.abc import Iterator

from threadready.clauses import lexicon
from threadready.clauses.comparison import COPY, Comparison, Difference, Side
from threadready.clauses.lexicon import EVERY, MUST, NEVER, ONLY, Force
from threadready.clauses.words import content_words, key

_FOR_MUST = MUST.loose | lexicon.ABSOLUTES | EVERY.loose - {"per"}
_FOR_EVERY = EVERY.loose | NEVER.firm | ONLY.firm
_EXCLUDING = frozenset({"nor", "nothing but", "nothing else", "nowhere else", "no other"})


def lost_force(pair: Comparison) -> Iterator[Difference]:
    """Each never, only, every and must has a word of like force, said of the same thing."""
    for force in lexicon.FORCES:
        sources = [side for side in pair.source if side.said(force.firm) and _is_binding(pair, side, force)]
        offers = [
            (source, side) for source in sources for side in pair.restated if _has_force(pair, side, force, source)
        ]
        kept: list[Side] = []
        claimed: dict[Side, frozenset[str]] = {}
        for source, side in sorted(offers, key=lambda offer: (-pair.cover(*offer), -pair.likeness(*offer))):
            if source not in kept and _speaks_for(pair, side, source, claimed.get(side)):
                kept.append(source)
                if not source.is_label:
                    claimed[side] = claimed.get(side, frozenset()) | source.words
        yield from (pair.lacks(source, "force", source.said(force.firm)[0]) for source in sources if source not in kept)


def _is_binding(pair: Comparison, source: Side, force: Force) -> bool:
    """A label that sums up the text after it may be reworded freely."""
    if not source.is_label or not any(side.said(force.firm) for side in pair.source if not side.is_label):
        return True
    return any(side.is_label and side.words == source.words for side in pair.restated)


def _has_force(pair: Comparison, side: Side, force: Force, source: Side) -> bool:
    """Whether `side` says `force` outright, or with something that may stand in for the word of `source`."""
    is_copy, firm = pair.likeness(source, side) >= COPY, set(side.said(force.firm))
    is_thinned = is_copy and firm < set(source.said(force.firm)) and "must" not in firm
    if firm and not is_thinned:
        return True
    # A word that the clause has too is doing other work, and cannot stand in.
    origin = pair.nearest(side)
    own = set(side.phrase.force) - set(source.phrase.force)
    own -= set(origin.phrase.force if pair.follows(side, origin) else ())
    # "Not before" and "only after" say the same.
    if force in (NEVER, ONLY) and own & (NEVER.firm | ONLY.firm) and side.order_against(source) > 0:
        return True
    if force is NEVER:
        return _stands_in_for_never(own, side, source, is_copy)
    if force is ONLY:
        is_converse = own & NEVER.firm and (side.said_in_sentence(lexicon.CONDITIONS) or not is_copy)
        return bool(is_converse or own & (ONLY.loose | MUST.firm))
    earlier = side.siblings[: side.siblings.index(side)]
    is_carried_over = not is_copy and any(other.said(force.firm) for other in earlier)
    return is_carried_over or bool(own & (_FOR_MUST if force is MUST else _FOR_EVERY))


def _stands_in_for_never(own: set[str], side: Side, source: Side, is_copy: bool) -> bool:
    is_as_negative = len(side.said(lexicon.NEGATIVE)) >= len(source.said(lexicon.NEGATIVE))
    # "No commit without a review" may become "every commit needs a review".
    has_condition = source.said(lexicon.CONDITIONS) and source.said(NEVER.firm - {"without"})
    is_turned_positive = has_condition and not side.said(lexicon.CONDITIONS)
    return bool(
        (own & NEVER.loose and is_as_negative)
        or own & _EXCLUDING
        or (own & lexicon.CEILINGS and source.said(lexicon.ABOVE | {"beyond"}))
        or (own & ONLY.firm and (is_turned_positive or not is_copy))
        or (own & (MUST.firm | MUST.loose | EVERY.firm) and is_turned_positive)
        or _negated_words(side, source)
    )


def _negated_words(side: Side, source: Side) -> bool:
    """Whether `side` says "unshared" or "lockless" where `source` has "shared" or "lock"."""
    return any(
        key(bare) in source.words and key(word) not in source.words - {key(bare)}
        for word in content_words(side.text)
        for bare in (*(word.removeprefix(prefix) for prefix in lexicon.NEGATING_PREFIXES), word.removesuffix("less"))
        if bare != word and len(bare) > 3
    )


def _speaks_for(pair: Comparison, side: Side, source: Side, claimed: frozenset[str] | None) -> bool:
    """Whether the force of `side` is about what `source` is about, and not about something else."""
    home = pair.nearest(source)
    shared = source.words & side.words
    if side.sentence_words == source.sentence_words and side.words == source.words:
        return True
    if claimed is not None:
        # One "no" may serve a whole list, where it has words from each part.
        return bool(shared - claimed) and pair.cover(source, side) >= pair.cover(source, home) / 2
    if side is home and shared:
        return pair.cover(source, side) >= 0.3 or _is_about(pair, side, source)
    if pair.likeness(source, home) >= COPY and pair.likeness(source, side) < pair.likeness(source, home):
        # The phrase was copied without its force.
        return side.sentence == home.sentence and not side.words
    if side.is_label and not source.is_label and pair.cover(source, side) < pair.cover(source, home):
        return False
    if _restates_another(pair, side, source):
        return False
    return _is_about(pair, side, source) or (source.is_label and not side.words & pair.source_words)


def _restates_another(pair: Comparison, side: Side, source: Side) -> bool:
    origin = pair.nearest(side)
    if origin is source or (origin.is_label and not source.is_label) or pair.cover(source, side) >= 0.6:
        return False
    return pair.cover(side, origin) >= 0.6 and pair.cover(origin, side) >= 0.4


def _is_about(pair: Comparison, side: Side, source: Side) -> bool:
    """Whether the sentence of `side` has a word that, of the clause's sentences, only that of `source` has."""
    elsewhere = [other.words for other in pair.source if other.sentence != source.sentence and not other.is_label]
    return bool((source.sentence_words & side.sentence_words).difference(*elsewhere))


def lost_guarantees(pair: Comparison) -> Iterator[Difference]:
    """A copy of a phrase does not just leave out a word such as "atomically"."""
    for source in pair.source:
        for word in sorted(word for word in lexicon.GUARANTEES if key(word) in source.words):
            home = pair.nearest(source)
            is_bare_copy = home.words == source.words - {key(word)} and home.phrase.force == source.phrase.force
            if is_bare_copy and len(home.words) > 1 and key(word) not in home.sentence_words:
                yield home.differs("force", word)
