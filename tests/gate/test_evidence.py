import pytest
from artifact_files import Project, junit, pyperf

BENCH = {"evidence/a.json": pyperf(a=[0.007])}
FIGURE = "It takes [7 ms](../evidence/a.json#a)."
ANY_NEED = "kind: file, path: src/store.py"
REPORT = {"evidence/a.xml": junit({"test_fixed": "passed", "test_broken": "failed", "test_later": "skipped"})}


def test_a_figure_stops_counting_when_its_evidence_goes_stale(workspace, implementation):
    made = Project(workspace, implementation, ANY_NEED, BENCH, FIGURE).pin()
    assert made.rules() == ["figure-stale"]
    assert made.record().faults() == []
    implementation.commit({"src/store.py": "first = 2\n"})
    assert made.rules() == ["evidence-drift"]
    assert made.pin().rules() == ["figure-stale"]
    workspace.run("check")


def test_syncing_an_edited_artifact_does_not_make_it_count(workspace, implementation):
    made = Project(workspace, implementation, ANY_NEED, BENCH, FIGURE).record()
    workspace.write({"evidence/a.json": pyperf(a=[0.002])})
    workspace.run("check", status=1)
    workspace.run("sync")
    assert "[2 ms]" in workspace.read("docs/design.md")
    assert made.rules() == ["figure-stale"]


def test_a_figure_on_undeclared_evidence_holds_the_mail_back(workspace, implementation):
    made = Project(workspace, implementation, ANY_NEED, BENCH, FIGURE, evidence="other/*").pin()
    assert made.rules() == ["figure-undeclared"]


def test_a_figure_goes_pending_and_comes_back(workspace, implementation):
    made = Project(workspace, implementation, ANY_NEED, {}, FIGURE).pin()
    workspace.run("check", status=1)
    workspace.run("sync")
    workspace.run("check")
    assert made.rules() == ["figure-pending"]
    workspace.write(BENCH)
    made.record().workspace.run("sync")
    assert FIGURE in workspace.read("docs/design.md")
    assert made.faults() == []


def test_a_figure_in_the_register_is_checked(workspace, implementation):
    register = "objections:\n  - id: O1\n    question: Slow?\n    answer: No, [6 ms](../evidence/a.json#a).\n"
    Project(workspace, implementation, ANY_NEED, BENCH | {"register/p.yml": register}).record()
    assert workspace.findings() == [("figure-differs", "register/p.yml", 4)]


def test_a_figure_is_checked_with_no_workspace(workspace):
    workspace.write(BENCH | {"docs/a.md": FIGURE.replace("7", "8")})
    assert workspace.rules("check", "docs/a.md") == ["figure-differs"]


def test_a_wrong_figure_is_told_once(workspace, implementation):
    Project(
        workspace, implementation, ANY_NEED, BENCH, FIGURE.replace("7", "8"), more="checks: {all: {kind: figures}}"
    ).record()
    assert workspace.rules() == ["figure-differs"]


@pytest.mark.parametrize(
    ("test", "rules"),
    [
        ("test_fixed", []),
        ("test_broken", ["test-failed"]),
        ("test_later", ["test-skipped"]),
        ("test_gone", ["test-missing"]),
    ],
)
def test_a_resolution_rests_on_its_tests(workspace, implementation, test, rules):
    register = f"objections:\n  - {{id: O1, question: Why so, resolution: {{status: accepted, tests: {test}}}}}\n"
    made = Project(workspace, implementation, ANY_NEED, REPORT | {"register/p.yml": register}).pin()
    workspace.run("check")
    assert made.rules() == ["evidence-unrecorded"]
    assert made.record().rules() == rules


def test_a_clause_rests_on_its_tests(workspace, implementation):
    rules = "## Rules\n\n- **Order.** Events are never reordered.\n"
    implementation.write({"rules.md": rules})
    backing = "backed_by: {clause: Order, evidence: run, tests: test_broken}"
    need = f"kind: restates, section: Rules, source: rules.md, {backing}"
    made = Project(workspace, implementation, need, REPORT, rules).record()
    assert made.rules() == ["test-failed"]
    workspace.edit("checklist/p.yml", "test_broken", "test_fixed")
    assert made.faults() == []


def test_a_link_to_a_folder_counts_all_its_reports(workspace, implementation):
    files = REPORT | {"evidence/b.xml": junit({"test_more": "passed"})}
    made = Project(workspace, implementation, ANY_NEED, files, "[9 tests](../evidence/#passed) pass.").record()
    assert made.rules() == ["figure-differs"]
    workspace.run("sync")
    assert "[2 tests]" in workspace.read("docs/design.md")
    assert made.faults() == []
