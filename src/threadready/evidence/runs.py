"""Every run of a benchmark as a row for tables and charts."""

from collections import Counter
from typing import NamedTuple

from threadready.artifacts.model import Measurement
from threadready.units import convert, parse_unit, readable_unit, show


class Run(NamedTuple):
    """`value`, `low` and `high` are in `unit`, and None where the run failed or the file has no spread."""

    label: str
    unit: str
    value: float | None
    low: float | None
    high: float | None
    samples: int | None
    failure: str | None
    is_median: bool = True

    @property
    def result(self) -> str:
        return "failed" if self.value is None else show(self.value, self.unit)

    @property
    def spread(self) -> str:
        if self.value is None or self.low is None or self.high is None or self.samples == 1:
            return ""
        unit = readable_unit(self.value, self.unit)
        return f"{show(self.low, self.unit, unit).removesuffix(unit).strip()} to {show(self.high, self.unit, unit)}"


def rows_of(runs: list[tuple[str, Measurement]]) -> list[Run]:
    """`runs` pairs each measurement with its file. A row has the shortest label that tells it from the others."""
    known = Counter(name for _, run in runs for name in {run.name, *run.aliases})
    rows = []
    for path, run in runs:
        labels = [name for name in (run.name, *run.aliases) if name and known[name] == 1 and _is_whole(name, run)]
        label = min(labels, key=len, default=f"{run.name} ({path.rpartition('/')[2]})")
        rows.append(run_of(label, run))
    return rows


def run_of(label: str, run: Measurement) -> Run:
    numbers = (None,) * 3 if run.failure else (run.value, run.statistic("min"), run.statistic("max"))
    return Run(label, run.unit or "", *numbers, run.count, run.failure, "score" not in run.stated)


def _is_whole(label: str, run: Measurement) -> bool:
    """A short label must not drop the parameters that say what was measured."""
    return all(mark in label for mark in "[=/" if mark in run.name.rpartition(" ")[2])


def comparable_groups(rows: list[Run]) -> list[list[Run]]:
    """The rows that can share an axis, each group converted to the unit that suits its largest value."""
    groups: list[list[Run]] = []
    for row in rows:
        fitting = (group for group in groups if parse_unit(group[0].unit).converts_to(parse_unit(row.unit)))
        if group := next(fitting, None):
            group.append(row)
        else:
            groups.append([row])
    return [_in_one_unit(group) for group in groups]


def _in_one_unit(group: list[Run]) -> list[Run]:
    def converted(row: Run, unit: str) -> Run:
        numbers = (
            None if at is None else float(convert(at, row.unit, unit) or 0) for at in (row.value, row.low, row.high)
        )
        return row._replace(unit=unit, value=next(numbers), low=next(numbers), high=next(numbers))

    first = group[0].unit
    largest = max((converted(row, first).value or 0 for row in group), key=abs)
    return [converted(row, readable_unit(largest, first)) for row in group]
