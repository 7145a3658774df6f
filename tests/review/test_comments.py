"""`comments` as an author uses it."""

import io
import json
import subprocess
import zipfile
from itertools import permutations
from pathlib import Path

import pytest
from docx_review import Review, element, new_run
from support import CHECKOUT, Repo, need_program

from threadready.load.comments import load_comments

DESIGN, STORE = "docs/queue.md", "register/queue.comments.yml"
TEXT = """\
# Queue

## 1. Design

A worker takes one job, and holds a lease
until the job is done.[^lease]

| State | Meaning |
|---|---|
| ready | the job waits |

```
take(job)
finish(job)
```

## 2. Limits

One segment holds at most a thousand entries of any size.

[^lease]: A lease lasts a minute.
"""


def mirrored(repo, text=TEXT):
    """Gives a function that starts a review of a fresh copy."""
    repo.commit({"checklist/queue.yml": f"design: {DESIGN}\n", DESIGN: text, ".gitignore": "build\n"})
    repo.run("mirror")
    repo.commit()
    data = (repo.path / "build/queue/queue.docx").read_bytes()
    return lambda author="Reviewer A": Review(data, author)


@pytest.fixture
def copy(workspace):
    return mirrored(workspace)


def saved(repo, review, name="copy.docx"):
    (path := repo.path.parent / name).write_bytes(review.save())
    return path


def states(repo):
    return {comment.text: comment.state for comment in load_comments(repo.path, "queue")}


def test_comments_land_on_their_lines_in_every_kind_of_block(workspace, copy):
    review = copy()
    lines = {"2. Limits": 17, "job is done": 6, "waits": 10, "finish": 14, "lasts": 21}
    for words in lines:
        review.comment(*review.find(words), f"On {words}")
    paragraph, _, end = review.find("holds a lease")
    review.comment(paragraph, end, end, "No selection")
    found = workspace.json("comments", saved(workspace, review), status=0)["comments"]
    assert {one["quote"]: one["line"] for one in found} == {**lines, "": 5}
    assert {(one["author"], one["date"], one["path"]) for one in found} == {
        ("Reviewer A", "2027-01-02T10:00:00Z", DESIGN)
    }


def test_comments_follow_their_passages_and_none_is_lost(workspace, copy):
    review = copy()
    for words in ("job is done", "thousand", "waits", "finish"):
        review.comment(*review.find(words), words)
    review.comment(next(review.roots["word/document.xml"].iter("{*}p")), 0, 4, "banner")
    workspace.run("comments", saved(workspace, review))
    today = TEXT.replace("# Queue\n", "# Queue\n\nNew.\n").replace("lease\nuntil the", "lease until\nthe")
    today = today.replace("thousand", "million").replace(TEXT[TEXT.index("| State") : TEXT.index("## 2")], "")
    workspace.write({DESIGN: today})
    assert {one["text"]: (one["line"], one["place"]) for one in workspace.json("comments")["comments"]} == {
        "job is done": (8, "exact"),
        "thousand": (12, "changed"),
        "waits": (None, "gone"),
        "finish": (None, "gone"),
        "banner": (None, "unplaced"),
    }


def test_importing_again_duplicates_nothing_and_keeps_decisions(workspace, copy):
    def shared(review):
        first = review.comment(*review.find("worker"), "Which?", done=False)
        review.comment(*review.find("segment"), "Done", done=True)
        return first

    shared(one := copy())
    workspace.run("comments", saved(workspace, one))
    which, done = load_comments(workspace.path, "queue")
    workspace.run("comments", "--resolve", which.id[:5], "--reopen", done.id, "--note", "See §1.")
    workspace.edit(STORE, "comments:\n", "comments:\n  # typed by hand\n")
    first = shared(two := copy())
    two.author = "Reviewer B"
    two.comment(*two.find("worker"), "Still unclear", reply_to=first)
    workspace.run("comments", saved(workspace, one), saved(workspace, two, "two.docx"))
    assert states(workspace) == {"Which?": "resolved", "Done": "open", "Still unclear": "open"}
    assert load_comments(workspace.path, "queue")[2].reply_to == which.id
    assert "# typed by hand" in workspace.read(STORE) and "See §1." in workspace.read(STORE)


