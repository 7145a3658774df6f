import json

import pytest
import yaml
from click.testing import CliRunner
from jsonschema import Draft7Validator
from support import CHECKOUT

from threadready.adopt.schema import MODELS
from threadready.cli import main
from threadready.findings import InputError
from threadready.load.yamlfile import YamlFile


@pytest.fixture(scope="module")
def validators():
    schemas = {name: json.loads(CliRunner().invoke(main, ["schema", name]).stdout) for name in MODELS}
    for schema in schemas.values():
        Draft7Validator.check_schema(schema)
    return {name: Draft7Validator(schema) for name, schema in schemas.items()}


def verdicts(validators, name, text):
    """The schema's and the loader's. Editors read YAML 1.2, which has no dates."""
    typed = json.loads(json.dumps(yaml.safe_load(text), default=str))
    try:
        loads = bool(YamlFile(name, text.encode()).read(MODELS[name]))
    except InputError:
        loads = False
    return validators[name].is_valid(typed), loads


@pytest.mark.parametrize(
    ("text", "is_valid"),
    [
        ("companions: plan.md\nimplementation:\nchecks:", True),
        ("evidence: {unit: a.xml, more: [b.xml]}\nimplementation: {ref: 1.0}", True),
        ("checks: {a: {kind: restates, section: 6, source: x.md, waive: {clause: A, reason: B}}}", True),
        ("boxes: {a: {needs: {kind: release, version: 0.3}}}", True),
        ("boxes: {a: {needs: [{kind: signoff, section: [6, 8.1]}, {kind: sections, template: kip}]}}", True),
        ("compannions: plan.md", False),
        ("implementation: {rep: .}", False),
        ("checks: {a: {kind: cuont, pattern: x, in: y}}", False),
        ("checks: {a: {pattern: x, in: y}}", False),
        ("checks: {a: {kind: count, pattern: x}}", False),
        ("checks: {a: {kind: count, pattern: x, in: y, max: -1}}", False),
        ("checks: {a: {kind: count, pattern: x, in: y, max: few}}", False),
        ("checks: {a: {kind: count, pattern: x, in: y, version: 1}}", False),
        ("boxes: {a: {needs: [{kind: file, path: x, witout: y}]}}", False),
        ("boxes: {a: {needs: {kind: file, path: [x]}}}", False),
    ],
)
def test_the_checklists_schema_agrees_with_the_loader(validators, text, is_valid):
    assert verdicts(validators, "checklist", f"design: a.md\n{text}") == (is_valid, is_valid)


@pytest.mark.parametrize(
    ("keys", "is_valid"),
    [
        ("sections: 10, blocking: 'yes', answer: 42", True),
        ("resolution: accepted", True),
        ("resolution: {status: declined, pull_request: 12, tests: test_a}", True),
        ("anser: x", False),
        ("resolution: acepted", False),
        ("resolution: {summary: x}", False),
        ("blocking: perhaps", False),
    ],
)
def test_the_registers_schema_agrees_with_the_loader(validators, keys, is_valid):
    text = f"objections:\n  - {{id: O1, question: Why, {keys}}}"
    assert verdicts(validators, "register", text) == (is_valid, is_valid)


@pytest.mark.parametrize("name", MODELS)
def test_the_bundled_files_are_valid(validators, name):
    files = [path for path in (CHECKOUT / name).glob("*.yml") if len(path.suffixes) == 1]
    assert {verdicts(validators, name, path.read_text("utf-8")) for path in files} == {(True, True)}


def test_editors_get_descriptions(validators):
    assert validators["checklist"].schema["properties"]["design"]["description"] == "The design document."
    assert "description" in validators["register"].schema["definitions"]["Objection"]["properties"]["notes"]
