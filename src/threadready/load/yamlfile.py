"""A YAML file that people type, read into msgspec structs with every mistake and its line.

Beyond the declared types: keys and choices may differ in letter case, and one value may stand for a list of one.
`Annotated[str, Meta(extra={"validate": function})]` and `__post_init__` refuse a value by raising `SettingError`.
"""

from collections.abc import Callable, Collection, Iterator
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import yaml
from msgspec import inspect as types
from yaml import MappingNode, Node, ScalarNode, SequenceNode

from threadready.files import decode, inside, read_inside
from threadready.findings import InputError, InputErrors, Place, did_you_mean
from threadready.load.yamlnodes import Key, child, compose, folded_key, is_null, pairs, plain
from threadready.markdown.document import Document

T = TypeVar("T")
BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_type_info: Callable[[Any], types.Type] = cache(types.type_info)


class SettingError(Exception):
    def __init__(self, message: str, hint: str, key: str | None = None) -> None:
        self.message, self.hint, self.key = message, hint, key


class YamlFile:
    def __init__(self, name: str, data: bytes) -> None:
        self.name, self.data = name, data
        self.root = compose(decode(data, name), name)

    def place(self, *path: Key) -> Place:
        """The line of the key at `path`, or of as much of the path as the file has."""
        node, line = self.root, 0
        for step in path:
            if not (found := child(node, step)):
                break
            line, node = found[0].start_mark.line, found[1]
        return Place(self.name, line + 1)

    def node(self, *path: Key) -> Node | None:
        node = self.root
        for step in path:
            node = found[1] if (found := child(node, step)) else None
        return node

    def strings(self, *path: Key) -> dict[int, str]:
        """By position, the text of one value or of a list's items, even where the file has mistakes elsewhere."""
        value = plain(self.node(*path))
        items = value if isinstance(value, list) else [value]
        return {index: item for index, item in enumerate(items) if isinstance(item, str)}

    def texts_under(self, *keys: str) -> Iterator[Document]:
        """The value of each such key, at any depth, as Markdown placed at its line."""
        pending = [self.root]
        while pending:
            node = pending.pop()
            if isinstance(node, SequenceNode):
                pending += reversed(node.value)
            for key, value in reversed(pairs(node)) if isinstance(node, MappingNode) else ():
                if isinstance(value, ScalarNode) and folded_key(key.value) in keys:
                    first_line = value.start_mark.line + 1 + (value.style in ("|", ">"))
                    yield Document(self.name, value.value.encode(), first_line)
                else:
                    pending.append(value)

    def read(self, model: type[T], *, ignore_unknown: bool = False) -> T:
        reader = _Reader(self.name, ignore_unknown)
        empty = self.root is None or is_null(self.root)
        value: T = reader.read(MappingNode("", []) if empty else self.root, _type_info(model), "The file")
        reader.errors.raise_any()
        return value

    def require_version(self, newest: int) -> None:
        """Refuse a stored file that a later release wrote, before its unknown keys are called mistakes."""
        stated = str(getattr(self.node("version"), "value", newest))
        if stated.isdecimal() and int(stated) > newest:
            message = f"This file has format version {stated}, and this threadready reads up to {newest}."
            raise InputError.at(self.place("version"), message, "Upgrade threadready.")


def stored_file(root: Path, name: str, newest: int) -> YamlFile | None:
    """A file that a command keeps in the workspace, or None where it has written none yet."""
    if not inside(root, name).exists():
        return None
    file = YamlFile(name, read_inside(root, name))
    file.require_version(newest)
    return file


class _Dumper(yaml.SafeDumper):
    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)

    def ignore_aliases(self, data: Any) -> bool:
        return True


def _represent_text(dumper: _Dumper, text: str) -> Node:
    """Only double quotes can carry the characters that YAML would take for line breaks."""
    style = '"' if not text.replace("\n", "").isprintable() else "|" if "\n" in text else None
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, style)


_Dumper.add_representer(str, _represent_text)


def dump(value: Any) -> str:
    """Structs, dictionaries and lists as YAML, keys in their given order."""
    builtins = msgspec.json.decode(msgspec.json.encode(value))
    return yaml.dump(builtins, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=110)


