"""The mirror beside bare pandoc, and seeded random reviews of real proposals.

python scripts/bench/mirror.py [FOLDER...]

Each FOLDER holds real proposals in Markdown, such as a clone of rust-lang/rfcs. Without one, the bundled ones are used.
"""

import random
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import CHECKOUT, THREADREADY, compare, measure

sys.path.append(str(CHECKOUT / "tests"))
from docx_review import Review, text_of
from random_review import comment_at_random, trial

WORDS_ON_A_PAGE = 500
REVIEWED = 40


def document_of(texts: list[str], pages: int) -> bytes:
    """Whole proposals, one after another, with no diagrams or pictures."""
    parts, words = [], 0
    while words < pages * WORDS_ON_A_PAGE:
        text = texts[len(parts) % len(texts)]
        parts.append(re.sub(r"(?s)```mermaid.*?```|<svg.*?</svg>|<img[^>]*>|!(?=\[)|<!--.*?-->|\A---.*?---", "", text))
        words += len(parts[-1].split())
    return "\n\n".join(parts).encode()


def without_code(data: bytes) -> bytes:
    """Pandoc's best case: it spends most of a short run on loading its syntax definitions."""
    return re.sub(rb"(?ms)^[ >]*```.*?^[ >]*```", b"", data)


def time_both_ways(data: bytes, comments: int, folder: Path) -> None:
    pages = f"{len(data.split()) // WORDS_ON_A_PAGE} pages{' with no code' * (data == without_code(data))}"
    (folder / "checklist").mkdir()
    (folder / "checklist/design.yml").write_text("design: design.md\n")
    (folder / "design.md").write_bytes(data)
    for command in ("init -q", "add .", "-c user.name=Bench -c user.email=bench@example.org commit -qm Start"):
        subprocess.run(["git", *command.split()], cwd=folder, check=True)
    ours = measure([THREADREADY, "mirror", "--out", "mirror.docx"], folder)
    theirs = measure(["pandoc", "--from=gfm", "design.md", "--output=bare.docx"], folder)
    compare(f"export {pages}", ours, "bare pandoc", theirs, 2)
    if not comments:
        return
    review = Review((folder / "mirror.docx").read_bytes())
    made = len(comment_at_random(data, review, 1, comments))
    long_enough = [paragraph for paragraph in review.paragraphs if len(text_of(paragraph)) > 20]
    for paragraph in random.Random(1).choices(long_enough, k=comments - made):
        review.comment(paragraph, 5, 15, "Why?")
    (folder / "reviewed.docx").write_bytes(review.save())
    stored = folder / "register/design.comments.yml"
    ours = measure([THREADREADY, "comments", "reviewed.docx"], folder, before=lambda: stored.unlink(missing_ok=True))
    theirs = measure(["pandoc", "--track-changes=all", "reviewed.docx", "--to=json"], folder)
    compare(f"import {pages}, {comments} comments", ours, "pandoc --track-changes=all", theirs, 1)


def main(folders: list[Path]) -> None:
    paths = sorted(path for folder in folders for path in folder.rglob("*.md") if 5_000 < path.stat().st_size < 200_000)
    random.Random(2027).shuffle(paths)
    texts = [path.read_text(encoding="utf-8") for path in paths[:400]]
    short, long = document_of(texts, 10), document_of(texts, 100)
    for data, comments in ((without_code(short), 0), (short, 0), (long, 500)):
        with TemporaryDirectory() as folder:
            time_both_ways(data, comments, Path(folder))
    total: Counter[str] = Counter()
    for seed, path in enumerate(paths[:REVIEWED]):
        total += trial(path.read_bytes(), seed, 30)[0]
    print(
        f"random reviews of {len(paths[:REVIEWED])} proposals: {total['placed']} of {total['comments']} comments on "
        f"the right line; {total['applied']} of {total['edits']} edits applied; {total['wrong']} paragraphs wrong"
    )


if __name__ == "__main__":
    main([Path(name) for name in sys.argv[1:]] or [CHECKOUT / "docs/proposals"])
