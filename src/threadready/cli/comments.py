"""`comments`."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import click

from threadready.cli.common import complete_ids, echo_json, echo_lines, format_option, one_proposal, open_workspace
from threadready.files import exclusive, write_files
from threadready.findings import InputError, Place
from threadready.mirror.export import real_path
from threadready.proposal import Proposal
from threadready.report.destination import destination
from threadready.report.findings import printable
from threadready.review.listing import Listing
from threadready.review.patch import check_branch, make_branch, unified_diff
from threadready.review.session import Session, open_copy
from threadready.review.store import Store
from threadready.workspace import Workspace


@click.command()
@click.argument("names", nargs=-1, metavar="[ID] [FILE]...", shell_complete=complete_ids)
@click.option("--patch", type=click.Path(dir_okay=False, path_type=Path), help="Write the suggestions for `git apply`.")
@click.option("--branch", metavar="NAME", help="Commit the suggestions to a new branch, one commit for each reviewer.")
@click.option("--commit", metavar="REV", help="The commit that was mirrored, where the file no longer says.")
@click.option("--resolve", metavar="COMMENT", multiple=True, help="Close a comment's thread.")
@click.option("--reopen", metavar="COMMENT", multiple=True, help="Open it again.")
@click.option("--promote", metavar="COMMENT", multiple=True, help="Enter it in the register as an objection.")
@click.option("--blocking", is_flag=True, help="With --promote: the objection holds the announcement back.")
@click.option("--note", default="", help="What was decided, kept with the comment.")
@click.option("--dry-run", is_flag=True, help="Print the result, and write nothing.")
@format_option()
def comments(names: tuple[str, ...], output: str, dry_run: bool, **options: Any) -> None:
    """Bring comments and suggestions back from reviewed copies of a mirror. With no file, list the stored comments."""
    workspace = open_workspace()
    ids = [name for name in names if name in workspace.checklists and not Path(name).is_file()]
    paths = [Path(name) for name in names if name not in ids]
    _check_call(ids, paths, options)
    with exclusive(workspace.root):
        copies = [open_copy(path) for path in paths]
        said = (origin.proposal for copy in copies if (origin := copy.provenance))
        proposal = _proposal(workspace, ids, next(said, None))
        store = Store(proposal)
        listing, files = Listing(proposal), dict[Path, bytes]()
        session = Session(proposal, copies, options["commit"]) if copies else None
        if session:
            listing.imported(session, store)
        listing.notes += _decide(store, options)
        files |= store.files()
        if session and options["patch"]:
            files[destination(workspace, options["patch"])] = _patch(proposal, listing, options["patch"], paths)
        if session and options["branch"]:
            _branch(proposal, session, listing, options["branch"], dry_run)
        if not dry_run:
            write_files(files)
    if output == "json":
        echo_json(listing.as_json(store))
    else:
        listed = session or not listing.notes
        lines = [
            *(listing.lines(store) if listed else ()),
            *listing.notes,
            *["Dry run: nothing was written."] * dry_run,
        ]
        echo_lines(map(printable, lines))


def _check_call(ids: list[str], paths: list[Path], options: dict[str, Any]) -> None:
    if len(ids) > 1:
        raise click.UsageError("Name one proposal.")
    for option in ("patch", "branch", "commit"):
        if options[option] is not None and not paths:
            raise click.UsageError(f"--{option} needs a reviewed copy: name its file.")
    if options["blocking"] and not options["promote"]:
        raise click.UsageError("--blocking goes with --promote.")
    if options["note"] and not (options["resolve"] or options["reopen"] or options["promote"]):
        raise click.UsageError("--note goes with --resolve, --reopen or --promote.")


def _proposal(workspace: Workspace, ids: list[str], said: str | None) -> Proposal:
    """The one named, or else the one that the copies name."""
    if said and not ids and said not in workspace.checklists:
        message = f"This is a mirror of another proposal, `{said}`, which this workspace does not have."
        raise InputError.at(Place("checklist"), message, "Import it in the workspace that has that proposal.")
    return one_proposal(workspace, ids[0] if ids else said)


def _decide(store: Store, options: dict[str, Any]) -> Iterator[str]:
    for name in options["resolve"]:
        store.decide(thread := store.thread(name), "resolved", options["note"])
        yield f"Resolved {', '.join(comment.id for comment in thread)}."
    for name in options["reopen"]:
        store.decide(thread := store.thread(name), "open", options["note"])
        yield f"Reopened {', '.join(comment.id for comment in thread)}."
    for name in options["promote"]:
        objection = store.promote(thread := store.thread(name), options["note"], options["blocking"])
        yield f"Comment {thread[0].id} is now objection {objection} in the register. Answer it there."


def _patch(proposal: Proposal, listing: Listing, target: Path, copies: Sequence[Path]) -> bytes:
    if target.resolve() in {path.resolve() for path in copies}:
        raise InputError.at(Place(str(target)), f"The patch would replace {target}.", "Give it another name.")
    history, path = proposal.workspace.history, real_path(proposal, proposal.design.path)
    patch = unified_diff(history.full_path(path) if history else path, proposal.design.data, listing.revised)
    listing.notes.append(
        f"Apply the suggestions with: git apply {target}" if patch else f"The patch {target} is empty."
    )
    return patch


def _branch(proposal: Proposal, session: Session, listing: Listing, name: str, dry_run: bool) -> None:
    history, path = proposal.workspace.history, real_path(proposal, proposal.design.path)
    committed = history.read(history.head, path) if history and history.head else None
    if history is None or committed is None:
        raise InputError.at(Place(path), f"HEAD has no {path} for a branch to change.", "Commit it, or use --patch.")
    check_branch(history, name)
    revision = session.revised(committed)
    listing.also(revision)
    steps = list(revision.by_reviewer())
    if steps and not dry_run:
        make_branch(history, name, path, steps)
    made = f"Branch {name} has a commit for {', '.join(author for author, _ in steps)}."
    listing.notes.append(made if steps else "There is nothing to commit, so no branch is made.")
