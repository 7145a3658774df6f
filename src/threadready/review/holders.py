"""The row, list item or section that holds a paragraph, which is all that tells repeated text apart."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from threadready.mirror.layout import Layout
from threadready.mirror.model import Group, Mark, Paragraph, marked
from threadready.review.align import Alignment, text_key

Holder = Group | Paragraph | None
"""A row, the item that a list is nested in, a heading, or the document itself."""
_NUMBER = re.compile(r"^(?:\d+\.)*\d+[.)]?\s+")
_LONGEST_NAME = 80


class Holders:
    """A holder is found again in another version of the text by its names."""

    def __init__(self, layout: Layout) -> None:
        self.of: dict[Paragraph, Holder] = {}
        self._names: dict[Holder, list[str]] = {None: ["/"]}
        self._named: dict[str, set[Holder]] = defaultdict(set)
        headings: list[Paragraph] = []
        for paragraph in layout.written:
            if level := _level(paragraph):
                headings = [heading for heading in headings if _level(heading) < level]
            self.of[paragraph] = self._holder(paragraph, headings)
            headings += [paragraph] * bool(level)
        for holder, names in self._names.items():
            for name in names:
                self._named[name].add(holder)

    def _holder(self, paragraph: Paragraph, headings: list[Paragraph]) -> Holder:
        row = row_of(paragraph)
        items = (next(group.paragraphs(), paragraph) for group in paragraph.within if group.kind == "item")
        trail = [*headings, *(first for first in items if first is not paragraph)]
        holder = row or (trail[-1] if trail else None)
        if holder not in self._names:
            # Sections and rows are renumbered when they move, so a number names nothing.
            labels = [_NUMBER.sub("", _name(one)) for one in trail]
            names = [" / ".join(labels[start:]) for start in reversed(range(len(labels)))]
            if row:
                cells = [_name(cell) for cell in row.paragraphs()]
                cells = [cell for cell in cells if not cell.rstrip(".").isdigit()] or cells
                telling = [*(cell for cell in cells if re.search(r"\w", cell)), " | ".join(cells)]
                names = [f"{section}| {cell}" for cell in telling for section in ("", *(f"{one} " for one in names))]
            self._names[holder] = names
        return holder

    def names(self, paragraph: Paragraph) -> tuple[str, ...]:
        """Those that its holder alone has, best first. Of those that end alike, the shortest is enough."""
        names, own = self._names[self.of[paragraph]], list[str]()
        for name in names:
            if len(self._named[name]) == 1 and not name.endswith(tuple(own)):
                own.append(name)
        return tuple(own[:3] or names[-1:])

    def find(self, names: Iterable[str]) -> set[Holder]:
        return next((self._named[name] for name in names if name in self._named), set())

    def held(self, names: Iterable[str]) -> list[Paragraph]:
        holders = self.find(names)
        return [paragraph for paragraph, holder in self.of.items() if holder in holders]


def row_of(paragraph: Paragraph) -> Group | None:
    return next((group for group in reversed(paragraph.within) if group.kind == "row"), None)


def repeated(layout: Layout) -> set[str]:
    return {key for key, count in Counter(text_key(one.text) for one in layout.written).items() if count > 1}


def aligned(then: Layout, now: Layout) -> Alignment:
    """A cell, repeated text and reworded text are paired only within their own row, item or section."""
    if then.texts == now.texts:
        return Alignment(then.texts, now.texts)
    twins = repeated(then) | repeated(now)
    alignment, old, new = Alignment(then.texts, now.texts, twins), Holders(then), Holders(now)
    seats_now, sure = _seats(now, new), dict[int, int]()
    for (_, column, key), indexes in _seats(then, old).items():
        names = old.names(then.paragraphs[indexes[0]])
        same = [index for holder in new.find(names) for index in seats_now.get((holder, column, key), ())]
        if len(indexes) == len(same) == len(old.find(names)) == 1:
            sure[indexes[0]] = same[0]
            continue
        for index in filter(alignment.pairs.__contains__, indexes):
            other = now.paragraphs[alignment.pairs[index]]
            if not _may_be(then.paragraphs[index], other, old, new, twins):
                del alignment.pairs[index]
            elif len(indexes) > 1 and text_key(other.text) != key:
                alignment.doubtful.add(index)
    taken = Counter(sure.values())
    alignment.pairs = {a: b for a, b in alignment.pairs.items() if a not in sure and b not in taken}
    alignment.pairs |= {a: b for a, b in sure.items() if taken[b] == 1}
    alignment.doubtful -= sure.keys()
    return alignment


def _may_be(one: Paragraph, other: Paragraph, old: Holders, new: Holders, twins: set[str]) -> bool:
    if other not in new.of:
        return False
    holders, keys = new.find(old.names(one)), {text_key(one.text), text_key(other.text)}
    if keys & twins or row_of(one):
        return new.of[other] in holders and (not keys & twins or _column(one) == _column(other))
    # Other text may have moved as it is, or have been reworded under a new heading.
    return len(keys) == 1 or new.of[other] in holders or not old.find(new.names(other))


def _seats(layout: Layout, holders: Holders) -> dict[tuple[Holder, str, str], list[int]]:
    """The paragraphs by holder, column and text."""
    seats = defaultdict(list)
    for index, paragraph in enumerate(layout.paragraphs):
        if paragraph in holders.of:
            seats[holders.of[paragraph], _column(paragraph), text_key(paragraph.text)].append(index)
    return seats


def _column(paragraph: Paragraph) -> str:
    """The words at the top of a cell's column."""
    if not paragraph.in_cell:
        return ""
    table, row, cell = paragraph.within[-3:]
    at, top = row.children.index(cell), table.children[0]
    heads = top.groups()[at : at + 1] if isinstance(top, Group) and top is not row else []
    return " ".join(_name(one) for head in heads for one in head.paragraphs())


def _level(paragraph: Paragraph) -> int:
    """A line that is all bold, or a <summary>, serves as the least of headings."""
    if paragraph.role == "heading":
        return paragraph.level
    is_bold = all(Mark("strong") in marks for piece, marks in marked(paragraph.pieces) if piece.text != ":")
    return 7 * (not paragraph.within and (is_bold or paragraph.role == "label"))


def _name(paragraph: Paragraph) -> str:
    return text_key(paragraph.text)[:_LONGEST_NAME].strip()
