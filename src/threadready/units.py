"""Quantities as people write them: their units, conversion and precision."""

import re
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from functools import cache
from typing import NamedTuple

TIME, SIZE, PERCENT, RATIO, COUNT = "time", "size", "percent", "ratio", "count"


class Unit(NamedTuple):
    """`scale` is its size in seconds, bytes or ones. `noun` is what a count counts, where it says."""

    dimension: str
    scale: Fraction = Fraction(1)
    is_rate: bool = False
    noun: str = ""

    @property
    def is_count(self) -> bool:
        return self.dimension == COUNT and not self.is_rate

    @property
    def higher_is_better(self) -> bool | None:
        if self.is_rate:
            return True
        return False if self.dimension in (TIME, SIZE) else None

    def converts_to(self, other: "Unit") -> bool:
        same_noun = self.noun == other.noun or not self.noun or not other.noun
        return same_noun and (self.dimension, self.is_rate) == (other.dimension, other.is_rate)


_SECONDS = {
    "ps picosecond": "1e-12",
    "ns nsec nanosecond": "1e-9",
    "µs μs us usec microsecond": "1e-6",
    "ms msec millis millisecond": "1e-3",
    "s sec second": "1",
    "min minute": "60",
    "h hr hrs hour": "3600",
    "day": "86400",
    "week": "604800",
}
_BYTES = {
    "bit": "1/8",
    "Kb kbit": "125",
    "Mb mbit": "125e3",
    "Gb gbit": "125e6",
    "B byte": "1",
    "kB kb kilobyte": "1e3",
    "MB mb megabyte": "1e6",
    "GB gb gigabyte": "1e9",
    "TB tb terabyte": "1e12",
    **{f"{prefix}ib": str(1024**power) for power, prefix in enumerate("kmgt", 1)},
}
_ONES = {PERCENT: {"% percent pct": "1/100", "fraction": "1"}, RATIO: {"x × speedup": "1"}}
_SIMPLE = {
    name: Unit(dimension, scale)
    for dimension, table in {TIME: _SECONDS, SIZE: _BYTES, **_ONES}.items()
    for names, size in table.items()
    for scale in [Fraction(size)]
    for name in names.split()
}
_ABBREVIATED = {"rps": "requests/s", "qps": "queries/s", "tps": "transactions/s", "hz": "ops/s", "iops": "ops/s"}
_ABBREVIATED |= {f"{prefix}bps": f"{prefix}bit/s" for prefix in "kmg"}
_ANY_NOUN = ("", "op", "operation", "item", "iteration", "integer", "count")
_MULTIPLES = {"k": 3, "K": 3, "M": 6, "G": 9, "thousand": 3, "million": 6, "billion": 9}


def _simple(word: str) -> Unit:
    folded = word.lower()
    singular = re.sub("ies$", "y", folded).removesuffix("s") if len(folded) > 3 or folded == "ops" else folded
    known = _SIMPLE.get(word) or _SIMPLE.get(folded) or _SIMPLE.get(singular)
    return known or Unit(COUNT, noun="" if singular in _ANY_NOUN else singular)


@cache
def parse_unit(text: str) -> Unit:
    """Any word is a unit: an unknown one counts things. A cost for each thing, as in `ns/op`, is the cost itself."""
    above, *below = re.split(r"\s*/\s*|[\s_]per[\s_]", _ABBREVIATED.get(text.lower(), text).strip(), maxsplit=1)
    unit = _simple(above)
    if not below or (per := _simple(below[0])).dimension == COUNT:
        return unit
    if per.dimension == TIME:
        return unit._replace(scale=unit.scale / per.scale, is_rate=True)
    return Unit(f"{unit.dimension}/{per.dimension}", unit.scale / per.scale, noun=unit.noun)


def exact(number: float) -> Fraction:
    """The number as its file spells it, so that 0.06 s is 60 ms and not a hair less."""
    return Fraction(repr(number))


def convert(number: float, source: str, target: str) -> Fraction | None:
    """`number` of `source` in `target`, or None where they measure different things."""
    old, new = parse_unit(source), parse_unit(target)
    return exact(number) * old.scale / new.scale if old.converts_to(new) else None


