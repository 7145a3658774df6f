"""`supersedes` and `superseded_by` name other proposals, and agree with them."""

from collections.abc import Iterator
from contextlib import suppress

from threadready.findings import Finding, InputError, did_you_mean, error, warning
from threadready.proposal import Proposal


def supersession(proposal: Proposal) -> Iterator[Finding]:
    metadata, known = proposal.metadata, proposal.workspace.checklists
    if metadata.superseded_by and metadata.status != "superseded":
        message = f"The proposal has a successor, and its status is {metadata.status}."
        yield error("metadata", metadata.place("superseded_by"), message, "Set `status: superseded`.")
    if metadata.status == "superseded" and not metadata.superseded_by:
        yield warning(
            "metadata", metadata.place("status"), "It does not say what superseded it.", "Add `superseded_by`."
        )
    for key, names in (("supersedes", metadata.supersedes), ("superseded_by", metadata.superseded_by)):
        for name in names:
            place = metadata.place(key)
            if name == proposal.id or (name in metadata.supersedes and name in metadata.superseded_by):
                yield error("metadata", place, "The proposal would supersede itself.", f"Correct `{key}`.")
            elif name in known:
                yield from _disagreement(proposal, key, name)
            elif "://" not in name:
                yield error("metadata", place, f"There is no proposal `{name}`.", did_you_mean(name, known))


def _disagreement(proposal: Proposal, key: str, name: str) -> Iterator[Finding]:
    # A proposal that cannot be read is reported under its own name.
    with suppress(InputError):
        other, place = Proposal(proposal.workspace, name).metadata, proposal.metadata.place(key)
        if proposal.id in getattr(other, key):
            yield error("metadata", place, f"This and `{name}` supersede each other.", "Correct one of them.")
        elif key == "supersedes" and other.superseded_by and proposal.id not in other.superseded_by:
            message = f"`{name}` says that it is superseded by {', '.join(other.superseded_by)}."
            yield error("metadata", place, message, "Correct one of them.")
