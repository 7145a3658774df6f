"""Noticing changed files by polling, which also works on network and container mounts."""

import os
import threading
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from stat import S_ISDIR

Stamp = tuple[int, int, int] | None
Snapshot = dict[str, Stamp]

PRESENCE = f"{os.sep}<presence>"
"""After a folder's path, has it stamped for being there, and not for its files."""

_POLL_SECONDS = 0.05
# The pause between two looks is at least this many times a look's own cost.
_REST = 12


def snapshot(paths: Iterable[str]) -> Snapshot:
    """A stamp for each file, with folders taken whole, less their hidden files. An absent file has None."""
    stamps: Snapshot = {}
    for path in paths:
        try:
            # This runs many times a second, and Path would triple its cost.
            status = os.stat(path.removesuffix(PRESENCE))  # noqa: PTH116
        except OSError:
            stamps[path] = None
            continue
        if not S_ISDIR(status.st_mode):
            stamps[path] = (status.st_mtime_ns, status.st_ctime_ns, status.st_size)
            continue
        if path.endswith(PRESENCE):
            stamps[path] = (0, 0, 0)
            continue
        for folder, folders, names in os.walk(path):
            folders[:] = [name for name in folders if name[0] != "."]
            stamps |= snapshot(f"{folder}{os.sep}{name}" for name in names if name[0] != ".")
    return stamps


def differences(before: Snapshot, after: Snapshot) -> set[str]:
    return {path for path, stamp in before.items() ^ after.items() if stamp}


def with_folders(paths: Iterable[str]) -> set[str]:
    """Each path and every folder above it."""
    found: set[str] = set()
    for path in paths:
        while path not in found:
            found.add(path)
            path = os.path.dirname(path)  # noqa: PTH120
    return found


def refs_of(repository: Path) -> list[str]:
    """What a commit, a tag, a checkout, `git add` or a fetch changes, in a repository that may not exist yet."""
    folders = [repository / ".git"] + [repository] * (not (repository / ".git").exists())
    if folders[0].is_file():
        # A linked work tree or a submodule.
        own = repository / folders[0].read_text(errors="replace").removeprefix("gitdir:").strip()
        shared = own / (own / "commondir").read_text(errors="replace").strip() if (own / "commondir").exists() else own
        folders = [own.resolve(), shared.resolve()]
    names = ("HEAD", "index", "packed-refs", "refs", "reftable", "fetched")
    return [str(folder / name) for folder in folders for name in names]


def poll(look: Callable[[], None], stop: threading.Event) -> None:
    """Call `look` again and again on a thread, taking a small share of one core."""

    def run() -> None:
        pause = _POLL_SECONDS
        while not stop.wait(pause):
            started = time.thread_time()
            look()
            pause = max(_POLL_SECONDS, _REST * (time.thread_time() - started))

    threading.Thread(target=run, daemon=True).start()
