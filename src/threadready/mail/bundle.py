"""The folder that holds all that send day needs."""

import json
import re
from contextlib import suppress
from datetime import UTC, datetime
from hashlib import sha256
from pathlib import Path

import click
from msgspec.structs import replace

from threadready.findings import InputError, Place
from threadready.gate.report import Report
from threadready.load.mirrors import MirrorRecord, load_record, record_file, record_path, text_hash
from threadready.load.thread import Announced, Thread, load_thread, thread_file, thread_path
from threadready.mail.announcement import Announcement
from threadready.mail.headers import subject_of
from threadready.mail.output import output_path
from threadready.proposal import Proposal
from threadready.report.data import reports_data
from threadready.report.findings import as_json
from threadready.report.terminal import board

VERSION = 1
MANIFEST = "manifest.json"
_SHARED_LINK = re.compile(r"https?://[\w.-]+(?::\d+)?(?:[/?#][\w%/:?#@!$&'()*+,;=.~-]*)?", re.A)
_LINK_CHARACTERS = 900


def bundle_folder(proposal_id: str) -> str:
    return f"build/{proposal_id}/bundle"


def _names(proposal_id: str) -> tuple[str, ...]:
    return f"{proposal_id}.docx", "announcement.eml", "announcement.txt", "readiness.txt", "readiness.json"


def remove_bundle(root: Path, proposal_id: str) -> bool:
    """Whether there was one. Files that the owner put beside it stay."""
    folder = output_path(root, bundle_folder(proposal_id))
    existed = (folder / MANIFEST).exists()
    for name in (MANIFEST, *_names(proposal_id)):
        (folder / name).unlink(missing_ok=True)
    with suppress(OSError):
        folder.rmdir()
    return existed


def is_shared_link(url: str) -> bool:
    return len(url) <= _LINK_CHARACTERS and bool(_SHARED_LINK.fullmatch(url))


def revision_of(proposal: Proposal, thread: Thread) -> tuple[str | None, str]:
    """The commit to cite, and the mirror's link where one is recorded for the text as it stands.

    Committing the records that `prepare` wrote does not move the commit, so the mail names what was uploaded.
    """
    history = proposal.workspace.history
    head = history.head if history else None
    revision = thread.revision(text_hash(proposal.design))
    if not (history and head and revision):
        return head, revision.mirror_url if revision else ""
    earlier = history.repository.commit(revision.commit)
    if earlier and history.repository.is_ancestor(earlier, head):
        changed = history.repository.run("diff-tree", "-r", "-z", "--name-only", earlier, head).split("\0")
        records = {history.full_path(path(proposal.id)) for path in (thread_path, record_path)}
        head = earlier if records.issuperset(filter(None, changed)) else head
    return head, revision.mirror_url


def refuse_stale_upload(proposal: Proposal) -> None:
    last = load_record(proposal.root, proposal.id)
    if last and last.text != text_hash(proposal.design):
        message = "The document has changed since its mirror was exported, so that link shows an older text."
        hint = f"Run `threadready prepare {proposal.id}`, upload the new mirror, and give its link."
        raise InputError.at(Place(proposal.design.path), message, hint)


def bundle_files(report: Report, mail: Announcement, mirror: bytes, commit: str, mirror_url: str) -> dict[Path, bytes]:
    """The bundle, and the records that go with it. The manifest comes last, so a folder that has one is whole."""
    proposal, root = report.proposal, report.proposal.root
    revision = Announced(
        commit=commit,
        implementation=report.observation.commit or "",
        date=datetime.now(UTC).date().isoformat(),
        subject=subject_of(proposal),
        document=text_hash(proposal.design),
        mirror_url=mirror_url,
    )
    readiness = click.unstyle("\n".join(board(report, gate=True))), as_json(reports_data([report], gate=True)) + "\n"
    contents = (mirror, mail.draft.eml(), *(text.encode() for text in (mail.draft.text(), *readiness)))
    files = dict(zip(_names(proposal.id), contents, strict=True))
    manifest = {
        "version": VERSION,
        "proposal": proposal.id,
        "date": revision.date,
        "document": {
            "path": proposal.design.path,
            "commit": commit,
            "sha256": sha256(proposal.design.data).hexdigest(),
        },
        "implementation": {"commit": report.observation.commit},
        "mirror_url": mirror_url or None,
        "sha256": {name: sha256(data).hexdigest() for name, data in files.items()},
    }
    files[MANIFEST] = (json.dumps(manifest, indent=2) + "\n").encode()
    return {
        **thread_file(root, proposal.id, _with_revision(load_thread(root, proposal.id), revision)),
        **record_file(root, proposal.id, MirrorRecord(commit=commit, text=revision.document)),
        **{output_path(root, f"{bundle_folder(proposal.id)}/{name}"): data for name, data in files.items()},
    }


def _with_revision(thread: Thread, revision: Announced) -> Thread:
    """Preparing the same text again is the same revision."""
    earlier = list(thread.announced)
    if earlier and earlier[-1].document == revision.document:
        last = earlier.pop()
        revision = replace(revision, date=last.date) if last.commit == revision.commit else revision
    return replace(thread, announced=(*earlier, revision))
