"""A workspace's artifacts, each read once."""

from collections.abc import Collection, Mapping, Sequence
from os.path import lexists
from pathlib import Path
from typing import NamedTuple
from weakref import WeakKeyDictionary

from threadready.artifacts.formats import ARTIFACT_BYTES, read_artifact
from threadready.artifacts.model import Artifact
from threadready.files import digest, inside, read_bytes
from threadready.findings import Finding, InputError, Place, error
from threadready.load.papers import Papers
from threadready.patterns import clean_path, glob_matches


class Shelved(NamedTuple):
    """An artifact and the hash of the very bytes that it was read from, or why it cannot be read."""

    artifact: Artifact | None
    hash: str = ""
    fault: Finding | None = None


class Shelf:
    def __init__(self, root: Path, globs: Mapping[str, tuple[str, ...]] | None = None) -> None:
        self.root, self.globs = root, globs or {}
        self._read: dict[str, Shelved] = {}

    def __getitem__(self, path: str) -> Shelved:
        if path not in self._read:
            self._read[path] = self._load(path)
        return self._read[path]

    def _load(self, path: str) -> Shelved:
        try:
            file = inside(self.root, path)
            if file.exists() and not file.is_file():
                raise InputError.at(Place(path), f"{path} is not a file.", "Name a file.")
            data = read_bytes(file, path, limit=ARTIFACT_BYTES)
            # git may change line endings on checkout, and that is no edit.
            return Shelved(read_artifact(data, path), digest(data.replace(b"\r\n", b"\n")))
        except InputError as failure:
            first = failure.findings[0]
            message = first.message if path in first.message else f"{path}: {first.message}"
            return Shelved(None, fault=error("evidence-unreadable", first.place, message, first.hint))

    def owners(self, path: str) -> list[str]:
        """The names of the evidence that this file belongs to, or would if it existed, or that this folder holds."""
        return [
            name
            for name, globs in self.globs.items()
            if any(_takes_in(glob, path) or clean_path(glob).startswith(f"{path}/") for glob in globs)
        ]

    def files_at(self, path: str) -> list[str]:
        """The file itself, or the evidence in a folder."""
        if not (self.root / path).is_dir():
            return [path] if lexists(self.root / path) else []
        files = (file.relative_to(self.root).as_posix() for file in (self.root / path).rglob("*") if not file.is_dir())
        return sorted(file for file in files if self.owners(file)) if self.owners(path) else []


def empty_globs(globs: Sequence[str], paths: Collection[str]) -> list[str]:
    """Each glob must find a file, or part of the evidence could be absent unseen."""
    return [glob for glob in globs if not any(_takes_in(glob, path) for path in paths)] if globs else ["file"]


def _takes_in(glob: str, path: str) -> bool:
    return glob_matches(clean_path(glob), path) or path.startswith(f"{clean_path(glob)}/")


_SHELVES: WeakKeyDictionary[Papers, Shelf] = WeakKeyDictionary()


def shelf_of(papers: Papers) -> Shelf:
    return _SHELVES.setdefault(papers, Shelf(papers.root, papers.evidence))
