"""value, count, file, release and register."""

import pytest

VERSION = r"checks: {v: {kind: value, stated: 'Describes:.*?(\d+\.\d+\S*)', source: 'p.toml#project.version'}}"


@pytest.mark.parametrize(
    ("design", "findings"),
    [
        ("**Describes:** `1.10`.", []),
        ("Describes: the release\r\nv1.10, today", []),
        ("Describes: [1.10](https://example.org/1.1)", []),
        ("Describes: 1.10. Describes:\n`1.9`", [("value-differs", "design.md", 2)]),
        ("```\nDescribes: 1.9\n```", [("value-differs", "design.md", 2)]),
        ("Describes: 1.1", [("value-differs", "design.md", 1)]),
        ("Describes: 1.10\n\né Describes: version\n1.10rc1", [("value-differs", "design.md", 4)]),
        ("Text <!-- Describes: 1.10 -->", [("nothing-to-judge", "checklist/p.yml", 3)]),
    ],
)
def test_a_stated_value_equals_its_source(propose, design, findings):
    assert propose(VERSION, design, {"p.toml": "[project]\nversion = 1.10\n"}).findings() == findings


@pytest.mark.parametrize(
    ("code", "rules"), [("N = 64", []), ("N = 65", ["value-differs"]), ("N = 64\nN = 6", ["nothing-to-judge"])]
)
def test_a_value_from_a_pattern(propose, code, rules):
    checks = r"checks: {v: {kind: value, stated: 'holds (\d+)', pattern: 'N = (\d+)', in: a.py}}"
    assert propose(checks, "It holds 64.", {"a.py": code}).rules() == rules


def test_count_cites_each_place_and_leaves_out_exceptions(propose):
    code = {
        "src/a.py": b"x\r\nimport sdk\r\n",
        "src/deep/b.py": "import sdk",
        "src/demo/c.py": "import sdk",
        "d.py": "import sdk",
    }
    checks = "checks: {c: {kind: count, pattern: '^import sdk$', in: 'src/**/*.py', except: demo, max: 0}}"
    assert propose(checks, code=code).findings() == [
        ("count-too-many", "src/a.py", 2),
        ("count-too-many", "src/deep/b.py", 1),
    ]


@pytest.mark.parametrize(("bounds", "rules"), [("", []), ("min: 2, max: 2", []), ("min: 3", ["count-too-few"])])
def test_count_bounds(propose, bounds, rules):
    assert propose(f"checks: {{c: {{kind: count, pattern: x, in: a, {bounds}}}}}", code={"a": "x x"}).rules() == rules


@pytest.mark.parametrize(
    ("content", "rules"),
    [
        ("All runs are *Measured*.", []),
        ("measuredly <!-- measured -->", ["phrase-missing"]),
        ("<!-- write me -->", ["nothing-to-judge"]),
        ("unmeasured", ["phrase-missing"]),
        ("measured, **Pending** (CI\n> hardware)", ["phrase-present"]),
        (" \n", ["nothing-to-judge"]),
        ("version https://git-lfs.example/spec measured", ["nothing-to-judge"]),
        ("measured, pending (CI hardware)".encode("utf-16"), ["nothing-to-judge"]),
    ],
)
def test_a_file_and_its_phrases(propose, content, rules):
    checks = "checks: {f: {kind: file, path: r.md, with: measured, without: ['pending (CI hardware)']}}"
    assert propose(checks, code={"r.md": content}).rules() == rules


def test_a_dangling_link_is_not_a_file(propose, implementation):
    (implementation.path / "r.md").symlink_to("../elsewhere.md")
    assert propose("checks: {f: {kind: file, path: r.md}}").rules() == ["nothing-to-judge"]


@pytest.mark.parametrize(
    ("command", "rules"),
    [
        ("tag 1.10", []),
        ("tag -a -m Release v1.10", []),
        ("branch v1.10", ["release-untagged"]),
        ("branch tags/v1.10", ["release-untagged"]),
        ("branch refs/tags/v1.10", ["release-untagged"]),
        ("tag v1.10-rc1", ["release-untagged"]),
        ("tag v1.10/final", ["release-untagged"]),
        ("tag v1.1", ["release-untagged"]),
        ("tag v1.10 HEAD^{tree}", ["release-untagged"]),
    ],
)
def test_only_the_releases_own_tag_counts(propose, implementation, command, rules):
    workspace = propose("checks: {r: {kind: release, version: 1.10}}")
    implementation.git(*command.split())
    assert workspace.rules() == rules


