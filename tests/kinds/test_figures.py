import shutil

import pytest
from artifact_files import Project, pyperf

SOURCES = {
    "spec.md": "# Spec\n\nBlobs capped at **100** KiB. Overhead: `p99 < 60ms`, 1.4 s at worst,\nat 1.2M events/s.\n",
    "baseline.toml": "[medians_ms]\noverhead = 0.8517\n",
}
NEED = "kind: figures, sources: [spec.md, baseline.toml]"


def project(workspace, implementation, text, settings=""):
    implementation.write(SOURCES)
    return Project(
        workspace, implementation, f"{NEED}, {settings}", {"evidence/a.json": pyperf(a=[0.007])}, text
    ).record()


def test_figures_that_stand_in_a_source_or_link_to_evidence(workspace, implementation):
    text = (
        "Up to 100 KiB (102,400 bytes), within 0.06 s or `60 ms`, at 1,200,000 events per second.\n\n"
        "## 2 Days ahead\n\n| a |\n|---|\n| 0.85 ms and [7 ms](../evidence/a.json#a) |\n\n"
        "Seven rules, 3 stores, 64-bit keys, version 1.x.\n\n```\nsleep 99s\n```\n"
    )
    made = project(workspace, implementation, text)
    assert made.faults() == []
    shutil.rmtree(implementation.path)
    assert made.rules() == ["repository-missing"]
    assert "capped" not in workspace.read("checklist/p.lock")


def test_figures_that_do_not(workspace, implementation):
    wrong = ["100 KB", "100 MiB", "60 s", "6 ms", "1 s", "0.86 ms", "1.2M batches/s", "2x"]
    text = f"{', '.join(wrong)}, [8 ms](https://example.org/a.json#a) and [the 9 ms tier](../evidence/a.json)."
    faults = project(workspace, implementation, text).faults()
    assert [fault.partition("“")[2].partition("”")[0] for fault in faults] == [*wrong, "8 ms", "9 ms"]


def test_a_wrong_link_blocks_the_box_though_a_source_has_the_number(workspace, implementation):
    project(workspace, implementation, "[60 ms](../evidence/a.json#a)")
    assert [box.state for box in workspace.report().boxes] == ["blocked"]


@pytest.mark.parametrize(
    ("settings", "rules"),
    [
        ("", ["figure-unsourced"]),
        ("section: Limits", []),
        ("waive: {figure: 3 days, reason: The list's custom.}", []),
        ("section: Asks", ["nothing-to-judge"]),
        ("section: Gone", ["nothing-to-judge"]),
    ],
)
def test_sections_and_waivers(workspace, implementation, settings, rules):
    text = "Wait 72 hours.\n\n## Limits\n\n100 KiB.\n\n## Asks\n\nA sponsor."
    assert project(workspace, implementation, text, settings).rules() == rules


def test_a_changed_source_is_drift_and_a_respelt_one_is_not(workspace, implementation):
    made = project(workspace, implementation, "100 KiB.")
    implementation.edit("spec.md", "60ms", "60 ms")
    implementation.commit()
    assert "drift" not in made.rules()
    implementation.edit("spec.md", "100", "200")
    implementation.commit()
    assert "drift" in made.rules()
    assert "figure-unsourced" in made.pin().rules()
