import pytest
from hypothesis import given
from hypothesis import strategies as st

from threadready.checklist import Checklist
from threadready.findings import InputError
from threadready.load.keyed import value_at
from threadready.load.register import Register
from threadready.load.yamledit import with_value
from threadready.load.yamlfile import YamlFile
from threadready.load.yamlnodes import plain

CLEAN = "design: d.md\nboxes:\n  b:\n    needs:\n      - {kind: release, version: 1.10}\n"


def checklist(text):
    return YamlFile("c.yml", text.encode()).read(Checklist)


def faults(text):
    with pytest.raises(InputError) as caught:
        checklist(text)
    return [(finding.line, f"{finding.message} {finding.hint}") for finding in caught.value.findings]


def test_a_version_keeps_its_trailing_zero():
    assert checklist(CLEAN).boxes["b"].needs[0].version == "1.10"


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("design", "Design").replace("release", "RELEASE"),
        "# A title\n---\n\n" + CLEAN.replace("\n", "  \n\n") + "checks:\n",
        CLEAN.replace("- {", "  {"),
        CLEAN.replace("{kind: release,", "{<<: {kind: release},"),
    ],
)
def test_a_checklist_as_people_type_it(saved):
    assert checklist(saved) == checklist(CLEAN)


@pytest.mark.parametrize(
    ("text", "line", "said"),
    [
        (CLEAN.replace("boxes", "boxs"), 2, "Did you mean `boxes`?"),
        (CLEAN.replace("version", "version: 1, Version"), 5, "given twice"),
        (CLEAN + "  b: {needs: {kind: signoff}}\n", 6, "first is on line 3"),
        (CLEAN.replace("release", "relase"), 5, "Did you mean `release`?"),
        (CLEAN.replace("1.10", "[1]"), 5, "must be a single value"),
        (CLEAN.replace("1.10", '""'), 5, "empty"),
        (CLEAN.replace("}", ""), 5, "not valid YAML"),
        (CLEAN + "  c: {title: C}\n", 6, "no needs"),
        (CLEAN + "  c: {needs: []}\n", 6, "no needs"),
        (CLEAN + "  c:\n", 6, "has no value"),
        (CLEAN + "checks: {b: {kind: register}}\n", 2, "both a check and a box"),
        (CLEAN + "checks:\n  c: {kind: count, pattern: '(', in: a}\n", 7, "regular expression"),
        (CLEAN + "checks:\n  c: {kind: count, pattern: '((a{9999}){9999}){9999}', in: a}\n", 7, "repeats"),
        (CLEAN + "checks:\n  c: {kind: count, pattern: a, in: a, max: few}\n", 7, "whole number"),
        (CLEAN + "checks:\n  c: {kind: count, pattern: a, in: a, min: 0}\n", 7, "any count would pass"),
        (CLEAN + "checks:\n  c: {kind: lists, section: 1, pattern: a, in: a}\n", 7, "no group"),
        (CLEAN + 'checks:\n  c: {kind: count, pattern: "\\bsdk", in: a, max: 0}\n', 7, "backspace"),
        (CLEAN + 'checks:\n  c: {kind: count, pattern: "\\w+", in: a, max: 0}\n', 7, "single quotes"),
        (CLEAN + "checks:\n  c: {kind: count, pattern: ‘sdk’, in: a, max: 0}\n", 7, "curly quotes"),
        (CLEAN + "checks:\n  c: {kind: file, path: a, without: [“pending”]}\n", 7, "curly quotes"),
        (CLEAN + "checks:\n  c:\n    kind: file\n    path: a\n    with: #12 fixed\n", 10, "has no value"),
        (CLEAN.replace("  b:", "\tb:"), 3, "not tabs"),
        (CLEAN.replace("design: ", "design:\xa0"), 2, "no-break space"),
        (f"```yaml\n{CLEAN}```\n", 1, "``` lines"),
        (CLEAN + "implementation: {ref: --output=x}\n", 6, "cannot name a commit"),
        (CLEAN + "implementation: {repo: 'ext::sh -c x'}\n", 6, "neither a URL nor a path"),
        (CLEAN + "implementation: {root: ../x}\n", 6, "leads out"),
        (CLEAN + "---\ndesign: e.md\n", 6, "not valid YAML"),
        ("", 1, "`design` is missing"),
        ("design: " + "[" * 100_000, 1, ""),
        ("design:\n" + "- " * 100_000, 2, "64 levels"),
        ("design: &a [*a]", 1, "64 levels"),
        ("a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(20)), 7, "1,000,000"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_a_mistake_is_told_once_with_its_line(text, line, said):
    [(found_line, message)] = faults(text)
    assert (found_line, said in message) == (line, True), message


def test_all_mistakes_are_told_together():
    assert [line for line, _ in faults("design: [a]\nregistr: r\nchecks:\n  a: {kind: file}\n")] == [1, 2, 4]


@pytest.mark.parametrize("entry", ["{id: O1, question: Q, open: false}", "{id: o2, question: Q}", "{id: O1}"])
def test_a_register_refuses_an_unclear_entry(entry):
    with pytest.raises(InputError) as caught:
        Register(YamlFile("r.yml", f"objections:\n- {{id: O2, question: Q}}\n- {entry}\n".encode()))
    assert caught.value.findings[0].line == 3


WORDS = [
    "design",
    "boxes",
    "checks",
    "needs",
    "kind",
    "count",
    "a",
    ": ",
    ":\n",
    "\n",
    "  ",
    "- ",
    "[",
    "]",
    "{",
    "}",
    ", ",
]


@given(st.lists(st.sampled_from([*WORDS, "&a ", "*a", "<<", "? ", "!!set ", "~", "'", "\0"]), max_size=25).map("".join))
def test_any_text_is_a_checklist_or_a_placed_error(text):
    try:
        assert checklist(text).design
    except InputError as failure:
        assert all(finding.line >= 1 and finding.hint for finding in failure.findings)


@pytest.mark.parametrize(
    ("name", "text"),
    [("a.json", '{"a.b": [{"v": 1.10}]}'), ("a.toml", '[["a.b"]]\nv = 1.10'), ("a.yaml", "\ufeffa.b:\n- v: 1.10")],
)
def test_a_keyed_value_keeps_its_spelling(name, text):
    assert value_at(text.encode(), name, "a.b[0].v") == "1.10"


TYPED = "# Top\nobjections:\n  - id: O1  # mine\n    answer: |\n      Long.\n\n  # Next\n  - {id: O2}\n# End\n"


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("path", "value", "old", "new"),
    [
        (("objections", 2), {"id": "O3"}, "O2}\n", "O2}\n  - id: O3\n"),
        (("objections", 0, "by"), "A: b", "Long.\n", "Long.\n    by: 'A: b'\n"),
        (("objections", 0, "answer"), "Short.", "|\n      Long.", "Short."),
        (("objections", 1, "by"), "A", "{id: O2}", "id: O2\n    by: A"),
    ],
)
def test_an_edit_keeps_comments_and_line_ends(path, value, old, new, newline):
    edited = with_value(YamlFile("r.yml", TYPED.replace("\n", newline).encode()), path, value)
    assert edited.data.decode() == TYPED.replace(old, new).replace("\n", newline)


@pytest.mark.parametrize("start", ["", "# Note\n", "objections: []", "objections:\n", "objections:\n- id: O1"])
@given(text=st.text(min_size=1))
def test_any_text_can_be_appended_to_any_register(start, text):
    file = YamlFile("r.yml", start.encode())
    before = plain(file.node("objections")) or []
    assert plain(with_value(file, ("objections", len(before)), {"q": text}).root) == {
        "objections": [*before, {"q": text}]
    }
