"""Tracked changes against the exact source that they must give."""

# A case of the tables reads best on one line.
# ruff: noqa: E501

from functools import cache
from itertools import permutations

import pytest
from docx_review import Review, element, text_of
from hypothesis import given, settings
from hypothesis import strategies as st
from random_review import exported, route_of, trial
from support import CHECKOUT

from threadready.markdown.document import Document
from threadready.mirror.layout import Layout
from threadready.review.docx import Copy
from threadready.review.follow import follow
from threadready.review.place import placed_comments
from threadready.review.route import Route
from threadready.review.suggestions import Revision

mirror_of = cache(exported)
TABLE = "| Name | Use |\n|---|---|\n| one | `a` |\n| two | |\n"
SUPER, SUB = (f'<w:vertAlign w:val="{name}script"/>' for name in ("super", "sub"))


def revised(source, *acts, today=None):
    """Each act marks up a copy of its own."""
    then, now = (Layout(Document("design.md", text.encode())) for text in (source, today or source))
    routes = []
    for number, act in enumerate(acts):
        act(review := Review(mirror_of(source.encode()), f"Reviewer {'AB'[number]}"))
        routes.append(Route(Copy("copy.docx", review.save()), then, now))
    revision = Revision(routes, now)
    return revision.data.decode(), [one for one in revision.suggestions if not one.applied]


def swap(old, new="", **options):
    return lambda review: review.replace(*review.find(old), new, **options)


def append(words, new, **options):
    def act(review):
        paragraph, _, end = review.find(words)
        review.replace(paragraph, end, end, new, **options)

    return act


def on(method, words, *arguments):
    return lambda review: getattr(review, method)(review.paragraph(words), *arguments)


def add(method, words, text, like):
    return lambda review: getattr(review, method)(review.paragraph(words), text, review.paragraph(like))


def move(words, after):
    return lambda review: review.move(review.paragraph(words), review.paragraph(after))


def both(*acts):
    def act(review):
        for one in acts:
            one(review)

    return act


def by(author):
    return lambda review: setattr(review, "author", author)


