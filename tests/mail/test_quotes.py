import pytest

from threadready.mail.quotes import own_paragraphs, runs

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
