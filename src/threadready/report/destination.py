"""An output file that the user names."""

import os
from contextlib import suppress
from pathlib import Path

from threadready.findings import InputError, Place
from threadready.proposal import Proposal
from threadready.workspace import Workspace

_RECORD_FOLDERS = ("checklist", "register", ".git")


def destination(workspace: Workspace, path: Path) -> Path:
    """`path`, unless writing it would change any proposal's files or the records kept about them."""
    root, real = workspace.root, _real(path)
    for folder in _RECORD_FOLDERS:
        if any(_is_same(parent, root / folder) for parent in real.parents):
            raise InputError.at(Place(str(path)), f"{path} lies in {folder}/, among the records.", "Name another file.")
    if _is_of_a_proposal(workspace, real):
        raise InputError.at(Place(str(path)), f"{path} is one of a proposal's own files.", "Name another file.")
    return path


def _is_of_a_proposal(workspace: Workspace, real: Path) -> bool:
    root = workspace.root
    # Paperwork knows pictures, and the files of a proposal that does not load.
    if real.is_relative_to(root) and real.relative_to(root).as_posix() in workspace.paperwork:
        return True
    for proposal_id in workspace.checklists if os.path.exists(real) else ():  # noqa: PTH110
        with suppress(InputError):
            if any(_is_same(real, root / name) for name in Proposal(workspace, proposal_id).files):
                return True
    return False


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _is_same(real: Path, other: Path) -> bool:
    """Also where the file system ignores letter case."""
    with suppress(OSError):
        return real.samefile(other)
    return real == _real(other)
