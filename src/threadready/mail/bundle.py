"""The folder that holds all that send day needs."""

import json
import re
from datetime import UTC, datetime
from hashlib import sha256
from pathlib import Path

import click
from msgspec.structs import replace

from threadready.files import inside
from threadready.findings import InputError, Place
from threadready.gate.report import Report
from threadready.load.mirrors import MirrorRecord, load_record, record_file, record_path
from threadready.load.thread import Announced, Thread, load_thread, thread_file, thread_path
from threadready.mail.announcement import Announcement
from threadready.mail.checking import implementation_commit
from threadready.mail.headers import subject_of
from threadready.mail.output import MANIFEST, bundle_folder, bundle_names, output_path
from threadready.proposal import Proposal
from threadready.report.data import reports_data
from threadready.report.findings import as_json
from threadready.report.terminal import board
from threadready.rules.mirror import mirror_hash

VERSION = 1
_SHARED_LINK = re.compile(r"https?://[\w.-]+(?::\d+)?(?:[/?#][\w%/:?#@!$&'()*+,;=.~-]*)?", re.A)
_LINK_CHARACTERS = 900


def is_shared_link(url: str) -> bool:
    return len(url) <= _LINK_CHARACTERS and bool(_SHARED_LINK.fullmatch(url))


def revision_of(proposal: Proposal, thread: Thread) -> tuple[str | None, str]:
    """The commit to cite, and the mirror's link where one is recorded for the text as it stands.

    Committing the records that `prepare` wrote does not move the commit, so the mail names what was uploaded.
    """
    history = proposal.workspace.history
    head = history.head if history else None
    revision = thread.revision(mirror_hash(proposal))
    if not (history and head and revision):
        return head, revision.mirror_url if revision else ""
    earlier = history.repository.commit(revision.commit)
    if earlier and history.repository.is_ancestor(earlier, head):
        changed = history.repository.run("diff-tree", "-r", "-z", "--name-only", earlier, head).split("\0")
        records = {history.full_path(path(proposal.id)) for path in (thread_path, record_path)}
        head = earlier if records.issuperset(filter(None, changed)) else head
    return head, revision.mirror_url


def refuse_stale_upload(proposal: Proposal, thread: Thread, url: str) -> None:
    shows, last = mirror_hash(proposal), load_record(proposal.root, proposal.id)
    hint = f"Run `threadready prepare {proposal.id}`, upload the new mirror, and give its link."
    for revision in thread.announced:
        if revision.document != shows and _copy_at(revision.mirror_url) == _copy_at(url):
            message = f"That link shows an older text, of commit {revision.commit[:12]}."
            hint += " If you replaced the copy behind the link, delete that `mirror_url` from this file."
            raise InputError.at(Place(thread_path(proposal.id)), message, hint)
    if last and last.text != shows:
        message = "The document has changed since its mirror was exported, so that link shows an older text."
        raise InputError.at(Place(proposal.design.path), message, hint)


def _copy_at(url: str) -> str:
    """One Google document has many addresses: /edit, /edit?usp=sharing, /u/0/ and so on."""
    google = re.match(r"https?://\w+\.google\.com/.*?/d/([\w-]{2,})", url)
    return google[1] if google else url.rstrip("/")


def _committed_design(proposal: Proposal, commit: str) -> bytes:
    """The file on disk may have other line ends."""
    history, path = proposal.workspace.history, proposal.design.path
    real = inside(proposal.root, path).relative_to(proposal.root).as_posix()
    if not (data := history and history.read(commit, real)):
        raise InputError.at(Place(path), f"Commit {commit[:12]} has no file {path}.", "Commit it.")
    return data


def bundle_files(report: Report, mail: Announcement, mirror: bytes, commit: str, mirror_url: str) -> dict[Path, bytes]:
    """The bundle, and the records that go with it. The manifest comes last, so a folder that has one is whole."""
    proposal, root = report.proposal, report.proposal.root
    revision = Announced(
        commit=commit,
        implementation=implementation_commit(report, commit) or "",
        date=datetime.now(UTC).date().isoformat(),
        subject=subject_of(proposal),
        document=mirror_hash(proposal),
        mirror_url=mirror_url,
    )
    readiness = click.unstyle("\n".join(board(report, gate=True))), as_json(reports_data([report], gate=True)) + "\n"
    contents = (mirror, mail.draft.eml(), *(text.encode() for text in (mail.draft.text(), *readiness)))
    files = dict(zip(bundle_names(proposal.id), contents, strict=True))
    manifest = {
        "version": VERSION,
        "proposal": proposal.id,
        "date": revision.date,
        "document": {
            "path": proposal.design.path,
            "commit": commit,
            "sha256": sha256(_committed_design(proposal, commit)).hexdigest(),
        },
        "implementation": {"commit": revision.implementation or None},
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
