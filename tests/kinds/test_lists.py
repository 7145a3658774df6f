import pytest

CODE = {"src/core/a.py": "TTL = Timer(\nHITL = Timer(\n", "src/hitl.py": "x", "src/__init__.py": "x"}
MODULES = "checks:\n  m: {kind: lists, section: 2, entries: 'src/*', except: __init__.py}\n"
TABLE = "| Module | Fate |\n|---|---|\n"


@pytest.mark.parametrize(
    ("section", "rules"),
    [
        (TABLE + "| `core/` — the rest | a |\n| `hitl.py` | b |", []),
        (TABLE + "| `protos/` + generated `core/` | a |\n| [`src/hitl.py`](#design) | b |", []),
        ("1. **Core**: first\n2. hitl: second", []),
        ("- `src.core` and `hitl` do it all", []),
        ("| # | Module |\n|-|-|\n| 1 | core |\n| 2 | hitl |", []),
        ("- `core`\n\n### 2.1 More\n\n- `hitl.py`", []),
        (TABLE + "| `core` | a |\n| `hitl` | b |\n| Everything else | c |\n\n- `other`: a note", []),
        (TABLE + "| `core` | a |\n| `hitl` | b |\n\n- `core` is big\n- `other`: a note", []),
        (TABLE + "| `core` | like `hitl.py` |\n\nAlso `hitl.py`.", ["name-unlisted"]),
        (TABLE + "| `core` — not `hitl.py` | a |", ["name-unlisted"]),
        ("- `core` is what drives `hitl.py`", ["name-unlisted"]),
        ("- `core`\n- `hitl`\n\nNotes:\n\n- `core` is big\n- `pytest` runs it", []),
        (TABLE + "| **Runtime** | |\n| core | a |\n| hitl | b |", []),
        ("- `core`\n- `tests/hitl.py`", ["name-unlisted", "name-gone"]),
        ("- `core`\n- ~~`hitl.py`~~", ["name-unlisted"]),
        ("- `core`\n- `hitl_old.py`", ["name-unlisted", "name-gone"]),
        ("- `core`\n- `hitl`\n- `gone/`", ["name-gone"]),
        (TABLE + "| `core` | a |\n| `hitl` | b |\n\nStays:\n\n" + TABLE + "| `gone` | c |", ["name-gone"]),
        ("```\n- core\n- hitl\n```", ["name-unlisted"] * 2),
    ],
)
def test_each_name_leads_a_row_and_no_row_is_gone(propose, section, rules):
    design = f"# Design\n\n## 2. Modules\n\n{section}\n\n## 3. Next\n\n- `hitl.py`\n"
    assert propose(MODULES, design, CODE).rules() == rules


def test_names_from_a_pattern_and_a_column_of_given_values(propose):
    checks = (
        r"checks: {t: {kind: lists, section: Timers, pattern: '(\w+) = Timer', in: src, column: fate, values: [moves]}}"
    )
    design = f"## Timers\n\n{TABLE}| `TTL` | ✅ **Moves**, adapted |\n| `HITL` | ~~moves~~ maybe moves |\n"
    assert propose(checks, design, CODE).findings() == [("column-value", "design.md", 6)]
