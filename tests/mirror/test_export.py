import io
import re
import shutil
import struct
import zipfile
import zlib
from pathlib import Path

import pytest
from docx_review import Review, W, style_of, text_of
from hypothesis import given, settings
from hypothesis import strategies as st
from support import Repo

from threadready.markdown.document import Document
from threadready.mirror.layout import Layout
from threadready.mirror.svg import rasterize

EVERYTHING = (Path(__file__).parent / "everything.md").read_bytes()
OUT = "build/queue/queue.docx"


def png(width=8, height=8):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header, rows = struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0), bytes(width + 1) * height
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b"")


def start(repo, text, **files):
    repo.git("remote", "add", "origin", "git@example.org:team/queue.git")
    return repo.commit({"checklist/queue.yml": "design: docs/queue.md\n", "docs/queue.md": text, **files})


def parts(repo):
    with zipfile.ZipFile(repo.path / OUT) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def media(repo):
    return [data for name, data in parts(repo).items() if name.startswith("word/media/")]


@pytest.fixture(scope="module")
def everything(tmp_path_factory):
    if not shutil.which("pandoc"):
        pytest.skip("pandoc is not installed")
    repo = Repo(tmp_path_factory.mktemp("everything"))
    repo.head = start(repo, EVERYTHING, **{"docs/dot.png": png()})
    repo.result = repo.run("mirror")
    repo.review = Review((repo.path / OUT).read_bytes())
    return repo


def test_every_form_of_the_document_is_shown(everything):
    shown = {text_of(paragraph).strip(): style_of(paragraph) for paragraph in everything.review.paragraphs}
    assert shown.items() >= {
        ("1.1 States", "Heading3"),
        ("Warning", "AlertLabel"),
        ("Leases use the monotonic clock.", "Alert"),
        ("☑ Recovery is tested.", "Compact"),
        ("def append(job):\n    log.write(job)\n\n    return log.flush()", "SourceCode"),
        ("Held by a worker\nuntil the lease ends", "TableText"),
        ("Jobs flow from the log to a worker.", "Caption"),
        ("Store", "TableHead"),
        ("Markdown inside a cell", "TableText"),
        ("Segments have a fixed size, set when the queue is made.", "FootnoteText"),
    }
    assert "Nothing cites this note." in shown
    assert "A plain List<T> or Map<U> stays text & so does a *star*." in "".join(shown)
    assert len(media(everything)) == 3


def test_the_contents_are_filled_in_and_lead_to_the_headings(everything):
    body = everything.review.roots["word/document.xml"]
    entries = [paragraph for paragraph in body.iter(f"{W}p") if re.fullmatch(r"TOC\d", style_of(paragraph))]
    assert [text_of(entry) for entry in entries] == ["1. Design", "1.1 States", "2. Pictures", "3. Limits"]
    bookmarks = {mark.get(f"{W}name") for mark in body.iter(f"{W}bookmarkStart")}
    anchors = [link.get(f"{W}anchor") for link in body.iter(f"{W}hyperlink") if link.get(f"{W}anchor")]
    assert len(anchors) == 5 and bookmarks.issuperset(anchors)


def test_tables_are_ruled_and_give_room_to_their_longest_text(everything):
    table = next(everything.review.roots["word/document.xml"].iter(f"{W}tbl"))
    state, meaning, limit = (int(column.get(f"{W}w")) for column in table.iter(f"{W}gridCol"))
    assert meaning > 4 * max(state, limit)
    assert table.find(f"{W}tblPr/{W}tblBorders/{W}insideH") is not None


def test_it_names_its_source_and_its_links_work_elsewhere(everything):
    banner = text_of(next(everything.review.roots["word/document.xml"].iter(f"{W}p")))
    page = f"https://example.org/team/queue/blob/{everything.head}/docs"
    assert banner.startswith(f"Copy of docs/queue.md, proposal queue, at commit {everything.head}.")
    assert banner.endswith(f"{page}/queue.md")
    links = re.findall(r'Target="([^"]*)" TargetMode', parts(everything)["word/_rels/document.xml.rels"].decode())
    assert {f"{page}/notes.md#top", "https://example.org/bare", "https://example.org/queue"} < set(links)
    assert all(link.startswith("https://") for link in links)