class Quantity(NamedTuple):
    """A number in a text. `start` and `end` bound its digits; `power` is 6 for the M of "1.2M"."""

    digits: str
    power: int
    unit: str
    text: str
    start: int
    end: int

    @property
    def _decimal(self) -> Decimal:
        return Decimal(re.sub(r"[,\s]", "", self.digits).replace("−", "-"))

    @property
    def amount(self) -> Fraction:
        return Fraction(self._decimal.scaleb(self.power))

    @property
    def has_unit(self) -> bool:
        return not parse_unit(self.unit).is_count

    def equals(self, other: "Quantity") -> bool:
        mine, theirs = parse_unit(self.unit), parse_unit(other.unit)
        return mine.converts_to(theirs) and self.amount * mine.scale == other.amount * theirs.scale

    def rounds(self, amount: Fraction, roughly: bool = False) -> bool:
        """Whether this is `amount` to the last digit written. Said `roughly`, the zeros that end 400 do not count."""
        written = self._decimal.normalize() if roughly and "." not in self.digits else self._decimal
        step = Fraction(10) ** (int(written.as_tuple().exponent) + self.power)
        return abs(amount - self.amount) * 2 <= step and (self.amount == 0) == (amount == 0)

    def respelt(self, amount: Fraction) -> str:
        """The digits for `amount` in this one's style, with more decimals only where it would round to zero."""
        number = float(amount / 10**self.power)
        mantissa, scientific, _ = self.digits.lower().partition("e")
        decimals = len(mantissa.partition(".")[2])
        text = f"{number:{',' if ',' in self.digits else ''}.{decimals}{'e' if scientific else 'f'}}"
        return text if float(text.replace(",", "")) else spell(number, 2)


_NUMBER = r"(?:\d{1,3}(?:[,\u202f\u2009\u00a0]\d{3}){1,9}(?!\d)|\d{1,30})(?:\.\d{1,30})?|\.\d{1,30}"
_WORD = r"[^\W\d_]{1,30}"
_QUANTITY = re.compile(
    rf"(?<![\w.§#])(?<!\d,)(?P<digits>(?:(?<![^\s(])[-−])?(?:{_NUMBER})(?:[eE][-+]?\d{{1,2}}(?!\d))?)(?![.,]?\d|\.x)"
    r"(?P<multiple>[kKMG](?=\s|/|$|[.,;)])|\s(?:thousand|million|billion)\b)?"
    rf"(?:[\s-]?(?P<unit>%|[x×](?!\w|\s\d)|(?![x×]\s\d)(?:{_WORD}|(?=/))(?:(?:/|\sper\s){_WORD})?(?!\w)))?(?!\w|(?<=\d)×\d)"
)
_RANGE = re.compile(r"\s?(?:[-–]|to|±)\s?")
_BETWEEN = re.compile(r" and ")
_COMPARED = re.compile(r" (?:as \w+ as|more|less|(?:fast|slow|quick|small|larg|bigg|high|low|cheap|few)er)\b")
_NO_FIGURE = re.compile(r"(?:19|20)\d0s|\d+-bit")


def find_quantities(text: str) -> Iterator[Quantity]:
    """Each number in `text`, with the word after it as its unit. Both ends of "10–20 ms" get the unit."""
    matches = [match for match in _QUANTITY.finditer(text) if not _NO_FIGURE.fullmatch(match[0])]
    for match, following in zip(matches, [*matches[1:], None], strict=False):
        unit, shown = match["unit"] or "", match[0]
        joint = _BETWEEN if text.endswith(("between ", "Between "), 0, match.start()) else _RANGE
        if following and following["unit"] and joint.fullmatch(text, match.end("digits"), following.start()):
            unit, shown = following["unit"], f"{match['digits']} {following['unit']}"
        elif unit == "times" and _COMPARED.match(text, match.end()):
            unit = "x"
        power = _MULTIPLES.get((match["multiple"] or "").strip(), 0)
        yield Quantity(match["digits"], power, unit, shown, *match.span("digits"))


def parse_quantity(text: str) -> Quantity | None:
    """The quantity that is all of `text`."""
    found = next(find_quantities(text), None)
    return found if found and found.text == text.strip() else None


def spell(number: float, significant: int = 3) -> str:
    """`number` with no exponent, to that many significant digits and never short of its whole part."""
    if number == int(number):
        return f"{int(number):,}"
    magnitude = Decimal(f"{number:.{significant - 1}e}").adjusted()
    return f"{number:,.{max(0, significant - 1 - magnitude)}f}"


def spell_briefly(number: float) -> str:
    """As `spell`, with 3.38G for 3,376,238,873."""
    size, suffix = next((step for step in ((1e9, "G"), (1e6, "M")) if abs(number) >= step[0]), (1, ""))
    return spell(number / size) + suffix


def with_unit(digits: str, unit: str) -> str:
    return f"{digits}{'' if unit in ('%', 'x', '×', '') else ' '}{unit}"


_LADDERS = (("s", "ms", "µs", "ns"), ("GB", "MB", "kB", "B"))


def readable_unit(number: float, unit: str) -> str:
    """The unit in which a time or a size has the fewest digits. Other units stay."""
    for ladder in _LADDERS:
        if parse_unit(unit).converts_to(parse_unit(ladder[0])):
            return next((step for step in ladder if (convert(abs(number), unit, step) or 0) >= 1), ladder[-1])
    return unit


def show(number: float, unit: str, target: str | None = None) -> str:
    """`number` of `unit` for a reader, in `target` or else in the unit that suits it."""
    target = readable_unit(number, unit) if target is None else target
    amount = convert(number, unit, target)
    if amount is None:
        return show(number, unit)
    return with_unit(spell_briefly(float(amount)), target)
