"""What an artifact says, whatever its format."""

import math
import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, Literal

from msgspec import Struct

from threadready.units import parse_unit

Outcome = Literal["passed", "flaky", "skipped", "failed", "errored"]
BEST_TO_WORST: tuple[Outcome, ...] = ("passed", "skipped", "flaky", "failed", "errored")
STATISTIC = r"median|mean|min|max|stddev|p(?:100|\d\d?(?:\.\d+)?)"
# Past this a number is no measurement, and would overflow on conversion. NaN is not below it either.
_LARGEST = 1e100
_SPACING = str.maketrans(dict.fromkeys("_()[]-", " "))


class MalformedError(Exception):
    """Raised by a reader. The cause completes a sentence that opens with the file's name."""

    def __init__(self, cause: str, line: int = 1) -> None:
        self.cause, self.line = cause, line


Row = dict[str, str | MalformedError]


class Table(list[Row]):
    """Rows are named by their cells, never by position. A cell that reads two ways holds the error to raise."""

    @cached_property
    def rows_by_cell(self) -> dict[str, list[Row]]:
        index: dict[str, list[Row]] = {}
        for row in self:
            for cell in {folded(cell) for cell in row.values() if isinstance(cell, str)}:
                index.setdefault(cell, []).append(row)
        return index


def folded(name: str) -> str:
    """A key or a cell, but for its case and spacing."""
    words = " ".join(name.casefold().translate(_SPACING).split())
    return "median" if words == "p50" else words


class TestCase(Struct, gc=False):
    """`owner` is the class, module or package. `message` may quote anything, so it is for the terminal alone."""

    owner: str
    name: str
    outcome: Outcome = "passed"
    message: str = ""

    @property
    def id(self) -> str:
        return f"{self.owner}::{self.name}" if self.owner and self.owner != self.name else self.name


class Measurement(Struct, frozen=True, dict=True):
    """One benchmark's run, or one value of a data file. `unit` is None where the file does not say.

    `stated` holds the statistics that the file gives, and `others` the run's further metrics, such as B/op.
    """

    name: str
    unit: str | None
    samples: Sequence[float] = ()
    stated: dict[str, float] = {}
    stated_count: int | None = None
    error: str | None = None
    aliases: tuple[str, ...] = ()
    others: tuple["Measurement", ...] = ()

    @property
    def count(self) -> int | None:
        return len(self.samples) or self.stated_count

    @property
    def higher_is_better(self) -> bool | None:
        return parse_unit(self.unit or "").higher_is_better

    @cached_property
    def _ordered(self) -> list[float]:
        return sorted(self.samples)

    @cached_property
    def failure(self) -> str | None:
        """Why the run does not count."""
        if self.error:
            return self.error
        value = self.value
        if value is None or not all(abs(number) < _LARGEST for number in (value, *self.samples)):
            return "it has no finite result"
        return None

    @property
    def value(self) -> float | None:
        """The score where the format has one, else the median."""
        return self.statistic("score" if "score" in self.stated else "median")

    def statistic(self, name: str) -> float | None:
        """A `STATISTIC`, from the samples where there are any."""
        name = {"p50": "median", "p0": "min", "p100": "max"}.get(name, name)
        number = _from_samples(name, self._ordered) if self.samples and name != "score" else self.stated.get(name)
        return number if number is not None and abs(number) < _LARGEST else None


def _from_samples(name: str, samples: Sequence[float]) -> float | None:
    """`samples` are in order."""
    if name == "mean":
        return sum(samples) / len(samples)
    if name == "stddev":
        mean = sum(samples) / len(samples)
        spread = math.hypot(*(sample - mean for sample in samples))
        return spread / math.sqrt(len(samples) - 1) if len(samples) > 1 else None
    rank = (len(samples) - 1) * percentile_of(name) / 100
    below, above = samples[math.floor(rank)], samples[math.ceil(rank)]
    return below + (above - below) * (rank % 1)


def percentile_of(statistic: str) -> float:
    return float({"min": "0", "median": "50", "max": "100"}.get(statistic, statistic[1:]))


class Artifact(Struct, frozen=True):
    """Exactly one of `tests`, `measurements` and `data` is set. `doubts` are signs of a partial run."""

    format: str
    tests: list[TestCase] | None = None
    measurements: list[Measurement] | None = None
    data: Any = None
    doubts: tuple[str, ...] = ()
    commit: str | None = None
    dirty: bool = False


def count_tests(tests: Sequence[TestCase]) -> dict[str, int]:
    """A flaky test passed in the end, so it is in `passed` as well."""
    counts = Counter(test.outcome for test in tests)
    counts["passed"] += counts["flaky"]
    return {"tests": len(tests), **{name: counts[name] for name in ("passed", "failed", "errored", "skipped", "flaky")}}


def stated_commit(value: object) -> str | None:
    return value.lower() if isinstance(value, str) and re.fullmatch(r"[0-9a-fA-F]{7,64}", value) else None


def name_matcher(wanted: str) -> Callable[[str], bool]:
    """Only `*` is special, because names are full of brackets."""
    from fnmatch import translate

    pattern = re.compile(translate(re.sub(r"[\[?]", r"[\g<0>]", wanted)))
    return lambda name: pattern.match(name) is not None
