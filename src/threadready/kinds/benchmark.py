"""`benchmark`: the evidence is current, from the required environment, and within its budgets."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Annotated, Literal

from msgspec import Meta, field

from threadready.artifacts.model import Measurement
from threadready.evidence.budgets import Verdict, judge_budget, parse_budget, readings_for
from threadready.evidence.currency import Evidence
from threadready.evidence.readings import NoReadingError
from threadready.evidence.runs import Run, rows_of
from threadready.findings import Finding, counted, error
from threadready.kinds.base import Case
from threadready.kinds.measured import Measured, ReleaseContents
from threadready.load.yamlfile import SettingError
from threadready.repository.tree import NothingToJudgeError

BudgetText = Annotated[str, Meta(extra={"validate": parse_budget})]


class Benchmark(Measured, frozen=True, kw_only=True, tag="benchmark"):
    budgets: dict[str, tuple[BudgetText, ...]] = field(default_factory=dict)
    samples: Annotated[int, Meta(ge=0)] = 0
    better: Literal["higher", "lower"] | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        for subject in (subject for subject, budgets in self.budgets.items() if not budgets or not subject.strip()):
            raise SettingError(f"`{subject}` needs a name and a budget.", "Write `name: p99 < 60 ms`.", "budgets")

    def verdicts_in(self, evidence: Evidence) -> list[tuple[str, Verdict]]:
        """Each budget's key, and its verdict on each run. None where the evidence does not count."""
        higher = None if self.better is None else self.better == "higher"
        return [
            (subject, verdict)
            for subject, texts in ({} if evidence.fault else self.budgets).items()
            for text in texts
            for verdict in judge_budget(evidence.artifacts, subject, parse_budget(text), self.samples, higher)
        ]

    def runs_in(self, evidence: Evidence) -> list[Run]:
        """Every run, the failed and the unfavourable too. Of a data file, the values that the budgets name."""
        artifacts = {} if evidence.fault else evidence.artifacts
        runs = [(path, run) for path, artifact in artifacts.items() for run in artifact.measurements or ()]
        for path, artifact in artifacts.items():
            if artifact.data is not None:
                runs += [(path, run) for run in {run.name: run for run in self._values(evidence, path)}.values()]
        return rows_of(runs)

    def _values(self, evidence: Evidence, path: str) -> Iterator[Measurement]:
        for subject, texts in self.budgets.items():
            for budget in map(parse_budget, texts):
                for name in filter(None, (subject, budget.peer)):
                    with suppress(NoReadingError):
                        yield from (each.run for each in readings_for({path: evidence.artifacts[path]}, name, budget))

    def judge(self, facts: ReleaseContents, case: Case) -> Iterator[Finding]:
        evidence = self.appraised(facts, case)
        if evidence.fault:
            yield evidence.fault
        elif not self.budgets:
            yield from self._every_run_counts(evidence, case)
        for subject, verdict in self.verdicts_in(evidence):
            if verdict.problem:
                rule = "budget-missed" if verdict.measured else "budget-unmeasured"
                yield error(rule, case.locate("budgets", subject), verdict.problem, verdict.hint)

    def _every_run_counts(self, evidence: Evidence, case: Case) -> Iterator[Finding]:
        if not (runs := self.runs_in(evidence)):
            hint = "Name the values that matter under `budgets`."
            raise NothingToJudgeError(f"Evidence `{self.evidence}` holds no benchmark runs.", hint, "evidence")
        for run in runs:
            if run.failure or (run.samples or 0) < self.samples:
                cause = run.failure or f"it has fewer than {self.samples} samples"
                yield case.fault("run-failed", f"{run.label} does not count: {cause}.", "Measure it again.", "evidence")

    def summary(self, facts: ReleaseContents) -> str:
        budgets = sum(map(len, self.budgets.values()))
        return f"`{self.evidence}` is current" + f" and within {counted(budgets, 'budget')}" * bool(budgets)
