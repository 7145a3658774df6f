import pytest
from artifact_files import hyperfine, junit, pyperf

from threadready.evidence.shelf import Shelf
from threadready.markdown.document import Document
from threadready.rules.figures import figure_edits, figure_findings

FILES = {
    "e/bench.json": pyperf(ours=[0.0008517], peer=[0.0102], tiny=[0.0000004], slow=[1.2345]),
    "e/failed.json": hyperfine(ours=([0.001], 1)),
    "e/plain.json": '{"overhead": {"p50": 0.8517}, "rows": 403}',
    "e/tests.xml": junit({"a": "passed", "b": "failed"}),
    "e/cut.json": '{"a": ',
}


@pytest.fixture(scope="module")
def shelf(tmp_path_factory):
    root = tmp_path_factory.mktemp("figures")
    (root / "e").mkdir()
    for name, content in FILES.items():
        (root / name).write_text(content)
    return Shelf(root, {"run": ("e/*",)})


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("[0.85 ms](e/bench.json#ours.p50)", None),
        ("[852 µs](e/bench.json#ours), [**0.9** ms](./e/bench.json#ours), [0.85](e/bench.json#ours) ms", None),
        ("[`0.85 ms`][a]\n\n[a]: e/bench.json#ours", None),
        ("[12x](e/bench.json#ours:vs:peer), [1 test](e/tests.xml#passed)", None),
        ("under [1 ms](e/bench.json#ours), [< 15 ms](e/bench.json#ours), [~400 rows](e/plain.json#rows)", None),
        ("over [403 rows](e/plain.json#rows), [0.85 ms](e/plain.json#overhead.p50@ms)", None),
        ("[the results](e/bench.json#ours), [the 50 ms tier](e/bench.json), [9 ms](e/bench.json#L3)", None),
        ("[OpenAPI 3](api.yml#paths) and `[9 ms](e/bench.json#ours)`", None),
        ("[0.86 ms](e/bench.json#ours)", "figure-differs"),
        ("[0.850 ms](e/bench.json#ours)", "figure-differs"),
        ("[0.85 s](e/bench.json#ours)", "figure-differs"),
        ("[0.85](e/bench.json#ours) s", "figure-differs"),
        ("[0 ms](e/bench.json#tiny)", "figure-differs"),
        ("under [10 ms](e/bench.json#peer)", "figure-differs"),
        ("[12x](e/bench.json#peer:vs:ours)", "figure-differs"),
        ("[400 rows](e/plain.json#rows)", "figure-differs"),
        ("[0.85 MB](e/bench.json#ours)", "figure-unmeasured"),
        ("[0.85 ms](e/bench.json#our)", "figure-unmeasured"),
        ("[0.85 ms](e/bench.json)", "figure-unmeasured"),
        ("[0.85 ms of 9 ms](e/bench.json#ours)", "figure-unmeasured"),
        ("[1 ms](e/failed.json#ours)", "figure-unmeasured"),
        ("[1 ms](e/cut.json#a)", "figure-unmeasured"),
        ("[1 ms](e/gone.json#a)", "figure-unmeasured"),
        ("[0.85 ms](e/plain.json#overhead.p50)", "figure-unit"),
        ("[pending (ms)](e/gone.json#a)", "figure-pending"),
        ("[pending (ms)](e/bench.json#ours)", "figure-differs"),
    ],
)
def test_findings(shelf, text, rule):
    assert [found.rule for found in figure_findings(Document("a.md", text.encode()), shelf)] == [rule] * bool(rule)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("é [0.70 ms](e/bench.json#ours) é", "é [0.85 ms](e/bench.json#ours) é"),
        ("[p50 of **50**\r\nms](e/bench.json#peer)", "[p50 of **10**\r\nms](e/bench.json#peer)"),
        ("[`9.0ms`](e/bench.json#peer)", "[`10.2ms`](e/bench.json#peer)"),
        ("[9,000 ms](e/bench.json#slow)", "[1,234 ms](e/bench.json#slow)"),
        ("[0.5 ms](e/bench.json#tiny)", "[0.00040 ms](e/bench.json#tiny)"),
        ("[pending (ms)](e/bench.json#ours)", "[0.852 ms](e/bench.json#ours)"),
        ("[pending](e/bench.json#ours)", "[852 µs](e/bench.json#ours)"),
        ("[pending](e/bench.json#ours:vs:peer)", "[12.0x](e/bench.json#ours:vs:peer)"),
        ("[0.85 ms](e/gone.json#a)", "[pending (ms)](e/gone.json#a)"),
        ("[**0.85** ms](e/gone.json#a)", None),
        ("[0.85 ms](elsewhere.json#a)", None),
        ("under [5 ms](e/bench.json#peer)", None),
        ("[9 ms](e/failed.json#ours)", None),
        ("[852 µs](e/plain.json#overhead.p50)", None),
    ],
)
def test_what_sync_writes(shelf, before, after):
    data = bytearray(before.encode())
    for start, end, text in figure_edits(Document("a.md", bytes(data)), shelf):
        data[start:end] = text.encode()
    assert data.decode() == (after or before)
    assert not list(figure_edits(Document("a.md", bytes(data)), shelf))