class _Reader:
    def __init__(self, name: str, ignore_unknown: bool) -> None:
        self.name, self.ignore_unknown = name, ignore_unknown
        self.errors = InputErrors()

    def refuse(self, node: Any, message: str, hint: str) -> None:
        self.errors.add(Place(self.name, node.start_mark.line + 1 if node.start_mark else 1), message, hint)

    def read(self, node: Any, info: types.Type, label: str) -> Any:
        before = len(self.errors.findings)
        if isinstance(info, types.Metadata):
            value = self.read(node, info.type, label)
            if len(self.errors.findings) == before and (validate := (info.extra or {}).get("validate")):
                self.validated(node, lambda: validate(value))
            return value
        options = info.types if isinstance(info, types.UnionType) else (info,)
        fitting = [option for option in options if isinstance(node, _shape(option))]
        if is_null(node):
            return self.refuse(
                node, f"{label} has no value.", "Give it one, in quotes if it starts with #, or remove it."
            )
        if fitting:
            return self.read_fitting(node, fitting, label)
        for option in options:
            if _shape(option) is SequenceNode:
                return self.read(SequenceNode("", [node], node.start_mark), option, label)
        hint = "Correct it. Text that holds a colon or starts with a bracket needs 'quotes'."
        return self.refuse(node, f"{label} must be {_SHAPES[_shape(options[0])]}, not {_SHAPES[type(node)]}.", hint)

    def read_fitting(self, node: Any, options: list[types.Type], label: str) -> Any:
        info = options[0]
        if isinstance(info, types.Metadata):
            return self.read(node, info, label)
        if isinstance(info, types.StructType):
            chosen = self.choose(node, options) if info.tag_field else info
            return chosen and self.read_struct(node, chosen)
        if isinstance(info, types.DictType):
            return {
                key: self.read(value, info.value_type, f"`{key}`")
                for key, (_, value) in self.entries(node, str).items()
            }
        if isinstance(info, types.CollectionType):
            items = [self.read(item, info.item_type, f"An item of {label}") for item in node.value]
            return items if isinstance(info, types.ListType) else tuple(items)
        for option in options:
            if (value := _scalar(node.value, option)) is not None:
                return value
        return self.refuse(node, f"{label} cannot be `{node.value}`.", _expectation(node.value, info))

    def entries(self, node: MappingNode, fold: Any) -> dict[str, tuple[Node, Node]]:
        entries: dict[str, tuple[Node, Node]] = {}
        for key, value in pairs(node):
            if not isinstance(key, ScalarNode):
                self.refuse(key, "A key must be plain text.", "Put 'quotes' round text that starts with a bracket.")
            elif first := entries.get(fold(key.value)):
                message = f"`{key.value}` is given twice; the first is on line {first[0].start_mark.line + 1}."
                self.refuse(key, message, "Merge the two, or rename one.")
            else:
                entries[fold(key.value)] = key, value
        return entries

    def choose(self, node: MappingNode, options: list[Any]) -> types.StructType | None:
        by_tag: dict[str, types.StructType] = {option.tag: option for option in options}
        field = options[0].tag_field
        if not (given := child(node, field)):
            self.refuse(node, f"`{field}` is missing.", f"Add one of: {', '.join(by_tag)}.")
            return None
        if not (chosen := by_tag.get(tag := folded_key(given[1].value))):
            self.refuse(given[1], f"There is no {field} `{tag[:40]}`.", did_you_mean(tag, by_tag))
        return chosen

    def read_struct(self, node: MappingNode, info: types.StructType) -> Any:
        before = len(self.errors.findings)
        fields = {folded_key(field.encode_name): field for field in info.fields}
        entries = self.entries(node, folded_key)
        values: dict[str, Any] = {}
        for name, (key, value) in entries.items():
            if field := fields.get(name):
                # In a check, a value left blank would drop a requirement unseen.
                if field.required or info.tag_field or not is_null(value):
                    values[field.name] = self.read(value, field.type, f"`{key.value}`")
            elif name != info.tag_field and not self.ignore_unknown:
                self.refuse(key, f"There is no key `{key.value}` here.", did_you_mean(name, fields))
        for name, field in fields.items():
            if field.required and name not in entries:
                self.refuse(node, f"`{field.encode_name}` is missing.", "Add it.")
        return self.validated(node, lambda: info.cls(**values)) if len(self.errors.findings) == before else None

    def validated(self, node: Node, build: Any) -> Any:
        try:
            return build()
        except SettingError as failure:
            culprit = child(node, failure.key) if failure.key else None
            return self.refuse(culprit[0] if culprit else node, failure.message, failure.hint)


_SHAPES: dict[Any, str] = {MappingNode: "keys with values", SequenceNode: "a list", ScalarNode: "a single value"}


def _shape(info: types.Type) -> type:
    if isinstance(info, types.Metadata):
        return _shape(info.type)
    if isinstance(info, types.StructType | types.DictType):
        return MappingNode
    if isinstance(info, types.NoneType):
        return type(None)
    return SequenceNode if isinstance(info, types.CollectionType) else ScalarNode


def _scalar(text: str, info: types.Type) -> Any:
    if isinstance(info, types.LiteralType):
        return next((choice for choice in info.values if folded_key(choice) == folded_key(text)), None)
    if isinstance(info, types.BoolType):
        return BOOLEANS.get(text.lower())
    if isinstance(info, types.IntType | types.FloatType):
        try:
            number = int(text) if isinstance(info, types.IntType) else float(text)
        except ValueError:
            return None
        return number if abs(number) < float("inf") and (info.ge is None or number >= info.ge) else None
    return text.strip()


def _expectation(text: str, info: types.Type) -> str:
    if isinstance(info, types.LiteralType):
        choices: Collection[str] = [str(choice) for choice in info.values]
        return did_you_mean(text, choices)
    if isinstance(info, types.IntType | types.FloatType):
        floor = "" if info.ge is None else f", {info.ge} or more"
        return f"Write a {'whole ' * isinstance(info, types.IntType)}number{floor}."
    return "Write true or false."
