import pytest
from artifact_files import Project, junit, pyperf

MATRIX = "matrix: {name: 'test_{scenario}[{store}]', axes: {scenario: [a, b], store: [x, y]}}"
SKIP = "skips: [{cell: {scenario: b, store: y}, reason: No disk.}]"
CELLS = {f"test_{scenario}[{store}]": "passed" for scenario in "ab" for store in "xy"}


def without(name):
    return {test: outcome for test, outcome in CELLS.items() if test != name}


@pytest.mark.parametrize(
    ("need", "outcomes", "rules"),
    [
        (MATRIX, CELLS, []),
        (MATRIX, without("test_b[y]"), ["cell-missing"]),
        (
            MATRIX,
            CELLS | {"test_a[x]": "failed", "test_a[y]": "flaky", "test_b[x]": "skipped"},
            ["cell-failed", "cell-flaky", "cell-skipped"],
        ),
        (MATRIX, CELLS | {"test_elsewhere": "errored"}, ["test-errored"]),
        (f"{MATRIX}, {SKIP}", CELLS | {"test_b[y]": "skipped"}, []),
        (f"{MATRIX}, {SKIP}", CELLS | {"test_b[y]": "failed"}, ["cell-failed"]),
        (f"{MATRIX}, {SKIP}", without("test_b[y]"), ["cell-missing"]),
        (
            f"{MATRIX}, skips: {{test: '*', reason: Slow.}}",
            dict.fromkeys(CELLS, "skipped") | {"c": "passed"},
            ["nothing-to-judge"],
        ),
        ("", {}, ["nothing-to-judge"]),
        ("", {"a": "passed", "b": "skipped"}, ["test-skipped"]),
        ("", {"a": "passed", "b": "flaky"}, ["test-flaky"]),
        ("skips: {test: b, reason: Slow.}", {"a": "passed", "b": "skipped"}, []),
        ("skips: {test: b, reason: Slow.}", {"a": "passed", "b": "failed"}, ["test-failed"]),
        ("skips: {test: b, reason: Slow.}", {"b": "skipped"}, ["tests-too-few"]),
        ("tests: b, skips: {test: b, reason: Slow.}", {"a": "passed", "b": "skipped"}, ["test-skipped"]),
        ("tests: [test_a, test_gone]", CELLS, ["test-missing"]),
        ("min: 5", CELLS, ["tests-too-few"]),
    ],
)
def test_verdicts(workspace, implementation, need, outcomes, rules):
    made = Project(
        workspace, implementation, f"kind: tests, evidence: run, {need}", {"evidence/a.xml": junit(outcomes)}
    )
    assert made.record().rules() == rules


def test_a_benchmark_is_no_test_report(workspace, implementation):
    files = {"evidence/a.xml": junit(CELLS), "evidence/b.json": pyperf(a=[1])}
    assert (
        "no test report" in Project(workspace, implementation, "kind: tests, evidence: run", files).record().faults()[0]
    )


@pytest.mark.parametrize(
    ("need", "cause"),
    [
        ("matrix: {name: 'test_{a}', axes: {a: [x]}}", "two or three axes"),
        ("matrix: {name: 'test_{a}', axes: {a: [x], b: [y]}}", "does not fit the axes"),
        ("matrix: {name: '{a}{b}', axes: {a: [x], b: []}}", "is empty"),
        ("skips: [{test: a}]", "`reason` is missing"),
        ("skips: [{test: a, reason: ' '}]", "needs a reason"),
        ("skips: [{reason: Slow.}]", "either a `test` or a `cell`"),
        (f"{MATRIX}, skips: [{{cell: {{stor: x}}, reason: Slow.}}]", "Did you mean `store`"),
        (f"{MATRIX}, skips: [{{cell: {{store: z}}, reason: Slow.}}]", "has no `z`"),
        ("tag: v1", "none is named"),
    ],
)
def test_settings_that_could_never_fail_are_refused(workspace, implementation, need, cause):
    Project(workspace, implementation, f"kind: tests, evidence: run, {need}", {})
    assert cause in workspace.run("check", status=2).output


def test_a_skip_is_declared_once_for_all_needs_on_its_evidence(workspace, implementation):
    files = {"evidence/a.xml": junit(CELLS | {"test_b[y]": "skipped"})}
    other = f"checks: {{all: {{kind: tests, evidence: run, {MATRIX}, {SKIP}}}}}"
    made = Project(workspace, implementation, "kind: tests, evidence: run, tests: test_a", files, more=other)
    assert made.record().faults() == []
