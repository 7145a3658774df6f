"""pytest-benchmark's JSON. Times are in seconds, and a saved run has no samples unless asked."""

from typing import Any

from msgspec import Struct, convert

from threadready.artifacts.model import Artifact, Measurement, stated_commit


class _Stats(Struct):
    min: float
    max: float
    mean: float
    median: float
    stddev: float
    rounds: int
    data: list[Any] = []


class _Benchmark(Struct):
    name: str
    stats: _Stats
    fullname: str = ""


class _Commit(Struct, frozen=True):
    id: Any = None
    dirty: bool = False


class _File(Struct):
    benchmarks: list[_Benchmark]
    commit_info: _Commit = _Commit()


def read(content: Any) -> Artifact:
    file = convert(content, _File)
    names = [benchmark.name for benchmark in file.benchmarks]
    unique = len(set(names)) == len(names)
    return Artifact(
        "pytest-benchmark",
        measurements=[_measurement(benchmark, unique) for benchmark in file.benchmarks],
        commit=stated_commit(file.commit_info.id),
        dirty=file.commit_info.dirty,
    )


def _measurement(benchmark: _Benchmark, unique: bool) -> Measurement:
    stats = benchmark.stats
    rate = Measurement("ops", "ops/s", stated={"score": 1 / stats.mean}) if stats.mean > 0 else None
    return Measurement(
        benchmark.name if unique else benchmark.fullname or benchmark.name,
        "second",
        # Samples that were trimmed to save space would give other percentiles than the run's.
        convert(stats.data, list[float]) if len(stats.data) == stats.rounds else [],
        {name: getattr(stats, name) for name in ("min", "max", "mean", "median", "stddev")},
        stats.rounds,
        aliases=(benchmark.fullname, benchmark.name, benchmark.name.partition("[")[0]),
        others=(rate,) if rate else (),
    )
