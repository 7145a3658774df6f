"""`schema`."""

import click

from threadready.adopt.schema import MODELS, json_schema
from threadready.cli.common import echo_json


@click.command()
@click.argument("name", type=click.Choice(list(MODELS)), default="checklist")
def schema(name: str) -> None:
    """Print the JSON Schema of a checklist or a register, for an editor's completion."""
    echo_json(json_schema(name))
