from email import message_from_bytes, policy

import pytest

DESIGN = """
---
authors: [The author]  # who signs
---
# Durable `store`

## 1. Summary

We propose a **durable** store, which recovers in [12 ms](../evidence/times.json#recover_ms@ms). See §2.

## 2. The outbox

Effects leave through an outbox.

## 3. Asks

1. Design feedback.
2. A sponsor.
"""
REGISTER = """
objections:
  # The usual one.
  - id: O1
    question: Why an outbox, not inline execution?
    answer: Retries stay *safe*, as [the summary](#1-summary) says. See also O2.
    sections: ["2"]
    notes: SECRET doubts
  - id: O2
    question: Who maintains it?
    open: What does the project expect of maintainers?
"""
CHECKLIST = """
design: docs/store.md
implementation: {repo: ../implementation}
published: https://user:token@forge.example/team/proposals.git
evidence:
  times: evidence/times.json
boxes:
  release:
    title: The release exists
    needs: [{kind: release, version: 1.0.0}]
announce:
  to: dev@example.org
"""


@pytest.fixture
def proposal(workspace, implementation):
    """A workspace whose one proposal, `store`, is ready."""
    implementation.commit({"README.md": "The store.\n"})
    implementation.git("tag", "1.0.0")
    workspace.commit(
        {
            ".gitignore": "build/\n",
            "docs/store.md": DESIGN,
            "register/store.yml": REGISTER,
            "checklist/store.yml": CHECKLIST,
            "evidence/times.json": '{"recover_ms": 12}',
        }
    )
    workspace.run("pin")
    workspace.run("evidence", "add")
    workspace.commit()
    return workspace


@pytest.fixture
def read_draft(workspace):
    """A draft under build/store/, and its text."""

    def read(name="announcement"):
        message = message_from_bytes((workspace.path / f"build/store/{name}.eml").read_bytes(), policy=policy.default)
        return message, message.get_content().replace("\r\n", "\n")

    return read
