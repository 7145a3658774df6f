"""YAML as nodes with positions. Scalars stay the text that was typed, so `1.10` is never `1.1` nor `no` false."""

import re
from typing import Any

import yaml
from yaml import CSafeLoader, MappingNode, Node, ScalarNode, SequenceNode

from threadready import limits
from threadready.findings import InputError, Place

Key = str | int

_LIKELY_CAUSES = (
    (r"^(?:<{7}|={7}|>{7})", "Resolve the merge conflict."),
    (r"^ *\t", "Indent with spaces, not tabs."),
    (r"[:-]\xa0|^ *\xa0", "Replace the no-break space, which pasting from a web page leaves, with a plain one."),
    (r"^```", "Remove the ``` lines."),
    (r'"[^"]*\\', "Put a pattern in 'single quotes', where a backslash is itself."),
)
_GENERAL_ADVICE = "Line up the indentation, close each bracket and quote, and put 'quotes' round text with : or #."


def compose(text: str, name: str) -> Node | None:
    try:
        _check_limits(text, name)
        node: Node | None = yaml.compose(text, CSafeLoader)
    except yaml.MarkedYAMLError as failure:
        # An unclosed quote or bracket is noticed far below the line that needs mending.
        unclosed = any(word in (failure.context or "") for word in ("flow", "quoted", "simple key"))
        mark = (failure.context_mark if unclosed else None) or failure.problem_mark
        cause = " ".join(filter(None, (failure.problem, failure.context)))
        place = Place(name, mark.line + 1 if mark else 1)
        nearby = "\n".join(text.split("\n")[max(place.line - 2, 0) : place.line + 1])
        hint = next((hint for sign, hint in _LIKELY_CAUSES if re.search(sign, nearby, re.M)), _GENERAL_ADVICE)
        raise InputError.at(place, f"This is not valid YAML: {cause}.", hint) from None
    except yaml.reader.ReaderError as failure:
        place = Place(name, text.encode().count(b"\n", 0, failure.position) + 1)
        raise InputError.at(place, f"This is not valid YAML: {failure.reason}.", "Remove that character.") from None
    return node


def _check_limits(text: str, name: str) -> None:
    """Measure nesting and size with aliases expanded, before anything recursive sees the file."""
    anchored: dict[str, tuple[int, int]] = {}
    open_collections: list[list[Any]] = []
    values = 0
    for event in yaml.parse(text, CSafeLoader):
        size, height = 0, 0
        if isinstance(event, yaml.CollectionStartEvent):
            open_collections.append([event.anchor, values, 0])
            size = 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, values_before, height = open_collections.pop()
            height += 1
            anchored[anchor] = (values - values_before, height)
        elif isinstance(event, yaml.ScalarEvent):
            size = 1 + len(event.value) // 100
            anchored[event.anchor or ""] = (size, 0)
        elif isinstance(event, yaml.AliasEvent):
            circular = any(event.anchor == anchor for anchor, *_ in open_collections)
            size, height = (0, limits.NESTING) if circular else anchored.get(event.anchor or "", (1, 0))
        values += size
        if height and open_collections:
            open_collections[-1][2] = max(open_collections[-1][2], height)
        if values > limits.YAML_VALUES or len(open_collections) + height > limits.NESTING:
            message = f"With aliases expanded, this passes {limits.NESTING} levels or {limits.YAML_VALUES:,} values."
            raise InputError.at(
                Place(name, getattr(event.start_mark, "line", 0) + 1), message, "Flatten or split the file."
            )


def is_null(node: Node) -> bool:
    return isinstance(node, ScalarNode) and node.tag == "tag:yaml.org,2002:null"


def pairs(node: MappingNode) -> list[tuple[Node, Node]]:
    """A mapping's entries, with those that `<<` merges in."""
    own = [(key, value) for key, value in node.value if key.value != "<<"]
    for key, value in node.value:
        if key.value == "<<":
            for merged in value.value if isinstance(value, SequenceNode) else [value]:
                taken = {str(name.value) for name, _ in own}
                inherited = pairs(merged) if isinstance(merged, MappingNode) else [(key, merged)]
                own += [pair for pair in inherited if str(pair[0].value) not in taken]
    return own


def plain(node: Node | None) -> Any:
    """Dictionaries, lists, strings and None."""
    if isinstance(node, MappingNode):
        return {str(plain(key)): plain(value) for key, value in pairs(node)}
    if isinstance(node, SequenceNode):
        return [plain(item) for item in node.value]
    return None if node is None or is_null(node) else node.value


def folded_key(key: object) -> str:
    return str(key).strip().lower().replace("-", "_").replace(" ", "_")


def child(node: Node | None, step: Key) -> tuple[Node, Node] | None:
    """The key and value under a mapping's key, or a list's item twice."""
    if isinstance(node, SequenceNode) and isinstance(step, int) and step < len(node.value):
        return node.value[step], node.value[step]
    if isinstance(node, MappingNode):
        entries = pairs(node)
        exact = (pair for pair in entries if pair[0].value == step)
        return next(exact, None) or next(
            (pair for pair in entries if folded_key(pair[0].value) == folded_key(step)), None
        )
    return None