def test_a_picture_that_is_left_out_is_told_to_author_and_reviewer(everything):
    assert "docs/queue.md:64: warning: This picture is not in the mirror" in everything.result.stderr
    assert "⟦Picture not shown: A badge https://example.org/badge.svg⟧" in text_of(everything.review.paragraph("badge"))


def test_the_same_commit_gives_the_same_bytes(everything, tmp_path, monkeypatch):
    shutil.copytree(everything.path, tmp_path / "elsewhere")
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "86400")
    Repo(tmp_path / "elsewhere").run("mirror", "--out", tmp_path / "again.docx")
    assert (tmp_path / "again.docx").read_bytes() == (everything.path / OUT).read_bytes()


def test_an_unreviewed_mirror_gives_an_empty_patch(everything, tmp_path):
    result = everything.json("comments", OUT, "--patch", tmp_path / "patch", status=0)
    assert (result["comments"], result["suggestions"], (tmp_path / "patch").read_bytes()) == ([], [], b"")


@pytest.mark.parametrize("edited", ["docs/queue.md", "docs/dot.png"])
def test_uncommitted_edits_need_a_draft_which_is_marked_and_not_recorded(workspace, edited):
    start(workspace, "![](dot.png)\n", **{"docs/dot.png": png()})
    workspace.write({edited: png(9) if edited.endswith("png") else "Changed.\n"})
    assert f"{edited} has changes that are not committed" in workspace.run("mirror", status=2).output
    assert not (workspace.path / "build").exists()
    workspace.run("mirror", "--draft")
    assert b"DRAFT" in parts(workspace)["word/document.xml"]
    assert not (workspace.path / "register").exists()
    assert workspace.json("comments", OUT, status=0)["suggestions"] == []


def test_check_warns_once_the_text_has_moved_on_and_the_record_is_stable(workspace):
    start(workspace, "One two.\n", **{".gitignore": "build\n"})
    workspace.run("mirror", "--draft")
    assert workspace.git("status", "--porcelain") == ""
    assert "register/queue.mirror.yml" in workspace.run("mirror").output
    workspace.commit({"docs/queue.md": "One\ntwo.\n"})
    workspace.run("mirror")
    assert (workspace.rules(), workspace.git("status", "--porcelain")) == ([], "")
    workspace.commit({"docs/queue.md": "One three.\n"})
    assert workspace.rules() == ["mirror-stale"]
    workspace.run("check", status=0)


def test_nothing_outside_the_workspace_is_embedded(workspace, tmp_path):
    (secret := tmp_path / "secret.png").write_bytes(png(33, 33))
    (workspace.path / "docs").mkdir()
    (workspace.path / "docs/link.png").symlink_to(secret)
    addresses = ["../../secret.png", secret, secret.as_uri(), "link.png", "%2e%2e/%2e%2e/secret.png"]
    start(workspace, "".join(f'![]({address})\n\n<img src="{address}">\n\n' for address in addresses))
    assert workspace.run("mirror").stderr.count("not in the mirror") == 10
    assert media(workspace) == []


@pytest.mark.parametrize("image", ['<image href="{}"', '<image xlink:href="{}"', '<s:image xmlns:s="{ns}" href="{}"'])
def test_a_drawing_cannot_take_in_a_file(tmp_path, image):
    (secret := tmp_path / "secret.png").write_bytes(png())
    drawing = '<svg viewBox="0 0 9 9">{}</svg>'
    named = image.format(secret, ns="http://www.w3.org/2000/svg") + ' width="9" height="9"/>'
    drawn, _, losses = rasterize(drawing.format(named).encode())
    assert (drawn, len(losses)) == (rasterize(drawing.format("").encode())[0], 1)


