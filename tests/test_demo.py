import subprocess
import sys

import pytest
from support import CHECKOUT, need_program


def demo(*arguments):
    command = [sys.executable, CHECKOUT / "scripts/demo.py", *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_the_tutorial_goes_from_blocked_to_ready_twice_and_ends_with_the_mail():
    need_program("pandoc")
    done = demo()
    assert done.returncode == 0, done.stdout + done.stderr
    lines = [line.strip() for line in done.stdout.splitlines()]
    verdicts = [line.split("  ")[0] for line in lines if line.startswith(("READY", "NOT READY", "INCONSISTENT"))]
    assert verdicts == ["NOT READY", "READY", "NOT READY", "INCONSISTENT", "READY", "READY"]
    mail = done.stdout.partition("Subject: [DISCUSS] Recover from checkpoints")[2]
    assert " ms [1]" in " ".join(mail.split())
    assert "pending" not in mail


@pytest.mark.parametrize(
    ("page", "complaint"),
    [
        ("```sh\nfalse\ntrue\n```\n", "exited with 1, and the tutorial says 0"),
        ("```sh\ntrue  # exits 1\n```\n", "exited with 0, and the tutorial says 1"),
        ("```sh\nfalse\nfalse  # exits 1\n```\n", "exited with 1, and the tutorial says 0"),
        ("```sh\necho blocked\n```\n\n```text\nready\n```\n", "did not appear: ready"),
    ],
)
def test_a_tutorial_that_is_untrue_fails_the_demo(tmp_path, page, complaint):
    (tmp_path / "page.md").write_text(page)
    done = demo(tmp_path / "page.md")
    assert done.returncode == 1
    assert complaint in done.stderr
