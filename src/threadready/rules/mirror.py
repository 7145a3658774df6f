"""Reviewers should be commenting on today's text."""

from collections.abc import Iterator

from threadready.files import digest
from threadready.findings import Finding, Place, warning
from threadready.load.mirrors import load_record
from threadready.load.papers import Papers
from threadready.rules.pictures import picture_hashes


def mirror_hash(papers: Papers) -> str:
    """Of what a mirror shows. Rewrapping changes none of that. Generated regions and pictures do."""
    design = papers.design
    pictures = dict(picture_hashes(papers.root, design, design.outline.links))
    return digest(" ".join([*design.text.split(), *pictures.values()]))


def stale_mirror(papers: Papers) -> Iterator[Finding]:
    """The design document reads as it did when it was last mirrored."""
    record = load_record(papers.root, papers.id)
    if record and record.text != mirror_hash(papers):
        message = f"The document has changed since its last mirror, of commit {record.commit[:12]}."
        hint = f"Import the old copy's comments, then run `threadready mirror {papers.id}` and share the new one."
        yield warning("mirror-stale", Place(papers.design.path), message, hint)
