"""Remarks that take back the rules round them, such as "We do not follow these rules"."""

import re
from collections.abc import Iterator, Sequence

from threadready.clauses import lexicon
from threadready.clauses.comparison import Difference
from threadready.clauses.constitution import Clause
from threadready.clauses.matching import Sentence
from threadready.clauses.words import content_words, marks, plain

_RULES = r"(?:rule|invariant|principle|guarantee|promise|requirement|constraint|clause|commitment)"
_POINTER = re.compile(
    rf"\b(?:(?P<one>this {_RULES})|(?:these|the|the following|the above)(?: \w+)? {_RULES}s(?: above| below)?"
    r"|(?:these|the following|the above|this section|this list)"
    r"(?=\W*$|[,:;]| (?:is|are|was|were|may|can|should|do|will|\w+ly)\b))",
    re.I,
)
_SAID_OF_RULES = re.compile(
    r"\b(?:(?P<kept>follow(?:s|ed)?|enforced?|appl(?:y|ies)|holds?|guaranteed?|binding|implemented|honou?r(?:ed)?|met"
    r"|kept|obey(?:ed)?|promised?|required|mandatory|true|in force|uph[eo]ld)"
    r"|waived?|relax(?:ed)?|aspiration\w*|goals?|guidelines?|suggestions?|advisory|optional|best.effort|non-binding"
    r"|obsolete|outdated|superseded|withdrawn|rejected|dropped|abandoned|ignored?|suspended|negotiable)\b",
    re.I,
)
_DENIALS = lexicon.NEVER.firm - {"without"}
_SOFTENERS = lexicon.HEDGES - {"should", "ought"}
_ADVERBS = {word for mark in lexicon.LATITUDE | _DENIALS for word in mark.split()}
_ADVERBS |= {"only", "just", "mere", "merely", "longer", "still", "now", "currently", "strictly", "any"}
# "A change that does not follow these rules is rejected" upholds them.
_SUPPOSITION = re.compile(r"\b(?:that|which|who|if|when|where|unless|violat\w+|break\w*|breach\w*)\b", re.I)


def find_disclaimers(
    clauses: Sequence[Clause], sentences: list[Sentence]
) -> Iterator[tuple[Difference, list[Sentence]]]:
    """Each disclaimer that the constitution does not make itself, with the sentences that it covers."""
    for index, sentence in enumerate(sentences):
        text, is_heading = plain(sentence.text), sentence.block.shape == "heading"
        pointer = _POINTER.search(text) or (re.search(rf"{_RULES}s$", text, re.I) if is_heading else None)
        if not pointer or not (word := _disclaiming(text, pointer)):
            continue
        if any(len(sentence.words & clause.words) >= 0.8 * len(sentence.words) > 0 for clause in clauses):
            continue
        if is_heading or text.endswith(":"):
            covered = _introduced(sentence, sentences[index + 1 :])
        else:
            covered = sentences[max(0, index - 1) : index + 1] if pointer["one"] else sentences
        yield Difference("disclaimer", word, "", text, sentence.place()), covered


def _disclaiming(text: str, pointer: re.Match[str]) -> str:
    """The word by which a remark denies that the rules are kept, or says that they are given up."""
    found = list(marks(text))
    for verb in _SAID_OF_RULES.finditer(text):
        between = text[min(verb.end(), pointer.end()) : max(verb.start(), pointer.start())]
        is_of_the_rules = between and set(content_words(between)) <= _ADVERBS and not re.search("[,;:]", between)
        if not is_of_the_rules or _SUPPOSITION.search(text, 0, verb.start()):
            continue
        said = [mark.text for mark in found if mark.start < verb.start() or (verb["kept"] and mark.text in _SOFTENERS)]
        denials = [mark for mark in said if mark in _DENIALS or mark.startswith("not ")]
        if verb["kept"]:
            return next(iter(denials + [mark for mark in said if mark in _SOFTENERS]), "")
        return "" if denials else verb[0]
    return ""


def _introduced(opening: Sentence, rest: list[Sentence]) -> list[Sentence]:
    """What stands under a heading, or in the list after a lead-in."""
    for index, (_, block, *_) in enumerate(rest):
        if opening.block.shape == "heading":
            is_past = block.shape == "heading" and block.depth <= opening.block.depth
        else:
            is_past = rest[0].block.shape == "item" and block.shape != "item" and not block.depth
        if is_past:
            return rest[:index]
    return rest
