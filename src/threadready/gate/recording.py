"""Making the record of where evidence came from, and refusing a claim that the facts contradict."""

from datetime import UTC, datetime
from typing import NamedTuple

from threadready.artifacts.model import Artifact
from threadready.evidence.currency import contradictions, measured_content
from threadready.evidence.shelf import empty_globs, shelf_of
from threadready.findings import InputError, Place, error, some
from threadready.gate.source import Source
from threadready.load.lock import EvidenceRecord
from threadready.repository.tree import Tree

_SAY_WHICH = "say which commit was measured with --commit"


class Claim(NamedTuple):
    """What the user says of a run. None leaves it to be worked out."""

    commit: str | None
    environment: str | None
    run: str | None
    only_new: bool
    """Said of a run at large, and so not of files that an earlier run left."""


def record_of(name: str, source: Source, claim: Claim) -> EvidenceRecord:
    proposal, place = source.proposal, source.proposal.file.place("evidence", name)
    shelved = {path: shelf_of(proposal)[path] for path in proposal.evidence_files(name)}
    if absent := empty_globs(proposal.evidence[name], shelved):
        raise InputError.at(place, f"There is no {some(absent)}.", "Measure first, or correct the path.")
    if faults := [each.fault for each in shelved.values() if each.fault]:
        raise InputError(faults)
    artifacts = {path: each.artifact for path, each in shelved.items() if each.artifact}
    hashes = {path: each.hash for path, each in shelved.items()}
    old = proposal.lock.evidence.get(name)
    old = old if old and old.is_intact else None
    if old and old.files == hashes and claim.only_new:
        return old
    if old and old.files == hashes and claim.commit is None:
        # The same files are the same run, however far the code has moved since.
        commit, content = old.commit, old.content
    else:
        tree = _measured_tree(source, artifacts, claim, place)
        commit, content = tree.commit, tree.content_hash
        if old and claim.commit is None:
            _refuse_leftovers(old, hashes, tree, place)
    hint = "Measure again in a clean checkout, writing the results outside it, or correct --commit."
    if refusals := [
        error("input", Place(path), message, hint)
        for path, artifact in artifacts.items()
        for message in contradictions(path, artifact, commit)
    ]:
        raise InputError(refusals)
    same_run = old if old and old.files == hashes else None
    return EvidenceRecord(
        files=hashes,
        commit=commit,
        content=content,
        environment=claim.environment or (same_run.environment if same_run else "local"),
        run=claim.run or (same_run.run if same_run else ""),
        date=same_run.date if same_run else datetime.now(UTC).date().isoformat(),
    ).sealed()


def _measured_tree(source: Source, artifacts: dict[str, Artifact], claim: Claim, place: Place) -> Tree:
    if claim.commit:
        return source.require(claim.commit)
    at_ref = source.require()
    for path, artifact in artifacts.items():
        if artifact.commit:
            if tree := source.tree(artifact.commit):
                return tree
            message = f"{path} says that it measured {artifact.commit[:7]}, which the implementation does not have."
            raise InputError.at(Place(path), message, "Fetch that commit, or measure again.")
    if at_ref.repository.is_bare:
        message = "Neither the files nor a checkout tell which commit was measured."
        raise InputError.at(place, message, "Say which with --commit.")
    checked_out = source.require("HEAD")
    if changed := checked_out.uncommitted():
        message = f"The implementation has uncommitted changes, so no commit is what was measured: {some(changed, 3)}."
        raise InputError.at(place, message, f"Commit or ignore them, or {_SAY_WHICH}.")
    return checked_out


def _refuse_leftovers(old: EvidenceRecord, hashes: dict[str, str], tree: Tree, place: Place) -> None:
    """A rerun of some tests must not carry the other reports over to the new code."""
    left = [path for path, file_hash in hashes.items() if file_hash in old.files.values()]
    if left and measured_content(old, tree) != tree.content_hash:
        message = f"The code has changed since {old.commit[:7]}, and this has not: {some(left, 3)}."
        raise InputError.at(place, message, f"Measure it all again. If you did, {_SAY_WHICH}.")
