"""The one report that feeds every output."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property

from msgspec.structs import replace

from threadready.findings import Finding, InputErrors, Place, error
from threadready.gate.evidence import evidence_findings, linked_figures
from threadready.gate.generated import stale_regions
from threadready.gate.verdicts import Verdicts
from threadready.load.metadata import CLOSED
from threadready.markdown.document import Document
from threadready.parallel import with_progress
from threadready.patterns import glob_matches
from threadready.proposal import Proposal
from threadready.rules.links import linked_files
from threadready.rules.mirror import stale_mirror
from threadready.rules.placeholders import placeholders
from threadready.rules.references import References
from threadready.rules.supersession import supersession
from threadready.text import folded_words


class Report(Verdicts):
    """Each part is worked out when first asked for, and may raise InputError then. `assess` asks at once."""

    @cached_property
    def findings(self) -> list[Finding]:
        """What `check` reports: the proposal's consistency. A pending box is no fault."""
        proposal = self.proposal
        found = [finding for verdict in self.checks.values() for finding in verdict.findings]
        found += [*self.observation.findings(), *proposal.metadata.findings, *supersession(proposal)]
        found += [finding for text in proposal.texts for finding in self.text_findings(text)]
        found += [*self.references.in_register(), *stale_regions(self), *self._unearned_ticks()]
        found += [*evidence_findings(self), *stale_mirror(proposal)]
        return self._owned(found)

    def text_findings(self, text: Document) -> Iterator[Finding]:
        """The always-on rules for any Markdown of this proposal, its mail included."""
        in_register = self.proposal.register is not None and text.path == self.proposal.register.path
        home = self.proposal.design if in_register else None
        yield from self.proposal.workspace.links.check(text, home, self._is_evidence)
        yield from self.references.check(text)
        yield from linked_figures(self, text)

    def _is_evidence(self, path: str) -> bool:
        return any(glob_matches(glob, path) for globs in self.proposal.evidence.values() for glob in globs)

    @cached_property
    def references(self) -> References:
        return References(self.proposal.documents, self.proposal.register)

    def _unearned_ticks(self) -> Iterator[Finding]:
        pending = {_words(name): box for box in self.boxes if not box.holds for name in (box.id, box.title)}
        titles = {_words(box.title) for box in self.boxes if box.holds}
        for document in self.proposal.documents if pending else ():
            for item in document.root.walk("Item"):
                if not (item.task_marker and item.task_marker.value):
                    continue
                text = _words(item.text)
                lead = _words(re.split(r"[:.](?:\s|$)|\s[-–—(]", item.text.strip())[0])
                named = [
                    name
                    for name in (*pending, *titles)
                    if lead == name or (name.count(" ") > 1 and text.startswith(name))
                ]
                if box := pending.get(max(named, key=len, default="")):
                    mend = "Run `threadready sync`" if document.is_generated(item.start) else "Clear the tick"
                    hint = f"{mend}, and meet the box's needs: `threadready check-ready` lists them."
                    found = error(
                        "tick-unearned",
                        document.place(item.start),
                        f"“{box.title}” is ticked, and has not passed.",
                        hint,
                    )
                    yield replace(found, check=box.id)

    @cached_property
    def blockers(self) -> list[Finding]:
        """What stops the mail beside inconsistency and the boxes."""
        return self._owned([*self._standing_blockers(), *(self._uncommitted() if self.boxes else ())])

    def _standing_blockers(self) -> Iterator[Finding]:
        proposal, source = self.proposal, self.observation.source
        if not self.boxes:
            hint = "Add `boxes`, each with what it needs. Where only a person can tell, use {kind: signoff}."
            yield error(
                "no-boxes", proposal.file.place("boxes"), "The checklist has no boxes, so nothing shows it ready.", hint
            )
        if source and self.observation.is_recorded:
            message = f"The repository {source.name} is not at hand, and recorded facts never make a proposal ready."
            yield error("repository-missing", source.place("repo"), message, source.how_to_get)
        if proposal.metadata.status in CLOSED:
            message = f"The proposal is {proposal.metadata.status}, so there is nothing to announce."
            yield error("closed", proposal.metadata.place("status"), message, "Change its status to reopen it.")
        for text in (*proposal.texts, *proposal.file.texts_under("title", "reason")):
            yield from placeholders(text)

    def _uncommitted(self) -> Iterator[Finding]:
        proposal, history = self.proposal, self.proposal.workspace.history
        if history is None:
            message = "The workspace is not in a git repository, so no commit holds what the mail would announce."
            yield error("uncommitted", Place(proposal.file.name), message, "Run `git init`, and commit the proposal.")
            return
        pictures = [path for document in proposal.documents for path in linked_files(document, pictures=True)]
        # A symbolic link is unchanged while the file behind it is edited.
        paths = [*proposal.files, *pictures]
        real = [(proposal.root / path).resolve() for path in paths]
        paths += [path.relative_to(proposal.root).as_posix() for path in real if path.is_relative_to(proposal.root)]
        # Any other file may be in flux, but a link to one that no commit has would be dead.
        linked = {path for document in proposal.documents for path in linked_files(document, pictures=False)}
        head = history.head
        paths += [path for path in sorted(linked) if head and path != "." and history.read(head, path) is None]
        for path in history.uncommitted(list(dict.fromkeys(paths))):
            yield error("uncommitted", Place(path), f"{path} has changes that are not committed.", "Commit them.")

    @property
    def gate_findings(self) -> list[Finding]:
        """What `check-ready` reports."""
        found = [*self.findings, *(finding for box in self.boxes for finding in box.findings), *self.blockers]
        return [replace(finding, severity="error") if finding.blocks else finding for finding in found]

    @property
    def is_consistent(self) -> bool:
        return all(finding.severity != "error" for finding in self.findings)

    @property
    def ready(self) -> bool:
        passed = bool(self.boxes) and all(box.state == "passed" for box in self.boxes)
        return passed and not any(finding.stops_the_mail for finding in self.gate_findings)

    def _owned(self, findings: Iterable[Finding]) -> list[Finding]:
        return list(dict.fromkeys(replace(finding, proposal=self.proposal.id) for finding in findings))


def _words(text: str) -> str:
    return f"{folded_words(text)} "


def assess(proposals: Sequence[Proposal], extend: Callable[[Report], Report] = lambda report: report) -> list[Report]:
    """Judge each proposal, and let `extend` add to its report. All faults of input are raised together."""
    errors, reports = InputErrors(), []
    for proposal in with_progress(proposals, len(proposals), "Checking"):
        with errors.gathered():
            report = Report(proposal)
            report.findings, report.boxes  # noqa: B018
            reports.append(extend(report))
    errors.raise_any()
    return reports
