"""What a worker saves, and how it is told from damage."""

import json
from typing import NamedTuple, Self
from zlib import crc32


class Checkpoint(NamedTuple):
    """The `totals` of all events before `offset`."""

    offset: int
    totals: dict[str, int]

    def encode(self) -> bytes:
        """One record: a checksum, then the offset and totals."""
        body = json.dumps(self).encode()
        return _checksum(body) + body

    @classmethod
    def decode(cls, record: bytes) -> Self:
        """Read a record. An empty or damaged one gives the checkpoint at the start of the log."""
        checksum, body = record[:4], record[4:]
        return cls(*json.loads(body)) if body and checksum == _checksum(body) else cls(0, {})


def _checksum(body: bytes) -> bytes:
    return crc32(body).to_bytes(4)
