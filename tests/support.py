"""Real repositories and workspaces in temporary folders."""

import json
import os
import shutil
import subprocess
from contextlib import chdir
from pathlib import Path
from textwrap import dedent

import pytest
from click.testing import CliRunner

from threadready.cli import main
from threadready.gate.report import assess
from threadready.proposal import load_proposals
from threadready.workspace import Workspace

CHECKOUT = Path(__file__).parent.parent
SAMPLES = CHECKOUT.parent / "shared" / "samples"


def need_program(*names):
    """The first of these on PATH. Without one the test is skipped, or fails in CI."""
    found = next(filter(None, map(shutil.which, names)), None)
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not installed")
    return found


def node_package_file(name):
    """A file that `make test` installs with npm. Without it the test is skipped, or fails in CI."""
    path = CHECKOUT / ".tools/node_modules" / name
    if not path.exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed: run `make test`")
    return path


class Repo:
    """A git repository, which may also be a workspace."""

    def __init__(self, path, files=None):
        self.path = path
        path.mkdir(parents=True, exist_ok=True)
        self.git("init", "-q", "-b", "main")
        if files:
            self.commit(files)

    def git(self, *arguments):
        done = subprocess.run(["git", *map(str, arguments)], cwd=self.path, check=True, capture_output=True, text=True)
        return done.stdout.strip()

    def write(self, files):
        """Text is dedented, bytes are written as they are, and None removes the file."""
        for name, content in files.items():
            path = self.path / name
            if content is None:
                path.unlink()
                continue
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else dedent(content).lstrip("\n").encode())

    def read(self, name):
        return (self.path / name).read_text(encoding="utf-8")

    def edit(self, name, old, new):
        text = self.read(name)
        assert old in text
        self.write({name: text.replace(old, new).encode()})

    def commit(self, files=None, message="Change"):
        self.write(files or {})
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)
        return self.git("rev-parse", "HEAD")

    def run(self, *arguments, status=0, input=None):
        """Run threadready here, and assert its exit status unless that is None."""
        with chdir(self.path):
            result = CliRunner().invoke(main, list(map(str, arguments)), input=input, catch_exceptions=False)
        assert status in (None, result.exit_code), result.output
        return result

    def json(self, *arguments, status=None):
        return json.loads(self.run(*arguments, "--format", "json", status=status).stdout)

    def findings(self, command="check", *arguments):
        """Each finding's rule, path and line."""
        return [(found["rule"], found["path"], found["line"]) for found in self.json(command, *arguments)["findings"]]

    def rules(self, command="check", *arguments):
        return [rule for rule, _, _ in self.findings(command, *arguments)]

    def report(self, *ids):
        return assess(load_proposals(Workspace(self.path), ids))[0]
