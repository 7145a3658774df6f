"""Small artifacts in the shapes that the real tools write."""

import json
from xml.sax.saxutils import quoteattr

from threadready.artifacts.formats import read_artifact

_CHILDREN = {"passed": "", "failed": "<failure/>", "errored": "<error/>", "skipped": "<skipped/>"}
_CHILDREN["flaky"] = "<flakyFailure/>"


def read(content, name="artifact"):
    text = content if isinstance(content, str | bytes) else json.dumps(content)
    return read_artifact(text.encode() if isinstance(text, str) else text, name)


def junit(outcomes):
    """A report from a map of `owner::name` or `name` to its outcome."""
    cases = []
    for test, outcome in outcomes.items():
        owner, _, name = test.rpartition("::")
        attributes = f"classname={quoteattr(owner or 'tests.test_store')} name={quoteattr(name)}"
        cases.append(f"<testcase {attributes}>{_CHILDREN[outcome]}</testcase>")
    return f'<testsuites><testsuite name="pytest">{"".join(cases)}</testsuite></testsuites>'


def pyperf(unit="second", **samples):
    benchmarks = [{"metadata": {"name": name}, "runs": [{"values": values}]} for name, values in samples.items()]
    return json.dumps({"version": "1.0", "metadata": {"unit": unit}, "benchmarks": benchmarks})


def hyperfine(**commands):
    """Each command has its times and its exit code."""
    rows = [{"command": name, "times": at, "exit_codes": [code] * len(at)} for name, (at, code) in commands.items()]
    return json.dumps({"results": rows})


def pytest_benchmark(commit="unversioned", dirty=False, **stats):
    stats = {"min": 0.001, "max": 0.004, "mean": 0.002, "median": 0.0015, "stddev": 0.001, "rounds": 5, **stats}
    benchmarks = [{"name": "test_sort[100]", "fullname": "test_bench.py::test_sort[100]", "stats": stats}]
    return json.dumps({"machine_info": {}, "commit_info": {"id": commit, "dirty": dirty}, "benchmarks": benchmarks})


def jmh(mode="thrpt", unit="ops/s", params=None, **metric):
    metric = {"score": 20.0, "scoreError": "NaN", "scoreUnit": unit, **metric}
    return {"benchmark": "org.example.Codec.encode", "mode": mode, "params": params or {}, "primaryMetric": metric}


def google(*rows):
    return {"context": {"num_cpus": 2, "host_name": "secret-host"}, "benchmarks": list(rows)}


GO = """goos: linux
pkg: example.org/m/a
BenchmarkAlloc-2   \t    1000\t        23.12 ns/op\t2767.69 MB/s\t      64 B/op\t       1 allocs/op
BenchmarkAlloc-2   \t    1000\t        45.08 ns/op\t1419.76 MB/s\t      64 B/op\t       1 allocs/op
BenchmarkNoisy-2   \thello
    1000\t        25.55 ns/op
PASS
ok  \texample.org/m/a\t0.017s
pkg: example.org/m/b
BenchmarkAlloc-2   \t    1000\t        22.03 ns/op
BenchmarkLate-2    \t--- FAIL: BenchmarkLate-2
    b_test.go:5: no
BenchmarkPanic-2   \tpanic: x
FAIL\texample.org/m/b\t0.008s
"""
