import subprocess
import sys


def export(copy, status=0):
    return copy.workspace.run("site", "--out", "../out", "--implementation", copy.implementation.path, status=status)


def test_zensical_builds_the_same_pages(copy, site, read_site):
    export(copy)
    out = copy.workspace.path.parent / "out"
    done = subprocess.run(
        [sys.executable, "-m", "zensical", "build", "--strict"], cwd=out, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    built = read_site(out / "site")
    urls = [path.parent.relative_to(site.folder) for path in site.folder.rglob("index.html")]
    assert len(urls) == 10
    for url in urls:
        assert built.texts(url, "//*[@class='tr-page']") == site.texts(url, "//*[@class='tr-page']")
    assert built.faulty_links() == []
    assert b"PRIVATE-" not in read_site(out).everything()


def test_a_second_export_removes_only_its_own_stale_files(copy):
    export(copy)
    out = copy.workspace.path.parent / "out"
    (out / "docs" / "mine.md").write_text("Mine.")
    copy.workspace.write({"checklist/saving.yml": None})
    export(copy)
    assert list(out.glob("docs/proposals/saving/**/*.md")) == []
    assert (out / "docs" / "mine.md").read_text() == "Mine."


def test_nothing_of_the_users_is_overwritten(copy):
    (out := copy.workspace.path.parent / "out").mkdir()
    (out / "mkdocs.yml").write_text("Mine.")
    assert "would be overwritten" in export(copy, status=2).stderr
    assert [path.read_text() for path in out.iterdir()] == ["Mine."]
    assert "overlaps" in copy.workspace.run("site", "--out", ".", status=2).stderr


def test_what_the_project_excludes_stays_out(copy):
    settings = copy.workspace.read("mkdocs.yml") + "exclude_docs: secret*\n"
    copy.workspace.write({"mkdocs.yml": settings, "docs/secret.md": "A secret.", "docs/open.md": "Open."})
    (copy.workspace.path / "docs" / "rules.md").symlink_to(copy.implementation.path / "RULES.md")
    export(copy)
    written = (copy.workspace.path.parent / "out" / "docs").glob("*.md")
    assert sorted(path.name for path in written) == ["index.md", "older.md", "open.md"]
