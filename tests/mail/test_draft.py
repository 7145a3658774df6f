from email import message_from_bytes, policy

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from threadready.findings import InputError, Place
from threadready.mail.draft import Draft, refuse_long_lines
from threadready.mail.fields import address

PLACE = Place("checklist/a.yml", 3)
URL = "https://docs.example.org/d/" + "x=1&" * 40


def parsed(draft):
    return message_from_bytes(draft.eml(), policy=policy.default)


@pytest.mark.parametrize(("greeting", "encoding"), [("Hi", "7bit"), ("Grüß Gott", "8bit")])
def test_a_link_is_readable_in_the_undecoded_file(greeting, encoding):
    draft = Draft(subject="S", body=f"{greeting}\n\n{URL}\n")
    assert f"\r\n{URL}\r\n".encode() in draft.eml()
    message = parsed(draft)
    assert (message["Content-Transfer-Encoding"], message["X-Unsent"], message["To"]) == (encoding, "1", None)
    assert message.get_content().splitlines() == draft.body.splitlines()


def test_long_ids_are_not_encoded_and_hostile_ones_are_left_out():
    long_id = "CA+" + "x" * 90 + "@mail.example.org"
    data = Draft(subject="S", body="B\n", references=("a@b", "x\nBcc: y@z", long_id)).eml()
    assert f"In-Reply-To: <{long_id}>\r\nReferences: <a@b>\r\n <{long_id}>\r\n".encode() in data


HOSTILE = [
    "\n",
    "\r\n",
    "\u2028",
    "\x85",
    "\0",
    "Bcc: x",
    "=?utf-8?q?=0ABcc:_x?=",
    "é",
    ",",
    " ",
    "word" * 9,
    ";",
    "\\",
]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(HOSTILE), max_size=12).map("".join))
def test_a_title_or_name_adds_no_header_or_recipient(text):
    message = parsed(Draft(subject=f"S {text}", body="B\n", to=address(f'"{text}" <dev@example.org>', PLACE)))
    usual = {"X-Unsent", "X-Mozilla-Draft-Info", "Content-Type", "Content-Transfer-Encoding", "MIME-Version"}
    assert set(message) - usual == {"To", "Subject"}
    assert [found.addr_spec for found in message["To"].addresses] == ["dev@example.org"]
    assert message.get_content().strip() == "B"


@pytest.mark.parametrize("ending", ["", "é", " in 設計"])
@pytest.mark.parametrize("words", [1, 14, 15, 16, 60])
def test_a_subject_of_any_length_reads_back(words, ending):
    subject = "Re:" + " word" * words + ending
    assert parsed(Draft(subject=subject, body="B\n"))["Subject"] == subject


@pytest.mark.parametrize("text", ["dev", "a@b.org, c@d.org", "a@b.org\nBcc: c@d.org", "A <a@b.org", "a..b@c.org"])
def test_anything_but_one_address_is_refused(text):
    with pytest.raises(InputError, match=r"checklist/a.yml:3: .* is not a mail address"):
        address(text, PLACE)


def test_a_line_that_mail_cannot_carry_is_refused():
    with pytest.raises(InputError, match="998 bytes"):
        refuse_long_lines("x" * 999, PLACE)
