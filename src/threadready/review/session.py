"""Reviewed copies of one proposal, each tied to the text that it mirrors."""

from collections.abc import Sequence
from pathlib import Path

from threadready.files import digest, read_bytes
from threadready.findings import InputError, Place
from threadready.load.comments import Comment
from threadready.markdown.document import Document
from threadready.mirror.export import real_path
from threadready.mirror.layout import Layout
from threadready.proposal import Proposal
from threadready.review.docx import Copy
from threadready.review.package import DOCX_BYTES
from threadready.review.place import placed_comments
from threadready.review.route import Route
from threadready.review.suggestions import Revision

_NAME_IT = "Give --commit with the commit that it was made from."


def open_copy(path: Path) -> Copy:
    return Copy(str(path), read_bytes(path, str(path), limit=DOCX_BYTES))


class Session:
    def __init__(self, proposal: Proposal, copies: Sequence[Copy], revision: str | None = None) -> None:
        """`revision` names the mirrored commit, in place of what the copies say."""
        self._proposal = proposal
        self._layouts: dict[bytes, Layout] = {}
        self._revisions: dict[bytes, Revision] = {}
        self.today = self._layout(proposal.design.data)
        self._sources = [self._source(copy, revision) for copy in copies]
        self._routes = [
            Route(copy, self._layout(data), self.today) for copy, (_, data) in zip(copies, self._sources, strict=True)
        ]

    def _layout(self, data: bytes) -> Layout:
        if data not in self._layouts:
            self._layouts[data] = Layout(Document(self._proposal.design.path, data))
        return self._layouts[data]

    def _source(self, copy: Copy, revision: str | None) -> tuple[str, bytes]:
        """The commit that was mirrored, and the document there."""
        proposal, origin, place = self._proposal, copy.provenance, Place(copy.name)
        if origin and origin.proposal != proposal.id:
            message = f"{copy.name} is a mirror of the proposal `{origin.proposal}`, not of `{proposal.id}`."
            raise InputError.at(place, message, "Import it in the workspace that has that proposal.")
        if revision is None:
            if not origin:
                raise InputError.at(place, f"{copy.name} does not say which commit it mirrors.", _NAME_IT)
            if origin.draft and digest(proposal.design.data).startswith(origin.draft):
                return origin.commit, proposal.design.data
            if origin.draft:
                message = f"{copy.name} is a draft, and the document has changed since."
                raise InputError.at(place, message, "Give --commit with the commit that is closest to its text.")
            revision = origin.commit
        history = proposal.workspace.history
        if not history or not (commit := history.repository.commit(revision)):
            hint = "Fetch it with git. If it was rebased away, give --commit with one that has the same text."
            raise InputError.at(place, f"This repository has no commit {revision}.", hint)
        # The document may have been renamed since.
        for path in (origin.path if origin else proposal.design.path, proposal.design.path):
            if (data := history.read(commit, real_path(proposal, path))) is not None:
                return commit, data
        raise InputError.at(place, f"Commit {commit[:12]} has no {proposal.design.path}.", _NAME_IT)

    @property
    def unrelated(self) -> list[str]:
        return [route.copy.name for route in self._routes if route.is_unrelated]

    def comments(self) -> dict[str, list[Comment]]:
        """By the fingerprint of their copy."""
        pairs = zip(self._routes, self._sources, strict=True)
        return {route.copy.fingerprint: list(placed_comments(route, commit)) for route, (commit, _) in pairs}

    def revised(self, data: bytes) -> Revision:
        """`data` is the document as it is in the working tree, or at HEAD."""
        if data not in self._revisions:
            today = self._layout(data)
            self._revisions[data] = Revision([route.towards(today) for route in self._routes], today)
        return self._revisions[data]
