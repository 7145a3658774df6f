import pytest

from threadready.mail.outcome import with_front_matter
from threadready.markdown.document import Document


def test_a_no_is_recorded_with_its_reason_and_can_be_reopened(proposal):
    before = proposal.read("docs/store.md")
    proposal.run("outcome", "store", "rejected", "--reason", "Timing", "--note", "Not now:\n---\nask again.")
    metadata = proposal.report().proposal.metadata
    assert (metadata.status, metadata.reason, metadata.outcome) == ("rejected", "timing", "Not now: --- ask again.")
    proposal.run("outcome", "discussion")
    assert proposal.read("docs/store.md") == before.replace("signs\n", "signs\nstatus: discussion\n")


@pytest.mark.parametrize("arguments", ["rejected", "accepted --reason scope", "won", "superseded --by nothing"])
def test_a_senseless_outcome_changes_nothing(proposal, arguments):
    proposal.run("outcome", *arguments.split(), status=2)
    assert proposal.git("diff") == ""


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("# T\n", "---\nstatus: accepted\n---\n\n# T\n"),
        ("\ufeff# T\r\n", "\ufeff---\r\nstatus: accepted\r\n---\r\n\r\n# T\r\n"),
        ("---\r\nStatus: draft\r\nreason: scope\r\n---\r\nT", "---\r\nstatus: accepted\r\n---\r\nT"),
    ],
)
def test_the_rest_of_the_file_is_kept(before, after):
    edited = with_front_matter(Document("a.md", before.encode()), {"status": "accepted", "reason": None})
    assert edited.decode() == after
