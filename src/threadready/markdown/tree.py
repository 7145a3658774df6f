"""A document as a tree of blocks and inlines."""

from collections.abc import Iterable, Iterator
from typing import Any

from threadready.markdown.events import ADMONITION, Event


class Node:
    """One element and its byte range. `kind` and `value` are pyromark's event name and payload.

    Two kinds are added: `Document`, and `Admonition`, whose value is its type and title.
    """

    __slots__ = ("children", "end", "kind", "start", "value")

    def __init__(self, kind: str, value: Any, start: int, end: int) -> None:
        self.kind, self.value, self.start, self.end = kind, value, start, end
        self.children: list[Node] = []

    def __repr__(self) -> str:
        return f"Node({self.kind}, {self.value!r}, {self.start}:{self.end})"

    def walk(self, *kinds: str) -> Iterator["Node"]:
        """This node and all below it in reading order, or only those of `kinds`."""
        pending = [self]
        while pending:
            node = pending.pop()
            if not kinds or node.kind in kinds:
                yield node
            pending.extend(reversed(node.children))

    @property
    def task_marker(self) -> "Node | None":
        """The box of a list's item, tight or loose. Its value tells whether it is ticked."""
        line = self.children[0] if self.children and self.children[0].kind == "Paragraph" else self
        return next((node for node in (*self.children[:1], *line.children[:1]) if node.kind == "TaskListMarker"), None)

    @property
    def text(self) -> str:
        """The words without markup. Blocks and cells are set apart by a space."""
        if self.kind in ("Text", "Code"):
            return str(self.value)
        if self.kind in ("SoftBreak", "HardBreak"):
            return " "
        return "".join(child.text if child.kind in INLINE else f" {child.text} " for child in self.children)


INLINE = frozenset(
    {"Text", "Code", "Emphasis", "Strong", "Strikethrough", "Link", "Image", "InlineHtml"}
    | {"SoftBreak", "HardBreak", "FootnoteReference", "TaskListMarker"}
)


class TooDeepError(Exception):
    def __init__(self, offset: int) -> None:
        self.offset = offset


def build_tree(events: Iterable[Event], data: bytes, max_depth: int) -> Node:
    root = Node("Document", None, 0, len(data))
    stack = [root]
    for event, span in events:
        kind, value = _split(event)
        if kind == "End":
            closed = stack.pop()
            if closed.kind == "List" and data[closed.start : closed.end].lstrip()[:3] in (b"!!!", b"???", b"+  "):
                stack[-1].children[-1:] = _with_admonitions(closed, data)
            continue
        opens = kind == "Start"
        node = Node(*(_split(value) if opens else (kind, value)), span["start"], span["end"])
        stack[-1].children.append(node)
        if opens:
            stack.append(node)
            if len(stack) > max_depth:
                raise TooDeepError(node.start)
    return root


def _split(tagged: Any) -> tuple[str, Any]:
    return (tagged, None) if isinstance(tagged, str) else next(iter(tagged.items()))


def _with_admonitions(disguise: Node, data: bytes) -> list[Node]:
    """The blocks that a list stands for, where some of its items are disguised admonitions."""
    blocks: list[Node] = []
    for item in disguise.children:
        if marker := ADMONITION.match(data[item.start : item.end].lstrip()):
            name = marker[1].decode()
            item.kind, item.value = "Admonition", (name, name.title() if marker[2] is None else marker[2].decode())
            del item.children[0]
            blocks.append(item)
            continue
        if not blocks or blocks[-1].kind != "List":
            blocks.append(Node("List", None, item.start, item.end))
        blocks[-1].children.append(item)
        blocks[-1].end = item.end
    return blocks
