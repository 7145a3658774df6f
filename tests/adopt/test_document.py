import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from threadready.adopt.boxes import derive_boxes, tasks
from threadready.adopt.draft import Draft
from threadready.adopt.objections import objection_sections, read_objection
from threadready.checklist import Checklist
from threadready.load.register import Register
from threadready.load.yamlfile import YamlFile, dump
from threadready.markdown.document import Document

CODE = {
    "pyproject.toml": '[project]\nname = "tiers"\nversion = "1.2.0"\n',
    "CONSTITUTION.md": """
        # Constitution

        ## Style principles

        - Lines are short, and names explain themselves.

        ## Invariants

        1. **Atomic upload.** A segment is never visible before its `manifest` is written.
        2. **Bounded cache.** The local cache must hold at most 64 segments.
    """,
    "src/tiers/__init__.py": "",
    "src/tiers/cache.py": "HOT = LocalTier(1)\nWARM = DiskTier(2)\nCOLD = BucketTier(3)\nLIMIT = int(4)\n",
    "src/tiers/upload.py": "",
    "src/tiers/stores/s3.py": "",
}
DESIGN = """\
# Tiers

**Describes:** `tiers` 1.2.0. See the [plan](tiers-plan.md).

## 1. Guiding principle

Storage should be cheap.

## 2. What always holds

1. **Atomic upload.** A segment is never visible before its `manifest` is written.
2. **Bounded cache.** The local cache must hold at most 64 segments.

## 3. Modules

| Module | Job |
|---|---|
| `cache.py` | Keeps |
| `upload.py` | Sends |
| `stores/` | Holds |

## 4. Levels

- `HOT`: memory
- `WARM`: disk
- `COLD`: a bucket

## 5. Before the mail

- [ ] **Benchmark report.** From the 1.2.0 release.
"""
PLAN = """\
# Plan

### O1 — Why not `rsync` or List\\<T\\>?

**Answer.** It has no [manifest](tiers.md#2-what-always-holds); see §2, O2 and [the *code*][code].

```sh
  rsync -a
```

**Open — asking the thread.** Is that enough?

### O2: Who pays? (blocking)

Buckets cost money.

Open: Which budget?

### O3. Is it slow?

Open files stay local, so [no](#plan).

---

## Afterwards

[code]: ../../src/tiers/cache.py
"""
FILES = {"docs/design/tiers.md": DESIGN, "docs/design/tiers-plan.md": PLAN, "docs/design/tiers-v0.md": "# Unrelated\n"}


def adopt(workspace, files, *options):
    workspace.commit(files)
    said = workspace.run("init", "--from", "docs/design/tiers.md", *options).output
    assert workspace.git("diff", "--name-only") == ""
    return workspace.report(), said


@pytest.mark.parametrize("save", [str.encode, lambda text: text.replace("\n", "\r\n").encode("utf-8-sig")])
def test_objections_become_a_register_whose_links_still_work(workspace, save):
    report, _ = adopt(workspace, CODE | {name: save(text) for name, text in FILES.items()})
    assert report.proposal.checklist.companions == ("docs/design/tiers-plan.md",)
    first, second, third = report.proposal.register.objections
    assert first.question == "Why not `rsync` or List\\<T\\>?"
    assert first.answer == (
        "It has no [manifest](../docs/design/tiers.md#2-what-always-holds); see §2, O2 and"
        " [the *code*](../src/tiers/cache.py).\n\n```sh\n  rsync -a\n```"
    )
    assert (first.open, first.sections) == ("Is that enough?", ("2",))
    assert (second.question, second.answer, second.open) == ("Who pays? Buckets cost money.", "", "Which budget?")
    assert third.answer == "Open files stay local, so [no](../docs/design/tiers-plan.md#plan)."
    assert [finding.rule for finding in report.findings] == ["objection-blocks"]


@pytest.mark.parametrize("is_apart", [False, True])
def test_the_proposed_checks_hold_now_and_catch_drift(workspace, implementation, is_apart):
    code = implementation if is_apart else workspace
    code.commit(CODE)
    options = ["--implementation", "../implementation"] * is_apart
    report, _ = adopt(workspace, FILES | {"docs/design/tiers-plan.md": "# Plan\n"}, *options)
    assert (list(report.checks), report.findings) == (["version", "constitution", "module", "levels"], [])
    code.edit("pyproject.toml", "1.2.0", "1.3.0")
    code.edit("CONSTITUTION.md", "64", "32")
    code.edit("src/tiers/cache.py", "LIMIT = int", "ICE = TapeTier")
    code.commit({"src/tiers/index.py": ""})
    assert [finding.check for finding in workspace.report().findings] == list(report.checks)


