"""`new`."""

import re

import click

from threadready.adopt.draft import Draft
from threadready.adopt.fresh import start_proposal
from threadready.adopt.implementation import locate
from threadready.adopt.plan import Plan
from threadready.adopt.scaffold import scaffold
from threadready.cli.init import repo_option, tell, workspace_here
from threadready.files import exclusive, inside, write_files
from threadready.gate.generated import synced
from threadready.gate.verdicts import Verdicts
from threadready.patterns import clean_path
from threadready.proposal import Proposal
from threadready.templates import TEMPLATES
from threadready.workspace import Workspace


@click.command()
@click.argument("proposal_id", metavar="ID")
@click.option(
    "--template",
    default="design",
    show_default=True,
    shell_complete=lambda ctx, parameter, typed: [name for name in TEMPLATES if name.startswith(typed)],
    help=f"One of {', '.join(TEMPLATES)}, or the project's own template as a Markdown file.",
)
@click.option("--title", help="By default, the words of the id.")
@click.option("--path", help="Where the document goes in the workspace. By default, docs/proposals/ID.md.")
@repo_option
def new(proposal_id: str, template: str, title: str | None, path: str | None, implementation: str | None) -> None:
    """Start a proposal: a document, a register, and a checklist that holds it to the template's sections."""
    if not re.fullmatch(r"[^\W_][\w-]{0,99}", proposal_id):
        message = "Use up to 100 letters, digits and hyphens, as in tiered-storage. Words go in --title."
        raise click.BadParameter(message, param_hint="ID")
    if path and (path.startswith("/") or not path.lower().endswith(".md")):
        raise click.BadParameter("Name a .md file, from the top of the workspace.", param_hint="--path")
    plan = Plan(workspace_here())
    words = proposal_id.replace("-", " ").replace("_", " ")
    draft = Draft(
        clean_path(path or f"docs/proposals/{proposal_id}.md"), repo=locate(plan.workspace, implementation)[0]
    )
    with exclusive(plan.root):
        start_proposal(plan, proposal_id, draft, template, (title or "").strip() or words[0].upper() + words[1:])
        if not plan.has("checklist"):
            scaffold(plan)
        plan.write()
        _fill_regions(Workspace(plan.root), proposal_id)
    tell(plan)
    click.echo(f"Next: write {draft.design}. `threadready check-ready {proposal_id}` says what is left.")


def _fill_regions(workspace: Workspace, proposal_id: str) -> None:
    click.get_current_context().call_on_close(workspace.close)
    files = synced(Verdicts(Proposal(workspace, proposal_id)))
    write_files({inside(workspace.root, name): data for name, data in files.items()})
