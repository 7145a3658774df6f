"""From a ready proposal, each way of spoiling it closes the gate, and each harmless change leaves it open."""

import json
import shutil

import pytest
from support import Repo

from threadready import limits
from threadready.files import cache_folder

CHECKLIST = """
    checks:
      timers: {kind: lists, section: Timers, pattern: '(\\w+) = Timer', in: a.py}
    boxes:
      report: {title: Benchmark report, needs: [{kind: file, path: report.md, without: pending}]}
    """
DESIGN = "# Design\n\n## Timers\n\n- `TTL`\n\n## Status\n\n<!-- threadready: checklist -->\n<!-- /threadready -->\n"
CODE = {"a.py": "TTL = Timer()  # a private remark\n", "report.md": "Done.\n"}


@pytest.fixture
def ready(propose):
    workspace = propose(CHECKLIST, DESIGN, CODE)
    workspace.run("pin")
    workspace.run("sync")
    workspace.commit()
    assert "READY  consistent" in workspace.run("check-ready").output
    return workspace


def test_checking_writes_nothing_and_the_lock_holds_no_prose(ready, implementation):
    def snapshot():
        return {path: path.stat().st_mtime_ns for path in ready.path.parent.rglob("*")}

    before = snapshot()
    assert ready.json("check", status=0)["ready"]
    ready.run("check-ready")
    assert snapshot() == before
    assert "private remark" not in ready.read("checklist/p.lock")


def test_without_the_repository_check_passes_and_says_so_and_the_gate_stays_shut(ready, implementation):
    shutil.rmtree(implementation.path)
    assert "facts recorded at" in ready.run("check").output
    result = ready.json("check-ready", status=1)
    assert (result["boxes"][0]["state"], ready.rules("check-ready")) == ("unverified", ["repository-missing"])
    ready.edit("design.md", "`TTL`", "`OLD`")
    assert "name-unlisted" in ready.rules()
    ready.edit("checklist/p.yml", "a.py", "b.py")
    assert ready.rules() == ["unobserved"]


def test_an_empty_folder_inside_the_workspace_is_not_the_implementation(ready):
    ready.edit("checklist/p.yml", "../implementation", "module")
    (ready.path / "module").mkdir()
    ready.commit(CODE)
    assert ready.rules("check-ready") == ["repository-missing"]


def test_drift_warns_then_blocks_and_diff_shows_it(ready, implementation):
    implementation.commit({"a.py": "\n\nTTL = Timer()\n", "new.txt": "unrelated"})
    ready.run("check-ready")
    implementation.commit({"a.py": "TTL = Timer()\nFLUSH = Timer()\n"})
    assert [(found["rule"], found["severity"]) for found in ready.json("check", status=0)["findings"]] == [
        ("drift", "warning")
    ]
    assert ready.json("check-ready", status=1)["findings"][0]["severity"] == "error"
    assert "{+FLUSH+} TTL" in ready.run("diff").output
    ready.run("pin")
    assert ready.rules() == ["name-unlisted"]


def test_a_lost_pin_is_no_failure_until_the_facts_differ(ready, implementation, tmp_path):
    rewritten = Repo(tmp_path / "rewritten", {**CODE, "other": "history"})
    assert "no longer there" in ready.run("check-ready", "--implementation", rewritten.path).output
    rewritten.commit({"a.py": "TTL = Timer()\nB = Timer()\n"})
    assert "drift" in ready.rules("check-ready", "--implementation", rewritten.path)
    assert "{+B+}" in ready.run("diff", "--implementation", rewritten.path).output


def test_an_edited_lock_proves_nothing(ready, implementation):
    good = json.loads(ready.read("checklist/p.lock"))
    bad = implementation.commit({"report.md": "pending"})
    ready.commit({"checklist/p.lock": json.dumps({**good, "commit": bad})})
    assert {"lock-differs", "phrase-present"} <= set(ready.rules("check-ready"))
    good["facts"]["timers"]["found"]["names"] = ["OTHER"]
    ready.commit({"checklist/p.lock": json.dumps(good)})
    assert "lock-edited" in ready.rules()
    shutil.rmtree(implementation.path)
    assert "lock-edited" in ready.rules()


def test_a_replaced_object_or_a_dirty_work_tree_is_not_read(ready, implementation):
    good, bad = implementation.git("rev-parse", "HEAD"), implementation.commit({"report.md": "pending"})
    implementation.git("replace", bad, good)
    implementation.write({"report.md": "Done."})
    ready.run("pin")
    assert "phrase-present" in ready.rules("check-ready")


