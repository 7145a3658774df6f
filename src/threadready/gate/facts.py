"""What one check finds at one commit, found once."""

import os
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from threadready.cache import remembered
from threadready.files import digest
from threadready.kinds.base import Kind
from threadready.repository.tree import NothingToJudgeError, Tree


class Seen(NamedTuple):
    """One check's facts, or why it found nothing: the cause, the next step and the key."""

    facts: Any = None
    missing: tuple[str, str, str] | None = None

    def gist(self, kind: Kind) -> dict[str, str]:
        return {"nothing found": self.missing[0]} if self.missing else kind.gist(self.facts)

    def typed(self, kind: Kind) -> "Seen":
        """From what JSON held."""
        return self if self.missing else Seen(msgspec.convert(self.facts, kind.Facts))


def observe(kind: Kind, tree: Tree, cache_key: str | None) -> Seen:
    """A commit's files never change, so facts that follow from them alone are kept between runs.

    `cache_key` names whatever else they rest on. With None, the cache is left alone.
    """
    question = msgspec.json.encode(kind.question())
    if question not in tree.observed:
        if cache_key is not None and kind.follows_commit:
            key = f"{_program_stamp()} {cache_key} {tree.commit} {tree.root} {question.decode()}"
            kept = remembered("facts", key, lambda: msgspec.json.encode(_afresh(kind, tree)).decode())
            tree.observed[question] = msgspec.json.decode(kept, type=Seen).typed(kind)
        else:
            tree.observed[question] = _afresh(kind, tree)
    seen: Seen = tree.observed[question]
    return seen


def _afresh(kind: Kind, tree: Tree) -> Seen:
    try:
        return Seen(kind.observe(tree))
    except NothingToJudgeError as nothing:
        return Seen(None, (nothing.message, nothing.hint, nothing.key))


@cache
def _program_stamp() -> str:
    """Changes when any module of the product is edited or installed again."""
    folders = os.walk(Path(__file__).parents[1])
    modules = sorted(f"{folder}/{name}" for folder, _, names in folders for name in names if name.endswith(".py"))
    return digest(repr([(module, os.stat(module).st_mtime_ns) for module in modules]))  # noqa: PTH116
