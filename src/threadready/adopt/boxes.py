"""A document's task lists as boxes. A tick is no evidence, so ticked and unticked items come out alike."""

import re
from collections.abc import Container, Iterator
from typing import NamedTuple

from threadready.adopt.draft import SIGNOFF, Settings
from threadready.markdown.document import Document
from threadready.markdown.passages import Passage, read_passages
from threadready.repository.tree import Tree

_VERSION = r"v?(\d+\.\d+(?:\.\d+)?(?:-?(?:rc|alpha|beta)\.?\d*)?)(?![\w%]|\.\w)"
_RELEASE = re.compile(
    rf"(?:\b(?:release|tag) {_VERSION}|(?<![\w.]){_VERSION} (?:release\b(?! candidate)|is (?:tagg|releas)ed))", re.I
)
_ONLY_A_RELEASE = re.compile(
    rf"(?:(?:release|tag|version) )?{_VERSION}(?: release)?(?: (?:is )?(?:tagg|releas)ed)?\W*", re.I
)
_AHEAD_OF = re.compile(r"\b(?:before|until|by|for|ahead of|prior to) (?:the )?$", re.I)
_PATH = re.compile(r"[\w.-]+(?:/[\w.-]+)+\.[a-zA-Z]\w{0,7}")
_GOES_AWAY = re.compile(r"\b(?:remov|delet|drop|renam|mov|replac|retir)(?:e[ds]?|al|ing|ped|s)?\b", re.I)
_END_OF_TITLE = re.compile(r"(?<!\bvs)(?<!\be\.g)(?<!\bi\.e)[.:](?:\s|$)")
_ID_WORDS = 4
_SMALL_WORDS = re.compile(r"an?|the|of|for|to|[io]n|is|are|be|been|has|have|and|from|with|vs|r")


class Task(NamedTuple):
    passage: Passage
    title: str
    is_ticked: bool


def tasks(document: Document) -> Iterator[Task]:
    for item in document.root.walk("Item"):
        line = item.children[0] if item.children and item.children[0].kind == "Paragraph" else item
        marker = item.task_marker
        if marker is None or document.is_generated(item.start):
            continue
        opening = next((node for node in line.children if node.kind != "TaskListMarker"), None)
        passage = next(read_passages(item, document.data), None)
        if opening and passage:
            end = _END_OF_TITLE.search(passage.prose)
            title = opening.text if opening.kind == "Strong" else passage.text[: end.start() if end else None]
            # "TODO: write the guide" and "**Docs:** …" need more than their first word to be told apart.
            title = title if " " in title.strip() else passage.text
            yield Task(passage, " ".join(title.split()).rstrip(".:"), bool(marker.value))


def derive_boxes(found: list[Task], tree: Tree | None, taken: Container[str]) -> dict[str, Settings]:
    boxes: dict[str, Settings] = {}
    for task in found:
        words = [word for word in re.findall(r"[^\W_]+", task.title.lower()) if not _SMALL_WORDS.fullmatch(word)]
        name = wanted = "-".join(words[:_ID_WORDS])[:60] or "box"
        while name in boxes or name in taken:
            name = f"{wanted}-{len(boxes) + 1}" if name == wanted else f"{name}-again"
        boxes[name] = {"title": task.title, "needs": _needs(task.passage, tree)}
    return boxes


def _needs(passage: Passage, tree: Tree | None) -> list[Settings]:
    """A release or a file that an item names is needed, but is seldom all that it asks for: so a person signs too."""
    text = " ".join(passage.text.split())
    named = (match for match in _RELEASE.finditer(text) if not _AHEAD_OF.search(text[: match.start()][-20:]))
    needs: list[Settings] = [
        {"kind": "release", "version": version} for version in dict.fromkeys(m[1] or m[2] for m in named)
    ]
    if needs and _ONLY_A_RELEASE.fullmatch(text):
        return needs
    if not _GOES_AWAY.search(passage.prose):
        spans = dict.fromkeys(run.text for run in passage.runs if run.is_code)
        needs += [{"kind": "file", "path": span} for span in spans if tree and _can_be_met(span, tree)]
    return [*needs, SIGNOFF]


def _can_be_met(path: str, tree: Tree) -> bool:
    """A file with something in it, or one yet to be written under a folder that the implementation has."""
    if tree.has(path):
        return bool(tree.read(path).strip())
    top = f"{path.partition('/')[0]}/"
    return bool(_PATH.fullmatch(path)) and ".." not in path and any(each.startswith(top) for each in tree.paths)
