import json
from hashlib import sha256

import pytest
from support import need_program

from threadready.load.thread import load_thread

LINK = "https://docs.example.org/document/d/1-_aB_-c__d__" + "e" * 50 + "/edit?usp=sharing&copy=1"
BUNDLE = "build/store/bundle"


@pytest.fixture(autouse=True)
def pandoc():
    need_program("pandoc")


def test_the_bundle_is_whole_and_names_both_commits(proposal, implementation, read_draft):
    assert "no known remote branch" in proposal.run("prepare").output
    manifest = json.loads(proposal.read(f"{BUNDLE}/manifest.json"))
    files = {path.name: path.read_bytes() for path in (proposal.path / BUNDLE).iterdir() if path.stem != "manifest"}
    assert manifest["sha256"] == {name: sha256(data).hexdigest() for name, data in files.items()}
    assert set(files) == {"store.docx", "announcement.eml", "announcement.txt", "readiness.txt", "readiness.json"}
    commits = proposal.git("rev-parse", "HEAD"), implementation.git("rev-parse", "HEAD")
    assert (manifest["document"]["commit"], manifest["implementation"]["commit"]) == commits
    assert [(each.commit, each.implementation) for each in load_thread(proposal.path, "store").announced] == [commits]
    assert read_draft("bundle/announcement")[0]["To"] == "dev@example.org"
    proposal.run("check-ready")


def test_the_link_comes_second_and_moves_nothing(proposal, read_draft):
    proposal.git("update-ref", "refs/remotes/origin/main", "HEAD")
    assert "remote branch" not in proposal.run("prepare").output
    uploaded, commit = (proposal.path / BUNDLE / "store.docx").read_bytes(), proposal.git("rev-parse", "HEAD")
    proposal.commit()
    assert "warning" not in proposal.run("prepare", "--mirror-url", LINK).output
    proposal.run("check-ready")
    proposal.run("prepare")
    _, text = read_draft("bundle/announcement")
    assert next(line for line in text.split("\n") if "://" in line) == LINK and commit in text
    assert (proposal.path / BUNDLE / "store.docx").read_bytes() == uploaded
    assert [each.mirror_url for each in load_thread(proposal.path, "store").announced] == [LINK]


def test_a_link_never_stands_for_a_newer_text(proposal, read_draft):
    proposal.run("prepare", "--mirror-url", LINK)
    proposal.edit("docs/store.md", "A sponsor.", "Two sponsors.")
    proposal.commit()
    assert "older text" in proposal.run("prepare", "--mirror-url", LINK, status=2).output
    proposal.run("prepare")
    assert LINK not in read_draft("bundle/announcement")[1]
    assert len(load_thread(proposal.path, "store").announced) == 2


def test_a_mail_that_needs_the_link_is_held_until_it_has_it(proposal, read_draft):
    proposal.edit("checklist/store.yml", "announce:", "announce:\n  template: checklist/mail.j2")
    proposal.commit({"checklist/mail.j2": "Comment here:\n{{ mirror_url }}\n"})
    proposal.run("prepare")
    assert read_draft("bundle/announcement")[0]["To"] is None
    proposal.run("prepare", "--mirror-url", LINK)
    assert read_draft("bundle/announcement")[0]["To"] == "dev@example.org"


@pytest.mark.parametrize(
    ("old", "new", "status"),
    [("1.0.0", "2.0.0", 1), ("announce:", "announce:\n  subject: TODO", 1), ("boxes:", "boxen:", 2)],
)
def test_a_refusal_leaves_no_bundle_and_records_nothing(proposal, old, new, status):
    proposal.run("prepare")
    proposal.edit("checklist/store.yml", old, new)
    proposal.commit()
    proposal.run("prepare", status=status)
    assert not (proposal.path / BUNDLE).exists()
    assert proposal.git("status", "--porcelain") == ""


@pytest.mark.parametrize("link", ["", "docs.example.org", "https://a.org/x\nBcc: y", "https://me:secret@a.org/x"])
def test_a_bad_link_is_refused(workspace, link):
    assert "--mirror-url" in workspace.run("prepare", "--mirror-url", link, status=2).output


