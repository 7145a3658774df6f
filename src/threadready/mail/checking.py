"""A mail's figures, links, references and placeholders, held to the document's rules."""

from collections.abc import Iterator

from threadready.findings import Finding, Place, warning
from threadready.gate.report import Report
from threadready.mail.draft import Draft
from threadready.markdown.document import Document
from threadready.proposal import Proposal
from threadready.rules.placeholders import placeholders


def text_faults(report: Report, mail: Document) -> Iterator[Finding]:
    yield from report.text_findings(mail)
    yield from placeholders(mail)


def sending_doubts(proposal: Proposal, draft: Draft, commit: str | None) -> Iterator[Finding]:
    history, place = proposal.workspace.history, proposal.file.place
    if draft.to is None:
        yield warning("no-recipient", place("announce"), "The mail has no recipient.", "Set `announce: {to: LIST}`.")
    if not proposal.web_url:
        message = "The workspace has no web address, so the mail cannot link to the document."
        yield warning("unpublished", place("published"), message, "Add an origin remote, or set `published`.")
    if history and commit and not history.is_published(commit):
        message = f"Commit {commit[:7]} is on no known remote branch, so a permalink to it would be dead."
        yield warning("unpushed", Place(proposal.design.path), message, "Push it before you send.")
