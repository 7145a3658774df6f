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


class Project:
    """A workspace whose one box has one need, and the implementation beside it or in it."""

    def __init__(self, workspace, implementation, need, files, text="Words.", evidence="evidence/*", more=""):
        self.workspace, self.implementation = workspace, implementation
        self.measured = implementation.commit({"src/store.py": "first = 1\n"})
        checklist = [
            "design: docs/design.md",
            f"implementation: {{repo: ../{implementation.path.name}}}",
            f"evidence: {{run: {evidence}}}",
            f"boxes:\n  shown:\n    needs:\n      - {{{need}}}",
            more,
        ]
        workspace.commit({"checklist/p.yml": "\n".join(checklist), "docs/design.md": f"# Design\n\n{text}\n", **files})

    def record(self, *options):
        self.workspace.run("evidence", "add", *options)
        return self.pin()

    def pin(self):
        self.workspace.run("pin")
        self.workspace.commit()
        return self

    def faults(self):
        """The rule and message of all that stops the mail once everything is committed: nothing means ready."""
        self.workspace.commit()
        report = self.workspace.report()
        found = [f"{each.rule}: {each.message}" for each in report.gate_findings if each.stops_the_mail]
        assert report.ready == (not found)
        return found

    def rules(self):
        return [fault.partition(":")[0] for fault in self.faults()]
