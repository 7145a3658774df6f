import pytest

from threadready.findings import InputError
from threadready.report.destination import destination
from threadready.workspace import Workspace


@pytest.fixture
def two(workspace):
    workspace.write(
        {
            "checklist/a.yml": "design: docs/a.md\nevidence: {runs: results/*.txt}\n",
            "checklist/broken.yml": "design: docs/b.md\nboxen: {}\n",
            "text/a.md": "# A\n",
            "docs/b.md": "# B\n\n![b](b.png)\n",
            "old.txt": "An earlier draft.",
        }
    )
    (workspace.path / "docs/a.md").symlink_to("../text/a.md")
    (workspace.path / "records").symlink_to("register")
    return Workspace(workspace.path)


@pytest.mark.parametrize(
    "name",
    [
        *("register/a.thread.yml", "records/new.eml", "docs/../checklist/a.lock", ".git/config"),
        *("docs/a.md", "text/a.md", "docs/b.md", "docs/b.png", "results/new.txt"),
    ],
)
def test_no_proposals_file_or_record_is_a_destination(two, name):
    with pytest.raises(InputError, match="Name another file"):
        destination(two, two.root / name)


@pytest.mark.parametrize("name", ["old.txt", "docs/mail.txt", "build/register/a.eml", "../mail.eml"])
def test_any_other_file_is(two, name):
    assert destination(two, two.root / name) == two.root / name
