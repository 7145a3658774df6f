"""`evidence show` and `evidence add`."""

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from threadready.artifacts.formats import read_file
from threadready.cli.common import (
    complete_ids,
    echo_json,
    echo_lines,
    format_option,
    implementation_option,
    open_workspace,
)
from threadready.findings import InputError, InputErrors, Place, counted, did_you_mean, some
from threadready.report.artifacts import as_data, as_lines, selected
from threadready.report.findings import printable

if TYPE_CHECKING:
    from threadready.gate.recording import Claim
    from threadready.load.lock import Lock
    from threadready.proposal import Proposal

_SECRET_IN_URL = re.compile(r"^[^/]*//[^/]*@|[?&#][\w-]*(?:token|secret|password|sig|signature|key|credential)=", re.I)


@click.group()
def evidence() -> None:
    """Read a test or benchmark result, or record where it came from."""


@evidence.command()
@click.argument("files", nargs=-1, required=True, metavar="FILE[#KEY]...")
@format_option()
def show(files: tuple[str, ...], output: str) -> None:
    """Print what test reports, benchmark results or data files hold. With #KEY, print what a figure would get."""
    errors, artifacts = InputErrors(), {}
    for file in files:
        path, _, selector = (file, "", "") if os.path.lexists(file) else file.partition("#")
        with errors.gathered():
            artifact = read_file(Path(path), path)
            artifacts[file] = selected(artifact, path, selector) if selector else artifact
    errors.raise_any()
    if output == "json":
        echo_json(as_data(artifacts))
    else:
        echo_lines(as_lines(artifacts))


def _run_url(ctx: click.Context, parameter: click.Parameter, url: str | None) -> str | None:
    if url and not re.fullmatch(r"https?://\S+", url):
        raise click.BadParameter("give the web address of the run.")
    if url and _SECRET_IN_URL.search(url):
        raise click.BadParameter("readers will see this address, and it holds a credential.")
    return url


@evidence.command()
@click.argument("names", nargs=-1, metavar="[NAME|FILE]...")
@click.option("--proposal", "ids", multiple=True, metavar="ID", shell_complete=complete_ids, help="Whose evidence.")
@click.option("--commit", metavar="REV", help="The commit measured, where neither the file nor the checkout tells.")
@click.option("--environment", metavar="NAME", help="Where it ran, such as ci. By default, local.")
@click.option("--run", metavar="URL", callback=_run_url, help="The run's page.")
@implementation_option
def add(names: tuple[str, ...], ids: tuple[str, ...], **claimed: Any) -> None:
    """Record in the lock the hashes of evidence, the commit measured, the environment and the run's link.

    NAME is a key under `evidence` in a checklist, or one of its files. With none, all whose files are new.
    """
    from threadready.files import exclusive, inside, write_files
    from threadready.gate.recording import Claim
    from threadready.proposal import load_proposals

    workspace, errors, lines = open_workspace(), InputErrors(), list[str]()
    with exclusive(workspace.root):
        locks = {}
        for proposal, its_names in _chosen(load_proposals(workspace, ids), names):
            with errors.gathered():
                lock = _recorded(proposal, its_names, Claim(**claimed, only_new=not names), lines)
                locks[inside(workspace.root, proposal.lock_path)] = lock.encode()
        errors.raise_any()
        write_files(locks)
    echo_lines(map(printable, lines))


def _chosen(proposals: list["Proposal"], wanted: tuple[str, ...]) -> list[tuple["Proposal", list[str]]]:
    for name in wanted:
        if not any(_named(proposal, name) for proposal in proposals):
            known = {known for proposal in proposals for known in proposal.evidence}
            hint = did_you_mean(name, known, "Name it and its files under `evidence` in the checklist.")
            raise InputError.at(Place("checklist"), f"No checklist has the evidence `{name}`.", hint)
    chosen = []
    for proposal in proposals:
        given = [name for each in wanted for name in _named(proposal, each)]
        if names := given if wanted else [name for name in proposal.evidence if proposal.evidence_files(name)]:
            chosen.append((proposal, list(dict.fromkeys(names))))
    if not chosen:
        hint = "Name its files under `evidence` in the checklist, and produce them."
        raise InputError.at(Place("checklist"), "There is no evidence to record.", hint)
    return chosen


def _named(proposal: "Proposal", wanted: str) -> list[str]:
    from threadready.evidence.shelf import shelf_of

    path = Path(os.path.relpath(wanted or ".", proposal.root)).as_posix()
    return [wanted] if wanted in proposal.evidence else shelf_of(proposal).owners(path)


def _recorded(proposal: "Proposal", names: list[str], claim: "Claim", lines: list[str]) -> "Lock":
    from msgspec.structs import replace

    from threadready.evidence.currency import appraise
    from threadready.gate.observation import Observation
    from threadready.gate.recording import record_of

    observation, errors = Observation(proposal), InputErrors()
    records = {name: record for name, record in proposal.lock.evidence.items() if name in proposal.evidence}
    source = observation.source
    assert source, "a proposal with evidence has an implementation"
    for name in names:
        with errors.gathered():
            records[name] = record = record_of(name, source, claim)
            verb = "already had" if record == proposal.lock.evidence.get(name) else "recorded"
            files = counted(len(record.files), "file")
            lines.append(
                f"{proposal.id}: {verb} {name}: {files}, measured at {record.commit[:7]}, {record.environment}."
            )
            if verb != "recorded" and claim.only_new and (claim.commit or claim.environment or claim.run):
                lines.append(f"  Its files have not changed. To correct its record, name it: evidence add {name} ...")
            if (old := proposal.lock.evidence.get(name)) and (gone := sorted(old.files.keys() - record.files.keys())):
                lines.append(f"  The last record also had {some(gone)}. Is this run whole?")
    errors.raise_any()
    proposal.lock = replace(proposal.lock, evidence=records)
    faults = (appraise(name, proposal, observation.tree, Place(proposal.lock_path)).fault for name in names)
    lines.extend(f"  {fault.message} {fault.hint}" for fault in faults if fault)
    return proposal.lock
