import json

import pytest
from jsonschema import FormatChecker, validate
from support import node_package_file

FILES = {
    "review/my design é.md": "# Tiers\n\n[gone]({0}.md)\n",
    "review/fine.md": "# Fine\n",
    "review/checklist/one.yml": "design: my design é.md\nboxes:\n  read: {needs: {kind: signoff}}\n",
    "bad/checklist/one.yml": "design: [\n",
}
CALLS = {
    "check": (["-C", "review", "check"], 1),
    "gate": (["-C", "review", "check-ready"], 1),
    "loose": (["check", "review"], 1),
    "clean": (["check", "review/fine.md"], 0),
    "bad input": (["-C", "bad", "check"], 2),
}


def log(workspace, call):
    workspace.commit(FILES)
    arguments, status = CALLS[call]
    return json.loads(workspace.run(*arguments, "--format", "sarif", status=status).stdout)


@pytest.mark.parametrize("call", CALLS)
def test_valid_against_the_standards_schema(workspace, call):
    schema = node_package_file("@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json")
    validate(log(workspace, call), json.loads(schema.read_bytes()), format_checker=FormatChecker())


@pytest.mark.parametrize("call", ["check", "gate", "loose"])
def test_a_finding_has_its_rule_place_and_literal_words(workspace, call):
    [run] = log(workspace, call)["runs"]
    rules, results = run["tool"]["driver"]["rules"], run["results"]
    assert [rules[result["ruleIndex"]]["id"] for result in results] == ["link-broken", *["unsigned"] * (call == "gate")]
    place = {"artifactLocation": {"uri": "review/my%20design%20%C3%A9.md"}, "region": {"startLine": 3}}
    assert (results[0]["level"], results[0]["locations"]) == ("error", [{"physicalLocation": place}])
    assert "{{0}}.md" in results[0]["message"]["text"]


@pytest.mark.parametrize(("call", "completed", "rules"), [("clean", True, []), ("bad input", False, ["input"])])
def test_a_stopped_run_is_told_from_a_clean_one(workspace, call, completed, rules):
    [run] = log(workspace, call)["runs"]
    assert run["invocations"] == [{"executionSuccessful": completed}]
    assert [result["ruleId"] for result in run["results"]] == rules
