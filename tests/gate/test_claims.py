"""Claims that look borne out and are not."""

import pytest

TIMED = {"t.json": '{"p99_ms": 149}'}
FIGURES = "evidence: {t: t.json}\nchecks: {f: {kind: figures, sources: README.md}}"


@pytest.mark.parametrize(
    ("claim", "rules"),
    [
        ("It takes up to [200 ms](t.json#p99_ms), and never exceeds [150 ms](t.json#p99_ms).", []),
        ("It never takes more than [100 ms](t.json#p99_ms).", ["figure-differs"]),
        ("It is not under [200 ms](t.json#p99_ms).", ["figure-differs"]),
        ("| op | cap (MB) |\n|-|-|\n| 2 | 100 |", []),
        ("| op | p99 (ms) |\n|-|-|\n| get | 999 |", ["figure-unsourced"]),
        ("It is 9 times faster, and tries 3 times.", ["figure-unsourced"]),
        ("It takes between 1 and 100 MB.", ["figure-unsourced"]),
    ],
)
def test_figures_as_people_word_them(propose, claim, rules):
    workspace = propose(FIGURES, claim, {"README.md": "The cap is 100 MB."}, TIMED)
    workspace.run("evidence", "add")
    assert workspace.rules() == rules


@pytest.mark.parametrize(("row", "holds"), [("5,ok", True), ("-1,ok", False), ("5,FAILED", False)])
def test_a_failed_measurement_meets_no_budget(propose, row, holds):
    checklist = "evidence: {b: b.csv}\nchecks: {b: {kind: benchmark, evidence: b, budgets: {get.p99_ms: < 60 ms}}}"
    workspace = propose(checklist, files={"b.csv": f"op,p99_ms,status\nget,{row}\n"})
    workspace.run("evidence", "add")
    assert workspace.report().checks["b"].holds is holds


def test_what_is_said_of_a_new_run_does_not_relabel_an_old_one(propose):
    workspace = propose("evidence: {old: t.json, new: u.json}", files=TIMED)
    workspace.run("evidence", "add")
    workspace.write({"u.json": '{"n": 1}'})
    workspace.run("evidence", "add", "--environment", "ci")
    records = workspace.report().proposal.lock.evidence
    assert {name: record.environment for name, record in records.items()} == {"old": "local", "new": "ci"}


def test_a_proposal_beside_its_code_is_no_source_for_itself(workspace):
    checks = "checks:\n  f: {kind: figures, sources: docs}\n  c: {kind: count, pattern: fsync, in: '**'}"
    workspace.commit({"checklist/p.yml": f"design: docs/p.md\n{checks}", "docs/p.md": "3 ms", "docs/other.md": "4 ms"})
    assert workspace.rules() == ["figure-unsourced", "count-too-few"]


@pytest.mark.parametrize(
    ("path", "rules"), [("a.svg", []), ("b.svg", ["evidence-drift"]), ("register/a.py", ["evidence-drift"])]
)
def test_only_the_proposals_own_files_leave_evidence_current(workspace, path, rules):
    workspace.commit(
        {"checklist/p.yml": "design: p.md\nevidence: {t: t.json}", "p.md": "![](a.svg)", "a.svg": "1", **TIMED}
    )
    workspace.run("pin")
    workspace.run("evidence", "add")
    workspace.commit({path: "2"})
    assert workspace.rules() == rules


def test_cached_facts_follow_a_change_in_which_files_are_the_proposals(workspace):
    checklist = "design: p.md\nchecks: {c: {kind: count, pattern: fsync, in: '*.md'}}\n"
    workspace.commit({"checklist/p.yml": checklist, "p.md": "# P", "plan.md": "fsync", "other.md": "x"})
    assert workspace.rules() == []
    workspace.write({"checklist/p.yml": checklist + "companions: plan.md"})
    assert workspace.rules() == ["count-too-few"]
