import pytest


@pytest.mark.parametrize(
    ("template", "checked", "rules"),
    [("Hi, see §2.", 0, []), ("Hi,\n\nsee §9.", 1, ["reference-broken"]), ("Hi,\n\nfrom [names]", 0, ["placeholder"])],
)
def test_a_fault_in_the_proposals_own_template_closes_the_gate(proposal, template, checked, rules):
    proposal.edit("checklist/store.yml", "announce:", "announce:\n  template: mail.j2")
    proposal.commit({"mail.j2": template})
    proposal.run("check", status=checked)
    assert proposal.findings("check-ready") == [(rule, "mail.j2", 3) for rule in rules]
    assert proposal.json("check-ready")["ready"] is not bool(rules)
