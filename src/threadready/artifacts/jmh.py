"""JMH's `-rf json`. The mode and the parameters are part of a benchmark's name."""

from typing import Any

from msgspec import Struct, convert

from threadready.artifacts.model import Artifact, Measurement

_PERCENTILES = {"0.0": "min", "50.0": "median", "100.0": "max"}


class _Metric(Struct, rename="camel"):
    score: float
    score_unit: str
    score_percentiles: dict[str, float] = {}
    raw_data: list[list[float]] = []
    raw_data_histogram: list[list[list[tuple[float, int]]]] = []


class _Benchmark(Struct, rename="camel"):
    benchmark: str
    mode: str
    primary_metric: _Metric
    params: dict[str, Any] = {}
    secondary_metrics: dict[str, _Metric] = {}


def read(content: Any) -> Artifact:
    # Not strict, because JMH writes NaN and the infinities as strings.
    benchmarks = convert(content, list[_Benchmark], strict=False)
    return Artifact("JMH", measurements=[_measurement(benchmark) for benchmark in benchmarks])


def _measurement(benchmark: _Benchmark) -> Measurement:
    params = [f"{key}={value}" for key, value in benchmark.params.items()]
    endings = [
        "",
        *(f"[{','.join(parts)}]" for parts in ([benchmark.mode], params, [benchmark.mode, *params]) if parts),
    ]
    path = benchmark.benchmark.split(".")
    stems = (path[-1], ".".join(path[-2:]), benchmark.benchmark)
    metric = benchmark.primary_metric
    stated = {_PERCENTILES.get(key, f"p{key.removesuffix('.0')}"): at for key, at in metric.score_percentiles.items()}
    allocated = [other for name, other in benchmark.secondary_metrics.items() if name.endswith("gc.alloc.rate.norm")]
    return Measurement(
        benchmark.benchmark + endings[-1],
        metric.score_unit,
        [sample for fork in metric.raw_data for sample in fork],
        {**stated, "score": metric.score, "mean": metric.score},
        sum(times for fork in metric.raw_data_histogram for iteration in fork for _, times in iteration) or None,
        aliases=tuple(stem + ending for stem in stems for ending in endings),
        others=tuple(Measurement("allocated", other.score_unit, stated={"score": other.score}) for other in allocated),
    )
