"""What a mail's links and references lead to, for a reader who has only the mail."""

import posixpath
from collections.abc import Iterator
from urllib.parse import urljoin

from threadready.gate.report import Report
from threadready.load.register import Objection
from threadready.mail.excerpts import excerpt
from threadready.mail.inline import Notes
from threadready.mail.punctuation import typed
from threadready.markdown import is_markdown
from threadready.markdown.document import Document
from threadready.markdown.passages import Passage
from threadready.proposal import Proposal
from threadready.repository.urls import permalink
from threadready.rules.links import target_of
from threadready.text import one_line


def mail_document(proposal: Proposal, markdown: str) -> Document:
    """A mail's Markdown stands beside the design document, so that their relative links mean the same."""
    path = posixpath.join(posixpath.dirname(proposal.design.path), f"{proposal.id} mail")
    return Document(path, markdown.encode(errors="replace"))


def register_markdown(proposal: Proposal, text: str) -> str:
    """A public field of a register entry, ready to stand in a mail."""
    document = Document(proposal.register.path if proposal.register else "", text.encode())
    return excerpt(document, document.blocks(), proposal.design.path)


def notes_at(report: Report, commit: str | None) -> Notes:
    """Notes whose links into the repository are permalinks at `commit`."""
    proposal, history = report.proposal, report.proposal.workspace.history

    def pinned(path: str, fragment: str) -> str | None:
        if not (proposal.web_url and commit and history):
            return None
        full = path.lstrip("/") if path.startswith("/") else history.full_path(path)
        if full.startswith("../"):
            return urljoin(f"{proposal.web_url}/blob/{commit}/", full)
        # The fragment of a figure's link picks a number out of a data file, and means nothing to a browser.
        is_anchor = fragment and (is_markdown(path) or fragment[1:2].isdigit())
        return permalink(proposal.web_url, commit, full) + (f"#{fragment}" if is_anchor else "")

    def locate(url: str) -> str | None:
        target = target_of(url, proposal.design.path)
        return pinned(*target) if target else url

    def explain(passage: Passage) -> Iterator[tuple[int, str]]:
        for reference in report.references.find(passage):
            if isinstance(entry := reference.target, Objection):
                question = Document("", entry.question.encode()).root.text
                yield reference.end, f'{entry.id} in our list of expected questions: "{typed(one_line(question))}"'
            elif entry and (url := pinned(entry[0].path, entry[1].id)):
                yield reference.end, notes.address(url) or url

    notes = Notes(locate, explain)
    return notes
