"""hyperfine's `--export-json`. Times are in seconds."""

from typing import Any

from msgspec import Struct, convert

from threadready.artifacts.model import Artifact, Measurement


class _Result(Struct):
    command: str
    times: list[float]
    exit_codes: list[int | None] = []


class _File(Struct):
    results: list[_Result]


def read(content: Any) -> Artifact:
    results = convert(content, _File).results
    measurements = [Measurement(result.command, "second", result.times, error=_error(result)) for result in results]
    return Artifact("hyperfine", measurements=measurements)


def _error(result: _Result) -> str | None:
    """A command that fails at once would look fastest. One killed by a signal has no exit code."""
    failed = sum(code != 0 for code in result.exit_codes)
    return f"the command failed in {failed} of {len(result.exit_codes)} runs" if failed else None
