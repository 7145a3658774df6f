"""The `threadready` command. Each subcommand's module is imported only when it is called."""

import atexit
import gc
import os
import sys
from importlib import import_module
from io import TextIOWrapper
from typing import Any

import click

# Name: module under threadready.cli, and a line for --help. The command is the function of that name.
COMMANDS = {
    "init": ("init", "Start a workspace, or adopt existing documents."),
    "new": ("new", "Start a proposal from a template."),
    "check": ("check", "Check that the documents agree with the implementation."),
    "check-ready": ("check", "Check, and pass only when every box has."),
    "fetch": ("pin", "Get the implementation's repository."),
    "pin": ("pin", "Record the implementation's commit and facts."),
    "diff": ("pin", "Show what changed in the implementation since the pin."),
    "sync": ("sync", "Rewrite generated regions and figures."),
    "signoff": ("signoff", "Read what a sign-off covers, and record yours."),
    "evidence": ("evidence", "Read a test or benchmark result, or record where it came from."),
    "site": ("site", "Write the review site's pages as plain files."),
    "mirror": ("mirror", "Export a copy for reviewers to comment on."),
    "comments": ("comments", "Bring its comments and suggestions back."),
    "announce": ("announce", "Draft the announcement."),
    "prepare": ("prepare", "Build the final bundle, only when ready."),
    "thread": ("thread", "Read the list's thread against the register."),
    "reply": ("reply", "Draft a reply from the register."),
    "outcome": ("outcome", "Record what the project decided."),
    "schema": ("schema", "Print the JSON Schema of a checklist or register."),
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        # A run makes many small objects and few cycles, so collecting often, or at exit, only costs time.
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)
        module = import_module(f"{__name__}.{COMMANDS[cmd_name][0]}")
        command: click.Command = getattr(module, cmd_name.replace("-", "_"))
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in COMMANDS.items()])

    def invoke(self, ctx: click.Context) -> Any:
        from threadready.cli.common import refuse
        from threadready.findings import InputError, Place

        try:
            return super().invoke(ctx)
        except InputError as failure:
            refuse(ctx, failure)
        except BrokenPipeError:
            raise
        except OSError as failure:
            place = Place(os.fsdecode(failure.filename or "."))
            refuse(
                ctx, InputError.at(place, f"{failure.strerror or failure}.", "Mend that, and run the command again.")
            )


def _enter(ctx: click.Context, parameter: click.Parameter, folder: str | None) -> None:
    if folder:
        os.chdir(folder)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.option(
    "-C",
    metavar="DIR",
    type=click.Path(exists=True, file_okay=False),
    callback=_enter,
    expose_value=False,
    help="Run as if started in DIR.",
)
@click.version_option(package_name="threadready")
def main() -> None:
    """Check a proposal against its implementation, and hold its announcement until the evidence exists.

    Exit status: 0 fine, 1 errors found or not ready, 2 bad call or unreadable input.
    """
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
