import pytest

DESIGN = """
    ---
    status: draft
    ---
    # Design

    ## 1. Rules

    State is never lost.

    ## 2. Status

    <!-- threadready: checklist -->
    <!-- /threadready -->

    ## 3. End
    """
CHECKLIST = """
    checks:
      n: {kind: count, pattern: x, in: a}
    boxes:
      final: {title: Final pass, needs: [{kind: signoff}]}
    """


@pytest.fixture
def signed(propose):
    register = {"register/p.yml": "objections: [{id: O1, question: Why, answer: Because, notes: mine}]"}
    workspace = propose(CHECKLIST, DESIGN, {"a": "x"}, register)
    for command in ("pin", "signoff --yes", "sync"):
        workspace.run(*command.split())
    workspace.commit()
    assert workspace.json("check-ready", status=0)["ready"]
    return workspace


@pytest.mark.parametrize(
    ("name", "old", "new", "state"),
    [
        ("design.md", "is never", "is\n*never*", "passed"),
        ("design.md", "\n", "\r\n", "passed"),
        ("design.md", "draft", "discussion", "passed"),
        ("register/p.yml", "mine", "private", "passed"),
        ("design.md", "never", "seldom", "blocked"),
        ("design.md", "## 3. End", "", "blocked"),
        ("design.md", "## 3. End", "### 3. End", "blocked"),
        ("design.md", "# Design", "A preface.\n\n# Design", "blocked"),
        ("register/p.yml", "Because", "No reason", "blocked"),
        ("checklist/p.yml", "in: a", "in: a, max: 9", "blocked"),
        ("checklist/p.yml", "{kind: signoff}", "{kind: signoff, by: A Reviewer}", "blocked"),
        ("checklist/p.yml", "Final pass", "Cleared by legal", "blocked"),
        ("checklist/p.yml", "[{kind: signoff}", "[{kind: register}, {kind: signoff}", "blocked"),
        ("checklist/p.lock", "The Author", "A Reviewer", "blocked"),
    ],
)
def test_a_signoff_lapses_when_what_it_covers_changes(signed, name, old, new, state):
    signed.edit(name, old, new)
    assert signed.json("check-ready")["boxes"][0]["state"] == state


def test_it_shows_what_changed_in_the_text_and_the_facts_before_it_asks(signed, implementation):
    signed.edit("design.md", "never", "seldom")
    implementation.commit({"a": "x x"})
    signed.run("pin")
    lock = signed.read("checklist/p.lock")
    shown = signed.run("signoff", input="n\n", status=1).output
    assert shown.index("[-never-] {+seldom+}") < shown.index("[-1-] {+2+}") < shown.index("Sign as The Author?")
    assert signed.read("checklist/p.lock") == lock
    signed.run("signoff", input="y\n")
    assert signed.report().boxes[0].state == "passed"


def test_a_signoff_on_a_section_ignores_the_rest(propose):
    workspace = propose("boxes: {b: {needs: {kind: signoff, section: 1}}}", DESIGN)
    workspace.run("signoff", "--yes")
    workspace.edit("design.md", "3. End", "3. Finish")
    assert workspace.report().boxes[0].holds
    workspace.edit("design.md", "lost", "kept")
    assert not workspace.report().boxes[0].holds


def test_each_box_and_each_named_person_signs_apart(propose):
    boxes = """
        boxes:
          a: {needs: [{kind: signoff, by: the author}, {kind: signoff, by: A Reviewer}]}
          b: {needs: {kind: signoff}}
        """
    workspace = propose(boxes)
    workspace.run("signoff", "--yes", status=2)
    workspace.run("signoff", "--yes", "--box", "a")
    assert [need.holds for need in workspace.report().verdicts] == [True, False, False]
    workspace.git("config", "user.name", "A Stranger")
    assert "git knows you as A Stranger" in workspace.run("signoff", "--yes", "--box", "a", status=2).output


@pytest.mark.parametrize(("name", "old"), [("design.md", "Always"), ("design.md", "It is"), ("a.svg", "TLS")])
def test_a_section_takes_in_its_footnotes_and_pictures(propose, name, old):
    design = "# 1. One {#x}\n\nIt is on.[^a] ![](a.svg)\n## More {#x}\n# 2. Two\n\n[^a]: Always.\n"
    workspace = propose("boxes: {b: {needs: {kind: signoff, section: 1}}}", design, files={"a.svg": "<svg>TLS</svg>"})
    workspace.run("signoff", "--yes")
    assert workspace.report().boxes[0].holds
    workspace.edit(name, old, "Never")
    assert not workspace.report().boxes[0].holds
    assert "Changed since" in workspace.run("signoff", "--yes").output


def test_two_signatures_take_two_people(propose):
    workspace = propose("boxes: {b: {needs: [{kind: signoff}, {kind: signoff}]}}")
    workspace.run("signoff", "--yes")
    assert not workspace.report().boxes[0].holds
    workspace.git("config", "user.name", "A Reviewer")
    workspace.run("signoff", "--yes")
    assert workspace.report().boxes[0].holds
