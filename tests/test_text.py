import pytest

from threadready.mail.wording import without_addresses


@pytest.mark.parametrize(
    "address", ["+name@example.org", "<mailto:a.b@example.org>", "-x@example.org", "é@example.org"]
)
def test_no_address_survives(address):
    assert without_addresses(f"Ask {address}, please.") == "Ask (address removed), please."
