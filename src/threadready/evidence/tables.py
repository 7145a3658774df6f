"""Matrices, runs, budgets and provenance as Markdown. Whatever an artifact named stays text."""

import posixpath
import re
from collections.abc import Iterable, Sequence
from itertools import product
from urllib.parse import quote

from threadready.evidence.budgets import Verdict
from threadready.evidence.currency import Evidence
from threadready.evidence.matrix import Cell, Matrix
from threadready.evidence.runs import Run
from threadready.markdown.escape import escape

_STATES = {
    "passed": "✓ passed",
    "failed": "**✗ failed**",
    "errored": "**✗ errored**",
    "flaky": "**! flaky**",
    "missing": "**? missing**",
    "skipped": "**! skipped, no reason**",
}


def _table(header: Sequence[str], rows: Iterable[Sequence[str]], numeric: Sequence[int] = ()) -> str:
    rule = ["---:" if column in numeric else "---" for column in range(len(header))]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (header, rule, *rows))


def matrix_tables(matrix: Matrix) -> str:
    """The first axis runs down and the second across. Each value of a third has its own table."""
    if matrix.cells[0].state == "pending":
        axes = " by ".join(f"{axis} ({', '.join(values)})" for axis, values in matrix.axes.items())
        return f"{len(matrix.cells):,} cells are expected: {escape(axes)}."
    (down, rows), (across, columns), *third = matrix.axes.items()
    cells = {tuple(cell.at.values()): cell for cell in matrix.cells}
    reasons = list(dict.fromkeys(cell.reason for cell in matrix.cells if cell.reason))

    def shown(cell: Cell) -> str:
        return f"skipped ({reasons.index(cell.reason) + 1})" if cell.reason else _STATES[cell.state]

    blocks = []
    for layer in product(*(values for _, values in third)):
        blocks += [f"**{escape(axis)}: {escape(value)}**" for (axis, _), value in zip(third, layer, strict=True)]
        body = ([escape(row), *(shown(cells[row, column, *layer]) for column in columns)] for row in rows)
        blocks.append(_table([escape(f"{down} / {across}"), *map(escape, columns)], body))
    notes = "\n".join(f"{number}. Skipped: {escape(reason)}" for number, reason in enumerate(reasons, 1))
    return "\n\n".join(filter(None, (*blocks, notes)))


def runs_table(runs: list[Run]) -> str:
    def row(run: Run) -> list[str]:
        if run.failure:
            return [escape(run.label), "**✗ failed**", escape(run.failure), ""]
        return [escape(run.label), escape(run.result), escape(run.spread), f"{run.samples:,}" if run.samples else ""]

    medians = {run.is_median for run in runs}
    result = "Median or score" if len(medians) > 1 else "Median" if True in medians else "Result"
    return _table(["Benchmark", result, "Least to greatest", "Samples"], map(row, runs), (1, 2, 3))


def budgets_table(verdicts: list[Verdict]) -> str:
    def row(verdict: Verdict) -> list[str]:
        state = "✓ met" if not verdict.problem else "**✗ missed**" if verdict.measured else "**? not measured**"
        return [escape(verdict.subject), escape(verdict.budget), escape(verdict.measured), state]

    return _table(["Benchmark", "Budget", "Measured", "Verdict"], map(row, verdicts))


def relative_url(path: str, document_path: str) -> str:
    return quote(posixpath.relpath(f"/{path}", f"/{posixpath.dirname(document_path)}"))


def _file_links(evidence: Evidence, document_path: str) -> str:
    paths = list(evidence.artifacts)
    links = [f"[{escape(posixpath.basename(path))}]({relative_url(path, document_path)})" for path in paths[:3]]
    return ", ".join(links) + f" and {len(paths) - 3} more" * (len(paths) > 3)


def _run_link(url: str) -> str:
    return f"[run]({quote(url, safe='%/:?=&#+,;@~')})" if url.startswith(("https://", "http://")) else ""


def source_line(evidence: Evidence, document_path: str) -> str:
    """Where the numbers above it came from, or why there are none."""
    if evidence.fault or not (record := evidence.record):
        message = re.sub(r"`([^`]*)`", r"“\1”", evidence.fault.message) if evidence.fault else ""
        return f"**Pending.** {escape(message)}"
    details = ", ".join(filter(None, (escape(record.environment), escape(record.date), _run_link(record.run))))
    return f"{_file_links(evidence, document_path)}, measured at `{record.commit[:7]}` ({details})."


def provenance_table(all_evidence: list[Evidence], document_path: str) -> str:
    rows = ([escape(evidence.name), source_line(evidence, document_path)] for evidence in all_evidence)
    return _table(["Evidence", "Source"], rows)
