"""What was announced, and what has been seen of the thread. No check reads it, so writing it never undoes readiness."""

from pathlib import Path

from msgspec import Struct

from threadready.files import inside
from threadready.load.yamlfile import dump, stored_file

VERSION = 1
_HEADER = "# Written by threadready prepare and thread. Commit it: it holds no mail address.\n"


class Announced(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A revision that `prepare` bundled. `document` is a hash of the design document and its pictures."""

    commit: str
    implementation: str = ""
    date: str
    subject: str
    document: str
    mirror_url: str = ""


class Thread(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """`announced` is oldest first. `seen` holds a hash for each message, and a message's number is its place there."""

    version: int
    announced: tuple[Announced, ...] = ()
    subjects: tuple[str, ...] = ()
    authors: tuple[str, ...] = ()
    seen: tuple[str, ...] = ()

    def revision(self, document: str) -> Announced | None:
        return next((revision for revision in reversed(self.announced) if revision.document == document), None)


def thread_path(proposal_id: str) -> str:
    return f"register/{proposal_id}.thread.yml"


def load_thread(root: Path, proposal_id: str) -> Thread:
    file = stored_file(root, thread_path(proposal_id), VERSION)
    return file.read(Thread) if file else Thread(version=VERSION)


def thread_file(root: Path, proposal_id: str, thread: Thread) -> dict[Path, bytes]:
    """For `files.write_files`."""
    return {inside(root, thread_path(proposal_id)): (_HEADER + dump(thread)).encode()}
