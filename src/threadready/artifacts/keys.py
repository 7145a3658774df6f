"""A value by key from a data file, and its unit from the names around it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

from threadready.artifacts.model import STATISTIC, MalformedError, Measurement, Table, folded
from threadready.units import convert, parse_quantity, parse_unit

_BRACKETED = re.compile(r"(.*?)\s*[(\[]\s*([^()\[\]]+?)\s*[)\]]")
_LAST_WORDS = re.compile(rf"(?:(.*?)[ _-])??([^ _-]+(?:[ _-]per[ _-][^ _-]+)?)((?:[ _-](?:{STATISTIC}|avg))?)")
# As the end of a key, these mean something else more often than a unit.
_NOT_UNITS = ("min", "b", "x", "h", "day", "week", "second", "bit")
_SUMMARIES = ("total", "totals", "grand total", "sum", "average", "mean", "aggregated")
_OUTCOME_KEYS = ("status", "result", "outcome", "state")
_FAILED = ("failed", "fail", "failure", "error", "errored", "timeout", "aborted", "skipped")
_COUNTS = ("count", "n", "samples", "runs", "rounds", "iterations")


class _Found(NamedTuple):
    node: Any
    unit: str | None


def find(data: Any, key: str) -> Measurement | None:
    """The numbers at a dotted `key`. In a list, a part is a column, a record's name or (not in CSV) an index."""
    leaves = list(_flattened(_walk([_Found(data, None)], key)))
    if not leaves or any(isinstance(leaf.node, dict) for leaf in leaves):
        return None
    numbers = [_number(leaf, key) for leaf in leaves]
    unit = numbers[0][1]
    return Measurement(key, unit, [_in_unit(number, own, unit, key) for number, own in numbers])


def names(data: Any, prefix: str = "", depth: int = 8) -> Iterator[str]:
    """The keys under which `find` may have a number."""
    if isinstance(data, dict) and depth:
        for key, child in data.items():
            yield from names(child, f"{prefix}{key}.", depth - 1)
    elif isinstance(data, list) and depth and any(isinstance(item, dict) for item in data):
        labels: set[str] = set()
        for index, record in enumerate(data):
            label = _label(record, isinstance(data, Table)) or str(index)
            if label not in labels:
                labels.add(label)
                yield from names(record, f"{prefix}{label}.", depth - 1)
    elif prefix:
        yield prefix[:-1]


def _label(record: Any, is_row: bool) -> str | None:
    if not isinstance(record, dict):
        return None
    cells = [record.get("name"), *record.values()]
    texts = [cell for cell in cells if isinstance(cell, str) and cell]
    return next(
        (text for text in texts if any(map(str.isalpha, text)) and not parse_quantity(text)),
        texts[0] if texts and is_row else None,
    )


def _walk(found: list[_Found], key: str) -> list[_Found]:
    """Names may hold dots themselves, so the longest part that exists is taken."""
    for end in [len(key), *(dot.start() for dot in reversed(list(re.finditer(r"\.", key))))]:
        if below := _step(found, key[:end]):
            return _walk(below, key[end + 1 :]) if end < len(key) else below
    return []


def _step(found: list[_Found], part: str) -> list[_Found]:
    node, unit = found[0]
    if isinstance(node, Table) and _spelling(tuple(node[0]), part) is None:
        return _named([_Found(row, unit) for row in node.rows_by_cell.get(folded(part), ())], part)
    records = [item for item in _flattened(found) if isinstance(item.node, dict)]
    spellings = {keys: _spelling(keys, part) for keys in {tuple(record.node) for record in records}}
    if any(key is not None for key in spellings.values()):
        samples = [record for record in records if not _is_summary(record.node)] or records
        return [_child(record, spellings[tuple(record.node)]) for record in samples]
    if type(node) is list and len(found) == 1 and part.isdecimal():
        return [_Found(item, unit) for item in node[int(part[:9]) :][:1]]
    return [] if len(found) == 1 and isinstance(node, dict) else _named(records, part)


def _named(records: list[_Found], part: str) -> list[_Found]:
    for fold in (str, folded):
        wanted = fold(part)
        if named := [
            row for row in records if any(type(cell) is str and fold(cell) == wanted for cell in row.node.values())
        ]:
            return [_Found([row.node], split_unit(_label(row.node, False) or "")[1] or row.unit) for row in named]
    return []


def _is_summary(record: dict[Any, Any]) -> bool:
    """A spreadsheet's closing row is no sample of its column."""
    return any(type(cell) is str and cell.lower().rstrip(":") in _SUMMARIES for cell in record.values())


def _flattened(found: list[_Found]) -> Iterator[_Found]:
    for node, unit in found:
        yield from (_Found(item, unit) for item in (node if isinstance(node, list) else [node]))


def _spelling(keys: tuple[Any, ...], part: str) -> Any:
    """The one key that is `part`: exactly, else but for case and spacing, else but for its unit."""
    for fold in (str, folded, lambda name: folded(split_unit(name)[0])):
        wanted = part if fold is str else folded(part)
        if matches := [key for key in keys if fold(str(key)) == wanted]:
            return matches[0] if len(matches) == 1 else None
    return None


def _child(record: _Found, key: Any) -> _Found:
    for name, value in record.node.items() if len(record.node) < 100 else ():
        if type(value) is str and value.lower() in _FAILED and str(name).lower() in _OUTCOME_KEYS:
            return _Found(MalformedError(f"gives {key} for a run whose {name} is {value}"), None)
    if folded(str(key)) in _COUNTS:
        child = record.node[key]
        if not isinstance(child, list | dict):
            return _Found(child, "")
    beside = [
        unit for name, unit in record.node.items() if str(name).lower() in ("unit", "units") and type(unit) is str
    ]
    return _Found(record.node.get(key), split_unit(str(key))[1] or next(iter(beside), None) or record.unit)


@lru_cache(1024)
def split_unit(name: str) -> tuple[str, str | None]:
    """("p99", "ms") for `p99_ms`, `p99Ms` or `p99 (ms)`."""
    if (match := _BRACKETED.fullmatch(name[:200])) and not parse_unit(match[2]).is_count:
        return match[1], match[2]
    match = _LAST_WORDS.fullmatch(re.sub(r"(?<=[a-z\d]{2})(?=[A-Z](?:[a-z]|B))", "_", name[:200]).lower())
    if not match or match[2] in _NOT_UNITS or re.search(r"(?<![a-z\d])\d+$", match[1] or ""):
        return name, None
    unit = re.sub("[ _-]per[ _-]", "/", match[2])
    return (name, None) if parse_unit(unit).is_count else ((match[1] or name) + match[3], unit)


def _number(leaf: _Found, key: str) -> tuple[float, str | None]:
    node, unit = leaf
    if isinstance(node, MalformedError):
        raise node
    if isinstance(node, str):
        with suppress(ValueError):
            return float(node), unit
        if quantity := parse_quantity(node.strip()):
            return float(quantity.amount), quantity.unit or unit
    if type(node) is float or (type(node) is int and abs(node) < 1e300):
        return float(node), unit
    raise MalformedError(f"holds something other than a number at {key}")


def _in_unit(number: float, own: str | None, unit: str | None, key: str) -> float:
    if own == unit:
        return number
    if own is None or unit is None or (converted := convert(number, own, unit)) is None:
        raise MalformedError(f"mixes units at {key}")
    return float(converted)