def test_the_pin_must_contain_the_release(propose, implementation):
    workspace = propose("checks: {r: {kind: release, version: 2, tag: two}}")
    workspace.run("pin")
    implementation.commit()
    implementation.git("tag", "two")
    implementation.commit()
    assert "release-ahead" in workspace.rules()
    workspace.run("pin")
    assert workspace.rules() == []


@pytest.mark.parametrize(
    ("entry", "rules"),
    [
        ("answer: A, topics: Cost", []),
        ("open: Really?, topics: [cost]", []),
        ("blocking: yes, resolution: accepted, topics: cost", []),
        ("answer: A", ["topic-uncovered"]),
        ("topics: cost, answer: <!-- later -->", ["objection-unanswered"]),
        ("topics: cost, notes: Later", ["objection-unanswered"]),
        ("answer: A, blocking: true, topics: cost", ["objection-blocks"]),
    ],
)
def test_register(propose, entry, rules):
    register = {"register/p.yml": f"objections: [{{id: O1, question: Q, {entry}}}]"}
    assert propose("checks: {r: {kind: register, topics: cost}}", files=register).rules() == rules


@pytest.mark.parametrize(
    "check",
    [
        "kind: lists, section: 9, entries: '*'",
        "kind: lists, section: Twice, entries: '*'",
        "kind: lists, section: 1, entries: 'nowhere/*'",
        "kind: lists, section: 1, entries: '*', except: '*'",
        "kind: lists, section: 1, pattern: '(zzz)', in: a.json",
        "kind: count, pattern: x, in: ['*.json', '*.py'], max: 0",
        "kind: count, pattern: x, in: '*.json', except: a.json, max: 0",
        "kind: value, stated: '(1)', source: 'a.json#nokey'",
        "kind: value, stated: '(1)', source: 'b.json#key'",
        "kind: value, stated: '(zzz)', source: 'a.json#key'",
        "kind: file, path: nothing.md",
        "kind: register",
        "kind: signoff, covers: register",
        "kind: signoff, section: 9",
    ],
)
def test_a_need_that_finds_nothing_to_judge_blocks_with_or_without_the_repository(propose, implementation, check):
    workspace = propose(
        f"boxes: {{b: {{needs: [{{{check}}}]}}}}", "# 1. One\n## Twice\n## Twice\n", {"a.json": '{"key": 1}'}
    )
    workspace.run("pin")
    workspace.commit()
    assert workspace.rules("check-ready") == ["nothing-to-judge"]
    implementation.path.rename(implementation.path.with_name("away"))
    assert workspace.json("check-ready", status=1)["boxes"][0]["state"] == "blocked"


@pytest.mark.parametrize(
    ("stated", "rules"), [("10,000.", []), ("1,0000", ["value-differs"]), (".10000", ["value-differs"])]
)
def test_a_number_may_be_written_with_thousands_marks(propose, stated, rules):
    checks = r"checks: {v: {kind: value, stated: 'holds (\S+)', source: 'a.json#n'}}"
    assert propose(checks, f"It holds {stated}", {"a.json": '{"n": 10000}'}).rules() == rules


def test_a_file_that_cannot_be_searched_does_not_show_a_pattern_absent(propose):
    checks = "checks: {c: {kind: count, pattern: sdk, in: a, max: 0}}"
    assert propose(checks, code={"a": "sdk".encode("utf-16")}).rules() == ["nothing-to-judge"]


def test_a_statement_is_given_without_its_sentences_punctuation(propose):
    verdict = propose(VERSION, "Describes: 1.10.", {"p.toml": "project.version = 1.10"}).report().checks["v"]
    assert [stated for _, stated in verdict.kind.statements(verdict.case)] == ["1.10"]
