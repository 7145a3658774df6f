import subprocess
import sys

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


@pytest.mark.parametrize("line", ["to: dev@a.org, user@b.org", "from: The author"])
def test_an_address_that_no_mail_could_have_closes_the_gate(proposal, line):
    proposal.edit("checklist/store.yml", "to: dev@example.org", line)
    proposal.commit()
    assert "is not a mail address" in proposal.run("check-ready", status=2).output


def test_the_gate_loads_no_mail_library():
    code = "import sys, threadready.mail.gate; print(*{'jinja2', 'email.message'} & sys.modules.keys())"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "\n"
