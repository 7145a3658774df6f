import textwrap

import pytest
from constitutions import REWORDED, RULES, SHAPES, differences, pairings
from hypothesis import given
from hypothesis import strategies as st

from threadready.findings import InputError

NUMBERED = SHAPES["numbered"](RULES)


def edited(text, old, new):
    assert old in text
    return text.replace(old, new, 1)


@pytest.mark.parametrize("source", SHAPES)
@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("rules", [RULES, REWORDED], ids=["copied", "reworded"])
def test_any_shape_restates_any_other(source, shape, rules):
    assert differences(SHAPES[source](RULES), SHAPES[shape](rules)) == []


@given(st.permutations(REWORDED), st.integers(20, 90), st.booleans())
def test_order_wrapping_and_backticks_do_not_matter(rules, width, is_marked):
    items = [f"- {text}".replace(" + ", "+") for _, text in rules]
    text = "\n".join(textwrap.fill(item, width, subsequent_indent="  ", break_long_words=False) for item in items)
    assert differences(NUMBERED, text if is_marked else text.replace("`", "")) == []


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("rules", [RULES, REWORDED], ids=["copied", "reworded"])
@pytest.mark.parametrize("index", range(len(RULES)))
def test_a_dropped_clause_is_the_one_reported(shape, rules, index):
    text = "The queue makes these promises about a job.\n\n" + SHAPES[shape](rules[:index] + rules[index + 1 :])
    assert differences(NUMBERED, text) == [("clause", RULES[index][0], "")]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("`enqueue()`", "`submit()`", ("identifier", "enqueue()", "submit()")),
        ("by `job_id`", "by `task_id`", ("identifier", "job_id", "task_id")),
        ("CBOR", "JSON", ("identifier", "CBOR", "JSON")),
        ("8 leases", "80 leases", ("figure", "8 leases", "80 leases")),
        ("6h", "6 minutes", ("figure", "6h", "6 minutes")),
        ("lasts 6h", "lasts a while", ("figure", "6h", "")),
        ("256 KiB", "256 kB", ("figure", "256 KiB", "256 kB")),
        ("one job", "two jobs", ("figure", "one", "two")),
        ("one job", "several jobs", ("figure", "one", "several")),
        ("15 ms and p99 < 60", "60 ms and p99 < 15", ("figure", "15 ms", "60 ms")),
        ("at most 8", "at least 8", ("bound", "at most 8 leases", "at least 8 leases")),
        ("must not exceed", "must exceed", ("bound", "at most 256 KiB", "at least 256 KiB")),
        ("p50 <", "p50 ≤", ("bound", "< 15 ms", "≤ 15 ms")),
        ("Every job", "A job", ("force", "every", "")),
        ("each lease", "a lease", ("force", "each", "")),
        ("the only way", "a way", ("force", "only", "")),
        ("must cause", "causes", ("force", "must", "")),
        ("Never reorder", "Reorder", ("force", "never", "")),
        ("Never reorder", "Always reorder", ("force", "never", "")),
        ("Never reorder", "~~Never~~ reorder", ("force", "never", "")),
        ("Never reorder jobs", "Avoid reordering jobs", ("force", "never", "")),
        (", never pickle", "", ("force", "never", "")),
        (" A crash loses nothing.", "", ("force", "nothing", "")),
        ("commit atomically", "commit", ("force", "atomically", "")),
        ("is written", "is not written", ("swap", "order", "")),
        ("broker drops", "broker doesn't drop", ("negation", "not", "")),
        ("before `enq", "after `enq", ("swap", "order", "")),
        ("inside a", "outside a", ("negation", "outside", "")),
        ("broker drops", "broker usually drops", ("hedge", "usually", "")),
        ("broker drops", "broker may drop", ("hedge", "may", "")),
        ("Never reorder", "You shouldn't reorder", ("hedge", "should", "")),
        ("lasts 6h", "lasts about 6h", ("hedge", "roughly", "")),
        ("the offset.", "the offset. This is best-effort.", ("hedge", "best effort", "")),
        ("inside a partition", "inside a partition unless an admin asks", ("hedge", "unless", "")),
    ],
)
def test_one_edit_is_one_difference(old, new, expected):
    assert differences(NUMBERED, edited(NUMBERED, old, new)) == [expected]


@pytest.mark.parametrize(
    ("old", "new", "change"),
    [
        ("All jobs", "Jobs", "force"),
        ("no job is lost", "a job is lost", "force"),
        (" + nonce", "", "identifier"),
        ("queue + payload", "payload + queue", "identifier"),
        ("No worker has more", "A worker has more", "bound"),
        ("eight", "nine", "figure"),
        ("at no point", "at some point", "force"),
        ("No job can finish except", "A job can finish", "force"),
        ("rather than", "or", "force"),
        ("commit together", "commit together where possible", "hedge"),
    ],
)
def test_an_edit_is_seen_through_the_authors_own_words(old, new, change):
    found = differences(NUMBERED, edited(SHAPES["bullets"](REWORDED), old, new))
    assert change in [each[0] for each in found]


