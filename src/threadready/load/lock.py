"""The lock: the pinned commit, the facts observed there, where evidence came from, and sign-offs."""

import re
from typing import Annotated, Any, Self

import msgspec
from msgspec import Meta, Struct, field

from threadready.files import decode, digest
from threadready.findings import InputError, Place

VERSION = 1
Commit = Annotated[str, Meta(pattern=r"^[0-9a-f]{40}([0-9a-f]{24})?$")]


class Sealed(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """A record with a checksum of its own, which shows an edit by hand and lets two branches' records merge."""

    seal: str = ""

    def sealed(self) -> Self:
        content = msgspec.json.encode(msgspec.structs.replace(self, seal=""), order="sorted")
        return msgspec.structs.replace(self, seal=digest(content)[:16])

    @property
    def is_intact(self) -> bool:
        return self.seal == self.sealed().seal


class RecordedFacts(Sealed, frozen=True, kw_only=True):
    """What one check saw. `missing` holds the cause, next step and key where it found nothing to look at."""

    asked: dict[str, Any]
    found: Any = None
    missing: tuple[str, str, str] | None = None


class EvidenceRecord(Sealed, frozen=True, kw_only=True):
    """Where an artifact came from. `files` maps paths to hashes; `content` hashes the implementation measured."""

    files: dict[str, str]
    commit: Commit
    content: str
    environment: str = ""
    run: str = ""
    date: str = ""


class Signoff(Sealed, frozen=True, kw_only=True):
    """`scope` repeats what the need asks to be covered, and `covers` maps each part of that to its hash."""

    box: str
    by: str
    date: str
    scope: tuple[str, ...] = ()
    commit: Commit | None = None
    covers: dict[str, str]


class Lock(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    version: int
    commit: Commit | None = None
    content: str = ""
    """The pin's content hash, by which evidence is dated where the repository is not at hand."""
    facts: dict[str, RecordedFacts] = field(default_factory=dict)
    evidence: dict[str, EvidenceRecord] = field(default_factory=dict)
    signoffs: tuple[Signoff, ...] = ()

    def encode(self) -> bytes:
        return msgspec.json.format(msgspec.json.encode(self, order="sorted"), indent=2) + b"\n"

    def records(self) -> list[tuple[str, Sealed]]:
        """Every record, after the command that writes it."""
        return [
            *(("pin", record) for record in self.facts.values()),
            *(("evidence add", record) for record in self.evidence.values()),
            *(("signoff", record) for record in self.signoffs),
        ]


class _Versioned(Struct):
    version: int


def read_lock(data: bytes, name: str) -> Lock:
    text = decode(data, name)
    if marker := re.search(r"^(<{7}|={7}|>{7})", text, re.M):
        hint = f"Take one side (git checkout --ours {name}), then run `threadready pin`."
        raise InputError.at(line_of(marker[0], text, name), "The lock holds a merge conflict.", hint)
    try:
        if (version := msgspec.json.decode(text, type=_Versioned).version) > VERSION:
            message = f"This lock has format version {version}, and this threadready reads up to {VERSION}."
            raise InputError.at(line_of('\n  "version"', text, name), message, "Upgrade threadready.")
        return msgspec.json.decode(text, type=Lock)
    except (msgspec.DecodeError, RecursionError) as failure:
        offset, key = re.search(r"\(byte (\d+)\)", str(failure)), re.search(r"(\w+)`$", str(failure))
        place = line_of(f'"{key[1]}"' if key else "", text, name)
        place = Place(name, data.count(b"\n", 0, int(offset[1])) + 1) if offset else place
        hint = "Restore it from git, or delete it and run `threadready pin`."
        raise InputError.at(place, f"The lock is damaged: {failure}.", hint) from None


def line_of(snippet: str, text: str, name: str) -> Place:
    found = text.find(snippet)
    return Place(name, text.count("\n", 0, found + len(snippet)) + 1 if found >= 0 else 1)
