"""`outcome`."""

from typing import get_args

import click

from threadready.cli.common import echo_lines, one_proposal, open_workspace
from threadready.files import exclusive, inside, write_files
from threadready.findings import InputError, Place, did_you_mean
from threadready.load.metadata import Reason, Status
from threadready.mail.outcome import with_front_matter
from threadready.mail.withdrawing import withdraw
from threadready.report.findings import printable
from threadready.text import one_line

_STATUSES, _REASONS = get_args(Status), get_args(Reason)


@click.command()
@click.argument("arguments", nargs=-1, required=True, metavar="[ID] STATUS")
@click.option("--reason", type=click.Choice(_REASONS, case_sensitive=False), help="Why the answer was no.")
@click.option("--note", metavar="TEXT", help="A sentence on what was decided, for the site.")
@click.option("--by", "successor", metavar="ID", help="The proposal or URL that supersedes this one.")
def outcome(arguments: tuple[str, ...], reason: str | None, note: str | None, successor: str | None) -> None:
    """Record what the project decided, in the design document's front matter.

    STATUS is accepted, rejected, withdrawn or superseded; draft or discussion reopens the proposal.
    """
    status = arguments[-1].lower()
    _refuse_mismatch(len(arguments), status, reason, successor)
    workspace = open_workspace()
    with exclusive(workspace.root):
        proposal = one_proposal(workspace, arguments[0] if len(arguments) == 2 else None)
        design, metadata = proposal.design, proposal.metadata
        others = [name for name in workspace.checklists if name != proposal.id]
        if successor and "://" not in successor and successor not in others:
            message = f"There is no other proposal `{successor}`."
            raise InputError.at(Place("checklist"), message, did_you_mean(successor, others))
        values: dict[str, str | None] = {"status": status}
        if status != metadata.status:
            values |= {"reason": None, "outcome": None, **({} if status == "superseded" else {"superseded_by": None})}
        given = {"reason": reason, "outcome": note and one_line(note), "superseded_by": successor}
        values |= {key: value for key, value in given.items() if value}
        if (edited := with_front_matter(design, values)) != design.data:
            echo_lines(withdraw(workspace.root, proposal.id))
            write_files({inside(workspace.root, design.path): edited})
    click.echo(printable(f"{proposal.id}: recorded as {status}{f' ({reason})' if reason else ''} in {design.path}."))
    if "outcome" in values and metadata.outcome:
        click.echo(printable(f"The earlier note was: {metadata.outcome}"))


def _refuse_mismatch(count: int, status: str, reason: str | None, successor: str | None) -> None:
    if count > 2 or status not in _STATUSES:
        raise click.UsageError(f"Give one status: {', '.join(_STATUSES)}.")
    if status == "rejected" and not reason:
        raise click.UsageError(f"Say why the answer was no, with --reason {'|'.join(_REASONS)}.")
    if reason and status in ("draft", "discussion", "accepted"):
        raise click.UsageError("--reason is for a proposal that is rejected, withdrawn or superseded.")
    if successor and status != "superseded":
        raise click.UsageError("--by is for a proposal that is superseded.")