def test_a_link_stays_with_its_text_whatever_is_exported_since(proposal):
    google = "https://docs.google.com/document/d/1aB-c/edit"
    proposal.run("prepare", "--mirror-url", google)
    proposal.edit("docs/store.md", "A sponsor.", "Two sponsors.")
    proposal.commit()
    proposal.run("prepare")
    for link in (google, f"{google}?usp=sharing"):
        assert "older text" in proposal.run("prepare", "--mirror-url", link, status=2).output
    proposal.run("prepare", "--mirror-url", google.replace("1aB", "2aB"))


def test_a_changed_picture_is_a_changed_text(proposal, read_draft):
    drawing = '<svg xmlns="http://www.w3.org/2000/svg" width="{}" height="30"/>'
    proposal.edit("docs/store.md", "A sponsor.", "A sponsor. ![A box](/docs/box.svg)")
    proposal.commit({"docs/box.svg": drawing.format(90)})
    proposal.run("prepare", "--mirror-url", LINK)
    assert proposal.rules() == []
    proposal.commit({"docs/box.svg": drawing.format(60)})
    assert proposal.rules() == ["mirror-stale"]
    proposal.run("mirror")
    assert proposal.rules() == []
    proposal.run("prepare")
    assert LINK not in read_draft("bundle/announcement")[1]


@pytest.mark.parametrize("name", ["store.docx", "announcement.txt"])
def test_a_file_edited_in_the_bundle_is_kept(proposal, name):
    proposal.run("prepare")
    proposal.write({f"{BUNDLE}/{name}": b"Comments"})
    assert "is kept as" in proposal.run("prepare").output
    assert "is kept as" not in proposal.run("prepare").output
    assert [path.read_bytes() for path in proposal.path.glob("build/store/*.reviewed-*")] == [b"Comments"]


@pytest.mark.parametrize(
    ("edit", "command", "status"),
    [
        (("docs/store.md", "A sponsor.", "TODO"), "prepare", 1),
        (("docs/store.md", "A sponsor.", "TODO"), "announce --out ../mail.txt", 0),
        (("docs/store.md", "A sponsor.", "Two sponsors."), "announce --out ../mail.txt", 0),
        (("checklist/store.yml", "1.0.0", "2.0.0"), "announce", 0),
        (("checklist/store.yml", "boxes:", "boxen:"), "announce", 2),
        (("docs/store.md", "A", "A"), "outcome withdrawn", 0),
    ],
)
def test_no_addressed_mail_outlives_what_it_says(proposal, edit, command, status):
    def addressed():
        return [path for path in proposal.path.glob("build/**/announcement.*") if b"To: dev" in path.read_bytes()]

    proposal.run("prepare")
    proposal.run("announce")
    assert len(addressed()) == 4
    proposal.edit(*edit)
    proposal.commit()
    assert "removed the older bundle" in proposal.run(*command.split(), status=status).output
    assert addressed() == [] and not (proposal.path / BUNDLE).exists()


def test_an_implementation_beside_the_proposal_stays_at_the_pushed_commit(workspace, read_draft):
    boxes = "boxes: {code: {needs: [{kind: file, path: store.py}]}}"
    checklist = f"design: store.md\npublished: https://forge.example/team/store\n{boxes}"
    files = {
        ".gitignore": "build/",
        "store.py": "pass",
        "store.md": "# Store\n\nText.",
        "checklist/store.yml": checklist,
    }
    pushed = workspace.commit(files)
    workspace.git("update-ref", "refs/remotes/origin/main", "HEAD")
    workspace.run("prepare")
    records = workspace.commit()
    assert "unpushed" not in workspace.run("prepare", "--mirror-url", LINK).output
    assert records[:12] not in read_draft("bundle/announcement")[1]
    assert json.loads(workspace.read(f"{BUNDLE}/manifest.json"))["implementation"]["commit"] == pushed
    workspace.run("pin")
    workspace.commit()
    assert f"implementation's commit {records[:7]}" in workspace.run("prepare").output


def test_the_manifest_hashes_the_document_as_committed(proposal):
    committed = (proposal.path / "docs/store.md").read_bytes()
    proposal.git("config", "core.autocrlf", "true")
    proposal.write({"docs/store.md": None})
    proposal.git("checkout", "docs/store.md")
    assert (proposal.path / "docs/store.md").read_bytes() != committed
    proposal.run("prepare")
    assert json.loads(proposal.read(f"{BUNDLE}/manifest.json"))["document"]["sha256"] == sha256(committed).hexdigest()
