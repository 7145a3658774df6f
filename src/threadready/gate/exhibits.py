"""The generated regions that show evidence."""

import posixpath
import re
from collections.abc import Callable, Mapping
from typing import TypeVar

from threadready.evidence import tables
from threadready.evidence.currency import Evidence
from threadready.findings import did_you_mean
from threadready.gate.evidence import provenance
from threadready.gate.verdicts import Verdicts
from threadready.kinds.benchmark import Benchmark
from threadready.kinds.tests import Tests
from threadready.markdown.document import Document, Region
from threadready.markdown.escape import escape
from threadready.repository.tree import NothingToJudgeError

Exhibit = tuple[str, Mapping[str, bytes]]
Shown = TypeVar("Shown", Tests, Benchmark)


def _needs(verdicts: Verdicts, region: Region, kind: type[Shown]) -> tuple[str, list[tuple[Shown, Evidence]]]:
    """The box or check that a region names, or the only one that fits, and its needs of this kind."""
    fitting: dict[str, list[tuple[Shown, Evidence]]] = {}
    for verdict in verdicts.verdicts:
        if isinstance(verdict.kind, kind) and getattr(verdict.kind, "matrix", True):
            evidence = verdict.kind.appraised(verdict.facts, verdict.case)
            fitting.setdefault(verdict.case.name, []).append((verdict.kind, evidence))
    name = " ".join(region.arguments) or (next(iter(fitting)) if len(fitting) == 1 else "")
    if name not in fitting:
        what = "matrix" if kind is Tests else "benchmark"
        message = f"No box or check `{name}` has a {what}." if name else f"Say whose {what} this region shows."
        raise NothingToJudgeError(message, did_you_mean(name, fitting))
    return name, fitting[name]


def _matrix(verdicts: Verdicts, document: Document, region: Region) -> Exhibit:
    blocks = []
    for kind, evidence in _needs(verdicts, region, Tests)[1]:
        if matrix := kind.matrix_in(evidence):
            blocks += [tables.matrix_tables(matrix), tables.source_line(evidence, document.path)]
    return _set_apart(blocks), {}


def _benchmark(verdicts: Verdicts, document: Document, region: Region) -> Exhibit:
    blocks = []
    for kind, evidence in _needs(verdicts, region, Benchmark)[1]:
        runs, budgets = kind.runs_in(evidence), [verdict for _, verdict in kind.verdicts_in(evidence)]
        blocks += [tables.runs_table(runs)] * bool(runs) + [tables.budgets_table(budgets)] * bool(budgets)
        blocks.append(tables.source_line(evidence, document.path))
    return _set_apart(blocks), {}


def _chart(verdicts: Verdicts, document: Document, region: Region) -> Exhibit:
    from threadready.evidence.chart import draw_chart

    name, needs = _needs(verdicts, region, Benchmark)
    runs = list(dict.fromkeys(run for kind, evidence in needs for run in kind.runs_in(evidence)))
    lines = list(dict.fromkeys(tables.source_line(evidence, document.path) for _, evidence in needs))
    if not runs or any(evidence.fault for _, evidence in needs):
        return _set_apart(lines), {}
    # The box's title is a claim, which a chart of a missed budget must not repeat.
    title = f"Every run in {', '.join(dict.fromkeys(evidence.name for _, evidence in needs))}"
    path = f"{posixpath.splitext(document.path)[0]}.{re.sub(r'[^A-Za-z0-9_-]+', '-', name)}.chart.svg"
    described = escape("Bar chart. " + "; ".join(f"{run.label}: {run.result}" for run in runs[:8]))
    picture = f"![{described}]({tables.relative_url(path, document.path)})"
    return _set_apart([picture, *lines]), {path: draw_chart(title, runs).encode()}


def _evidence(verdicts: Verdicts, document: Document, region: Region) -> Exhibit:
    if not verdicts.proposal.evidence:
        return "The checklist names no evidence yet.", {}
    return _set_apart([tables.provenance_table(provenance(verdicts), document.path)]), {}


def _set_apart(blocks: list[str]) -> str:
    """Some renderers see a table only after a blank line, and would take the closing comment for one more row."""
    return "\n" + "\n\n".join(blocks) + "\n"


EXHIBITS: dict[str, Callable[[Verdicts, Document, Region], Exhibit]] = {
    "matrix": _matrix,
    "benchmark": _benchmark,
    "chart": _chart,
    "evidence": _evidence,
}
