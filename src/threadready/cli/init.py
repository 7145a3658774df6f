"""`init`."""

import os
from pathlib import Path

import click

from threadready.adopt.draft import Draft
from threadready.adopt.folder import adopt_folder
from threadready.adopt.implementation import locate
from threadready.adopt.plan import Plan
from threadready.adopt.scaffold import scaffold
from threadready.cli.common import echo_lines
from threadready.files import exclusive
from threadready.findings import InputError, Place, some
from threadready.markdown import is_markdown
from threadready.report.findings import printable
from threadready.repository.objects import work_tree_above
from threadready.workspace import Workspace

repo_option = click.option(
    "--implementation",
    metavar="URL|PATH",
    help="The repository that the proposal is about. By default, the one that holds the workspace.",
)


@click.command()
@click.option(
    "--from",
    "source",
    type=click.Path(exists=True, path_type=Path),
    help="A Markdown document to adopt, or a folder of RFCs, KEPs or decision records.",
)
@repo_option
def init(source: Path | None, implementation: str | None) -> None:
    """Start a workspace here, with its site and make targets. No file that exists is changed."""
    if implementation and not source:
        raise click.UsageError("--implementation belongs to a proposal: give it with --from, or to `new`.")
    plan, adopted = Plan(workspace_here()), None
    with exclusive(plan.root):
        if source and source.is_dir():
            repo = locate(plan.workspace, implementation)[0] if implementation else "."
            adopt_folder(plan, _within(plan.root, source), repo)
        elif source:
            adopted = _adopt_file(plan, _within(plan.root, source), implementation)
        scaffold(plan)
        plan.write()
    tell(plan)
    if adopted:
        click.echo(printable(f"Next: read checklist/{adopted}.yml, and run `threadready check {adopted}`."))
    else:
        click.echo(f"Next: {'`threadready check`' if source else '`threadready new ID`'}, and `mkdocs serve`.")


def workspace_here() -> Workspace:
    """The workspace that holds the current folder within one repository, else a new one in that folder."""
    here = Path.cwd().resolve()
    top = work_tree_above(here) or here
    above = (folder for folder in (here, *here.parents) if folder.is_relative_to(top))
    workspace = Workspace(next((folder for folder in above if (folder / "checklist").is_dir()), here))
    click.get_current_context().call_on_close(workspace.close)
    return workspace


def tell(plan: Plan) -> None:
    where = "" if plan.root == Path.cwd().resolve() else f" in {os.path.relpath(plan.root)}"
    names = sorted(plan.files, key=lambda name: name.startswith("checklist/") and len(plan.files) > 8)
    wrote = f"Wrote{where} {some(names, 8)}." if names else f"Everything is already in place{where}."
    echo_lines(map(printable, [*plan.found, wrote, *(f"→ {step}" for step in plan.steps)]))


def _within(root: Path, source: Path) -> str:
    path = source.resolve()
    if not path.is_relative_to(root):
        top = work_tree_above(path) or path.parent
        hint = f"Adopt it where it lies: `threadready -C {top} init --from {path.relative_to(top)}`."
        raise InputError.at(Place(str(source)), f"{source} lies outside the workspace.", hint)
    return path.relative_to(root).as_posix()


def _adopt_file(plan: Plan, path: str, implementation: str | None) -> str | None:
    from threadready.adopt.document import adopt_document

    if not is_markdown(path):
        hint = "Name a .md file or a folder. pandoc converts most other formats: `pandoc -t gfm`."
        raise InputError.at(Place(path), f"{path} is not a Markdown file.", hint)
    if checklist := plan.adopted.get(path):
        plan.found.append(f"{checklist} already names {path}. To derive it afresh, remove that checklist first.")
        return None
    repo, tree = locate(plan.workspace, implementation)
    return adopt_document(plan, Draft(path, repo=repo), tree)
