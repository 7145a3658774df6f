"""`site`."""

from pathlib import Path

import click

from threadready.cli.common import implementation_option, open_workspace
from threadready.findings import InputError, counted
from threadready.site.export import export


@click.command()
@click.option(
    "--out", required=True, metavar="DIR", type=click.Path(file_okay=False, path_type=Path), help="Where to write."
)
@implementation_option
def site(out: Path) -> None:
    """Write the review site's pages and settings as plain files, for Zensical to build."""
    written = export(open_workspace(), out.resolve())
    click.echo(f"Wrote {counted(len(written.pages), 'page')} to {out}. Build them there with `zensical build`.")
    if written.unreadable:
        raise InputError(written.unreadable)
