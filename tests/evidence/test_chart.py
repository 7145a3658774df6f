import pytest
from artifact_files import hyperfine, jmh, pyperf, read
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from threadready.artifacts.model import Measurement
from threadready.evidence.chart import draw_chart
from threadready.evidence.runs import rows_of


def drawn(*contents):
    runs = [(f"{index}.json", run) for index, content in enumerate(contents) for run in read(content).measurements]
    return etree.fromstring(draw_chart("Speed", rows_of(runs)))


def bars(chart):
    return [float(bar.get("width")) for bar in chart.iterfind("{*}rect[@class='bar']")]


def words(chart):
    return [text.text for text in chart.iterfind("{*}text")]


def test_bars_start_at_zero_and_share_a_unit():
    short, long = bars(drawn(pyperf(a=[0.001]), [jmh("avgt", "us/op", score=4000)]))
    assert long == pytest.approx(4 * short, rel=0.01)


def test_every_run_is_shown_and_a_failed_one_has_no_bar():
    chart = drawn(hyperfine(works=([1, 2, 3], 0), broken=([0.1], 1)), hyperfine(works=([5], 0)))
    assert len(bars(chart)) == 2
    assert {"works (0.json)", "works (1.json)", "2 s (1 to 3 s, n = 3)", "broken", "failed"} <= set(words(chart))


def test_each_direction_has_its_own_panel():
    assert {"Lower is better. Bars are medians.", "Higher is better."} <= set(words(drawn(pyperf(a=[1]), [jmh()])))


@settings(derandomize=True, max_examples=200)
@given(st.text(min_size=1, max_size=200), st.lists(st.floats(), min_size=1, max_size=4))
def test_any_name_stays_text_and_any_bar_stays_inside(name, samples):
    chart = etree.fromstring(draw_chart(name, rows_of([("a", Measurement(f"<script>{name}", "ms", samples))])))
    assert {etree.QName(node).localname for node in chart} <= {"title", "desc", "style", "rect", "text", "path"}
    assert all(0 < width <= 680 for width in bars(chart))
