"""`check` and `check-ready`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from threadready.cli.common import (
    echo_findings,
    echo_json,
    echo_lines,
    format_option,
    ids_argument,
    implementation_option,
    open_workspace,
)
from threadready.markdown import is_markdown

if TYPE_CHECKING:
    from threadready.workspace import Workspace


@click.command()
@ids_argument
@implementation_option
@format_option("github", "sarif")
@click.option("--no-cache", is_flag=True, help="Observe everything afresh.")
def check(ids: tuple[str, ...], output: str, no_cache: bool) -> None:
    """Check that the documents agree with the implementation. Boxes may be pending.

    Given Markdown files or folders in place of ids, it runs the always-on rules on them, with no workspace.
    """
    if _are_files(ids):
        fine = _check_files(ids, output)
    else:
        workspace = open_workspace()
        workspace.use_cache = not no_cache
        fine = (
            _check_proposals(workspace, ids, output, gate=False) if ids or workspace.checklists else _say_empty(output)
        )
    raise SystemExit(0 if fine else 1)


@click.command("check-ready")
@ids_argument
@implementation_option
@format_option("github", "sarif")
def check_ready(ids: tuple[str, ...], output: str) -> None:
    """Check, and then exit 0 only when every box has passed and the mail may go."""
    raise SystemExit(0 if _check_proposals(open_workspace(), ids, output, gate=True) else 1)


def _say_empty(output: str) -> bool:
    """A workspace just made has nothing wrong with it, and nothing ready."""
    echo_findings(output, [], Path.cwd())
    click.echo("No proposals yet. Run `threadready new ID`.", err=True)
    return True


def _check_proposals(workspace: "Workspace", ids: tuple[str, ...], output: str, *, gate: bool) -> bool:
    from threadready.gate.report import assess
    from threadready.mail.gate import include_mail
    from threadready.proposal import load_proposals
    from threadready.report.data import reports_data
    from threadready.report.terminal import boards

    reports = assess(load_proposals(workspace, ids), include_mail)
    findings = (finding for report in reports for finding in (report.gate_findings if gate else report.findings))
    if output == "json":
        echo_json(reports_data(reports, gate=gate))
    elif output == "sarif":
        echo_findings(output, list(findings), workspace.root)
    elif output == "github":
        from threadready.report import github

        echo_lines(github.annotations(findings, workspace.root))
        github.write_summary(github.reports_summary(reports, gate=gate))
    else:
        echo_lines(boards(reports, gate=gate))
    return all(report.ready if gate else report.is_consistent for report in reports)


def _are_files(names: tuple[str, ...]) -> bool:
    """An id wins over a folder of the same name, as a clone of the implementation often has."""
    checklists = (folder / "checklist" for folder in (Path.cwd(), *Path.cwd().parents))
    ids = (
        {path.stem for path in next(filter(Path.is_dir, checklists), Path("checklist")).glob("*.y*ml")} if names else ()
    )
    files = [name for name in names if Path(name).is_dir() or is_markdown(name)]
    files = [name for name in files if name not in ids]
    if files and len(files) < len(names):
        raise click.UsageError("Give proposal ids, or Markdown files and folders, but not both.")
    return bool(files)


def _check_files(names: tuple[str, ...], output: str) -> bool:
    from threadready.findings import InputError, counted
    from threadready.gate.loose import check_files
    from threadready.report.findings import finding_lines

    files, findings, unreadable = check_files([Path(name) for name in names])
    if unreadable:
        raise InputError([*unreadable, *findings])
    echo_findings(output, findings, Path.cwd())
    if output == "text":
        echo_lines(
            [*finding_lines(findings), f"{counted(files, 'file')} checked, {counted(len(findings), 'finding')}."]
        )
    return all(finding.severity != "error" for finding in findings)
