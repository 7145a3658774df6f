import pytest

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
