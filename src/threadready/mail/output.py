"""Where drafts and bundles are written."""

import os
from collections.abc import Iterable
from pathlib import Path

from threadready.files import inside
from threadready.findings import InputError, Place
from threadready.mail.draft import Draft
from threadready.proposal import Proposal
from threadready.report.destination import destination

MANIFEST = "manifest.json"


def bundle_folder(proposal_id: str) -> str:
    return f"build/{proposal_id}/bundle"


def bundle_names(proposal_id: str) -> tuple[str, ...]:
    return f"{proposal_id}.docx", "announcement.eml", "announcement.txt", "readiness.txt", "readiness.json"


def output_path(root: Path, name: str) -> Path:
    """A file under build/. A symbolic link there could have a draft written over some other file."""
    if (path := inside(root, name)) != root / name:
        raise InputError.at(Place(name), f"The way to {name} is through a symbolic link.", "Remove the link.")
    return path


def draft_files(proposal: Proposal, draft: Draft, name: str, out: Path | None) -> dict[Path, bytes]:
    """The .eml and the .txt under build/, or the file `out`: text where it is a .txt, else the .eml."""
    contents = {".eml": draft.eml(), ".txt": draft.text().encode()}
    if out is None:
        return {output_path(proposal.root, f"build/{proposal.id}/{name}{end}"): data for end, data in contents.items()}
    return {destination(proposal.workspace, out): contents.get(out.suffix.lower(), contents[".eml"])}


def shown(paths: Iterable[Path]) -> str:
    """As the user would type them from here."""
    names = (min(os.path.relpath(path), str(path.absolute()), key=len) for path in paths)
    return " and ".join(names)
