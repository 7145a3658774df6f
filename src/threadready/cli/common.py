"""What the commands share: their options, the workspace, and how bad input is told."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar

import click

if TYPE_CHECKING:
    from threadready.findings import Finding, InputError
    from threadready.proposal import Proposal
    from threadready.workspace import Workspace

Command = TypeVar("Command", bound=Callable[..., Any])


def complete_ids(ctx: click.Context, parameter: click.Parameter, typed: str) -> list[str]:
    return sorted(path.stem for path in Path("checklist").glob("*.y*ml") if path.stem.startswith(typed))


def _remember(ctx: click.Context, parameter: click.Parameter, value: Any) -> Any:
    ctx.meta[f"threadready.{parameter.name}"] = value
    return value


ids_argument = click.argument("ids", nargs=-1, metavar="[ID]...", shell_complete=complete_ids)
id_argument = click.argument("proposal_id", required=False, metavar="[ID]", shell_complete=complete_ids)
implementation_option = click.option(
    "--implementation",
    type=click.Path(path_type=Path),
    callback=_remember,
    expose_value=False,
    help="A local clone to read in place of the checklist's repository.",
)


def format_option(*more: str) -> Callable[[Command], Command]:
    choice = click.Choice(["text", "json", *more])
    return click.option("--format", "output", type=choice, default="text", callback=_remember, help="How to print.")


def open_workspace() -> "Workspace":
    from threadready.workspace import Workspace

    ctx = click.get_current_context()
    workspace = Workspace.find(Path.cwd(), ctx.meta.get("threadready.implementation"))
    ctx.call_on_close(workspace.close)
    ctx.meta["threadready.root"] = workspace.root
    return workspace


def one_proposal(workspace: "Workspace", proposal_id: str | None) -> "Proposal":
    """The one named, or the only one."""
    from threadready.findings import some
    from threadready.proposal import load_proposals

    if proposal_id is None and len(workspace.checklists) > 1:
        raise click.UsageError(f"Name the proposal: {some(workspace.checklists, 12)}.")
    return load_proposals(workspace, [proposal_id] if proposal_id else [])[0]


def echo_lines(lines: Iterable[str], *, err: bool = False) -> None:
    if text := "\n".join(lines):
        click.echo(text, err=err)


def echo_json(value: Any) -> None:
    from threadready.report.findings import as_json

    click.echo(as_json(value))


def echo_findings(output: str | None, findings: "Sequence[Finding]", root: Path, *, completed: bool = True) -> None:
    """In a format for programs, the findings that belong to no report: those of loose files and of bad input."""
    if output == "json":
        echo_json({"ready": False, "findings": findings, "boxes": []})
    elif output == "sarif":
        from threadready.report.sarif import sarif_log

        echo_json(sarif_log(findings, root, completed=completed))
    elif output == "github":
        from threadready.report import github

        echo_lines(github.annotations(findings, root))
        github.write_summary(github.findings_summary(findings))


def refuse(ctx: click.Context, failure: "InputError") -> NoReturn:
    from threadready.report.findings import finding_lines, without_credentials

    findings = [without_credentials(finding) for finding in failure.findings]
    root = ctx.meta.get("threadready.root", Path.cwd())
    echo_findings(ctx.meta.get("threadready.output"), findings, root, completed=False)
    echo_lines(finding_lines(findings), err=True)
    ctx.exit(2)
