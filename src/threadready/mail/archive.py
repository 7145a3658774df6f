"""An index of the messages in an mbox or an .eml file, made from their headers alone."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, NamedTuple

from threadready.findings import InputError, Place
from threadready.limits import MIB

HEADER_BYTES = MIB // 4
MESSAGE_BYTES = 25 * MIB
_CHUNK_BYTES = 4 * MIB
_LOOKAHEAD = 1024

# Some archives leave a body's "From " unescaped, so a separator also needs a time of day, or a header after it.
_SEPARATOR = re.compile(
    rb"\nFrom (?:[^\n]{0,300} \d\d:\d\d[^\n]{0,40} \d{4}[^\n]{0,20}\n|\S{0,300} ?\r?\n(?=[\w-]{1,80}:))"
)
_HEADER_END = re.compile(rb"\n\r?\n")
_FIELD = re.compile(
    rb"\n(subject|message-id|in-reply-to|references|from|date|list-id)[ \t]*:([^\n]*(?:\n[ \t][^\n]*)*)", re.I
)
_MESSAGE_ID = re.compile(rb"<([^<>]+)>")
_ESCAPED_FROM = re.compile(rb"^>(>*From )", re.M)


class Entry(NamedTuple):
    """Where a message lies, and what threading needs. `subject` is undecoded, and `parents` ends with the nearest."""

    path: Path
    line: int
    start: int
    end: int
    in_mbox: bool
    id: str | None
    parents: tuple[str, ...]
    subject: str | None
    has_headers: bool

    @property
    def place(self) -> Place:
        return Place(str(self.path), self.line)

    def read(self) -> bytes:
        """The message as it was sent, cut at `MESSAGE_BYTES`."""
        with self.path.open("rb") as stream:
            stream.seek(self.start)
            data = stream.read(min(self.end - self.start, MESSAGE_BYTES))
        return _ESCAPED_FROM.sub(rb"\1", data) if self.in_mbox else data


def index(path: Path) -> list[Entry]:
    hint = "Give an mbox from the list's archive, or messages saved as .eml, unpacked."
    if not path.is_file():
        raise InputError.at(Place(str(path)), f"{path.name} is not a file.", hint)
    try:
        with path.open("rb") as stream:
            entries = list(_entries(path, stream))
    except OSError as failure:
        raise InputError.at(Place(str(path)), f"Cannot read {path.name}: {failure.strerror}.", hint) from None
    if not any(entry.has_headers for entry in entries):
        raise InputError.at(Place(str(path)), f"{path.name} holds no mail.", hint)
    return entries


def _entries(path: Path, stream: BinaryIO) -> Iterator[Entry]:
    opening = stream.read(_LOOKAHEAD)
    text = opening.removeprefix(BOM_UTF8).lstrip()
    first, size = len(opening) - len(text), path.stat().st_size
    in_mbox = text.startswith(b"From ")
    line = opening.count(b"\n", 0, first) + 1
    starts = [(first, line), *(_separators(stream) if in_mbox else ())]
    starts = sorted(set(starts))
    for (start, line), (end, _) in zip(starts, [*starts[1:], (size, 0)], strict=True):
        stream.seek(start)
        start += len(stream.readline(_LOOKAHEAD)) if in_mbox else 0
        fields = _fields(stream, end - start)
        own = message_ids(fields.get(b"message-id", b"")) or fields.get(b"message-id", b"").decode("latin-1").split()
        parents = message_ids(fields.get(b"references", b"")) + message_ids(fields.get(b"in-reply-to", b""))[:1]
        subject = fields[b"subject"].decode(errors="replace") if b"subject" in fields else None
        yield Entry(path, line, start, end, in_mbox, next(iter(own), None), tuple(parents), subject, bool(fields))


def _separators(stream: BinaryIO) -> Iterator[tuple[int, int]]:
    """The offset and line of each separator that follows a line end."""
    offset, line = 0, 1
    stream.seek(0)
    while chunk := stream.read(_CHUNK_BYTES + _LOOKAHEAD):
        counted = 0
        for match in _SEPARATOR.finditer(chunk):
            if match.start() < _CHUNK_BYTES:
                line += chunk.count(b"\n", counted, match.start())
                counted = match.start()
                yield offset + counted + 1, line + 1
        line += chunk.count(b"\n", counted, _CHUNK_BYTES)
        offset += _CHUNK_BYTES
        stream.seek(offset)


def _fields(stream: BinaryIO, size: int) -> dict[bytes, bytes]:
    head = b"\n" + stream.read(max(0, min(size, 8192)))
    if not (end := _HEADER_END.search(head)):
        head += stream.read(max(0, min(size, HEADER_BYTES) - 8192))
        end = _HEADER_END.search(head)
    found = _FIELD.findall(head, 0, end.start() if end else len(head))
    return {name.lower(): value for name, value in reversed(found)}


def message_ids(field: bytes) -> list[str]:
    # Some clients fold a long id across lines.
    return [b"".join(found.split()).decode("latin-1") for found in _MESSAGE_ID.findall(field)]
