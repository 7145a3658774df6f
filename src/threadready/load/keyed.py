"""A value by key from a JSON, TOML or YAML file, spelt as the file spells it."""

import json
import re
from pathlib import PurePosixPath
from typing import Any

from threadready.files import decode
from threadready.findings import InputError, Place, did_you_mean
from threadready.load.yamlnodes import compose, plain


def parse_keyed(data: bytes, name: str) -> Any:
    """The file's tree. Fractions are strings, so that `1.10` is not `1.1`."""
    text, suffix = decode(data, name), PurePosixPath(name).suffix.lower()
    try:
        if suffix == ".json":
            return json.loads(text, parse_float=str, parse_constant=str)
        if suffix == ".toml":
            import tomllib

            return tomllib.loads(text, parse_float=str)
    except (ValueError, RecursionError) as failure:
        line = re.search(r"line (\d+)", str(failure))
        message = f"{name} is not valid {suffix[1:].upper()}: {failure}."
        raise InputError.at(Place(name, int(line[1]) if line else 1), message, "Mend the file.") from None
    return plain(compose(text, name))


def descend(tree: Any, key: str, name: str) -> Any:
    """What lies under a dotted key. A step may be a list's index, or a key with dots of its own."""
    rest = re.sub(r"\[(\d+)\]", r".\1", key).lstrip(".")
    while rest:
        entries = tree if isinstance(tree, dict) else {}
        if isinstance(tree, list):
            entries = {str(index): item for index, item in enumerate(tree)}
        step = max((step for step in entries if f"{rest}.".startswith(f"{step}.")), key=len, default=None)
        if step is None:
            raise InputError.at(Place(name), f"{name} has no key `{key}`.", did_you_mean(rest.split(".")[0], entries))
        tree, rest = entries[step], rest[len(step) + 1 :]
    return tree


def value_at(data: bytes, name: str, key: str) -> str:
    value = descend(parse_keyed(data, name), key, name)
    if value is None or isinstance(value, dict | list):
        raise InputError.at(Place(name), f"`{key}` in {name} is not a single value.", "Name a key that holds one.")
    return str(value).lower() if isinstance(value, bool) else str(value)
