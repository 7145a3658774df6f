from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from threadready.units import convert, find_quantities, parse_quantity, show


@pytest.mark.parametrize(
    ("number", "source", "target", "expected"),
    [
        (0.06, "second", "ms", 60),
        (1500, "ns/op", "µs", Fraction("1.5")),
        (2, "us", "nanoseconds", 2000),
        (1, "MiB", "kB", Fraction("1048.576")),
        (64, "B/op", "bytes", 64),
        (8, "Mbps", "MB/s", 1),
        (8, "Mb", "MB", 1),
        (2, "ops/ms", "events per second", 2000),
        (120, "requests/min", "rps", 2),
        (3, "queries/s", "qps", 3),
        (0.25, "", "rows", Fraction("0.25")),
        (1, "ms", "MB", None),
        (1, "ms", "ops/s", None),
        (1, "MB/s", "ops/s", None),
        (1, "events/s", "batches/s", None),
        (1, "allocs/op", "B/op", None),
        (1, "ms/MB", "ms", None),
        (1, "%", "x", None),
    ],
)
def test_conversion(number, source, target, expected):
    assert convert(number, source, target) == expected


@pytest.mark.parametrize(
    ("text", "figures"),
    [
        ("p99 < 60 ms and p50 under 15ms.", ["60 ms", "15ms"]),
        ("a 100 KiB cap, a 30-second wait, 1,200 ms", ["100 KiB", "30-second", "1,200 ms"]),
        ("10–20 ms, or 3 to 4 s", ["10 ms", "20 ms", "3 s", "4 s"]),
        ("2x, 3.5× and 99.9% of 1.2M events/s", ["2x", "3.5×", "99.9%", "1.2M events/s"]),
        ("at 5 million rows per second or 10k/s", ["5 million rows per second", "10k/s"]),
        ("-3 ms and 1e-3 s and .5 s", ["-3 ms", "1e-3 s", ".5 s"]),
        ("a 7 × 4 matrix, 7×4, 2x2, 0x10, version 1.x, 2.x, the 1990s, k8s, v1.2.3 s, §6 says", []),
        ("7 scenarios, 3 minor points, 4 stores, overhead_50ms", []),
    ],
)
def test_figures_in_prose(text, figures):
    assert [quantity.text for quantity in find_quantities(text) if quantity.has_unit] == figures


@pytest.mark.parametrize(
    ("written", "amount", "holds"),
    [
        ("0.85", "0.8517", True),
        ("0.850", "0.8517", False),
        ("0.9", "0.8517", True),
        ("0.8", "0.8517", False),
        ("400", "403", False),
        ("1.2M", "1249000", True),
        ("1.2M", "1251000", False),
        ("0", "0.4", False),
        ("0", "0", True),
    ],
)
def test_a_figure_holds_to_its_last_digit(written, amount, holds):
    assert parse_quantity(written).rounds(Fraction(amount)) is holds


def test_a_rough_figure_may_end_in_zeros():
    assert parse_quantity("400").rounds(Fraction(403), roughly=True)
    assert not parse_quantity("400").rounds(Fraction(460), roughly=True)


@settings(derandomize=True, max_examples=300)
@given(st.sampled_from(["1", "0.85", "1,200", "3.0k", "1.5e3", "12.000"]), st.floats(1e-9, 1e12))
def test_a_respelt_figure_holds(style, number):
    old = parse_quantity(style)
    assert parse_quantity(old.respelt(Fraction(number)) + style[old.end :]).rounds(Fraction(number))


def test_numbers_are_shown_in_a_unit_that_suits_them():
    shown = [show(8.4015e-06, "second"), show(396270, "byte"), show(3376238873.1, "ops/s"), show(0.99996, "ms")]
    assert shown == ["8.40 µs", "396 kB", "3.38G ops/s", "1,000 µs"]
