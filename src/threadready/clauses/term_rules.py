"""A restatement keeps its clause's items, identifiers, names and figures."""

from collections.abc import Iterator
from itertools import combinations

from threadready.clauses.comparison import Comparison, Difference, Side
from threadready.clauses.terms import Figure, says, spelling
from threadready.clauses.words import keys
from threadready.units import parse_unit


def lost_items(pair: Comparison) -> Iterator[Difference]:
    """Each item listed in the clause leaves a trace: some of the words that only it has."""
    items = [side for side in pair.source if side.phrase.role == "item" and side is side.siblings[0]]
    for number, item in enumerate(items, 1):
        others = frozenset().union(*(side.words for side in pair.source if side.sentence != item.sentence))
        own = item.sentence_words - others
        if len(own) > 1 and len(own & pair.restated_words) * 8 < len(own):
            yield Difference("item", f"item {number}", place=pair.opening.place())


def changed_identifiers(pair: Comparison) -> Iterator[Difference]:
    """Each identifier and formula is there, and no other stands where the clause has it."""
    known = [spelling(term) for side in pair.source for term in side.phrase.identifiers + side.phrase.names]
    for source in pair.source:
        for identifier in source.phrase.identifiers:
            home = pair.nearest(source)
            strangers = [term for term in home.phrase.identifiers if spelling(term) not in known]
            if not says(pair.text, identifier):
                yield pair.lacks(source, "identifier", identifier, _most_like(identifier, strangers))
                continue
            # A part of one of the clause's formulas is no stranger.
            strangers = [term for term in strangers if not any(says(own, term) for own in source.phrase.identifiers)]
            is_elsewhere = strangers and not any(says(side.text, identifier) for side in home.siblings)
            if is_elsewhere and pair.cover(source, home) >= 0.4:
                yield home.differs("identifier", identifier, _most_like(identifier, strangers))


def _most_like(identifier: str, others: list[str]) -> str:
    return max(others, key=lambda other: len(set(spelling(other)) & set(spelling(identifier))), default="")


def changed_names(pair: Comparison) -> Iterator[Difference]:
    """No new name stands where one of the clause's has gone."""
    for source in pair.source:
        gone = [name for name in source.phrase.names if keys(name).isdisjoint(pair.restated_words)]
        if not gone:
            continue
        home = pair.nearest(source)
        if pair.cover(source, home) < 0.25:
            continue
        new = [name for side in home.siblings for name in side.phrase.names if keys(name) - pair.source_words]
        for name in gone:
            if alike := [other for other in new if other.isupper() == name.isupper()]:
                yield home.differs("identifier", name, alike[0])


Placed = tuple[Side, Figure]


def changed_figures(pair: Comparison) -> Iterator[Difference]:
    """Each figure is there, in any unit, on the same side of its bound and said of the same thing."""
    wanted = [(side, figure) for side in pair.source for figure in side.phrase.figures]
    given = [(side, figure) for side in pair.restated for figure in side.phrase.figures]
    strangers = [(side, figure) for side, figure in given if not any(figure.equals(other) for _, other in wanted)]
    kept: list[tuple[Placed, Placed]] = []
    for source, figure in wanted:
        equal = [placed for placed in given if figure.equals(placed[1])]
        same = max(equal, key=lambda placed: (pair.cover(source, placed[0]), placed[1] == figure), default=None)
        rival = _rival(pair, (source, figure), strangers, pair.cover(source, same[0]) if same else None)
        if rival:
            yield rival[0].differs("figure", figure.text, rival[1].text)
        elif same:
            kept += [] if figure.is_incidental else [((source, figure), same)]
            yield from _changed_bound(source, figure, *same)
        elif not figure.is_incidental and not (source.is_label and not figure.text[0].isdigit()):
            yield pair.lacks(source, "figure", figure.text)
    for (one, one_kept), (other, other_kept) in combinations(kept, 2):
        straight = len(one[0].words & one_kept[0].words) + len(other[0].words & other_kept[0].words)
        crossed = len(one[0].words & other_kept[0].words) + len(other[0].words & one_kept[0].words)
        if crossed >= straight + 2 and _dimension(one[1]) == _dimension(other[1]) and not one[1].equals(other[1]):
            yield other_kept[0].differs("figure", one[1].text, other[1].text)


def _rival(pair: Comparison, wanted: Placed, strangers: list[Placed], to_beat: float | None) -> Placed | None:
    """A figure that the clause does not have, in the place of one that it has."""
    source, figure = wanted
    if to_beat is None and not figure.is_incidental:
        rivals = [placed for placed in strangers if not placed[1].is_incidental and pair.cover(source, placed[0])]
    else:
        rivals = [
            (side, other)
            for side, other in strangers
            if (_dimension(other) == _dimension(figure) or other.text.startswith(f"{figure.text} ") or figure.bound)
            and pair.cover(source, side) > max(to_beat or 0, 0.2)
            and (figure.text != "several" or (other.number == "1" and side.words == source.words))
            and (other.number != "1" or not figure.is_incidental or pair.likeness(source, side) >= 0.5)
        ]
    return max(
        rivals,
        key=lambda rival: (_dimension(rival[1]) == _dimension(figure), pair.cover(source, rival[0])),
        default=None,
    )


def _dimension(figure: Figure) -> str:
    return parse_unit(quantity.unit if (quantity := figure.quantity) else "").dimension


def _changed_bound(source: Side, figure: Figure, side: Side, restated: Figure) -> Iterator[Difference]:
    # In other words, a bound may go unsaid or be spelt out. In a copy, it was changed on purpose.
    is_copy = side.words == source.words and len(side.words) > 2 and "exactly" not in (figure.bound, restated.bound)
    if figure.bound != restated.bound and (is_copy or (figure.bound and restated.bound)):
        yield side.differs("bound", *(f"{each.bound} {each.text}".strip() for each in (figure, restated)))
    elif figure.sign and restated.sign and figure.sign != restated.sign:
        yield side.differs("bound", f"{figure.sign} {figure.text}", f"{restated.sign} {restated.text}")
