import json
import re
import shutil

import pytest
from support import Repo

from threadready.site.page import Host
from threadready.site.site import Site


def opened(copy):
    root = copy.workspace.path
    site = Site(root, Host("Designs", root / "docs", frozenset({"older.md"})), copy.implementation.path)
    site.refresh()
    return site


def edit(name, old, new):
    return lambda copy: copy.workspace.edit(name, old, new)


def write(name, content):
    return lambda copy: copy.workspace.write({name: content})


CHANGES = {
    "document": edit("text/saving.md", "a ledger", "a journal"),
    "other title": edit("docs/older.md", "Older plan", "First plan"),
    "linked heading": edit("docs/older.md", "## Why", "## What"),
    "register": edit("register/saving.yml", "sponsor", "mentor"),
    "checklist": edit("checklist/saving.yml", "Every store", "Each store"),
    "broken checklist": edit("checklist/saving.yml", "kind: value", "kind: vale"),
    "artifact": edit("evidence/bench.json", "0.005", "0.006"),
    "new artifact": write("evidence/more.xml", "<testsuite><testcase name='a'/></testsuite>"),
    "new proposal": write("checklist/notes.yml", "design: notes.txt"),
    "removed proposal": write("checklist/older.yml", None),
    "removed picture": write("text/plan.png", None),
    "tag": lambda copy: copy.workspace.git("tag", "round-2"),
    "implementation": lambda copy: copy.implementation.commit({"RULES.md": "1. **Atomic saves.** Never tear."}),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_refreshed_site_equals_a_new_one(copy, change):
    site = opened(copy)
    before = site.pages
    assert not site.is_stale()
    CHANGES[change](copy)
    assert site.is_stale()
    site.refresh()
    assert before != site.pages == opened(copy).pages
    assert not site.is_stale()


READY = {
    "design/checklist/a.yml": "design: a.md\nboxes: {b: {needs: [{kind: register}]}}\n"
    "announce: {template: mail.j2}\npublished: https://github.com/example/a\n",
    "design/a.md": "# A\n\n[Code](lib), [more](../other.md#part), [tools](/tools#part).\n\n[^unused]: [N](n.md#part)\n",
    "design/register/a.yml": "objections: [{id: O1, question: Why?, answer: Speed.}]",
    "design/mail.j2": "See [this](m.md#part).\n",
    **dict.fromkeys(("other.md", "tools/README.md", "design/n.md", "design/m.md", "design/lib/a.py"), "# Part\n"),
}
UNREADY = {
    "linked folder": lambda repo: shutil.rmtree(repo.path / "design/lib"),
    "heading above the workspace": lambda repo: repo.write({"other.md": "# Gone\n"}),
    "heading of a folder": lambda repo: repo.write({"tools/README.md": "# Gone\n"}),
    "link that is not shown": lambda repo: repo.write({"design/n.md": "# Gone\n"}),
    "link in the mail": lambda repo: repo.write({"design/m.md": "# Gone\n"}),
    "git's index": lambda repo: repo.git("rm", "--cached", "design/a.md"),
    "two checklists with one id": lambda repo: repo.write({"design/checklist/a.yaml": "design: a.md"}),
    "no checklists": lambda repo: shutil.rmtree(repo.path / "design/checklist"),
}


@pytest.mark.parametrize("change", UNREADY)
def test_ready_is_withdrawn_by_whatever_the_gate_reads(tmp_path, change):
    repo = Repo(tmp_path / "repo", READY)
    site = Site(repo.path / "design", Host("Designs", repo.path / "design/docs"))

    def says_ready():
        site.refresh()
        [row] = json.loads(site.files["proposals.json"])["proposals"]
        return row["ready"], any(">Ready<" in page.html for page in site.pages.values())

    assert says_ready() == (True, True)
    UNREADY[change](repo)
    assert site.is_stale()
    assert says_ready() == (False, False)


def test_revisions_follow_renames(workspace):
    text = "# A\n\n## Plan\n\n" + "A line that stays.\n\n" * 20
    workspace.commit({"draft.md": f"{text}A walrus.\n"})
    workspace.git("tag", "round-1")
    workspace.commit({"draft.md": None, "text/0000.md": f"{text}A seal.\n"})
    workspace.commit({"text/0000.md": None, "text/7.md": f"{text}A narwhal.\n", "checklist/a.yml": "design: text/7.md"})

    def revisions():
        site = Site(workspace.path, Host("Designs", workspace.path / "docs"))
        site.refresh()
        return re.findall("<del>(.*?)</del> <ins>narwhal", site.pages["proposals/a/revisions/index.md"].html)

    assert revisions() == ["walrus."]
    workspace.git("tag", "-d", "round-1")
    assert revisions() == ["seal.", "walrus."]


def test_an_edit_leaves_other_proposals_as_they_were(copy):
    site = opened(copy)
    before = site.pages
    CHANGES["register"](copy)
    site.refresh()
    assert site.pages["older.md"] is before["older.md"]


def test_a_collection_rendered_by_several_processes_is_whole(workspace):
    for number in range(45):
        text = f"# Number {number}\n\nSee [the next](../text/{(number + 1) % 45}.md).\n"
        workspace.write({f"text/{number}.md": text, f"checklist/{number}.yml": f"design: text/{number}.md"})
    site = Site(workspace.path, Host("Designs", workspace.path / "docs"))
    site.refresh()
    assert len(site.pages) == 46
    assert '<a href="../../proposals/0/">the next</a>' in site.pages["proposals/44/index.md"].html


def test_a_fault_of_the_whole_workspace_shows_until_it_is_mended(copy):
    site = opened(copy)
    before = site.pages
    copy.workspace.write({"checklist/older.yaml": "design: docs/older.md"})
    site.refresh()
    assert all("has the same id" in page.html for page in site.pages.values())
    copy.workspace.write({"checklist/older.yaml": None})
    site.refresh()
    assert (site.pages, site.unreadable) == (before, [])


def test_an_author_is_named_without_the_address(workspace):
    design = "---\nauthors: [The author <author@example.org>, editor@example.org]\n---\n# A\n"
    workspace.write({"a.md": design, "checklist/a.yml": "design: a.md"})
    site = Site(workspace.path, Host("Designs", workspace.path / "docs"))
    site.refresh()
    assert "<dd>The author, (address removed)</dd>" in site.pages["proposals/a/index.md"].html
