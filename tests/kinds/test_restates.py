import shutil

import pytest
from constitutions import REWORDED, RULES, SHAPES

CHECKLIST = """\
design: design.md
implementation: {repo: ../implementation}
checks:
  rules:
    kind: restates
    section: "6"
    source: rules.md#Invariants
"""


@pytest.fixture
def queue(workspace, implementation):
    implementation.commit({"rules.md": f"# Queue\n\n## Invariants (binding)\n\n{SHAPES['numbered'](RULES)}"})
    design = f"# Queue\n\n## 6. Promises\n\n{SHAPES['numbered'](REWORDED)}"
    workspace.commit({"design.md": design, "checklist/queue.yml": CHECKLIST})
    return workspace


def settings(queue, *lines):
    queue.write({"checklist/queue.yml": CHECKLIST + "".join(f"    {line}\n" for line in lines)})


def pairings(queue):
    verdict = queue.report().checks["rules"]
    return verdict.kind.pairings(verdict.facts, verdict.case)


def test_a_faithful_section_passes(queue):
    assert queue.findings() == []
    assert queue.report().checks["rules"].reason == "7 clauses of rules.md restated"


def test_findings_are_the_same_from_the_lock_alone(queue, implementation):
    queue.run("pin")
    for old, new in [("All jobs", "Jobs"), (" + nonce", ""), ("6 hours", "ages"), ("singly", "singly as a rule")]:
        queue.edit("design.md", old, new)
    queue.edit("design.md", "is under 15", "is over 15")
    at_hand = queue.json("check", status=1)["findings"]
    assert [(found["rule"], found["line"]) for found in at_hand] == [
        ("force-lost", 5),
        ("term-changed", 6),
        ("term-lost", 7),
        ("hedge-added", 8),
        ("sense-flipped", 11),
    ]
    shutil.rmtree(implementation.path)
    assert queue.json("check", status=1)["findings"] == at_hand
    assert "journal" not in queue.read("checklist/queue.lock")


def test_word_order_is_judged_from_the_lock_alone(queue, implementation):
    queue.run("pin")
    queue.edit("design.md", "journal before enqueue", "journal after enqueue")
    queue.edit("design.md", "CBOR rather than pickle", "pickle rather than CBOR")
    at_hand = queue.json("check", status=1)["findings"]
    assert [(found["rule"], found["line"]) for found in at_hand] == [("sense-flipped", 5), ("sense-flipped", 10)]
    shutil.rmtree(implementation.path)
    assert queue.json("check", status=1)["findings"] == at_hand
    assert "pickle" not in queue.read("checklist/queue.lock")


def test_a_disclaimer_of_every_clause_is_one_finding(queue):
    queue.edit("design.md", "Promises\n\n", "Promises\n\nThese promises are not enforced.\n\n")
    assert queue.findings() == [("hedge-added", "design.md", 5)]


def test_a_clause_added_to_the_constitution_is_drift_and_then_missing(queue, implementation):
    queue.run("pin")
    implementation.commit({"rules.md": implementation.read("rules.md") + "8. **Fairness:** tenants take turns.\n"})
    assert queue.rules() == ["drift"]
    queue.run("pin", status=None)
    assert queue.findings() == [("clause-missing", "design.md", 3)]


def test_rewrapping_and_reordering_the_constitution_is_no_drift(queue, implementation):
    queue.run("pin")
    rules = SHAPES["numbered"](RULES[::-1]).replace(", ", ",\n   ")
    implementation.commit({"rules.md": f"Preface.\n\n## Invariants\n\n{rules}"})
    assert queue.findings() == []


@pytest.mark.parametrize(
    ("old", "new"),
    [("rules.md#", "gone.md#"), ("#Invariants", "#Axioms"), ('"6"', '"7"')],
)
def test_a_setting_that_leads_nowhere_never_passes(queue, old, new):
    queue.edit("checklist/queue.yml", old, new)
    assert queue.rules() == ["nothing-to-judge"]


@pytest.mark.parametrize(
    "rules",
    [
        "## Invariants\n\n<!-- - Jobs wait. -->\n",
        "## Invariants of jobs\n\n- Jobs wait.\n\n## Invariants of workers\n\n- Workers poll.\n",
        "## Invariants\n\n" + "- Jobs wait.\n" * 501,
        "## Invariants\n\n" + "Jobs wait.\n\n" * 12_000,
    ],
    ids=["empty", "ambiguous", "many", "long"],
)
def test_an_unusable_constitution_never_passes(queue, implementation, rules):
    implementation.commit({"rules.md": rules})
    assert queue.rules() == ["nothing-to-judge"]


