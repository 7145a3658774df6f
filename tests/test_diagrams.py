import pytest

from threadready.diagrams import SOURCE_CHARACTERS, mermaid_svg
from threadready.findings import InputError, Place

HERE = Place("design.md", 7)


def test_labels_are_plain_svg_text():
    svg = mermaid_svg("graph LR; Ledger --> View", HERE)
    assert "Ledger" in svg
    assert "foreignObject" not in svg


@pytest.mark.parametrize(
    ("source", "cause"),
    [("graph LR; A -->", "cannot draw"), ("x" * (SOURCE_CHARACTERS + 1), "limit")],
    ids=["syntax", "size"],
)
def test_a_bad_diagram_is_refused_with_its_place(source, cause):
    with pytest.raises(InputError, match=f"design.md:7: .*{cause}"):
        mermaid_svg(source, HERE)
