"""A mail's figures, links, references and placeholders, held to the document's rules."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from msgspec.structs import replace

from threadready.findings import Finding, Place, error, warning
from threadready.gate.report import Report
from threadready.kinds.figures import Figures
from threadready.load.papers import Papers
from threadready.mail.draft import Draft
from threadready.markdown.document import Document
from threadready.proposal import Proposal
from threadready.repository.history import History
from threadready.repository.tree import NothingToJudgeError
from threadready.rules.links import target_of
from threadready.rules.placeholders import placeholders
from threadready.units import find_quantities


def text_faults(report: Report, mail: Document, computed: Iterable[str] = ()) -> Iterator[Finding]:
    """`computed` is text that the product worked out from the evidence, whose figures need no other source."""
    yield from report.text_findings(mail)
    yield from placeholders(mail)
    yield from _unsourced_figures(report, mail, computed)
    yield from _uncommitted_targets(report.proposal, mail)


def _uncommitted_targets(proposal: Proposal, mail: Document) -> Iterator[Finding]:
    """A permalink shows the commit, so the files that the mail cites must be as they are there."""
    starts = {target[0]: link.start for link in mail.outline.links if (target := target_of(link.url, mail.path))}
    if (sign := mail.data.find("§".encode())) >= 0:
        starts[proposal.design.path] = sign
    paths = [path for path in starts if not path.startswith(("/", "..")) and (proposal.root / path).is_file()]
    for path in proposal.workspace.history.uncommitted(paths) if proposal.workspace.history else ():
        place = mail.place(starts.get(path, 0))
        yield error("uncommitted", place, f"{path} has changes that are not committed.", "Commit them.")


def _unsourced_figures(report: Report, mail: Document, computed: Iterable[str]) -> Iterator[Finding]:
    """A figure may repeat one of the proposal's own. Any other is an error under a `figures` check, else a warning."""
    proposal = report.proposal
    checks = [(each.kind, each.facts or []) for each in report.verdicts if isinstance(each.kind, Figures)]
    texts = [*computed, *(passage.text for text in proposal.texts for passage in text.passages)]
    known = [quantity.text for text in texts for quantity in find_quantities(text) if quantity.has_unit]
    known += [figure for _, facts in checks for figure in facts]
    rule = Figures(waive=tuple(waiver for kind, _ in checks for waiver in kind.waive), sources=("the proposal",))
    papers = Papers(proposal.root, proposal.id, [mail], None, proposal.lock, proposal.evidence)
    with suppress(NothingToJudgeError):
        for finding in rule.judge(list(dict.fromkeys(known)), replace(report.case, papers=papers)):
            if finding.rule == "figure-unsourced":
                yield finding if checks else replace(finding, severity="warning")


def sending_doubts(proposal: Proposal, draft: Draft, commit: str | None) -> Iterator[Finding]:
    history, place = proposal.workspace.history, proposal.file.place
    if draft.to is None:
        yield warning("no-recipient", place("announce"), "The mail has no recipient.", "Set `announce: {to: LIST}`.")
    if not proposal.web_url:
        message = "The workspace has no web address, so the mail cannot link to the document."
        yield warning("unpublished", place("published"), message, "Add an origin remote, or set `published`.")
    if history and commit and not history.is_published(commit):
        yield _unpushed("Commit", commit, Place(proposal.design.path))


def implementation_commit(report: Report, cited: str | None) -> str | None:
    """One that follows the workspace's own HEAD stays with the document's commit, and so behind prepare's records."""
    seen, history = report.observation, report.proposal.workspace.history
    follows_head = seen.source and seen.source.is_workspace and not seen.pin and history and seen.commit == history.head
    return cited if follows_head else seen.commit


def unpushed_implementation(report: Report, cited: str | None) -> Iterator[Finding]:
    """Only a local clone can hold a commit that the published repository lacks."""
    source, commit = report.observation.source, implementation_commit(report, cited)
    clone = source.repository if source and source.web_url and commit != cited else None
    if source and clone and commit and not clone.is_bare and not History(clone, clone.folder).is_published(commit):
        yield _unpushed("The implementation's commit", commit, source.place("repo"))


def _unpushed(noun: str, commit: str, place: Place) -> Finding:
    message = f"{noun} {commit[:7]} is on no known remote branch, so a permalink to it would be dead."
    return warning("unpushed", place, message, "Push it before you send.")
