"""The regular expressions and globs that users write."""

import re
from collections.abc import Iterable
from functools import cache

import regex

from threadready import limits

Match = regex.Match[str]


class RunawayPatternError(Exception):
    def __init__(self, pattern: str) -> None:
        super().__init__(f"The pattern `{pattern}` ran for more than {limits.PATTERN_SECONDS:g} s on one file.")


@cache
def compile_pattern(pattern: str) -> regex.Pattern[str]:
    """Raises ValueError for a pattern that is not valid."""
    # The library unrolls counted repeats, so nested ones can take gigabytes before any timeout applies.
    repeats = 1
    for count in re.findall(r"\{(\d{1,12})", pattern):
        repeats *= max(int(count), 1)
    if repeats > limits.PATTERN_REPEATS:
        raise ValueError(f"its counted repeats multiply to more than {limits.PATTERN_REPEATS:,}")
    try:
        return regex.compile(pattern, regex.MULTILINE)
    except (regex.error, RecursionError, OverflowError) as failure:
        raise ValueError(failure) from None


def find_all(pattern: str, text: str) -> list[Match]:
    """The matches that cover some text."""
    try:
        return [match for match in compile_pattern(pattern).finditer(text, timeout=limits.PATTERN_SECONDS) if match[0]]
    except TimeoutError:
        raise RunawayPatternError(pattern) from None


_GLOB_PARTS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}
_GLOB_TOKEN = re.compile(r"(?:\*\*+/)+|\*+|\?|\[!?\w[\w.-]*\]|\{[^{}]*\}|.", re.S)


def clean_path(path: str) -> str:
    """A path as git spells it, from one as people type it."""
    return "/".join(part for part in path.replace("\\", "/").split("/") if part not in ("", "."))


@cache
def compile_glob(glob: str) -> regex.Pattern[str]:
    """For `fullmatch` on paths. `*` stays within a folder, `**` crosses folders, and `{a,b}` offers a choice."""
    return regex.compile(_glob_source(clean_path(glob)), regex.DOTALL)


def _glob_source(glob: str) -> str:
    parts = []
    for token in _GLOB_TOKEN.findall(glob):
        if token[0] in "*?":
            parts.append(_GLOB_PARTS[token[:2] + "/" * token.endswith("/")])
        elif token[0] == "{" and len(token) > 1:
            parts.append(f"(?:{'|'.join(map(_glob_source, token[1:-1].split(',')))})")
        elif token[0] == "[" and all(low <= high for low, high in re.findall("(?=(.)-([^]]))", token)) and token[1:]:
            parts.append(token.replace("!", "^"))
        else:
            parts.append(re.escape(token))
    return "".join(parts)


def glob_matches(glob: str, path: str) -> bool:
    try:
        return bool(compile_glob(glob).fullmatch(path, timeout=limits.PATTERN_SECONDS))
    except TimeoutError:
        raise RunawayPatternError(glob) from None


def is_excepted(path: str, globs: Iterable[str]) -> bool:
    """Whether a glob names `path` or a folder above it. One with no slash applies at any depth."""
    anchored = (glob if "/" in clean_path(glob) else f"**/{glob}" for glob in globs)
    return any(glob_matches(glob, path) or glob_matches(f"{glob}/**", path) for glob in anchored)


def literal_prefix(glob: str) -> str:
    return re.split(r"[*?\[{]", clean_path(glob), maxsplit=1)[0]
