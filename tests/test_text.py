import pytest

from threadready.text import without_addresses


@pytest.mark.parametrize(
    "address", ["+name@example.org", "<mailto:a.b@example.org>", "-x@example.org", "é@example.org"]
)
def test_no_address_survives(address):
    assert without_addresses(f"Ask {address}, please.") == "Ask (address removed), please."


@pytest.mark.parametrize("text", ["react@18.2.0", "actions/checkout@v4", "git@example.org:a/b.git"])
def test_what_only_looks_like_an_address_stays(text):
    assert without_addresses(text) == text
