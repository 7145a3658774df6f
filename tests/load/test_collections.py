import pytest
from hypothesis import given
from hypothesis import strategies as st

from threadready.load.metadata import Metadata
from threadready.markdown.document import Document

RFC = """\
- Feature Name: `tiers`
- Start Date: 2020-01-02
- RFC PR: [rfcs#2800](https://example.org/pull/2800)
- Rust Issue: [rust#77](https://example.org/issues/77)

# Summary

Status: rejected is what an earlier attempt got.
"""


def metadata(root, text, path="adr/0002-tiers.md"):
    return Metadata(Document(path, text.encode()), root.resolve())


@pytest.mark.parametrize("saved", [RFC, "\ufeff" + RFC.replace("\n", "\r\n"), "<!-- Licence -->\n\n" + RFC])
def test_an_rfc(tmp_path, saved):
    found = metadata(tmp_path, saved, "text/2800-storage-tiers.md")
    assert (found.title, found.status, found.findings) == ("RFC 2800: storage tiers", "accepted", [])
    assert found.tracking == ("https://example.org/pull/2800", "https://example.org/issues/77")


def test_an_rfc_that_is_not_merged_is_a_draft(tmp_path):
    assert metadata(tmp_path, RFC, "text/0000-tiers.md").status == "draft"
    found = metadata(tmp_path, "## Tiers\n\n" + RFC.replace("77", "0000"), "text/2800-tiers.md")
    assert (found.title, found.status, found.tracking) == ("Tiers", "draft", ("https://example.org/pull/2800",))


def test_a_kep_is_read_live_and_faults_are_placed_in_its_yaml(workspace):
    kep = "title: Tiers\nkep-number: 120\nauthors: ['@a', '@b']\nstatus: implementable # soon\n"
    kep += "replaces: [/keps/9-old/, n/a]\n"
    workspace.write({"keps/120-tiers/README.md": "# KEP-120\n", "keps/120-tiers/kep.yaml": kep})
    workspace.write({"keps/9-old/README.md": "# Old\n", "keps/9-old/kep.yaml": "status: withdrawn\n"})
    workspace.run("init", "--from", "keps")
    found = workspace.report("120-tiers").proposal.metadata
    assert (found.title, found.status, found.authors) == ("Tiers", "accepted", ("@a", "@b"))
    assert (found.tracking, found.supersedes) == (("KEP-120",), ("9-old",))
    assert "closed" in workspace.rules("check-ready", "9-old")
    workspace.edit("keps/120-tiers/kep.yaml", "implementable", "imlpemented")
    assert workspace.findings() == [("metadata", "keps/120-tiers/kep.yaml", 4)]
    workspace.write({"keps/120-tiers/kep.yaml": "title: x\nauthors: [unclosed\n"})
    assert workspace.findings() == [("metadata", "keps/120-tiers/kep.yaml", 2)]


@pytest.mark.parametrize(
    ("opening", "status"),
    [
        ("Date: 2020-01-02\n\n## Status\n\nAccepted", "accepted"),
        ("## Status\n\n**REJECTED** on 2 January, for its cost.", "rejected"),
        ("* Status: proposed\n* Date: 2020", "discussion"),
        ("Date: 2020\n**Status:** ✅ Accepted (2020-01-02)", "accepted"),
        ("**Current state**: *Under Discussion*", "discussion"),
        ("| Status | Withdrawn |\n|---|---|", "withdrawn"),
        ("| | |\n|---|---|\n| **Status** | Withdrawn |", "withdrawn"),
        ("## Status\n\n~~Accepted~~ Rejected", "rejected"),
        ("Status: ~~accepted~~ rejected", "rejected"),
        ("```\nStatus: rejected\n```", "draft"),
        ("## Status\n\n- [ ] **Approved**\n- [ ] Rejected", "draft"),
        ("<!-- Status: rejected -->", "draft"),
        ("## Context\n\nStatus: rejected", "draft"),
        ("## Status\n\nOpen files are closed on exit, and the field says so.", "draft"),
        ("## Status\n\nThe prototype runs on two stores.", "draft"),
        ("| Status | Meaning |\n|---|---|\n| 200 | fine |", "draft"),
    ],
)
def test_a_decision_records_status(tmp_path, opening, status):
    found = metadata(tmp_path, f"# 2. Tiers\n\n{opening}\n\n## Decision\n\nDo it.\n")
    assert (found.title, found.status, found.findings) == ("2. Tiers", status, [])


def test_front_matter_wins(tmp_path):
    found = metadata(tmp_path, "---\nstatus: draft\n---\n# Tiers\n\nStatus: accepted\nDeciders: Team A and Team B\n")
    assert (found.status, found.authors) == ("draft", ("Team A", "Team B"))


def test_a_successor_is_named_by_its_link(workspace):
    old = "# Old\n\n## Status\n\nAccepted\n\nSuperceded by [2. New](0002-new.md)\n"
    workspace.write({"adr/0001-old.md": old, "adr/0002-new.md": "# New\n"})
    workspace.run("init", "--from", "adr")
    found = workspace.report("0001-old").proposal.metadata
    assert (found.status, found.superseded_by, workspace.findings()) == ("superseded", ("0002-new",), [])


PIECES = [
    "# ",
    "## Status",
    "\n",
    "\n\n",
    "Status:",
    "- RFC PR:",
    "- Start Date:",
    "|",
    "|---|---|",
    "é",
    "~~",
    "[a](",
    ")",
]


@given(
    st.lists(
        st.sampled_from([*PIECES, "Superseded by ", "Authors: ", "x" * 5000, " ", "\r\n", "\0", "---"]), max_size=16
    )
)
def test_any_opening_is_read_without_a_crash(tmp_path_factory, pieces):
    assert metadata(tmp_path_factory.getbasetemp(), "".join(pieces)).title is not None
