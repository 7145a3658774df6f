import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from threadready.mail import excerpts
from threadready.mail.inline import Notes
from threadready.mail.plain import plain_text
from threadready.mail.wrap import WIDTH, columns, wrap
from threadready.markdown.document import Document

LONG_URL = "https://docs.example.org/document/d/" + "1aB_c-" * 14 + "/edit?usp=sharing&tab=t.0"
MEANINGS = {"§8.4": "https://example.org/d#84-size", "O3": "O3: Why an outbox?"}


def explain(passage):
    return [(passage.prose.index(name) + len(name), note) for name, note in MEANINGS.items() if name in passage.prose]


def plain(markdown):
    notes = Notes(lambda url: url if "://" in url else None, explain)
    return plain_text(Document("docs/a.md", markdown.encode()), notes).removesuffix("\n")


@pytest.mark.parametrize(
    ("markdown", "text"),
    [
        ("**Bold**, *slanted* and `code`.", "Bold, slanted and code."),
        ("Write `events | Run(x)` once.", 'Write "events | Run(x)" once.'),
        ("A\nrewrapped\nline", "A rewrapped line"),
        ("Thanks,\nThe author", "Thanks,\nThe author"),
        ("First,\nwe read.", "First, we read."),
        ("Here:\nhttps://a.org/x\nand on.", "Here:\nhttps://a.org/x\nand on."),
        ("Text: https://a.org/x\nCode: https://a.org/y", "Text: https://a.org/x\nCode: https://a.org/y"),
        ("[a](https://a.org) and [b](https://a.org)", "a [1] and b [1]\n\n[1] https://a.org"),
        ("[a](<https://a.org/x y/é%20>)", "a [1]\n\n[1] https://a.org/x%20y/%C3%A9%20"),
        ("[nowhere](local.md)", "nowhere"),
        ("<https://a.org/x> <dev@a.org>", "https://a.org/x dev@a.org"),
        ("https://a.org/__init__.py?a=1&copy=2", "https://a.org/__init__.py?a=1&copy=2"),
        ("“Fast” — it’s 3–4× … https://a.org/a–b", '"Fast" -- it\'s 3-4x ... https://a.org/a–b'),
        ("See §8.4. §9 too.", "See section 8.4 [1]. Section 9 too.\n\n[1] https://example.org/d#84-size"),
        ("As O3 says of S3.", "As O3 [1] says of S3.\n\n[1] O3: Why an outbox?"),
        ("List<T><br>next <b>one</b><!-- private -->", "List<T>\nnext one"),
        ("<!-- private -->\n\nSeen.", "Seen."),
        ("<figure><svg><text>x</text></svg><figcaption>A &amp; B</figcaption></figure>", "A & B"),
        ("Not ~~old~~", "Not (struck out: old)"),
        ("## 2. Plan {#plan}", "2. Plan:"),
        ("3. a\n4. b", "3. a\n4. b"),
        ("* [x] a\n* [ ] b", "- (done) a\n- (not yet) b"),
        ("```py\nif a:\n\tb(**c)\n```", "    if a:\n        b(**c)"),
        ("> [!NOTE]\n> Mind.", "Note:\n  Mind."),
        ('!!! warning "Care"\n    Mind.', "Care:\n  Mind."),
        ("> Said.", "> Said."),
        ("A[^n].\n\n[^n]: Aside[^n].", "A [1].\n\n[1] Aside."),
        ("|a|bb|\n|-|-|\n|ccc|d|", "  a    bb\n  ---  --\n  ccc  d"),
        (f"|name|why|\n|-|-|\n|x|{'y' * 70}|", f"- x\n  why:\n  {'y' * 70}"),
        ("{{ x }} \\*", "{{ x }} *"),
    ],
)
def test_markdown_becomes_plain_text(markdown, text):
    assert plain(markdown) == text


def test_a_long_link_is_whole_wherever_it_stands():
    text = plain(f"See {LONG_URL} now.\n\n- [it]({LONG_URL})\n\n> <{LONG_URL}>")
    assert text.count(LONG_URL) == 3


def test_text_with_no_spaces_is_wrapped_by_its_width():
    assert [columns(line) for line in wrap("設計" * 40)] == [72, 72, 16]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from(["a", "word", "thirteen-long", ">", "--", "From", "-", LONG_URL]), max_size=60))
def test_wrapping_keeps_the_words_and_starts_no_false_quote(words):
    lines = wrap(" ".join(["Hi", *words]))
    assert " ".join(lines).split() == ["Hi", *words]
    assert not any(line.startswith((">", "-", "From")) for line in lines)
    assert all(len(line) <= WIDTH or not {"a", "word", "thirteen-long"} & set(line.split()[1:]) for line in lines)


PIECES = [
    *"*_`[]()<>|#!^:-\n ",
    "\n\n",
    "    ",
    "a",
    "é",
    "§8.4",
    "[^a]",
    "https://a.org/",
    "<a href='x'>",
    "<![",
    "-|-\n",
]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_markdown_can_be_excerpted_and_converted(markdown):
    document = Document("a.md", markdown.encode())
    assert "\u00a0" not in plain(markdown) + plain(excerpts.excerpt(document, document.blocks()))


def test_an_excerpt_brings_its_links_and_footnotes_along():
    source = "# T\n## Asks\nRead [it][], [this](#t)[^a].\n## Z\n[it]: https://a.org\n\n[^a]: Aside.".replace(
        "\n", "\r\n"
    )
    asks = excerpts.asks(Document("docs/a.md", source.encode()))
    assert asks == "Read [it](<https://a.org>), [this](<a.md#t>)[^a].\n\n[^a]: Aside."


@pytest.mark.parametrize(
    ("source", "summary"),
    [
        ("# T\n\nAside.\n\n## 1. Summary\n\nUse:\n\n    x\n\nSo.\n\n### More\n\nNo.", "Use:\n\n    x\n\nSo."),
        ("# T\n\n**Status:** draft\n\n> An example.\n\n## Goal\n\nGo.\n\n## Plan\n\nNo.", "Go."),
        ("# T", ""),
    ],
)
def test_the_summary_is_the_opening_prose(source, summary):
    assert excerpts.summary(Document("a.md", source.encode())) == summary
