import pytest

from threadready.markdown.document import Document
from threadready.rules.placeholders import placeholders

OTHERS = {
    "docs/a b.md": "# Risks & Mitigations\n<a name='raw'></a>\n<!-- <a id='hidden'> -->\n",
    "docs/sub/README.md": "# Inner\n",
    "docs/x.png": "png",
}


@pytest.mark.parametrize(
    ("markdown", "rules"),
    [
        ("[a](a%20b.md#risks--mitigations) [b](<a b.md#raw>) [c](/docs/x.png?raw=1) ![d](./x.png)", []),
        ("[a](sub#inner) [b](sub/) [c](#Title) [d](#top) [e]() [f](x.png#any) [g](../docs) [h](..)", []),
        ("[a](https://example.org/no) <me@example.org> [b](../../../issues/1) `[c](no)` <!-- <a href=no> -->", []),
        ("[unused]: nowhere.md", []),
        ("[a](no.md) ![b](X.png) <img src=no.png> [c][r]\n\n[r]: no", ["link-broken"] * 4),
        ("[a](#no) [b](a%20b.md#risks-mitigations) [c](a%20b.md#hidden) [d](sub#no)", ["anchor-broken"] * 4),
        ("[a](../../implementation) [b](/../../etc/hostname)", ["link-outside", "link-broken"]),
        ("!!! note\n\n    [a](no.md)", ["link-broken"]),
    ],
)
def test_links_resolve_as_on_github_in_a_proposal_and_in_loose_files(workspace, markdown, rules):
    workspace.write({**OTHERS, "docs/d.md": f"# Title\n\n{markdown}\n", "checklist/p.yml": "design: docs/d.md"})
    assert workspace.rules() == rules
    assert workspace.rules("check", "docs") == rules


def test_a_symbolic_link_does_not_lead_out(workspace, tmp_path):
    (tmp_path / "secret.md").write_text("# Secret\n")
    workspace.write(
        {"d.md": "[a](out.md#secret)", "checklist/p.yml": "design: d.md", "checklist/q.yml": "design: out.md"}
    )
    (workspace.path / "out.md").symlink_to(tmp_path / "secret.md")
    assert workspace.rules("check", "p") == ["link-broken"]
    assert "outside the workspace" in workspace.run("check", "q", status=2).output


def test_many_loose_files_give_their_findings_in_order(workspace):
    workspace.write(
        {f"text/{n:03}.md": f"# T\n\n[a](000.md#t) [b]({n + 1:03}.md#{'t' if n % 100 else 'no'})" for n in range(250)}
    )
    found = [(rule, path) for rule, path, _ in workspace.findings("check", "text")]
    assert found == [*(("anchor-broken", f"text/{n}00.md") for n in range(3)), ("link-broken", "text/249.md")]


@pytest.mark.parametrize(
    ("markdown", "broken"),
    [
        ("See §1, § 1.2 and O1; §§1–2.", []),
        ("`§9` `O9` -O3 CO2 RFC 9110 §9, §9 of the licence, [§9](https://example.org)", []),
        ("§1.3, §§1–4 and\nO2", ["§1.3", "§4", "O2"]),
        ("<figcaption>\nSee §7.\n</figcaption>", ["§7"]),
    ],
)
def test_references_resolve_across_documents(propose, markdown, broken):
    files = {"plan.md": markdown, "register/p.yml": "objections: [{id: O1, question: Q}]"}
    workspace = propose("companions: plan.md", "# 1. A\n## 1.2 B\n# 2 C\n", files=files)
    assert [finding["message"].split()[-1][:-1] for finding in workspace.json("check")["findings"]] == broken


def test_the_registers_own_references_and_links_have_their_lines(propose):
    register = """
        objections:
        - id: O1
          question: Q
          notes: §9 [a](no)
          sections: [1, 5]
          answer: |
            [a](#1-a)
            §6
        """
    found = propose("", "# 1. A\n", files={"register/p.yml": register}).findings()
    assert found == [("reference-broken", "register/p.yml", 8), ("reference-broken", "register/p.yml", 5)]


@pytest.mark.parametrize(
    ("markdown", "count"),
    [
        ("TODO: ask. Date TBD. By [names], [Your Name] and [link to mirror].", 5),
        ("---\nauthors: [TBD]\n---\n| a |\n|-|\n| tbd |", 2),
        ("`TODO` [DISCUSS] [1] [RFC2119] a[index] [text](x) \\[kept\\] a todo list <!-- TODO -->\n\n- [x] done", 0),
        ("Until <TBD>, see [this](https://example.org/d/TODO) and [that]() by [Reviewer 1].\n\n<todo>", 5),
        ("[List](https://example.org/blob/main/TODO.md) [Figure 1]", 0),
        ("```\nTODO\n```\n\n> [!NOTE]\n> Fine.", 0),
    ],
)
def test_placeholders(markdown, count):
    assert len(list(placeholders(Document("d.md", markdown.encode())))) == count


@pytest.mark.parametrize(
    ("own", "other", "lines"),
    [
        ("Status: Superseded\nsuperseded-by: q\ndate: 1 May", "supersedes: p", []),
        ("status: implementable\nauthors: [{name: A}]", "a: b", []),
        ("title: T\nstatus: acepted", "a: b", [3]),
        ("title: [T", "a: b", [2]),
        ("supersedes: nobody", "a: b", [2]),
        ("supersedes: p", "a: b", [2]),
        ("supersedes: q", "supersedes: p", [2]),
        ("superseded_by: q", "a: b", [2]),
    ],
)
def test_metadata(propose, own, other, lines):
    files = {"checklist/q.yml": "design: q.md", "q.md": f"---\n{other}\n---\n# Q\n"}
    found = propose("", f"---\n{own}\n---\n# P\n", files=files).findings("check", "p")
    assert found == [("metadata", "design.md", line) for line in lines]
