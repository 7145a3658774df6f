"""The ordered record of what happened."""

import json
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO, NamedTuple


class Event(NamedTuple):
    """A change of `amount` to the total kept under `key`."""

    key: str
    amount: int


class Log:
    """An append-only file with one event on each line. An offset is a position in it, in bytes."""

    def __init__(self, path: Path) -> None:
        self._path = path
        path.touch()

    def append(self, events: Iterable[Event]) -> None:
        """Add events, and return once they are on disk."""
        with self._path.open("a+b") as file:
            _drop_torn_tail(file)
            file.writelines(json.dumps(event).encode() + b"\n" for event in events)
            file.flush()
            os.fsync(file.fileno())

    def read(self, offset: int = 0) -> Iterator[tuple[Event, int]]:
        """Yield each whole event from `offset` on, with the offset that follows it."""
        with self._path.open("rb") as file:
            file.seek(offset)
            for line in file:
                if not line.endswith(b"\n"):
                    return
                offset += len(line)
                yield Event(*json.loads(line)), offset


def _drop_torn_tail(file: BinaryIO) -> None:
    """Cut off what a dying writer left of its last line, or the next event would be glued to it."""
    file.seek(max(file.seek(0, os.SEEK_END) - 1, 0))
    if file.read(1) not in (b"", b"\n"):
        file.seek(0)
        file.truncate(file.read().rfind(b"\n") + 1)
