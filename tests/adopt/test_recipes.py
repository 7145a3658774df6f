"""The manual's recipes, run as they are printed."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from support import CHECKOUT, Repo, need_program

from threadready.markdown.document import Document

MANUAL = Document("ci.md", (CHECKOUT / "docs" / "manual" / "ci.md").read_bytes())
WORKFLOW = yaml.safe_load(next(MANUAL.root.walk("CodeBlock")).text)
STEPS = {step["name"]: step["run"] for step in WORKFLOW["jobs"]["check"]["steps"] if "run" in step}
CHECKLIST = """\
design: design.md
implementation: {implementation}
checks:
  version: {{kind: value, stated: 'Describes: (\\S+)', source: package.json#version}}
boxes:
  ready: {{needs: [{needs}]}}
"""


def shell(folder, script, **variables):
    variables["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    command = [need_program("bash"), "-ec", script]
    return subprocess.run(command, cwd=folder, env=os.environ | variables, capture_output=True, text=True)


def shallow_clone(workspace, code, implementation, needs):
    """Of a pull request's branch, which has moved on from the release and the pin."""
    code.commit({"package.json": '{"version": "1.0"}'})
    code.git("tag", "v1.0")
    workspace.run("init")
    design = "# Tiers\n\nDescribes: 1.0\n\n<!-- threadready: checklist -->\n<!-- /threadready -->\n"
    checklist = CHECKLIST.format(implementation=implementation, needs=needs)
    workspace.commit({"design.md": design, "checklist/tiers.yml": checklist})
    for command in ("fetch", "pin", "sync"):
        workspace.run(command)
    workspace.commit()
    workspace.git("switch", "-qc", "change")
    workspace.commit({"notes.txt": "Later"})
    workspace.git("clone", "-q", "--depth=1", "--no-tags", workspace.path.as_uri(), "../clone")
    clone = Repo(workspace.path.parent / "clone")
    assert clone.git("rev-parse", "--is-shallow-repository") == "true"
    return clone


@pytest.mark.parametrize(
    ("where", "needs", "skipped"),
    [
        ("{ref: main}", "{kind: release, version: 1.0}", []),
        ("{}", "{kind: file, path: package.json}", ["History"]),
        ("remote", "{kind: release, version: 1.0}", ["History", "Site"]),
    ],
)
def test_the_workflow_in_a_shallow_clone(workspace, implementation, tmp_path, where, needs, skipped):
    code = implementation if where == "remote" else workspace
    clone = shallow_clone(workspace, code, f"{{repo: '{code.path.as_uri()}'}}" if where == "remote" else where, needs)
    job = {"GITHUB_STEP_SUMMARY": str(tmp_path / "summary.md"), "XDG_CACHE_HOME": str(tmp_path / "cold")}
    done = shell(clone.path, "\n".join(run for name, run in STEPS.items() if name not in ["Install", *skipped]), **job)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "Tiers (tiers): ready" in (tmp_path / "summary.md").read_text("utf-8")
    clone.edit("design.md", "Describes: 1.0", "Describes: 0.9")
    failed = shell(clone.path, STEPS["Check"], **job)
    assert (failed.returncode, failed.stdout.partition(",title")[0]) == (1, "::error file=design.md,line=3")


def test_the_hooks_pass_a_sound_commit_and_stop_a_broken_link(workspace):
    workspace.run("new", "tiers")
    hooks = yaml.safe_load((CHECKOUT / ".pre-commit-hooks.yaml").read_text())
    calls = [
        [*hook["entry"].split()[1:], *["docs/proposals/tiers.md"] * hook.get("pass_filenames", True)] for hook in hooks
    ]
    assert [workspace.run(*call, status=None).exit_code for call in calls] == [0, 0]
    workspace.edit("docs/proposals/tiers.md", "# Tiers", "# Tiers\n\n[gone](gone.md)")
    assert [workspace.run(*call, status=None).exit_code for call in calls] == [1, 1]


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("check-r", "check-ready"), ("check t", "tiers"), ("new x --template ki", "kip"), ("check --format s", "sarif")],
)
def test_completion_in_bash(workspace, typed, offered):
    workspace.run("new", "tiers")
    [line] = [code.text for code in MANUAL.root.walk("Code") if "bash_source" in code.text]
    words = f"COMP_WORDS=(threadready {typed}); COMP_CWORD={len(typed.split())}"
    done = shell(workspace.path, f'{line}; {words}; _threadready_completion threadready; echo "${{COMPREPLY[@]}}"')
    assert done.stdout.split() == [offered], done.stderr
