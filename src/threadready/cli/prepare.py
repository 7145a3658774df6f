"""`prepare`."""

from collections.abc import Iterator
from pathlib import Path

import click

from threadready.cli.common import echo_lines, id_argument, implementation_option, one_proposal, open_workspace
from threadready.files import exclusive, write_files
from threadready.findings import Finding
from threadready.gate.report import Report, assess
from threadready.load.mirrors import record_path
from threadready.load.thread import load_thread, thread_path
from threadready.mail import bundle
from threadready.mail.announcement import Announcement, announcement
from threadready.mail.output import bundle_folder, shown
from threadready.mail.withdrawing import withdraw
from threadready.mirror.export import export
from threadready.proposal import Proposal
from threadready.report.findings import finding_lines, printable
from threadready.report.terminal import board


def _shared_link(ctx: click.Context, parameter: click.Parameter, url: str | None) -> str:
    if url is not None and not bundle.is_shared_link(url.strip()):
        raise click.BadParameter("Give the copy's whole https:// address, with no space or password in it.")
    return (url or "").strip()


@click.command()
@id_argument
@implementation_option
@click.option("--mirror-url", metavar="URL", callback=_shared_link, help="The shared link of the uploaded mirror.")
def prepare(proposal_id: str | None, mirror_url: str) -> None:
    """Run the gate afresh and, only if it passes, write the mirror, the final mail, the report and a manifest.

    Upload the mirror, then run this again with --mirror-url to put its link in the mail. Nothing is sent.
    """
    workspace = open_workspace()
    with exclusive(workspace.root):
        # The old mail goes first, so that no failure below leaves it looking current.
        named = [name for name in workspace.checklists if name == proposal_id or len(workspace.checklists) == 1]
        for name in named if proposal_id in (None, *named) else ():
            echo_lines(withdraw(workspace.root, name))
        proposal = one_proposal(workspace, proposal_id)
        [report] = assess([proposal])
        commit, known_url = bundle.revision_of(proposal, thread := load_thread(workspace.root, proposal.id))
        url = mirror_url or known_url
        mail = announcement(report, commit, url)
        if not (mail.ready and commit):
            echo_lines(_refusal(report, mail))
            raise SystemExit(1)
        if mirror_url:
            bundle.refuse_stale_upload(proposal, thread, mirror_url)
        mirror = export(proposal, commit=commit)
        write_files(bundle.bundle_files(report, mail, mirror.data, commit, url))
    echo_lines(board(report, gate=True))
    echo_lines(_instructions(proposal, mail, [*mail.findings, *mirror.warnings], url))


def _refusal(report: Report, mail: Announcement) -> Iterator[str]:
    if not report.ready:
        yield from board(report, gate=True)
    if faults := [finding for finding in mail.findings if finding.stops_the_mail]:
        yield from (*finding_lines(faults, "  "), "")
    cause = "The gate passes, but the mail is NOT READY. " if report.ready else ""
    yield f"  {cause}No bundle was written."


def _instructions(proposal: Proposal, mail: Announcement, warnings: list[Finding], url: str) -> Iterator[str]:
    folder = Path(shown([proposal.root / bundle_folder(proposal.id)]))
    steps = [f"Read {folder / 'announcement.eml'} in your mail client, and send it."]
    steps.append(f"Commit {thread_path(proposal.id)} and {record_path(proposal.id)}.")
    if not url:
        steps[:0] = [
            f"Upload {folder / proposal.id}.docx where reviewers can comment on it.",
            f"Run `threadready prepare {proposal.id} --mirror-url URL` to put its link in the mail.",
        ]
    yield from finding_lines(warnings, "  ")
    yield printable(f"  Wrote the bundle to {folder}. What is left for you:")
    yield from (printable(f"    {number}. {step}") for number, step in enumerate(steps, 1))
    if not (url or mail.awaits_link):
        yield "  For a list that wants no commentable copy, the mail can go as it is."
