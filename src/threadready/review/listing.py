"""What `comments` has to tell, as lines and as JSON."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import asdict, replace

from threadready.load.comments import Comment, threads
from threadready.mirror.layout import Layout
from threadready.proposal import Proposal
from threadready.review.follow import Spot, follow
from threadready.review.session import Session
from threadready.review.store import Store
from threadready.review.suggestions import Revision, Suggestion
from threadready.text import shortened


class Listing:
    """Of the imported copies, or of all stored comments where there are none."""

    def __init__(self, proposal: Proposal) -> None:
        self._proposal, self._design = proposal, proposal.design
        self._layout: Layout | None = None
        self._ids: list[str] | None = None
        self._new = 0
        self._suggestions: list[Suggestion] = []
        self.revised = proposal.design.data
        self.notes: list[str] = []

    def imported(self, session: Session, store: Store) -> None:
        found, known = session.comments(), len(store.comments)
        store.merge(found)
        self._layout, self._new = session.today, len(store.comments) - known
        self._ids = list(dict.fromkeys(comment.id for copy in found.values() for comment in copy))
        self.notes += [
            f"{name} has hardly any of this document's text, so nothing in it is placed." for name in session.unrelated
        ]
        revision = session.revised(self._design.data)
        self._suggestions, self.revised = revision.suggestions, revision.data

    def also(self, committed: Revision) -> None:
        """A branch starts from HEAD, where a suggestion may fare otherwise than in the working tree."""
        for index, (here, there) in enumerate(zip(self._suggestions, committed.suggestions, strict=True)):
            if here.applied != there.applied:
                reason = f"In the {'branch' if there.applied else 'working tree'} only. {here.reason}{there.reason}"
                self._suggestions[index] = replace(here, applied=False, reason=reason)

    def _comments(self, store: Store) -> tuple[list[Comment], dict[str, Spot]]:
        comments = [store.comments[name] for name in (store.comments if self._ids is None else self._ids)]
        return comments, follow(comments, self._design, self._layout)

    def as_json(self, store: Store) -> dict[str, Any]:
        comments, spots = self._comments(store)
        listed = [
            {
                **{key: value for key, value in asdict(comment).items() if key not in _INTERNAL},
                "path": self._design.path,
                "line": spots[comment.id].line if comment.id in spots else None,
                "mirrored_line": comment.line,
                "place": _standing(comment, spots.get(comment.id)),
                "resolved": comment.state == "resolved",
            }
            for comment in comments
        ]
        return {"proposal": self._proposal.id, "comments": listed, "suggestions": self._suggestions}

    def lines(self, store: Store) -> Iterator[str]:
        comments, spots = self._comments(store)
        for thread in threads(comments):
            first, spot = thread[0], spots.get(thread[0].id)
            standing = _STANDINGS[_standing(first, spot)].format(first.line)
            quote = f" “{shortened(first.quote, 70)}”" if first.quote else ""
            yield (
                f"{self._design.path}:{spot.line}:{standing}{quote}"
                if spot
                else f"{self._design.path}:{standing}{quote}"
            )
            for comment in thread:
                state = f"promoted to {comment.objection}" if comment.state == "promoted" else comment.state
                state += ", reopened in a copy" * (comment.is_open and comment.last_word == "reopened in a copy")
                yield f"{'    ' if comment.reply_to else '  '}{comment.id} {comment.author} ({state}): {comment.text}"
        for suggestion in self._suggestions:
            yield from self._suggestion_lines(suggestion)
        yield self._summary(comments)

    def _suggestion_lines(self, suggestion: Suggestion) -> Iterator[str]:
        """One that is not applied is given whole, since this is its only record."""
        old, new = (text.replace("\n", " ¶ ") for text in (suggestion.old, suggestion.new))
        if suggestion.applied:
            old, new = shortened(old, 40), shortened(new, 40)
        place = f"{self._design.path}:{suggestion.line}" if suggestion.line else self._design.path
        by = f" by {suggestion.author}" if suggestion.author else ""
        yield f"{place}: {'suggestion' if suggestion.applied else 'NOT APPLIED'}{by}: “{old}” → “{new}”"
        if suggestion.reason:
            yield f"  {suggestion.reason}"

    def _summary(self, comments: list[Comment]) -> str:
        still_open = sum(comment.is_open for comment in comments)
        counted = f"{self._proposal.id}: {len(comments)} comment{'s' * (len(comments) != 1)}, {still_open} open"
        if self._ids is None:
            return f"{counted}."
        applied, total = sum(suggestion.applied for suggestion in self._suggestions), len(self._suggestions)
        how = " Give --patch FILE or --branch NAME to take them." * bool(applied and not self.notes)
        return f"{counted}, {self._new} new. " + (
            f"{applied} of {total} suggestions apply.{how}" if total else "No suggestions."
        )


_INTERNAL = ("before", "after", "within", "last_word")
_STANDINGS = {
    "exact": "",
    "changed": " (the words have changed since)",
    "gone": " (its passage is gone; it was on line {})",
    "unplaced": " (not placed)",
}


def _standing(comment: Comment, spot: Spot | None) -> str:
    if spot:
        return "changed" if spot.changed else "exact"
    return "gone" if comment.line else "unplaced"
