"""Which register entries a message touches, judged by the telling words that they share."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from math import sqrt
from typing import NamedTuple

from Stemmer import Stemmer

from threadready.mail.wrap import URL

_MIN_SCORE = 0.75
_RUNNER_UP = 0.75
_STRESSED_WEIGHT = 0.55
_PASSING_WEIGHT = 0.22
_WORDS_SHOWN = 6

_WORD = re.compile(r"[^\W_]{2,}+(?:['’]\w+)?")
_SECTION = re.compile(r"(?:§|\bsection)\s?(\d+(?:\.\d+)*)", re.I)
_COMMON = frozenset(
    """about above actually after again against agree all already also always am an and another any anyone anything are
    around as ask at back be because been before being best better between bit both but by can cannot case cheers come
    could did do does doing done down each either else enough etc even ever every few find first for from get give go
    going good got great had happen happens has have having he hello her here hi him his how however idea if in indeed
    instead interesting into is it its itself just keep know let like likely little look looks lot make makes many may
    maybe me mean might more most much must my need needs new nice no nor not nothing now of off on once one only or
    other our out over own people perhaps please point project
    proposal propose proposed put question questions quite rather re
    really regards right said same say see seem seems sense shall she should since so some someone something sorry still
    such sure take than thank thanks that the their them then there these they thing things think this those though
    thought through to too two under until up us use used using very via want was way we well were what when where
    whether which while who whole why will with within without wonder work would yes yet you your""".split()  # noqa: SIM905
)
_stem = Stemmer("english").stemWord


class Subject(NamedTuple):
    """What may be matched of a register entry. `question` includes its topics."""

    id: str
    question: str
    answer: str
    sections: Sequence[str] = ()


class Suggestion(NamedTuple):
    """`entry` is None for a point that the register lacks. `words` are the sender's, from the `quote`."""

    entry: str | None
    words: list[str]
    quote: str


def _stems(text: str) -> Iterator[tuple[str, str]]:
    """The stem of each telling word, and of each pair of them, with the words as written."""
    text = URL.sub(" ", text)
    before = None
    for word in _WORD.finditer(text):
        plain, _, ending = word[0].casefold().replace("’", "'").partition("'")
        if plain in _COMMON or ending == "t" or len(plain) > 40:
            continue
        yield _stem(plain), word[0]
        if before and text[before.end() : word.start()] in (" ", "-", "_"):
            yield f"{_stem(before[0].casefold())} {_stem(plain)}", text[before.start() : word.end()]
        before = word


def _terms(text: str) -> dict[str, str]:
    return dict(reversed(list(_stems(text))))


def _telling_words(text: str) -> int:
    return sum(" " not in term for term in _terms(text))


def _prominence(subject: Subject) -> dict[str, float]:
    """An entry is about its question first, then about the names, phrases and repeated words of its answer."""
    stems = list(_stems(subject.answer))
    counts = Counter(term for term, _ in stems)
    stressed = {term for term, word in stems if counts[term] > 1 or " " in term or not word[1:].islower()}
    in_answer = {term: _STRESSED_WEIGHT if term in stressed else _PASSING_WEIGHT for term in counts}
    return in_answer | dict.fromkeys(_terms(subject.question), 1.0)


class Matcher:
    def __init__(self, subjects: Sequence[Subject], background: Iterable[str]) -> None:
        """A word tells little if it is in many entries, or all over the `background`: the document's sections."""
        self.subjects = subjects
        entries = [_prominence(subject) for subject in subjects]
        sections = [_terms(text) for text in background]
        in_sections = Counter(term for section in sections for term in section)
        spread: dict[str, float] = defaultdict(float)
        for entry in entries:
            for term, weight in entry.items():
                spread[term] += weight
        self.weights = [
            {
                term: weight * sqrt(weight / spread[term]) * (1 - in_sections[term] / (len(sections) + 8))
                for term, weight in entry.items()
            }
            for entry in entries
        ]

    def suggest(self, paragraphs: Sequence[str]) -> list[Suggestion]:
        """The entries touched, best first, then the points that touch none."""
        found = [(paragraph, self._matches(paragraph)) for paragraph in paragraphs]
        if not any(matches for _, matches in found):
            whole = " ".join(paragraphs)
            found = [(whole, matches)] if (matches := self._matches(whole)) else found
        best: dict[str | None, Suggestion] = {}
        for _, suggestion in sorted((match for _, matches in found for match in matches), key=lambda match: -match[0]):
            best.setdefault(suggestion.entry, suggestion)
        unmatched = [paragraph for paragraph, matches in found if not matches]
        points = [paragraph for paragraph in unmatched if _questions(paragraph)]
        if not points and not best:
            points = [paragraph for paragraph in unmatched if _telling_words(paragraph) >= 4][:1]
        return [*best.values(), *(Suggestion(None, [], " ".join(_questions(point)) or point) for point in points)]

    def _matches(self, paragraph: str) -> list[tuple[float, Suggestion]]:
        terms = _terms(paragraph)
        cited = {match[1]: match[0] for match in _SECTION.finditer(paragraph)}
        names = set(re.findall(r"\w+(?:-\w+)*", paragraph))
        # A long paragraph shares more words by chance.
        scale = (10 / max(len(terms), 6)) ** 0.3
        scored = []
        for subject, weights in zip(self.subjects, self.weights, strict=True):
            shared = {word: weights[term] for term, word in terms.items() if term in weights}
            shared |= {cited[section]: _STRESSED_WEIGHT for section in subject.sections if section in cited}
            words = sorted(shared, key=lambda word: -shared[word])[:_WORDS_SHOWN]
            score = scale * sum(shared[word] for word in words)
            if subject.id in names and not subject.id.isdigit():
                score, words = 100, [subject.id]
            if score >= _MIN_SCORE:
                scored.append((score, Suggestion(subject.id, _once_each(words), _most_telling(paragraph, words))))
        top = max((score for score, _ in scored), default=0)
        return [match for match in scored if match[0] >= _RUNNER_UP * top]


def _sentences(paragraph: str) -> list[str]:
    return re.split(r"(?<=[.?!])(?<!e\.g\.)(?<!i\.e\.)\s+", paragraph)


def _questions(paragraph: str) -> list[str]:
    return [sentence for sentence in _sentences(paragraph) if sentence.endswith("?") and _telling_words(sentence) >= 2]


def _most_telling(paragraph: str, words: list[str]) -> str:
    return max(
        _sentences(paragraph), key=lambda text: sum(1 / rank for rank, word in enumerate(words, 2) if word in text)
    )


def _once_each(words: list[str]) -> list[str]:
    return [word for word in words if not any(word != phrase and word in phrase for phrase in words)]
