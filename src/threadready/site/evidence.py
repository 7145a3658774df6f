"""Evidence for its page: where each piece came from, its matrices, and its benchmarks against their budgets."""

import re
from collections.abc import Iterator
from itertools import product
from typing import Any, NamedTuple

from threadready.artifacts.model import BEST_TO_WORST, TestCase, count_tests
from threadready.evidence.budgets import Verdict, parse_budget
from threadready.evidence.chart import draw_chart
from threadready.evidence.currency import Evidence
from threadready.evidence.matrix import Cell, Matrix
from threadready.evidence.runs import Run
from threadready.gate.evidence import provenance
from threadready.kinds.benchmark import Benchmark
from threadready.kinds.tests import Tests
from threadready.site.links import svg_address
from threadready.site.view import View

LISTED_TESTS = 500
CHARTED_RUNS = 100


class Grid(NamedTuple):
    """The first axis runs down and the second across. `layers` has a grid's rows for each value of a third."""

    title: str
    corner: str
    columns: list[str]
    layers: dict[str, dict[str, list[Cell]]]
    reasons: list[str]


class Gauge(NamedTuple):
    """`bar` and `limit` are percentages of one scale, which starts at zero."""

    verdict: Verdict
    state: str
    bar: float = 0
    limit: float = 0
    is_floor: bool = False


class Exhibit(NamedTuple):
    """Evidence that does not count has no tests, runs or gauges, and its grids are pending."""

    evidence: Evidence
    grids: list[Grid]
    gauges: list[Gauge]
    runs: list[Run]
    tests: list[TestCase]

    @property
    def counts(self) -> dict[str, int]:
        return {name: count for name, count in count_tests(self.tests).items() if count and name != "tests"}

    @property
    def chart(self) -> str:
        return svg_address(draw_chart(self.evidence.name, self.runs[:CHARTED_RUNS]).encode())


def evidence_values(view: View) -> dict[str, Any]:
    exhibits = [_exhibit(view, evidence) for evidence in provenance(view.report)]
    return {"exhibits": exhibits, "listed_tests": LISTED_TESTS}


def _exhibit(view: View, evidence: Evidence) -> Exhibit:
    grids: list[Grid] = []
    verdicts: list[Verdict] = []
    runs = Benchmark(evidence=evidence.name).runs_in(evidence)
    titles = {box.id: box.title for box in view.report.boxes}
    for kind, case, *_ in view.report.verdicts:
        if isinstance(kind, Tests) and kind.evidence == evidence.name and (matrix := kind.matrix_in(evidence)):
            grids.append(_grid(titles.get(case.name, case.name), matrix))
        elif isinstance(kind, Benchmark) and kind.evidence == evidence.name:
            runs += kind.runs_in(evidence)
            verdicts += [verdict for _, verdict in kind.verdicts_in(evidence)] or _awaited(kind)
    tests = [test for artifact in evidence.artifacts.values() for test in artifact.tests or () if not evidence.fault]
    tests.sort(key=lambda test: -BEST_TO_WORST.index(test.outcome))
    return Exhibit(evidence, grids, [*map(_gauge, dict.fromkeys(verdicts))], [*dict.fromkeys(runs)], tests)


def _awaited(kind: Benchmark) -> Iterator[Verdict]:
    return (Verdict(subject, text, "") for subject, texts in kind.budgets.items() for text in texts)


def _grid(title: str, matrix: Matrix) -> Grid:
    (down, rows), (across, columns), *third = matrix.axes.items()
    cells = {tuple(cell.at.values()): cell for cell in matrix.cells}
    layers = {
        "".join(f"{third[0][0]}: {value}" for value in layer): {
            row: [cells[row, column, *layer] for column in columns] for row in rows
        }
        for layer in product(*(values for _, values in third))
    }
    reasons = [*dict.fromkeys(cell.reason for cell in matrix.cells if cell.reason)]
    return Grid(title, f"{down} / {across}", list(columns), layers, reasons)


def _gauge(verdict: Verdict) -> Gauge:
    if not (number := re.match(r"-?[\d,]*\.?\d+(?:e[+-]?\d+)?", verdict.measured)):
        return Gauge(verdict, "missing" if verdict.problem else "pending")
    budget, state = parse_budget(verdict.budget), "missed" if verdict.problem else "met"
    measured, limit = max(float(number[0].replace(",", "")), 0), max(float(budget.limit.amount), 0)
    scale = 90 / (max(measured, limit) or 1)
    return Gauge(verdict, state, round(measured * scale, 1), round(limit * scale, 1), budget.is_floor)
