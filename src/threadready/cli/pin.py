"""`fetch`, `pin` and `diff`: following the implementation."""

import sys

import click

from threadready.cli.common import (
    echo_json,
    echo_lines,
    format_option,
    ids_argument,
    implementation_option,
    open_workspace,
)
from threadready.files import exclusive, inside, write_files
from threadready.findings import InputErrors, Place, counted
from threadready.gate.changes import drift
from threadready.gate.observation import Observation
from threadready.proposal import load_proposals
from threadready.report.findings import printable
from threadready.report.terminal import change_lines
from threadready.repository import fetch as copies
from threadready.repository.urls import is_url, redacted


@click.command()
@ids_argument
def fetch(ids: tuple[str, ...]) -> None:
    """Copy each implementation's repository into your cache, or bring the copy up to date.

    This is the only command that uses the network. It leaves the pin where it is.
    """
    wanted: dict[str, Place] = {}
    for proposal in load_proposals(open_workspace(), ids):
        if proposal.implementation and is_url(proposal.implementation.repo):
            wanted.setdefault(proposal.implementation.repo, proposal.file.place("implementation", "repo"))
    if not wanted:
        click.echo("Nothing to fetch: no implementation is named by a URL.")
    errors = InputErrors()
    for url, place in wanted.items():
        click.echo(f"Fetching {printable(redacted(url))}", err=True)
        with errors.gathered():
            copies.fetch(url, place, _show_progress)
            click.echo(f"Fetched {printable(redacted(url))}. `threadready diff` shows what changed since the pin.")
    errors.raise_any()


def _show_progress(line: str) -> None:
    """A terminal gets one line that moves, and a log only each finished stage."""
    finished = line.endswith("done.")
    if sys.stderr.isatty():
        click.echo(f"\r\x1b[K  {printable(line)}", nl=finished, err=True)
    elif finished:
        click.echo(f"  {printable(line)}", err=True)


@click.command()
@ids_argument
@implementation_option
@click.option("--commit", metavar="REV", help="Pin this commit, branch or tag in place of the checklist's ref.")
def pin(ids: tuple[str, ...], commit: str | None) -> None:
    """Record the implementation's commit, and the facts observed there, in checklist/ID.lock."""
    workspace = open_workspace()
    with exclusive(workspace.root):
        errors, locks, lines = InputErrors(), {}, []
        for proposal in load_proposals(workspace, ids):
            with errors.gathered():
                observation = Observation(proposal)
                if observation.source is None:
                    lines.append(f"{proposal.id}: names no implementation, so there is nothing to pin.")
                    continue
                tree = observation.source.require(commit)
                lock = observation.pinned(tree)
                locks[inside(workspace.root, proposal.lock_path)] = lock.encode()
                lines.append(f"{proposal.id}: pinned {tree.commit[:7]} and its facts in {proposal.lock_path}.")
                lines += change_lines(drift(observation, tree))
        errors.raise_any()
        write_files(locks)
    echo_lines(lines)


@click.command()
@ids_argument
@implementation_option
@format_option()
def diff(ids: tuple[str, ...], output: str) -> None:
    """Show, word by word, which facts changed between the pin and the checklist's ref."""
    errors, lines, data = InputErrors(), [], []
    for proposal in load_proposals(open_workspace(), ids):
        with errors.gathered():
            observation = Observation(proposal)
            if observation.source is None or observation.pin is None:
                lines.append(f"{proposal.id}: nothing is pinned.")
                continue
            head = observation.source.require()
            changes = list(drift(observation, head))
            span = f"from the pin, {observation.pin[:7]}, to {observation.source.settings.ref}, {head.commit[:7]}"
            lines += [f"{proposal.id}: {counted(len(changes), 'fact')} changed {span}.", *change_lines(changes)]
            data += [{"proposal": proposal.id, **change._asdict()} for change in changes]
    if output == "text":
        echo_lines(lines)
    errors.raise_any()
    if output == "json":
        echo_json({"changes": data})
