"""Which inserted text is deleted text, moved."""

from typing import NamedTuple

from threadready.review.docx import Change
from threadready.review.parts import Part, parts_of, text_of

_MOVED_LETTERS = 20
"""Text this long, deleted in one place and inserted in another, was moved, though the copy may not say so."""


class Cut(NamedTuple):
    """What one change deletes from one of the copy's paragraphs."""

    change: int
    paragraph: int
    start: int
    end: int


class Moves:
    def __init__(self, texts: list[str], changes: list[Change]) -> None:
        self._texts, self._changes = texts, changes
        self._cuts: dict[tuple[str, str], list[Cut]] = {}
        self._moves: dict[int, Cut] = {}
        """By the id of a moved part's first segment."""
        self.together: list[tuple[int, int]] = []
        """Pairs of changes that are two halves of a move."""
        for number in range(len(changes)):
            self._note_cuts(number)
        self._find_moves()

    def source(self, part: Part) -> Cut | None:
        return self._moves.get(id(part[0])) if part else None

    def _note_cuts(self, number: int) -> None:
        change = self._changes[number]
        flagged = _names(change)
        for paragraph in range(change.start.paragraph, change.end.paragraph + 1):
            whole = self._texts[paragraph]
            start = change.start.at if paragraph == change.start.paragraph else 0
            text = whole[start : change.end.at if paragraph == change.end.paragraph else None]
            went_whole = text == whole and change.start.paragraph != change.end.paragraph
            if (words := text.strip()) and (flagged or went_whole or len(words) >= _MOVED_LETTERS):
                start += len(text) - len(text.lstrip())
                self._cuts.setdefault((change.author, words), []).append(
                    Cut(number, paragraph, start, start + len(words))
                )

    def _find_moves(self) -> None:
        named: dict[str, int] = {}
        for number, change in enumerate(self._changes):
            parts = parts_of(change)
            for part in parts:
                words = text_of(part).strip()
                is_telling = words and (len(parts) > 1 or len(words) >= _MOVED_LETTERS or _names(change))
                cuts = self._cuts.get((change.author, words), []) if is_telling else []
                if cuts and (cuts[0].change != number or change.start.paragraph != change.end.paragraph):
                    self._moves[id(part[0])] = cut = cuts.pop(0)
                    self.together.append((number, cut.change))
            self.together += [(number, named.setdefault(name, number)) for name in _names(change)]


def _names(change: Change) -> set[str]:
    """Of the moves that the word processor says it is part of."""
    return {revision.move for one in change.segments if (revision := one.inserted or one.deleted)} - {""}
