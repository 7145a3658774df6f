"""Pieces of a document as Markdown that stands on its own, for a template to place in a mail."""

import posixpath
import re
from itertools import takewhile
from urllib.parse import quote

from threadready.markdown import is_markdown
from threadready.markdown.document import Document, Section
from threadready.markdown.tree import Node
from threadready.rules.links import target_of

OPENING_WORDS = 120

_SUMMARY = re.compile(r"(?:executive )?summary|abstract|tl;? ?dr|overview|in (?:brief|short)", re.I)
_PROBLEM = re.compile(r"(?:the )?(?:motivation|problem|introduction|background|context)\b.*", re.I)
_ASKS = re.compile(r"(?:the |our )?asks?\b.*|what (?:we(?: are|'re|’re)?|i(?: am)?|this \w+) ask.*|feedback .*", re.I)


def excerpt(document: Document, blocks: list[Node], design_path: str = "") -> str:
    """The source of `blocks`, with their footnotes, and links that work beside the design document."""
    beside = design_path or document.path
    pieces = []
    for block in blocks:
        line_start = document.data.rfind(b"\n", 0, block.start) + 1
        indent = document.source(line_start, block.start)
        if block.kind != "FootnoteDefinition":
            pieces.append(
                (indent if indent.isspace() else "") + _source(document, block.children, block.start, block.end, beside)
            )
    cited = {str(mark.value).casefold() for block in blocks for mark in block.walk("FootnoteReference")}
    notes = (note for note in document.root.walk("FootnoteDefinition") if str(note.value).casefold() in cited)
    pieces += [_source(document, note.children, note.start, note.end, beside) for note in notes]
    return "\n\n".join(piece.replace("\r\n", "\n").rstrip() for piece in pieces)


def _source(document: Document, nodes: list[Node], start: int, end: int, beside: str) -> str:
    pieces = []
    for child in (child for child in nodes if child.kind != "TaskListMarker"):
        pieces += [document.source(start, max(start, child.start)), _standing_alone(document, child, beside)]
        # The parser leaves the "[]" of a collapsed reference outside the link.
        is_collapsed = child.kind in ("Link", "Image") and child.value["link_type"] == "Collapsed"
        start = child.end + 2 * (is_collapsed and document.data[child.end : child.end + 2] == b"[]")
    return "".join(pieces) + document.source(start, max(start, end))


def _standing_alone(document: Document, node: Node, beside: str) -> str:
    if node.kind not in ("Link", "Image") or node.value["link_type"] in ("Autolink", "Email"):
        return _source(document, node.children, node.start, node.end, beside)
    url = _rebased(node.value["dest_url"], document, beside)
    inner = node.children
    words = _source(document, inner, inner[0].start, inner[-1].end, beside) if inner else ""
    destination = re.sub(r"[\\<>]", r"\\\g<0>", url)
    return f"{'!' * (node.kind == 'Image')}[{words}](<{destination}>)"


def _rebased(url: str, document: Document, beside: str) -> str:
    if not (target := target_of(url, document.path)) or url.startswith("/"):
        return url
    # In the register, a bare anchor means the design document's.
    path = beside if target[0] == document.path and not is_markdown(document.path) else target[0]
    _, mark, fragment = url.partition("#")
    return relative_link(path, beside) + mark + fragment


def relative_link(path: str, beside: str) -> str:
    return quote(posixpath.relpath(path, posixpath.dirname(beside) or "."))


def opening(blocks: list[Node], paragraphs: int) -> list[Node]:
    """The first paragraphs, with any list or code that one of them introduces."""
    kept: list[Node] = []
    for block in blocks:
        is_introduced = bool(kept) and kept[-1].kind == "Paragraph" and kept[-1].text.rstrip().endswith(":")
        if is_introduced and block.kind != "Heading":
            kept.append(block)
        elif block.kind == "Paragraph" and not _is_metadata(block):
            if sum(earlier.kind == "Paragraph" for earlier in kept) >= paragraphs:
                break
            kept.append(block)
    return kept


def _is_metadata(paragraph: Node) -> bool:
    """A row of badges, or lines such as "Status: draft"."""
    words = "".join(child.text for child in paragraph.children if child.kind not in ("Link", "Image"))
    return not words.strip() or bool(re.match(r"(?:status|authors?|date|describes|tracking|version):", words, re.I))


def summary(document: Document) -> str:
    named = _named(document, _SUMMARY) or _named(document, _PROBLEM)
    blocks = document.blocks(named)
    first = next(iter(opening(blocks, 1)), None)
    # It ends at the next heading: what stands under that is another subject.
    blocks = list(takewhile(lambda block: not first or block.start <= first.start or block.kind != "Heading", blocks))
    chosen = opening(blocks, 1)
    for paragraphs in (2, 3):
        if sum(len(block.text.split()) for block in chosen) < OPENING_WORDS:
            chosen = opening(blocks, paragraphs)
    return excerpt(document, chosen)


def asks(document: Document) -> str:
    section = _named(document, _ASKS)
    return excerpt(document, document.blocks(section)) if section else ""


def _named(document: Document, name: re.Pattern[str]) -> Section | None:
    return next((section for section in document.sections if name.fullmatch(section.heading.words)), None)
