"""The table of formats, and the one function that reads a file of any of them."""

import re
from collections.abc import Callable
from importlib import import_module
from pathlib import Path, PurePosixPath
from typing import Any

from msgspec import ValidationError

from threadready import limits
from threadready.artifacts.model import Artifact, MalformedError, stated_commit
from threadready.files import decode, read_bytes
from threadready.findings import InputError, Place

ARTIFACT_BYTES = 256 * limits.MIB


def _first(content: Any, key: str | None = None) -> dict[str, Any]:
    """The first record of the list under `key`, which tells most JSON formats apart."""
    records = content.get(key) if key and isinstance(content, dict) else None if key else content
    return records[0] if isinstance(records, list) and records and isinstance(records[0], dict) else {}


def _has(content: Any, *keys: str) -> bool:
    return isinstance(content, dict) and all(key in content for key in keys)


# Each format is the module of that name, whose `read` takes the parsed JSON.
JSON_FORMATS: dict[str, Callable[[Any], bool]] = {
    "pytest_benchmark": lambda content: _has(content, "machine_info", "benchmarks"),
    "google_benchmark": lambda content: _has(content, "context", "benchmarks") and _has(content["context"], "num_cpus"),
    "pyperf": lambda content: _has(content, "version") and isinstance(_first(content, "benchmarks").get("runs"), list),
    "hyperfine": lambda content: _has(_first(content, "results"), "command", "times"),
    "jmh": lambda content: _has(_first(content), "benchmark", "primaryMetric"),
}
_GO_BENCH = re.compile(r"^(?:Benchmark\S*[ \t]+\d+[ \t]+\S+ \S+/\S|--- FAIL: Benchmark|goos: )", re.M)
_HINT = "Produce the file again. JUnit XML, six benchmark formats, JSON, TOML, YAML and CSV are read."


def read_file(path: Path, name: str) -> Artifact:
    return read_artifact(read_bytes(path, name, limit=ARTIFACT_BYTES), name)


def read_artifact(data: bytes, name: str) -> Artifact:
    """Formats are told by content. The name decides only between TOML, YAML and CSV, which content cannot."""
    try:
        artifact = _read(_unpacked(data), name)
        if artifact.measurements == []:
            raise MalformedError("holds no benchmarks")
        return artifact
    except MalformedError as failure:
        raise unreadable(name, failure) from None
    except RecursionError:
        raise unreadable(name, MalformedError("is nested too deeply")) from None


def unreadable(name: str, failure: MalformedError) -> InputError:
    return InputError.at(Place(name, failure.line), f"{name} {failure.cause}.", _HINT)


def _reader(module: str) -> Callable[[Any], Artifact]:
    read: Callable[[Any], Artifact] = import_module(f"threadready.artifacts.{module}").read
    return read


def _unpacked(data: bytes) -> bytes:
    if not data.startswith(b"\x1f\x8b"):
        return data
    import gzip
    import io
    import zlib

    try:
        data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(ARTIFACT_BYTES + 1)
    except (OSError, EOFError, zlib.error):
        raise MalformedError("is cut short or is damaged: it cannot be unpacked") from None
    if len(data) > ARTIFACT_BYTES:
        raise MalformedError(f"unpacks to more than the limit of {ARTIFACT_BYTES // limits.MIB} MiB")
    return data


def _read(data: bytes, name: str) -> Artifact:
    if re.match(rb"(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff\0)?\s*<", data):
        return _reader("junit")(data)
    text = decode(data, name)
    suffix = PurePosixPath(name.lower().removesuffix(".gz")).suffix
    if not text or text.isspace():
        raise MalformedError("is empty")
    if suffix == ".json" or (suffix not in _BY_SUFFIX and re.match(r'\s*(?:\{|\[\s*[{"\d\]])', text)):
        return _read_json(text)
    if suffix in _BY_SUFFIX:
        if len(data) > limits.TEXT_FILE_BYTES:
            raise MalformedError(f"is larger than the limit of {limits.TEXT_FILE_BYTES // limits.MIB} MiB")
        return _BY_SUFFIX[suffix](text, name)
    if _GO_BENCH.search(text):
        return _reader("go_bench")(text)
    raise MalformedError("is in no format that is known")


def _read_json(text: str) -> Artifact:
    # The standard parser, because benchmark tools write NaN and Infinity.
    import json

    try:
        content = json.loads(text, object_pairs_hook=_without_repeats)
    except ValueError as failure:
        cause = f"is cut short or is not JSON ({getattr(failure, 'msg', 'a number is too long')})"
        raise MalformedError(cause, getattr(failure, "lineno", 1)) from None
    module = next((module for module, recognises in JSON_FORMATS.items() if recognises(content)), None)
    try:
        return _reader(module)(content) if module else _data("JSON", content)
    except ValidationError as failure:
        raise MalformedError(f"looks like {module} results, but is not whole: {failure}".replace("_", " ", 1)) from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    record = dict(pairs)
    if len(record) < len(pairs) and (key := next((key for key, value in pairs if _differ(record[key], value)), None)):
        raise MalformedError(f"gives the key {key} two values")
    return record


def _differ(one: Any, other: Any) -> bool:
    return one is not other and one != other


def _read_keyed(text: str, name: str) -> Artifact:
    from threadready.load.keyed import parse_keyed

    name = name.removesuffix(".gz")
    return _data("TOML" if name.lower().endswith(".toml") else "YAML", parse_keyed(text.encode(), name))


def _data(format_name: str, content: Any) -> Artifact:
    if not content or not isinstance(content, dict | list):
        raise MalformedError("holds no keys or records")
    top = content if isinstance(content, dict) else {}
    commit = next(filter(None, (stated_commit(top.get(key)) for key in ("commit", "git_commit", "git_sha"))), None)
    return Artifact(format_name, data=content, commit=commit, dirty=top.get("dirty") in (True, "true"))


_BY_SUFFIX: dict[str, Callable[[str, str], Artifact]] = {
    **dict.fromkeys((".toml", ".yml", ".yaml"), _read_keyed),
    **dict.fromkeys((".csv", ".tsv"), lambda text, name: _reader("table")(text)),
}
