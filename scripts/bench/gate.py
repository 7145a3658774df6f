"""A whole `check`: of one real proposal beside its repository's own gate, and of many against one large repository."""

import argparse
import os
import random
import shutil
import subprocess
import tempfile
from pathlib import Path

from corpus import commit_files, proposal_text, sentence
from harness import PEERS, THREADREADY, compare, measure, within

OWN_TESTS = "tests/docs/test_upstream_design_doc.py"
RULES = [f"**Rule {name}:** a `{name}_id` must never repeat within {n + 2} seconds." for n, name in enumerate("abcde")]
CHECKLIST = """\
design: text/p{n}.md
implementation: {{repo: ../implementation}}
checks:
  rules: {{kind: restates, section: Rules, source: "src/p{n}/RULES.md#Rules"}}
  timers: {{kind: lists, section: Timers, pattern: '(\\w+) = Timer\\(', in: "src/p{n}/**/*.py"}}
  version: {{kind: value, stated: 'Describes (\\S+)', source: "pyproject.toml#project.version"}}
  no-sleep: {{kind: count, pattern: '\\bsleep\\(', in: "src/p{n}/**/*.py", max: 0}}
  no-sdk: {{kind: count, pattern: '^import vendor\\b', in: "src/**/*.py", max: 0}}
boxes:
  released: {{needs: [{{kind: release, version: 1.0}}, {{kind: signoff}}]}}
"""


def real_proposal(clone: Path, scratch: Path) -> None:
    """The repository's own design document, unedited, under the checklist beside this script."""
    subprocess.run(["git", "clone", "-q", clone, scratch], check=True)
    (scratch / "checklist").mkdir()
    shutil.copy(Path(__file__).with_name("beam-agents-original.yml"), scratch / "checklist")
    own_gate = [PEERS / "bin/python", "-m", "pytest", "-q", "-p", "no:cacheprovider", OWN_TESTS]
    as_shipped = measure(own_gate, scratch, 15)
    # Most of that is its conftest importing Beam, which these tests do not use.
    bare = measure([*own_gate, "--noconftest", "--disable-plugin-autoload", "-c", os.devnull], scratch, 15)
    for flags in ([], ["--no-cache"]):
        work, ours = (
            " ".join(["check of the original", *flags]),
            measure([THREADREADY, "check", *flags], scratch, 15, (1,)),
        )
        compare(work, ours, "its own gate", as_shipped, 0.5)
        compare(work, ours, "its own gate with no conftest or plugins", bare, 0.5)
    bundled = measure([THREADREADY, "check", "beam-agents", "--implementation", clone], runs=15)
    print(f"check of the bundled beam-agents, its mail included: {bundled}")


def many_proposals(count: int, scratch: Path) -> None:
    chance = random.Random(0)
    rules = "## Rules\n\n" + "\n".join(f"1. {rule}" for rule in RULES) + "\n"
    code, papers = {"pyproject.toml": '[project]\nversion = "1.0"\n'}, {}
    for n in range(count):
        code |= {f"src/p{n}/m{m}.py": "".join(f"# {sentence(chance)}\n" for _ in range(30)) for m in range(100)}
        code |= {f"src/p{n}/timers.py": f"T{n} = Timer()\n", f"src/p{n}/RULES.md": rules}
        text = proposal_text(n, count, sections=12) + f"\nDescribes 1.0\n\n{rules}\n## Timers\n\n- `T{n}`\n"
        papers |= {f"text/p{n}.md": text, f"checklist/p{n}.yml": CHECKLIST.format(n=n)}
    commit_files(scratch / "implementation", code)
    workspace = commit_files(scratch / "workspace", papers)
    subprocess.run([THREADREADY, "pin"], cwd=workspace, check=True, stdout=subprocess.DEVNULL)
    for flags in (["--no-cache"], []):
        work = " ".join([f"check of {count} proposals against {len(code):,} files", *flags])
        within(work, measure([THREADREADY, "check", *flags], workspace, 3), 5 * count / 200)


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--beam-agents", type=Path, help="a clone of ardada2468/beam-agents at 68ac9c4")
parser.add_argument("--proposals", type=int, default=200)
arguments = parser.parse_args()
with tempfile.TemporaryDirectory() as folder:
    if arguments.beam_agents:
        real_proposal(arguments.beam_agents.resolve(), Path(folder, "real"))
    many_proposals(arguments.proposals, Path(folder))
