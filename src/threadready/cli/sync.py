"""`sync`."""

import click

from threadready.cli.common import echo_lines, ids_argument, implementation_option, open_workspace
from threadready.files import exclusive, inside, write_files
from threadready.findings import InputErrors
from threadready.gate.generated import synced
from threadready.gate.verdicts import Verdicts
from threadready.proposal import load_proposals
from threadready.report.findings import printable
from threadready.report.terminal import basis


@click.command()
@ids_argument
@implementation_option
def sync(ids: tuple[str, ...]) -> None:
    """Rewrite the generated regions and linked figures of the documents. The rest stays as it was typed."""
    workspace = open_workspace()
    with exclusive(workspace.root):
        errors, changed, lines = InputErrors(), dict[str, bytes](), []
        for proposal in load_proposals(workspace, ids):
            with errors.gathered():
                verdicts = Verdicts(proposal)
                changed |= (files := synced(verdicts))
                said = f"rewrote {', '.join(files)}." if files else "already up to date."
                lines.append(f"{proposal.id}: {said}" + f" {basis(verdicts)}" * verdicts.observation.is_recorded)
        errors.raise_any()
        write_files({inside(workspace.root, name): data for name, data in changed.items()})
    echo_lines(map(printable, lines))
