"""`thread`."""

import re
from pathlib import Path
from shlex import quote

import click

from threadready.cli.common import echo_json, echo_lines, format_option, one_proposal, open_workspace
from threadready.files import exclusive, inside
from threadready.findings import InputError, Place, counted
from threadready.load.register import Register
from threadready.load.thread import load_thread, thread_path
from threadready.load.yamlfile import YamlFile
from threadready.mail import following
from threadready.mail.accepting import accept
from threadready.mail.headers import subject_of
from threadready.mail.overview import Row, rows, thread_data, thread_lines
from threadready.proposal import Proposal
from threadready.report.findings import finding_lines, printable


def _choices(ctx: click.Context, parameter: click.Parameter, given: tuple[str, ...]) -> list[tuple[int, str]]:
    matches = [re.fullmatch(r"#?(\d{1,9})(?:[:=](\S+))?", choice) for choice in given]
    if not all(matches):
        raise click.BadParameter("Give a message's number, as in 3, 3:O5 or 3:new.")
    return [(int(match[1]), match[2] or "") for match in matches if match]


@click.command()
@click.argument("arguments", nargs=-1, metavar="[ID] [FILE]...", type=click.Path())
@click.option(
    "--accept",
    "choices",
    metavar="N[:ENTRY]",
    multiple=True,
    callback=_choices,
    help="Record message N in the register: under the first suggestion, under ENTRY, or as N:new.",
)
@click.option("--subject", "subjects", multiple=True, help="The thread's subject, if it was changed on sending.")
@click.option("--author", "authors", metavar="NAME", multiple=True, help="A sender who answers for the proposal.")
@click.option("--dry-run", is_flag=True, help="Write nothing, so that what is new stays new.")
@format_option()
def thread(
    arguments: tuple[str, ...],
    choices: list[tuple[int, str]],
    subjects: tuple[str, ...],
    authors: tuple[str, ...],
    dry_run: bool,
    output: str,
) -> None:
    """Show this proposal's thread, from an mbox of the list's archive, .eml files or a folder of them.

    It shows what is new and unanswered, and suggests register entries. With no file, it shows what was read before.
    """
    workspace = open_workspace()
    is_named = bool(arguments) and arguments[0] in workspace.checklists
    files = [Path(name) for name in arguments[is_named:]]
    with exclusive(workspace.root):
        proposal = one_proposal(workspace, arguments[0] if is_named else None)
        record = following.with_settings(load_thread(workspace.root, proposal.id), subjects, authors)
        reading = following.read_thread(proposal, record, files)
        if not (reading.posts or files):
            raise click.UsageError("No message of this thread has been read here. Give an mbox or .eml files.")
        accepted, register = _accept(proposal, rows(proposal, reading.posts) if choices else [], choices)
        if reading.posts and not dry_run:
            following.remember(proposal, reading, register)
    shown = rows(proposal, reading.posts)
    if output == "json":
        echo_json(thread_data(proposal, reading, shown))
        return
    echo_lines(finding_lines(reading.problems), err=True)
    if shown and (files or not choices):
        echo_lines(thread_lines(proposal, shown))
    echo_lines(map(printable, [*_not_found(proposal, reading), *accepted, *["Nothing was written."] * dry_run]))


def _accept(
    proposal: Proposal, shown: list[Row], choices: list[tuple[int, str]]
) -> tuple[list[str], dict[Path, bytes]]:
    """Changes the proposal's register in memory, and gives what to say and what to write."""
    if not choices:
        return [], {}
    register = proposal.register or Register(YamlFile(f"register/{proposal.id}.yml", b""))
    by_number, lines = {row.post.number: row for row in shown}, []
    for number, choice in choices:
        if not (row := by_number.get(number)):
            hint = "Give a number that `threadready thread FILE` shows."
            raise InputError.at(Place(thread_path(proposal.id)), f"Message {number} is not at hand.", hint)
        known = register.positions
        register, ids = accept(register, row.post, choice, row.suggestions)
        for name in ids:
            added = "" if name.upper() in known else " It is a new entry: write its answer, or mark it open."
            lines.append(
                f"{name} in {register.path} cites message {number}, from {row.post.message.sender.name}.{added}"
            )
    proposal.register = register
    return lines, {inside(proposal.root, register.path): register.file.data}


def _not_found(proposal: Proposal, reading: following.Reading) -> list[str]:
    if reading.found or not reading.searched:
        return []
    lines = [f'Of {counted(reading.searched, "message")} read, none is in the thread "{subject_of(proposal)}".']
    if reading.posts:
        return lines
    near = [f"  --subject {quote(subject)}" for subject in reading.near_subjects]
    return [*lines, f"If it went out under another subject, give that with --subject{':' if near else '.'}", *near]
