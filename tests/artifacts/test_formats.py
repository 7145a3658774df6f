import csv
import gzip
import json
from contextlib import suppress
from pathlib import Path

import pytest
from artifact_files import GO, google, hyperfine, jmh, junit, pyperf, pytest_benchmark, read
from hypothesis import given, settings
from hypothesis import strategies as st

from threadready.artifacts import formats
from threadready.artifacts.model import Measurement, count_tests
from threadready.findings import InputError

SAMPLES = Path(__file__).parents[3] / "shared/samples/artifacts"
TRUTH = (
    list(csv.DictReader((SAMPLES / "TRUTH.tsv").read_text().splitlines(), delimiter="\t")) if SAMPLES.exists() else []
)


def summary(content):
    return [(run.name, None if run.failure else run.value, run.unit, run.count) for run in read(content).measurements]


@pytest.mark.parametrize("row", TRUTH, ids=lambda row: row["file"])
def test_real_files(row):
    artifact = formats.read_file(SAMPLES / row["file"], "sample")
    if row["tests"]:
        expected = {key: int(row[key]) for key in ("tests", "passed", "failed", "errored", "skipped") if row[key]}
        assert count_tests(artifact.tests).items() >= expected.items()
    else:
        [run] = [run for run in artifact.measurements if row["named_benchmark"] in (run.name, *run.aliases)]
        assert len(artifact.measurements) == int(row["benchmarks"])
        assert (run.value, run.unit) == (pytest.approx(float(row["value"]), rel=1e-12), row["unit"])


def test_pyperf_leaves_out_calibration_and_warm_ups():
    runs = [{"warmups": [[1, 99.0]]}, {"warmups": [[1, 99.0]], "values": [1, 2]}, {"values": [6]}]
    file = {"version": "1.0", "metadata": {"name": "alloc", "unit": "byte"}, "benchmarks": [{"runs": runs}]}
    assert summary(gzip.compress(json.dumps(file).encode())) == [("alloc", 2, "byte", 3)]


def test_pytest_benchmark_states_its_commit_and_may_lack_samples():
    artifact = read(pytest_benchmark("ABCDEF12", dirty=True, data=[0.1, "trimmed"]))
    [run] = artifact.measurements
    assert (artifact.commit, artifact.dirty) == ("abcdef12", True)
    assert (run.value, run.count, run.statistic("p99")) == (0.0015, 5, None)
    assert read(pytest_benchmark()).commit is None


@pytest.mark.parametrize("code", [1, None])
def test_a_failing_command_has_no_value(code):
    expected = [("works", 2, "second", 3), ("broken", None, "second", 1)]
    assert summary(hyperfine(works=([1, 2, 9], 0), broken=([0.1], code))) == expected


def test_jmh_names_hold_the_mode_and_parameters():
    sampled = jmh(
        "sample", "us/op", scorePercentiles={"99.0": 70, "99.9": 90}, rawDataHistogram=[[[[1, 150], [2, 50]]]]
    )
    runs = [jmh(params={"n": "8"}, rawData=[[10, 11], [39]]), sampled, jmh("avgt", "ms/op", score="NaN")]
    assert summary(runs) == [
        ("org.example.Codec.encode[thrpt,n=8]", 20, "ops/s", 3),
        ("org.example.Codec.encode[sample]", 20, "us/op", 200),
        ("org.example.Codec.encode[avgt]", None, "ms/op", None),
    ]
    first, second, _ = read(runs).measurements
    assert (first.higher_is_better, second.higher_is_better) == (True, False)
    assert (second.statistic("p99"), second.statistic("p99.9")) == (70, 90)


def test_google_benchmark_aggregates_are_no_samples():
    def row(name, time, **more):
        return {"name": name, "run_name": name, "real_time": time, "time_unit": "us", **more}

    file = google(
        *(row("a", time) for time in (1, 2, 9)),
        row("a", 0.1, aggregate_name="stddev"),
        row("only", 5, aggregate_name="median", repetitions=4),
        row("family", 7, aggregate_name="BigO"),
        row("bad", 0, error_occurred=True),
        row("skip", 0, skipped=True),
    )
    assert summary(file) == [("a", 2, "us", 3), ("only", 5, "us", 4), ("bad", None, "us", 1), ("skip", None, "us", 1)]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_go_repeats_packages_and_failures(newline):
    assert summary(GO.replace("\n", newline)) == [
        ("example.org/m/a BenchmarkAlloc-2", pytest.approx(34.1), "ns/op", 2),
        ("example.org/m/a BenchmarkNoisy-2", 25.55, "ns/op", 1),
        ("example.org/m/b BenchmarkAlloc-2", None, "ns/op", 1),
        ("example.org/m/b BenchmarkLate-2", None, "ns/op", None),
        ("example.org/m/b BenchmarkPanic-2", None, "ns/op", None),
    ]


