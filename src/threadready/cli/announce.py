"""`announce`."""

from pathlib import Path

import click

from threadready.cli.common import echo_lines, ids_argument, implementation_option, open_workspace
from threadready.files import exclusive, write_files
from threadready.findings import InputErrors
from threadready.gate.report import Report, assess
from threadready.load.thread import load_thread
from threadready.mail.announcement import Announcement, announcement
from threadready.mail.bundle import revision_of
from threadready.mail.output import draft_files, shown
from threadready.mail.withdrawing import withdraw
from threadready.proposal import Proposal, load_proposals
from threadready.report.findings import finding_lines, printable
from threadready.report.terminal import basis
from threadready.rules.mirror import mirror_hash
from threadready.workspace import Workspace

out_option = click.option(
    "--out", type=click.Path(dir_okay=False, path_type=Path), help="Write this .eml or .txt file, and not to build/."
)


@click.command()
@ids_argument
@implementation_option
@out_option
def announce(ids: tuple[str, ...], out: Path | None) -> None:
    """Draft the announcement, as an .eml for a mail client and as text for pasting. Nothing is sent.

    Until the proposal is ready, the draft has no recipient, and lists what blocks it.
    """
    workspace = open_workspace()
    if out and len(set(ids) or workspace.checklists) > 1:
        raise click.UsageError("--out takes one proposal's draft. Name the proposal.")
    with exclusive(workspace.root):
        errors, files, lines = InputErrors(), dict[Path, bytes](), []
        for name in dict.fromkeys(ids) or workspace.checklists or [each.id for each in load_proposals(workspace)]:
            with errors.gathered():
                report, mail = _drafted(workspace, name)
                files |= (written := draft_files(report.proposal, mail.draft, "announcement", out))
                state = "ready" if mail.ready and not mail.awaits_link else "NOT READY, so it has no recipient"
                recorded = f" {basis(report)}" * report.observation.is_recorded
                lines.append(printable(f"{name}: wrote {shown(written)} ({state}).{recorded}"))
                # Advice about sending can wait until there is something to send.
                lines += finding_lines((each for each in mail.findings if mail.ready or each.stops_the_mail), "  ")
        errors.raise_any()
        write_files(files)
    echo_lines(lines)


def _drafted(workspace: Workspace, proposal_id: str) -> tuple[Report, Announcement]:
    """Older mail stays only while the proposal is ready, and its text is the one last prepared."""
    workspace.checklist_path(proposal_id)
    is_current = False
    try:
        [report] = assess([proposal := Proposal(workspace, proposal_id)])
        thread = load_thread(workspace.root, proposal_id)
        mail = announcement(report, *revision_of(proposal, thread))
        is_current = mail.ready and all(last.document == mirror_hash(proposal) for last in thread.announced[-1:])
        return report, mail
    finally:
        if not is_current:
            echo_lines(withdraw(workspace.root, proposal_id))