@pytest.mark.parametrize(
    ("name", "old", "new", "rule"),
    [
        ("design.md", "# Design", "# Design\n\nBy [names].", "placeholder"),
        ("design.md", "# Design", "---\nstatus: withdrawn\n---\n# Design", "closed"),
        ("design.md", "report.**", "report.** Edited.", "region-stale"),
        ("design.md", "threadready: checklist", "threadready: cheklist", "region-unknown"),
        ("checklist/p.yml", "Benchmark report", "Report by TBD", "placeholder"),
        ("checklist/p.yml", "  report:", "#  report:", "no-boxes"),
    ],
)
def test_what_closes_the_gate(ready, name, old, new, rule):
    ready.edit(name, old, new)
    ready.commit()
    assert rule in ready.rules("check-ready")
    assert not ready.json("check-ready", status=1)["ready"]
    assert not ready.json("check")["ready"]


@pytest.mark.parametrize(
    ("files", "blocks"),
    [
        ({"notes.txt": "x"}, False),
        ({"checklist/p.lock": None}, True),
        ({"register/p.yml": "objections: []", ".gitignore": "register"}, True),
    ],
)
def test_only_the_proposals_own_uncommitted_files_block(ready, files, blocks):
    ready.write(files)
    assert ready.rules("check-ready") == ["uncommitted"] * blocks


def test_a_link_to_a_file_that_no_commit_has_blocks(ready):
    ready.commit({"design.md": ready.read("design.md") + "\n[notes](notes.txt) [top](.)\n"})
    ready.write({"notes.txt": "New."})
    assert ready.findings("check-ready") == [("uncommitted", "notes.txt", 1)]
    ready.commit()
    ready.write({"notes.txt": "Edited."})
    ready.run("check-ready")


def test_a_workspace_outside_git_is_not_ready(ready):
    shutil.rmtree(ready.path / ".git")
    assert ready.rules("check-ready") == ["uncommitted"]


@pytest.mark.parametrize(
    ("item", "ticked"),
    [
        ("[x] Benchmark report", True),
        ("[X] **benchmark report.** Done", True),
        ("[x] report", True),
        ("[x] Report bugs", False),
    ],
)
def test_a_box_ticked_by_hand(propose, item, ticked):
    workspace = propose(CHECKLIST, f"# Timers\n\n- `TTL`\n\n# Status\n\n1. {item}\n", {"a.py": CODE["a.py"]})
    assert workspace.findings() == [("tick-unearned", "design.md", 7)] * ticked


def test_sync_changes_only_the_region_and_keeps_the_files_form(propose):
    saved = ("\ufeff" + DESIGN + "After  \n").replace("\n", "\r\n")
    workspace = propose(CHECKLIST.replace("Benchmark report", "'A <b> *'"), saved.encode(), {"a.py": CODE["a.py"]})
    workspace.run("sync")
    line = "- [ ] **A \\<b\\> \\*.** The implementation has no file report.md.\r\n"
    assert (workspace.path / "design.md").read_bytes().decode() == saved.replace("<!-- /", line + "<!-- /")
    assert "already up to date" in workspace.run("sync").output
    assert workspace.rules() == []


def test_a_workspace_inside_its_implementation(tmp_path):
    checklist = "design: d.md\nimplementation: {repo: .., root: lib}\nboxes: {b: {needs: {kind: file, path: a}}}"
    project = Repo(tmp_path, {"lib/a": "x", "proposals/checklist/p.yml": checklist, "proposals/d.md": "[a](../lib/a)"})
    project.run("-C", "proposals", "check-ready")
    project.write({"proposals/d.md": "# Changed"})
    assert "d.md has changes" in project.run("-C", "proposals/checklist", "check-ready", status=1).output


def test_a_cache_changes_no_result_and_a_damaged_one_is_rebuilt(ready, implementation):
    implementation.commit({"a.py": "B = Timer()", "report.md": None})
    fresh = ready.json("check", "--no-cache")
    assert ready.json("check") == ready.json("check") == fresh
    entries = list((cache_folder() / "facts").iterdir())
    assert entries
    for entry in entries:
        entry.write_bytes(entry.read_bytes().replace(b'"B"', b'"TTL"'))
    assert ready.json("check") == fresh


def test_a_search_reads_every_file_of_many_and_refuses_a_huge_one(propose, monkeypatch):
    code = {f"src/{n}.py": "x" * n + "\n" * 2000 for n in range(150)}
    workspace = propose("checks: {c: {kind: count, pattern: x, in: src}}", code=code)
    assert workspace.report().checks["c"].facts.count == sum(range(150))
    monkeypatch.setattr(limits, "IMPLEMENTATION_FILE_BYTES", 2148)
    assert "src/149.py, or it passes the limit" in workspace.run("check-ready", status=2).output
