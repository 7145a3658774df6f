"""Suggestions as git takes them: a patch, or a branch."""

import difflib
import json
import re
from collections.abc import Iterable
from tempfile import TemporaryFile

from threadready.findings import InputError, Place
from threadready.repository.history import History

_ADDRESS = "reviewer@mirror.invalid"


def _quoted(path: str) -> bytes:
    return (json.dumps(path, ensure_ascii=False) if re.search(r'["\\\t\n]', path) else path).encode()


def unified_diff(path: str, old: bytes, new: bytes) -> bytes:
    """`path` is from the top of the repository. Empty where nothing differs."""
    if old == new:
        return b""
    before, after = _quoted(f"a/{path}"), _quoted(f"b/{path}")
    # Only a line feed ends a line for git.
    was, now = (re.findall(rb"[^\n]*\n|[^\n]+", data) for data in (old, new))
    lines = difflib.diff_bytes(difflib.unified_diff, was, now, before, after)
    ended = (line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n" for line in lines)
    return b"diff --git %b %b\n%b" % (before, after, b"".join(ended))


def check_branch(history: History, name: str) -> None:
    repository, place = history.repository, Place("--branch")
    normal = repository.run("check-ref-format", "--normalize", f"refs/heads/{name}", allowed=(0, 1))
    if normal != f"refs/heads/{name}" or name.startswith("-") or name == "HEAD":
        raise InputError.at(
            place, f"`{name}` cannot be the name of a branch.", "Choose another, such as review/round-1."
        )
    for taken in repository.run("for-each-ref", "--format=%(refname:strip=2)", "refs/heads").splitlines():
        if f"{name}/".startswith(f"{taken}/") or taken.startswith(f"{name}/"):
            raise InputError.at(
                place, f"There is already a branch {taken}.", "Choose another name, or delete that one."
            )


def make_branch(history: History, name: str, path: str, steps: Iterable[tuple[str, bytes]]) -> None:
    """A commit on top of HEAD for each reviewer and text. The index and the working tree are not used."""
    repository, full = history.repository, history.full_path(path)
    committer = repository.run("var", "GIT_COMMITTER_IDENT")
    mode = repository.run("ls-tree", "HEAD", "--", full)[:6]
    parent = f"from {history.head}\n"
    with TemporaryFile() as script:
        for reviewer, data in steps:
            author = re.sub("[<>]", "", reviewer).strip(" .,:;\"'") or "Unnamed reviewer"
            message = f"Apply suggestions from {author}\n\nThey were made on the commentable copy of {path}.\n".encode()
            when = committer.rpartition("> ")[2]
            head = f"commit refs/heads/{name}\nauthor {author} <{_ADDRESS}> {when}\ncommitter {committer}\n"
            script.write(b"%bdata %d\n%b%b" % (head.encode(), len(message), message, parent.encode()))
            script.write(b"M %b inline %b\ndata %d\n%b\n" % (mode.encode(), _quoted(full), len(data), data))
            parent = ""
        script.seek(0)
        status, _, complaint = repository.git.fast_import(
            "--quiet", istream=script, with_extended_output=True, with_exceptions=False
        )
    if status:
        raise InputError.at(Place("--branch"), f"git could not make the branch: {complaint[:200]}", "Use --patch.")
