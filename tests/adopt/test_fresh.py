import re

import pytest

from threadready.kinds.sections import TEMPLATES


@pytest.mark.parametrize("template", TEMPLATES)
def test_each_template_starts_consistent_and_is_ready_only_once_written(workspace, template):
    workspace.run("init")
    workspace.run("new", "tiered", "--template", template)
    assert {found["rule"] for found in workspace.json("check", status=0)["findings"]} == {"section-unwritten"}
    workspace.edit(
        "register/tiered.yml", "\nobjections:\n", "\nobjections:\n  - {id: O1, question: Why, answer: Cost.}\n"
    )

    def finish():
        workspace.run("signoff", "--yes")
        workspace.run("sync")
        workspace.commit()
        return set(workspace.rules("check-ready"))

    assert finish() == {"section-unwritten"}
    document = "docs/proposals/tiered.md"
    workspace.write({document: re.sub("<!-- [A-Z].*-->", "Cold segments move to a bucket.", workspace.read(document))})
    assert finish() == set()
    workspace.run("check-ready")


def test_a_title_stays_text(workspace):
    title = "List<T> *and* [more]: {{ x }} #1"
    workspace.run("new", "one", "--title", title)
    assert workspace.report().proposal.metadata.title == title


def test_a_projects_own_template_is_copied_and_enforced(workspace):
    workspace.write({"0000-template.md": "- Start Date: today\n\n## Summary\n\nOne paragraph about it.\n"})
    workspace.run("new", "never", "--template", "0000-template.md", "--path", "text/0000-never.md")
    assert workspace.read("text/0000-never.md") == workspace.read("0000-template.md")
    assert workspace.findings() == [("section-unwritten", "text/0000-never.md", 3)]


@pytest.mark.parametrize(
    "taken", ["docs/proposals/one.md", "checklist/one.yaml", "register/one.yml", "checklist/one.lock"]
)
def test_nothing_is_overwritten_or_inherited(workspace, taken):
    workspace.commit({taken: "mine"})
    assert "already" in workspace.run("new", "one", status=2).output
    assert workspace.git("status", "--porcelain") == ""


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["../one"], "letters, digits and hyphens"),
        (["Two words"], "--title"),
        (["one", "--template", "kipp"], "Did you mean `kip`?"),
        (["one", "--template", "../secret.md"], "outside the workspace"),
        (["one", "--path", "../one.md"], "outside the workspace"),
        (["one", "--path", "one.txt"], ".md file"),
        (["one", "--implementation", "nowhere"], "not in a git repository"),
    ],
)
def test_a_bad_call_writes_nothing(workspace, arguments, cause):
    assert cause in workspace.run("new", *arguments, status=2).output
    assert [path.name for path in workspace.path.iterdir()] == [".git"]


def test_a_token_in_the_address_is_not_written(workspace):
    workspace.run("new", "one", "--implementation", "https://user:s3cret@example.org/a/b.git")
    assert "repo: https://example.org/a/b.git\n" in workspace.read("checklist/one.yml")
