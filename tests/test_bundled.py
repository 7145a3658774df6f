"""The bundled proposals as a fresh clone has them: no tags, no network, and none of the pinned history."""

import re
import shutil
import subprocess
import sys

import pytest
from support import CHECKOUT, Repo

FOLDERS = ("checklist", "docs/proposals", "evidence", "examples", "register")
WORKER = "examples/checkpointing/checkpointing/worker.py"


@pytest.fixture
def clone(tmp_path):
    for folder in FOLDERS:
        shutil.copytree(CHECKOUT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("__pycache__", ".*"))
    repo = Repo(tmp_path)
    repo.commit({".gitignore": "__pycache__\n"})
    return repo


def states(result):
    return {box["id"]: box["state"] for box in result["boxes"]}


def test_all_three_are_consistent(clone):
    result = clone.json("check", status=0)
    assert result["findings"] == []
    assert {box["proposal"] for box in result["boxes"]} == {
        "beam-agents",
        "durable-recovery",
        "event-driven-checkpoints",
    }


def test_beam_agents_is_blocked_on_its_five_boxes(clone):
    boxes = ["benchmark-report", "conformance-matrix", "ci-baseline", "design-partners", "consistency-pass"]
    assert states(clone.json("check-ready", "beam-agents", status=1)) == dict.fromkeys(boxes, "blocked")
    board = clone.run("check-ready", "beam-agents", status=1).output
    assert "facts recorded at 68ac9c4" in board
    assert board.count("Release 0.3.0 is not tagged") == 5


def test_beam_agents_has_thirteen_objections_of_which_five_are_open(clone):
    objections = clone.report("beam-agents").proposal.register.objections
    assert [entry.id for entry in objections] == [f"O{number}" for number in range(1, 14)]
    assert [entry.id for entry in objections if entry.open] == ["O5", "O7", "O8", "O10", "O11"]
    assert [entry.id for entry in objections if not entry.answer] == ["O8"]


@pytest.mark.parametrize(
    ("old", "new", "check"),
    [
        ("`beam-agents` 1.0.0a1", "`beam-agents` 1.0.0", "version"),
        ("| `replay/` |", "| Replaying |", "modules"),
        ("| `BATCH` |", "| `BUFFER` |", "state"),
        ("| `FLUSH_TIMER` |", "| `BATCH_TIMER` |", "timers"),
        ("| `snapshots` |", "| `exports` |", "outputs"),
        ("64 entries", "128 entries", "invariants"),
        ("is never shared", "is usually not shared", "invariants"),
        ("under 60 ms", "under 61 ms", "figures"),
    ],
)
def test_drift_in_beam_agents_is_found_offline(clone, old, new, check):
    clone.edit("docs/proposals/beam-agents.md", old, new)
    assert {found["check"] for found in clone.json("check", "beam-agents", status=1)["findings"]} == {check}


def test_durable_recovery_is_ready_and_stays_so_when_other_files_change(clone):
    assert clone.json("check-ready", "durable-recovery", status=0)["ready"]
    clone.commit({"src/other.py": "ANSWER = 42\n"})
    clone.write({"notes.txt": "Not committed.\n"})
    assert set(states(clone.json("check-ready", "durable-recovery", status=0)).values()) == {"passed"}


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        (WORKER, "+ event.amount", "- event.amount"),
        ("examples/checkpointing/CONSTITUTION.md", "must not depend", "may depend"),
        ("evidence/checkpointing/tests.xml", 'name="pytest"', 'name="edited"'),
        ("docs/proposals/durable-recovery.md", "Whatever route a worker took", "On most days"),
    ],
)
def test_durable_recovery_closes_when_what_it_rests_on_changes(clone, path, old, new):
    clone.edit(path, old, new)
    clone.commit()
    assert not clone.json("check-ready", "durable-recovery", status=1)["ready"]


def test_the_superseded_proposal_is_never_ready_though_its_boxes_pass(clone):
    assert set(states(clone.json("check-ready", "event-driven-checkpoints", status=1)).values()) == {"passed"}


def assert_names_no_machine(repo):
    for path in ("evidence/checkpointing/tests.xml", "evidence/checkpointing/benchmark.json"):
        assert not re.search(r'hostname|"node"|[\s">]/[\w.-]+/', repo.read(path))


def test_the_committed_evidence_names_no_machine(clone):
    assert_names_no_machine(clone)


def test_measuring_again_makes_changed_code_ready(clone):
    clone.edit(WORKER, "The view over the log.", "The totals of the log.")
    # How fast this machine happens to be is not under test.
    clone.edit("checklist/durable-recovery.yml", "median < 50 ms, median >= 3x test_full_replay", "median < 1 h")
    clone.commit({"scripts/evidence.py": (CHECKOUT / "scripts/evidence.py").read_bytes()})
    clone.run("check-ready", "durable-recovery", status=1)
    subprocess.run([sys.executable, "scripts/evidence.py"], cwd=clone.path, check=True)
    clone.commit()
    clone.run("check", status=0)
    clone.run("check-ready", "durable-recovery", status=0)
    assert_names_no_machine(clone)
