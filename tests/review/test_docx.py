"""Reading what Word and Google Docs write."""

import csv
import io
import random
import zipfile
from collections import Counter
from contextlib import suppress
from functools import partial
from itertools import groupby

import pytest
from docx_review import MAIN, Review, W
from lxml import etree
from random_review import exported, route_of
from support import CHECKOUT, SAMPLES

from threadready.findings import InputError
from threadready.review.docx import Copy
from threadready.review.place import placed_comments
from threadready.review.segments import BREAK
from threadready.review.suggestions import Revision

TRUTH = SAMPLES / "docx/TRUTH.tsv"
ROWS = list(csv.DictReader(TRUTH.read_text().splitlines(), delimiter="\t")) if TRUTH.exists() else []


def copy_of(body, comments=""):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("word/document.xml", f'<w:document xmlns:w="{MAIN}"><w:body>{body}</w:body></w:document>')
        archive.writestr("word/comments.xml", f'<w:comments xmlns:w="{MAIN}">{comments}</w:comments>')
    return Copy("copy.docx", packed.getvalue())


def run(text, tag="t"):
    return f"<w:r><w:{tag}>{text}</w:{tag}></w:r>"


def note(number, *lines):
    return f'<w:comment w:id="{number}" w:author="A">{"".join(f"<w:p>{run(line)}</w:p>" for line in lines)}</w:comment>'


def marks(kind, *numbers):
    return "".join(f'<w:commentRange{kind} w:id="{number}"/>' for number in numbers)


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row["file"])
def test_real_files_give_their_true_counts(row):
    copy = Copy(row["file"], (TRUTH.parent / row["file"]).read_bytes())
    has_threads = "Word" in row["app"]
    counts = Counter(comments=len(copy.remarks), resolved=sum(remark.resolved for remark in copy.remarks))
    counts["replies_in_commentsExtended"] = sum(bool(remark.parent) for remark in copy.remarks) * has_threads
    for side, words, mark in (
        ("inserted", "insertions", "paragraph_mark_ins"),
        ("deleted", "deletions", "paragraph_mark_del"),
    ):
        for (revision, is_mark), _ in groupby(
            copy.segments, lambda one, side=side: (getattr(one, side), one.text == BREAK)
        ):
            counts[mark if is_mark else words] += bool(revision and not revision.move)
    counts["moves"] = len({one.inserted.move for one in copy.segments if one.inserted} - {""})
    # The table counts elements, and Word also wraps a deleted comment's bare mark in one.
    body = etree.fromstring(zipfile.ZipFile(TRUTH.parent / row["file"]).read("word/document.xml"))
    counts["deletions"] += len(body.xpath("//w:del[.//w:commentReference][not(.//w:delText)]", namespaces={"w": MAIN}))
    assert counts == {name: int(row[name]) for name in list(row)[6:]}


def test_googles_form_has_wrappers_and_replies_on_the_same_range():
    selected = f"<w:sdt><w:sdtContent>{marks('Start', 1, 2)}{run('dog')}</w:sdtContent></w:sdt>{marks('End', 1, 2)}"
    copy = copy_of(
        f"<w:p>{run('A ')}{selected}</w:p>", note(1, "Which?", "Or a cat?") + note(2, "Any.") + note(3, "Loose")
    )
    assert copy.texts[0] == "A dog"
    assert [(one.text, one.parent, one.span) for one in copy.remarks] == [
        ("Which?\nOr a cat?", None, (1, 2)),
        ("Any.", "1", (1, 2)),
        ("Loose", None, None),
    ]


def test_a_comment_is_found_inside_a_deletion_inside_an_insertion():
    deleted = f'<w:del w:author="B">{marks("Start", 1)}{run("old", "delText")}{marks("End", 1)}</w:del>'
    copy = copy_of(f'<w:p>{run("A")}<w:ins w:author="A">{run(" very ")}{deleted}</w:ins></w:p>', note(1, "No"))
    [change] = copy.changes()
    assert (copy.texts[0], copy.remarks[0].span, change.rival) == ("A", (2, 3), "B")


def test_a_damaged_copy_is_read_or_refused_and_never_crashes():
    source = (CHECKOUT / "tests/mirror/everything.md").read_bytes()
    mirror, chance, read = exported(source), random.Random(1), 0
    for _ in range(60):
        review = Review(mirror)
        for paragraph in chance.sample(review.paragraphs, 8):
            action = chance.choice([review.delete, review.join, partial(review.add_after, text="New")])
            action(paragraph)
            review.comment(paragraph, 0, 2, "Why?")
        nodes = list(review.roots["word/document.xml"][0].iterdescendants())
        for node in chance.sample(nodes, 6):
            with suppress(ValueError):
                chance.choice(nodes).append(node)
            chance.choice(nodes).tag = W + chance.choice(["p", "r", "tc", "tr", "tbl", "ins", "del", "t"])
        route = route_of(source, review)
        Revision([route], route.today)
        read += len(list(placed_comments(route, ""))) == 8
        broken = bytearray(mirror)
        broken[chance.randrange(len(broken))] ^= 0xFF
        with suppress(InputError):
            Copy("broken.docx", bytes(broken)).changes()
    assert read == 60
