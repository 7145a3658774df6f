"""Each clause beside its restatement, for the constitution page."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from markupsafe import Markup, escape

from threadready.clauses.pairing import Pairing
from threadready.gate.changes import Change, drift
from threadready.gate.verdicts import Verdict
from threadready.kinds.restates import Restates
from threadready.repository.tree import NothingToJudgeError
from threadready.site.view import View


class Clause(NamedTuple):
    pairing: Pairing
    state: str
    original: Markup
    restatement: Markup


class Restated(NamedTuple):
    """One `restates` check. `clauses` is empty where it found nothing to compare."""

    verdict: Verdict
    clauses: list[Clause]
    drift: list[Change]


def restated(view: View) -> Iterator[Restated]:
    observation = view.report.observation
    moved = observation.pin and observation.head and observation.head.commit != observation.pin
    changes = list(drift(observation, observation.head)) if moved and observation.head else []
    for verdict in view.report.verdicts:
        if isinstance(verdict.kind, Restates):
            clauses, prefix = [], f"{verdict.case.name}: "
            with suppress(NothingToJudgeError):
                pairings = verdict.kind.pairings(verdict.facts, verdict.case) if verdict.facts else []
                clauses = [_clause(pairing) for pairing in pairings]
            own = (change for change in changes if change.subject.startswith(prefix))
            yield Restated(verdict, clauses, [one._replace(subject=one.subject.removeprefix(prefix)) for one in own])


def _clause(pairing: Pairing) -> Clause:
    state = "restated" if not pairing.waivers else "waived"
    if pairing.differences:
        state = "differs" if pairing.place else "missing"
    added = [each for each in pairing.differences if each.change in ("hedge", "negation")]
    theirs = [each.term for each in pairing.differences if each not in added and each.change != "clause"]
    ours = [each.term for each in added] + [each.instead for each in pairing.differences]
    original = pairing.prose if pairing.prose is not None else " ".join(f"`{term}`" for term in pairing.terms)
    # The label heads the card, so neither side need open with it.
    label = re.compile(rf"^{re.escape(pairing.label)}[.:] (?=.)")
    return Clause(
        pairing, state, _marked(label.sub("", original), theirs), _marked(label.sub("", pairing.restatement), ours)
    )


def _marked(text: str, terms: Iterable[str]) -> Markup:
    spellings = (r"\s*".join(map(re.escape, term.split())) for term in sorted(terms, key=len, reverse=True))
    pattern = "|".join(filter(None, spellings)) or "(?!)"
    pieces = re.split(rf"(?i)(?<!\w)({pattern})(?!\w)", text)
    html = "".join(
        f"<mark>{escape(piece)}</mark>" if index % 2 else escape(piece) for index, piece in enumerate(pieces)
    )
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", html))
