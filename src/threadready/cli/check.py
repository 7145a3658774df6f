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
    raise SystemExit(0 if _check_proposals(ids, output, gate=False) else 1)


@click.command("check-ready")
@ids_argument
@implementation_option
@format_option()
def check_ready(ids: tuple[str, ...], output: str) -> None:
    """Check, and then exit 0 only when every box has passed and the mail may go."""
    raise SystemExit(0 if _check_proposals(ids, output, gate=True) else 1)


def _check_proposals(ids: tuple[str, ...], output: str, *, gate: bool) -> bool:
    from threadready.gate.report import assess
    from threadready.proposal import load_proposals
    from threadready.report.data import reports_data
    from threadready.report.terminal import board

    reports = assess(load_proposals(open_workspace(), ids))
    if output == "json":
        echo_json(reports_data(reports, gate=gate))
    else:
        echo_lines(line for report in reports for line in board(report, gate=gate))
    return all(report.ready if gate else report.is_consistent for report in reports)
