"""Every edit in the reviewed copies: applied to today's text, or listed with the reason why not."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Literal

from msgspec import Struct

from threadready.mirror.layout import Layout
from threadready.mirror.model import OBJECT, Paragraph
from threadready.review.docx import Change
from threadready.review.edits import Add, AddRow, Edit, Join, RefusedError, Remove, Reword
from threadready.review.links import changed_links
from threadready.review.route import Route
from threadready.review.segments import spelled_out
from threadready.review.translate import Translator
from threadready.review.verify import Verifier
from threadready.text import without_controls


class Suggestion(Struct, kw_only=True):
    """`line` is in today's text, or in the mirrored text where the passage is gone."""

    old: str
    new: str
    applied: bool = False
    reason: str = ""
    kind: Literal["tracked", "untracked", "formatting"] = "tracked"
    author: str = ""
    date: str = ""
    line: int | None = None


class _Bundle:
    """Suggestions that stand or fall together, as the two halves of a move do."""

    def __init__(self, copy: int, suggestion: Suggestion) -> None:
        self.copy, self.suggestions = copy, [suggestion]
        self.edits: list[Edit] = []
        self.reason = ""


class Revision:
    """Today's text with the suggestions of all the copies."""

    def __init__(self, routes: Sequence[Route], today: Layout) -> None:
        self._verifier = Verifier(today)
        self.suggestions: list[Suggestion] = []
        bundles = _distinct([bundle for number, route in enumerate(routes) for bundle in self._read(number, route)])
        _refuse_conflicts(bundles)
        candidates = [bundle for bundle in bundles if not bundle.reason]
        self.data, refused = self._verifier.sift([bundle.edits for bundle in candidates])
        for index, reason in refused.items():
            candidates[index].reason = reason
        for bundle in bundles:
            for suggestion in bundle.suggestions:
                suggestion.applied, suggestion.reason = not bundle.reason, bundle.reason
        self._applied = [bundle for bundle in bundles if bundle.edits and not bundle.reason]

    def _read(self, number: int, route: Route) -> list[_Bundle]:
        changes = [change for change in route.copy.changes() if change.old or change.new or change.rival]
        translator = Translator(route, changes)
        bundles = [_Bundle(number, _described(route, change)) for change in changes]
        self.suggestions += [bundle.suggestions[0] for bundle in bundles]
        self.suggestions += _unappliable(route)
        for change, bundle in zip(changes, bundles, strict=True):
            try:
                bundle.edits = translator.edits(change)
            except RefusedError as refusal:
                bundle.reason = str(refusal)
        for one, other in translator.moves.together:
            if (kept := bundles[min(one, other)]) is not (merged := bundles[max(one, other)]):
                kept.suggestions += merged.suggestions
                kept.edits += merged.edits
                kept.reason = kept.reason or merged.reason
                bundles = [kept if bundle is merged else bundle for bundle in bundles]
        return list(dict.fromkeys(bundles))

    def by_reviewer(self) -> Iterator[tuple[str, bytes]]:
        """Each reviewer, and the text with their suggestions and those of everyone before them."""
        authors = list(dict.fromkeys(bundle.suggestions[0].author for bundle in self._applied))
        for count, author in enumerate(authors, 1):
            so_far = [bundle.edits for bundle in self._applied if bundle.suggestions[0].author in authors[:count]]
            yield author, self.data if count == len(authors) else self._verifier.sift(so_far)[0]


def _shown(text: str) -> str:
    return without_controls(text).replace(OBJECT, "□")


def _described(route: Route, change: Change) -> Suggestion:
    inserted = [one for one in (change.segments if change.rival else change.new) if one.inserted]
    links = {one.url for one in (*change.around, *change.segments) if not one.inserted}
    new = spelled_out(inserted, addresses=any(one.url not in links for one in inserted))
    old = spelled_out((one for one in change.segments if not one.inserted), addresses=False)
    line = route.line(change.start)
    return Suggestion(old=_shown(old), new=_shown(new), author=change.author, date=change.date, line=line)


def _unappliable(route: Route) -> Iterator[Suggestion]:
    for change in route.copy.reformattings():
        suggestion = _described(route, change)
        suggestion.old = suggestion.new = suggestion.old.strip() or _shown(route.copy.texts[change.start.paragraph])
        suggestion.kind, suggestion.reason = "formatting", "It changes only the formatting."
        yield suggestion
    for new, old, index, at in (*route.untracked(), *changed_links(route)):
        line = route.line_of(index, at)
        reason = "It was made with tracking off."
        yield Suggestion(old=_shown(old), new=_shown(new), kind="untracked", reason=reason, line=line)


def _distinct(bundles: list[_Bundle]) -> list[_Bundle]:
    """A suggestion that several copies hold is made once."""
    seen: dict[tuple[Edit, ...], _Bundle] = {}
    kept: list[_Bundle] = []
    for bundle in bundles:
        same = tuple(edit._replace(look=frozenset()) if isinstance(edit, Reword) else edit for edit in bundle.edits)
        first = seen.setdefault(same, bundle) if same and not bundle.reason else bundle
        if first.copy != bundle.copy:
            first.suggestions += bundle.suggestions
        else:
            kept.append(bundle)
    return kept


def _refuse_conflicts(bundles: list[_Bundle]) -> None:
    """Within one copy, suggestions cannot overlap. Between copies, neither of two that do is chosen."""
    touching: dict[Paragraph, list[tuple[_Bundle, int, int]]] = defaultdict(list)
    for bundle in bundles if len({bundle.copy for bundle in bundles}) > 1 else ():
        for edit in () if bundle.reason else bundle.edits:
            if not isinstance(edit, Add | AddRow):
                touching[edit.paragraph].append((bundle, *_reach(edit)))
    for touches in touching.values():
        for (one, start, end), (other, low, high) in combinations(touches, 2):
            if one.copy != other.copy and start <= high and low <= end:
                one.reason = f"It conflicts with a suggestion by {other.suggestions[0].author}."
                other.reason = f"It conflicts with a suggestion by {one.suggestions[0].author}."


def _reach(edit: Reword | Remove | Join) -> tuple[int, int]:
    length = len(edit.paragraph.text)
    return (edit.start, edit.end) if isinstance(edit, Reword) else (0 if isinstance(edit, Remove) else length, length)
