"""`check` and `check-ready`."""

from pathlib import Path

import click

from threadready.cli.common import (
    echo_json,
    echo_lines,
    format_option,
    ids_argument,
    implementation_option,
    open_workspace,
)


@click.command()
@ids_argument
@implementation_option
@format_option()
@click.option("--no-cache", is_flag=True, help="Observe everything afresh.")
def check(ids: tuple[str, ...], output: str, no_cache: bool) -> None:
    """Check that the documents agree with the implementation. Boxes may be pending.

    Given Markdown files or folders in place of ids, it runs the always-on rules on them, with no workspace.
    """
    fine = _check_files(ids, output) if _are_files(ids) else _check_proposals(ids, output, use_cache=not no_cache)
    raise SystemExit(0 if fine else 1)


@click.command("check-ready")
@ids_argument
@implementation_option
@format_option()
def check_ready(ids: tuple[str, ...], output: str) -> None:
    """Check, and then exit 0 only when every box has passed and the mail may go."""
    raise SystemExit(0 if _check_proposals(ids, output, gate=True) else 1)


def _check_proposals(ids: tuple[str, ...], output: str, *, gate: bool = False, use_cache: bool = False) -> bool:
    from threadready.gate.report import assess
    from threadready.proposal import load_proposals
    from threadready.report.data import reports_data
    from threadready.report.terminal import board

    workspace = open_workspace()
    workspace.use_cache = use_cache
    reports = assess(load_proposals(workspace, ids))
    if output == "json":
        echo_json(reports_data(reports, gate=gate))
    else:
        echo_lines(line for report in reports for line in board(report, gate=gate))
    return all(report.ready if gate else report.is_consistent for report in reports)


def _are_files(names: tuple[str, ...]) -> bool:
    """An id wins over a folder of the same name, as a clone of the implementation often has."""
    folders = [folder / "checklist" for folder in (Path.cwd(), *Path.cwd().parents)]
    ids = [
        name
        for name in names
        if any((folder / f"{name}.{suffix}").is_file() for folder in folders for suffix in ("yml", "yaml"))
    ]
    files = [
        name
        for name in names
        if name not in ids and (Path(name).is_dir() or Path(name).suffix.lower() in (".md", ".markdown"))
    ]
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
    if output == "json":
        echo_json({"ready": False, "findings": findings, "boxes": []})
    else:
        echo_lines(
            [*finding_lines(findings), f"{counted(files, 'file')} checked, {counted(len(findings), 'finding')}."]
        )
    return all(finding.severity != "error" for finding in findings)