APPLIED = {
    "in bold": ("A **big dog** ran.\n", swap("big", "small"), "A **small dog** ran.\n"),
    "all of bold": ("A **big** dog.\n", swap("big", "small", look=""), "A **small** dog.\n"),
    "end of bold": ("A **big dog** ran.\n", swap("dog"), "A **big**  ran.\n"),
    "bold emptied": ("A **big** dog.\n", swap("big "), "A dog.\n"),
    "across markup": ("A **big dog** ran *far off*.\n", swap("dog ran far", "cat is"), "A **big cat is** *off*.\n"),
    "retyped": ("One **two**\nthree four.\n", swap("One two three four", "One two three five"), "One **two**\nthree five.\n"),
    "over a wrap": ("> One two\n> three four.\n", swap("two three", "2 3"), "> One 2\n> 3 four.\n"),
    "wrap kept": ("One two\nthree four.\n", swap("two three "), "One\nfour.\n"),
    "two wraps": ("One\ntwo\nthree four.\n", swap("two three", " 2"), "One\n2 four.\n"),
    "line start": ("Take 5\nor - 3 more.\n", swap("or "), "Take 5\n\\- 3 more.\n"),
    "link words": ("See [the notes](a.md) now.\n", swap("notes", "plan"), "See [the plan](a.md) now.\n"),
    "link label": ("See [notes].\n\n[notes]: a.md\n", swap("notes", "plans"), "See [plans][notes].\n\n[notes]: a.md\n"),
    "autolink": ("At <https://a.org/x> now.\n", swap("https://a.org/x", "our site"), "At our site now.\n"),
    "in code": ("Call `put(x)` now.\n", swap("x", "*y_`z`"), "Call ``put(*y_`z`)`` now.\n"),
    "after code": ("Call `put`.\n", append("put", " twice"), "Call `put` twice.\n"),
    "code suffix": ("Call `put`.\n", append("put", "_all"), "Call `put_all`.\n"),
    "code joined": ("Call `a` or `b`.\n", swap(" or "), "Call `ab`.\n"),
    "entity": ("Fish &amp; \\*chips\\*.\n", swap("& *chips*", "rice"), "Fish rice.\n"),
    "wide letters": ("Ünï 日本 🙂 end.\n", swap("end", "fin"), "Ünï 日本 🙂 fin.\n"),
    "stays text": ("A b.\n", swap("b", "<img src=x> [a](b) *c*"), "A \\<img src=x\\> \\[a\\](b) \\*c\\*.\n"),
    "new bold": ("A dog.\n", append("A", " big", look="<w:b/>"), "A **big** dog.\n"),
    "heading": ("## Old name {#keep}\n", swap("Old", "New"), "## New name {#keep}\n"),
    "code block": ("- a\n\n  ```\n  x = 1\n  ```\n", append("x = 1", "\ny = *2"), "- a\n\n  ```\n  x = 1\n  y = *2\n  ```\n"),
    "cell": (TABLE, swap("one", "a|b"), TABLE.replace("one", "a\\|b")),
    "cell code": (TABLE, lambda r: r.replace(r.paragraphs[3], 1, 1, "_b"), TABLE.replace("`a`", "`a_b`")),
    "empty cell": (TABLE, lambda r: r.replace(r.paragraphs[5], 0, 0, "x"), TABLE.replace("two | |", "two | x |")),
    "cell emptied": (TABLE, swap("one"), TABLE.replace("one", "")),
    "row gone": (TABLE, on("delete_row", "one"), TABLE.replace("| one | `a` |\n", "")),
    "new row": (TABLE, on("add_row", "two", "x", "y|z"), TABLE + "| x | y\\|z |\n"),
    "html": ("<table><tr><td>a &amp; b</td></tr></table>\n", swap("b", "<c>"), "<table><tr><td>a &amp; &lt;c&gt;</td></tr></table>\n"),
    "html emptied": ("<table><tr><td>a</td><td>b</td></tr></table>\n", swap("a"), "<table><tr><td></td><td>b</td></tr></table>\n"),
    "footnote": ("A.[^n]\n\n[^n]: Old note.\n", swap("Old", "New"), "A.[^n]\n\n[^n]: New note.\n"),
    "crlf and bom": ("\ufeffOne\r\ntwo.\r\n", both(swap("One", "1"), on("add_after", "two", "3.")), "\ufeff1\r\ntwo.\r\n\r\n3\\.\r\n"),
    "no last newline": ("One.\n\nTwo.", both(swap("Two", "2nd"), on("add_after", "Two", "End.")), "One.\n\n2nd.\n\nEnd."),
    "last one gone": ("One.\n\nTwo.", on("delete", "Two"), "One."),
    "first one gone": ("\ufeffOne.\n\nTwo.\n", on("delete", "One"), "\ufeffTwo.\n"),
    "two gone": ("A.\n\nB.\n\nC.\n\nD.\n", both(on("delete", "B"), on("delete", "C")), "A.\n\nD.\n"),
    "words all gone": ("A.\n\nB.\n\nC.\n", swap("B."), "A.\n\nC.\n"),
    "code gone": ("A.\n\n```\nx\n```\n\nC.\n", on("delete", "x"), "A.\n\nC.\n"),
    "new in quote": ("> A.\n\nB.\n", on("add_after", "A", "New."), "> A.\n>\n> New.\n\nB.\n"),
    "new first": ("A.\n", on("add_before", "A", "# New"), "\\# New\n\nA.\n"),
    "new after heading": ("# H\nA.\n", add("add_after", "H", "New.", "A"), "# H\n\nNew.\n\nA.\n"),
    "new heading": ("## H\n\nA.\n", add("add_after", "A", "New", "H"), "## H\n\nA.\n\n## New\n"),
    "new before table": ("A.\n\n" + TABLE, on("add_after", "A", "New."), "A.\n\nNew.\n\n" + TABLE),
    "new item": ("* a\n* b\n", on("add_after", "a", "new"), "* a\n* new\n* b\n"),
    "new task": ("- [x] a\n", on("add_after", "a", "☐ new"), "- [x] a\n- [ ] new\n"),
    "new loose item": ("1. a\n\n2. b\n", on("add_after", "b", "new"), "1. a\n\n2. b\n\n3. new\n"),
    "new outer item": ("- a\n  - b\n", add("add_after", "b", "new", "a"), "- a\n  - b\n- new\n"),
    "new inner item": ("- a\n  - b\n- c\n", add("add_after", "c", "new", "b"), "- a\n  - b\n- c\n  - new\n"),
    "new list": ("- a\n\nB.\n\nC.\n", add("add_after", "B", "new", "a"), "- a\n\nB.\n\n- new\n\nC.\n"),
    "item gone": ("- a\n- b\n  c\n- d\n", on("delete", "b"), "- a\n- d\n"),
    "first number": ("1. a\n2. b\n", on("delete", "a"), "1. b\n"),
    "moved": ("A [link](a.md),\n`wrapped`.\n\nB.\n\nC.\n", move("A", "B"), "B.\n\nA [link](a.md),\n`wrapped`.\n\nC.\n"),
    "moved item": ("- [x] *a*\n- b\n- c\n", move("a", "c"), "- b\n- c\n- [x] *a*\n"),
    "moved code": ("```py\nx\n```\n\nB.\n\nC.\n", move("x", "B"), "B.\n\n```py\nx\n```\n\nC.\n"),
    "split": ("One **two three** four.\n", on("split", "One", 8), "One **two**\n\n**three** four.\n"),
    "split item": ("- One. Two.\n", on("split", "One", 5), "- One.\n- Two.\n"),
    "joined": ("One.\n\nTwo.\n", both(on("join", "One"), append("One.", " ")), "One. Two.\n"),
    "superscript": ("Up to 10 jobs.\n", append("10", "6", look=SUPER), "Up to 10<sup>6</sup> jobs.\n"),
    "subscript": ("A x.\n", append("x", "i", look=SUB), "A x<sub>i</sub>.\n"),
    "in superscript": ("A 10<sup>6</sup>.\n", swap("6", "9"), "A 10<sup>9</sup>.\n"),
    "after superscript": ("A 10<sup>6</sup>.\n", append("6", "x", look=""), "A 10<sup>6</sup>x.\n"),
    "lowered": ("A 10<sup>6</sup>.\n", swap("6", "0", look=""), "A 100.\n"),
    "retyped flat": ("A 10<sup>6</sup> b.\n", swap("106 b", "106 c"), "A 106 c.\n"),
    "in math": ("So $a*b*c_1$ holds.\n", swap("c_1", "\\{c_{2}\\} < [d]"), "So $a*b*\\{c_{2}\\} < [d]$ holds.\n"),
    "display math": ("> $$\n> x \\\\ y_2\n> $$\n", swap("y_2", "y_{2} * c"), "> $$\n> x \\\\ y_{2} * c\n> $$\n"),
    "after math": ("So $a$.\n", append("$a$", " *b*"), "So $a$ \\*b\\*.\n"),
    "math gone": ("So $a_1$ b.\n", swap("$a_1$ "), "So b.\n"),
    "prices": ("From **$5**-**$6** up.\n", swap("$5-$6 up", "$5-$6 *on*"), "From **$5**-**$6** \\*on\\*.\n"),
    "own address": ("[https://e.org/c](https://e.org/c).\n", swap("/c", "/z_"), "[https://e.org/z\\_](https://e.org/z_).\n"),
    "address named": ("[https://e.org/c](https://e.org/c).\n", swap("https://e.org/c", "our site"), "[our site](https://e.org/c).\n"),
    "beside a comment": ("A dog. <!-- mine -->\n", swap("dog.", "cat."), "A cat. <!-- mine -->\n"),
    "side by side": ("A dog.\n", both(append("dog", " ran"), by("Reviewer B"), swap("dog", "cat")), "A cat ran.\n"),
}  # fmt: skip


