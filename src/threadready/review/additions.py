"""Where in the Markdown's lists and quotes a new paragraph belongs, by the form that it has in the reviewer's copy."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from threadready.mirror.model import Group, Paragraph
from threadready.review.bits import Bit
from threadready.review.edits import Lines, NewParagraph, RefusedError
from threadready.review.segments import Form

_BOXES = {"☐": b"[ ] ", "☑": b"[x] ", "☒": b"[x] "}


class Written(NamedTuple):
    """A new paragraph as the reviewer left it. `code` is the code block that it is, moved here whole."""

    bits: tuple[Bit, ...]
    form: Form
    code: Paragraph | None = None


def placed(
    lines: Lines, anchor: Paragraph, beside: Form, after: bool, new: Iterable[Written]
) -> Iterator[NewParagraph]:
    """`beside` is the form that the anchor has in the copy."""
    kinds = tuple(group.kind for group in anchor.within)
    items = [depth for depth, kind in enumerate(kinds) if kind == "item"]
    own = NewParagraph((), lines.indent(anchor.start), lines.indent(anchor.start), kinds)
    # What holds an item of each depth: at first the anchor's own lists, and then the new items.
    levels: list[Group | NewParagraph] = [anchor.within[depth] for depth in items]
    counted: Counter[int] = Counter()

    def inside(depth: int) -> NewParagraph:
        if depth < 0:
            return own if not items and "footnote" in kinds else NewParagraph((), b"", b"", ())
        if isinstance(level := levels[depth], NewParagraph):
            return NewParagraph((), level.indent, level.indent, level.within)
        indent = lines.indent(lines.marker(level).end())
        return NewParagraph((), indent, indent, kinds[: items[depth] + 1])

    for bits, form, code in new:
        if form.heading:
            holder = own if anchor.role == "heading" else NewParagraph((), b"", b"", ())
            yield holder._replace(bits=bits, lead=holder.lead + b"#" * form.heading + b" ", level=form.heading)
        elif form.item in ("bullet", "number"):
            if form.depth > len(levels):
                raise RefusedError("It adds an item that is nested deeper than any list there.")
            counted[form.depth] += 1
            if form.depth < len(items):
                depth = items[form.depth]
                item = _sibling(
                    lines, anchor.within[depth - 1], anchor.within[depth], counted[form.depth] - (not after)
                )
                item = item._replace(within=kinds[: depth + 1])
            else:
                holder = own if not items and not form.depth else inside(form.depth - 1)
                marker = b"- " if form.item == "bullet" else b"%d. " % counted[form.depth]
                indent = holder.indent + b" " * len(marker)
                item = NewParagraph((), holder.indent + marker, indent, (*holder.within, "list", "item"), is_tight=True)
            levels[form.depth :] = [item]
            yield item._replace(bits=_with_box(bits), opens_item=True)
        elif form.item and levels:
            yield inside(min(form.depth, len(levels) - 1))._replace(bits=bits, code=code)
        else:
            yield (own if form.style == beside.style and not beside.item else inside(-1))._replace(bits=bits, code=code)


def _sibling(lines: Lines, listed: Group, item: Group, ahead: int) -> NewParagraph:
    """Later items keep their numbers: Markdown counts for itself."""
    marker, others = lines.marker(item), listed.groups()
    text = marker[1]
    if marker[2] and (len(others) == 1 or lines.marker(others[0])[2] != lines.marker(others[1])[2]):
        text = b"%d%b" % (int(marker[2]) + ahead, marker[3])
    before, text = lines.indent(marker.start(1)), text + (marker[4] or b" ")
    return NewParagraph((), before + text, before + b" " * len(text), (), is_tight=not lines.is_loose(others))


def _with_box(bits: tuple[Bit, ...]) -> tuple[Bit, ...]:
    if len(bits) > 2 and bits[0].kind == "new" and bits[0].text in _BOXES and bits[1].text == " ":
        return (Bit("fixed", bits[0].text.replace("☒", "☑") + " ", _BOXES[bits[0].text]), *bits[2:])
    return bits
