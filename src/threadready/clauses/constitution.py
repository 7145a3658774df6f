"""A constitution's clauses, as the facts that go into the lock."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from msgspec import Struct

from threadready.clauses import lexicon
from threadready.clauses.blocks import Block, is_formula, read_block, read_blocks, without_asides
from threadready.clauses.phrases import Phrase
from threadready.clauses.words import marks, plain
from threadready.files import digest
from threadready.markdown.document import Document, Section

_OPENING_WORDS, _LABEL_WORDS = 4, 10
_POINTS_AT_THE_RULES = re.compile(r"\b(?:these|following|below|above|this (?:document|section|list))\b|:$", re.I)
_COLOPHON = ("version", "status", "ratified", "last amended", "last updated", "date")


class Clause(Struct, frozen=True):
    """What is kept of a clause. Its place, number, wrapping and emphasis are not, so they may change freely."""

    label: str
    hash: str
    phrases: tuple[Phrase, ...]

    @property
    def words(self) -> frozenset[str]:
        return frozenset().union(*(phrase.words for phrase in self.phrases))

    @property
    def terms(self) -> list[str]:
        """The identifiers, figures and words of force that a restatement has to keep."""
        terms: list[str] = []
        for phrase in self.phrases:
            terms += phrase.identifiers
            terms += [figure.text for figure in phrase.figures if not figure.is_incidental]
            terms += [mark for force in lexicon.FORCES for mark in phrase.said(force.firm)]
        return list(dict.fromkeys(terms))


class Written(NamedTuple):
    """A clause as it stands in the implementation."""

    clause: Clause
    line: int
    prose: str


def read_clauses(document: Document, section: Section | None = None) -> list[Written]:
    """The clauses of a section or a whole file, in their order there."""
    blocks = read_blocks(document, document.blocks(section))
    blocks = [block for block in blocks if not _is_colophon(block)]
    if section is None and sum(block.shape == "heading" for block in blocks) == 1 and blocks[0].shape == "heading":
        del blocks[0]
    groups = [(group, phrases) for group in _groups(blocks) if (phrases := _phrases(group))]
    written = []
    for (group, phrases), label in zip(groups, _labels([group for group, _ in groups]), strict=True):
        prose = "\n".join(plain(f"{block.label}: {block.text}".strip(": ")) for block in group)
        content = digest(plain(" ".join(f"{block.label} {block.text}" for block in group)))
        written.append(Written(Clause(label, content, phrases), document.place(group[0].start).line, prose))
    return written


def _is_colophon(block: Block) -> bool:
    return block.shape == "paragraph" and block.label.lower() in _COLOPHON and not _lays_down_a_rule(block.text)


def _groups(blocks: list[Block]) -> Iterator[list[Block]]:
    """Each heading with no heading below it is a clause. So is each item or row that lies under no such heading."""
    starts = [index for index, block in enumerate(blocks) if block.shape == "heading"]
    yield from _loose_groups(blocks[: starts[0]] if starts else blocks, stands_alone=not starts)
    for start, end in zip(starts, [*starts[1:], len(blocks)], strict=False):
        has_subheadings = end < len(blocks) and blocks[end].depth > blocks[start].depth
        if has_subheadings:
            yield from _loose_groups(blocks[start + 1 : end], stands_alone=False)
        else:
            yield blocks[start:end]


def _loose_groups(blocks: list[Block], stands_alone: bool) -> Iterator[list[Block]]:
    groups: list[list[Block]] = []
    for block in without_asides(blocks):
        if groups and (block.depth or block.shape == "code"):
            groups[-1].append(block)
        elif block.shape != "code":
            groups.append([block])
    is_all_prose = stands_alone and not any(group[0].shape == "item" or group[0].label for group in groups)
    for group in groups:
        head = group[0]
        if head.shape == "item" or is_all_prose or (head.label and head.text) or _lays_down_a_rule(head.text):
            yield group


def _lays_down_a_rule(paragraph: str) -> bool:
    """Whether a paragraph among the clauses is one more, and not a remark about them."""
    said = {mark.text for mark in marks(paragraph)}
    is_binding = bool(said & {"must", "shall", "never", "only", "must not", "must never", "shall not", "forbidden"})
    return is_binding and not _POINTS_AT_THE_RULES.search(paragraph)


def _phrases(group: list[Block]) -> tuple[Phrase, ...]:
    blocks = group[:1] + without_asides(group[1:])
    phrases: list[Phrase] = []
    for index, block in enumerate(blocks):
        if block.shape != "code" or is_formula(block, blocks[index - 1]):
            first = phrases[-1].sentence + 1 if phrases else 0
            phrases += [reading.phrase for reading in read_block(block, first, is_head=not index)]
    return tuple(phrases)


def _labels(groups: list[list[Block]]) -> list[str]:
    """Each clause's label, or else as few of its opening words as tell it from the others."""
    texts = [plain(group[0].label or " ".join(block.text for block in group)).split() for group in groups]
    labels = [
        _shortened(words, _LABEL_WORDS if group[0].label else _OPENING_WORDS)
        for group, words in zip(groups, texts, strict=True)
    ]
    counts = Counter(labels)
    labels = [
        _shortened(words, _LABEL_WORDS) if counts[label] > 1 else label
        for label, words in zip(labels, texts, strict=True)
    ]
    seen: Counter[str] = Counter()
    for index, label in enumerate(labels):
        seen[label] += 1
        labels[index] = label if seen[label] == 1 else f"{label} ({seen[label]})"
    return labels


def _shortened(words: list[str], most: int) -> str:
    return " ".join(words[:most]).rstrip(".,;:") + "…" * (len(words) > most)
