"""`thread` on a list's archive, beside the standard `mailbox` parsing every message of it."""

import random
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import THREADREADY, compare, measure

PEER = "import mailbox, sys\nfor message in mailbox.mbox(sys.argv[1]): pass"
MEGABYTES_ALLOWED = 150
THREAD_MESSAGES = 60


def write_archive(path: Path, megabytes: int) -> None:
    """Seeded mail of about 5 kB a message, as on Apache's development lists, with one thread spread through it."""
    chance = random.Random(1)
    words = ["".join(chance.choices("etaoinshrdlu", k=chance.randint(2, 9))) for _ in range(3000)]
    lines = [" ".join(chance.choices(words, k=10)) for _ in range(5000)]
    relays = "".join(
        f"Received: from relay{hop}.example.org\n\tby list.example.org; {lines[hop]}\n" for hop in range(16)
    )
    count = megabytes * 200
    step = max(count // THREAD_MESSAGES, 2)
    with path.open("w") as archive:
        for number in range(count):
            subject = f"Re: {lines[number // 5 % 5000]}" if number % step else "Re: [DISCUSS] A durable store"
            parent = number - 2 * step if number % step else number - step
            archive.write(
                f"From list@example.org Tue Jan  5 10:00:00 2027\n{relays}"
                f"From: Sender {number % 97} <sender{number % 97}@example.org>\nDate: 5 Jan 2027 10:00 +0000\n"
                f"Subject: {subject}\nMessage-ID: <{number}@example.org>\nIn-Reply-To: <{parent}@example.org>\n\n"
            )
            archive.write("\n".join(chance.choices(lines, k=12)) + "\n\n> " + "\n> ".join(chance.choices(lines, k=30)))
            archive.write("\n\n")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        (root / "checklist").mkdir()
        (root / "checklist/store.yml").write_text("design: store.md\n")
        (root / "store.md").write_text("# A durable store\n")
        command = [THREADREADY, "thread", "list.mbox", "--dry-run"]
        for megabytes in (50, 500):
            write_archive(root / "list.mbox", megabytes)
            if b" new, " not in subprocess.run(command, cwd=root, capture_output=True, check=True).stdout:
                sys.exit("The thread was not found.")
            runs = 3 if megabytes == 50 else 1
            ours, theirs = measure(command, root, runs), measure([sys.executable, "-c", PEER, "list.mbox"], root, runs)
            size = (root / "list.mbox").stat().st_size / 1e6
            compare(f"thread, {size:.0f} MB mbox", ours, "mailbox", theirs, 0.5)
            if megabytes == 50:
                verdict = "met" if ours.megabytes < MEGABYTES_ALLOWED else "MISSED"
                print(f"its memory; target {MEGABYTES_ALLOWED} MB: {verdict}")


if __name__ == "__main__":
    main()
