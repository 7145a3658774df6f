"""A restatement keeps each thing on its own side of "before", "never" and "only", and adds no way out."""

import re
from collections.abc import Iterator

from threadready.clauses import lexicon
from threadready.clauses.comparison import COPY, Comparison, Difference, Side
from threadready.clauses.lexicon import EVERY, MUST, NEGATIVE, NEVER, ONLY
from threadready.clauses.words import content_words, key, plain

_CONDITION = r"(?<!even )(?:if|when|while|where|provided|as long as|so long as|assuming|subject to|during|without)"
_QUALIFIER = re.compile(
    rf"(?<![\w-])(?=(?P<whole>(?:(?P<joint>and|or(?! (?:else|the|it)\b))|(?P<condition>{_CONDITION})"
    r"|(?:in|on|(?<=\w )for)(?! (?:this|our|order|short|addition|other)\b)) (?P<case>[^,]{1,200})))",
    re.I,
)
_AFTERTHOUGHT = re.compile(rf"(?!while)(?:but )?(?:only )?{_CONDITION} ", re.I)
_EXCLUDING = NEGATIVE | ONLY.firm | ONLY.loose | {"nor"}


def swapped_sides(pair: Comparison) -> Iterator[Difference]:
    """Two things change places across no "before", "only" or "rather than"."""
    ruled_out = _freed(pair) & frozenset().union(*(source.contrast for source in pair.source))
    for side in pair.restated:
        source = pair.nearest(side)
        is_reversed = side.contrast and ruled_out & side.sentence_words
        if is_reversed or side.order_against(source) < 0 or _is_refocused(side, source):
            yield side.differs("swap", "order")


def _is_refocused(side: Side, source: Side) -> bool:
    ours, theirs = (frozenset(each.phrase.focus.split()) for each in (side, source))
    return ours.isdisjoint(theirs) and bool(ours & source.words and theirs & side.words)


def _freed(pair: Comparison) -> frozenset[str]:
    """The words that the clause nowhere affirms, and the restatement nowhere denies."""
    affirmed = (side.affirmed for side in pair.source if not side.is_label)
    return pair.restated_words.difference(*affirmed, *(side.words - side.affirmed for side in pair.restated))


def escaped_terms(pair: Comparison) -> Iterator[Difference]:
    """What a prohibition lists is neither cut from its copy nor affirmed after it."""
    freed = _freed(pair)
    for source in (side for side in pair.source if side.said(NEVER.firm - {"without"})):
        home = pair.nearest(source)
        if not home.said(NEVER.firm) or not pair.follows(home, source):
            continue
        is_cut = home.words < source.words - (pair.restated_words - home.words)
        if is_cut and source.said(lexicon.OR) and home.phrase.force == tuple(source.said(lexicon.MARKS - lexicon.OR)):
            yield home.differs("item", "one of the prohibitions")
        for side in pair.restated[pair.restated.index(home) + 1 :]:
            if not freed & side.words & source.words or side.said(_EXCLUDING) or _goes_on(side):
                continue
            named = [term for term in side.phrase.identifiers if term in source.phrase.identifiers]
            if named or (pair.cover(side, source) >= 0.6 and side.words & home.words):
                term = named[0] if named else source.said(NEVER.firm)[0]
                yield side.differs("escape", term, f"{term} lifted")


def _goes_on(side: Side) -> bool:
    """Whether a phrase spells out the one before it, as after a colon, or says that the same goes for more."""
    before = side.origin.text.partition(side.text)[0] if side.origin else ""
    return before.rstrip().endswith(tuple(":()—–-")) or key("same") in side.words


def added_qualifiers(pair: Comparison) -> Iterator[Difference]:
    """A phrase that has all but repeated the clause goes on to no alternative or condition of its own."""
    for side in pair.restated:
        place = side.siblings.index(side)
        host = side.siblings[place - 1] if place and _AFTERTHOUGHT.match(side.text) else side
        source = pair.nearest(host)
        if not _repeats(pair, host, source):
            continue
        for match in _QUALIFIER.finditer(plain(side.text)):
            case = [word for word in map(key, content_words(match["case"])) if word in side.words]
            if case and (_widens if match["joint"] else _narrows)(pair, side, source, match, case):
                yield side.differs("qualifier", match["whole"].rstrip(". "))
                break


def _repeats(pair: Comparison, side: Side, source: Side) -> bool:
    """Where words of the clause are gone, new ones may be the author's for them, and so prove nothing."""
    is_prose = not side.is_label and bool(side.origin and side.origin.block.shape != "code")
    is_home = pair.nearest(source).sentence == side.sentence and len(source.words & side.words) > 1
    return is_prose and is_home and len(source.words & pair.restated_words) >= COPY * len(source.words)


def _widens(pair: Comparison, side: Side, source: Side, match: re.Match[str], case: list[str]) -> bool:
    """Whether an "or" offers a new choice, or an "and" adds to what "only" allows."""
    before = content_words(match.string[: match.start()])
    if not before or key(before[-1]) not in pair.source_words:
        return False
    gone = source.words - side.sentence_words
    new = set(case[:2]) - source.sentence_words
    if match["joint"].lower() == "and":
        return not gone and not new.isdisjoint(side.phrase.focus.split()) and bool(source.phrase.focus)
    is_list = side.said(EVERY.loose - {"per"}) or (side.said(NEVER.firm) and not side.said(lexicon.CONDITIONS))
    if is_list or len(side.said(lexicon.OR)) <= len(source.said_in_sentence(lexicon.OR)):
        return False
    is_either_duty = side.said(MUST.firm) and side.words <= pair.source_words and side.text.count(",") < 2
    return bool(is_either_duty or (new and (source.said(MUST.firm | ONLY.firm | EVERY.firm) or not gone)))


def _narrows(pair: Comparison, side: Side, source: Side, match: re.Match[str], case: list[str]) -> bool:
    """Whether an "if" or an "in" confines the rule to a case that the clause does not name."""
    new = set(case) - pair.source_words
    is_firm = bool(source.said(MUST.firm | lexicon.ABSOLUTES))
    is_copy = side.words - new == source.words
    if match["condition"]:
        gone = source.sentence_words - pair.restated_words
        return (is_firm or is_copy) and len(new) * 2 > len(set(case)) and len(new) > len(gone)
    is_stronger = len(side.said(EVERY.firm | EVERY.loose - {"per"})) > len(source.said(EVERY.firm | EVERY.loose))
    return is_firm and is_copy and new == set(case) and not is_stronger
