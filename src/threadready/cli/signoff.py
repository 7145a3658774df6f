"""`signoff`."""

from collections.abc import Iterator
from datetime import date

import click
from msgspec.structs import replace

from threadready.cli.common import echo_lines, id_argument, implementation_option, one_proposal, open_workspace
from threadready.files import exclusive, inside, write_files
from threadready.findings import InputError, Place, counted, did_you_mean
from threadready.gate.changes import since_signoff
from threadready.gate.report import Report, assess
from threadready.gate.verdicts import Verdict
from threadready.kinds.signoff import BOX_PART, CHECK_PART, Signoff
from threadready.load import lock
from threadready.proposal import Proposal
from threadready.report.findings import printable
from threadready.report.terminal import basis, change_lines


@click.command()
@id_argument
@click.option("--box", metavar="NAME", help="The box to sign, where several need a sign-off.")
@click.option("--yes", "-y", is_flag=True, help="Sign without being asked. What it covers is still shown.")
@implementation_option
def signoff(proposal_id: str | None, box: str | None, yes: bool) -> None:
    """Show what a sign-off covers and what changed since the last one, then record yours in the lock.

    It records your git user name, the date, and a hash of each part. It lapses when any part changes.
    """
    workspace = open_workspace()
    [report] = assess([one_proposal(workspace, proposal_id)])
    proposal = report.proposal
    signer = workspace.history.setting("user.name") if workspace.history else ""
    if not signer:
        hint = 'Keep the workspace in git, and run: git config user.name "Your Name"'
        raise InputError.at(Place(proposal.file.name), "git does not know your name.", hint)
    records = []
    for need, kind in _needs_to_sign(report, box, signer):
        echo_lines(_briefing(report, need, kind))
        given = lock.Signoff(
            box=need.case.name,
            by=signer,
            date=date.today().isoformat(),
            scope=kind.scope,
            commit=need.case.commit,
            covers=kind.hashes(need.case),
        )
        records.append(given.sealed())
    if not yes:
        click.confirm(f"Sign as {printable(signer)}?", abort=True)
    with exclusive(workspace.root):
        current = Proposal(workspace, proposal.id).lock
        replaced = {(record.box, record.scope, record.by) for record in records}
        kept = [each for each in current.signoffs if each.is_intact and (each.box, each.scope, each.by) not in replaced]
        signoffs = sorted([*kept, *records], key=lambda record: (record.box, record.date))
        path = inside(workspace.root, proposal.lock_path)
        write_files({path: replace(current, signoffs=tuple(signoffs)).encode()})
    sync = f"run `threadready sync {proposal.id}`, and " * any(document.regions for document in proposal.documents)
    click.echo(printable(f"Signed as {signer} in {proposal.lock_path}. Now {sync}commit."))


def _needs_to_sign(report: Report, box: str | None, signer: str) -> list[tuple[Verdict, Signoff]]:
    needs = [(verdict, verdict.kind) for verdict in report.verdicts if isinstance(verdict.kind, Signoff)]
    names = list(dict.fromkeys(need.case.name for need, _ in needs))
    place = report.proposal.file.place("boxes")
    if not needs:
        raise InputError.at(
            place, "Nothing in the checklist needs a sign-off.", "Add {kind: signoff} to a box's needs."
        )
    if box is None and len(names) > 1:
        raise click.UsageError(f"Say which to sign with --box: {', '.join(names)}.")
    if box is not None and box not in names:
        raise InputError.at(place, f"No box `{box}` needs a sign-off.", did_you_mean(box, names))
    needs = [(need, kind) for need, kind in needs if need.case.name == (box or names[0])]
    if unsignable := [found for need, _ in needs for found in need.findings if found.rule == "nothing-to-judge"]:
        raise InputError(unsignable)
    if not (mine := [(need, kind) for need, kind in needs if kind.admits(signer)]):
        message = f"This sign-off is for {' or '.join(needs[0][1].by)}, and git knows you as {signer}."
        raise InputError.at(needs[0][0].case.locate("by"), message, "Ask them to sign, or change `by`.")
    return mine


def _briefing(report: Report, need: Verdict, kind: Signoff) -> Iterator[str]:
    texts = kind.texts(need.case)
    yield click.style(printable(f"The sign-off of {need.case.name} in {report.proposal.id} covers:"), bold=True)
    for part in kind.hashes(need.case):
        if part in texts:
            detail = counted(len(texts[part].split()), "word")
        elif part.startswith(CHECK_PART):
            check = report.checks[part.removeprefix(CHECK_PART)]
            detail = check.reason if check.holds else f"FAILS: {check.reason}"
        else:
            detail = "its title and its other needs" if part == BOX_PART else ""
        yield f"  {printable(part)}  {click.style(printable(detail), dim=True)}"
    yield printable(basis(report))
    if not (records := kind.records(need.case)):
        yield "This is its first sign-off: read all of that before you sign."
        return
    changes = list(since_signoff(report, need, kind, records[-1]))
    since = printable(f"since {records[-1].by} signed on {records[-1].date}")
    yield click.style(f"Changed {since}:" if changes else f"Nothing has changed {since}.", bold=True)
    yield from change_lines(changes)
