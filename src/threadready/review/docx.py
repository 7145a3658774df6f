"""A reviewed copy: its text as it was before the review, its comments, and its tracked changes."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from threadready.files import digest
from threadready.mirror.model import OBJECT
from threadready.mirror.provenance import PROPERTY, Provenance, read_provenance
from threadready.review.package import Package, W
from threadready.review.segments import BREAK, Form, Revision, Segment, spelled_out
from threadready.review.stream import Stream
from threadready.text import without_addresses, without_controls

_W14 = "{http://schemas.microsoft.com/office/word/2010/wordml}"
_W15 = "{http://schemas.microsoft.com/office/word/2012/wordml}"
_BANNER_WITHIN = 20
_PLAIN = str.maketrans({"\t": " ", "\u2011": "-", "\xad": "", OBJECT: "□"})


class Point(NamedTuple):
    paragraph: int
    at: int


class Remark(NamedTuple):
    """A comment as the file has it. `span` is a range of segments, and `parent` another remark's key."""

    key: str
    author: str
    date: str
    text: str
    span: tuple[int, int] | None
    parent: str | None = None
    resolved: bool = False


class Change(NamedTuple):
    """One reviewer's deletion and insertion at one place. `around` is the segment on either side.

    `rival` is another reviewer, whose change to the same words cannot stand beside this one.
    """

    author: str
    date: str
    start: Point
    end: Point
    segments: list[Segment]
    around: list[Segment]
    rival: str = ""

    @property
    def old(self) -> str:
        return "".join(segment.text for segment in self.segments if not segment.inserted)

    @property
    def new(self) -> list[Segment]:
        return [segment for segment in self.segments if segment.inserted and not segment.deleted]


def reviewer(author: str) -> str:
    return " ".join(without_addresses(without_controls(author), keep_user=True).split()) or "Unnamed reviewer"


class Copy:
    """`texts` are its paragraphs with every tracked change rejected, and `points` the place there of each segment."""

    def __init__(self, name: str, data: bytes) -> None:
        self.name = name
        self._package = Package(name, data)
        self.fingerprint = digest(data)[:12]
        self._stream = stream = Stream(self._package)
        self.segments, self._anchors = stream.segments, stream.anchors
        self.texts: list[str] = []
        self.forms: list[Form] = []
        self.points: list[Point] = []
        parts: list[str] = []
        length, form = 0, None
        for segment in self.segments:
            self.points.append(Point(len(self.texts), length))
            if segment.inserted:
                continue
            form = form or segment.form
            if segment.text == BREAK:
                self.texts.append("".join(parts))
                self.forms.append(form)
                parts, length, form = [], 0, None
            else:
                parts.append(segment.text)
                length += len(segment.text)
        self.points.append(Point(len(self.texts), length))
        self.texts.append("".join(parts))
        self.forms.append(form or Form(box=-1))

    @cached_property
    def banner(self) -> int | None:
        """The paragraph that says what this is a copy of."""
        return next((index for index, text in enumerate(self.texts[:_BANNER_WITHIN]) if read_provenance(text)), None)

    @cached_property
    def provenance(self) -> Provenance | None:
        properties = self._package.part("docProps/custom.xml")
        stored = [] if properties is None else properties.xpath("*[@name=$name]/*/text()", name=PROPERTY)
        shown = "" if self.banner is None else self.texts[self.banner]
        return read_provenance(shown) or read_provenance("".join(map(str, stored)))  # type: ignore[arg-type]

    @cached_property
    def remarks(self) -> list[Remark]:
        """In reading order, each reply after what it answers."""
        (path, root), extended = self._package.beside("comments"), self._package.beside("commentsExtended")[1]
        links = self._package.relations(path)
        nodes = [] if root is None else root.findall(f"{W}comment")
        keys = {text.get(f"{_W14}paraId"): node.get(f"{W}id", "") for node in nodes for text in node.iter(f"{W}p")}
        keys.pop(None, None)
        details = {keys.get(node.get(f"{_W15}paraId")): node for node in (() if extended is None else extended)}
        remarks: list[Remark] = []
        firsts: dict[tuple[int, int] | None, str] = {}
        for node in nodes:
            key = node.get(f"{W}id", "")
            anchor = self._anchors.get(key)
            span = (anchor[0], anchor[-1]) if anchor else None
            author, text = reviewer(node.get(f"{W}author", "")), _comment_text(self._stream.apart(node, links))
            remark = Remark(key, author, _date(node.get(f"{W}date", "")), text, span)
            if (detail := details.get(key)) is not None:
                parent = keys.get(detail.get(f"{_W15}paraIdParent"))
                remark = remark._replace(parent=parent, resolved=detail.get(f"{_W15}done") in ("1", "true"))
            if span and extended is None and firsts.setdefault(span, key) != key:
                # Google Docs and older LibreOffice write a reply as one more comment on the same range.
                remark = remark._replace(parent=firsts[span])
            remarks.append(remark)
        return _in_threads(remarks, len(self.segments))

    def changes(self) -> list[Change]:
        stretches = list(self._stretches([one.inserted or one.deleted for one in self.segments]))
        changes = [self._change(*stretch) for stretch in stretches]
        rivals = {index: name for index, change in enumerate(changes) if (name := _overruled_by(change))}
        touching = {index for index in range(1, len(changes)) if stretches[index - 1][1] == stretches[index][0]}
        for index in touching:
            one, other = changes[index - 1 : index + 1]
            is_inside = index + 1 in touching and _interrupts(one, changes[index + 1])
            if is_inside or _run_together(one, other):
                rivals |= {index - 1: other.author, index: one.author} | (
                    {index + 1: other.author} if is_inside else {}
                )
        return [change._replace(rival=rivals.get(index, "")) for index, change in enumerate(changes)]

    def reformattings(self) -> Iterator[Change]:
        """Of old text alone: new text is simply read with the formatting that it has."""
        revisions = [None if one.inserted or one.deleted else one.reformatted for one in self.segments]
        for start, end, revision in self._stretches(revisions):
            # Starting a paragraph often restyles the old mark, which ends the new text.
            if not (self.segments[start].text == BREAK and self.segments[start - 1].inserted):
                yield self._change(start, end, revision)

    def _stretches(self, revisions: list[Revision | None]) -> Iterator[tuple[int, int, Revision]]:
        start = 0
        for _, group in groupby(revisions, lambda revision: revision and (revision.author,)):
            first, *rest = group
            if first:
                yield start, start + 1 + len(rest), first
            start += 1 + len(rest)

    def _change(self, start: int, end: int, revision: Revision) -> Change:
        around = [*self.segments[max(start - 1, 0) : start], *self.segments[end : end + 1]]
        span = self.points[start], self.points[end]
        return Change(reviewer(revision.author), _date(revision.date), *span, self.segments[start:end], around)


