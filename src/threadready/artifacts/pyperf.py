"""pyperf's JSON. Its own loader is slow to import, and the format is small."""

from typing import Any

from msgspec import Struct, convert

from threadready.artifacts.model import Artifact, Measurement, stated_commit


class _Metadata(Struct, frozen=True):
    name: str = ""
    unit: str = ""
    commit_id: Any = None


class _Run(Struct):
    """Warm-ups are under another key, and a calibration run has no values."""

    values: list[float] = []


class _Benchmark(Struct):
    runs: list[_Run]
    metadata: _Metadata = _Metadata()


class _File(Struct):
    benchmarks: list[_Benchmark]
    metadata: _Metadata = _Metadata()


def read(content: Any) -> Artifact:
    file = convert(content, _File)
    measurements = [
        Measurement(
            benchmark.metadata.name or file.metadata.name,
            benchmark.metadata.unit or file.metadata.unit or "second",
            [value for run in benchmark.runs for value in run.values],
        )
        for benchmark in file.benchmarks
    ]
    return Artifact("pyperf", measurements=measurements, commit=stated_commit(file.metadata.commit_id))
