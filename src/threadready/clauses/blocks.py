"""Markdown as a flat run of labelled blocks, whichever shape the rules were written in."""

import re
from collections.abc import Iterable, Iterator
from html import unescape
from typing import Literal, NamedTuple

from threadready.clauses import lexicon
from threadready.clauses.phrases import Reading, read_phrases
from threadready.clauses.words import CODE_CLOSE, CODE_OPEN, marks, plain
from threadready.findings import InputError
from threadready.markdown.document import Document
from threadready.markdown.outline import HTML_COMMENT
from threadready.markdown.tree import INLINE, Node

_NUMBERING = re.compile(
    r"(?:(?:Principle|Article|Rule|Invariant|§) ?)?"
    r"(?:\(?(?:\d+(?:\.\d+)*|[IVXL]+|[A-Za-z])[.):]|\d+\.[\d.]+|(?:\d+|[IVXL]+) [—–-]|\d+$|[A-Z][A-Z-]*\d+[.:]?)"
    r"(?:\s+[—–-]?\s*|$)"
)
_DECORATION = re.compile(r"\s*(?:\([A-Z][A-Z -]{3,}\)|\{:?\s*#[^{}]*\})\s*$")
_RATIONALE = re.compile(r"rationale|why(?: it matters| this matters)?|reason(?:ing)?|motivation", re.I)
_ILLUSTRATION = re.compile(r"(?:(?:counter-?)?examples?|evidence|see also)(?: \w)?(?: \(.*\))?", re.I)
_MECHANISM = re.compile(r"implementation|verification|enforcement|(?:enforced|tested|verified) by|tests|notes?", re.I)
_RULE = re.compile(r"(?:rule|statement|property|invariant|requirement|guarantee)s?", re.I)
_ABOUT_THE_RULES = re.compile(r"violat|break|broken|negotia|relax|weaken|soften|waive", re.I)
_LONGEST_FORMULA_LINES = 3
MOST_CHARACTERS = 10_000

Shape = Literal["heading", "item", "paragraph", "code"]


class Block(NamedTuple):
    """A heading, a paragraph, a table row, or a list item's own text.

    `depth` is a heading's level; for the rest, the number of list items around it. `lead` is the force that the line
    before its list gives it.
    """

    shape: Shape
    depth: int
    label: str
    text: str
    start: int
    end: int
    lead: tuple[str, ...] = ()


def read_blocks(document: Document, nodes: Iterable[Node], depth: int = 0) -> list[Block]:
    blocks: list[Block] = []
    for node in nodes:
        if document.is_generated(node.start):
            continue
        if node.kind == "Heading":
            level = int(node.value["level"][1])
            blocks.append(Block("heading", level, _label(_inline(node.children)), "", node.start, node.end))
        elif node.kind == "Paragraph":
            blocks.extend(_paragraphs(node.children, depth))
        elif node.kind == "List":
            blocks.extend(_list(document, node, depth, blocks[-1] if blocks else None))
        elif node.kind == "Table":
            blocks.extend(_rows(node, depth))
        elif node.kind == "CodeBlock":
            lines = [f"{CODE_OPEN}{line.strip()}{CODE_CLOSE}" for line in node.text.splitlines() if line.strip()]
            blocks.append(Block("code", depth, "", " ".join(lines), node.start, node.end))
        elif node.kind == "HtmlBlock":
            texts = _html_texts(document.source(node.start, node.end))
            blocks += [Block("paragraph", depth, "", text, node.start, node.end) for text in texts]
        else:
            blocks.extend(read_blocks(document, node.children, depth))
    for block in blocks:
        if block.shape != "code" and len(block.label) + len(block.text) > MOST_CHARACTERS:
            message = f"This paragraph is longer than the limit of {MOST_CHARACTERS:,} characters for a rule."
            raise InputError.at(document.place(block.start), message, "Split it.")
    blocks = [block for block in blocks if len(block.text) <= MOST_CHARACTERS]
    return [block for block in blocks if block.label or block.text or block.shape in ("heading", "item")]


