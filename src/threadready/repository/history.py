"""The workspace's own git history."""

import posixpath
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from threadready.repository.objects import Repository
from threadready.repository.urls import web_url


class Revision(NamedTuple):
    commit: str
    date: str
    subject: str
    blob: str


class History:
    """Takes and gives paths relative to the workspace, which may be a folder inside its repository."""

    def __init__(self, repository: Repository, root: Path) -> None:
        self.repository = repository
        self.prefix = root.relative_to(repository.folder).as_posix()

    def full_path(self, path: str) -> str:
        """`path` from the top of the repository, as permalinks and patches need it."""
        return posixpath.normpath(posixpath.join(self.prefix, path))

    def own_path(self, full_path: str) -> str | None:
        """The reverse, or None for a file outside the workspace."""
        prefix = "" if self.prefix == "." else f"{self.prefix}/"
        return full_path[len(prefix) :] if full_path.startswith(prefix) else None

    @property
    def head(self) -> str | None:
        return self.repository.commit("HEAD")

    def read(self, commit: str, path: str) -> bytes | None:
        return self.repository.read(commit, self.full_path(path))

    def uncommitted(self, paths: list[str]) -> list[str]:
        changed = self.repository.uncommitted([self.full_path(path) for path in paths], ignored_too=True)
        return [posixpath.relpath(path, self.prefix) for path in changed]

    def revisions(self, paths: list[str]) -> dict[str, list[Revision]]:
        """For each file, the commits that changed it, newest first. One git process serves them all."""
        revisions: dict[str, list[Revision]] = {path: [] for path in paths}
        by_full_path = {self.full_path(path): found for path, found in revisions.items()}
        if self.head is None or not paths:
            return revisions
        # git tests each change against each pathspec, so many files are asked for by their top folders.
        wanted = by_full_path if len(paths) < 20 else {path.partition("/")[0] for path in by_full_path}
        options = ("-z", "--raw", "--no-abbrev", "--no-renames", "--format=%H %cI %s")
        fields = iter(self.repository.run("log", *options, "--", *wanted).split("\0"))
        commit = date = subject = ""
        for field in filter(None, (field.lstrip("\n") for field in fields)):
            if not field.startswith(":"):
                commit, date, subject = field.split(" ", 2)
            elif (found := by_full_path.get(next(fields))) is not None and not field.endswith("D"):
                found.append(Revision(commit, date, subject, field.split()[3]))
        return revisions

    def is_published(self, commit: str) -> bool:
        """Whether a known remote branch holds the commit, so that a permalink to it will work."""
        return bool(self.repository.run("for-each-ref", "--count=1", f"--contains={commit}", "refs/remotes"))

    def setting(self, name: str) -> str:
        return self.repository.run("config", "--get", name, allowed=(0, 1))

    @cached_property
    def origin_url(self) -> str | None:
        return web_url(self.setting("remote.origin.url"))