def test_a_reviewer_reopens_what_only_a_copy_resolved_and_no_copy_is_heard_twice(workspace, copy):
    def copy_where(name, done):
        review = copy()
        for words in ("worker", "segment"):
            review.comment(*review.find(words), words, done=done)
        review.parts["saved"] = name.encode()
        return saved(workspace, review, name)

    first, resolved, reopened = copy_where("1.docx", False), copy_where("2.docx", True), copy_where("3.docx", False)
    for path in (first, resolved, first):
        workspace.run("comments", path)
    assert states(workspace) == {"worker": "resolved", "segment": "resolved"}
    workspace.run("comments", "--resolve", load_comments(workspace.path, "queue")[1].id)
    assert "reopened in a copy" in workspace.run("comments", reopened).output
    assert states(workspace) == {"worker": "open", "segment": "resolved"}
    stored = workspace.read(STORE)
    for paths in permutations((first, resolved, reopened), 2):
        workspace.run("comments", *paths)
        assert workspace.read(STORE) == stored
    for paths in permutations((resolved, reopened)):
        (workspace.path / STORE).unlink()
        workspace.run("comments", *paths)
        assert set(states(workspace).values()) == {"open"}


def test_a_comment_keeps_its_addresses_hyphens_and_powers(workspace, copy):
    (review := copy()).comment(*review.find("worker"), "See ")
    review.parts["word/_rels/comments.xml.rels"] = b'<R><R Id="r1" Target="https://e.org/1"/></R>'
    link, power = element("hyperlink", new_run("this")), new_run("6")
    link.set("{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id", "r1")
    power.insert(0, element("rPr", element("vertAlign", val="superscript")))
    field = element("fldSimple", new_run("that"), instr='HYPERLINK "https://e.org/2" \\l "top"')
    hyphen = element("r", element("noBreakHyphen"))
    review.roots["word/comments.xml"][0][0].extend(
        [link, new_run(", "), field, new_run(": "), hyphen, new_run("10"), power]
    )
    workspace.run("comments", saved(workspace, review))
    assert list(states(workspace)) == ["See this (https://e.org/1), that (https://e.org/2#top): -10^6"]


def test_the_same_words_twice_are_two_comments(workspace, copy):
    review = copy()
    for occurrence in (1, 2, 2):
        review.comment(*review.find("job", occurrence), "Task?", done=False)
    for _ in range(2):
        workspace.run("comments", saved(workspace, review))
    assert [comment.line for comment in load_comments(workspace.path, "queue")] == [5, 10, 10]


def test_an_open_comment_holds_the_box_until_it_is_promoted(workspace, copy):
    boxes = "boxes:\n  review: {title: Review, needs: [{kind: register, comments: resolved}]}\n"
    register = "# Mine.\nobjections:\n  - {id: O1, question: Why?, answer: Because.}\n"
    workspace.commit({"checklist/queue.yml": f"design: {DESIGN}\n{boxes}", "register/queue.yml": register})
    (review := copy()).comment(*review.find("thousand"), "Too <b>few</b>?")
    workspace.run("comments", saved(workspace, review))
    assert "comments-open" in workspace.rules("check-ready")
    [comment] = load_comments(workspace.path, "queue")
    workspace.run("comments", "--promote", comment.id)
    objection = workspace.report().proposal.register.get("O2")
    assert objection.question == "Too \\<b\\>few\\</b\\>? (On “thousand”.)"
    assert (objection.raised_by, objection.sections, objection.state) == ("Reviewer A", ("2",), "unanswered")
    assert workspace.read("register/queue.yml").startswith(register)
    assert "comments-open" not in workspace.rules("check-ready")
    assert "already objection O2" in workspace.run("comments", "--promote", comment.id, status=2).output


