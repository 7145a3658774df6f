"""One repository's objects and refs."""

import os
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from threadready import limits
from threadready.findings import InputError, Place
from threadready.repository.urls import redacted

if TYPE_CHECKING:
    from git import Git

# A repository's own settings can name programs and remotes. These keep a read a read.
_READ_ONLY = {
    "GIT_ALLOW_PROTOCOL": "none",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_NO_REPLACE_OBJECTS": "1",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_LITERAL_PATHSPECS": "1",
}
_KEPT_BLOB_BYTES = 64 * limits.MIB


class Entry(NamedTuple):
    mode: str
    blob: str

    @property
    def is_file(self) -> bool:
        return self.mode.startswith("100")


def work_tree_above(folder: Path) -> Path | None:
    return next((top for top in (folder, *folder.parents) if os.path.lexists(top / ".git")), None)


class Repository:
    def __init__(self, folder: Path) -> None:
        """`folder` is the top of a work tree, or a bare repository."""
        self.folder = folder
        self.is_bare = not os.path.lexists(folder / ".git")
        self._listings: dict[str, dict[str, Entry]] = {}
        self._commits: dict[str, str | None] = {}
        self._blobs: dict[str, bytes] = {}
        self._kept_bytes = 0

    @cached_property
    def git(self) -> "Git":
        try:
            from git import Git
        except ImportError:
            raise InputError.at(Place(str(self.folder)), "git is not installed.", "Install it.") from None
        # A git hook exports these for its own repository, which may not be this one.
        for inherited in ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY"):
            os.environ.pop(inherited, None)
        git = Git(self.folder)
        git.update_environment(**_READ_ONLY, GIT_CEILING_DIRECTORIES=str(self.folder.parent))
        git.set_persistent_git_options(c=["core.fsmonitor=false", "log.showSignature=false", "core.quotePath=false"])
        return git

    def run(self, command: str, *arguments: str, allowed: tuple[int, ...] = (0,)) -> str:
        """A git command's output. Values from users go after `--` or `--end-of-options`, or through `commit`."""
        status, output, complaint = getattr(self.git, command)(
            *arguments, with_extended_output=True, with_exceptions=False
        )
        if status not in allowed:
            cause = redacted(complaint.partition("\n")[0])
            raise InputError.at(Place(str(self.folder)), f"git {command} failed: {cause}", "Mend the repository.")
        return str(output)

    def commit(self, revision: str) -> str | None:
        """The full id of a commit, branch or tag. The name goes to git's standard input, so it is never an option."""
        if revision not in self._commits:
            valid = revision.isprintable() and revision and " " not in revision and ":" not in revision
            header = self._header(f"{revision}^{{commit}}") if valid else None
            self._commits[revision] = header[0] if header else None
        return self._commits[revision]

    def _header(self, name: str) -> tuple[str, int] | None:
        try:
            object_id, _, size = self.git.get_object_header(name)
        except (ValueError, OSError):
            # git may have quit over the name; the next question needs a new process.
            self.git.clear_cache()
            return None
        return os.fsdecode(object_id), size

    def listing(self, commit: str) -> dict[str, Entry]:
        """Every path at a commit, in git's order."""
        if commit not in self._listings:
            rows = (row.split("\t", 1) for row in self.run("ls-tree", "-rz", "--full-tree", commit).split("\0") if row)
            self._listings[commit] = {path: Entry(about[:6], about.rpartition(" ")[2]) for about, path in rows}
        return self._listings[commit]

    def blob(self, name: str, path: str) -> bytes:
        if name in self._blobs:
            return self._blobs[name]
        try:
            _, _, size, stream = self.git.stream_object_data(name)
        except (ValueError, OSError):
            hint = "Use a full clone: a partial one lacks file contents, and threadready fetches nothing unasked."
            raise InputError.at(Place(path), f"The repository does not hold the content of {path}.", hint) from None
        if size > limits.IMPLEMENTATION_FILE_BYTES:
            message = f"{path} is larger than the limit of {limits.IMPLEMENTATION_FILE_BYTES // limits.MIB} MiB."
            raise InputError.at(Place(path), message, "Leave it out with `except`.")
        data: bytes = stream.read(size)
        if self._kept_bytes + size <= _KEPT_BLOB_BYTES:
            self._blobs[name] = data
            self._kept_bytes += size
        return data

    def read(self, commit: str, path: str) -> bytes | None:
        """One file at a commit, without listing the rest."""
        header = self._header(f"{commit}:{path}") if path.isprintable() else None
        return self.blob(header[0], path) if header else None

    @cached_property
    def tags(self) -> frozenset[str]:
        return frozenset(self.run("for-each-ref", "--format=%(refname:strip=2)", "refs/tags").splitlines())

    def is_ancestor(self, earlier: str, later: str) -> bool:
        return earlier == later or self.run("merge-base", earlier, later, allowed=(0, 1)) == earlier

    def uncommitted(self, paths: list[str], *, ignored_too: bool = False) -> list[str]:
        """Those of `paths`, or files under them, that differ from HEAD. All are relative to the top."""
        if self.is_bare or not paths:
            return []
        options = ["--porcelain", "-z", "--no-renames", "--untracked-files=all", *["--ignored"] * ignored_too]
        return [row[3:] for row in self.run("status", *options, "--", *paths).split("\0") if row]

    def close(self) -> None:
        if "git" in self.__dict__:
            self.git.clear_cache()
