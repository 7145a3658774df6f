import json
from urllib.parse import parse_qs, urlsplit

import lxml.etree
import pytest
from support import Repo

from threadready.site.settings import starter

DESIGN = "proposals/saving"


def links(site, url):
    return {" ".join(a.text_content().split()): a.get("href") for a in site.page(url).xpath("//article//a")}


def test_no_link_on_the_site_is_dead(site):
    assert site.faulty_links() == []


def test_a_design_opens_with_its_facts(site, example):
    facts = dict(zip(site.texts(DESIGN, "//dt"), site.texts(DESIGN, "//dd"), strict=True))
    del facts["Last change"]
    assert site.texts(DESIGN, "//h1") == ["Saving <em>state</em> & more"]
    assert site.texts(DESIGN, "//head/title") == ["Saving <em>state</em> & more - Designs"]
    assert facts == {
        "Status": "Discussion",
        "Readiness": "Blocked 1 of 3 boxes passed",
        "Author": "The author",
        "Describes": "version 1.2.0",
        "Pinned commit": example.pin[:12],
        "Supersedes": "Older plan",
    }
    assert site.texts("older", "//*[contains(@class, 'tr-banner')]") == ["Superseded by Saving <em>state</em> & more"]


def test_links_lead_to_sections_objections_evidence_and_the_pin(site, example):
    assert links(site, DESIGN).items() >= {
        ("§2", "#2-rules"),
        ("O1", "../../proposals/saving/register/#O1"),
        ("4 ms", "../../proposals/saving/evidence/#evidence-bench"),
        ("the code", f"https://github.com/example/stores/blob/{example.pin}/stores/__init__.py#L6"),
        ("the register", "../../proposals/saving/register/"),
        ("the older proposal", "../../older/#why"),
        ("the notes", "https://github.com/example/designs/blob/HEAD/notes.txt"),
        ("Image: A badge", "https://example.org/badge.png"),
    }


def test_a_comment_link_names_section_and_commit(site, example):
    [url] = map(urlsplit, site.page(DESIGN).xpath("//h2[@id='2-rules']//a[2]/@href"))
    commit = example.workspace.git("rev-parse", "HEAD")[:12]
    assert url[1:3] == ("github.com", "/example/designs/issues/new")
    assert parse_qs(url.query) == {
        "title": ["[saving] 2. Rules"],
        "body": [f"Section: text/saving.md#2-rules\nCommit: {commit}\nImplementation: {example.pin}\n"],
    }


def test_checks_objections_and_comments_stand_beside_what_they_concern(site):
    assert site.texts(DESIGN, "//h2[@id='2-rules']/following-sibling::*[@role='note']") == [
        "Check Blocked“Bounded replay” in RULES.md has 1000 events where this has 500 events.",
        "O1 AnsweredWhy a List<T>?",
    ]
    [comment] = site.texts(DESIGN, "//p[starts-with(., 'Workers keep')]/preceding-sibling::*[1]")
    assert comment.endswith("Reviewer B <b>Which</b> ledger? Mail (address removed)")


def test_readiness_gives_each_box_its_cause_and_next_step(site):
    url = f"{DESIGN}/readiness"
    assert site.texts(url, "//h3") == ["Blocked Every store passes", "Blocked speed", "Passed signed"]
    [text] = site.texts(url, "//*[@class='tr-main']")
    for words in ("1 cell did not run: save / tape.", "Next: Run the whole suite", "Signed by The Author"):
        assert words in text
    assert "Waived Small records: A tuning default." in text


def test_clauses_stand_beside_their_restatements(site):
    url = f"{DESIGN}/constitution"
    assert site.texts(url, "//h3") == ["Restated Atomic saves", "Differs Bounded replay", "Waived Small records"]
    assert [mark.split()[0] for mark in site.texts(url, "//mark")] == ["1000", "500"]
    assert "test_save[file]" in links(site, url)


def test_drift_shows_as_a_word_diff(copy, build):
    copy.implementation.edit("RULES.md", "never exposes", "seldom exposes")
    copy.implementation.commit()
    assert build(copy.workspace).texts(f"{DESIGN}/constitution", "//del|//ins") == ["never", "seldom"]


def test_with_no_repository_pages_show_recorded_terms_and_say_so(copy, build):
    copy.workspace.write({"mkdocs.yml": starter("Designs")})
    site = build(copy.workspace)
    [text] = site.texts(f"{DESIGN}/constitution", "//article")
    assert "Judged on recorded facts." in text
    assert "Recorded termsCheckpoint" in text
    assert site.faulty_links() == []


def test_evidence_shows_the_matrix_and_the_budgets(site):
    url = f"{DESIGN}/evidence"
    assert site.texts(url, "//table[contains(@class, 'tr-matrix')]//td") == ["Passed", "Skipped (1)", "Missing"]
    assert site.texts(url, "//*[@class='tr-need']") == [
        "Met recover 4 ms against median < 5 ms",
        "Missed recover 4 ms against median < 2 ms",
    ]
    assert site.page(url).xpath("//*[contains(@class, 'tr-gauge ')]/*/@style")[2:] == ["width:90.0%", "left:45.0%"]