def test_claims_that_are_not_made_get_no_check(workspace):
    design = "# Tiers\n\nVersion: 0.1 of this text\n\n## Principles\n\nBe kind to operators.\n\n- `a`\n- `b`\n- `c`\n"
    report, said = adopt(workspace, CODE | {"docs/design/tiers.md": design})
    assert (report.checks, report.ready) == ({}, False)
    assert "Describes: 1.2.0" in said
    assert "No section seems to restate CONSTITUTION.md" in said


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Cargo.toml", '[workspace.package]\nversion = "1.3.0"\n'),
        ("package.json", '{"version": "1.3.0"}'),
        ("gradle.properties", "group=x\nversion=1.3.0\n"),
        (
            "pom.xml",
            "<project>\n  <parent>\n    <version>9</version>\n  </parent>\n  <version>1.3.0</version>\n</project>",
        ),
        ("VERSION", "v1.3.0\n"),
    ],
)
def test_versions_of_other_ecosystems(workspace, name, text):
    report, _ = adopt(workspace, {name: text, "docs/design/tiers.md": "# Tiers\n\n**Applies to**: 1.2.0\n"})
    assert [finding.message[-10:] for finding in report.findings] == ["has 1.3.0."]


def test_a_tick_passes_nothing(workspace):
    design = "# Tiers\n\n- [x] Security review done\n- [X] Write `src/tiers/cache.py`\n- [x] Release 1.2.0 is tagged\n"
    report, said = adopt(workspace, CODE | {"docs/design/tiers.md": design})
    assert [box.state for box in report.boxes] == ["blocked"] * 3
    assert [finding.rule for finding in report.findings] == ["tick-unearned"] * 3
    assert "3 ticked items" in said


SIGNED = {"kind": "signoff"}


@pytest.mark.parametrize(
    ("item", "title", "needs"),
    [
        ("Tag v1.2.0.", "Tag v1.2.0", [{"kind": "release", "version": "1.2.0"}]),
        (
            "**Us vs. them.** From the 1.2.0\n  release.",
            "Us vs. them",
            [{"kind": "release", "version": "1.2.0"}, SIGNED],
        ),
        ("Warn users before release 2.0. Twice.", "Warn users before release 2.0", [SIGNED]),
        (
            "Docs: write `docs/guide.md`",
            "Docs: write docs/guide.md",
            [{"kind": "file", "path": "docs/guide.md"}, SIGNED],
        ),
        ("Add `docs/__init__.py`", "Add docs/__init__.py", [SIGNED]),
        ("Remove `VERSION`", "Remove VERSION", [SIGNED]),
        ("Use `example.org/lib.v2` and `a.b`", "Use example.org/lib.v2 and a.b", [SIGNED]),
    ],
)
def test_what_a_box_needs(workspace, item, title, needs):
    report, _ = adopt(
        workspace, {"VERSION": "1", "docs/__init__.py": "", "docs/design/tiers.md": f"# Tiers\n\n- [ ] {item}\n"}
    )
    [box] = report.proposal.checklist.boxes.values()
    assert (box.title, list(msgspec.to_builtins(box.needs))) == (title, needs)


def test_every_task_is_a_box_but_those_in_code_or_generated(workspace):
    design = "# T\n\n- [ ] Same\n  - [ ] Same\n\n1. [ ] Same\n\n2. [ ] Objections\n\n```\n- [ ] Code\n```\n\n"
    design += "## O1 — Why?\n\nSo.\n\n## End\n\n"
    region = "<!-- threadready: checklist -->\n- [ ] Made\n<!-- /threadready -->\n"
    report, _ = adopt(workspace, {"docs/design/tiers.md": design + region})
    assert [box.title for box in report.boxes] == ["Same", "Same", "Same", "Objections"]


def test_adopting_twice_keeps_the_edited_checklist(workspace):
    adopt(workspace, CODE | FILES)
    workspace.edit("checklist/tiers.yml", "Benchmark report", "Mine")
    workspace.commit()
    assert "already names" in workspace.run("init", "--from", "docs/design/tiers.md").output
    assert workspace.git("status", "--porcelain") == ""


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [("a.docx", b"PK", "not a Markdown file"), ("a.md", b"", "is empty"), ("a.md", b"# O1 A\n# O1 B\n", "a.md:1")],
)
def test_what_cannot_be_adopted_leaves_nothing(workspace, name, content, cause):
    workspace.commit({name: content})
    assert cause in workspace.run("init", "--from", name, status=2).output
    assert workspace.git("status", "--porcelain") == ""


PIECES = [
    "\n- [ ] ",
    "\n- [x] ",
    "**",
    "`",
    "\n\n",
    "\n",
    ": ",
    "é",
    "'",
    "#",
    "yes",
    "[a]",
    "[]",
    "(b c.md)",
    "(b.md)",
    "!",
]
MORE = ["**Answer.**", "Open:", "**Open**", "\n[a]: x.md\n", "    ", "> ", "\u2028", "\x07", "release 1.0", "null", "{"]


@given(st.lists(st.sampled_from([*PIECES, *MORE]), max_size=14))
def test_whatever_is_derived_loads_as_it_was_derived(pieces):
    document = Document("d.md", f"# T\n\n## O1 — Why\n\n{''.join(pieces)}".encode())
    boxes = derive_boxes(list(tasks(document)), None, ())
    loaded = YamlFile("c.yml", Draft("d.md", boxes=boxes).text().encode()).read(Checklist)
    assert {name: box.title for name, box in loaded.boxes.items()} == {
        name: box["title"] for name, box in boxes.items()
    }
    entries = [read_objection(document, section, document) for section in objection_sections(document)]
    assert Register(YamlFile("r.yml", dump({"objections": entries}).encode())).get("O1").question.startswith("Why")
