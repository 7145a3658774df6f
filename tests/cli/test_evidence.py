import json

import pytest
from artifact_files import Project, hyperfine, junit, pyperf

FILES = {"evidence/a.xml": junit({"a": "passed", "b": "flaky"}), "evidence/b.xml": junit({"c\x7f\x9b": "failed"})}


@pytest.fixture
def project(workspace, implementation):
    return Project(workspace, implementation, "kind: tests, evidence: run", FILES)


def recorded(workspace):
    return json.loads(workspace.read("checklist/p.lock"))["evidence"]["run"]


def test_show_counts_reports_together_with_no_workspace(workspace):
    workspace.write(FILES)
    shown = workspace.json("evidence", "show", *FILES, status=0)
    assert shown.items() >= {"tests": 3, "passed": 2, "failed": 1, "errored": 0, "skipped": 0, "flaky": 1}.items()
    text = workspace.run("evidence", "show", *FILES).output
    assert "2 tests: 2 passed (1 only on a retry)" in text
    assert "\x9b" not in text


def test_show_gives_each_run_in_the_files_own_unit(workspace):
    workspace.write({"a.json": hyperfine(works=([0.001, 0.002, 0.009], 0), broken=([0.0001], 1))})
    runs = workspace.json("evidence", "show", "a.json")["benchmarks"]
    assert [(run["name"], run["value"], run["unit"]) for run in runs] == [
        ("works", 0.002, "second"),
        ("broken", None, "second"),
    ]
    assert "2 ms  1 to 9 ms, n = 3" in workspace.run("evidence", "show", "a.json").output


def test_show_lists_a_data_files_keys_and_answers_one(workspace):
    workspace.write({"a.csv": "store;p50 (ms)\nfile;0,85\n", "b.json": pyperf(a=[1], b=[3])})
    [run] = workspace.json("evidence", "show", "a.csv")["benchmarks"]
    assert (run["name"], run["value"], run["unit"]) == ("file.p50 (ms)", 0.85, "ms")
    assert workspace.json("evidence", "show", "b.json#a:vs:b")["benchmarks"][0]["value"] == 3
    assert "nothing named c" in workspace.run("evidence", "show", "b.json#c", status=2).output


def test_show_names_every_bad_file(workspace):
    workspace.write({"a.xml": "", "b.json": "{"})
    output = workspace.run("evidence", "show", "a.xml", "b.json", "c.xml", status=2).output
    assert all(words in output for words in ("a.xml is empty", "b.json is cut short", "Cannot read c.xml"))


def test_add_records_where_it_came_from_and_keeps_that(project, workspace):
    url = "https://ci.example.org/build?buildId=41"
    workspace.run("evidence", "add", "evidence/a.xml", "--environment", "ci", "--run", url)
    first = recorded(workspace)
    assert (list(first["files"]), first["commit"], first["environment"], first["run"]) == (
        list(FILES),
        project.measured,
        "ci",
        url,
    )
    assert "already had" in workspace.run("evidence", "add").output
    assert recorded(workspace) == first


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["runs"], "Did you mean `run`"),
        (["--commit", "nowhere"], "no commit"),
        (["--commit", "--all"], "no commit"),
        (["--run", "javascript:alert(1)"], "web address"),
        (["--run", "https://user:hunter2@ci.example.org/1"], "credential"),
        (["--run", "https://ci.example.org/1?access_token=hunter2"], "credential"),
    ],
)
def test_a_bad_call_writes_nothing(project, workspace, arguments, cause):
    output = workspace.run("evidence", "add", *arguments, status=2).output
    assert cause in output
    assert "hunter2" not in output
    assert not (workspace.path / "checklist/p.lock").exists()


def test_add_does_not_guess_the_commit_of_a_dirty_checkout(project, workspace, implementation):
    implementation.write({"src/store.py": "first = 2\n"})
    assert "uncommitted changes" in workspace.run("evidence", "add", status=2).output
    workspace.run("evidence", "add", "--commit", "main")


def test_add_takes_the_commit_that_is_checked_out_and_not_the_ref(project, workspace, implementation):
    workspace.edit("checklist/p.yml", "../implementation", "../implementation, ref: main")
    implementation.git("switch", "-qc", "experiment")
    experiment = implementation.commit({"src/store.py": "first = 2\n"})
    workspace.run("evidence", "add")
    assert recorded(workspace)["commit"] == experiment


def test_add_does_not_guess_with_no_checkout(project, workspace, implementation, tmp_path):
    implementation.git("clone", "-q", "--bare", ".", tmp_path / "bare")
    assert "--commit" in workspace.run("evidence", "add", "--implementation", tmp_path / "bare", status=2).output


def test_a_rerun_of_some_files_does_not_refresh_the_rest(project, workspace, implementation):
    project.record()
    implementation.commit({"src/store.py": "first = 2\n"})
    workspace.write({"evidence/b.xml": junit({"c": "passed"})})
    assert "this has not: evidence/a.xml" in workspace.run("evidence", "add", status=2).output


def test_add_says_when_a_run_has_fewer_files(project, workspace):
    project.record()
    workspace.write({"evidence/b.xml": None})
    assert "also had evidence/b.xml" in workspace.run("evidence", "add").output
