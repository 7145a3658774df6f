"""Google Benchmark's JSON: a row for each repetition, then rows of aggregates."""

from typing import Any

from msgspec import Struct, convert

from threadready.artifacts.model import Artifact, Measurement


class _Row(Struct):
    name: str
    run_name: str = ""
    aggregate_name: str = ""
    repetitions: int = 0
    real_time: float = float("nan")
    time_unit: str = "ns"
    bytes_per_second: float | None = None
    items_per_second: float | None = None
    error_occurred: bool = False
    skipped: bool = False


class _File(Struct):
    benchmarks: list[_Row]


def read(content: Any) -> Artifact:
    runs: dict[str, list[_Row]] = {}
    for row in convert(content, _File).benchmarks:
        # A fitted complexity belongs to a family of benchmarks, and is no measurement.
        if row.aggregate_name not in ("BigO", "RMS"):
            runs.setdefault(row.run_name or row.name, []).append(row)
    return Artifact("Google Benchmark", measurements=[_measurement(name, rows) for name, rows in runs.items()])


def _measurement(name: str, rows: list[_Row]) -> Measurement:
    error = None
    if any(row.error_occurred or row.skipped for row in rows):
        error = "it reported an error" if any(row.error_occurred for row in rows) else "it was skipped"
    rates = {"bytes_per_second": "B/s", "items_per_second": "items/s"}
    others = [Measurement(key, unit, *_numbers(rows, key)) for key, unit in rates.items() if getattr(rows[0], key)]
    aliases = (name.partition("/")[0],)
    return Measurement(name, rows[0].time_unit, *_numbers(rows, "real_time"), error, aliases, tuple(others))


def _numbers(rows: list[_Row], key: str) -> tuple[list[float], dict[str, float], int | None]:
    found = [(row.aggregate_name, number) for row in rows if (number := getattr(row, key)) is not None]
    samples = [number for aggregate, number in found if not aggregate]
    return samples, {aggregate: number for aggregate, number in found if aggregate}, rows[0].repetitions or None
