import os
import subprocess
import sys
from pathlib import Path

import pytest
from support import Repo, need_program


def contents(workspace):
    files = (path for path in workspace.path.rglob("*") if path.is_file() and ".git" not in path.parts)
    return {path: path.read_bytes() for path in files}


def make(workspace, *targets):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    command = [need_program("make"), *targets]
    return subprocess.run(command, cwd=workspace.path, env=os.environ | {"PATH": path}, capture_output=True, text=True)


def test_a_bare_workspace_checks_and_builds_and_is_not_ready(workspace):
    workspace.run("init")
    workspace.commit()
    built = make(workspace, "check", "site")
    assert built.returncode == 0, built.stderr
    assert (workspace.path / "site" / "index.html").exists()
    assert workspace.git("status", "--porcelain") == ""
    assert workspace.run("check-ready", status=None).exit_code != 0


def test_running_again_changes_nothing_and_asks_for_nothing(workspace):
    workspace.run("init")
    before = contents(workspace)
    assert "→" not in workspace.run("init").output
    assert contents(workspace) == before


def test_a_projects_own_files_are_kept_and_the_advice_works(workspace):
    workspace.write(
        {
            "Makefile": "check:\n\t@echo theirs\n",
            "mkdocs.yml": "site_name: Theirs\ntheme: material\nplugins:\n  - search\n",
            "docs/index.md": "# Home\n",
        }
    )
    before = contents(workspace)
    said = workspace.run("init").output
    assert before.items() <= contents(workspace).items()
    assert "add `threadready` to the plugins at mkdocs.yml:3" in said
    assert "`include threadready.mk`" in said
    workspace.edit("Makefile", "theirs\n", "theirs\ninclude threadready.mk\n")
    workspace.edit("mkdocs.yml", "- search\n", "- search\n  - threadready\n")
    assert "→" not in workspace.run("init").output
    workspace.run("new", "tiered")
    assert make(workspace).stdout == "theirs\n"
    assert "Tiered" in make(workspace, "proposal-check", "ID=tiered").stdout


@pytest.mark.parametrize(
    ("settings", "advice"),
    [
        ("theme: material", "the line `plugins: [search, threadready]`"),
        ("theme: {name: material}\nplugins:\n  search: {}", "`threadready: {}`"),
        ("plugins: [{threadready: {workspace: .}}]", "set `theme: material`"),
        ("theme: material\nx: !!python/name:os.system ''\nplugins: [search]", "`threadready` to the plugins"),
        ("site_name: [unclosed", "mkdocs.yml cannot be read"),
    ],
)
def test_advice_fits_the_settings(workspace, settings, advice):
    workspace.write({"mkdocs.yml": settings})
    [step] = [line for line in workspace.run("init").output.splitlines() if line.startswith("→")]
    assert advice in step


def test_building_never_empties_a_folder_that_the_project_has(workspace):
    workspace.write({"site/index.html": "theirs"})
    workspace.run("init")
    assert make(workspace, "site").returncode == 0
    assert workspace.read("site/index.html") == "theirs"
    assert (workspace.path / "review-site" / "index.html").exists()


def test_nothing_is_written_through_a_link_that_leads_out(workspace, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    (workspace.path / "docs").symlink_to(tmp_path / "elsewhere")
    assert "outside the workspace" in workspace.run("new", "one", status=2).output
    assert not any((tmp_path / "elsewhere").iterdir())
    assert not (workspace.path / "checklist").exists()


def test_a_subfolder_joins_its_workspace_and_another_repository_does_not(workspace):
    workspace.run("init")
    workspace.write({"docs/old.md": "# Old\n"})
    workspace.run("-C", "docs", "init", "--from", "old.md")
    assert workspace.read("checklist/old.yml").startswith("design: docs/old.md")
    inner = Repo(workspace.path / "inner")
    inner.run("init")
    assert (inner.path / "checklist").is_dir()