def test_no_mail_address_of_a_reviewer_is_stored_or_committed(workspace, copy):
    review = copy("a.reviewer@example.com")
    review.comment(*review.find("worker"), "+b.reviewer@example.com please look")
    review.replace(*review.find("one job"), "a job")
    output = workspace.run("comments", saved(workspace, review), "--branch", "review").output
    assert "example.com" not in output + workspace.read(STORE) + workspace.git("log", "review")


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_git_takes_the_patch_of_a_workspace_inside_a_repository(tmp_path, newline):
    top = Repo(tmp_path / "top")
    inner = Repo(top.path / "the docs")
    subprocess.run(["rm", "-rf", inner.path / ".git"], check=True)
    text = TEXT.rstrip().replace("\n", newline).encode()
    (review := mirrored(inner, text)()).replace(*review.find("a minute"), "an hour")
    inner.run("comments", "queue", saved(inner, review), "--patch", tmp_path / "patch")
    inner.git("apply", tmp_path / "patch")
    assert (inner.path / DESIGN).read_bytes() == text.replace(b"a minute", b"an hour")


def test_a_branch_has_a_commit_for_each_reviewer_and_the_tree_is_left_alone(workspace, copy):
    (one := copy()).replace(*one.find("one job"), "a job")
    (two := copy("Reviewer B")).replace(*two.find("thousand"), "hundred")
    workspace.write({DESIGN: f"Unsaved.\n\n{TEXT}"})
    files = saved(workspace, one), saved(workspace, two, "two.docx")
    workspace.run("comments", *files, "--branch", "review/1")
    assert workspace.git("log", "--format=%an", "main..review/1").split("\n") == ["Reviewer B", "Reviewer A"]
    assert workspace.git("show", f"review/1~:{DESIGN}") == TEXT.replace("one job", "a job").strip()
    assert (
        workspace.git("show", f"review/1:{DESIGN}")
        == TEXT.replace("one job", "a job").replace("thousand", "hundred").strip()
    )
    assert (workspace.git("status", "--porcelain"), workspace.git("branch", "--show-current")) == (
        f"M {DESIGN}",
        "main",
    )
    for name in ("review/1", "review", "a..b"):
        workspace.run("comments", *files, "--branch", name, status=2)


def test_a_dry_run_writes_nothing(workspace, copy):
    (review := copy()).replace(*review.find("one job"), "a job")
    review.comment(*review.find("worker"), "Which?")
    result = workspace.json(
        "comments", saved(workspace, review), "--dry-run", "--patch", "p", "--branch", "b", status=0
    )
    assert [(one["old"], one["new"], one["applied"]) for one in result["suggestions"]] == [("one job", "a job", True)]
    assert (workspace.git("status", "--porcelain"), workspace.git("branch")) == ("", "* main")


def test_the_source_is_known_from_the_visible_line_or_the_properties_or_the_option(workspace, copy):
    def line(*more, banner=True, properties=True, status=0):
        (review := copy()).comment(*review.find("worker"), "Which?")
        if not properties:
            del review.parts["docProps/custom.xml"]
        if not banner:
            del review.roots["word/document.xml"][0][0]
        result = workspace.run("comments", saved(workspace, review), "--format", "json", *more, status=status)
        return result.stderr if status else json.loads(result.stdout)["comments"][0]["line"]

    assert (
        line(properties=False) == line(banner=False) == line("--commit", "HEAD~", banner=False, properties=False) == 5
    )
    assert "Give --commit" in line(banner=False, properties=False, status=2)
    assert len(states(workspace)) == 1


def zipped(**parts):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, data in parts.items():
            archive.writestr(f"word/{name}.xml", data)
    return packed.getvalue()


