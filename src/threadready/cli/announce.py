"""`announce`."""

from pathlib import Path

import click

from threadready.cli.common import echo_lines, ids_argument, implementation_option, open_workspace
from threadready.files import exclusive, write_files
from threadready.findings import InputErrors
from threadready.gate.report import assess
from threadready.load.thread import load_thread
from threadready.mail.announcement import announcement
from threadready.mail.bundle import revision_of
from threadready.mail.output import draft_files, shown
from threadready.proposal import load_proposals
from threadready.report.findings import finding_lines, printable
from threadready.report.terminal import basis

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
    with exclusive(workspace.root):
        proposals = load_proposals(workspace, ids)
        if out and len(proposals) > 1:
            raise click.UsageError("--out takes one proposal's draft. Name the proposal.")
        errors, files, lines = InputErrors(), dict[Path, bytes](), []
        for report in assess(proposals):
            with errors.gathered():
                proposal = report.proposal
                mail = announcement(report, *revision_of(proposal, load_thread(workspace.root, proposal.id)))
                files |= (written := draft_files(proposal, mail.draft, "announcement", out))
                state = "ready" if mail.ready and not mail.awaits_link else "NOT READY, so it has no recipient"
                recorded = f" {basis(report)}" * report.observation.is_recorded
                lines.append(printable(f"{proposal.id}: wrote {shown(written)} ({state}).{recorded}"))
                # Advice about sending can wait until there is something to send.
                lines += finding_lines((each for each in mail.findings if mail.ready or each.stops_the_mail), "  ")
        errors.raise_any()
        write_files(files)
    echo_lines(lines)
