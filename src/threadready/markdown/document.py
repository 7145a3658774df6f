"""A Markdown file, parsed on demand."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from pathlib import PurePosixPath
from typing import NamedTuple

from threadready import limits
from threadready.files import decode
from threadready.findings import InputError, Place
from threadready.markdown.events import FRONT_MATTER, events, parseable
from threadready.markdown.outline import HTML_COMMENT, Heading, Outline, read_outline
from threadready.markdown.passages import Passage, read_passages
from threadready.markdown.tree import Node, TooDeepError, build_tree
from threadready.text import folded_words

_REGION_MARK = re.compile(rb"<!--\s*+(?:/\s*+threadready\s*+|threadready\s*+:([^\n<>]*?))-->[ \t]*+\r?$", re.I | re.M)


class Region(NamedTuple):
    """Generated content. `start` and `end` bound what lies between the two comments; `mark` is the first comment."""

    name: str
    arguments: tuple[str, ...]
    mark: int
    start: int
    end: int


class Section(NamedTuple):
    """A heading, and the bytes from it to the next heading of its level or higher."""

    heading: Heading
    start: int
    end: int

    def holds(self, offset: int) -> bool:
        return self.start <= offset < self.end


class Document:
    def __init__(self, path: str, data: bytes, first_line: int = 1) -> None:
        """`data` is the file as saved, with any BOM and CRLF, so that offsets serve for rewriting it.

        `first_line` places Markdown that stands inside another file, such as a register's answer.
        """
        self.path, self.data, self.first_line = path, data, first_line
        self.text = decode(data, path)
        if b"\n" not in data and b"\r" in data.strip():
            raise InputError.at(Place(path), "Its lines end in carriage returns alone.", "Save it with LF or CRLF.")

    @cached_property
    def parseable(self) -> str:
        return parseable(self.data)

    @cached_property
    def root(self) -> Node:
        try:
            return build_tree(events(self.parseable), self.data, limits.NESTING)
        except TooDeepError as failure:
            message = f"Lists, quotes or emphasis are nested deeper than the limit of {limits.NESTING}."
            raise InputError.at(self.place(failure.offset), message, "Flatten them.") from None

    @cached_property
    def outline(self) -> Outline:
        return read_outline(events(self.parseable), self.data)

    @cached_property
    def anchors(self) -> frozenset[str]:
        return frozenset(self.outline.html_ids).union(heading.id for heading in self.outline.headings)

    @cached_property
    def passages(self) -> list[Passage]:
        return list(read_passages(self.root, self.data))

    @cached_property
    def written_passages(self) -> list[Passage]:
        """The passages that a person wrote: those outside generated regions."""
        return [passage for passage in self.passages if not self.is_generated(passage.start)]

    @property
    def front_matter(self) -> str | None:
        """The YAML between the opening rules. It starts on line 2."""
        return match[1].decode() if (match := FRONT_MATTER.match(self.data)) else None

    @property
    def title(self) -> str:
        first = next((heading.text for heading in self.outline.headings if heading.level == 1), "")
        return first or PurePosixPath(self.path).stem

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer(b"\n", self.data))]

    def place(self, offset: int) -> Place:
        return Place(self.path, bisect_right(self._line_starts, offset) + self.first_line - 1)

    def source(self, start: int, end: int) -> str:
        return self.data[start:end].decode()

    @cached_property
    def sections(self) -> list[Section]:
        sections: list[Section] = []
        ends = [len(self.data)] * 7
        for heading in reversed(self.outline.headings):
            sections.append(Section(heading, heading.start, ends[heading.level]))
            ends[heading.level :] = [heading.start] * (7 - heading.level)
        return sections[::-1]

    def find_sections(self, name: str) -> list[Section]:
        """The sections with that number, else with those words or that id, else whose heading opens with them."""
        wanted = folded_words(name)
        number = name.strip().lstrip("§ ").rstrip(".")
        if numbered := [section for section in self.sections if section.heading.number == number]:
            return numbered
        names = [
            (section, folded_words(section.heading.text), folded_words(section.heading.words))
            for section in self.sections
        ]
        exact = [section for section, *forms in names if wanted in forms or name == section.heading.id]
        if exact or not wanted or re.fullmatch(r"[\d.]+", number):
            return exact
        return [section for section, *forms in names if any(form.startswith(f"{wanted} ") for form in forms)]

    def blocks(self, section: Section | None = None) -> list[Node]:
        """The top-level blocks of a section below its heading, or of the whole document."""
        return self._blocks_between(section.heading.end, section.end) if section else self.root.children

    def _blocks_between(self, start: int, end: int) -> list[Node]:
        blocks = self.root.children
        first = bisect_right(blocks, start, key=lambda block: block.end)
        return blocks[first : bisect_right(blocks, end - 1, key=lambda block: block.start)]

    @cached_property
    def regions(self) -> list[Region]:
        regions: list[Region] = []
        opened: re.Match[bytes] | None = None
        for mark in self._region_marks():
            if (mark[1] is None) == (opened is None):
                raise self._unpaired(opened or mark)
            if opened:
                name, *arguments = opened[1].decode().split() or [""]
                closing_line = self.data.rfind(b"\n", 0, mark.start()) + 1
                regions.append(Region(name.lower(), tuple(arguments), opened.start(), opened.end() + 1, closing_line))
            opened = None if opened else mark
        if opened:
            raise self._unpaired(opened)
        return regions

    def _region_marks(self) -> Iterator[re.Match[bytes]]:
        if _REGION_MARK.search(self.data):
            for block in self.root.walk("HtmlBlock"):
                if mark := _REGION_MARK.match(self.data, self.data.index(b"<", block.start)):
                    yield mark

    def _unpaired(self, mark: re.Match[bytes]) -> InputError:
        hint = "A region opens with <!-- threadready: NAME --> and closes with <!-- /threadready -->, each on a line."
        return InputError.at(self.place(mark.start()), "This region's comment has no partner.", hint)

    def is_generated(self, offset: int) -> bool:
        before = bisect_right(self.regions, offset, key=lambda region: region.start)
        return before > 0 and offset < self.regions[before - 1].end

    def wording(self, start: int = 0, end: int | None = None) -> str:
        """What a person wrote in a range, a line for each passage: no wrapping, emphasis, ticks or generated text."""
        end = len(self.data) if end is None else end
        parts: list[str] = []
        for block in self._blocks_between(start, end):
            parts.extend(self._wording(block, start, end))
        return "\n".join(filter(None, (line.strip() for line in re.sub("  +", " ", "".join(parts)).split("\n"))))

    def _wording(self, node: Node, start: int, end: int) -> Iterator[str]:
        if self.is_generated(node.start) or node.end <= start or node.start >= end:
            return
        if node.kind == "CodeBlock":
            # Indentation is meaning in code, so it must survive the folding of spaces.
            yield "\n" + re.sub(r"(?m)^[ \t]+", lambda indent: "·" * len(indent[0]), node.text) + "\n"
        elif node.kind in ("HtmlBlock", "InlineHtml"):
            yield " ".join(HTML_COMMENT.sub("", self.source(node.start, node.end)).split())
        elif node.kind in ("Text", "Code", "SoftBreak", "HardBreak"):
            yield node.text
        else:
            before, after = _WORDING_MARKS.get(node.kind, ("\n", "\n"))
            yield before.format(node.value)
            for child in node.children:
                yield from self._wording(child, start, end)
            yield after.format(node.value)


_WORDING_MARKS = {
    "Emphasis": ("", ""),
    "Strong": ("", ""),
    "TaskListMarker": ("", ""),
    "Strikethrough": ("~~", "~~"),
    "Link": ("", " <{0[dest_url]}>"),
    "Image": ("", " <{0[dest_url]}>"),
    "FootnoteReference": ("[^{0}]", ""),
    "TableCell": ("", " | "),
    "Admonition": ("\n{0[1]}\n", "\n"),
}
