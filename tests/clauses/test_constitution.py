import textwrap

import msgspec
import pytest
from constitutions import RULES, SHAPES, written
from hypothesis import given
from hypothesis import strategies as st

SPEC_KIT = """\
<!-- Sync report: I. Small Core, II. Test First, III. Dropped Principle -->
# Queue Constitution

## Core Principles

### I. Small Core (NON-NEGOTIABLE)

The core MUST NOT import `plugins`.
**Rationale**: Start-up takes 40 ms without them.

### II. Test First

- Every fix MUST have a test
  - that fails on `main`

## Limits

All of these must hold:

- Queues hold 10k jobs.

### Naming

Names are lower case.

**Version**: 1.0.0 | **Ratified**: 2026-01-09
"""


def terms(text):
    return {each.clause.label: each.clause.terms for each in written(text)}


def test_spec_kit():
    assert terms(SPEC_KIT) == {
        "Small Core": ["plugins", "must not"],
        "Test First": ["every", "must", "main"],
        "Queues hold 10k jobs": ["10k jobs"],
        "Naming": [],
    }


@pytest.mark.parametrize("shape", sorted(set(SHAPES) - {"bullets"}))
def test_each_shape_gives_the_same_labels_and_terms(shape):
    found = terms(SHAPES[shape](RULES))
    assert list(found) == [label for label, _ in RULES]
    assert found["Leases"] == ["8 leases", "6h", "each", "zero", "must"]


def test_plain_bullets_are_labelled_by_as_few_words_as_tell_them_apart():
    text = "# Rules\n\n- Jobs are kept for audit.\n- A worker must hold locks.\n- A worker must hold leases.\n"
    assert list(terms(text)) == ["Jobs are kept for…", "A worker must hold locks", "A worker must hold leases"]


def test_a_binding_paragraph_is_a_clause_and_a_remark_is_not():
    text = "Breaking these is never fine.\n\n- Jobs wait.\n\nTimers must fire.\n\nSee the wiki.\n"
    assert list(terms(text)) == ["Jobs wait", "Timers must fire"]


def test_a_clause_is_not_mistaken_for_an_aside():
    text = "**Evidence is current.** Rerun it.\n\n**Ordering guarantee.** Keep it.\n\n**Test isolation.** Fork.\n"
    assert list(terms(text)) == ["Evidence is current", "Ordering guarantee", "Test isolation"]


def test_columns_about_enforcement_are_not_the_rule():
    table = "| Id | Property | Primary tests |\n|-|-|-|\n| I1 Safety | No two leaders. | `vote_test` |\n"
    assert terms(table) == {"Safety": ["no two"]}


def test_a_short_block_of_code_is_a_formula_unless_it_is_an_example():
    clause = "- **Ids.** {}\n\n  ```\n  id = hash(key)\n  ```\n"
    assert terms(clause.format("They are:")) == {"Ids": ["id = hash(key)"]}
    assert terms(clause.format("For example:")) == {"Ids": []}


def facts(text):
    return sorted(msgspec.json.encode(each.clause) for each in written(text))


@given(st.permutations(RULES), st.integers(20, 90), st.sampled_from(["\n", "\r\n"]))
def test_order_numbers_wrapping_and_emphasis_are_no_facts(rules, width, newline):
    items = [f"- __{label}.__ {text}".replace("job ", "*job* ") for label, text in rules]
    # At the start of a line these signs would be Markdown.
    items = [item.replace(" + ", "~+~").replace(" = ", "~=~") for item in items]
    lines = [
        line for item in items for line in textwrap.wrap(item, width, subsequent_indent="  ", break_long_words=False)
    ]
    assert facts(newline.join(lines).replace("~", " ")) == facts(SHAPES["numbered"](RULES))


def test_any_changed_word_changes_the_hash():
    assert written("- Jobs wait.")[0].clause.hash != written("- Jobs waited.")[0].clause.hash


def test_the_facts_hold_no_prose():
    recorded = b"".join(facts(SHAPES["numbered"](RULES))).decode()
    assert [word for word in ("journal", "broker", "partition", "pickle", "Operators") if word in recorded] == []
