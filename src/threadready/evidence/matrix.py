"""A conformance matrix: the declared cells, and what a report says of each."""

import re
from collections.abc import Sequence
from itertools import product
from math import prod
from typing import NamedTuple

from msgspec import Struct

from threadready.artifacts.model import TestCase
from threadready.evidence.names import TestIndex, worst
from threadready.load.yamlfile import SettingError

MATRIX_CELLS = 10_000
_PLACEHOLDER = re.compile(r"\{([^{}]*)\}")


class MatrixSettings(Struct, frozen=True, forbid_unknown_fields=True):
    name: tuple[str, ...]
    axes: dict[str, tuple[str, ...]]

    def __post_init__(self) -> None:
        if len(self.axes) not in (2, 3):
            raise SettingError("A matrix has two or three axes.", "For one axis, name its tests in `tests`.", "axes")
        for axis, values in self.axes.items():
            if not values or len(set(values)) < len(values):
                raise SettingError(f"The axis `{axis}` is empty, or repeats a value.", "List each value once.", "axes")
        if prod(map(len, self.axes.values())) > MATRIX_CELLS:
            raise SettingError(f"The matrix passes the limit of {MATRIX_CELLS:,} cells.", "Split it.", "axes")
        for name in self.name or [""]:
            if set(_PLACEHOLDER.findall(name)) != set(self.axes):
                hint = f"Put {', '.join(f'{{{axis}}}' for axis in self.axes)} in it, and nothing else in braces."
                raise SettingError(f"The name `{name}` does not fit the axes.", hint, "name")

    def names_of(self, at: dict[str, str]) -> list[str]:
        return [_PLACEHOLDER.sub(lambda match: at[match[1]], name) for name in self.name]


class Skip(Struct, frozen=True, forbid_unknown_fields=True):
    reason: str
    test: tuple[str, ...] = ()
    cell: dict[str, tuple[str, ...]] = {}

    def __post_init__(self) -> None:
        if not self.reason:
            raise SettingError("A skip needs a reason.", "Say why it does not run.", "reason")
        if bool(self.test) == bool(self.cell):
            raise SettingError("A skip names either a `test` or a `cell`.", "Give one of the two.")

    def covers(self, at: dict[str, str]) -> bool:
        return bool(self.cell) and all(at[axis] in values for axis, values in self.cell.items())


class Cell(NamedTuple):
    """`state` is a test's outcome, or `missing`. `reason` is the declared one, where the cell was skipped."""

    at: dict[str, str]
    state: str
    reason: str | None
    tests: list[TestCase]

    @property
    def label(self) -> str:
        return " / ".join(self.at.values())

    @property
    def holds(self) -> bool:
        return self.state == "passed" or self.reason is not None


class Matrix(NamedTuple):
    """`cells` run through the axes in order, the last one fastest."""

    axes: dict[str, tuple[str, ...]]
    cells: list[Cell]


def skip_reasons(index: TestIndex, skips: Sequence[Skip]) -> dict[int, str]:
    """The declared reason for each test that a skip names, by the test's identity."""
    return {id(test): skip.reason for skip in skips for name in skip.test for test in index.find(name)}


def build_matrix(settings: MatrixSettings, index: TestIndex, skips: Sequence[Skip]) -> Matrix:
    reasons = skip_reasons(index, skips)
    cells: list[Cell] = []
    claimed: set[int] = set()
    for values in product(*settings.axes.values()):
        at = dict(zip(settings.axes, values, strict=True))
        found = {id(test): test for name in settings.names_of(at) for test in index.find(name)}
        # A test proves one cell, however many names it fits.
        tests = [test for key, test in found.items() if key not in claimed]
        claimed.update(found)
        state = worst(tests)
        cells.append(Cell(at, state, _reason(at, tests, skips, reasons) if state == "skipped" else None, tests))
    return Matrix(settings.axes, cells)


def _reason(at: dict[str, str], tests: list[TestCase], skips: Sequence[Skip], reasons: dict[int, str]) -> str | None:
    named = [reasons.get(id(test)) for test in tests if test.outcome == "skipped"]
    return next((skip.reason for skip in skips if skip.covers(at)), named[0] if all(named) else None)
