"""Finding a proposal's implementation on this machine."""

import os
import posixpath
from functools import cached_property
from pathlib import Path

from threadready.checklist import Implementation
from threadready.findings import InputError, Place
from threadready.patterns import clean_path
from threadready.proposal import Proposal
from threadready.repository.fetch import copy_folder, fetched_at
from threadready.repository.objects import Repository, work_tree_above
from threadready.repository.tree import Tree
from threadready.repository.urls import is_url, permalink, redacted, web_url


class Source:
    """`repository` is None where it is not at hand."""

    def __init__(self, proposal: Proposal, settings: Implementation) -> None:
        self.proposal, self.settings = proposal, settings
        self.name = redacted(settings.repo)
        self.repository: Repository | None = None
        self.root = clean_path(settings.root)
        self.fetched_at: float | None = None
        workspace = proposal.workspace
        if workspace.implementation:
            if not self._open(workspace.implementation):
                message = f"--implementation {redacted(str(workspace.implementation))} is not a git repository."
                raise InputError.at(self.place("repo"), message, "Give the folder of a clone.")
        elif not is_url(settings.repo):
            self._open(proposal.root / os.path.expanduser(settings.repo.replace("\\", "/")))  # noqa: PTH111
        elif fetched := fetched_at(settings.repo):
            self.fetched_at, self.repository = fetched, workspace.repository(copy_folder(settings.repo))

    def _open(self, folder: Path) -> bool:
        folder = folder.resolve()
        is_bare = (folder / "HEAD").is_file() and (folder / "objects").is_dir()
        top = folder if is_bare else work_tree_above(folder) if folder.is_dir() else None
        # An empty folder inside another repository, such as a submodule not yet cloned, is not the implementation.
        if top is None or not any(folder.iterdir()):
            return False
        self.repository = self.proposal.workspace.repository(top)
        self.root = clean_path(posixpath.join(folder.relative_to(top).as_posix(), self.root))
        return True

    def place(self, key: str) -> Place:
        return self.proposal.file.place("implementation", key)

    @property
    def how_to_get(self) -> str:
        if is_url(self.settings.repo):
            return "Run `threadready fetch`, or give a clone with --implementation PATH."
        return f"Put a git repository at {self.name}, or give one with --implementation PATH."

    @property
    def is_workspace(self) -> bool:
        history = self.proposal.workspace.history
        return history is not None and history.repository is self.repository

    def tree(self, revision: str) -> Tree | None:
        """None where the repository or the commit is not at hand."""
        if self.repository is None:
            return None
        # CI checks out one commit, and knows its branches only as the remote's.
        commit = self.repository.commit(revision) or self.repository.commit(f"refs/remotes/origin/{revision}")
        return self.proposal.workspace.tree(self.repository, commit, self.root) if commit else None

    def require(self, revision: str | None = None) -> Tree:
        """The files at a revision, by default at `ref`."""
        if self.repository is None:
            raise InputError.at(self.place("repo"), f"The repository {self.name} is not at hand.", self.how_to_get)
        if tree := self.tree(revision or self.settings.ref):
            if self.root and self.repository.read(tree.commit, self.root) is None:
                message = f"The repository has no folder {self.root} at {tree.commit[:7]}."
                raise InputError.at(self.place("root"), message, "Correct `root`, or commit the folder.")
            return tree
        message = f"The repository has no commit, branch or tag `{revision or self.settings.ref}`."
        raise InputError.at(self.place("ref"), message, "Correct the name, or fetch or commit what it names.")

    @cached_property
    def web_url(self) -> str | None:
        if self.is_workspace and not is_url(self.settings.repo):
            return self.proposal.web_url
        return web_url(self.settings.repo)

    def permalink(self, commit: str, path: str = "") -> str | None:
        """To a file under the implementation's root, or to the commit's tree."""
        return permalink(self.web_url, commit, path and posixpath.join(self.root, path)) if self.web_url else None
