"""What changed in a proposal's documents since each revision that a reviewer may have read."""

from collections.abc import Iterator
from datetime import datetime
from functools import cache
from heapq import merge
from itertools import islice
from typing import NamedTuple

from threadready.findings import InputError
from threadready.load.thread import load_thread
from threadready.markdown.document import Document
from threadready.repository.history import History, Revision
from threadready.site.changes import Change, changed_sections, linked_parts, parts_of
from threadready.site.view import View

RECENT_REVISIONS = 3
RECENT_TAGS = 10


class Baseline(NamedTuple):
    """`occasion` says why a reviewer may have read it, and is empty for a plain commit."""

    commit: str
    date: str
    subject: str
    occasion: str = ""


class Comparison(NamedTuple):
    """`changes` is None where the clone does not hold the revision, or its text cannot be read."""

    since: Baseline
    changes: list[tuple[Document, Change]] | None


def newest_first(by_document: list[list[Revision]]) -> list[Revision]:
    """One list of commits. git's order holds within a document, and dates decide between documents."""
    merged = merge(*by_document, key=lambda revision: datetime.fromisoformat(revision.date), reverse=True)
    return list({revision.commit: revision for revision in merged}.values())


def recent_tags(history: History) -> list[Baseline]:
    if history.head is None:
        return []
    row = "--format=%(objectname) %(creatordate:iso-strict) %(refname:strip=2) %(subject)"
    options = ("--merged=HEAD", "--sort=-creatordate", f"--count={RECENT_TAGS}", row)
    rows = (
        row.split(" ", 3) for row in history.repository.run("for-each-ref", *options, "refs/tags").split("\n") if row
    )
    tags = ((history.repository.commit(name), date, tag, subject) for name, date, tag, subject in rows)
    return [Baseline(commit, date, subject, f"Tagged {tag}") for commit, date, tag, subject in tags if commit]


def comparisons(view: View, tags: list[Baseline]) -> list[Comparison]:
    proposal, history = view.proposal, view.proposal.workspace.history
    if history is None:
        return []
    announced = load_thread(proposal.root, proposal.id).announced
    marked = [Baseline(mail.commit, mail.date, mail.subject, "Announced") for mail in reversed(announced)]
    marked += [tag for tag in tags if history.read(tag.commit, proposal.design.path)]
    marked.sort(key=lambda baseline: baseline.date[:10], reverse=True)
    today = _Today(proposal.documents, history)
    found = list(map(today.compare, marked))
    if any(comparison.changes != [] or comparison.since.occasion == "Announced" for comparison in found):
        return found
    # The newest commit is today's text, unless that has been edited since.
    recent = (Baseline(*revision[:3]) for revision in view.revisions[: RECENT_REVISIONS + 1])
    changed = (comparison for comparison in map(today.compare, recent) if comparison.changes != [])
    return [*found, *islice(changed, RECENT_REVISIONS)]


class _Today:
    """The documents as they are now, each taken apart at most once."""

    def __init__(self, documents: list[Document], history: History) -> None:
        self.documents, self.history, self.parts = documents, history, cache(linked_parts)

    def compare(self, since: Baseline) -> Comparison:
        try:
            commit = self.history.repository.commit(since.commit) if since.occasion else since.commit
            return Comparison(since, list(self._changes(commit)) if commit else None)
        except InputError:
            return Comparison(since, None)

    def _changes(self, commit: str) -> Iterator[tuple[Document, Change]]:
        for document in self.documents:
            if (old := self.history.read(commit, document.path) or b"") != document.data:
                changes = changed_sections(parts_of(Document(document.path, old)), self.parts(document))
                yield from ((document, change) for change in changes)