def test_an_empty_section_misses_every_clause(queue):
    queue.write({"design.md": "# Queue\n\n## 6. Promises\n"})
    assert queue.rules() == ["clause-missing"] * len(RULES)


def test_a_waived_clause_may_be_left_out(queue):
    queue.write({"design.md": f"## 6. Promises\n\n{SHAPES['bullets'](REWORDED[1:])}"})
    settings(queue, "waive: {clause: durable, reason: Readers know it.}")
    assert queue.findings() == []
    assert [waiver.reason for waiver in pairings(queue)[0].waivers] == ["Readers know it."]


@pytest.mark.parametrize("term", ["8", "8 leases"])
def test_a_waived_term_may_be_left_out_but_not_be_wrong(queue, term):
    settings(queue, f"waive: {{clause: Leases, term: {term}, reason: It is tuning.}}")
    queue.edit("design.md", "No worker has more than eight leases", "A worker holds a bounded set of leases")
    assert queue.findings() == []
    queue.edit("design.md", "a bounded set of", "9")
    assert sorted(queue.rules()) == ["term-changed", "waiver-idle"]


@pytest.mark.parametrize(
    ("waiver", "rule"),
    [
        ("clause: Leases", "waiver-idle"),
        ("clause: Leases, term: 6h", "waiver-idle"),
        ("clause: Leases, term: 7h", "waiver-idle"),
        ("clause: Lease", "clause-unknown"),
        ("clause: ''", "clause-unknown"),
    ],
)
def test_a_waiver_that_waives_nothing_is_reported(queue, waiver, rule):
    settings(queue, "waive:", f"  - {{{waiver}, reason: It is tuning.}}")
    assert queue.findings() == [(rule, "checklist/queue.yml", 9)]


@pytest.mark.parametrize("reason", ["", ", reason: ''", ", reason: '-'"])
def test_a_waiver_needs_a_reason(queue, reason):
    settings(queue, f"waive: {{clause: Leases{reason}}}")
    assert "reason" in queue.run("check", status=2).output


def test_waiving_every_clause_leaves_nothing_to_judge(queue):
    queue.write({"design.md": "## 6. Promises\n\nNone yet.\n"})
    settings(queue, "waive:", *(f"  - {{clause: {label}, reason: Later.}}" for label, _ in RULES))
    assert queue.rules() == ["nothing-to-judge"]


def test_pairings_have_prose_only_with_the_repository(queue, implementation):
    queue.run("pin")
    at_hand = pairings(queue)
    assert [pairing.label for pairing in at_hand] == [label for label, _ in RULES]
    assert at_hand[5].prose == "Payloads: Payloads are CBOR, never pickle, and must not exceed 256 KiB."
    assert (str(at_hand[5].source), str(at_hand[5].place)) == ("rules.md:10", "design.md:10")
    assert at_hand[5].restatement == f"Encoding. {REWORDED[5][1]}"
    shutil.rmtree(implementation.path)
    assert [(each.label, each.prose) for each in pairings(queue)] == [(label, None) for label, _ in RULES]


@pytest.mark.parametrize(
    ("backing", "rules"),
    [
        ("clause: Leases, tests: test_expiry", []),
        ("clause: Leases, tests: [test_expiry, test_renewal]", ["test-failed"]),
        ("clause: Leases, tests: test_theft", ["test-missing"]),
        ("clause: Loans, tests: test_expiry", ["clause-unknown"]),
    ],
)
def test_a_clause_is_backed_by_tests_that_passed(queue, backing, rules):
    cases = '<testcase name="test_expiry"/><testcase name="test_renewal"><failure/></testcase>'
    settings(queue, f"backed_by: {{evidence: unit, {backing}}}")
    checklist = queue.read("checklist/queue.yml") + "evidence: {unit: unit.xml}\n"
    queue.commit({"checklist/queue.yml": checklist, "unit.xml": f"<testsuite>{cases}</testsuite>"})
    assert not queue.report().checks["rules"].holds
    queue.run("evidence", "add")
    assert queue.rules() == rules
