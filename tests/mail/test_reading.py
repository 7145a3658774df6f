import base64

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from threadready.findings import InputError
from threadready.mail import archive
from threadready.mail.conversation import converse, in_order
from threadready.mail.message import key_of, read_message
from threadready.mail.picking import pick

SEPARATOR = "From list@example.org Tue Jan  5 10:00:00 2027\n"


def mail(name, body="Words.", *, sender="Reviewer A <a@example.org>", subject="Re: [DISCUSS] Plan", parent="", hour=10):
    reply = f"In-Reply-To: <{parent}@x>\n" if parent else ""
    date = f"Tue, 5 Jan 2027 {hour}:00:00 +0000"
    return f"From: {sender}\nDate: {date}\nSubject: {subject}\nMessage-ID: <{name}@x>\n{reply}\n{body}\n"


@pytest.fixture
def indexed(tmp_path):
    def index(*messages, mbox=True):
        text = "\n".join(SEPARATOR * mbox + message for message in messages)
        (tmp_path / "mail").write_bytes(text.encode(errors="surrogateescape"))
        return archive.index(tmp_path / "mail")

    return index


@pytest.mark.parametrize(
    "saved", [bytes, lambda data: b"\xef\xbb\xbf\n" + data, lambda data: data.replace(b"\n", b"\r\n")]
)
def test_an_mbox_is_split_only_at_separators(tmp_path, saved):
    body = "One.\n\nFrom here on, no.\n>From escaped\n>>From quoted"
    (tmp_path / "m").write_bytes(saved(f"{SEPARATOR}{mail('a', body)}\n{SEPARATOR}{mail('b')}".encode()))
    read = [read_message(entry) for entry in archive.index(tmp_path / "m")]
    assert [(message.text, problems) for message, problems in read] == [
        ("One.\n\nFrom here on, no.\nFrom escaped\n>From quoted", []),
        ("Words.", []),
    ]


@pytest.mark.parametrize("chunk", [1, 7, 190, 191, 192, 4096])
def test_the_index_does_not_depend_on_where_reads_end(indexed, monkeypatch, chunk):
    monkeypatch.setattr(archive, "_CHUNK_BYTES", chunk)
    entries = indexed(*(mail(f"m{number}") for number in range(9)))
    assert [(entry.id, entry.line) for entry in entries] == [(f"m{number}@x", 1 + 8 * number) for number in range(9)]


@pytest.mark.parametrize("data", [b"", b"PK\x03\x04", b"Just some notes.\n"])
def test_a_file_with_no_mail_is_refused(tmp_path, data):
    (tmp_path / "m").write_bytes(data)
    with pytest.raises(InputError, match="holds no mail"):
        archive.index(tmp_path / "m")


@pytest.mark.parametrize(
    ("field", "sender"),
    [
        (
            "Reviewer A via dev <dev@example.org>\nReply-To: Reviewer A <A@corp.example>",
            ("Reviewer A", "a@corp.example"),
        ),
        ("\"'Reviewer A' via dev\" <dev@example.org>\nReply-To: dev@example.org", ("Reviewer A", "")),
        ("reviewer@example.org.INVALID", ("reviewer", "reviewer@example.org")),
        ('"a@example.org" <a@example.org>', ("a", "a@example.org")),
        ("A, Reviewer <a@example.org>", ("A, Reviewer", "a@example.org")),
        ("a@example.org (Reviewer A)", ("Reviewer A", "a@example.org")),
        ("=?iso-8859-1?q?R=E9viseur?= <a@example.org>", ("Réviseur", "a@example.org")),
        ("Réviseur\x1b <a@example.org>", ("Réviseur", "a@example.org")),
    ],
)
def test_the_sender_is_named_without_an_address(indexed, field, sender):
    assert read_message(indexed(mail("a", sender=field))[0])[0].sender == sender


MULTIPART = "Content-Type: multipart/{}; boundary=b\n\n--b\n{}\n--b\n{}\n--b--"


