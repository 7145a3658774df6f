"""`check FOLDER` beside lychee and remark-validate-links. Name folders of Markdown, or one is generated."""

import sys
import tempfile
from pathlib import Path

from corpus import collection
from harness import PEERS, THREADREADY, compare, measure


def run(folder: Path) -> None:
    def timed(*command: str | Path, runs: int = 7):
        return measure([*command, folder.name], folder.parent, runs, statuses=(0, 1, 2))

    ours = measure([THREADREADY, "check", "--no-cache", folder.name], folder.parent, 7, statuses=(0, 1))
    lychee = timed(PEERS / "bin/lychee", "--offline", "--include-fragments", "--root-dir", folder.parent)
    compare(f"check {folder.name}", ours, "lychee", lychee, 1)
    plugin = f"{PEERS}/node_modules/remark-validate-links/index.js=repository:false"
    remark = timed(PEERS / "node_modules/.bin/remark", "--no-config", "--quiet", "--use", plugin, runs=1)
    compare(f"check {folder.name}", ours, "remark-validate-links", remark, 0.05)


with tempfile.TemporaryDirectory() as scratch:
    for folder in [Path(name).resolve() for name in sys.argv[1:]] or [collection(Path(scratch), 650)]:
        run(folder)
