"""Walk the tutorial in a scratch folder, by running its own code blocks.

A block with `title="PATH"` is saved there. Each line of an `sh` block is run, and must succeed unless it ends in
`# exits N`. Each line of a `text` block must be in the output of the block before it, where `…` stands for anything.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import click

from threadready.markdown.document import Document

ROOT = Path(__file__).resolve().parents[1]
TUTORIAL = ROOT / "docs/manual/tutorial.md"


class Shell:
    """Runs commands as the tutorial's reader would, apart from the user's own git settings and caches."""

    def __init__(self, scratch: Path) -> None:
        self.folder, self.last_output = scratch / "threadready", ""
        shutil.copytree(ROOT / "examples", self.folder / "examples", ignore=shutil.ignore_patterns("__pycache__"))
        self._trail = scratch / "folder"
        settings = scratch / "gitconfig"
        settings.write_text("[user]\nname = The author\nemail = author@example.org\n[init]\ndefaultBranch = main\n")
        self._environment = {
            **{name: value for name, value in os.environ.items() if not name.startswith(("GIT_", "PYTEST_"))},
            "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
            "GIT_CONFIG_GLOBAL": str(settings),
            "GIT_CONFIG_NOSYSTEM": "1",
            "XDG_CACHE_HOME": str(scratch / "cache"),
            "TMPDIR": str(scratch),
            "TRAIL": str(self._trail),
        }

    def save(self, name: str, text: str) -> None:
        click.secho(f"(saved {name})", dim=True)
        (self.folder / name).write_text(text)

    def run(self, block: str) -> None:
        self.last_output = "".join(map(self._run_line, block.splitlines()))
        click.echo()

    def _run_line(self, command: str) -> str:
        click.secho(f"$ {command}", bold=True)
        result = subprocess.run(
            # The trap carries a `cd` over to the next line.
            ["bash", "-c", f"trap 'pwd > \"$TRAIL\"' EXIT\n{command}"],
            cwd=self.folder,
            env=self._environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        self.folder = Path(self._trail.read_text().rstrip("\n"))
        click.echo(result.stdout, nl=False)
        expected = int(match[1]) if (match := re.search(r"# exits (\d)$", command)) else 0
        if result.returncode != expected:
            raise click.ClickException(f"That exited with {result.returncode}, and the tutorial says {expected}.")
        return result.stdout

    def expect(self, excerpt: str) -> None:
        output = " ".join(self.last_output.split())
        for line in excerpt.splitlines():
            if not re.search(".*".join(map(re.escape, " ".join(line.split()).split("…"))), output):
                raise click.ClickException(f"The tutorial shows output that did not appear: {line}")


@click.command(help=__doc__)
@click.argument("tutorial", type=click.Path(exists=True, dir_okay=False, path_type=Path), default=TUTORIAL)
def main(tutorial: Path) -> None:
    document = Document(tutorial.name, tutorial.read_bytes())
    with tempfile.TemporaryDirectory() as scratch:
        shell = Shell(Path(scratch))
        for block in document.blocks():
            opening = document.source(block.start, block.end).partition("\n")[0]
            if block.kind == "Heading":
                click.secho(f"\n{opening}\n", fg="cyan", bold=True)
            elif title := re.fullmatch(r'```\w+ title="(.+)"', opening):
                shell.save(title[1], block.text)
            elif opening == "```sh":
                shell.run(block.text)
            elif opening == "```text":
                shell.expect(block.text)


if __name__ == "__main__":
    main()
