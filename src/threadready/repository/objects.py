"""One repository's objects and refs."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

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
# So many ids fit in the smallest pipe, so writing them never waits for git.
_BLOBS_AT_ONCE = 60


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
        # A file's name need not be UTF-8, and every output must be.
        return str(output).encode(errors="surrogateescape").decode(errors="replace")

    @cached_property
    def _reader(self) -> Any:
        from subprocess import PIPE

        # GitPython's own reader asks for one object at a time, which is several times slower over many files.
        return self.git.cat_file("--batch", as_process=True, istream=PIPE)

    def _objects(self, names: Sequence[str]) -> list[tuple[str, bytes] | None]:
        """The id and content of each. The names go to git's standard input, so none is ever an option."""
        found: list[tuple[str, bytes] | None] = []
        with suppress(BrokenPipeError):
            self._reader.stdin.write(os.fsencode("\n".join(names)) + b"\n")
            self._reader.stdin.flush()
        while len(found) < len(names) and (header := self._reader.stdout.readline().split()):
            if not header[-1].isdigit():
                found.append(None)
            elif int(header[-1]) > limits.IMPLEMENTATION_FILE_BYTES:
                break
            else:
                found.append((header[0].decode(), self._reader.stdout.read(int(header[-1]) + 1)[:-1]))
        if len(found) < len(names):
            # git quit, or is still writing: the next question needs a new process.
            self.close()
        return found + [None] * (len(names) - len(found))

    def commit(self, revision: str) -> str | None:
        """The full id of a commit, branch or tag."""
        if revision not in self._commits:
            valid = revision.isprintable() and 0 < len(revision) < 1000 and " " not in revision and ":" not in revision
            [found] = self._objects([f"{revision}^{{commit}}"]) if valid else [None]
            self._commits[revision] = found[0] if found else None
        return self._commits[revision]

    def listing(self, commit: str) -> dict[str, Entry]:
        """Every path at a commit, in git's order."""
        if commit not in self._listings:
            rows = (row.split("\t", 1) for row in self.run("ls-tree", "-rz", "--full-tree", commit).split("\0") if row)
            self._listings[commit] = {path: Entry(about[:6], about.rpartition(" ")[2]) for about, path in rows}
        return self._listings[commit]

    def blobs(self, files: Sequence[tuple[str, str]]) -> Iterator[bytes]:
        """The content of each (blob id, path)."""
        for start in range(0, len(files), _BLOBS_AT_ONCE):
            batch = files[start : start + _BLOBS_AT_ONCE]
            unread = list({name: None for name, _ in batch if name not in self._blobs})
            read = dict(zip(unread, self._objects(unread) if unread else (), strict=True))
            for name, path in batch:
                if name in self._blobs:
                    yield self._blobs[name]
                elif found := read[name]:
                    self._keep(*found)
                    yield found[1]
                else:
                    limit = limits.IMPLEMENTATION_FILE_BYTES // limits.MIB
                    message = f"The repository lacks the content of {path}, or it passes the limit of {limit} MiB."
                    raise InputError.at(Place(path), message, "Use a full clone, or leave the file out with `except`.")

    def _keep(self, name: str, data: bytes) -> None:
        if self._kept_bytes + len(data) <= _KEPT_BLOB_BYTES:
            self._blobs[name] = data
            self._kept_bytes += len(data)

    def blob(self, name: str, path: str) -> bytes:
        return next(self.blobs([(name, path)]))

    def read(self, commit: str, path: str) -> bytes | None:
        """One file at a commit, without listing the rest."""
        [found] = self._objects([f"{commit}:{path}"]) if path.isprintable() else [None]
        return found[1] if found else None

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
        if reader := self.__dict__.pop("_reader", None):
            reader.proc.kill()
            with suppress(BrokenPipeError), reader.proc:
                reader.proc = None
