from textwrap import dedent

import pytest
from hypothesis import settings
from support import Repo

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def isolated_user(tmp_path_factory):
    """No test reads the user's git settings or cache."""
    home = tmp_path_factory.mktemp("home")
    (home / "gitconfig").write_text("[user]\nname = The Author\nemail = author@example.org\n")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GIT_CONFIG_GLOBAL", str(home / "gitconfig"))
        patch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        patch.setenv("XDG_CACHE_HOME", str(home / "cache"))
        # A make or pytest that a test starts must not take itself for part of the one that runs the tests.
        for name in ("GITHUB_STEP_SUMMARY", "PYTEST_XDIST_WORKER", "MAKELEVEL", "MAKEFLAGS", "PROPOSAL"):
            patch.delenv(name, raising=False)
        yield


@pytest.fixture
def workspace(tmp_path):
    """An empty repository. From it, the `implementation` fixture is ../implementation."""
    return Repo(tmp_path / "workspace")


@pytest.fixture
def implementation(tmp_path):
    return Repo(tmp_path / "implementation")


@pytest.fixture
def propose(workspace, implementation):
    """Commit an implementation, and a proposal `p` about it with this checklist text and design document."""

    def propose(checklist, design="# Design\n", code=None, files=None):
        implementation.commit(code or {"README.md": "An implementation.\n"})
        head = "design: design.md\nimplementation: {repo: ../implementation}\n"
        workspace.commit(
            {"checklist/p.yml": head + dedent(checklist).lstrip("\n"), "design.md": design, **(files or {})}
        )
        return workspace

    return propose