def _html_texts(html: str) -> list[str]:
    """The text of each row, item and paragraph."""
    shown = re.sub(r"(?is)<(svg|script|style|del|s)\b.*?(?:</\1>|\Z)", "", HTML_COMMENT.sub("", html))
    parts = re.split(r"(?i)</(?:tr|li|p|dd)>", shown.replace("<code>", CODE_OPEN).replace("</code>", CODE_CLOSE))
    return [" ".join(unescape(re.sub(r"<[^<>]*>", " ", part)).split()) for part in parts]


def _inline(nodes: Iterable[Node]) -> str:
    parts = []
    for node in nodes:
        if node.kind == "Code":
            parts.append(f"{CODE_OPEN}{plain(node.text)}{CODE_CLOSE}")
        elif node.kind == "InlineHtml":
            # Markdown takes the <T> of an unmarked List<T> for a tag.
            parts.append(" " if node.value.lower().startswith("<br") else node.value * node.value[1].isupper())
        elif node.kind not in ("Strikethrough", "Image"):
            parts.append(_inline(node.children) if node.children else node.text)
    return re.sub(r"\s+", " ", "".join(parts))


def _label(text: str) -> str:
    text = _DECORATION.sub("", text.strip())
    return text[match.end() if (match := _NUMBERING.match(text)) else 0 :].strip(" .:—–-")


def _paragraphs(nodes: list[Node], depth: int) -> Iterator[Block]:
    """A paragraph's blocks. A line such as "**Rationale**: ..." starts a new one."""
    nodes = [node for node in nodes if node.kind != "TaskListMarker"]
    starts = [
        index
        for index, node in enumerate(nodes)
        if not index or (node.kind == "Strong" and _names_an_aside(_label(node.text)) and _ends_label(nodes, index))
    ]
    for start, end in zip(starts, [*starts[1:], len(nodes)], strict=False):
        first = nodes[start]
        is_labelled = first.kind in ("Strong", "Emphasis") and _ends_label(nodes, start)
        label = _label(_inline([first])) if is_labelled else ""
        text = _inline(nodes[start + is_labelled : end]).strip()
        text = text.lstrip(".:—– ").removeprefix("- ") if is_labelled else text
        yield Block("paragraph", depth, label, text, first.start, nodes[end - 1].end)


def _names_an_aside(label: str) -> bool:
    return any(pattern.fullmatch(label) for pattern in (_RATIONALE, _ILLUSTRATION, _MECHANISM))


def _ends_label(nodes: list[Node], index: int) -> bool:
    """Bold words are a label, and not the opening of a sentence, where punctuation or a capital follows."""
    after = _inline(nodes[index + 1 : index + 3]).lstrip()
    return nodes[index].text.rstrip().endswith((".", ":")) or not after or after[0] in ".:—–-(" or after[0].isupper()


def _list(document: Document, node: Node, depth: int, before: Block | None) -> list[Block]:
    blocks: list[Block] = []
    for item in node.children:
        inline = [child for child in item.children if child.kind in INLINE]
        rest = [child for child in item.children if child.kind not in INLINE]
        if inline:
            paragraph = Node("Paragraph", None, item.start, item.end)
            paragraph.children = inline
            rest.insert(0, paragraph)
        if inner := read_blocks(document, rest, depth + 1):
            blocks += [inner[0]._replace(shape="item", depth=depth), *inner[1:]]
    heads = [block for block in blocks if block.depth == depth]
    lead = _lead(before, heads) if before else ()
    return [block._replace(lead=lead) if block.depth == depth else block for block in blocks]


