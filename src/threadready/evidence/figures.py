"""Figures that link to an artifact: finding them, judging them, and writing them afresh."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from itertools import accumulate
from typing import NamedTuple

from threadready.evidence.budgets import BOUND, COMPARE, sign_of
from threadready.evidence.readings import Artifacts, NoReadingError, read_one
from threadready.markdown.document import Document
from threadready.markdown.escape import escape
from threadready.markdown.passages import Passage, Run
from threadready.markdown.tree import Node
from threadready.units import Quantity, exact, find_quantities, parse_unit, readable_unit, spell, with_unit

_PENDING = re.compile(r"pending(?: \(([^()]+)\))?", re.I)
_QUALIFIER = re.compile(
    rf"(?<![^\W_])(?:({BOUND}|exceed(?:s|ed|ing)?)|(~|≈|about|around|roughly|approximately))\s?$", re.I
)
_NEGATION = re.compile(r"(?:\b(?:not|never|no|cannot)|n['’]t)(?: \w+){0,3} $", re.I)
_OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}


class Figure(NamedTuple):
    """A link to an artifact. `quantities` are the numbers in its text: one, or none where it is pending."""

    document: Document
    path: str
    selector: str
    text: str
    runs: list[Run]
    quantities: list[Quantity]
    sign: str | None = None
    roughly: bool = False

    @property
    def start(self) -> int:
        return self.runs[0].start

    @property
    def is_pending(self) -> bool:
        return not self.quantities

    @property
    def unit(self) -> str | None:
        if self.quantities:
            return self.quantities[0].unit
        return match[1] if (match := _PENDING.fullmatch(self.text)) else None


class Edit(NamedTuple):
    start: int
    end: int
    text: str


def find_figures(
    document: Document, targets: Mapping[str, tuple[str, str]], is_evidence: Callable[[str], bool]
) -> list[Figure]:
    """`targets` gives the path and the fragment of each link that may name an artifact."""
    passages = document.written_passages if targets else []
    return [figure for passage in passages for figure in _figures_in(document, passage, targets, is_evidence)]


def _figures_in(
    document: Document, passage: Passage, targets: Mapping[str, tuple[str, str]], is_evidence: Callable[[str], bool]
) -> Iterator[Figure]:
    links: dict[Node, list[int]] = {}
    for index, run in enumerate(passage.runs):
        if run.link and run.link.value["dest_url"] in targets:
            links.setdefault(run.link, []).append(index)
    starts = [0, *accumulate(len(run.text) for run in passage.runs)] if links else []
    everywhere = list(find_quantities(passage.text)) if links else []
    for link, own in links.items():
        start, end = starts[own[0]], starts[own[-1] + 1]
        path, selector = targets[link.value["dest_url"]]
        first, last = (bisect_left(everywhere, bound, key=lambda number: number.start) for bound in (start, end))
        numbers = everywhere[first:last]
        inner = [number._replace(start=number.start - start, end=number.end - start) for number in numbers]
        figure = Figure(document, path, selector, passage.text[start:end], passage.runs[own[0] : own[-1] + 1], inner)
        if numbers:
            figure = _qualified(figure, passage.text[max(0, numbers[0].start - 60) : numbers[0].start])
        if _claims_a_number(figure, is_evidence(path)):
            yield figure


def _qualified(figure: Figure, before: str) -> Figure:
    """With the bound that the words before it give. "Never takes more than" is "at most"."""
    if not (qualifier := _QUALIFIER.search(before)) or qualifier[2]:
        return figure._replace(roughly=bool(qualifier))
    sign = ">" if qualifier[1].lower().startswith("exceed") else sign_of(qualifier[1])
    return figure._replace(sign=_OPPOSITE[sign] if _NEGATION.search(before, 0, qualifier.start()) else sign)


def _claims_a_number(figure: Figure, is_evidence: bool) -> bool:
    """`[the 50 ms tier](bench.json)` and `[OpenAPI 3](api.yml#paths)` are ordinary links."""
    if figure.is_pending:
        return bool(_PENDING.fullmatch(figure.text))
    first = figure.quantities[0]
    leads = not _QUALIFIER.sub("", figure.text[: first.start]).strip()
    if figure.selector:
        return is_evidence or leads or any(number.has_unit for number in figure.quantities)
    return leads and first.has_unit and len(figure.text) - first.start <= len(first.text)


class Measured(NamedTuple):
    """What the artifact gives for a figure, in the figure's unit."""

    amount: Fraction
    unit: str
    is_unit_assumed: bool


def measure(figure: Figure, artifacts: Artifacts) -> Measured:
    if len(figure.quantities) > 1:
        raise NoReadingError(f'The link "{figure.text}" holds several numbers.', "Give each figure a link of its own.")
    reading = read_one(artifacts, figure.selector, figure.unit)
    unit = readable_unit(reading.number, reading.unit or "") if figure.unit is None else figure.unit
    if reading.unit is None and not parse_unit(unit).is_count:
        return Measured(exact(reading.number), unit, True)
    return Measured(reading.amount_in(unit), unit, False)


def holds(figure: Figure, measured: Measured) -> bool:
    [quantity] = figure.quantities
    if figure.sign is None:
        return quantity.rounds(measured.amount, figure.roughly)
    # "Over 1,000 runs" may mean across them.
    is_the_count = not quantity.has_unit and measured.amount == quantity.amount
    return is_the_count or COMPARE[figure.sign](measured.amount, quantity.amount)


def refreshed(figure: Figure, measured: Measured) -> Edit | None:
    """The edit that makes a figure true. A bound is a person's claim, and stays."""
    if measured.is_unit_assumed:
        return None
    if figure.is_pending:
        return _whole_text(figure, with_unit(spell(float(measured.amount)), measured.unit))
    if figure.sign or holds(figure, measured):
        return None
    [quantity] = figure.quantities
    index = quantity.start
    for run in figure.runs:
        if index < len(run.text):
            digits = quantity.digits.encode()
            at = figure.document.data.find(digits, run.start + len(run.text[:index].encode()), run.end)
            return Edit(at, at + len(digits), quantity.respelt(measured.amount)) if at >= 0 else None
        index -= len(run.text)
    return None


def made_pending(figure: Figure) -> Edit | None:
    """The edit that takes a number out where the link holds nothing else."""
    if len(figure.quantities) != 1 or figure.sign or figure.text != figure.quantities[0].text:
        return None
    return _whole_text(figure, f"pending ({figure.unit})" if figure.unit else "pending")


def _whole_text(figure: Figure, text: str) -> Edit | None:
    start, end = figure.start, figure.runs[-1].end
    # Markup inside the text, such as a bold number before a plain unit, is not ours to cut in half.
    if "".join(figure.document.source(run.start, run.end) for run in figure.runs) != figure.document.source(start, end):
        return None
    return Edit(start, end, escape(text))
