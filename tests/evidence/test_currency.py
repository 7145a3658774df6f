"""Every way in which evidence stops counting, through the commands."""

import json
import shutil

import pytest
from artifact_files import GO, Project, junit, pytest_benchmark

GREEN = junit({"test_a": "passed"})
FILES = {"evidence/a.xml": GREEN, "evidence/b.xml": junit({"test_b": "passed"})}


@pytest.fixture
def project(workspace, implementation):
    return lambda need="", **more: Project(
        workspace, implementation, f"kind: tests, evidence: run, {need}", FILES, **more
    )


def test_evidence_counts_once_recorded(project, workspace):
    made = project().pin()
    assert made.rules() == ["evidence-unrecorded"]
    workspace.run("check")
    assert made.record().faults() == []
    workspace.run("check-ready")


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"evidence/a.xml": GREEN + " "}, "evidence/a.xml has changed"),
        ({"evidence/c.xml": GREEN}, "evidence/c.xml is new"),
        ({"evidence/b.xml": None}, "evidence/b.xml is gone"),
        (dict.fromkeys(FILES), "there is no evidence/*"),
        ({"evidence/a.xml": ""}, "evidence/a.xml is empty"),
        ({"evidence/a.xml": GREEN[:-9]}, "evidence/a.xml is cut short"),
        ({"evidence/notes": "Ran fine."}, "evidence/notes is in no format"),
    ],
)
def test_a_change_to_its_files_blocks(project, workspace, change, fault):
    made = project().record()
    workspace.write(change)
    [found] = made.faults()
    assert fault in found


def test_line_endings_are_no_edit(project, workspace):
    made = project()
    workspace.write({"evidence/a.xml": GREEN + "\n"})
    made.record()
    workspace.write({"evidence/a.xml": GREEN.encode() + b"\r\n"})
    assert made.faults() == []


def test_a_narrowed_glob_cannot_hide_a_file(project, workspace):
    made = project().record()
    workspace.edit("checklist/p.yml", "evidence/*", "evidence/a.xml")
    assert made.rules() == ["evidence-changed"]


def test_each_glob_must_find_a_file(project, workspace):
    made = project(evidence="[evidence/*, flink/*.xml]").pin()
    assert "no flink/*.xml" in workspace.run("evidence", "add", status=2).output
    assert made.rules() == ["evidence-missing"]


def test_a_link_out_of_the_workspace_is_not_read(project, workspace, tmp_path):
    made = project().record()
    (tmp_path / "outside.xml").write_text(GREEN)
    workspace.write({"evidence/a.xml": None})
    (workspace.path / "evidence/a.xml").symlink_to(tmp_path / "outside.xml")
    assert "outside the workspace" in made.faults()[0]


def test_changed_code_blocks_before_and_after_the_pin_moves(project, implementation):
    made = project().record()
    implementation.commit({"src/store.py": "first = 2\n"})
    assert made.rules() == ["evidence-drift"]
    assert made.pin().rules() == ["evidence-stale"]
    assert made.record().rules() == ["evidence-stale"], "adding the same files again is no new run"
    implementation.commit({"src/store.py": "first = 1\n"})
    assert made.pin().faults() == []


def test_evidence_newer_than_the_pin_waits_for_it(project, workspace, implementation):
    made = project().pin()
    implementation.commit({"src/store.py": "first = 2\n"})
    assert "threadready pin" in workspace.run("evidence", "add").output
    assert made.rules() == ["evidence-stale"]
    assert made.pin().faults() == []


def test_rewritten_history_with_the_same_code_is_current(project, implementation):
    made = project().record()
    implementation.git("commit", "--amend", "-m", "Reworded")
    implementation.git("reflog", "expire", "--expire=now", "--all")
    implementation.git("gc", "-q", "--prune=now")
    assert made.faults() == []
    implementation.commit({"src/store.py": "first = 2\n"})
    assert made.rules() == ["evidence-stale"]