def _lead(before: Block, items: list[Block]) -> tuple[str, ...]:
    """The force in "Handlers must not:" or a heading "Forbidden", where the items have none of that sort."""
    line = before.label if before.shape == "heading" or not before.text else before.text.rpartition(". ")[2]
    if before.shape != "heading" and before.text and not line.endswith(":"):
        return ()
    said = {mark.text for mark in marks(line)}
    if not said:
        return ()
    own = {mark.text for item in items for mark in marks(f"{item.label}. {item.text}")}
    lead = set() if before.shape == "heading" else said & lexicon.HEDGES
    if not _ABOUT_THE_RULES.search(line) and not own & (lexicon.NEVER.firm - {"without"}):
        lead |= said & lexicon.NEVER.firm
    if said & lexicon.MUST.firm and not own & lexicon.MUST.firm:
        # Loose, so that it keeps a clause's "must" but does not ask for one in each item.
        lead.add("mandated")
    return tuple(sorted(lead))


def _rows(table: Node, depth: int) -> Iterator[Block]:
    head, *rows = table.children
    titles = [plain(_inline(cell.children)) for cell in head.children]
    kept = [not index or not _is_aside_column(title, titles[1:]) for index, title in enumerate(titles)]
    for row in rows:
        cells = [_inline(cell.children).strip() for cell, keep in zip(row.children, kept, strict=False) if keep]
        cells = [cell for cell in cells if cell]
        if len(cells) > 1 and not _label(cells[0]):
            del cells[0]
        label = _label(cells.pop(0)) if len(cells) > 1 else ""
        if cells:
            text = " ".join(cell if cell.endswith(".") else f"{cell}." for cell in cells[:-1])
            yield Block("item", depth, label, f"{text} {cells[-1]}".strip(), row.start, row.end)


def _is_aside_column(title: str, titles: list[str]) -> bool:
    """A rationale is no part of a rule. Nor is its enforcement, where another column is called the rule."""
    has_rule = any(_RULE.fullmatch(word) for other in titles if other != title for word in other.split())
    return bool(
        _RATIONALE.fullmatch(title) or _ILLUSTRATION.fullmatch(title) or (has_rule and _MECHANISM.search(title))
    )


def _is_aside(block: Block, has_rule: bool) -> bool:
    if block.shape == "heading" or not block.label or "MUST" in block.text or "SHALL" in block.text:
        return False
    if block.shape == "item" and not block.depth:
        return bool(_RATIONALE.fullmatch(block.label))
    return _names_an_aside(block.label) and (has_rule or not _MECHANISM.fullmatch(block.label))


def without_asides(blocks: list[Block]) -> list[Block]:
    """`blocks` less each labelled aside and the list that it introduces."""
    has_rule = any(block.shape != "heading" and _RULE.fullmatch(block.label) for block in blocks)
    kept: list[Block] = []
    aside: Block | None = None
    for block in blocks:
        if _is_aside(block, has_rule):
            aside = block
        elif not (aside and _belongs_to(block, aside)):
            aside = None
            kept.append(block._replace(label="") if block.text and _RULE.fullmatch(block.label) else block)
    return kept


def _belongs_to(block: Block, aside: Block) -> bool:
    if block.shape == "heading":
        return False
    introduces = aside.shape == "paragraph" and (not aside.text or aside.text.endswith(":"))
    return block.depth > aside.depth or (introduces and block.depth == aside.depth and block.shape != "paragraph")


def is_formula(block: Block, before: Block) -> bool:
    """Whether a block of code states part of a rule, and is not an example."""
    return block.text.count(CODE_OPEN) <= _LONGEST_FORMULA_LINES and "example" not in before.text.lower()


def read_block(block: Block, first: int, is_head: bool = False) -> list[Reading]:
    """A block's phrases, in sentences numbered from `first`."""
    label = list(read_phrases(block.label, first, "label"))
    first = label[-1].phrase.sentence + 1 if label else first
    is_item = block.shape == "item" and not is_head
    return label + list(read_phrases(block.text, first, "item" if is_item else "text", block.lead))
