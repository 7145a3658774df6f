"""Finding tests in a report by the names that people give them."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property

from threadready.artifacts.model import BEST_TO_WORST, TestCase, name_matcher

_FAMILY = re.compile(r"[\w.$]+(?=[\[(/])")
_JOINT = re.compile(r"::|[#.]")


class TestIndex:
    """A name takes in its parameters and subtests. Its class, module or file may stand before it. `*` is any text."""

    def __init__(self, tests: Sequence[TestCase]) -> None:
        self.tests = tests

    @cached_property
    def _by_name(self) -> dict[str, list[TestCase]]:
        index: dict[str, list[TestCase]] = {}
        for test in self.tests:
            index.setdefault(test.name, []).append(test)
            if family := _FAMILY.match(test.name):
                index.setdefault(family[0], []).append(test)
        return index

    def find(self, wanted: str) -> list[TestCase]:
        found: dict[int, TestCase] = {}
        for owner, name in _splits(wanted):
            names = filter(name_matcher(name), self._by_name) if "*" in name else [name]
            owns = name_matcher(f"*.{_dotted(owner)}") if owner else None
            for test in (test for each in names for test in self._by_name.get(each, ())):
                if not owns or owns(f".{_dotted(test.owner)}"):
                    found[id(test)] = test
        return list(found.values())

    @property
    def names(self) -> Collection[str]:
        return self._by_name.keys()


def _splits(wanted: str) -> Iterator[tuple[str, str]]:
    yield "", wanted
    for joint in _JOINT.finditer(wanted.partition("[")[0]):
        yield wanted[: joint.start()], wanted[joint.end() :]


def _dotted(owner: str) -> str:
    """pytest's `tests/test_a.py::TestB` as its report has it: `tests.test_a.TestB`."""
    return re.sub(r"::|[/\\]", ".", re.sub(r"\.py(?=::|$)", "", owner))


def worst(tests: Sequence[TestCase]) -> str:
    return max((test.outcome for test in tests), key=BEST_TO_WORST.index) if tests else "missing"
