import subprocess
import sys

import pytest

from threadready.proposal import load_proposals
from threadready.workspace import Workspace


def adopted(workspace):
    proposals = load_proposals(Workspace(workspace.path))
    return {proposal.id: [document.path for document in proposal.documents] for proposal in proposals}


@pytest.mark.parametrize(
    ("others", "expected"),
    [
        (
            ["c/0000-template.md", "c/.drafts/x.md"],
            {"0001-a": ["c/0001-a.md", "c/0001-a/notes.md"], "0002-template-literals": ["c/0002-template-literals.md"]},
        ),
        (
            ["c/README.md", "c/sig/README.md", "c/sig/FAQ.md", "c/sig/1-a/kep.yaml", "c/NNNN-kep-template/README.md"],
            {"1-a": ["c/sig/1-a/README.md", "c/sig/1-a/more/design.md"], "2019-old": ["c/sig/2019-old.md"]},
        ),
        (
            ["c/index.md", "c/adr-template.md", "c/api/README.md"],
            {"0001-a": ["c/api/0001-a.md"], "0001-a-2": ["c/web/0001-a.md"], "v1-2-notes": ["c/V1.2 notes.MD"]},
        ),
        (["c/README.md"], {"tiers": ["c/tiers/proposal.md", "c/tiers/design.md"], "quotas": ["c/quotas/README.md"]}),
        ([], {"quotas": ["c/quotas.markdown"], "tiers": ["c/tiers.md"]}),
    ],
    ids=["rfcs", "keps", "decisions", "folders", "plain"],
)
def test_what_is_a_proposal(workspace, others, expected):
    paths = [*others, *(path for paths in expected.values() for path in paths)]
    workspace.commit(dict.fromkeys(paths, "# Words\n"))
    workspace.run("init", "--from", "c")
    assert adopted(workspace) == expected
    assert workspace.git("status", "--porcelain", "c") == ""


def test_the_site_builds_straight_away(workspace):
    header = "- Start Date: 2020-01-02\n- RFC PR: [#1](https://example.org/1)\n\n## Summary\n\n"
    workspace.commit({"text/0001-tiers.md": f"{header}Cold segments.", "text/0002-b.md": f"{header}[A](0001-tiers.md)"})
    workspace.run("init", "--from", "text")
    subprocess.run([sys.executable, "-m", "mkdocs", "build", "--strict", "-q"], cwd=workspace.path, check=True)
    assert "RFC 0001: tiers" in workspace.read("site/index.html")
    assert any("Cold segments." in page.read_text("utf-8") for page in workspace.path.glob("site/**/*.html"))


def test_a_second_run_adds_only_what_is_new(workspace):
    workspace.write({"adr/1-a.md": "# A\n"})
    workspace.run("init", "--from", "adr")
    (workspace.path / "checklist/1-a.yml").rename(workspace.path / "checklist/renamed.yml")
    workspace.write({"adr/2-b.md": "# B\n"})
    assert "Adopted 1 proposal from adr; 1 already" in workspace.run("init", "--from", "adr/").output
    assert list(adopted(workspace)) == ["2-b", "renamed"]


def test_a_bad_file_is_named_and_the_rest_adopted(workspace):
    workspace.write({"adr/1.md": "# A\n", "adr/2.md": " \n", "adr/3.md": "# é".encode("cp1252")})
    said = workspace.run("init", "--from", "adr").output
    assert "adr/2.md is empty" in said
    assert "adr/3.md is not UTF-8" in said
    assert list(adopted(workspace)) == ["1"]


def test_a_folder_with_no_proposals_or_outside_is_refused(workspace, implementation):
    workspace.commit({"adr/README.md": "# Index\n"})
    implementation.write({"adr/1.md": "# A\n"})
    assert "holds no proposals" in workspace.run("init", "--from", "adr", status=2).output
    assert "init --from adr`" in workspace.run("init", "--from", "../implementation/adr", status=2).output
    assert workspace.git("status", "--porcelain") == ""
