"""`mirror`."""

from pathlib import Path

import click

from threadready.cli.common import echo_lines, ids_argument, one_proposal, open_workspace
from threadready.files import exclusive, inside, write_files
from threadready.findings import InputErrors
from threadready.load.mirrors import MirrorRecord, record_file, record_path
from threadready.mirror.export import export
from threadready.mirror.pandoc import reviewed_copy
from threadready.proposal import load_proposals
from threadready.report.destination import destination
from threadready.report.findings import finding_lines, printable
from threadready.rules.mirror import mirror_hash

_RECORDED = (
    "  Recorded in {}, so that `check` tells when the text moves on. Commit it if you share the copy, else delete it."
)


@click.command()
@ids_argument
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), help="Default: build/ID/ID.docx.")
@click.option("--draft", is_flag=True, help="A preview: not recorded, and marked as a draft if edits are uncommitted.")
def mirror(ids: tuple[str, ...], out: Path | None, draft: bool) -> None:
    """Export the design document as a DOCX, for comments and suggestions in Google Docs, Word or LibreOffice."""
    if out and (len(ids) > 1 or out.suffix.lower() != ".docx"):
        raise click.UsageError("--out takes one proposal, and a name that ends in .docx.")
    workspace = open_workspace()
    with exclusive(workspace.root):
        proposals = [one_proposal(workspace, ids[0] if ids else None)] if out else load_proposals(workspace, ids)
        errors, files, lines, warnings = InputErrors(), dict[Path, bytes](), [], []
        for proposal in proposals:
            with errors.gathered():
                made = export(proposal, allow_draft=draft)
                name = str(out or f"build/{proposal.id}/{proposal.id}.docx")
                path = destination(workspace, out) if out else inside(workspace.root, name)
                files |= (kept := reviewed_copy(path)) | {path: made.data}
                record = MirrorRecord(commit=made.commit, text=mirror_hash(proposal))
                files |= (recorded := {} if draft else record_file(workspace.root, proposal.id, record))
                warnings += made.warnings
                origin = "a draft, with uncommitted edits" if made.is_draft else f"of commit {made.commit[:12]}"
                lines.append(f"{proposal.id}: wrote {name}, {origin}.")
                lines += [_RECORDED.format(record_path(proposal.id))] * bool(recorded)
                lines += [f"  The file there had been edited, and is kept beside it as {old.name}." for old in kept]
        errors.raise_any()
        write_files(files)
    echo_lines(finding_lines(warnings), err=True)
    echo_lines(map(printable, lines))
