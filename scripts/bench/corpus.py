"""Generated inputs, the same on every run."""

import random
import subprocess
from pathlib import Path

WORDS = "state timer bundle replay cache intent key runner memory event commit offset store log view limit".split()  # noqa: SIM905


def sentence(chance: random.Random) -> str:
    return " ".join(chance.choices(WORDS, k=chance.randint(8, 20))).capitalize() + "."


def proposal_text(number: int, total: int, sections: int = 30) -> str:
    """About the size and shape of a KEP: contents, prose, lists, code and links to its neighbours."""
    chance = random.Random(number)
    parts = [f"# Proposal {number}", "\n".join(f"- [Part {n}](#{n}-part)" for n in range(1, sections + 1))]
    for n in range(1, sections + 1):
        link = f"[another](p{chance.randrange(total)}.md)"
        parts += [f"## {n}. Part", "\n".join(sentence(chance) for _ in range(8)) + f" See `code` and {link}."]
        parts += ["\n".join(f"- **{chance.choice(WORDS)}**: {sentence(chance)}" for _ in range(3)), "```\nrun()\n```"]
    return "\n\n".join(parts) + "\n"


def commit_files(root: Path, files: dict[str, str]) -> Path:
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    identity = ["-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.org", "-c", "gc.auto=0"]
    for command in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "Generate"], ["repack", "-adq"]):
        subprocess.run(["git", *identity, *command], cwd=root, check=True)
    return root


def collection(root: Path, documents: int) -> Path:
    return commit_files(root, {f"text/p{n}.md": proposal_text(n, documents) for n in range(documents)}) / "text"
