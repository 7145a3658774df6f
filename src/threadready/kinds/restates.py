"""`restates`: each clause of a constitution has a counterpart in a section, with its terms and its force."""

from collections.abc import Iterator

from msgspec import Struct, structs

from threadready.clauses.comparison import Difference
from threadready.clauses.constitution import Clause, Written, read_clauses
from threadready.clauses.pairing import Pairing, labels_named, pair_clauses
from threadready.clauses.settings import Backing, Waiver
from threadready.findings import Finding, Place, counted, did_you_mean, error, some
from threadready.kinds.base import Case, Kind, Words
from threadready.kinds.tests import backing_findings
from threadready.markdown.document import Document
from threadready.repository.tree import NothingToJudgeError, Tree

MOST_CLAUSES = 500
MOST_BYTES = 128 << 10
_QUOTED_WORDS = 12


class Constitution(Struct, frozen=True):
    """Sorted by label, so that their order in the implementation is no fact."""

    clauses: list[Clause]


class Restates(Kind, frozen=True, kw_only=True, tag="restates"):
    section: Words
    source: Words
    waive: tuple[Waiver, ...] = ()
    backed_by: tuple[Backing, ...] = ()

    Facts = Constitution
    observed_settings = ("source",)

    @property
    def path(self) -> str:
        return self.source.partition("#")[0].strip()

    def written(self, tree: Tree) -> list[Written]:
        document = Document(self.path, tree.read(self.path, "source"))
        heading = self.source.partition("#")[2].strip("# ")
        sections = document.find_sections(heading) if heading else []
        if heading and not sections:
            hint = did_you_mean(heading, [each.text for each in document.outline.headings])
            raise NothingToJudgeError(f"{self.path} has no heading “{heading}”.", hint, "source")
        if len(sections) > 1:
            message = f"{counted(len(sections), 'heading')} of {self.path} open with “{heading}”."
            raise NothingToJudgeError(message, "Give more of the heading's words, or its id.", "source")
        _refuse_past(sections[0].end - sections[0].start if sections else len(document.data), self.source, "source")
        written = read_clauses(document, *sections)
        if not written:
            hint = "Name the heading above the rules. A clause is a list item, table row, sub-heading or paragraph."
            raise NothingToJudgeError(f"{self.source} holds no clause.", hint, "source")
        if len(written) > MOST_CLAUSES:
            message = f"{self.source} holds {len(written)} clauses, and the limit is {MOST_CLAUSES}."
            raise NothingToJudgeError(message, "Check it heading by heading.", "source")
        return written

    def observe(self, tree: Tree) -> Constitution:
        return Constitution(sorted((each.clause for each in self.written(tree)), key=lambda clause: clause.label))

    def gist(self, facts: Constitution) -> dict[str, str]:
        return {clause.label: " ".join([*clause.terms, f"({clause.hash})"]) for clause in facts.clauses}

    def prose(self, tree: Tree) -> dict[str, str]:
        return {each.clause.label: each.prose for each in self.written(tree)}

    def pairings(self, facts: Constitution, case: Case) -> list[Pairing]:
        """For a page: in the constitution's order and with its prose, or with no repository in the section's order."""
        pairings = self._pair(facts, case)
        if case.tree is None:
            return sorted(pairings, key=lambda pairing: (pairing.place is None, pairing.place))
        by_label = {pairing.label: pairing for pairing in pairings}
        return [
            structs.replace(by_label[each.clause.label], prose=each.prose, source=Place(self.path, each.line))
            for each in self.written(case.tree)
        ]

    def _pair(self, facts: Constitution, case: Case) -> list[Pairing]:
        document, section = case.section(self.section)
        _refuse_past(section.end - section.start, f"Section `{self.section}`", "section")
        return pair_clauses(facts.clauses, document, section, self.waive, self.backed_by)

    def judge(self, facts: Constitution, case: Case) -> Iterator[Finding]:
        document, section = case.section(self.section)
        pairings = self._pair(facts, case)
        if not any(pairing.differences or (pairing.place and not _is_waived(pairing)) for pairing in pairings):
            raise NothingToJudgeError(f"No clause of {self.source} is left to judge.", "Waive fewer.", "waive")
        heading = document.place(section.start)
        findings = (self._finding(pairing, each, heading) for pairing in pairings for each in pairing.differences)
        # One disclaimer may cover many clauses.
        yield from sorted(dict.fromkeys(findings), key=lambda finding: finding.line)
        yield from self._idle_waivers(pairings, case)
        yield from self._backings(pairings, case)

    def _finding(self, pairing: Pairing, difference: Difference, heading: Place) -> Finding:
        if difference.change == "disclaimer":
            message = f"{_quoted(difference.quote)} takes back what {self.path} lays down."
            return error(
                "hedge-added", difference.place or heading, message, "Remove it, or move it to another section."
            )
        rule, message, remedy = _explain(difference, f"“{pairing.label}” in {self.path}")
        term = "" if difference.change == "clause" else f" with `term: {difference.waivable_as}`"
        return error(rule, difference.place or heading, message, f"{remedy}, or `waive` it{term} and give a reason.")

    def _idle_waivers(self, pairings: list[Pairing], case: Case) -> Iterator[Finding]:
        for index, waiver in enumerate(self.waive):
            place = case.locate("waive", index)
            pairing = _named(waiver.clause, pairings, place)
            if isinstance(pairing, Finding):
                yield pairing
            elif waiver not in pairing.waivers:
                terms = [f"`{each.waivable_as}`" for each in pairing.differences if each.change != "clause"]
                what = f"`{waiver.term}` in " if waiver.term else ""
                hint = f"Remove it, or name a term that differs: {some(terms)}." if terms else "Remove it."
                yield error("waiver-idle", place, f"The waiver of {what}“{pairing.label}” waives nothing.", hint)

    def _backings(self, pairings: list[Pairing], case: Case) -> Iterator[Finding]:
        for index, backing in enumerate(self.backed_by):
            place = case.locate("backed_by", index)
            if isinstance(unknown := _named(backing.clause, pairings, place), Finding):
                yield unknown
            yield from backing_findings(backing.evidence, backing.tests, case, place)

    def summary(self, facts: Constitution) -> str:
        waivers = f", with {counted(len(self.waive), 'waiver')}" if self.waive else ""
        return f"{counted(len(facts.clauses), 'clause')} of {self.path} restated{waivers}"


