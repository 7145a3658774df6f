import pytest

from threadready.mail.matching import Matcher, Subject

MATCHER = Matcher(
    [
        Subject("O1", "Why an outbox, not inline execution?", "Retries stay safe. Duplicates are bounded.", ["7"]),
        Subject("O2", "Which dependencies would the project carry?", "Only httpx. We propose httpx as an extra."),
        Subject("O3", "Who maintains it?", "The authors do, in the project's tree."),
    ],
    ["The project gains a runtime.", "The runtime has an outbox."],
)


@pytest.mark.parametrize(
    ("paragraphs", "entries"),
    [
        (["Could execution be inline?"], ["O1"]),
        (["I dislike the httpx dependency."], ["O2"]),
        (["O3 does not convince me."], ["O3"]),
        (["In section 7 the duplicates worry me."], ["O1"]),
        (["Is an outbox better than inline calls?", "And who will be maintaining this?"], ["O1", "O3"]),
        (["Is an outbox better than inline calls?", "Is personal data erased?"], ["O1", None]),
        (["Prompt injection lets an attacker trigger tools."], [None]),
        (["Hi all,", "+1, a good project. Thanks!"], []),
        ([], []),
    ],
)
def test_entries_are_suggested(paragraphs, entries):
    assert [suggestion.entry for suggestion in MATCHER.suggest(paragraphs)] == entries


def test_a_suggestion_quotes_the_senders_words():
    (suggestion,) = MATCHER.suggest(["Nice. I dislike the httpx dependency. Bye."])
    assert (suggestion.words, suggestion.quote) == (["dependency", "httpx"], "I dislike the httpx dependency.")
