"""Numbers picked out of artifacts by a selector: `name`, `name.p99`, `key@ms` or `ours.p99:vs:peer`."""

import re
from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import NamedTuple

from msgspec.structs import replace

from threadready.artifacts import keys
from threadready.artifacts.model import STATISTIC, Artifact, MalformedError, Measurement, count_tests, name_matcher
from threadready.units import convert, parse_unit

VERSUS = ":vs:"
_WITH_STATISTIC = re.compile(rf"(?:(.*)\.)?({STATISTIC})")
_WITH_UNIT = re.compile(r"(.*)@([^\W\d][\w/]*|%)")

Artifacts = Mapping[str, Artifact]


class NoReadingError(Exception):
    def __init__(self, message: str, hint: str) -> None:
        self.message, self.hint = message, hint


class Reading(NamedTuple):
    """One statistic of a run. `statistic` is None for the run's own value."""

    run: Measurement
    statistic: str | None
    number: float

    @property
    def unit(self) -> str | None:
        return self.run.unit

    def amount_in(self, unit: str) -> Fraction:
        amount = convert(self.number, self.unit or "", unit)
        if amount is not None:
            return amount
        if self.unit is None:
            hint = f"Say which by ending the key with the file's unit, as in {self.run.name}@{unit}."
            raise NoReadingError(f"The file does not say in what unit {self.run.name} is.", hint)
        message = f"{self.run.name} is measured in {self.unit or 'ones'}, which is no amount of {unit or 'ones'}."
        raise NoReadingError(message, "Write it in a unit of the same kind.")


def split_unit(selector: str) -> tuple[str, str]:
    """A selector without its `@unit`, and that ending."""
    return (match[1], f"@{match[2]}") if (match := _WITH_UNIT.fullmatch(selector)) else (selector, "")


def read_all(artifacts: Artifacts, selector: str, unit: str | None = None) -> list[Reading]:
    """A reading of each run that `selector` names. Of a run's metrics, the one that converts to `unit` is read."""
    name, declared = split_unit(selector)
    runs, statistic = list(_runs(artifacts, name, whole=True)), None
    if not runs and (match := _WITH_STATISTIC.fullmatch(name)):
        runs, statistic = list(_runs(artifacts, match[1] or "", whole=False)), match[2]
    if not runs:
        raise _not_found(artifacts, name)
    return [_reading(_declared(run, declared[1:]), statistic, unit) for run in runs]


def read_one(artifacts: Artifacts, selector: str, unit: str | None = None) -> Reading:
    if VERSUS in selector:
        ours, _, peer = selector.partition(VERSUS)
        reading = read_one(artifacts, ours)
        name, declared = split_unit(peer)
        if reading.statistic and not _WITH_STATISTIC.fullmatch(name):
            peer = f"{name}.{reading.statistic}{declared}"
        ratio = float(advantage(reading, read_one(artifacts, peer)))
        return Reading(Measurement(selector, "x", [ratio]), None, ratio)
    first, *others = read_all(artifacts, selector, unit)
    if others:
        message = f"{selector or 'The link'} fits {len(others) + 1} benchmarks."
        raise NoReadingError(message, f"Name one in full, such as {first.run.name}.")
    return first


def advantage(ours: Reading, peer: Reading, higher_is_better: bool | None = None) -> Fraction:
    """How many times better `ours` is: 2 for half the time, or for twice the throughput."""
    if ours.run.higher_is_better is not None:
        higher_is_better = ours.run.higher_is_better
    if higher_is_better is None:
        hint = "Give its unit, as in key@ms, or set `better` to higher or lower."
        raise NoReadingError(f"Nothing says whether more or less of {ours.run.name} is better.", hint)
    mine, theirs = ours.amount_in(ours.unit or ""), peer.amount_in(ours.unit or "")
    if mine <= 0 or theirs <= 0:
        message = f"{ours.run.name} and {peer.run.name} have no ratio, for one is not above zero."
        raise NoReadingError(message, "Measure enough work to show.")
    return mine / theirs if higher_is_better else theirs / mine


def _runs(artifacts: Artifacts, name: str, whole: bool) -> Iterator[Measurement]:
    matches = name_matcher(name)
    if reports := [artifact.tests for artifact in artifacts.values() if artifact.tests is not None]:
        counts = count_tests([test for tests in reports for test in tests])
        yield from [Measurement(name, "", stated={"score": counts[name]})] if name in counts else []
    for path, artifact in artifacts.items():
        if artifact.measurements is not None:
            exact = [run for run in artifact.measurements if not name or run.name == name]
            yield from exact or (run for run in artifact.measurements if any(map(matches, (run.name, *run.aliases))))
        elif artifact.tests is None and (run := _by_key(path, artifact, name, whole)):
            yield run


def _by_key(path: str, artifact: Artifact, key: str, whole: bool) -> Measurement | None:
    try:
        run = keys.find(artifact.data, key)
    except MalformedError as failure:
        place = f"{path}:{failure.line}" if failure.line > 1 else path
        raise NoReadingError(f"{place} {failure.cause}.", "Mend the file, or name another key.") from None
    if run and whole and len(run.samples) > 1:
        raise NoReadingError(f"{key} holds {len(run.samples)} numbers.", f"Name a statistic, as in {key}.median.")
    if run and len(run.samples) == 1:
        # A lone number may be anything: it is not its own p99, nor one sample.
        return replace(run, samples=(), stated={"score": run.samples[0]})
    return run


def _declared(run: Measurement, unit: str) -> Measurement:
    if unit and run.unit is None:
        return replace(run, unit=unit)
    if unit and parse_unit(unit) != parse_unit(run.unit or ""):
        raise NoReadingError(f"The file gives {run.name} in {run.unit}, not in {unit}.", f"Remove @{unit}.")
    return run


def _reading(run: Measurement, statistic: str | None, unit: str | None) -> Reading:
    if run.failure:
        raise NoReadingError(f"{run.name} does not count: {run.failure}.", "Mend it, and run the benchmark again.")
    if unit is not None:
        fitting = (each for each in (run, *run.others) if parse_unit(each.unit or "").converts_to(parse_unit(unit)))
        metric = next(fitting, run)
        run = run if metric is run else replace(metric, name=run.name)
    number = None if run.failure else run.statistic(statistic) if statistic else run.value
    if number is None:
        message = f"The file gives no {statistic or 'result'} for {run.name}, and no samples to take it from."
        raise NoReadingError(message, "Save the samples with the results, or use a statistic that the file has.")
    return Reading(run, statistic, number)


def _not_found(artifacts: Artifacts, name: str) -> NoReadingError:
    from difflib import get_close_matches
    from itertools import islice

    known: list[str] = []
    for artifact in artifacts.values():
        known += [run.name for run in artifact.measurements or ()]
        known += islice(keys.names(artifact.data), 2000) if artifact.tests is None else count_tests([])
    near = get_close_matches(name, known, 1)
    hint = f"Did you mean {near[0]}?" if near else "`threadready evidence show FILE` lists what it holds."
    return NoReadingError(f"The evidence has nothing named {name}.", hint)
