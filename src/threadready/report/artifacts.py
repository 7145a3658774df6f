"""What artifacts hold, for the terminal and as JSON."""

from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

from threadready.artifacts import keys
from threadready.artifacts.model import Artifact, MalformedError, Measurement, count_tests
from threadready.evidence.readings import NoReadingError, read_one
from threadready.evidence.runs import run_of
from threadready.findings import InputError, Place, counted
from threadready.report.findings import printable

_MOST_TESTS, _MOST_KEYS = 50, 500
_STATISTICS = ("min", "mean", "p90", "p99", "max", "stddev")


def selected(artifact: Artifact, path: str, selector: str) -> Artifact:
    """The one number that a figure with this selector would get."""
    try:
        reading = read_one({path: artifact}, selector)
    except NoReadingError as failure:
        raise InputError.at(Place(path), failure.message, failure.hint) from None
    return Artifact(
        artifact.format, measurements=[Measurement(selector, reading.unit, stated={"score": reading.number})]
    )


def _runs(artifact: Artifact) -> Iterator[Measurement]:
    yield from artifact.measurements or ()
    for name in islice(keys.names(artifact.data), _MOST_KEYS):
        try:
            yield from filter(None, [keys.find(artifact.data, name)])
        except MalformedError as failure:
            # Words are no fault in a data file. A number that reads two ways is, and has its line.
            if failure.line > 1:
                yield Measurement(name, None, error=f"line {failure.line} {failure.cause}")


def as_data(artifacts: Mapping[str, Artifact]) -> dict[str, Any]:
    """Several files count as one run. A benchmark that failed has no value."""
    data: dict[str, Any] = {}
    if reports := [artifact.tests for artifact in artifacts.values() if artifact.tests is not None]:
        data |= count_tests([test for tests in reports for test in tests])
    if len(reports) < len(artifacts):
        data["benchmarks"] = [_run_data(run) for artifact in artifacts.values() for run in _runs(artifact)]
    data["files"] = [
        {"path": path, "format": each.format, "commit": each.commit, "dirty": each.dirty, "doubts": each.doubts}
        for path, each in artifacts.items()
    ]
    return data


def _run_data(run: Measurement) -> dict[str, Any]:
    failure = run.failure
    return {
        "name": run.name,
        "value": None if failure else run.value,
        "unit": run.unit,
        "higher_is_better": run.higher_is_better,
        "samples": run.count,
        "error": failure,
        **{name: None if failure else run.statistic(name) for name in _STATISTICS},
    }


def as_lines(artifacts: Mapping[str, Artifact]) -> Iterator[str]:
    for path, artifact in artifacts.items():
        measured = f", measured at {artifact.commit[:7]}" if artifact.commit else ""
        lines = [f"{path}: {artifact.format}{measured}{', with uncommitted changes' * artifact.dirty}"]
        lines += _run_lines(artifact) if artifact.tests is None else _test_lines(artifact)
        lines += [f"  Not a whole run: {doubt}." for doubt in artifact.doubts]
        yield from map(printable, lines)


def _test_lines(artifact: Artifact) -> Iterator[str]:
    counts = count_tests(artifact.tests or ())
    flaky = f" ({counts['flaky']} only on a retry)" if counts["flaky"] else ""
    rest = ", ".join(f"{counts[name]} {name}" for name in ("failed", "errored", "skipped"))
    yield f"  {counted(counts['tests'], 'test')}: {counts['passed']} passed{flaky}, {rest}"
    troubled = [test for test in artifact.tests or () if test.outcome != "passed"]
    for test in sorted(troubled, key=lambda test: test.outcome == "skipped")[:_MOST_TESTS]:
        yield f"  {test.outcome:8} {test.id}  {' '.join(test.message.split())[:80]}".rstrip()
    if len(troubled) > _MOST_TESTS:
        yield f"  and {len(troubled) - _MOST_TESTS} more"


def _run_lines(artifact: Artifact) -> Iterator[str]:
    runs = [run_of(run.name, run) for run in _runs(artifact)]
    width = min(60, max((len(run.label) for run in runs), default=0))
    for run in runs:
        detail = run.failure or ", ".join(filter(None, (run.spread, f"n = {run.samples:,}" if run.spread else "")))
        yield f"  {run.label:{width}}  {run.result:>12}  {detail}".rstrip()
    if not runs:
        yield "  It holds no number that can be read. Add #KEY to see why one cannot."
