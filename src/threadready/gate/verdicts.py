"""Judging each check and box."""

from functools import cached_property
from typing import Any, Literal, NamedTuple

from msgspec.structs import replace

from threadready.checklist import Box
from threadready.findings import Finding, Place
from threadready.gate.observation import Observation, runaway_error
from threadready.kinds.base import Case, Kind
from threadready.patterns import RunawayPatternError
from threadready.proposal import Check, Proposal
from threadready.repository.tree import NothingToJudgeError

State = Literal["passed", "blocked", "unverified"]


class Verdict(NamedTuple):
    """On one check or need. `facts` is None where it observed nothing."""

    kind: Kind
    case: Case
    facts: Any
    findings: list[Finding]
    state: State

    @property
    def holds(self) -> bool:
        """Whether it passes on the facts used, which may be only the recorded ones."""
        return not any(finding.stops_the_mail for finding in self.findings)

    @property
    def reason(self) -> str:
        """What holds, or the first thing that does not."""
        fault = next((finding for finding in self.findings if finding.stops_the_mail), None)
        return fault.message if fault else self.kind.summary(self.facts)


class BoxVerdict(NamedTuple):
    id: str
    title: str
    place: Place
    needs: list[Verdict]

    @property
    def holds(self) -> bool:
        return all(need.holds for need in self.needs)

    @property
    def state(self) -> State:
        states = {need.state for need in self.needs}
        return "blocked" if "blocked" in states else "unverified" if "unverified" in states else "passed"

    @property
    def reasons(self) -> list[str]:
        """Why it does not hold, each said once."""
        return list(dict.fromkeys(need.reason for need in self.needs if not need.holds))

    @property
    def findings(self) -> list[Finding]:
        return [finding for need in self.needs for finding in need.findings]


class Verdicts:
    def __init__(self, proposal: Proposal) -> None:
        self.proposal, self.observation = proposal, Observation(proposal)
        self.case = Case(
            papers=proposal,
            tree=self.observation.tree,
            commit=self.observation.commit,
            name="",
            locate=proposal.file.place,
            kinds=tuple(check.kind for check in proposal.checks),
            check_hashes=self.observation.check_hashes,
        )

    @cached_property
    def checks(self) -> dict[str, Verdict]:
        return {check.name: self._judge(check) for check in self.proposal.checks if not check.in_box}

    @cached_property
    def boxes(self) -> list[BoxVerdict]:
        checklist = self.proposal.checklist
        boxes = {
            name: BoxVerdict(name, box.title or name, self.case.locate("boxes", name), [])
            for name, box in checklist.boxes.items()
        }
        for check in self.proposal.checks:
            if check.in_box:
                boxes[check.name].needs.append(self._judge(check, checklist.boxes[check.name]))
        return list(boxes.values())

    @property
    def verdicts(self) -> list[Verdict]:
        return [*self.checks.values(), *(need for box in self.boxes for need in box.needs)]

    def _judge(self, check: Check, box: Box | None = None) -> Verdict:
        case = replace(self.case, name=check.name, locate=check.locate)
        case = replace(case, title=box.title, needs=box.needs) if box else case
        seen, source = self.observation.seen(check), self.observation.source
        try:
            if seen is None:
                message = "The repository is not at hand, and the lock has no facts for this."
                findings = [case.fault("unobserved", message, source.how_to_get if source else "")]
            elif seen.missing:
                raise NothingToJudgeError(*seen.missing)
            else:
                findings = list(check.kind.judge(seen.facts, case))
        except NothingToJudgeError as nothing:
            findings = [case.fault("nothing-to-judge", nothing.message, nothing.hint, nothing.key)]
        except RunawayPatternError as runaway:
            raise runaway_error(runaway, check.locate()) from None
        state: State = "unverified" if self.observation.is_recorded and check.kind.needs_implementation else "passed"
        if seen is not None and any(finding.stops_the_mail for finding in findings):
            state = "blocked"
        named = [replace(finding, proposal=self.proposal.id, check=check.name) for finding in findings]
        return Verdict(check.kind, case, seen.facts if seen else None, named, state)
