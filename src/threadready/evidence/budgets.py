"""Budgets as people write them: `p99 < 60 ms`, `at least 10k ops/s`, `median >= 2x peer`."""

import operator
import re
from collections.abc import Callable, Iterator
from fractions import Fraction
from math import ceil
from typing import NamedTuple

from threadready.artifacts.model import STATISTIC, percentile_of
from threadready.evidence.readings import Artifacts, NoReadingError, Reading, advantage, read_all, split_unit
from threadready.load.yamlfile import SettingError
from threadready.units import RATIO, TIME, Quantity, find_quantities, parse_unit, spell, with_unit

COMPARE: dict[str, Callable[[Fraction, Fraction], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_SPELLINGS = {
    "<=": "<=|≤|at most|no more than|within|up to",
    ">=": ">=|≥|at least|no less than",
    "<": "<|under|below|less than",
    ">": ">|over|above|more than",
}
BOUND = "|".join(_SPELLINGS.values())
_BUDGET = re.compile(rf"(?:({STATISTIC})\s*)?({BOUND})\s*(.*)", re.I)
_PEER = re.compile(r"(?:(faster|better|slower|worse) than |as (fast|slow) as |of |vs\.? )?(.+)")


def sign_of(bound: str) -> str:
    return next(sign for sign, spellings in _SPELLINGS.items() if bound.lower() in spellings.split("|"))


class Budget(NamedTuple):
    text: str
    statistic: str | None
    sign: str
    limit: Quantity
    peer: str | None

    @property
    def is_floor(self) -> bool:
        return self.sign.startswith(">")


def parse_budget(text: str) -> Budget:
    text = " ".join(text.split())
    match = _BUDGET.fullmatch(text)
    limit = next(find_quantities(match[3]), None) if match else None
    if match and limit and match[3].startswith(limit.text):
        sign, peer = sign_of(match[2]), _PEER.fullmatch(match[3][len(limit.text) :].strip())
        budget = Budget(text, match[1] and match[1].lower(), sign, limit, peer[3] if peer else None)
        if not peer:
            return budget
        word = peer[1] or peer[2]
        agrees = not word or budget.is_floor == (word in ("faster", "better", "fast"))
        if parse_unit(limit.unit).dimension == RATIO and limit.amount > 0 and agrees:
            return budget
    raise SettingError(f"`{text}` is no budget.", "Write one like `p99 < 60 ms`, `over 10k ops/s` or `p50 >= 2x peer`.")


class Verdict(NamedTuple):
    """One budget against one run. `problem` and `hint` are empty where it holds."""

    subject: str
    budget: str
    measured: str
    problem: str = ""
    hint: str = ""


def judge_budget(
    artifacts: Artifacts, subject: str, budget: Budget, samples: int = 0, higher_is_better: bool | None = None
) -> list[Verdict]:
    """Where a name fits several runs, the budget must hold for each, and against each run of the peer."""
    try:
        return list(_verdicts(artifacts, subject, budget, samples, higher_is_better))
    except NoReadingError as failure:
        return [Verdict(subject, budget.text, "", failure.message, failure.hint)]


def _verdicts(
    artifacts: Artifacts, subject: str, budget: Budget, samples: int, higher: bool | None
) -> Iterator[Verdict]:
    if not budget.peer:
        for ours in readings_for(artifacts, subject, budget, samples):
            amount = ours.amount_in(budget.limit.unit)
            _require_direction(ours, budget, higher)
            yield _verdict(ours, budget, amount, "")
        return
    peers = readings_for(artifacts, budget.peer, budget, samples)
    for ours in readings_for(artifacts, subject, budget, samples):
        rivals = [peer for peer in peers if peer.run.name != ours.run.name]
        if not rivals:
            raise NoReadingError(f"{ours.run.name} is compared with itself.", "Name another benchmark as the peer.")
        for peer in rivals:
            # A floor is on the advantage and a ceiling on the cost, so that no budget rewards being worse.
            ratio = advantage(ours, peer, higher)
            against = f" {_comparison(ours, budget)} {peer.run.name}"
            yield _verdict(ours, budget, ratio if budget.is_floor else 1 / ratio, against)


def _comparison(reading: Reading, budget: Budget) -> str:
    unit = parse_unit(reading.unit or "")
    words = ("fast", "slow") if unit.is_rate or unit.dimension == TIME else ("good", "costly")
    return f"as {words[not budget.is_floor]} as"


def readings_for(artifacts: Artifacts, subject: str, budget: Budget, samples: int = 0) -> list[Reading]:
    name, declared = split_unit(subject)
    selector = f"{name}.{budget.statistic}{declared}" if budget.statistic else subject
    readings = read_all(artifacts, selector, None if budget.peer else budget.limit.unit)
    for reading in readings:
        count = reading.run.count
        needed = max(samples, _samples_for(reading.statistic) if count else 0)
        if (count or 0) < needed:
            has = f"has {count} sample{'s' * (count != 1)}" if count else "does not say how many samples it has"
            message = f"{reading.run.name} {has}, and `{budget.text}` needs {needed}."
            raise NoReadingError(message, "Run the benchmark with more samples.")
    return readings


def _samples_for(statistic: str | None) -> int:
    """Ten samples say nothing of the slowest one in a hundred."""
    if not statistic or not statistic.startswith("p"):
        return 0
    tail = round(min(percentile_of(statistic), 100 - percentile_of(statistic)), 9)
    return ceil(round(100 / tail, 6)) if 0 < tail < 50 else 0


def _require_direction(reading: Reading, budget: Budget, higher: bool | None) -> None:
    directions = {reading.run.higher_is_better, higher} - {None}
    if directions and budget.is_floor not in directions and reading.statistic != "stddev":
        better, other = ("lower", "higher") if budget.is_floor else ("higher", "lower")
        message = f"`{budget.text}` points the wrong way: for {reading.run.name}, {better} is better."
        raise NoReadingError(message, f"Turn the sign round, or set `better: {other}`.")


def _verdict(reading: Reading, budget: Budget, amount: Fraction, against: str) -> Verdict:
    limit, name = budget.limit, reading.run.name
    if amount <= 0 and parse_unit(limit.unit).dimension == TIME and reading.statistic != "stddev":
        return Verdict(
            name, budget.text, "", f"{name} took no time at all, or less, so nothing was measured.", "Measure it."
        )
    # Enough digits to tell a near miss from the limit.
    digits = next((n for n in range(3, 12) if f"{float(amount):.{n}g}" != f"{float(limit.amount):.{n}g}"), 3)
    measured = with_unit(spell(float(amount), digits), limit.unit) + against
    if COMPARE[budget.sign](amount, limit.amount):
        return Verdict(name, budget.text, measured)
    problem = f"{name} misses its budget `{budget.text}`: it is {measured}."
    return Verdict(name, budget.text, measured, problem, "Improve it and measure again, or argue for another budget.")