@pytest.mark.parametrize(("source", "act", "expected"), APPLIED.values(), ids=APPLIED)
def test_a_suggestion_changes_its_own_words_alone(source, act, expected):
    assert revised(source, act) == (expected, [])


def reformat(review):
    review.paragraph("dog")[-1].insert(0, element("rPr", element("b"), element("rPrChange", author="Reviewer A")))


def picture(review):
    review.add_after(review.paragraph("dog"), "x")[-1][0].append(element("drawing"))


def relink(old, new):
    def act(review):
        name = "word/_rels/document.xml.rels"
        review.parts[name] = review.parts[name].replace(old.encode(), new.encode())

    return act


def unlink(review):
    link = review.paragraph("dog").find("{*}hyperlink")
    link.getparent().replace(link, link[0])


REGION = "A.\n\n<!-- threadready: checklist -->\nMade.\n<!-- /threadready -->\n"
REFUSED = {
    "generated": (REGION, swap("Made", "New"), ("Made", "New"), "generated region"),
    "front matter": ("---\nstatus: draft\n---\n\nA.\n", swap("draft", "final"), ("draft", "final"), "front matter"),
    "untracked": ("A big dog.\n", swap("big", "small", tracked=False), ("big", "small"), "tracking off"),
    "untracked loss": ("A.\n\nB.\n\nC.\n", swap("B.", tracked=False), ("B.", ""), "tracking off"),
    "box": ("- [ ] a\n", swap("☐", "☑"), ("☐", "☑"), "box"),
    "label": ("> [!NOTE]\n> A.\n", swap("Note", "Tip"), ("Note", "Tip"), "label"),
    "fence": ("```\nx\n```\n", append("x", "\n```\n<b>"), ("", "\n```\n<b>"), "structure"),
    "flanking": ("**Note:** a\n", swap(" "), (" ", ""), "markup"),
    "orphans": ("- a\n  - b\n", on("delete", "a"), ("a\n", ""), "nested"),
    "heading joined": ("# H\n\nA.\n", on("join", "H"), ("\n", ""), "joins"),
    "stand-in": ("![A dog](no.png)\n", swap("left out", "cat"), ("left out", "cat"), "not the mirrored text"),
    "formatting": ("A dog.\n", reformat, ("A dog.", "A dog."), "formatting"),
    "flat in superscript": ("A<sup>12</sup>.\n", append("1", "x", look=""), ("", "x"), "superscript"),
    "superscript in code": ("```\n10\n```\n", append("10", "6", look=SUPER), ("", "^6"), "superscript"),
    "half of math": ("So $a*b*c$.\n", swap("$a", "a"), ("$a", "a"), "markup"),
    "target": (
        "A [dog](https://e.org/a).\n",
        relink("e.org/a", "e.org/b"),
        ("dog (https://e.org/a)", "dog (https://e.org/b)"),
        "tracking off",
    ),
    "bare target": (
        "A https://e.org/ab.\n",
        relink("e.org/ab", "e.org/a"),
        ("https://e.org/ab (no link)", "https://e.org/ab (https://e.org/a)"),
        "tracking off",
    ),
    "unlinked": ("A [dog](https://e.org/a).\n", unlink, ("dog (https://e.org/a)", "dog (no link)"), "tracking off"),
    "shown address": ("[e.org/c](https://e.org/c).\n", swap("/c", "/z"), ("/c", "/z"), "still lead"),
    "hidden comment": ("A.\n\nB. <!-- mine -->\n\nC.\n", on("delete", "B"), ("B. \n", ""), "HTML comment"),
    "hidden in a row": (
        TABLE.replace("`a`", "<!-- mine -->"),
        on("delete_row", "one"),
        ("one\n\n", ""),
        "HTML comment",
    ),
    "hidden anchor": ('A.\n\n## <a id="b"></a>B\n\nC.\n', on("delete", "B"), ("B\n", ""), "anchor"),
    "picture": ("A dog.\n", picture, ("", "\nx□"), "picture"),
}


