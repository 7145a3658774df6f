import re
from pathlib import Path
from urllib.parse import unquote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from threadready.findings import Finding
from threadready.markdown.document import Document
from threadready.report import github

COMMAND = re.compile(r"::(error|warning) file=([^:,]*),line=(\d+),title=([^:,]*)::(.*)")
FILES = {
    "review/a,b.md": "# \\<img src=x> Tiers\n\n[gone](gone.md)\n",
    "review/checklist/one.yml": "design: a,b.md\nboxes:\n  read: {title: '[Read](x) <b>', needs: {kind: signoff}}\n",
}
TEXT = st.lists(
    st.sampled_from(["\n", "\r", "::stop-commands::x", "##[error]", "%0A", ",", "`", "``", "\\", "<b>", "![a](b)", " "])
)


@pytest.fixture
def summary(tmp_path, monkeypatch):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path / "summary.md"))
    return tmp_path / "summary.md"


def annotated(workspace, *arguments, status):
    lines = workspace.run(*arguments, "--format", "github", status=status).stdout.splitlines()
    return [(match[1], unquote(match[2]), int(match[3])) for match in map(COMMAND.fullmatch, lines)]


def test_paths_start_at_the_top_of_the_repository(workspace):
    workspace.commit(FILES)
    expected = [("error", "review/a,b.md", 3)]
    assert annotated(workspace, "-C", "review", "check", status=1) == expected
    assert annotated(workspace, "-C", "review/checklist", "check", status=1) == expected
    assert annotated(workspace, "-C", "review", "check", "a,b.md", status=1) == expected
    assert ("error", "review/checklist/one.yml", 3) in annotated(workspace, "-C", "review", "check-ready", status=1)


def test_bad_input_is_annotated_and_summed_up(workspace, summary):
    workspace.commit(FILES | {"review/checklist/one.yml": "design: a,b.md\nboxs: {}\n"})
    found = annotated(workspace, "-C", "review/checklist", "check", status=2)
    assert found == [("error", "review/checklist/one.yml", 2)]
    assert "Did you mean `boxes`?" in summary.read_text("utf-8")


def test_the_summary_is_added_to_and_holds_no_markup_of_users(workspace, summary):
    summary.write_text("Earlier\n\n")
    workspace.commit(FILES)
    annotated(workspace, "-C", "review", "check-ready", status=1)
    page = Document("summary.md", summary.read_bytes())
    assert page.text.startswith("Earlier")
    for said in ("0 of 1 proposal ready", "[Read](x) <b>: blocked. Not signed off.", "no file gone.md"):
        assert said in page.root.text
    assert not list(page.root.walk("Link", "Image", "InlineHtml", "HtmlBlock"))


def test_a_long_summary_is_cut_to_what_github_takes(summary):
    github.write_summary(["- é" * 40] * 20_000)
    assert summary.stat().st_size < 1 << 20
    assert summary.read_text("utf-8").rstrip().endswith("The rest is in the log.")


@given(TEXT.map("".join), TEXT.map("".join))
def test_users_text_stays_text(one, other):
    finding = Finding("rule", f"a{one}", 1, one, other, proposal=other, check=one)
    [line] = github.annotations([finding], Path("/nowhere"))
    assert COMMAND.fullmatch(line)
    assert line.isprintable()
    assert "##[" not in line
    assert line.count("%0A") == 1
    page = Document("summary.md", "\n".join(github.findings_summary([finding])).encode())
    assert [node.kind for node in page.root.walk("Item", "Link", "Image", "InlineHtml", "HtmlBlock")] == ["Item"]
