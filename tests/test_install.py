"""Installed outside the checkout, threadready does the whole job. The libraries are this environment's own."""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from email import message_from_bytes
from pathlib import Path

import pytest
from support import CHECKOUT, Repo, need_program

DESIGN = """
![A log](log.svg)

```mermaid
graph LR
  log --> bucket
```
"""
SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="90" height="30"><text x="5" y="20">The log</text></svg>'
PIP = [sys.executable, "-m", "pip", "--isolated", "--disable-pip-version-check", "--no-cache-dir", "-q"]
OFFLINE = ["--no-index", "--no-deps", "--no-build-isolation"]


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A repository of what a release is built from."""
    repository = Repo(tmp_path_factory.mktemp("source"))
    shutil.copytree(CHECKOUT / "src", repository.path / "src", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", ".gitignore", *(path.name for path in CHECKOUT.glob("LICEN*"))):
        shutil.copy(CHECKOUT / name, repository.path)
    repository.commit()
    return repository.path


def fresh_environment(folder):
    """It sees each library of this one, and nothing of the threadready that is installed here."""
    venv.create(folder, symlinks=True)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": folder}))
    for library in Path(sysconfig.get_path("purelib")).iterdir():
        if "threadready" not in library.name and library.name != "__pycache__":
            (packages / library.name).symlink_to(library)
    return folder / "bin" / "python"


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_the_whole_job(source, workspace, tmp_path, route):
    need_program("pandoc")
    python = fresh_environment(tmp_path / "environment")
    package = f"git+{source.as_uri()}"
    if route == "wheel":
        run(*PIP, "wheel", *OFFLINE, "--wheel-dir", tmp_path, source)
        [package] = tmp_path.glob("*.whl")
    run(python, *PIP[1:], "install", *OFFLINE, "--no-compile", package)

    variables = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    there = {"cwd": workspace.path, "env": variables}
    home = Path(run(python, "-c", "import threadready; print(threadready.__path__[0])", **there).strip())
    assert home.is_relative_to(tmp_path / "environment")
    assert names(home) == names(source / "src" / "threadready")

    threadready = python.with_name("threadready")
    run(threadready, "init", **there)
    run(threadready, "new", "tiers", **there)
    workspace.edit("docs/proposals/tiers.md", "## Summary\n", "## Summary\n\nCold segments move to a bucket.\n")
    workspace.edit("docs/proposals/tiers.md", "## Design\n", f"## Design\n{DESIGN}")
    workspace.git("remote", "add", "origin", "https://example.org/project/proposals.git")
    workspace.commit({"docs/proposals/log.svg": SVG})
    assert "CONSISTENT" in run(threadready, "check", **there).split()

    run(python, "-m", "mkdocs", "build", "--strict", **there)
    assert "Cold segments move to a bucket." in workspace.read("site/proposals/tiers/index.html")
    assert {"site.css", "site.js", "log.svg"} <= {path.name for path in (workspace.path / "site").rglob("*")}

    run(threadready, "mirror", "--out", tmp_path / "tiers.docx", **there)
    with zipfile.ZipFile(tmp_path / "tiers.docx") as mirror:
        assert len([name for name in mirror.namelist() if name.endswith(".png")]) == 2

    run(threadready, "announce", "--out", tmp_path / "tiers.eml", **there)
    mail = message_from_bytes((tmp_path / "tiers.eml").read_bytes())
    assert "[DISCUSS] Tiers" in mail["Subject"]
    assert "Cold segments move to a bucket." in mail.get_payload()


def names(folder):
    return {path.relative_to(folder) for path in folder.rglob("*") if "__pycache__" not in path.parts}