@pytest.mark.parametrize(("source", "act", "texts", "reason"), REFUSED.values(), ids=REFUSED)
def test_what_is_not_applied_is_listed_with_its_text(source, act, texts, reason):
    result, [refused] = revised(source, act)
    assert (result, (refused.old, refused.new)) == (source, texts)
    assert reason in refused.reason


def test_an_untracked_paragraph_beside_the_contents_is_listed():
    def act(review):
        review.paragraph("Intro").addnext(element("p", element("r", text := element("t"))))
        text.text = "Slipped in."

    assert [one.new for one in revised("# T\n\nIntro.\n\n## A\n\n## B\n", act)[1]] == ["Slipped in."]


def test_one_unsafe_suggestion_leaves_the_others_applied():
    source = "One [a].\n\n**Note:** b\n\nTwo.[^n]\n\nThree.\n\n[a]: x.md\n\n[^n]: Note.\n"
    acts = swap("One", "1st"), lambda r: r.replace(r.paragraph("Note:"), 5, 6), swap("Two", "2nd"), swap("Three", "3rd")
    result, refused = revised(source, both(*acts))
    assert result == source.replace("One", "1st").replace("Two", "2nd").replace("Three", "3rd")
    assert len(refused) == 1


def test_a_move_is_made_whole_or_not_at_all():
    result, refused = revised(REGION + "\nB.\n\nC.\n", move("Made", "B"))
    assert (result, len(refused)) == (REGION + "\nB.\n\nC.\n", 2)


