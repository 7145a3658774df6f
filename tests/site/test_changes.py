import lxml.html
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from threadready.markdown.document import Document
from threadready.site.changes import changed_sections, diff_html, linked_parts, parts_of

OLD = """# Title

## 1. Limits

A blob holds at most 100 KiB, and the worker refuses a larger one.

## 2. Timers

Three timers fire on the watermark, and each is cleared when its key expires.

<!-- threadready: checklist -->
- [ ] A box
<!-- /threadready -->
"""


def changes(new):
    found = changed_sections(parts_of(Document("a.md", OLD.encode())), linked_parts(Document("a.md", new.encode())))
    texts = [lxml.html.fragment_fromstring(change.diff, create_parent="p") for change in found]
    return [
        (one.kind, one.heading.words, text.xpath("del/text()|ins/text()"))
        for one, text in zip(found, texts, strict=True)
    ]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("100 KiB", "200 KiB", [("changed", "Limits", ["100", "200"])]),
        ("Timers", "Clocks", [("changed", "Clocks", ["Timers", "Clocks"])]),
        ("## 2.", "## New\n\n## 2.", [("added", "New", ["New"])]),
        ("A blob", "A [blob](b.md)", [("changed", "Limits", ["(b.md)"])]),
        ("holds at most", "holds\n*at most*", []),
        ("- [ ] A box", "- [x] A box, passed", []),
        ("## 2.", "<!-- a private remark -->\n\n## 2.", []),
        ("\n", "\r\n", []),
    ],
)
def test_changes_are_found_by_section_and_word(old, new, expected):
    assert changes(OLD.replace(old, new)) == expected


def test_a_removed_section_is_shown():
    assert [change[:2] for change in changes(OLD.partition("## 2.")[0])] == [("removed", "Timers")]


WORDS = st.lists(st.sampled_from(["a", "the", "<b>", "checkpoint", "&amp;"]), max_size=12).map(" ".join)


@settings(derandomize=True, deadline=None)
@given(WORDS, WORDS)
def test_a_whole_diff_holds_both_texts(old, new):
    shown = lxml.html.fragment_fromstring(diff_html(old, new, whole=True), create_parent="p")
    assert " ".join(shown.xpath("text()|del/text()")).split() == old.split()
    assert " ".join(shown.xpath("text()|ins/text()")).split() == new.split()


def test_a_links_address_is_shown_only_where_it_changed():
    old, new = "in 4 ms (../a.json#x), see (https://e.org/1)", "in 2 ms (../a.json#x), see (https://e.org/2)"
    assert "a.json" not in diff_html(old, new)
    assert "https://e.org/2" in diff_html(old, new)
