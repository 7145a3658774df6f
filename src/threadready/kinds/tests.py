"""`tests`: the evidence is current and green, every named test or cell ran, and each skip has a declared reason."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated

from msgspec import Meta

from threadready.artifacts.model import TestCase
from threadready.evidence.currency import Evidence, appraise
from threadready.evidence.matrix import Matrix, MatrixSettings, Skip, build_matrix, skip_reasons
from threadready.evidence.names import TestIndex, worst
from threadready.findings import Finding, Place, blocker, counted, did_you_mean, error, some
from threadready.kinds.base import Case, Words
from threadready.kinds.measured import Measured, ReleaseContents
from threadready.load.yamlfile import SettingError
from threadready.repository.tree import NothingToJudgeError

# For each state but passed: what it is called, and the next step.
_TROUBLES = {
    "failed": ("failed", "Mend the code or the test, and run the tests again."),
    "errored": ("ended in an error", "Mend the set-up or the test, and run the tests again."),
    "missing": ("did not run", "Run the whole suite, or correct the name."),
    "flaky": ("passed only on a retry", "Find the cause, and run the tests again."),
    "skipped": ("had no declared reason to be skipped", "Run it, or add it to `skips` with a reason."),
}


class Tests(Measured, frozen=True, kw_only=True, tag="tests"):
    tests: tuple[Words, ...] = ()
    matrix: MatrixSettings | None = None
    skips: tuple[Skip, ...] = ()
    min: Annotated[int, Meta(ge=1)] = 1

    def __post_init__(self) -> None:
        super().__post_init__()
        axes = self.matrix.axes if self.matrix else {}
        for axis, values in (pair for skip in self.skips for pair in skip.cell.items()):
            if axis not in axes:
                raise SettingError(f"A skip names `{axis}`, which is no axis.", did_you_mean(axis, axes), "skips")
            for value in (value for value in values if value not in axes[axis]):
                raise SettingError(f"The axis `{axis}` has no `{value}`.", did_you_mean(value, axes[axis]), "skips")

    def matrix_in(self, evidence: Evidence) -> Matrix | None:
        """Where the evidence does not count, every cell is `pending`."""
        if self.matrix is None:
            return None
        matrix = build_matrix(self.matrix, TestIndex([] if evidence.fault else _tests_of(evidence)), self.skips)
        pending = [cell._replace(state="pending") for cell in matrix.cells]
        return matrix._replace(cells=pending) if evidence.fault else matrix

    def judge(self, facts: ReleaseContents, case: Case) -> Iterator[Finding]:
        evidence = self.appraised(facts, case)
        if evidence.fault:
            yield evidence.fault
            return
        index = _index(evidence)
        found = list(_named_findings(index, self.tests, evidence.name, case.locate("tests")))
        told = {id(test) for name in self.tests for test in index.find(name)}
        if self.matrix:
            matrix = build_matrix(self.matrix, index, self.skips)
            told.update(id(test) for cell in matrix.cells for test in cell.tests)
            troubled = [(cell.state, cell.label) for cell in matrix.cells if not cell.holds]
            found += _grouped("cell", troubled, case.locate("matrix"))
            if not found and all(cell.state != "passed" for cell in matrix.cells):
                raise NothingToJudgeError("Every cell of the matrix was skipped.", "Run some.", "matrix")
        yield from found
        yield from self._others(index, told, case)

    def _excused(self, evidence: str, index: TestIndex) -> set[int]:
        """The tests whose skip this need declares. One reason serves every need on the same evidence."""
        if evidence != self.evidence or not self.skips:
            return set()
        cells = build_matrix(self.matrix, index, self.skips).cells if self.matrix else []
        return {*skip_reasons(index, self.skips), *(id(test) for cell in cells if cell.reason for test in cell.tests)}

    def _others(self, index: TestIndex, told: set[int], case: Case) -> Iterator[Finding]:
        excused = {
            key
            for kind in (self, *case.kinds)
            if isinstance(kind, Tests)
            for key in kind._excused(self.evidence, index)
        }
        troubled = [
            (test.outcome, f"`{test.name}`")
            for test in index.tests
            if test.outcome != "passed"
            and id(test) not in told
            and not (test.outcome == "skipped" and id(test) in excused)
        ]
        yield from _grouped("test", troubled, case.locate("evidence"))
        passed = sum(test.outcome == "passed" for test in index.tests)
        if passed < self.min and (self.min > 1 or not troubled):
            message = f"{counted(passed, 'test')} passed in `{self.evidence}`, and at least {self.min} must."
            yield case.fault("tests-too-few", message, "Run the whole suite.", "min")

    def summary(self, facts: ReleaseContents) -> str:
        return f"the {'matrix and ' * bool(self.matrix)}tests of `{self.evidence}` are green"


def backing_findings(name: str, tests: Iterable[str], case: Case, place: Place) -> Iterator[Finding]:
    """For a clause or a resolution: each of `tests` passed in the evidence `name`, at the pin.

    Evidence that is still to come only holds the mail back. Other tests in the report do not matter.
    """
    evidence = appraise(name, case.papers, case.tree, place)
    if fault := evidence.fault:
        yield fault if fault.rule == "evidence-unknown" else blocker(fault.rule, fault.place, fault.message, fault.hint)
        return
    try:
        yield from _named_findings(_index(evidence), tests, name, place)
    except NothingToJudgeError as nothing:
        yield error("nothing-to-judge", place, nothing.message, nothing.hint)


def _tests_of(evidence: Evidence) -> list[TestCase]:
    return [test for artifact in evidence.artifacts.values() for test in artifact.tests or ()]


def _index(evidence: Evidence) -> TestIndex:
    for path, artifact in evidence.artifacts.items():
        if artifact.tests is None:
            message = f"{path} is {artifact.format} and no test report."
            raise NothingToJudgeError(message, "Let this evidence name JUnit XML files alone.", "evidence")
    if tests := _tests_of(evidence):
        return TestIndex(tests)
    raise NothingToJudgeError(f"Evidence `{evidence.name}` holds no tests.", "Find why none was run.", "evidence")


def _named_findings(index: TestIndex, names: Iterable[str], evidence: str, place: Place) -> Iterator[Finding]:
    for name in names:
        if (state := worst(index.find(name))) == "passed":
            continue
        words, hint = ("was skipped", "Run it: a named test must pass.") if state == "skipped" else _TROUBLES[state]
        hint = did_you_mean(name, index.names, hint) if state == "missing" else hint
        yield error(f"test-{state}", place, f"`{name}` {words} in `{evidence}`.", hint)


def _grouped(noun: str, troubled: Sequence[tuple[str, str]], place: Place) -> Iterator[Finding]:
    for state, (words, hint) in _TROUBLES.items():
        if names := [name for its_state, name in troubled if its_state == state]:
            yield error(f"{noun}-{state}", place, f"{counted(len(names), noun)} {words}: {some(names, 4)}.", hint)
