"""What changed, as pairs of texts for a word diff: in the implementation, and since a sign-off."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from threadready.files import digest
from threadready.findings import InputError
from threadready.gate.observation import Observation
from threadready.gate.verdicts import Verdict, Verdicts
from threadready.kinds.base import Kind
from threadready.kinds.signoff import (
    BOX_PART,
    CHECK_PART,
    PICTURE_PART,
    Signoff,
    changed_parts,
    document_parts,
    register_parts,
)
from threadready.load import lock
from threadready.load.register import Register
from threadready.load.yamlfile import YamlFile
from threadready.markdown.document import Document
from threadready.proposal import Proposal
from threadready.repository.tree import NothingToJudgeError, Tree

_REVISIONS_SEARCHED = 200


class Change(NamedTuple):
    """`old` is None where there is no earlier text to compare, and `new` then says what to look at."""

    subject: str
    old: str | None
    new: str


def drift(observation: Observation, target: Tree) -> Iterator[Change]:
    """From the pin to `target`: in the implementation's words where the pin is at hand, else as recorded facts."""
    pinned = observation.tree if observation.commit == observation.pin else None
    told = []
    for check in observation.checks:
        if not check.kind.follows_commit or check.kind.question() in told:
            continue
        told.append(check.kind.question())
        if pinned:
            yield from _differences(check.name, _prose(check.kind, pinned), _prose(check.kind, target))
        elif recorded := observation.recorded(check):
            now = observation.seen_at(target, check)
            yield from _differences(check.name, recorded.gist(check.kind), now.gist(check.kind))


def _prose(kind: Kind, tree: Tree) -> dict[str, str]:
    try:
        return kind.prose(tree)
    except NothingToJudgeError as nothing:
        return {"nothing found": nothing.message}


def _differences(check: str, old: dict[str, str], new: dict[str, str]) -> Iterator[Change]:
    for name in {**new, **old}:
        if old.get(name, "").split() != new.get(name, "").split():
            yield Change(f"{check}: {name}", old.get(name, ""), new.get(name, ""))


def since_signoff(verdicts: Verdicts, need: Verdict, kind: Signoff, record: lock.Signoff) -> Iterator[Change]:
    texts, observation = kind.texts(need.case), verdicts.observation
    changed = changed_parts(record.covers, kind.hashes(need.case))
    signed = _signed_texts(verdicts.proposal, {part: record.covers[part] for part in changed if part in record.covers})
    then = observation.source.tree(record.commit) if observation.source and record.commit else None
    for part in changed:
        if part == BOX_PART or part.startswith(PICTURE_PART):
            yield Change(part, None, f"See {need.case.locate()}." if part == BOX_PART else "Look at it again.")
            continue
        if not part.startswith(CHECK_PART):
            now = texts.get(part, "")
            old = signed.get(part) if part in record.covers else ""
            yield Change(
                part, old, now if old is not None else f"git does not hold the signed text. Now: {now or 'gone'}"
            )
            continue
        check, moved = verdicts.checks.get(part.removeprefix(CHECK_PART)), []
        if check and check.kind.Facts and then and observation.tree:
            moved = list(_differences(part, _prose(check.kind, then), _prose(check.kind, observation.tree)))
        yield from moved or [Change(part, None, f"See {check.case.locate()}." if check else "It is gone.")]


def _signed_texts(proposal: Proposal, wanted: dict[str, str]) -> dict[str, str]:
    """The lock holds only hashes, so the texts that were signed are looked for in git."""
    history, found = proposal.workspace.history, dict[str, str]()
    paths = list(
        {
            part.partition("#")[0]
            for part in wanted
            if part != BOX_PART and not part.startswith((CHECK_PART, PICTURE_PART))
        }
    )
    for path, revisions in history.revisions(paths).items() if history else ():
        for revision in revisions[:_REVISIONS_SEARCHED]:
            if not history or all(part in found for part in wanted if part.partition("#")[0] == path):
                break
            data = history.repository.blob(revision.blob, path)
            with suppress(InputError):
                is_register = proposal.register is not None and path == proposal.register.path
                parts = (
                    register_parts(Register(YamlFile(path, data)))
                    if is_register
                    else document_parts(Document(path, data))
                )
                found |= {part: text for part, text in parts.items() if wanted.get(part) == digest(text)}
    return found