def _refuse_past(size: int, what: str, key: str) -> None:
    if size > MOST_BYTES:
        message = f"{what} is longer than the limit of {MOST_BYTES >> 10} KiB."
        raise NothingToJudgeError(message, "Check it heading by heading.", key)


def _is_waived(pairing: Pairing) -> bool:
    return any(waiver.term is None for waiver in pairing.waivers)


def _named(name: str, pairings: list[Pairing], place: Place) -> Pairing | Finding:
    by_label = {pairing.label: pairing for pairing in pairings}
    labels = labels_named(name, list(by_label))
    if len(labels) == 1:
        return by_label[labels[0]]
    if labels:
        return error("clause-unknown", place, f"“{name}” could be any of: {some(labels)}.", "Give more of its words.")
    return error("clause-unknown", place, f"No clause is called “{name}”.", did_you_mean(name, by_label))


def _quoted(text: str) -> str:
    words = text.split()
    return f"“{' '.join(words[:_QUOTED_WORDS])}{'…' * (len(words) > _QUOTED_WORDS)}”"


def _explain(difference: Difference, clause: str) -> tuple[str, str, str]:
    """The rule, the message and the remedy."""
    term, instead = difference.term, difference.instead
    here = _quoted(difference.quote) if difference.quote else "its restatement"
    match difference.change:
        case "clause":
            return "clause-missing", f"{clause} is not restated here.", "Add it, with its label or its key words"
        case "item":
            return "clause-missing", f"Nothing here restates {term} of {clause}.", "Add it"
        case "hedge":
            return "hedge-added", f"{clause} does not say “{term}”, and {here} does.", "Remove the hedge"
        case "qualifier":
            return "hedge-added", f"{clause} does not say {_quoted(term)}, which this adds.", "Remove it"
        case "swap":
            return (
                "sense-flipped",
                f"{here} puts things the other way round from {clause}.",
                "Say what the clause says",
            )
        case "escape":
            return "sense-flipped", f"{here} allows what {clause} forbids.", "Say what the clause says"
        case "negation":
            return "sense-flipped", f"“{term}” in {here} turns round {clause}.", "Say what the clause says"
        case "force":
            return "force-lost", f"{clause} says “{term}”, and {here} does not.", "Put it back in any words as strong"
        case _ if instead:
            rule = "sense-flipped" if difference.change == "bound" else "term-changed"
            return rule, f"{clause} has `{term}` where this has `{instead}`.", "Correct it"
        case _:
            return "term-lost", f"{clause} has `{term}`, which its restatement leaves out.", "Add it"
