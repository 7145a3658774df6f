"""`count`: a pattern occurs in the implementation between `min` and `max` times."""

import posixpath
from collections.abc import Iterator
from typing import Annotated

from msgspec import Meta, Struct, field

from threadready.findings import Finding, Place, counted, error
from threadready.kinds.base import Case, Kind, Pattern, Words
from threadready.load.yamlfile import SettingError
from threadready.patterns import find_all
from threadready.repository.tree import Tree

_CITED = 20
Bound = Annotated[int, Meta(ge=0)]


class Occurrences(Struct, frozen=True):
    count: int
    first: list[Place]


class Count(Kind, frozen=True, kw_only=True, tag="count"):
    pattern: Pattern
    in_: tuple[Words, ...] = field(name="in")
    except_: tuple[Words, ...] = field(name="except", default=())
    min: Bound | None = None
    max: Bound | None = None

    Facts = Occurrences
    observed_settings = ("pattern", "in_", "except_")

    def __post_init__(self) -> None:
        if not self.in_:
            raise SettingError("`in` names no files.", "Give a glob, such as src/**/*.py.", "in")
        if self.min == 0 and self.max is None:
            raise SettingError(
                "With `min: 0` and no `max`, any count would pass.", "Give `max`, or raise `min`.", "min"
            )
        if self.max is not None and self.least > self.max:
            raise SettingError("`min` is greater than `max`.", "Swap them.", "min")

    @property
    def least(self) -> int:
        return self.min if self.min is not None else int(self.max is None)

    def observe(self, tree: Tree) -> Occurrences:
        count, first = 0, list[Place]()
        for path, text in tree.texts(self.in_, self.except_):
            matches = find_all(self.pattern, text)
            count += len(matches)
            for match in matches[: _CITED - len(first)]:
                first.append(Place(posixpath.join(tree.root, path), text.count("\n", 0, match.start()) + 1))
        return Occurrences(count, first)

    def gist(self, facts: Occurrences) -> dict[str, str]:
        return {"occurrences": str(facts.count)}

    def judge(self, facts: Occurrences, case: Case) -> Iterator[Finding]:
        if facts.count < self.least:
            message = f"{self.summary(facts)}, and the checklist needs at least {self.least}."
            yield case.fault("count-too-few", message, "Add it to the implementation, or correct the claim.", "pattern")
        elif self.max is not None and facts.count > self.max:
            message = f"{self.summary(facts)}, and the checklist allows {self.max or 'none'}."
            hint = f"Remove this one, or correct the claim and its check at {case.locate()}."
            yield from (error("count-too-many", place, message, hint) for place in facts.first or [case.locate()])

    def summary(self, facts: Occurrences) -> str:
        return f"`{self.pattern}` occurs {counted(facts.count, 'time')} in {', '.join(self.in_)}"