def test_a_drawing_keeps_its_labels_and_colours():
    def drawn(inside):
        return rasterize(f'<svg viewBox="0 0 90 30">{inside}</svg>'.encode())[0]

    assert drawn('<text y="20" font-family="Unheard Of">log</text>') != drawn("")
    assert drawn('<circle r="9" fill="var(--a, var(--b, rgb(255, 0, 0)))"/>') == drawn('<circle r="9" fill="red"/>')


def test_mermaid_is_drawn_and_a_bad_diagram_is_shown_as_its_source(workspace):
    start(workspace, "```mermaid\ngraph LR\n  A --> B\n```\n\n```mermaid\nnonsense here\n```\n")
    assert "docs/queue.md:6: warning" in workspace.run("mirror").stderr
    assert len(media(workspace)) == 1
    assert b"nonsense here" in parts(workspace)["word/document.xml"]


def test_markup_for_the_word_processor_stays_text(workspace):
    start(workspace, "`<w:p/>`{=openxml} [run](javascript:alert(1)) \x01\n\n```{=openxml}\n<w:p/>\n```\n")
    workspace.run("mirror")
    review = Review((workspace.path / OUT).read_bytes())
    assert [text_of(paragraph) for paragraph in review.paragraphs][:2] == ["<w:p/>{=openxml} run \ufffd", "<w:p/>"]
    assert b"javascript" not in parts(workspace)["word/_rels/document.xml.rels"]


def test_a_copy_that_was_reviewed_in_place_is_kept(workspace):
    start(workspace, "A dog.\n")
    workspace.run("mirror")
    review = Review((workspace.path / OUT).read_bytes())
    review.comment(*review.find("dog"), "Which?")
    workspace.write({OUT: (reviewed := review.save())})
    workspace.run("mirror")
    assert [path.read_bytes() for path in (workspace.path / "build/queue").glob("*.reviewed-*")] == [reviewed]
    assert b"Which?" not in zipfile.ZipFile(io.BytesIO((workspace.path / OUT).read_bytes())).read("word/comments.xml")


def test_without_pandoc_it_says_how_to_get_it(workspace, tmp_path, monkeypatch):
    start(workspace, "A.\n")
    (tmp_path / "git").symlink_to(shutil.which("git"))
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "apt-get install pandoc" in workspace.run("mirror", status=2).output


FRAGMENTS = [
    *("é ", "word", "\n", "\n\n", "\r\n", "\t", "    ", "> ", "- ", "1. ", "# ", "[ ] ", "**", "`", "```"),
    *("|", "\n|-|\n", "[a]", "(b)", "[^n]", "[^n]: ", "!", "!!! note\n", "<br>", "<b>", "</b>", "<!--", "-->", "<T>"),
    *("<table>", "<tr>", "<td>", "</td>", "</table>", "<ul>", "<li>", "<svg>", "</svg>", '<p markdown="1">', "<pre>"),
    *("\\", "&amp;", "<caption>", "<h2>", "<hr>", "<blockquote>", "---"),
]  # fmt: skip


@settings(max_examples=400)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=14).map("".join))
def test_text_stands_where_the_layout_says_it_does(text):
    layout = Layout(Document("any.md", data := text.encode()))
    for paragraph in layout.paragraphs:
        assert all(
            data[piece.start : piece.end].decode() == piece.text for piece in paragraph.pieces if piece.kind == "text"
        )
    assert set(layout.written) <= set(layout.paragraphs)


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        (r"So $a*b*c \{d\}$ *and* $x_1$.", r"So $a*b*c \{d\}$ and $x_1$."),
        ("$$\nx_1 * y \\\\ <b>z</b> *\n$$", r"$$ x_1 * y \\ <b>z</b> * $$"),
        (r"From $5 *to* $6, or **$7**-**$8**, or \$a\*\$.", "From $5 to $6, or $7-$8, or $a*$."),
    ],
)
def test_a_formula_is_shown_as_it_is_written_and_a_price_is_none(source, shown):
    assert Layout(Document("design.md", source.encode())).texts == [shown]