def test_go_output_with_no_verdict_is_doubted():
    assert not read(GO).doubts
    assert "cut short" in read(GO.partition("PASS")[0]).doubts[0]


@pytest.mark.parametrize("bad", [float("nan"), float("inf")])
def test_a_run_with_a_sample_that_is_no_number_fails(bad):
    assert read(pyperf(a=[1, 2, 3, bad, 1])).measurements[0].failure


@settings(derandomize=True)
@given(st.lists(st.floats(1e-9, 1e9), min_size=2, max_size=50))
def test_statistics_agree_with_the_standard_library(samples):
    import statistics

    run = Measurement("a", "s", samples)
    assert run.statistic("p99") == pytest.approx(statistics.quantiles(samples, n=100, method="inclusive")[98])
    assert run.value == pytest.approx(statistics.median(samples))
    assert run.statistic("stddev") == pytest.approx(statistics.stdev(samples), abs=1e-5)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.xml", " \n", "is empty"),
        ("a.txt", "Build succeeded", "no format that is known"),
        ("a.json", pyperf(a=[1])[:-5], "cut short"),
        ("a.json", "{}", "holds no keys"),
        ("a.json", '{"p99": 90, "p99": 1}', "two values"),
        ("a.json", "[" * 100_000, "nested too deeply"),
        ("a.json", json.dumps(google()), "holds no benchmarks"),
        ("a.json", '{"results": [{"command": "a", "times": ["x"]}]}', "hyperfine results, but is not whole"),
        ("a.txt", GO[:75], "cut short"),
        ("a.toml", "a = ", "not valid TOML"),
        ("a.csv", "name,ms\n", "no rows"),
        ("a.csv", "name,p50,p99\na,1,2\nb,1", "cut short"),
        ("a.csv", "name,ms\na,1\nb,1,5\nc,2\n", "more cells"),
        ("a.gz", gzip.compress(b"<testsuite/>")[:-9], "cannot be unpacked"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_files_are_named_with_their_cause(name, content, cause):
    with pytest.raises(InputError, match=f"{name} .*{cause}"):
        read(content, name)


def test_compressed_input_has_a_limit(monkeypatch):
    monkeypatch.setattr(formats, "ARTIFACT_BYTES", 1000)
    with pytest.raises(InputError, match="unpacks to more than the limit"):
        read(gzip.compress(b" " * 1001))


SEEDS = [
    ("a", junit({"a": "failed", "b": "flaky"})),
    ("a", pyperf(a=[1.5, 2])),
    ("a", pytest_benchmark(data=[1, 2, 3, 4, 5])),
    ("a", hyperfine(a=([1], 0))),
    ("a", json.dumps([jmh(rawData=[[1]])])),
    ("a", json.dumps(google({"name": "a", "real_time": 1}))),
    ("a", GO),
    ("a.csv", 'Title\nname;p50 (ms)\n"a";1,5\n'),
    ("a.yml", "a: {b: 1.5}"),
    ("a.toml", "[a]\nb = 1.5"),
]


@settings(derandomize=True, max_examples=1000, deadline=None)
@given(
    st.sampled_from(SEEDS), st.integers(0, 400), st.integers(0, 12), st.text('019e.-,;"<>{}[]\n\0é null', max_size=5)
)
def test_a_damaged_file_is_read_or_refused(seed, at, cut, inserted):
    name, text = seed
    at %= len(text)
    with suppress(InputError):
        artifact = read(text[:at] + inserted + text[at + cut :], name)
        assert all(run.failure or run.value is not None for run in artifact.measurements or ())
        assert [artifact.tests, artifact.measurements, artifact.data].count(None) == 2


def test_a_go_package_that_did_not_build_is_a_failed_run():
    text = GO.partition("pkg: example.org/m/b")[0] + "FAIL\texample.org/m/c [build failed]\nFAIL\n"
    assert [name for name, value, *_ in summary(text) if value is None] == ["example.org/m/c [package]"]
