import pytest

from threadready.mail.quotes import known_by, own_paragraphs, runs

EARLIER = "The store keeps every checkpoint on a local disk, and never in memory."
OUTLOOK = "From: The author\nSent: Monday, 4 January 2027 10:00\nTo: dev\nSubject: Plan\n\n"


@pytest.mark.parametrize(
    "text",
    [
        "> Theirs\n\nMine.",
        "On Mon, 4 Jan 2027 at 10:00, The author <\nauthor@example.org> wrote:\n\n> Theirs\nMine.",
        "Mine.\nLe 4 janv. 2027 à 10:00, The author a\u00a0écrit\u00a0:\n> Theirs",
        "Am 04.01.27 um 10:00 schrieb The author:\n> Theirs\n\nMine.",
        "Mine.\n\nOn Mon, 4 Jan 2027, The author wrote:\nTheirs, with no marks.",
        "Mine.\n\n-----Original Message-----\nTheirs",
        f"Mine.\n________________\n{OUTLOOK}Theirs",
        "Mine.\n-- \nA signature",
        "> Le 4 janvier, A a écrit\n:\n> > Theirs\nMine.",
        "Mine.\n\nSent from my phone",
        "Mine.\n\n---------\nTo unsubscribe, e-mail: dev-unsubscribe@example.org",
        "-----BEGIN PGP SIGNED MESSAGE-----\nHash: SHA256\n\nMine.\n-----BEGIN PGP SIGNATURE-----\nabc",
        f"> {'long ' * 14}\nspilt\n> on\n\nMine.",
        "The store keeps every checkpoint\non a local disk, and never in memory.\nMine.",
    ],
)
def test_quoted_text_is_not_the_senders(text):
    assert own_paragraphs(text, set(runs(EARLIER))) == ["Mine."]


@pytest.mark.parametrize(
    "text",
    [
        "On balance I prefer what the first reviewer wrote:\nkeep it.",
        "From: memory, to disk. Is that the plan?",
        "You say it keeps every checkpoint on a local disk, but which disk would a container have?",
        EARLIER,
    ],
)
def test_the_senders_words_are_kept(text):
    assert own_paragraphs(text, set(runs(EARLIER))) == [" ".join(text.split())]


def test_an_answer_typed_into_an_unmarked_copy_is_found_where_the_parent_is_known():
    answer = "That will not do for a container, which has no disk."
    text = f"See inline.\n\n{OUTLOOK}{EARLIER}\n\n{answer}"
    assert own_paragraphs(text, set(runs(EARLIER)), has_parent=True) == ["See inline.", answer]
    assert own_paragraphs(text) == ["See inline."]


@pytest.mark.parametrize("has_parent", [False, True])
@pytest.mark.parametrize(
    ("text", "kept"),
    [
        (f"> {EARLIER}\nNo. Veto.\n> Who maintains it?", ["No. Veto."]),
        (f"> {EARLIER}\nnot so\n> Who maintains it?", ["not so"]),
        (f"> {'long ' * 14}\n-1\n> on", ["-1"]),
        (
            "The notes of 2026 say what A wrote:\n\nnever.\n\nWhy?",
            ["The notes of 2026 say what A wrote:", "never.", "Why?"],
        ),
        (
            "One.\n\nTo unsubscribe from a topic, flush.\n\nTwo.",
            ["One.", "To unsubscribe from a topic, flush.", "Two."],
        ),
        ("One.\n\nTo unsubscribe, e-mail: a@example.org\nFor more, ask.\n\nTwo.", ["One.", "Two."]),
        ("One.\n\n--\n\nDoes it break upgrades?\n\n--\nReviewer A", ["One.", "Does it break upgrades?"]),
        ("One.\n--\nIt breaks upgrades.", ["One.", "It breaks upgrades."]),
        ("Inline.\n-- \nReviewer A\n\n> Theirs\n\nIt is wrong.", ["Inline.", "It is wrong."]),
        ("-- \nIt is wrong", ["-- It is wrong"]),
        ("> Only theirs", []),
    ],
)
def test_words_that_resemble_a_clients_are_still_the_senders(text, kept, has_parent):
    assert own_paragraphs(text, set(known_by(EARLIER)), has_parent=has_parent) == kept


def test_what_does_not_repeat_the_known_parent_is_no_copy_of_it():
    text = "On 4 January 2026 the release manager wrote:\n\nnever cache.\n\nExplain that."
    assert own_paragraphs(text, set(known_by(EARLIER)), has_parent=True) == text.split("\n\n")


def test_a_short_vote_in_an_unmarked_copy_is_found_and_the_parents_question_is_not():
    parent = f"{EARLIER}\n\nAny views?"
    assert own_paragraphs(f"Inline.\n\n{OUTLOOK}{parent}\n\n-1", set(known_by(parent)), has_parent=True) == [
        "Inline.",
        "-1",
    ]


def test_a_spilt_word_is_known_by_the_parent():
    text = f"> {EARLIER.removesuffix(' memory.')}\nmemory.\n> More\nMine."
    assert own_paragraphs(text, set(known_by(EARLIER))) == ["Mine."]