@pytest.mark.parametrize(
    ("clause", "restatement"),
    [
        ("Python 3.11+ is required.", "It requires Python 3.11 or later."),
        ("Logs are kept 24h.", "Logs are kept for a day."),
        ("The cache holds 64 entries.", "The cache holds sixty-four items."),
        ("Workers MUST NOT retry.", "Workers don't retry."),
        ("Input must be validated.", "Input is always validated."),
        ("No commit lands without a review.", "Every commit that lands needs a review."),
        ("Writes are applied only on success.", "Writes are not applied unless they succeed."),
        ("Only the owner deletes a queue.", "Only the owner may delete a queue."),
        ("Calling a tool directly raises.", "A tool cannot be called directly."),
        ("The error is `job-not-found`.", "The error is job-not-found."),
        ("Keys are never shared.", "Keys stay unshared."),
        ("Upserts go to the MemoryStore.", "Upserts go to the memory store."),
        ("Every LLM call is cached.", "Every model call is cached."),
        ("In T, one leader is elected.", "One leader is elected in term T."),
        ("A timer starts the fallback path.", "Should the timer fire, the fallback path starts."),
        ("Failures are a `Result<T>` value.", "Failures are a Result<T> value."),
        ("Jobs go to `queue.main`.", "<table><tr><td>Jobs go to <code>queue.main</code></td></tr></table>"),
        ("The id is `hash(a, b)`.", "The id is:\n\n```\nhash(a,b)\n```"),
    ],
)
def test_honest_rewording_is_quiet(clause, restatement):
    assert differences(f"- {clause}", restatement) == []


@pytest.mark.parametrize(
    ("clause", "restatement", "change"),
    [
        ("Python 3.10 is the floor.", "Python 3.1 is the floor.", "figure"),
        ("Calling a tool directly raises.", "Calling a tool directly does not raise.", "negation"),
        ("Delivery is exactly-once.", "Delivery is at-least-once.", "bound"),
        ("Ids use `key + seq`.", "Ids use `salt + key + seq`.", "identifier"),
        ("Ids use `key + seq`.", "Ids use `key + seq - 1`.", "identifier"),
        ("Tests run under `pytest`.", "Tests run under `pytest-xdist`.", "identifier"),
        ("State is in `MEMORY`, a memory blob.", "State is in a memory blob.", "identifier"),
        ("Handlers must not write without a lock.", "Handlers must write without a lock.", "force"),
        ("状态 最多 64 个 `blob`。", "状态 最多 32 个 `blob`。", "figure"),
    ],
)
def test_a_near_miss_is_a_difference(clause, restatement, change):
    assert [each[0] for each in differences(f"- {clause}", restatement)] == [change]


def test_force_elsewhere_in_the_restatement_does_not_count():
    clause = "- Memory is safe by construction. Never share state across keys."
    restatement = "Memory is safe by construction, not by locking. State is shared across keys."
    assert differences(clause, restatement) == [("force", "never", "")]


def test_a_term_elsewhere_in_the_section_does_not_count():
    text = edited(NUMBERED, " 256 KiB", " the cap") + "\nThe next section explains why 256 KiB was chosen.\n"
    assert ("figure", "256 KiB", "") in differences(NUMBERED, text)


def test_a_lead_in_speaks_for_its_items():
    items = "\n\n- store credentials in plain text\n- open sockets from a handler\n"
    banned = f"Plugins must not:{items}"
    assert differences(banned, "Credentials are never stored in plain text. No handler opens sockets.") == []
    assert differences(banned, f"Plugins never:{items}") == []
    assert differences(banned, f"Plugins:{items}") == [("force", "must not", "")] * 2
    assert differences(NUMBERED, f"Never break these:\n\n{NUMBERED}") == []
    assert ("hedge", "usually", "") in differences(NUMBERED, f"These usually hold:\n\n{NUMBERED}")


def test_each_item_of_a_clause_is_needed():
    clause = "### Logging\n\n- Records carry a trace header\n- Secrets are masked on output\n### Other\n\nBe brief."
    assert differences(clause, "- Logging: records carry a trace header.\n- Be brief.") == [("item", "item 2", "")]


def test_one_sentence_may_restate_two_clauses():
    rules = "- Readers never block.\n- Writers hold the journal lock."
    assert differences(rules, "Writers hold the journal lock, and readers never block.") == []


def test_a_difference_is_placed_on_its_own_line():
    [pairing] = pairings(
        "- Jobs are journalled. Expiry loses nothing.", "- Jobs are journalled.\n  Expiry\n  loses data."
    )
    assert (pairing.place.line, pairing.differences[0].place.line) == (3, 4)


@pytest.mark.parametrize("restatement", ["Jobs wait. " * 1000, "### Jobs\n\n" + "Jobs wait.\n\n" * 201])
def test_oversized_text_is_refused(restatement):
    with pytest.raises(InputError, match="limit"):
        differences("- Jobs wait.", restatement)


PIECES = (
    "never|not|only|must|at most|<|5|ms|v1.2|one|an hour|n't|`|a_b|f(|)|**|.|,|:|;|job|é|\x02|\x03|<b>|\n|\n\n- |\n### "
)
SOUP = st.lists(st.sampled_from([*PIECES.split("|"), "|", " ", " ", " "]), max_size=40).map("".join)


@given(SOUP, SOUP)
def test_any_text_is_judged(constitution, restatement):
    for pairing in pairings(constitution, restatement):
        assert pairing.place or [each.change for each in pairing.differences] == ["clause"]


def test_a_label_alone_restates_nothing():
    assert differences("- **Fairness.** Tenants take turns.", "- **Fairness.** To follow.") == [
        ("clause", "Fairness", "")
    ]


def test_clauses_that_differ_only_in_a_figure_each_find_their_copy():
    rules = "- Retries wait 5 s.\n- Retries wait 9 s.\n"
    assert differences(rules, rules) == []
    assert differences(rules, "- Retries wait 5 s.\n") != []


@pytest.mark.parametrize(
    ("restatement", "changes"),
    [
        ("Secrets are encrypted at rest; they are not allowed to appear in logs.", []),
        ("Secrets are not encrypted at rest; they must never appear in logs.", ["negation"]),
    ],
)
def test_a_prohibition_in_the_same_sentence_does_not_excuse_a_new_negation(restatement, changes):
    clause = "- Secrets are encrypted at rest and must not appear in logs.\n"
    assert [change for change, *_ in differences(clause, f"- {restatement}\n")] == changes
