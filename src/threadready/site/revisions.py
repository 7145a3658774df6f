"""What changed in a proposal's documents since each revision that a reviewer may have read."""

from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import NamedTuple

from threadready.findings import InputError
from threadready.load.thread import load_thread
from threadready.markdown.document import Document
from threadready.repository.history import History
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
    today = _Today(proposal.documents, history, view.past.names)
    marked += [tag for tag in tags if today.text_at(tag.commit, proposal.design)]
    marked.sort(key=lambda baseline: baseline.date[:10], reverse=True)
    found = list(map(today.compare, marked))
    if any(comparison.changes != [] or comparison.since.occasion == "Announced" for comparison in found):
        return found
    # The newest commit is today's text, unless that has been edited since, and a rename repeats a text.
    texts = {revision.blob: revision for revision in reversed(view.revisions[: 2 * RECENT_REVISIONS + 1])}
    distinct = [revision for revision in view.revisions if texts.get(revision.blob) is revision]
    recent = (Baseline(*revision[:3]) for revision in distinct[: RECENT_REVISIONS + 1])
    changed = (comparison for comparison in map(today.compare, recent) if comparison.changes != [])
    return [*found, *islice(changed, RECENT_REVISIONS)]


class _Today:
    """The documents as they are now, each taken apart at most once."""

    def __init__(self, documents: list[Document], history: History, names: dict[str, list[str]]) -> None:
        self.documents, self.history, self.names, self.parts = documents, history, names, cache(linked_parts)

    def text_at(self, commit: str, document: Document) -> bytes:
        texts = (self.history.read(commit, name) for name in self.names.get(document.path, [document.path]))
        return next(filter(None, texts), b"")

    def compare(self, since: Baseline) -> Comparison:
        try:
            commit = self.history.repository.commit(since.commit) if since.occasion else since.commit
            return Comparison(since, list(self._changes(commit)) if commit else None)
        except InputError:
            return Comparison(since, None)

    def _changes(self, commit: str) -> Iterator[tuple[Document, Change]]:
        for document in self.documents:
            if (old := self.text_at(commit, document)) != document.data:
                changes = changed_sections(parts_of(Document(document.path, old)), self.parts(document))
                yield from ((document, change) for change in changes)
