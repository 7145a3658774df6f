"""`reply`."""

from pathlib import Path

import click

from threadready.cli.announce import out_option
from threadready.cli.common import echo_lines, implementation_option, one_proposal, open_workspace
from threadready.files import exclusive, write_files
from threadready.findings import InputError, Place, did_you_mean
from threadready.gate.report import Report
from threadready.load.thread import load_thread
from threadready.mail.following import read_thread
from threadready.mail.output import draft_files, shown
from threadready.mail.reply import draft_reply, post_to_answer
from threadready.report.findings import finding_lines, printable


@click.command()
@click.argument("arguments", nargs=-1, required=True, metavar="[ID] ENTRY")
@click.option("--message", "number", type=int, metavar="N", help="The message to answer, as `thread` numbers it.")
@implementation_option
@out_option
def reply(arguments: tuple[str, ...], number: int | None, out: Path | None) -> None:
    """Draft an answer from a register entry, under the message that raised it. Nothing is sent."""
    if len(arguments) > 2:
        raise click.UsageError("Give one register entry, such as O5.")
    workspace = open_workspace()
    with exclusive(workspace.root):
        proposal = one_proposal(workspace, arguments[0] if len(arguments) == 2 else None)
        register = proposal.register
        if not (register and (entry := register.get(arguments[-1]))):
            hint = did_you_mean(arguments[-1], [each.id for each in register.objections] if register else [])
            place = Place(register.path if register else proposal.file.name)
            raise InputError.at(place, f"The register has no entry `{arguments[-1]}`.", hint)
        record = load_thread(workspace.root, proposal.id)
        post = post_to_answer(proposal, entry, read_thread(proposal, record, []).posts, number)
        draft, findings = draft_reply(Report(proposal), entry, post, record)
        write_files(files := draft_files(proposal, draft, f"reply-{post.number}-{entry.id}", out))
    said = f"{proposal.id}: wrote {shown(files)}, in answer to message {post.number} from {post.message.sender.name}."
    echo_lines([printable(said), *finding_lines(findings, "  ")])
    raise SystemExit(1 if any(finding.stops_the_mail for finding in findings) else 0)