@pytest.mark.parametrize(
    "acts",
    [
        (swap("big", "small"), swap("big dog", "cat")),
        (swap("big", "small"), on("delete", "big")),
        (both(swap("big", "small"), by("Reviewer B"), append("big", "huge")),),
        (both(append("big", " old"), by("Reviewer B"), swap("A big dog")),),
    ],
)
def test_neither_of_two_rival_suggestions_is_chosen(acts):
    result, refused = revised("A big dog.\n\nEnd.\n", *acts)
    assert result == "A big dog.\n\nEnd.\n"
    assert {one.author for one in refused} == {"Reviewer A", "Reviewer B"}
    assert all("conflicts" in one.reason for one in refused)


def test_copies_that_share_a_suggestion_make_it_once():
    shared = both(by("Reviewer A"), append("A", " very"), on("add_after", "dog", "New."))
    assert revised("A big dog.\n", shared, both(shared, swap("big", "old"))) == ("A very old dog.\n\nNew.\n", [])


def test_suggestions_follow_the_text_to_today():
    source, today = "A big dog ran far away from home.\n", "# New\n\nA big\ndog ran *far* away from here.\n"
    result, [refused] = revised(source, both(swap("big", "small"), swap("home", "town")), today=today)
    assert (result, refused.old, refused.line) == (today.replace("big", "small"), "home", 4)


@pytest.mark.parametrize(("source", "act", "expected"), APPLIED.values(), ids=APPLIED)
def test_importing_again_after_the_patch_changes_nothing(source, act, expected):
    assert revised(source, act, today=expected)[0] == expected


def test_an_edit_to_one_of_several_equal_paragraphs_is_not_guessed():
    result, refused = revised("A.\n\nNo.\n\nNo.\n\nB.\n", swap("No", "Yes"), today="A.\n\nNo.\n\nB.\n")
    assert (result, len(refused)) == ("A.\n\nNo.\n\nB.\n", 1)


def table(*rows):
    return "| Runner | State |\n|---|---|\n" + "".join(f"| {row} |\n" for row in rows)


SHAPES = {
    "rows": lambda parts: table(*(f"{name} | {state}" for name, state in parts)),
    "labels last": lambda parts: table(*(f"{state} | {name}" for name, state in parts)),
    "sections": lambda parts: "".join(f"## {n}. {name}\n\n### State\n\n{state}\n\n" for n, (name, state) in enumerate(parts, 1)),
    "tables": lambda parts: "".join(f"## {name}\n\n{table(f'batch | {state}')}\n" for name, state in parts),
    "items": lambda parts: "".join(f"- {name}\n  - {state}\n" for name, state in parts),
    "prose": lambda parts: "".join(f"On {name}:\n\n{state}\n\n" for name, state in parts),
    "labels": lambda parts: "".join(f"**{name}**\n\n{state}\n\n" for name, state in parts),
}  # fmt: skip
RUNNERS = ("Flink", "Spark", "Samza")


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("edited", RUNNERS)
def test_repeated_text_is_edited_and_commented_only_in_its_own_row_or_section(shape, edited):
    def text(names, broken=""):
        return SHAPES[shape]([(name, "It fails." if name == broken else "It works.") for name in names])

    def act(review):
        review.replace(*review.find("works", RUNNERS.index(edited) + 1), "fails")

    (review := Review(mirror_of(text(RUNNERS).encode()))).comment(*review.find("works", RUNNERS.index(edited) + 1), "?")
    [comment] = placed_comments(route_of(text(RUNNERS).encode(), review), "")
    for names in (names for count in (1, 2, 3) for names in permutations((*RUNNERS, "Storm"), count)):
        result, refused = revised(text(RUNNERS), act, today=text(names))
        assert result == text(names, "" if refused else edited), names
        if shape == "prose":
            continue
        assert not refused or edited not in names, names
        spot = follow([comment], Document("design.md", text(names).encode())).get(comment.id)
        at = text(names, edited).find("fails")
        assert (spot and spot.offset) == (None if at < 0 else at), names


