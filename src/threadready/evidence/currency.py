"""Whether evidence still counts: its files are as recorded, and it measured the code in question."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from threadready.artifacts.model import Artifact
from threadready.evidence.shelf import empty_globs, shelf_of
from threadready.findings import Finding, Place, did_you_mean, error, some
from threadready.load.lock import EvidenceRecord
from threadready.load.papers import Papers
from threadready.repository.tree import Tree


class Released(NamedTuple):
    """A release, and the content hash under each of its tags."""

    version: str
    contents: Collection[str]


class Evidence(NamedTuple):
    """`artifacts` are the files that can be read. Nothing may rest on them while there is a `fault`."""

    name: str
    artifacts: dict[str, Artifact]
    record: EvidenceRecord | None
    fault: Finding | None


def measured_content(record: EvidenceRecord, tree: Tree | None) -> str:
    """Afresh where the commit is at hand. The recorded hash serves where a rebase or a shallow clone lost it."""
    if tree is None or not tree.repository.commit(record.commit):
        return record.content
    return (tree if tree.commit == record.commit else tree.at(record.commit)).content_hash


def contradictions(path: str, artifact: Artifact, commit: str) -> Iterator[str]:
    """What a file says of itself against the claim that it measured `commit`."""
    if artifact.dirty:
        yield f"{path} says that it measured uncommitted changes."
    if artifact.commit and not commit.startswith(artifact.commit):
        yield f"{path} says that it measured {artifact.commit[:7]}, not {commit[:7]}."


def appraise(
    name: str, papers: Papers, tree: Tree | None, place: Place, environment: str = "", release: Released | None = None
) -> Evidence:
    """`tree` is the pinned implementation, where it is at hand. `place` is where the evidence is called for."""
    if name not in papers.evidence:
        hint = did_you_mean(name, papers.evidence, "Name it and its files under `evidence` in the checklist.")
        return Evidence(name, {}, None, error("evidence-unknown", place, f"No evidence is called `{name}`.", hint))
    shelved = {path: shelf_of(papers)[path] for path in papers.evidence_files(name)}
    artifacts = {path: each.artifact for path, each in shelved.items() if each.artifact}
    record = papers.lock.evidence.get(name)
    record = record if record and record.is_intact else None
    fault = next((each.fault for each in shelved.values() if each.fault), None)
    if not fault:
        hashes = {path: each.hash for path, each in shelved.items()}
        cause = _file_fault(name, papers, artifacts, hashes, record)
        if record and not cause:
            cause = _run_fault(name, record, papers, tree, environment, release)
        fault = error(cause[0], place, *cause[1:]) if cause else None
    return Evidence(name, artifacts, record, fault)


_Cause = tuple[str, str, str]


def _again(name: str, where: str = "again") -> str:
    return f"Measure {where}, then run `threadready evidence add {name}`."


def _file_fault(
    name: str, papers: Papers, artifacts: dict[str, Artifact], hashes: dict[str, str], record: EvidenceRecord | None
) -> _Cause | None:
    if absent := empty_globs(papers.evidence[name], hashes):
        return "evidence-missing", f"Evidence `{name}` is missing: there is no {some(absent)}.", _again(name, "it")
    for path, artifact in artifacts.items():
        if artifact.doubts:
            return "evidence-partial", f"{path} is not a whole run: {artifact.doubts[0]}.", _again(name)
    if record is None:
        message = f"Nothing records which commit evidence `{name}` measured."
        return "evidence-unrecorded", message, f"Run `threadready evidence add {name}`."
    changes = [
        *(f"{path} is gone" for path in record.files if path not in hashes),
        *(f"{path} is new" for path in hashes if path not in record.files),
        *(f"{path} has changed" for path in hashes if record.files.get(path, hashes[path]) != hashes[path]),
    ]
    if changes:
        hint = f"Restore it, or record the new run with `threadready evidence add {name}`."
        return "evidence-changed", f"Evidence `{name}` is not as it was recorded: {some(changes, 3)}.", hint
    for path, artifact in artifacts.items():
        for message in contradictions(path, artifact, record.commit):
            return "evidence-contradicted", message, _again(name)
    return None


def _run_fault(
    name: str, record: EvidenceRecord, papers: Papers, tree: Tree | None, environment: str, release: Released | None
) -> _Cause | None:
    measured, commit = measured_content(record, tree), record.commit[:7]
    if release and not release.contents:
        message = f"Release {release.version} is not tagged."
        return "release-untagged", message, "Tag it, and run `threadready pin` (after `fetch`, for a URL)."
    if release and measured not in release.contents:
        message = f"Evidence `{name}` measured {commit}, whose code is not that of release {release.version}."
        return "evidence-stale", message, _again(name, "at the release")
    is_pinned = measured == (tree.content_hash if tree else papers.lock.content)
    if not (release or is_pinned or record.commit == (tree.commit if tree else papers.lock.commit)):
        message = f"Evidence `{name}` is stale: it measured {commit}, and the pinned code differs."
        return "evidence-stale", message, f"{_again(name)} Where the evidence is the newer, run `threadready pin`."
    if environment and record.environment.casefold() != environment.casefold():
        message = f"Evidence `{name}` comes from `{record.environment}`, and must come from `{environment}`."
        hint = f"Measure there, then run `threadready evidence add {name} --environment {environment}`."
        return "evidence-environment", message, hint
    return None