def test_evidence_that_does_not_count_shows_no_number(copy, build):
    copy.workspace.edit("evidence/bench.json", "0.004", "0.001")
    site = build(copy.workspace)
    assert site.texts(f"{DESIGN}/evidence", "//h2") == ["tests Current", "bench Pending"]
    assert "1 ms" not in site.texts(f"{DESIGN}/evidence", "//article")[0]


def test_the_api_is_read_and_not_imported(site):
    [text] = site.texts(f"{DESIGN}/api", "//*[@class='tr-text']")
    assert "save(offset: int, note: str = '<b>') -> bool" in text
    assert '<script>alert("docstring")</script>' in text
    assert "Where to resume." in text


def test_revisions_start_from_tags_and_announcements(copy, build):
    first = copy.workspace.git("rev-parse", "HEAD")
    announced = {"commit": first, "date": "2099-01-01", "subject": "[DISCUSS] Saving", "document": "x"}
    copy.workspace.write({"register/saving.thread.yml": json.dumps({"version": 1, "announced": [announced]})})
    copy.workspace.edit("text/saving.md", "| yes |", "| no |")
    site, url = build(copy.workspace), f"{DESIGN}/revisions"
    assert site.texts(url, "//summary/*[contains(@class, 'tr-state')]") == ["Announced", "Tagged round-1"]
    assert site.texts(url, "//details[1]//del|//details[1]//ins") == ["yes", "no"]
    assert site.texts(url, "//details[2]//h2") == ["Changed 1. Summary", "Changed 2. Rules"]


def test_with_no_tag_revisions_are_the_last_few(workspace, build):
    workspace.write({"mkdocs.yml": starter("Designs"), "docs/.keep": "", "checklist/a.yml": "design: a.md"})
    for number in range(6):
        workspace.commit({"a.md": f"# A\n\nDraft {number}.\n"})
    assert build(workspace).texts("proposals/a/revisions", "//details//del") == ["4.", "3.", "2."]


def test_programs_get_the_list_as_json_and_atom(site):
    listed = json.loads((site.folder / "proposals.json").read_text())["proposals"]
    assert [(row["id"], row["url"], row["readiness"], row["open_objections"]) for row in listed] == [
        ("older", "older/", "closed", 0),
        ("saving", "proposals/saving/", "blocked", 1),
    ]
    titles = lxml.etree.parse(site.folder / "proposals.atom").findall("{*}entry/{*}title")
    assert {title.text for title in titles} == {"Saving <em>state</em> & more", "Older plan"}


def test_nothing_private_is_anywhere_in_the_output(site, example):
    output = site.everything()
    for secret in (b"PRIVATE-", b"commenter@", b"raiser@", bytes(example.workspace.path.parent)):
        assert secret not in output


def test_text_from_every_source_stays_text(site):
    for path in (site.folder / "proposals").rglob("index.html"):
        page = site.page(path.parent)
        assert page.xpath("//article//*[@onerror]|//article//script[not(@src)]|//b[.='Which']|//h1/em") == []
    assert "<img" not in (site.folder / "search/search_index.json").read_text()


@pytest.mark.parametrize("target", ["../outside.png", "link.png", "private.png", "/../outside.png"])
def test_no_picture_comes_from_outside_or_from_a_register(workspace, build, target):
    (workspace.path.parent / "outside.png").write_text("PRIVATE-OUTSIDE")
    (workspace.path / "link.png").symlink_to("../outside.png")
    (workspace.path / "private.png").symlink_to("register/a.yml")
    workspace.write(
        {
            "mkdocs.yml": starter("Designs"),
            "docs/.keep": "",
            "checklist/a.yml": "design: a.md",
            "register/a.yml": "objections: [{id: O1, question: Why?, notes: PRIVATE-NOTE}]",
            "a.md": f"# A\n\n![a]({target}) [b]({target})\n\n--8<-- 'register/a.yml'\n",
        }
    )
    assert b"PRIVATE-" not in build(workspace).everything()


def test_a_proposal_is_shown_ready_only_when_the_gate_says_so(tmp_path, build):
    checklist = "design: a.md\nboxes: {b: {needs: [{kind: file, path: code.py}]}}"
    files = {"mkdocs.yml": starter("Designs"), "docs/.keep": "", "code.py": "x", "a.md": "# A\n"}
    workspace = Repo(tmp_path / "ready", {**files, "checklist/a.yml": checklist})
    assert build(workspace).texts("", "//td[2]") == ["Ready 1 of 1 box"]
    workspace.write({"a.md": "# A\n\nNot committed.\n"})
    assert build(workspace).texts("", "//td[2]") == ["Blocked 1 of 1 box"]
