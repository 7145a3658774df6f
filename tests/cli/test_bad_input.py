import errno
import os
import subprocess
import sys

import pytest

from threadready import limits
from threadready.files import write_files
from threadready.findings import InputError

COUNT = "checks: {c: {kind: count, pattern: A, in: README.md}}\n"


@pytest.mark.parametrize("command", ["check", "check-ready", "pin", "sync", "diff", "signoff p"])
def test_every_fault_is_told_in_one_run_and_nothing_is_written(propose, command):
    files = {
        "checklist/p.lock": '{\n<<<<<<< ours\n"version": 1}',
        "register/p.yml": "objections:\n- id: O1\n\tquestion: Q",
    }
    workspace = propose("companions: [no.md]\nbox: {}\n", files=files)
    told = workspace.run(*command.split(), status=2).stderr
    places = [line.split(": ")[0] for line in told.splitlines() if ": error: " in line]
    assert places == ["checklist/p.lock:2", "checklist/p.yml:4", "checklist/p.yml:3", "register/p.yml:3"]
    assert workspace.git("status", "--porcelain") == ""


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({"checklist/p.lock": '{"version": 2, "new": 1}'}, "Upgrade"),
        ({"checklist/p.lock": '{"version": 1, "commit": "--help"}'}, "damaged"),
        ({"checklist/p.lock": ""}, "damaged"),
        ({"design.md": "# A\ncafé".encode("latin-1")}, "design.md:2: error: design.md is not UTF-8"),
        ({"design.md": b"a" * (limits.TEXT_FILE_BYTES + 1)}, "limit of 10 MiB"),
        ({"design.md": b""}, "is empty"),
        ({"checklist/p.yml": "design: ../implementation/README.md"}, "outside the workspace"),
        ({"checklist/p.yml": "design: .git/config"}, "outside the workspace"),
        (
            {"checklist/p.yml": "design: design.md\nimplementation:\n  ref: nope"},
            "p.yml:3: error: The repository has no",
        ),
        ({"checklist/p.yml": "design: design.md\nimplementation: {root: libs}"}, "has no folder libs"),
        ({"checklist/p.yaml": "design: design.md"}, "same id"),
    ],
)
def test_bad_input_is_named(propose, files, said):
    workspace = propose(COUNT)
    workspace.write(files)
    assert said in workspace.run("check", status=2).stderr
    assert workspace.json("check-ready", status=2)["ready"] is False


@pytest.mark.parametrize(
    "arguments", ["check q", "check no.md", "check p design.md", "pin --commit=--all", "check --implementation=--bare"]
)
def test_a_bad_call_exits_2(propose, arguments):
    workspace = propose(COUNT)
    workspace.run(*arguments.split(), status=2)
    assert workspace.git("status", "--porcelain") == ""


def test_a_pattern_that_runs_away_is_stopped(propose, monkeypatch):
    monkeypatch.setattr(limits, "PATTERN_SECONDS", 0.05)
    workspace = propose("checks: {c: {kind: count, pattern: '(a|aa)+$', in: a}}", code={"a": "a" * 100 + "!"})
    assert "checklist/p.yml:3: error: The pattern" in workspace.run("check", status=2).stderr


def test_users_text_cannot_drive_the_terminal(propose):
    workspace = propose('boxes: {b: {title: "a\\e[2J\\n::error::x", needs: {kind: signoff}}}')
    assert "a[2J ::error::x" in workspace.run("check").output


def test_a_full_disk_changes_no_file(tmp_path, monkeypatch):
    first, second = tmp_path / "a", tmp_path / "b"
    write_files({first: b"old", second: b"old"})
    outcomes = iter([None, OSError(errno.ENOSPC, "No space left on device")])

    def fsync(descriptor):
        if failure := next(outcomes):
            raise failure

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(InputError, match="No space left"):
        write_files({first: b"new", second: b"new"})
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old", b"old"]


def test_commands_side_by_side_lose_no_entry(propose):
    workspace = propose(COUNT + "boxes:\n" + "".join(f"  b{n}: {{needs: {{kind: signoff}}}}\n" for n in range(4)))
    commands = [["pin"], *(["signoff", "--yes", "--box", f"b{n}"] for n in range(4))]
    running = [subprocess.Popen([sys.executable, "-m", "threadready", *each], cwd=workspace.path) for each in commands]
    assert [process.wait() for process in running] == [0] * 5
    lock = workspace.report().proposal.lock
    assert (len(lock.signoffs), list(lock.facts)) == (4, ["c"])


def test_help_loads_no_heavy_library():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "threadready", "--help"], capture_output=True, text=True
    )
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "click" in loaded
    assert not loaded & {"git", "yaml", "msgspec", "jinja2", "mkdocs", "lxml", "pyromark", "regex"}


def test_a_command_killed_as_it_writes_leaves_the_lock_whole_and_the_next_one_free(propose, implementation):
    workspace = propose(COUNT)
    workspace.run("pin")
    before = workspace.read("checklist/p.lock")
    implementation.commit()
    dying = "import os; os.fsync = lambda _: os.kill(os.getpid(), 9); from threadready.cli import main; main()"
    assert subprocess.run([sys.executable, "-c", dying, "pin"], cwd=workspace.path).returncode == -9
    assert workspace.read("checklist/p.lock") == before
    workspace.run("pin")
    assert workspace.read("checklist/p.lock") != before


def test_a_collection_shows_only_the_proposals_with_something_to_say(workspace):
    workspace.write({f"checklist/{name}.yml": f"design: {name}.md" for name in ("fine", "broken")})
    workspace.write({"fine.md": "# Quiet", "broken.md": "[a](b)"})
    shown = workspace.run("check", status=1).output
    assert ("Quiet" in shown, shown.splitlines()[-1]) == (False, "Of 2 proposals: 1 consistent, 0 ready.")
