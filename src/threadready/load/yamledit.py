"""Changing one value in a YAML file, and keeping the comments and layout round it."""

from codecs import BOM_UTF8
from textwrap import indent
from typing import Any

from yaml import CollectionNode, MappingNode, Node

from threadready.files import decode, newline_of
from threadready.findings import InputError
from threadready.load.yamlfile import YamlFile, dump
from threadready.load.yamlnodes import Key, child, compose, plain


def with_value(file: YamlFile, path: tuple[Key, ...], value: Any) -> YamlFile:
    """`file` with `value` at `path`. The last step may be a new key, or a list's length, which appends."""
    lines = decode(file.data, file.name).splitlines(keepends=True)
    ending = newline_of(file.data)
    if lines and not lines[-1].endswith("\n"):
        lines[-1] += ending
    # Only a collection in block style can take new lines, so the edit rewrites the entry below the deepest one.
    depth = 0
    while depth + 1 < len(path) and _is_block(file.node(*path[: depth + 1])):
        depth += 1
    parent, step = file.node(*path[:depth]), path[depth]
    entry = _replaced(plain(file.node(*path[: depth + 1])), path[depth + 1 :], value)
    if isinstance(parent, CollectionNode) and _is_block(parent):
        column = parent.start_mark.column
        old = child(parent, step)
        last = _last_line(old[1] if old else parent, lines)
        first = old[0].start_mark.line if old else last
        text = indent(dump([entry] if isinstance(step, int) else {step: entry}), " " * column)
        # The first key of a list's item shares its line with the dash.
        lead = lines[first][:column] if old else " " * column
        lines[first:last] = [(lead + text[column:]).replace("\n", ending)]
    else:
        kept = [line for line in lines if line.startswith("#")]
        lines = [*kept, dump(_replaced(plain(parent), path, value)).replace("\n", ending)]
    edited = YamlFile(file.name, BOM_UTF8 * file.data.startswith(BOM_UTF8) + "".join(lines).encode())
    stored = plain(compose(dump([value]), file.name))[0]
    if plain(edited.root) != _replaced(plain(file.root), path, stored):
        raise InputError.at(
            file.place(*path), "This part cannot be changed without harm to the rest.", "Edit it by hand."
        )
    return edited


def _is_block(node: Node | None) -> bool:
    return isinstance(node, CollectionNode) and not node.flow_style


def _last_line(node: Node, lines: list[str]) -> int:
    """The index just past the node's last line, before the blank lines and comments that follow it."""
    while _is_block(node):
        node = node.value[-1][1] if isinstance(node, MappingNode) else node.value[-1]
    last: int = min(node.end_mark.line + (node.end_mark.column > 0), len(lines))
    while not lines[last - 1].strip():
        last -= 1
    return last


def _replaced(tree: Any, path: tuple[Key, ...], value: Any) -> Any:
    if not path:
        return value
    step, rest = path[0], path[1:]
    if isinstance(step, int):
        items = tree if isinstance(tree, list) else [tree] * (tree is not None)
        return [*items[:step], _replaced(items[step] if step < len(items) else None, rest, value), *items[step + 1 :]]
    entries = {(step if key.lower() == step else key): item for key, item in (tree or {}).items()}
    return {**entries, step: _replaced(entries.get(step), rest, value)}
