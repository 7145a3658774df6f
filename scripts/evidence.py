"""Run the example's tests and benchmark, and record the results for the proposals that cite them."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
EXAMPLE = "examples/checkpointing"
PROPOSALS = ("durable-recovery", "event-driven-checkpoints")
RUNS = {"tests.xml": ("tests", "--junitxml"), "benchmark.json": ("benchmarks", "--benchmark-quiet", "--benchmark-json")}
# JUnit's attribute and pytest-benchmark's key.
HOST_NAME = re.compile(r' hostname="[^"]*"|\s*"node": "[^"]*",')


def run(*command: str | Path, folder: Path = ROOT) -> None:
    if status := subprocess.run(command, cwd=folder).returncode:
        sys.exit(status)


def measure(scratch: Path) -> dict[str, str]:
    """Each report's text. It is measured in a clone, so that it describes a commit whatever else is being edited."""
    clone = scratch / "threadready"
    run("git", "-c", "advice.detachedHead=false", "clone", "--quiet", ROOT, clone)
    for name, arguments in RUNS.items():
        run(sys.executable, "-m", "pytest", "--quiet", *arguments, scratch / name, folder=clone / EXAMPLE)
    return {name: HOST_NAME.sub("", (scratch / name).read_text()).replace(f"{clone}/", "") for name in RUNS}


def main() -> None:
    if subprocess.check_output(["git", "status", "--porcelain", "--", EXAMPLE], cwd=ROOT):
        sys.exit(f"{EXAMPLE} has uncommitted changes. Commit them first: evidence describes a commit.")
    with tempfile.TemporaryDirectory() as scratch:
        reports = measure(Path(scratch).resolve())
    folder = ROOT / "evidence/checkpointing"
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in reports.items():
        (folder / name).write_text(text)
    threadready = (sys.executable, "-m", "threadready")
    run(*threadready, "pin", *PROPOSALS)
    for proposal in PROPOSALS:
        run(*threadready, "evidence", "add", "--proposal", proposal)
    run(*threadready, "sync", *PROPOSALS)
    print("Commit evidence/, checklist/ and docs/proposals/, then run: threadready check-ready durable-recovery")


if __name__ == "__main__":
    main()
