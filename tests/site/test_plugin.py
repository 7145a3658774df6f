import json

import pytest
from mkdocs.exceptions import Abort

from threadready.site.export import export
from threadready.workspace import Workspace

PROJECT = {
    "docs/index.md": "# Home\n\nSee [the limits](design/a.md#risks--limits).\n",
    "docs/guide.md": "# Guide\n\nA walrus.\n",
    "docs/proposals/index.md": "# Our own list\n",
    "docs/design/a.md": "# A\n\n## Risks & limits\n\nA narwhal, and [the guide](../guide.md).\n",
    "checklist/a.yml": "design: docs/design/a.md\nregister: docs/a.yml\n",
    "docs/a.yml": "objections: [{id: O1, question: Why?, notes: PRIVATE-NOTE}]",
}
SETTINGS = """
site_name: Project
site_url: https://example.org/sub/
theme: {theme}
validation: {{anchors: {anchors}}}
nav: [index.md, guide.md, proposals/index.md, {{Design: design/a.md}}]
plugins: [search{plugin}]
"""


def settings(theme="material", plugin=", threadready"):
    return {"mkdocs.yml": SETTINGS.format(theme=theme, plugin=plugin, anchors="warn" if plugin else "info")}


@pytest.mark.parametrize("theme", ["material", "mkdocs"])
def test_a_project_keeps_its_pages_and_navigation(workspace, build, theme):
    workspace.write(PROJECT | settings(theme, plugin=""))
    before = build(workspace, site_dir="before")
    workspace.write(settings(theme))
    after = build(workspace)
    content = "//article|//*[@role='main']"
    entries = "//nav[@data-md-level='0']/ul/li/a|//*[@id='navbar-collapse']/ul[1]//a"
    for url in ("", "guide", "proposals"):
        assert after.texts(url, content) == before.texts(url, content)
        assert after.texts(url, entries) == [*before.texts(url, entries), "Proposals"]
    assert after.texts("design/a", "//*[@class='tr-text']//h2") == ["Risks & limits"]
    assert after.texts("proposals-review", "//tbody//a") == ["A"]
    assert after.faulty_links() == []
    assert b"PRIVATE-NOTE" not in after.everything()
    assert b"threadready-frame" not in after.everything()
    index = json.loads((after.folder / "search/search_index.json").read_text())["docs"]
    assert [entry["location"] for entry in index if "narwhal" in entry["text"]] == ["design/a/#risks--limits"]
    assert any("walrus" in entry["text"] for entry in index)
    assert "https://example.org/sub/proposals/a/register/" in (after.folder / "sitemap.xml").read_text()


STRAYS = {
    "broken checklist": {"checklist/a.yml": PROJECT["checklist/a.yml"] + ": ["},
    "broken line": {"checklist/a.yml": "register: [docs/a.yml"},
    "any suffix": {"checklist/a.yml": "register: docs/a.txt\n: [", "docs/a.txt": PROJECT["docs/a.yml"]},
    "no checklist": {"checklist/a.yml": None},
    "two checklists": {"checklist/a.yaml": ""},
    "backup": {"docs/a.yml~": "\ufeff" + PROJECT["docs/a.yml"], "docs/a.yml.orig": "#\r\n" + PROJECT["docs/a.yml"]},
}


@pytest.mark.parametrize("stray", STRAYS)
def test_no_register_is_copied(workspace, build, read_site, stray, tmp_path):
    workspace.write(PROJECT | settings() | {"docs/data.yml": "animal: PUBLIC-DATA"})
    workspace.write(STRAYS[stray])
    export(Workspace(workspace.path), tmp_path / "plain")
    for site in (build(workspace, strict=False), read_site(tmp_path / "plain")):
        assert b"PRIVATE-NOTE" not in site.everything()
        assert b"PUBLIC-DATA" in site.everything()


def test_a_checklist_that_is_not_yaml_shows_its_error_at_the_documents_address(workspace, build):
    workspace.write(PROJECT | settings() | STRAYS["broken checklist"])
    assert build(workspace, strict=False).texts("design/a", "//h1") == ["a cannot be read"]


def test_a_symbolic_link_publishes_nothing_from_outside_the_repository(workspace, build, tmp_path_factory):
    outside = tmp_path_factory.mktemp("outside") / "a.md"
    outside.write_text("PRIVATE-FILE")
    workspace.write(PROJECT | settings() | {"CHANGES.md": "A dugong."})
    for name, target in {"out.md": outside, "out.png": outside, "changes.md": "../CHANGES.md"}.items():
        (workspace.path / "docs" / name).symlink_to(target)
    published = build(workspace, strict=False).everything()
    assert b"PRIVATE-FILE" not in published
    assert b"A dugong." in published


def test_our_pages_drop_the_themes_calls_to_other_hosts(workspace, build):
    workspace.write(PROJECT | settings())
    page = build(workspace, repo_url="https://github.com/example/project").page("proposals/a/register")
    assert page.xpath("//link[starts-with(@href, 'http')]/@href") == ["https://example.org/sub/proposals/a/register/"]
    assert page.xpath("//*[@data-md-component='source']") == []


def test_links_hold_without_directory_urls(copy, build):
    site = build(copy.workspace, use_directory_urls=False)
    assert (site.folder / "older.html").exists()
    assert site.faulty_links() == []


def test_an_unreadable_file_fails_only_a_strict_build_and_is_not_quoted(copy, build):
    copy.workspace.edit("register/saving.yml", "notes: PRIVATE-NOTE", "PRIVATE-NOTE: typed as a key")
    with pytest.raises(Abort):
        build(copy.workspace)
    site = build(copy.workspace, strict=False)
    assert "register/saving.yml:8" in site.texts("proposals/saving", "//article")[0]
    assert site.texts("older", "//h1") == ["Older plan"]
    assert b"PRIVATE-NOTE" not in site.everything()


@pytest.mark.parametrize("setting", ["draft_docs", "exclude_docs"])
def test_a_proposal_that_the_project_withholds_is_nowhere(copy, build, setting):
    copy.workspace.write({"mkdocs.yml": copy.workspace.read("mkdocs.yml") + f"{setting}: older.md\n"})
    assert b"Older plan" not in build(copy.workspace).everything()


@pytest.mark.parametrize(
    "checklist", ["", "design: ../../a.md", "design: /", "design: docs", 'design: "a\\0"', "[", "- a"]
)
def test_one_bad_checklist_leaves_the_other_proposals(workspace, build, checklist):
    workspace.commit(PROJECT | settings() | {"checklist/bad.yml": checklist})
    site = build(workspace, strict=False)
    assert site.texts("proposals/bad", "//h1") == ["bad cannot be read"]
    assert site.texts("design/a", "//h1") == ["A"]
