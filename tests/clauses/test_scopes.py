import pytest
from constitutions import differences, written

from threadready.clauses.words import key

TESTS = "Tests must be written before the implementation."
ACK = "A write is acknowledged only after it is on disk."
ORDER = "Messages are always delivered in order."
ADMINS = "Only administrators may delete a topic."
STATE = "State is protobuf, never pickle."
IMPORTS = "The core must not import `requests`, `numpy` or `boto3`."
LOGS = "The broker must never write credentials or message bodies to its logs."
DATA = "Personal data must be encrypted at rest."
MAJOR = "Breaking changes are allowed only in a major release."
STAY = "Deprecated APIs must stay for at least two minor releases."
TLS = "Traffic is encrypted with TLS 1.3."
EXPIRED = "The effector refuses expired intents."
RETRY = "A failed delivery is retried 5 times."


@pytest.mark.parametrize(
    ("clause", "restatement", "change"),
    [
        (TESTS, "The implementation must be written before the tests.", "swap"),
        (TESTS, "Tests must be written after the implementation.", "swap"),
        (TESTS, "Tests must not be written before the implementation.", "swap"),
        (ACK, "A write is on disk only after it is acknowledged.", "swap"),
        (ADMINS, "Administrators may only delete a topic.", "swap"),
        (STATE, "State is pickle rather than protobuf.", "swap"),
        (ORDER, "Messages are always delivered out of order.", "negation"),
        (ADMINS, "Only non-administrators may delete a topic.", "negation"),
        (EXPIRED, "Expired intents are executed by the effector.", "negation"),
        ("Code must not merge with failing tests.", "Code must not merge without failing tests.", "negation"),
        (IMPORTS, "The core must not import `requests` or `boto3`, but imports `numpy`.", "escape"),
        (IMPORTS, "The core must not import `requests` or `boto3`. It depends on `numpy`.", "escape"),
        (IMPORTS, "The core must not import anything but `requests`, `numpy` or `boto3`.", "hedge"),
        (LOGS, "The broker must never write credentials to its logs, but does write message bodies.", "escape"),
        (LOGS, "The broker must never write credentials to its logs.", "item"),
        (LOGS, LOGS.replace(".", " in production."), "qualifier"),
        (MAJOR, "Breaking changes are allowed only in a major or minor release.", "qualifier"),
        (ADMINS, "Only administrators and tenants may delete a topic.", "qualifier"),
        (ACK, ACK.replace(".", ", or after a timeout."), "qualifier"),
        ("Data must be hashed and signed.", "Data must be hashed or signed.", "qualifier"),
        (DATA, "Personal data must be encrypted at rest if the customer asks.", "qualifier"),
        (DATA, "If the customer asks, personal data must be encrypted at rest.", "qualifier"),
        (DATA, "Personal data must be encrypted at rest, but only if the customer asks.", "qualifier"),
        (STAY, "Deprecated APIs must stay for at least two weeks.", "figure"),
        (TLS, "Traffic is encrypted with TLSv1.2.", "figure"),
        (RETRY, "A failed delivery is retried up to 5 times.", "bound"),
        ("A worker flushes every 30 s.", "A worker flushes about every 30 seconds.", "hedge"),
    ],
)
def test_the_same_words_with_another_sense_are_one_difference(clause, restatement, change):
    assert [each[0] for each in differences(f"- {clause}", restatement)] == [change]


@pytest.mark.parametrize(
    ("clause", "restatement"),
    [
        (TESTS, "The implementation must be written after its tests."),
        (TESTS, "The implementation must not be written before the tests."),
        (ACK, "A write is not acknowledged before it is on disk."),
        (ACK, "Before it is on disk, a write is never acknowledged."),
        (ACK, "Only after it is on disk is a write acknowledged."),
        (ORDER, "Messages are never delivered out of order."),
        (ADMINS, "A topic may only be deleted by administrators."),
        (STATE, "Rather than pickle, state is protobuf."),
        (IMPORTS, "The core must not import heavy libraries (`requests`, `numpy`, `boto3`)."),
        (IMPORTS, "The core must not import `requests` or `boto3`. The same goes for `numpy`."),
        (IMPORTS, f"{IMPORTS} `numpy` is large."),
        (DATA, "Personal data must be encrypted when it is at rest."),
        (DATA, "In this design, personal data must be encrypted at rest, even if the customer objects."),
        (DATA, "Personal data, such as names or addresses, must be encrypted at rest in every region."),
        (DATA, f"{DATA} If a disk is stolen, the personal data is safe."),
        (STAY, "A deprecated API has to remain for two minor releases or more."),
        (TLS, "Traffic is encrypted with TLSv1.3."),
        (EXPIRED, "The effector does not execute expired intents."),
        (EXPIRED, "The effector applies a check that rejects expired intents."),
    ],
)
def test_the_same_sense_in_another_order_is_quiet(clause, restatement):
    assert differences(f"- {clause}", restatement) == []


def test_what_is_ruled_out_may_not_change_places_with_what_is_chosen():
    assert ("swap", "order", "") in differences(f"- {STATE}", "State is pickle, never protobuf.")


def test_findings_use_the_authors_words_and_a_lifted_ban_is_no_omission():
    assert differences(f"- {ORDER}", ORDER.replace("in order", "out of order")) == [("negation", "out of order", "")]
    lifted = "The core must not import `requests` or `boto3`, but imports `numpy`."
    assert differences(f"- {IMPORTS}", lifted) == [("escape", "numpy", "numpy lifted")]


RULES = f"- {TESTS}\n- {DATA}\n"


@pytest.mark.parametrize(
    ("text", "clauses"),
    [
        (f"{RULES}\nAll of these are best-effort and may be waived.", 2),
        (f"{RULES}\nNone of these rules is binding.", 2),
        (f"We try to follow these rules.\n\n{RULES}", 2),
        (f"We do not follow these rules:\n\n{RULES}", 2),
        (f"- {TESTS}\n\n## Rejected rules\n\n- {DATA}", 1),
        (f"- {TESTS} This rule no longer applies.\n- {DATA}", 1),
        (f"{RULES}\n## Rejected rules\n\nWe thought about a size cap.", 0),
        (f"{RULES}\nNone of these is optional. These rules cannot be waived.", 0),
        (f"{RULES}\nA change that does not follow these rules is rejected.", 0),
        (f"{RULES}\nThese rules are enforced by CI, not by review. These rules serve the goals of §1.", 0),
    ],
)
def test_a_disclaimer_counts_against_each_clause_that_it_covers(text, clauses):
    assert [each[0] for each in differences(RULES, text)].count("disclaimer") == clauses


def test_a_disclaimer_that_the_constitution_makes_may_be_repeated():
    rules = f"{RULES}- Maintainers may waive these rules in an emergency.\n"
    assert differences(rules, rules) == []


def test_the_sides_of_a_phrase_are_kept_as_sorted_keys():
    [phrase] = written("- Tests and specs come before code and docs.")[0].clause.phrases
    [other] = written("- Specs and tests come before docs and code.")[0].clause.phrases
    assert phrase == other
    assert sorted([*phrase.earlier.split(), *phrase.later.split()]) == sorted(phrase.words - {key("before")})