@pytest.mark.parametrize(
    ("rest", "text", "problem"),
    [
        ("Content-Type: text/plain; charset=latin-1\n\nCaf\udce9", "Café", ""),
        (f"Content-Transfer-Encoding: base64\n\n{base64.b64encode('Café'.encode()).decode()}", "Café", ""),
        ("Content-Type: text/html\n\n<style>p{}</style><p>No<blockquote>Yes</blockquote>", "No\n\n> Yes", ""),
        ("Content-Type: text/plain; format=flowed; delsp=yes\n\nlong \nword", "longword", ""),
        (MULTIPART.format("signed", "\nSigned", "Content-Type: application/pgp-signature\n\nsig"), "Signed", ""),
        (MULTIPART.format("alternative", "Content-Type: text/html\n\n<b>Rich</b>", "\nPlain"), "Plain", ""),
        (MULTIPART.format("mixed", "\nMine", "Content-Type: message/rfc822\n\nFrom: b@c\n\nTheirs"), "Mine", ""),
        ("Content-Type: text/plain; charset=x-martian\n\nWords", "Words", "x-martian, is unknown"),
        ("Content-Type: text/plain; charset=zlib\n\nWords", "Words", "zlib, is unknown"),
        ("Content-Type: multipart/mixed; boundary=b\n\n--b\n\nStart", "Start", "cut short"),
        ("Content-Type: message/rfc822\n\n" * 2000, "", "nested too deeply"),
    ],
    ids=lambda value: value[:40],
)
def test_the_text_is_found_and_faults_are_noted(indexed, rest, text, problem):
    message, problems = read_message(indexed(mail("a").partition("\n\n")[0] + "\n" + rest, mbox=False)[0])
    assert message.text == text
    assert [problem in found for found in problems] == [True] * bool(problem)


FUZZ = [
    "\n",
    "\n\n",
    "From: ",
    "Date: ",
    "Subject: ",
    "Content-Type: ",
    "multipart/mixed",
    "text/html",
    "; charset",
    "*",
]
FUZZ += [
    "=",
    "=?",
    "?b?",
    "?q?",
    "?=",
    "utf-8",
    "idna",
    "; boundary=b",
    "--b",
    "<",
    ">",
    "(",
    '"',
    "@",
    "'",
    "\\u",
    "\\",
]
FUZZ += ["\udcff", "é", "\0", "1 Jan 9999 23:59 -2359", "Content-Transfer-Encoding: base64", "<![", "&#99999999;"]


@settings(derandomize=True, max_examples=400, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(st.sampled_from(FUZZ), max_size=25).map("".join))
def test_no_message_stops_the_next(indexed, garbage):
    entries = indexed(f"Subject: Plan\n{garbage}\n", mail("b"))
    posts = converse(in_order(read_message(entry)[0] for entry in pick(entries, ["Plan"], ())), [], [])
    assert "b@x" in [post.message.id for post in posts]


def test_the_thread_is_picked_by_subject_and_by_descent(indexed):
    entries = indexed(
        mail("root", subject="[DISCUSS] Plan — one"),
        mail("no-references", subject="AW: [EXTERNAL] RE: [DISCUSS] plan --\n one"),
        mail("encoded", subject="=?utf-8?q?Re=3A_Plan_=E2=80=94_one?="),
        mail("grandchild", subject="Other", parent="renamed"),
        mail("renamed", subject="Other", parent="root"),
        mail("split", subject="Naming (was: Re: [DISCUSS] Plan - one)"),
        mail("vote", subject="[RESULT][VOTE] Plan - one"),
        mail("next-month", subject="Other", parent="old"),
        mail("longer", subject="[DISCUSS] Plan - one more"),
        mail("unrelated", "Subject: [DISCUSS] Plan - one", subject="Other"),
    )
    assert pick(entries, ["[DISCUSS] Plan -- one"], {key_of("old@x")}) == entries[:-2]


def test_only_an_authors_direct_or_quoting_reply_answers(indexed):
    asked = "Would the store survive the loss of its whole disk at night?"
    author = "The author <author@example.org>"
    entries = indexed(
        mail("a", parent="root", hour=12),
        mail("b", parent="a", hour=13),
        mail("answer", sender="Nickname <author@example.org.INVALID>", parent="b", hour=11),
        mail("c", asked, parent="root", hour=14),
        mail("bare", f"> {asked}\n\nYes.", sender=author, hour=15),
        mail("a", parent="root", hour=12),
    )
    posts = converse(in_order(read_message(entry)[0] for entry in entries), [key_of("c@x")], ["The author"])
    assert [(post.number, post.message.id, post.is_new, post.awaits_answer) for post in posts] == [
        (2, "a@x", True, True),
        (3, "b@x", True, False),
        (4, "answer@x", True, False),
        (1, "c@x", False, False),
        (5, "bare@x", True, False),
    ]
