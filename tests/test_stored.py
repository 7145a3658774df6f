"""A workspace that a released version wrote opens whole. The files under stored/ are never written again."""

import shutil

import pytest
from support import CHECKOUT, Repo

from threadready.load.comments import load_comments
from threadready.load.mirrors import load_record
from threadready.load.thread import load_thread


@pytest.mark.parametrize("version", sorted(path.name for path in (CHECKOUT / "tests/stored").iterdir()))
def test_every_record_still_counts(tmp_path, version):
    workspace = Repo(shutil.copytree(CHECKOUT / "tests/stored" / version, tmp_path / "workspace"))
    workspace.commit()
    report = workspace.report()
    assert report.findings == []
    assert [verdict.holds for verdict in report.verdicts] == [True] * 12
    comments = load_comments(workspace.path, "p")
    assert [(comment.author, comment.text, comment.state) for comment in comments] == [
        ("Reviewer A", "Is one enough?", "resolved"),
        ("Reviewer B", "For now.", "resolved"),
    ]
    [announced] = load_thread(workspace.path, "p").announced
    assert (announced.mirror_url, announced.document) == (
        "https://example.org/copy",
        load_record(workspace.path, "p").text,
    )
