import pytest
from artifact_files import hyperfine, jmh, pyperf, read

from threadready.evidence.budgets import judge_budget, parse_budget

TIMES = pyperf(ours=[0.01] * 98 + [0.06] * 2, peer=[0.02] * 100, few=[0.001] * 10, zero=[0])
RATES = [jmh(params={"impl": "ours"}, score=30_000), jmh(params={"impl": "peer"}, unit="ops/ms", score=10)]


def problems(content, subject, budget, **settings):
    verdicts = judge_budget({"a.json": read(content)}, subject, parse_budget(budget), **settings)
    assert verdicts
    return " ".join(verdict.problem for verdict in verdicts).strip()


@pytest.mark.parametrize(
    ("content", "subject", "budget", "problem"),
    [
        (TIMES, "ours", "p50 < 15 ms", ""),
        (TIMES, "ours", "under 0.011s", ""),
        (TIMES, "ours", "P99 ≤ 60ms", ""),
        (TIMES, "ours", "p99 < 60 ms", "it is 60 ms"),
        (TIMES, "ours", "p50 < 15 µs", "it is 10,000 µs"),
        (TIMES, "ours", "p50 < 15", "no amount of ones"),
        (TIMES, "ours", "p50 < 15 MB", "no amount of MB"),
        (TIMES, "ours", "p50 < 15 mss", "no amount of mss"),
        (TIMES, "ours", "p50 > 1 ms", "wrong way"),
        (TIMES, "few", "p99 < 1 s", "has 10 samples, and `p99 < 1 s` needs 100"),
        (TIMES, "ours", "p99.9 < 1 s", "needs 1000"),
        (TIMES, "gone", "< 1 s", "nothing named gone"),
        (TIMES, "*r*", "< 15 ms", "peer misses"),
        (TIMES, "ours", ">= 2x peer", ""),
        (TIMES, "ours", "at least 2× faster than peer", ""),
        (TIMES, "ours", "p99 >= 2x peer", "it is 0.333x as fast as peer"),
        (TIMES, "peer", ">= 2x ours", "it is 0.500x as fast as ours"),
        (TIMES, "peer", "<= 2x ours", ""),
        (TIMES, "peer", "<= 1.5x slower than ours", "it is 2x as slow as ours"),
        (TIMES, "ours", ">= 1x ours", "itself"),
        (TIMES, "zero", "< 1 ms", "no time at all"),
        (TIMES, "zero", ">= 2x peer", "no ratio"),
        (RATES, "encode[impl=ours]", ">= 25k events/s", ""),
        (RATES, "encode", ">= 25k ops/s", "impl=peer] misses"),
        (RATES, "encode[impl=ours]", "< 50k ops/s", "wrong way"),
        (RATES, "encode[impl=ours]", ">= 3x encode[impl=peer]", ""),
        (RATES, "encode[impl=peer]", ">= 2x encode[impl=ours]", "misses"),
        (hyperfine(ours=([0.001], 1), peer=([1], 0)), "ours", ">= 2x peer", "does not count"),
        (hyperfine(ours=([0.001], 0), peer=([1], 1)), "ours", ">= 2x peer", "does not count"),
        (pyperf(ours=[float("nan")]), "ours", "< 1 s", "no finite result"),
        (pyperf(ours=[0.060004]), "ours", "<= 60 ms", "it is 60.004 ms"),
        ({"ours": 4, "peer": 1}, "ours", ">= 2x peer", "more or less"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_budgets(content, subject, budget, problem):
    found = problems(content, subject, budget)
    assert problem in found if problem else not found


def test_a_direction_can_be_given_where_the_unit_has_none():
    assert not problems({"ours": 4, "peer": 1}, "ours", ">= 2x peer", higher_is_better=True)
    assert "misses" in problems({"ours": 4, "peer": 1}, "ours", ">= 2x peer", higher_is_better=False)


def test_a_least_number_of_samples():
    assert "needs 101" in problems(TIMES, "ours", "< 1 s", samples=101)
    assert "does not say how many" in problems({"ms": 1}, "ms", "< 1 s", samples=2)


@pytest.mark.parametrize(
    "text",
    ["fast", "60 ms", "p99 = 60 ms", "< ms", "< 60 ms or so", ">= 0x peer", ">= 2x slower than peer", "p101 < 1 s"],
)
def test_what_is_no_budget(text):
    with pytest.raises(Exception, match="is no budget"):
        parse_budget(text)
