"""The record of a proposal's last mirror. It is apart from the lock, so that exporting never undoes readiness."""

from pathlib import Path

from msgspec import Struct

from threadready.files import inside
from threadready.load.yamlfile import dump, stored_file

VERSION = 1
_HEADER = "# Written by threadready mirror: what the commentable copy shows.\n"


class MirrorRecord(Struct, frozen=True, kw_only=True):
    """`commit` is the first commit that was mirrored with this `text`, a hash that covers the pictures too."""

    version: int = VERSION
    commit: str
    text: str


def record_path(proposal_id: str) -> str:
    return f"register/{proposal_id}.mirror.yml"


def load_record(root: Path, proposal_id: str) -> MirrorRecord | None:
    return file.read(MirrorRecord) if (file := stored_file(root, record_path(proposal_id), VERSION)) else None


def record_file(root: Path, proposal_id: str, record: MirrorRecord) -> dict[Path, bytes]:
    """For `files.write_files`. Nothing, where the text is that of the last mirror: committing the record settles it."""
    last = load_record(root, proposal_id)
    if last and last.text == record.text:
        return {}
    return {inside(root, record_path(proposal_id)): (_HEADER + dump(record)).encode()}