@pytest.mark.parametrize(
    ("source", "today"),
    [
        (table("Flink | works", "Spark | fails"), table("Flink | fails", "Spark | works")),
        (table("Flink | It works so, since 1"), table("Spark | It works so, since 2")),
        (
            "## A\n\nIt works so, since 1.\n\n## B\n\nIt works so, since 2.\n",
            "## B\n\nIt works so, since 3.\n\n## A\n",
        ),
    ],
)
def test_an_edit_does_not_follow_its_words_to_another_row_or_section(source, today):
    result, refused = revised(source, swap("works", "runs"), today=today)
    assert (result, len(refused)) == (today, 1)


def test_an_edit_stays_in_its_column():
    source = "| | Batch | Stream |\n|---|---|---|\n| Flink | yes | yes |\n"
    today = source.replace("Batch | Stream", "Stream | Batch")
    assert revised(source, swap("yes", "no"), today=today) == (today.replace("yes | yes", "yes | no"), [])


def test_rows_that_a_reviewer_reordered_with_tracking_off_mislead_no_edit():
    def act(review):
        flink, spark = (next(review.paragraph(name).iterancestors("{*}tr")) for name in ("Flink", "Spark"))
        review.replace(*review.find("works"), "fails")
        spark.addnext(flink)

    source = table("Flink | works", "Spark | works")
    assert revised(source, act)[0] in (source, table("Flink | fails", "Spark | works"))


def test_a_link_that_ends_early_is_no_edit():
    def act(review):
        link = review.paragraph("dog").find("{*}hyperlink")
        link.addnext(link[-1])

    source = "A [`big` dog](https://e.org/a#b).\n"
    assert revised(source, act) == (source, [])


def test_a_comment_on_the_label_of_an_uncited_footnote_stays_with_it():
    data = b"Some words.\n\n[^spare]: A note.\n"
    (review := Review(mirror_of(data))).comment(*review.find("spare"), "?")
    [spot] = follow(placed_comments(route_of(data, review), ""), Document("design.md", data)).values()
    assert spot.line == 3


PLACES = "# One\n\nTwo **three**.\n\n- four\n\n| five |\n|---|\n| `six` |\n"


@settings(max_examples=150)
@given(
    st.sampled_from(["One", "Two", "three", "four", "five", "six"]),
    st.text("ab1 *_`[]()<>!#&;|\\~-+.:{}=^\"'", min_size=1, max_size=12).filter(str.strip),
)
def test_whatever_is_typed_reads_as_typed_or_is_listed(word, typed):
    result, refused = revised(PLACES, swap(word, typed))
    texts = [" ".join(passage.text.split()) for passage in Document("design.md", result.encode()).passages]
    before = [text_of(paragraph) for paragraph in Review(mirror_of(PLACES.encode())).paragraphs if text_of(paragraph)]
    assert texts == [" ".join(text.replace(word, word if refused else typed).split()) for text in before]


@pytest.mark.parametrize("name", ["docs/proposals/beam-agents.md", "tests/mirror/everything.md"])
def test_a_random_review_is_placed_and_applied_rightly(name):
    counts, refused, wrong = trial((CHECKOUT / name).read_bytes(), seed=1, count=40)
    assert wrong == []
    assert counts["placed"] == counts["comments"] == 40
    assert counts["applied"] >= 10
    assert len([one for one in refused if "generated" not in one.reason]) <= 1