def _overruled_by(change: Change) -> str | None:
    """Another reviewer who deleted some of what this one inserted."""
    others = (one.deleted for one in change.segments if one.inserted and one.deleted)
    return next((name for other in others if (name := reviewer(other.author)) != change.author), None)


def _interrupts(first: Change, second: Change) -> bool:
    """Whether these are one reviewer's change, cut in two by what another wrote among the deleted words."""
    last = first.segments[-1]
    return first.author == second.author and bool(last.deleted) and last.text != BREAK


def _run_together(first: Change, second: Change) -> bool:
    """Two reviewers' replacements for one word stand side by side, with nothing between them."""
    return bool(first.new and second.new) and (first.new[-1].text[-1:] + second.new[0].text[:1]).isalnum()


def _date(stated: str) -> str:
    """LibreOffice writes zeros where it has none."""
    return stated if re.fullmatch(r"[1-9]\d{3}-\d\d-\d\d[\dT:.Z+-]*", stated) else ""


def _comment_text(segments: list[Segment]) -> str:
    text = spelled_out(segment for segment in segments if not segment.deleted).translate(_PLAIN)
    # Google Docs writes a mention as a plus sign and an address.
    return without_addresses(re.sub(r"\B\+(?=\w[\w.+-]*@)", "", without_controls(text))).strip()


def _in_threads(remarks: list[Remark], last: int) -> list[Remark]:
    """A reply takes its thread's first comment as its parent, and that one's place and state."""
    by_key = {remark.key: remark for remark in remarks}
    threads: dict[int, list[Remark]] = {}
    for remark in remarks:
        first, seen = remark, {remark.key}
        while first.parent in by_key and first.parent not in seen:
            first = by_key[first.parent]
            seen.add(first.key)
        if first is remark or first.parent in seen:
            threads.setdefault(id(remark), []).insert(0, remark._replace(parent=None))
        else:
            reply = remark._replace(parent=first.key, span=first.span, resolved=remark.resolved or first.resolved)
            threads.setdefault(id(first), []).append(reply)
    return [
        remark for thread in sorted(threads.values(), key=lambda t: t[0].span or (last + 1, 0)) for remark in thread
    ]
