import pytest
from artifact_files import Project, hyperfine, junit, pyperf

MIXED = hyperfine(ours=([0.01] * 3, 0), peer=([0.03] * 3, 0), broken=([0.001], 1))


@pytest.mark.parametrize(
    ("need", "files", "rules"),
    [
        ("budgets: {ours: [p50 < 15 ms, median >= 2x peer]}", {"a.json": MIXED}, []),
        ("budgets: {ours: p50 < 5 ms, broken: under 1 s}", {"a.json": MIXED}, ["budget-missed", "budget-unmeasured"]),
        ("budgets: {ours: under 1 s}, samples: 4", {"a.json": MIXED}, ["budget-unmeasured"]),
        ("budgets: {ours: under 15 ms}", {"a.json": MIXED, "b.json": pyperf(ours=[0.02])}, ["budget-missed"]),
        ("", {"a.json": MIXED}, ["run-failed"]),
        ("", {"a.json": pyperf(a=[1])}, []),
        ("", {"a.json": pyperf(a=[])}, ["run-failed"]),
        ("", {"a.xml": junit({"a": "passed"})}, ["nothing-to-judge"]),
        ("", {"a.toml": "ms = 1"}, ["nothing-to-judge"]),
        ("budgets: {file: p99 < 60 ms}", {"a.csv": "store,p99_ms\nfile,59\n"}, []),
        ("budgets: {file: p99 < 60 ms}", {"a.csv": "store,p99_s\nfile,59\n"}, ["budget-missed"]),
        ("budgets: {file: p99 < 60 ms}", {"a.csv": "store,p99\nfile,59\n"}, ["budget-unmeasured"]),
        ("budgets: {file@ms: p99 < 60 ms}", {"a.csv": "store,p99\nfile,59\n"}, []),
        ("budgets: {ms: under 60 ms}", {"a.yml": "ms: .nan"}, ["budget-unmeasured"]),
    ],
)
def test_verdicts(workspace, implementation, need, files, rules):
    files = {f"evidence/{name}": content for name, content in files.items()}
    assert (
        Project(workspace, implementation, f"kind: benchmark, evidence: run, {need}", files).record().rules() == rules
    )


@pytest.mark.parametrize(
    ("budgets", "cause"), [("{a: quick}", "is no budget"), ("{a: []}", "needs a name and a budget")]
)
def test_a_budget_that_is_none_is_refused_at_its_line(workspace, implementation, budgets, cause):
    Project(workspace, implementation, f"kind: benchmark, evidence: run, budgets: {budgets}", {})
    [finding] = workspace.json("check", status=2)["findings"]
    assert finding["line"] == 7
    assert cause in finding["message"]
