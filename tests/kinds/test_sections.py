import pytest

TEMPLATE = """\
# Your title

## Contents

## Risks and Mitigations

Say what could go wrong. None of this text should remain.

See [the guide](https://example.org/guide) first.

<!-- Think of security,
and of scale. -->

### Stories (Optional)

#### First story

- [ ] Told

## Sign-off

- [ ] Reviewed
"""


def rules(workspace, body, check="template: template.md", heading="## Risks and Mitigations"):
    workspace.write(
        {
            "template.md": TEMPLATE,
            "design.md": f"# Risks and mitigations of tiering\n\nAn opening.\n\n{heading}\n\n{body}\n\n## Sign-off\n",
            "checklist/one.yml": f"design: design.md\nchecks:\n  sections: {{kind: sections, {check}}}\n",
        }
    )
    return [rule for rule in workspace.rules() if rule != "link-broken"]


@pytest.mark.parametrize(
    "body",
    [
        "",
        "<!-- A comment of my own. -->",
        "Say what could go wrong. None of this text should remain.",
        "*Say what could\r\ngo wrong.*",
        "Think of security, and of scale.",
        "See [the guide](https://example.org/guide) first.",
        "TODO",
        "- tbd.",
        "TODO: ask about quotas",
        "To be written.",
        "[risks go here]",
        "...",
        "### Only a heading",
    ],
)
def test_prompts_and_placeholders_are_not_writing(workspace, body):
    assert rules(workspace, body) == ["section-unwritten"]


@pytest.mark.parametrize(
    "body",
    [
        "A bucket may be slow.",
        "None.",
        "N/A",
        "Say what could go wrong.\n\nA bucket may be slow.",
        "### Latency\n\nA bucket may be slow.",
        "```\n[retry, backoff]\n```",
        "![](risks.svg)",
        "| risk |\n|---|\n| latency |",
        "桶可能很慢。",
    ],
)
def test_anything_of_the_authors_own_is(workspace, body):
    assert rules(workspace, body) == []


@pytest.mark.parametrize("heading", ["### 4. RISKS & mitigation", "## Risks and mitigations (so far)"])
def test_a_heading_is_known_as_people_write_it(workspace, heading):
    assert rules(workspace, "Slow buckets.", heading=heading) == []


def test_neither_the_title_nor_a_mention_is_the_section(workspace):
    assert rules(workspace, "Risks and Mitigations", heading="## Other") == ["section-missing"]


def test_headings_are_added_and_dropped(workspace):
    assert rules(workspace, "", "template: template.md, except: risks & mitigations") == []
    assert rules(workspace, "Slow.", "template: template.md, require: Security") == ["section-missing"]


def test_the_template_must_be_committed_too(workspace):
    rules(workspace, "Slow.")
    workspace.write(
        {"checklist/one.yml": workspace.read("checklist/one.yml") + "\nboxes: {b: {needs: {kind: signoff}}}"}
    )
    workspace.commit()
    workspace.edit("template.md", "## Sign-off", "## Sign-off (optional)")
    assert ("uncommitted", "template.md", 1) in workspace.findings("check-ready")


def test_requiring_nothing_never_passes(workspace):
    assert rules(workspace, "", "require: Risks, except: Risks") == ["nothing-to-judge"]
    assert rules(workspace, "", "except: Risks") == ["input"]
    assert rules(workspace, "", "template: gone.md") == ["input"]
