import pytest
from hypothesis import given
from hypothesis import strategies as st

from threadready.findings import InputError
from threadready.markdown.document import Document
from threadready.markdown.escape import escape
from threadready.worddiff import word_diff


def document(text):
    return Document("d.md", text.encode())


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("# Risks & Mitigations", ["risks--mitigations"]),
        ("# 8.4 `Size` *limits*!", ["84-size-limits"]),
        ("# A\n# A\n# A-1", ["a", "a-1", "a-1-1"]),
        ("# Übersicht_1 ✅", ["übersicht_1-"]),
        ("# GET /{name}", ["get-name"]),
        ("# Named {#own-id}", ["own-id"]),
        ("# Logo![alt](x.png)", ["logo"]),
        ("Setext\n------", ["setext"]),
        ("```\n# code\n```\t\n# After", ["after"]),
        ("\ufeff---\r\n# a comment\r\ntitle: x\r\n---\r\n# Real\r\n", ["real"]),
        ("---\n\n# After a rule\n\n---\n", ["after-a-rule"]),
    ],
)
def test_heading_ids_are_githubs(text, ids):
    assert [heading.id for heading in document(text).outline.headings] == ids


def test_places_are_lines_of_the_file_as_saved():
    saved = document("\ufeff---\r\na: é\r\n---\r\néé\r\n\r\n<p>\r\né <img src='a.png'></p>\r\n\r\n[b](b.md)\r\n")
    assert [(link.url, saved.place(link.start).line) for link in saved.outline.links] == [("a.png", 7), ("b.md", 9)]


def test_an_admonitions_body_is_prose_and_a_fenced_one_is_code():
    text = document('!!! note "Mind"\n    [a](a.md)\n\n    ??? tip\n        [b](b.md)\n\n```\n!!! note\n```\n')
    assert [link.url for link in text.outline.links] == ["a.md", "b.md"]
    assert [node.value for node in text.root.walk("Admonition")] == [("note", "Mind"), ("tip", "Tip")]
    assert next(text.root.walk("CodeBlock")).text == "!!! note\n"


@pytest.mark.parametrize(
    ("name", "found"),
    [
        ("1", ["1. Scope"]),
        ("§1.10", ["1.10 Tenth"]),
        ("1.1", ["1.1 State and timers"]),
        ("state", ["1.1 State and timers"]),
        ("SCOPE", ["1. Scope"]),
        ("Sco", []),
        ("2", []),
        ("", []),
    ],
)
def test_sections_are_found_by_number_or_opening_words(name, found):
    text = document("## 1. Scope\n### 1.1 State and timers\n### 1.10 Tenth\n## Scope creep\n")
    assert [section.heading.text for section in text.find_sections(name)] == found


@pytest.mark.parametrize(
    ("before", "after", "same"),
    [
        ("a b\nc", "a\r\nb   c", True),
        ("*a* b", "__a__ b", True),
        ("- [ ] a", "* [x] a", True),
        ("a", "a\n\n<!-- threadready: checklist -->\nx\n<!-- /threadready -->", True),
        ("a b", "a ~~b~~", False),
        ("[a](x)", "[a](y)", False),
        ("```\nif a:\n  b\n```", "```\nif a:\nb\n```", False),
        ("|a|b c|\n|-|-|", "|a b|c|\n|-|-|", False),
        ("<p>a</p>", "<p>b</p>", False),
        ("a b", "a <!-- b -->", False),
    ],
)
def test_wording_ignores_form_and_keeps_content(before, after, same):
    assert (document(before).wording() == document(after).wording()) is same


@pytest.mark.parametrize(
    "text", ["<!-- threadready: checklist -->\n", "x\n\n<!-- /threadready -->\n", ">" * 100 + " a"]
)
def test_unpaired_regions_and_deep_nesting_are_refused(text):
    with pytest.raises(InputError):
        assert document(text).regions == document(text).passages


PIECES = [
    "\n",
    "\n\n",
    "\r\n",
    "    ",
    "# ",
    "- ",
    "+ ",
    "> ",
    "!!! note",
    "??? a",
    "```",
    "|a|",
    "|-|",
    "[a](b)",
    "é",
    "<a id=x>",
]
PIECES += [
    "<!--",
    "-->",
    "---",
    "*",
    "[^1]",
    "[^1]: ",
    "\t",
    "\ufeff",
    "<!-- threadready: x -->",
    "<!-- /threadready -->",
]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_text_is_read_or_refused_and_keeps_its_length(text):
    read = document(text)
    assert len(read.parseable.encode()) == len(read.data)
    try:
        read.wording()
    except InputError:
        return
    assert all(0 <= passage.start <= passage.end <= len(read.data) for passage in read.passages)


@given(st.text("ab 1.)#*_-+=[]()<>&;`~|\\!:$", min_size=1).filter(str.strip))
def test_escaped_text_reads_back_as_itself(text):
    [passage] = document(escape(text)).passages
    assert (passage.block.kind, passage.text) == ("Paragraph", " ".join(text.split()))


@given(st.text("abc \n"), st.text("abc \n"))
def test_a_word_diff_holds_both_texts(old, new):
    stretches = word_diff(old, new)
    assert " ".join(text for change, text in stretches if change != "added").split() == old.split()
    assert " ".join(text for change, text in stretches if change != "removed").split() == new.split()
