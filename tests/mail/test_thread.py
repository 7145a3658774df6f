import pytest

AUTHOR, A, B = "Opener <opener@example.org>", "Reviewer A <first@corp.example>", "second@corp.example.INVALID"
OUTBOX = "Could the execution be inline? An outbox seems heavy."


def mail(name, sender, body, parent="", subject="Re: [DISCUSS] Durable store", extra=""):
    reply = f"In-Reply-To: <{parent}@mail.example>\n" if parent else ""
    headers = f"From: {sender}\nDate: 5 Jan 2027 10:00 +0000\nSubject: {subject}\nMessage-ID: <{name}@mail.example>\n"
    return f"From list Tue Jan  5 10:00:00 2027\n{headers}{reply}{extra}\n{body}\n\n"


JANUARY = (
    mail("root", AUTHOR, "Who maintains it? We ask.", subject="[DISCUSS] Durable store")
    + mail("other", A, OUTBOX, subject="Another matter")
    + mail("a", A, f"> Who maintains it? We ask.\n\nHello.\n\n{OUTBOX}", "root")
    + mail("1-second", B, "Is personal data erased, or must I write to second@corp.example?", "root")
)
FEBRUARY = mail("answer", AUTHOR, "No.", "a", extra="Content-Type: text/plain; charset=martian\n")


@pytest.fixture
def followed(proposal):
    proposal.write({"../january.mbox": JANUARY, "../february.mbox": FEBRUARY})
    proposal.run("thread", "../january.mbox")
    return proposal


def test_the_thread_is_followed_from_month_to_month(followed):
    data = followed.json("thread", "store", "../february.mbox", status=0)
    keys = ("number", "from", "new", "unanswered")
    assert [(*map(each.get, keys), [s["entry"] for s in each["suggestions"]]) for each in data["messages"]] == [
        (1, "Opener", False, False, []),
        (2, "Reviewer A", False, False, ["O1"]),
        (3, "second", False, True, [None]),
        (4, "Opener", True, False, []),
    ]
    assert ["martian" in finding["message"] for finding in data["findings"]] == [True]
    assert followed.git("status", "--porcelain") == "?? register/store.thread.yml"
    assert "@" not in followed.read("register/store.thread.yml")
    followed.run("check-ready")


def test_the_terminal_shows_the_words_that_matched(proposal):
    proposal.write({"../january.mbox": JANUARY})
    output = proposal.run("thread", "../january.mbox", "--dry-run").output
    assert "(matched: " in output and '"Could the execution be inline?"' in output
    assert "3 messages, 3 new, 2 unanswered (2, 3)" in output
    assert proposal.git("status", "--porcelain") == ""


def test_another_subject_is_offered_and_remembered(proposal):
    proposal.write({"../m": JANUARY.replace("Durable store", "A durable store, at last")})
    assert "--subject '[DISCUSS] A durable store, at last'" in proposal.run("thread", "../m").output
    proposal.run("thread", "../m", "--subject", "A durable store, at last", "--author", "Reviewer A")
    assert [each["by_author"] for each in proposal.json("thread")["messages"]] == [False, True, False]


def test_accepting_records_who_and_where_once_and_no_address(followed):
    before = followed.read("register/store.yml")
    for _ in range(2):
        followed.run("thread", "--accept", "2", "--accept", "3:new")
    cited = "    raised_by: Reviewer A\n    raised_in: mail from Reviewer A, 2027-01-05, <a@mail.example>\n"
    after = followed.read("register/store.yml")
    assert after.startswith(before.replace("doubts\n", f"doubts\n{cited}"))
    [*_, added] = objections = followed.report().proposal.register.objections
    assert (len(objections), added.id, added.raised_by) == (3, "O3", "second")
    assert added.question.startswith("Is personal data erased") and "second@" not in after


@pytest.mark.parametrize("choice", ["9", "2:O9", "1", "two"])
def test_a_bad_choice_changes_nothing(followed, choice):
    followed.run("thread", "--accept", "2", "--accept", choice, status=2)
    assert followed.git("diff") == ""


def test_a_reply_is_threaded_and_cites_by_permalink(followed, read_draft):
    followed.run("reply", "o1")
    message, text = read_draft("reply-2-O1")
    blob = f"https://forge.example/team/proposals/blob/{followed.git('rev-parse', 'HEAD')}/docs/store.md"
    assert [message[name] for name in ("To", "Subject", "In-Reply-To", "References")] == [
        "dev@example.org",
        "Re: [DISCUSS] Durable store",
        "<a@mail.example>",
        "<root@mail.example> <a@mail.example>",
    ]
    assert text == (
        f"On Tue, 5 Jan 2027, Reviewer A wrote:\n> {OUTBOX}\n\n"
        "Retries stay safe, as the summary [1] says. See also O2 [2].\n\n"
        "There is more in section 2 [3] of the proposal.\n\nThanks,\nThe author\n\n"
        f'[1] {blob}#1-summary\n[2] O2 in our list of expected questions: "Who maintains it?"\n'
        f"[3] {blob}#2-the-outbox\n"
    )


def test_a_reply_is_never_a_guess_or_an_unfinished_answer(followed, read_draft):
    assert "--message" in followed.run("reply", "O2", status=2).output
    followed.run("thread", "--accept", "3:new")
    assert "no answer yet" in followed.run("reply", "O3", status=2).output
    followed.edit("register/store.yml", "See also O2.", "TODO")
    followed.run("reply", "store", "O1", "--message", "3", status=1)
    assert read_draft("reply-3-O1")[0]["To"] is None


def test_a_message_of_quotes_alone_makes_no_entry(followed):
    followed.write({"../more.mbox": mail("bare", A, "> Who maintains it? We ask.", "root")})
    assert "no words" in followed.run("thread", "../more.mbox", "--accept", "4:new", status=2).output
    assert followed.git("diff") == ""


def test_a_new_entry_holds_what_its_sentence_introduces(followed):
    followed.write(
        {"../more.mbox": mail("c", A, "The release notes of 2026 say what B wrote:\n\nnever cache.", "root")}
    )
    followed.run("thread", "../more.mbox", "--accept", "4:new")
    assert "what B wrote: never cache." in followed.read("register/store.yml")
