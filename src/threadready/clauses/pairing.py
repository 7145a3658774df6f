"""Each clause beside its restatement, with what differs and what is waived: plain data for findings and pages."""

import re
from collections.abc import Sequence

from msgspec import Struct

from threadready.clauses.comparison import Difference
from threadready.clauses.constitution import Clause
from threadready.clauses.differences import find_differences
from threadready.clauses.disclaimers import find_disclaimers
from threadready.clauses.matching import Sentence, match_clauses, read_sentences
from threadready.clauses.settings import Backing, Waiver
from threadready.clauses.words import plain
from threadready.findings import Place
from threadready.markdown.document import Document, Section


class Pairing(Struct, frozen=True, kw_only=True):
    """All text is plain. `place` is None and `restatement` empty where the section has no counterpart."""

    label: str
    terms: list[str]
    restatement: str
    place: Place | None
    differences: list[Difference]
    """Those that no waiver covers."""
    waivers: list[Waiver]
    """Those that cover a difference."""
    backed_by: list[Backing]
    prose: str | None = None
    source: Place | None = None
    """With `prose`, known only where the repository is at hand. Its path is the implementation's."""


def pair_clauses(
    clauses: Sequence[Clause],
    document: Document,
    section: Section,
    waivers: Sequence[Waiver] = (),
    backings: Sequence[Backing] = (),
) -> list[Pairing]:
    labels = [clause.label for clause in clauses]
    waived = [(labels_named(waiver.clause, labels), waiver) for waiver in waivers]
    backed = [(labels_named(backing.clause, labels), backing) for backing in backings]
    written = read_sentences(document, section)
    disclaimers = [(each, set(map(id, covered))) for each, covered in find_disclaimers(clauses, written)]
    pairings = []
    for clause, sentences in zip(clauses, match_clauses(clauses, written), strict=True):
        differences = find_differences(clause, sentences)
        differences += [each for each, covered in disclaimers if not covered.isdisjoint(map(id, sentences))]
        own = [waiver for named, waiver in waived if named == [clause.label]]
        pairing = Pairing(
            label=clause.label,
            terms=clause.terms,
            restatement=_joined(sentences),
            place=sentences[0].place() if sentences else None,
            differences=[each for each in differences if not any(_covers(waiver, each) for waiver in own)],
            waivers=[waiver for waiver in own if any(_covers(waiver, each) for each in differences)],
            backed_by=[backing for named, backing in backed if named == [clause.label]],
        )
        pairings.append(pairing)
    return pairings


def labels_named(name: str, labels: Sequence[str]) -> list[str]:
    """The label with these words, or else those that open with them or that they carry on."""
    wanted = _words(name)
    spelt = [(label, _words(label)) for label in labels if wanted]
    return [label for label, words in spelt if words == wanted] or [
        label
        for label, words in spelt
        if words[: len(wanted)] == wanted or (label.endswith("…") and wanted[: len(words)] == words)
    ]


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


def _covers(waiver: Waiver, difference: Difference) -> bool:
    if waiver.term is None:
        return True
    wanted, term = ("".join(text.replace("`", "").casefold().split()) for text in (waiver.term, difference.waivable_as))
    is_bare_number = difference.change == "figure" and wanted == difference.waivable_as.partition(" ")[0]
    return difference.change != "clause" and (wanted == term or is_bare_number)


def _joined(sentences: list[Sentence]) -> str:
    texts = (plain(sentence.text) for sentence in sentences)
    return " ".join(text if text.endswith(tuple(".!?:;")) else f"{text}." for text in texts)
