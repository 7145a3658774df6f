"""Reviewers should be commenting on today's text."""

from collections.abc import Iterator

from threadready.findings import Finding, Place, warning
from threadready.load.mirrors import load_record, text_hash
from threadready.load.papers import Papers


def stale_mirror(papers: Papers) -> Iterator[Finding]:
    """The design document reads as it did when it was last mirrored."""
    record = load_record(papers.root, papers.id)
    if record and record.text != text_hash(papers.design):
        message = f"The document has changed since its last mirror, of commit {record.commit[:12]}."
        hint = f"Import the old copy's comments, then run `threadready mirror {papers.id}` and share the new one."
        yield warning("mirror-stale", Place(papers.design.path), message, hint)