def test_evidence_and_documents_beside_the_code_do_not_make_it_stale(workspace):
    text = "<!-- threadready: evidence -->\n<!-- /threadready -->"
    made = Project(workspace, workspace, "kind: tests, evidence: run", FILES, text).record()
    workspace.run("sync")
    assert made.faults() == []
    workspace.write({"src/store.py": "first = 2\n"})
    assert made.rules() == ["evidence-drift"]


def test_evidence_of_a_release_outlives_later_commits(project, implementation):
    made = project("release: 1.10").record()
    implementation.git("tag", "v1.10rc1")
    implementation.git("tag", "v1.1")
    implementation.git("branch", "v1.10")
    assert made.rules() == ["release-untagged"]
    implementation.git("tag", "-a", "-m", "Release", "1.10")
    implementation.commit({"src/store.py": "first = 2\n"})
    assert made.faults() == []
    assert made.pin().faults() == []
    assert made.record("run", "--commit", "main").rules() == ["evidence-stale"]


def test_the_environment_must_be_the_required_one(project):
    made = project("environment: CI").record()
    assert made.rules() == ["evidence-environment"]
    assert made.record("run", "--environment", "ci").faults() == []


def test_a_new_run_does_not_inherit_the_environment(project, workspace):
    made = project("environment: ci").record("--environment", "ci")
    workspace.write({"evidence/a.xml": GREEN + " "})
    assert made.record().rules() == ["evidence-environment"]


def test_an_edited_record_does_not_count(project, workspace):
    made = project("environment: ci").record()
    workspace.edit("checklist/p.lock", '"local"', '"ci"')
    assert made.rules() == ["lock-edited", "evidence-unrecorded"]


def test_an_edited_content_hash_proves_nothing(project, workspace, implementation):
    made = project().record()
    implementation.commit({"src/store.py": "first = 2\n"})
    lock = json.loads(made.pin().workspace.read("checklist/p.lock"))
    workspace.edit("checklist/p.lock", lock["content"], lock["evidence"]["run"]["content"])
    assert "evidence-stale" in made.rules()


@pytest.mark.parametrize("stale", [False, True])
def test_without_the_repository_the_words_are_the_same_and_nothing_is_ready(project, workspace, implementation, stale):
    made = project(text="<!-- threadready: evidence -->\n<!-- /threadready -->").record()
    implementation.commit({"src/store.py": f"first = {1 + stale}\n"})
    made.pin().workspace.run("sync")
    shutil.rmtree(implementation.path)
    workspace.run("check")
    assert made.rules() == ["evidence-stale"] * stale + ["repository-missing"]


@pytest.mark.parametrize(
    ("kind", "content"),
    [
        ("tests", GREEN.replace("</testsuite>", "<testcase/></testsuite>")),
        ("tests", GREEN.replace('name="pytest"', 'name="pytest" errors="1"')),
        ("benchmark", GO.partition("PASS")[0]),
    ],
)
def test_a_partial_run_blocks(workspace, implementation, kind, content):
    made = Project(workspace, implementation, f"kind: {kind}, evidence: run", {"evidence/a": content})
    assert made.record().rules() == ["evidence-partial"]


def test_a_files_own_commit_is_taken_and_must_agree(workspace, implementation):
    made = Project(workspace, implementation, "kind: benchmark, evidence: run", {})
    workspace.write({"evidence/a.json": pytest_benchmark(made.measured)})
    implementation.commit({"src/store.py": "first = 2\n"})
    assert (
        f"says that it measured {made.measured[:7]}"
        in workspace.run("evidence", "add", "--commit", "main", status=2).output
    )
    assert made.record().rules() == ["evidence-stale"]
    for content, cause in (
        (pytest_benchmark(made.measured, True), "uncommitted"),
        (pytest_benchmark("a" * 40), "not have"),
    ):
        workspace.write({"evidence/a.json": content})
        assert cause in workspace.run("evidence", "add", status=2).output


def test_a_misspelt_name_blocks(workspace, implementation):
    made = Project(workspace, implementation, "kind: tests, evidence: runs", FILES)
    assert made.record().rules() == ["evidence-unknown"]
