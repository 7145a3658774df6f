import pytest
from artifact_files import GO, hyperfine, jmh, junit, pyperf, pytest_benchmark, read

from threadready.evidence.readings import NoReadingError, read_one


def amount(name, content, selector, unit):
    return float(read_one({name: read(content, name)}, selector, unit).amount_in(unit))


@pytest.mark.parametrize(
    ("name", "content", "selector", "unit", "expected"),
    [
        ("a", pyperf(a=[0.001, 0.002, 0.009]), "a", "ms", 2),
        ("a", pyperf(a=[0.001, 0.002, 0.009]), "a.max", "ms", 9),
        ("a", pyperf(a=[0.001, 0.002, 0.009]), "mean", "ms", 4),
        ("a", pyperf(a=[1, 3], b=[4, 12]), "a:vs:b", "x", 4),
        ("a", pyperf(a=[1, 3], b=[5, 12]), "a.min:vs:b", "x", 5),
        ("a", [jmh(), jmh(params={"n": "2"}, score=5)], "encode[n=2]:vs:org.example.Codec.encode[thrpt]", "x", 0.25),
        ("a", pytest_benchmark(), "test_sort", "ops/s", 500),
        ("a", GO, "a.BenchmarkAlloc", "bytes", 64),
        ("a", GO, "a.BenchmarkAlloc", "allocations", None),
        ("a", GO, "a.BenchmarkAlloc", "allocs/op", 1),
        ("a", junit({"a": "passed", "b": "failed"}), "passed", "tests", 1),
        ("a.toml", "[medians_ms]\noverhead_50ms = 0.85\nblob_100_kib = 2", "medians_ms.overhead_50ms", "µs", 850),
        ("a.toml", "[medians_ms]\nblob_100_kib = 2", "medians_ms.blob_100_kib", "ms", 2),
        ("a.yml", "v1.2:\n  p50: 0.85 ms", "v1.2.p50", "ms", 0.85),
        ("a.json", {"a": {"unit": "s", "p50": 2, "count": 7}}, "a.median", "ms", 2000),
        ("a.json", {"a": {"unit": "s", "p50": 2, "count": 7}}, "a.count", "runs", 7),
        ("a.json", {"latencyMs": [1, 2, 9]}, "latency.p50", "ms", 2),
        ("a.json", {"latency_ms": {"min": 3}}, "latency_ms.min", "ms", 3),
        ("a.json", {"latency_ms_p99": 3}, "latency_ms_p99", "ms", 3),
        ("a.json", {"requests_per_second": 3}, "requests_per_second", "rps", 3),
        ("a.json", {"a": {"p50": 2}}, "a.p50@ms", "µs", 2000),
        (
            "a.json",
            [{"name": "a", "unit": "ms", "value": 1}, {"name": "b", "unit": "s", "value": 2}],
            "b.value",
            "s",
            2,
        ),
        ("a.json", {"runs": [{"ms": 4}, {"ms": 6}]}, "runs.1.ms", "ms", 6),
        ("a.csv", "store,run,time_ms\nfile,1,2\nfile,2,4\nmemory,1,9\n", "file.time.mean", "ms", 3),
        ("a.csv", "run,ms\na,2\nb,4\nTotal,6\n", "ms.max", "ms", 4),
        ("a.csv", "run,p50 （ms）\na,２.５\n", "a.p50", "ms", 2.5),
        ("a.csv", "store,rows,ms\nfile,10,2\nfile,1000,4\n", "file.1000.ms", "ms", 4),
        ("a.csv", "metric,ours\nlatency_ms,2\nsize_kb,4\n", "size_kb.ours", "B", 4000),
    ],
    ids=lambda value: str(value)[:24],
)
def test_selectors(name, content, selector, unit, expected):
    if expected is None:
        with pytest.raises(NoReadingError, match="no amount of"):
            amount(name, content, selector, unit)
    else:
        assert amount(name, content, selector, unit) == pytest.approx(expected)


@pytest.mark.parametrize(
    "text",
    [
        "name,p50 (ms),p99 (ms)\nmemory,0.5,2\nfile,1234.5,2000\n",
        "\ufeffName;P50 [ms];P99 [ms]\r\nMemory;0,5;2\r\nFile;1.234,5;2.000\r\n",
        "sep=;\nname;p50_ms;p99_ms\nmemory;0,5;2\nfile;1 234,5;2000",
        'Times,,\nDate,2027-01-02,\n,,\nname, p50_ms, p99_ms\n\nmemory, 0.5, 2\n file ,"1,234.5","2,000"\n,,\n',
        "name\tp50\tp99\nmemory\t500 µs\t2 ms\nfile\t1.2345 s\t2 s\n",
        ",p50_ms,p99_ms\nmemory,0.5,2\nfile,1.2345E+03,2000\n",
        "name,unit,p50,p99\nmemory,ms,0.5,2\nfile,s,1.2345,2\n",
    ],
)
def test_csv_as_people_save_it(text):
    keys = ("memory.p50", "file.p50", "file.p99")
    assert [amount("a.csv", text, key, "ms") for key in keys] == [0.5, 1234.5, 2000]


@pytest.mark.parametrize(
    ("name", "content", "selector", "cause"),
    [
        ("a", hyperfine(a=([1], 1)), "a", "does not count"),
        ("a", hyperfine(a=([1], 1)), "results.0.times.0", "nothing named"),
        ("a", hyperfine(a=([2], 0), b=([1], 1)), "a:vs:b", "does not count"),
        ("a", pytest_benchmark(), "test_sort.p99", "no p99"),
        ("a", pyperf(a=[1], b=[1]), "p50", "fits 2 benchmarks"),
        ("a", pyperf(a=[1]), "a@ms", "in second, not in ms"),
        ("a", pyperf("byte", a=[1]), "a", "no amount of ms"),
        ("a.json", {"a": 1}, "a", "in what unit"),
        ("a.json", {"latency_min": 1}, "latency_min", "in what unit"),
        ("a.json", {"a_ms": 1}, "a_ms.p99", "no p99"),
        ("a.json", {"a_ms": [1, 2]}, "a_ms", "holds 2 numbers"),
        ("a.json", {"a_ms": []}, "a_ms.max", "nothing named"),
        ("a.json", {"a_ms": float("nan")}, "a_ms", "no finite result"),
        ("a.json", {"a_ms": True}, "a_ms", "other than a number"),
        ("a.json", {"a_ms": None}, "a_ms", "other than a number"),
        ("a.json", {"a_ms": 1, "a_s": 2}, "a", "nothing named"),
        ("a.json", [{"ms": 1}, {"error": "timeout"}], "ms.max", "other than a number"),
        ("a.csv", "name,ms\na,1\nb,\n", "ms.max", "other than a number"),
        ("a.csv", "name,ms\na,7\nb,8\n", "1.ms", "nothing named"),
        ("a.csv", 'name,ms\na,"1,234"\n', "a.ms", "a.csv:2 has the number 1,234"),
        ("a.csv", "name;ms\na;1.234\n", "a.ms", "decimal or thousands"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_what_gives_no_reading(name, content, selector, cause):
    with pytest.raises(NoReadingError, match=cause):
        amount(name, content, selector, "ms")
