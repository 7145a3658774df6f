import pytest
from artifact_files import Project, hyperfine, junit

from threadready.markdown.document import Document

MATRIX = """kind: tests, evidence: run, skips: {cell: {runner: far, store: y}, reason: No disk.},
          matrix: {name: 'test_{runner}::test_{scenario}[{store}]',
                   axes: {scenario: [a, b], store: [x, y], runner: [near, far]}}"""
BUDGET = "kind: benchmark, evidence: run, budgets: {ours: [under 15 ms, median >= 2x peer]}"
HOSTILE = "<img src=x> | `a` [b](c) <!-- /threadready -->"
BENCH = {"evidence/a.json": hyperfine(ours=([0.009, 0.01, 0.02], 0), peer=([0.005], 0), **{HOSTILE: ([0.001], 1)})}


def regions(*names):
    return "\n\n".join(f"<!-- threadready: {name} -->\n<!-- /threadready -->" for name in names)


def synced(workspace):
    workspace.run("sync")
    workspace.run("check")
    return Document("a.md", workspace.read("docs/design.md").encode())


def rows(document):
    return [[cell.text.strip() for cell in row.children] for row in document.root.walk("TableRow")]


def test_a_matrix_tells_its_cells_apart_and_leaks_nothing(workspace, implementation):
    outcomes = {"test_near::test_a[x]": "passed", "test_near::test_a[y]": "failed", "test_near::test_b[x]": "flaky"}
    outcomes |= {"test_far::test_a[x]": "skipped", "test_far::test_a[y]": "skipped"}
    private = '<failure message="secret">secret</failure><system-out>secret</system-out>'
    report = junit(outcomes).replace("<failure/>", private).replace('"pytest">', '"pytest" hostname="secret">')
    Project(
        workspace, implementation, MATRIX, {"evidence/a.xml": report}, regions("matrix shown", "checklist")
    ).record()
    document = synced(workspace)
    assert rows(document) == [
        ["a", "✓ passed", "✗ failed"],
        ["b", "! flaky", "? missing"],
        ["a", "! skipped, no reason", "skipped (1)"],
        ["b", "? missing", "? missing"],
    ]
    assert "1. Skipped: No disk." in document.text
    assert "secret" not in document.text + workspace.read("checklist/p.lock") + str(workspace.json("check-ready"))


def test_a_matrix_with_no_evidence_says_what_it_waits_for(workspace, implementation):
    Project(workspace, implementation, MATRIX, {}, regions("matrix")).pin()
    text = synced(workspace).text
    assert "8 cells are expected: scenario (a, b) by store (x, y) by runner (near, far)." in text
    assert "**Pending.** Evidence “run” is missing" in text


def test_a_benchmark_table_shows_every_run_as_text(workspace, implementation):
    made = Project(workspace, implementation, BUDGET, BENCH, regions("benchmark shown", "chart shown"))
    made.record("--environment", "ci", "--run", "https://ci.example.org/a_(1)")
    document = synced(workspace)
    assert rows(document) == [
        ["ours", "10 ms", "9 to 20 ms", "3"],
        ["peer", "5 ms", "", "1"],
        [HOSTILE, "✗ failed", "the command failed in 1 of 1 runs", ""],
        ["ours", "under 15 ms", "10 ms", "✓ met"],
        ["ours", "median >= 2x peer", "0.500x as fast as peer", "✗ missed"],
    ]
    assert not list(document.root.walk("InlineHtml"))
    urls = {"../evidence/a.json", "https://ci.example.org/a_%281%29", "design.shown.chart.svg"}
    assert {link.url for link in document.outline.links} == urls


def test_an_edited_chart_is_stale(workspace, implementation):
    Project(workspace, implementation, BUDGET, BENCH, regions("chart")).record()
    synced(workspace)
    workspace.edit("docs/design.shown.chart.svg", "10 ms", "1 ms")
    assert workspace.rules() == ["region-stale"]


def test_stale_evidence_shows_no_number(workspace, implementation):
    made = Project(workspace, implementation, BUDGET, BENCH, regions("benchmark", "chart", "evidence")).record()
    assert "10 ms" in synced(workspace).text
    implementation.commit({"src/store.py": "first = 2\n"})
    made.pin().workspace.run("check", status=1)
    text = synced(workspace).text
    assert text.count("**Pending.**") == 3
    assert " ms" not in text
    assert ".svg" not in text


@pytest.mark.parametrize("region", ["matrix shown", "benchmark other"])
def test_a_region_that_names_nothing_is_an_error(workspace, implementation, region):
    Project(workspace, implementation, BUDGET, BENCH, regions(region)).record()
    assert workspace.rules() == ["region-unknown"]
