"""The files of one proposal, loaded."""

import os
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

from threadready.load.lock import Lock
from threadready.load.metadata import Metadata
from threadready.load.register import Register
from threadready.markdown.document import Document
from threadready.patterns import clean_path, glob_matches, literal_prefix


class Papers:
    """Everything of a proposal but its checks and boxes, which judge it."""

    def __init__(
        self,
        root: Path,
        proposal_id: str,
        documents: list[Document],
        register: Register | None,
        lock: Lock,
        evidence: Mapping[str, tuple[str, ...]],
    ) -> None:
        self.root, self.id = root, proposal_id
        self.documents, self.register, self.lock, self.evidence = documents, register, lock, evidence
        self.lock_path = f"checklist/{proposal_id}.lock"

    @property
    def design(self) -> Document:
        return self.documents[0]

    @property
    def companions(self) -> list[Document]:
        return self.documents[1:]

    @cached_property
    def metadata(self) -> Metadata:
        return Metadata(self.design, self.root)

    @property
    def texts(self) -> list[Document]:
        """All Markdown that readers see: the documents, and the register's questions and answers."""
        return [*self.documents, *(self.register.texts if self.register else ())]

    def evidence_files(self, name: str) -> list[str]:
        """The workspace's files that the evidence's globs match now."""
        return sorted({path for glob in self.evidence[name] for path in _matching_files(self.root, glob)})


def _matching_files(root: Path, glob: str) -> list[str]:
    path = clean_path(glob)
    if literal_prefix(path) == path and not (root / path).is_dir():
        return [path] if os.path.lexists(root / path) else []
    glob = path if literal_prefix(path) != path else f"{path}/**"
    top = root / literal_prefix(glob).rpartition("/")[0]
    if not top.resolve().is_relative_to(root):
        return []
    found = (Path(folder, name).relative_to(root).as_posix() for folder, _, names in os.walk(top) for name in names)
    return [path for path in found if glob_matches(glob, path)]
