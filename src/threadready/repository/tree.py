"""The implementation's files at one commit."""

import posixpath
from bisect import bisect_left
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import Any

from threadready.files import digest
from threadready.findings import did_you_mean
from threadready.patterns import clean_path, glob_matches, is_excepted, literal_prefix
from threadready.repository.objects import Entry, Repository

_LINK_HOPS = 8


class NothingToJudgeError(Exception):
    """A check found nothing to look at, and so cannot pass. `key` is the setting that led nowhere."""

    def __init__(self, message: str, hint: str, key: str = "") -> None:
        self.message, self.hint, self.key = message, hint, key


class Tree:
    def __init__(self, repository: Repository, commit: str, root: str, is_paperwork: Callable[[str], bool]) -> None:
        """Paths are relative to the folder `root`. `is_paperwork` tells the proposals' own files by their full path."""
        self.repository, self.commit, self.root, self._is_paperwork = repository, commit, root, is_paperwork

        self.observed: dict[bytes, Any] = {}
        """What checks have found here, by their question, for the next that asks the same."""

    def at(self, commit: str) -> "Tree":
        return Tree(self.repository, commit, self.root, self._is_paperwork)

    @cached_property
    def entries(self) -> dict[str, Entry]:
        everything = self.repository.listing(self.commit)
        if not self.root:
            return everything
        prefix = f"{self.root}/"
        return {path[len(prefix) :]: entry for path, entry in everything.items() if path.startswith(prefix)}

    @cached_property
    def paths(self) -> list[str]:
        return sorted(self.entries)

    def _under(self, prefix: str) -> list[str]:
        return self.paths[bisect_left(self.paths, prefix) : bisect_left(self.paths, f"{prefix}\U0010ffff")]

    def _entry(self, path: str) -> Entry | None:
        path = path if path in self.entries else clean_path(path)
        for _ in range(_LINK_HOPS):
            entry = self.entries.get(path)
            if entry is None or entry.mode != "120000":
                return entry if entry and entry.is_file else None
            target = self.repository.blob(entry.blob, path).decode(errors="replace")
            path = posixpath.normpath(posixpath.join(posixpath.dirname(path), target))
        return None

    def has(self, path: str) -> bool:
        return self._entry(path) is not None

    def read(self, path: str, key: str = "") -> bytes:
        if not (entry := self._entry(path)):
            beside = self._under(clean_path(path).rpartition("/")[0])
            same_name = [
                other for other in beside if posixpath.basename(other).lower() == posixpath.basename(path).lower()
            ]
            hint = did_you_mean(path, same_name, "Add it and pin that commit, or correct the path.")
            raise NothingToJudgeError(f"The implementation has no file {path}.", hint, key)
        return self.repository.blob(entry.blob, path)

    def text(self, path: str, key: str = "") -> str:
        return _searchable(self.read(path, key), path)

    def texts(self, globs: Iterable[str], excepted: Iterable[str] = ()) -> Iterator[tuple[str, str]]:
        """The path and text of each of `files`."""
        entries = [(entry.blob, path) for path in self.files(globs, excepted) if (entry := self._entry(path))]
        for (_, path), data in zip(entries, self.repository.blobs(entries), strict=True):
            yield path, _searchable(data, path)

    def files(self, globs: Iterable[str], excepted: Iterable[str] = (), key: str = "in") -> list[str]:
        """The files that the globs match, or that lie in the folders they name. Each glob must find one."""
        return self._select(globs, excepted, key, self._files)

    def names(self, globs: Iterable[str], excepted: Iterable[str] = (), key: str = "entries") -> list[str]:
        """The files and folders that the globs match. A folder's own name stands for what is directly in it."""
        return self._select(globs, excepted, key, self._names)

    def _select(
        self, globs: Iterable[str], excepted: Iterable[str], key: str, matching: Callable[[str], Iterable[str]]
    ) -> list[str]:
        selected: set[str] = set()
        for glob in globs:
            found = {path for path in matching(clean_path(glob)) if not (excepted and is_excepted(path, excepted))}
            if not found:
                hint = "Correct the glob: it starts at the implementation's root, and `**/` crosses folders."
                raise NothingToJudgeError(f"`{glob}` matches nothing in the implementation.", hint, key)
            selected |= found
        return sorted(selected)

    def _files(self, glob: str) -> Iterator[str]:
        if self.has(glob):
            yield glob
            return
        prefix = literal_prefix(glob)
        glob = f"{glob}/**" if prefix == glob else glob
        matched = (path for path in self._under(prefix) if glob_matches(glob, path) and self.entries[path].is_file)
        # A proposal beside its code would otherwise find its own claims there.
        yield from filter(self._is_content, matched)

    def _names(self, glob: str) -> Iterator[str]:
        prefix = literal_prefix(glob)
        glob = f"{glob}/*" if prefix == glob and glob not in self.entries else glob
        candidates = {path[:end] for path in self._under(prefix) for end in _segment_ends(path)}
        return (path for path in candidates if glob_matches(glob, path))

    def _is_content(self, path: str) -> bool:
        return not self._is_paperwork(posixpath.join(self.root, path))

    @cached_property
    def content_hash(self) -> str:
        """Of the implementation alone, so that committing a proposal or its evidence beside it changes nothing."""
        rows = (f"{entry.mode} {entry.blob} {path}" for path, entry in self.entries.items() if self._is_content(path))
        return digest("\0".join(rows).encode(errors="surrogateescape"))

    def uncommitted(self) -> list[str]:
        """The implementation's files that differ in the work tree from HEAD."""
        return [path for path in self.repository.uncommitted([self.root or "."]) if not self._is_paperwork(path)]


def _searchable(data: bytes, path: str) -> str:
    """Binary files are let through, and every line ends in a line feed alone."""
    if data.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        message = f"{path} is UTF-16, in which nothing would be found."
        raise NothingToJudgeError(message, "Save it as UTF-8, or leave it out with `except`.")
    return data.removeprefix(BOM_UTF8).decode(errors="replace").replace("\r\n", "\n")


def _segment_ends(path: str) -> Iterator[int]:
    yield from (index for index, character in enumerate(path) if character == "/")
    yield len(path)