def test_bad_input_gets_its_cause_and_nothing_is_written(workspace, copy):
    (good := copy()).comment(*good.find("worker"), "Which?")
    document, commit = good.parts["word/document.xml"], workspace.git("rev-parse", "HEAD~").encode()
    causes = {
        "is not a DOCX file": b"# Markdown",
        "is encrypted": b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(512),
        "is cut short": good.save()[:-200],
        "is a zip file, but not a DOCX": zipped(other=b""),
        "is damaged in word/document.xml": zipped(document=document[:-20]),
        "has a DTD": zipped(document=b'<!DOCTYPE d [<!ENTITY e "x">]><d>&e;</d>'),
        "more text than the limit of 64 MiB": zipped(document=bytes(65 << 20)),
        "mirror of the proposal `other`": zipped(document=document.replace(b"proposal queue", b"proposal other")),
        "has no commit": zipped(document=document.replace(commit, b"0" * 40)),
    }
    for cause, data in causes.items():
        (bad := workspace.path.parent / "bad.docx").write_bytes(data)
        assert cause in workspace.run("comments", saved(workspace, good), bad, "--patch", "p", status=2).output
    for name in (DESIGN, "register/queue.mirror.yml", "checklist/new.yml", saved(workspace, good)):
        workspace.run("comments", saved(workspace, good), "--patch", name, status=2)
    workspace.run("mirror", "--out", "register/queue.docx", status=2)
    assert workspace.git("status", "--porcelain") == ""


def test_a_round_trip_through_libreoffice(workspace, tmp_path):
    need_program("soffice")
    text = (CHECKOUT / "tests/mirror/everything.md").read_text(encoding="utf-8")
    mirrored(workspace, text)
    steps = [
        ["comment", "Reviewer A", "before it is durable", "Even on power loss?"],
        ["comment", "Reviewer A", "return log", "In code"],
        ["comment", "Reviewer B", "Held by", "In a cell"],
        ["comment", "Reviewer B", "3. Limits", "On a heading"],
        ["replace", "Reviewer A", "accepted", "acknowledged"],
        ["replace", "Reviewer A", "log, and flush", "journal, then sync"],
        ["replace", "Reviewer A", "fixed size", "set size"],
        ["replace", "Reviewer B", "log.write", "log.put"],
        ["append", "Reviewer B", "Record the lease.", "\nLog the *lease*."],
        ["append", "Reviewer A", "is gone.", "\nA new paragraph."],
        ["remove_paragraph", "Reviewer B", "Idle workers", ""],
        ["replace", "Reviewer A", "Generated", "Made"],
        ["untracked", "Reviewer A", "monotonic", "wall"],
    ]
    (tmp_path / "steps.json").write_text(json.dumps(steps))
    files = workspace.path / "build/queue/queue.docx", tmp_path / "steps.json", tmp_path / "reviewed.docx"
    subprocess.run(["/usr/bin/python3", Path(__file__).with_name("libreoffice_driver.py"), *files], check=True)
    result = workspace.json("comments", files[2], "--patch", tmp_path / "patch", status=0)
    workspace.git("apply", tmp_path / "patch")
    assert [one["line"] for one in result["comments"]] == [15, 37, 45, 81]
    assert [(one["old"], one["new"]) for one in result["suggestions"] if not one["applied"]] == [
        ("Generated", "Made"),
        ("monotonic", "wall"),
    ]
    for old, new in {
        "accepted": "acknowledged",
        "log,\n   and flush": "journal,\n   then sync",
        "fixed size": "set size",
        "log.write": "log.put",
        "Record the lease.\n": "Record the lease.\n4. Log the \\*lease\\*.\n",
        "is gone.\n": "is gone.\n\nA new paragraph.\n",
        "   - Idle workers come first.\n": "",
    }.items():
        text = text.replace(old, new)
    assert workspace.read(DESIGN) == text
