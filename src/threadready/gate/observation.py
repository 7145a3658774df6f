"""The facts that a proposal is judged on: afresh from the repository where it is at hand, else from the lock."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import msgspec

from threadready.files import digest
from threadready.findings import Finding, InputError, InputErrors, Place, blocker, error, some, warning
from threadready.gate.facts import Seen, observe
from threadready.gate.source import Source
from threadready.kinds.base import Kind
from threadready.load.lock import Lock, RecordedFacts, line_of
from threadready.patterns import RunawayPatternError, clean_path
from threadready.proposal import Check, Proposal
from threadready.repository.tree import Tree


class Observation:
    """`tree` is what is judged: the pin, or `ref` where nothing is pinned or the pin is lost. `head` is `ref`."""

    def __init__(self, proposal: Proposal) -> None:
        self.proposal, self.pin = proposal, proposal.lock.commit
        self.source = Source(proposal, proposal.implementation) if proposal.implementation else None
        self.head: Tree | None = None
        self.tree: Tree | None = None
        if self.source and self.source.repository:
            self.head = self.source.require()
            moved = self.pin and self.pin != self.head.commit
            self.tree = (self.source.tree(self.pin) if self.pin and moved else None) or self.head
        self.commit = self.tree.commit if self.tree else self.pin
        self.checks = [check for check in proposal.checks if check.kind.Facts]
        errors = InputErrors()
        for check in self.checks:
            with errors.gathered():
                self.seen(check)
        errors.raise_any()

    @property
    def is_recorded(self) -> bool:
        """Whether the repository is wanted and not at hand."""
        return self.source is not None and self.tree is None

    def seen(self, check: Check) -> Seen | None:
        """None where there is neither a repository nor a record."""
        if check.kind.Facts is None:
            return Seen()
        return self.seen_at(self.tree, check) if self.tree else self.recorded(check)

    def seen_at(self, tree: Tree, check: Check) -> Seen:
        workspace, cache_key = self.proposal.workspace, None
        if workspace.use_cache:
            # Beside its proposals, what a glob finds depends on which files are theirs.
            cache_key = workspace.paperwork.stamp if self.source and self.source.is_workspace else ""
        try:
            return observe(check.kind, tree, cache_key)
        except RunawayPatternError as runaway:
            raise runaway_error(runaway, check.locate("pattern")) from None

    def _question(self, kind: Kind) -> dict[str, Any]:
        root = clean_path(self.source.settings.root) if self.source else ""
        return kind.question() | ({"root": root} if root else {})

    def recorded(self, check: Check) -> Seen | None:
        question = self._question(check.kind)
        for record in self.proposal.lock.facts.values():
            if record.asked == question and record.is_intact:
                with suppress(msgspec.ValidationError):
                    return Seen(record.found, record.missing).typed(check.kind)
        return None

    def check_hashes(self) -> dict[str, str]:
        hashes = {}
        for check in self.proposal.checks:
            if not check.in_box:
                seen = self.seen(check)
                gist = seen.gist(check.kind) if seen and check.kind.follows_commit else None
                hashes[check.name] = digest(msgspec.json.encode([check.kind, gist], order="sorted"))
        return hashes

    def pinned(self, tree: Tree) -> Lock:
        """The lock with this commit and its facts."""
        facts: dict[str, RecordedFacts] = {}
        for check in self.checks:
            question, seen = self._question(check.kind), self.seen_at(tree, check)
            if all(record.asked != question for record in facts.values()):
                name = f"{check.name}/{check.kind.kind}" if check.in_box else check.name
                while name in facts:
                    name += "+"
                found = msgspec.json.decode(msgspec.json.encode(seen.facts))
                facts[name] = RecordedFacts(asked=question, found=found, missing=seen.missing).sealed()
        content = tree.content_hash if self.proposal.evidence else ""
        return msgspec.structs.replace(self.proposal.lock, commit=tree.commit, content=content, facts=facts)

    def findings(self) -> Iterator[Finding]:
        """How the lock, the pin and `ref` disagree."""
        yield from self._edits()
        if not (self.source and self.tree and self.head and self.pin):
            return
        behind, repin = [], f"`threadready pin {self.proposal.id}`"
        for check in self.checks:
            kind, record = check.kind, self.recorded(check)
            recorded = record.gist(kind) if record else None
            judged = self.seen_at(self.tree, check).gist(kind)
            if recorded != judged and (recorded is None or not kind.follows_commit):
                behind.append(check.name)
            elif recorded != judged and self.tree.commit == self.pin:
                message = f"The lock's facts for `{check.name}` are not those of commit {self.pin[:7]}."
                yield error("lock-differs", self._lock_place(self.pin), message, f"Run {repin} to record them again.")
            at_pin = judged if self.tree.commit == self.pin or recorded is None else recorded
            if kind.follows_commit and (at_ref := self.seen_at(self.head, check).gist(kind)) != at_pin:
                changed = [name for name in {**at_ref, **at_pin} if at_ref.get(name) != at_pin.get(name)]
                message = (
                    f"The implementation has changed at {self.source.settings.ref} since the pin: {some(changed, 3)}."
                )
                hint = f"Read `threadready diff {self.proposal.id}`, bring the documents up to date, and run {repin}."
                yield msgspec.structs.replace(blocker("drift", check.locate(), message, hint), check=check.name)
        if behind:
            message = (
                f"The lock is behind for {some(dict.fromkeys(behind))}, so readers without the repository see less."
            )
            yield warning("lock-behind", Place(self.proposal.lock_path), message, f"Run {repin}.")

    def _edits(self) -> Iterator[Finding]:
        for command, record in self.proposal.lock.records():
            if not record.is_intact:
                message = "This record was changed by hand, and does not count."
                hint = f"Restore the lock from git, or run `threadready {command}` again."
                yield error("lock-edited", self._lock_place(record.seal), message, hint)

    def _lock_place(self, snippet: str) -> Place:
        return line_of(snippet, self.proposal.lock.encode().decode(), self.proposal.lock_path)


def runaway_error(runaway: RunawayPatternError, place: Place) -> InputError:
    return InputError.at(place, str(runaway), "Simplify it: a repeat inside a repeat, such as (a+)+, runs away.")
