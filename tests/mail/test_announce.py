import pytest


def use_template(proposal, source):
    proposal.edit("checklist/store.yml", "announce:", "announce:\n  template: checklist/mail.j2")
    proposal.commit({"checklist/mail.j2": source})


def test_a_ready_proposal_gets_an_addressed_draft(proposal, implementation, read_draft):
    proposal.run("announce")
    message, text = read_draft()
    commit = proposal.git("rev-parse", "HEAD")
    blob = f"https://forge.example/team/proposals/blob/{commit}"
    assert (message["To"], message["Subject"]) == ("dev@example.org", "[DISCUSS] Durable store")
    assert "We propose a durable store, which recovers in 12 ms [1]. See\nsection 2 [2]." in text
    assert f"\n{blob}/docs/store.md\n" in text
    assert f"[1] {blob}/evidence/times.json\n[2] {blob}/docs/store.md#2-the-outbox\n" in text
    assert "1. Design feedback.\n2. A sponsor." in text
    assert "- Who maintains it? What does the project expect of maintainers?" in text
    assert implementation.git("rev-parse", "HEAD") in text
    assert "Thanks,\nThe author\n" in text
    assert "SECRET" not in text and "token" not in text
    assert (
        proposal.read("build/store/announcement.txt") == f"To: dev@example.org\nSubject: {message['Subject']}\n\n{text}"
    )
    assert proposal.git("status", "--porcelain") == ""


def test_a_blocked_proposal_gets_a_draft_that_cannot_be_sent(proposal, implementation, read_draft):
    implementation.git("tag", "-d", "1.0.0")
    proposal.edit("docs/store.md", "A sponsor.", "A sponsor, TBD.")
    proposal.run("announce")
    message, text = read_draft()
    top = " ".join(text.partition("Hi all")[0].split())
    assert (message["To"], message["Subject"]) == (None, "[NOT READY] [DISCUSS] Durable store")
    assert top.startswith("NOT READY") and "The release exists: Release 1.0.0" in top and "not committed" in top
    assert top.count("TBD is a placeholder") == 1


@pytest.mark.parametrize(
    ("line", "rule"),
    [
        ("Signed, [your name]", "placeholder"),
        ("As §9 shows.", "reference-broken"),
        ("As O7 shows.", "reference-broken"),
        ("Read [this part](store.md#gone).", "anchor-broken"),
        ("Read [the report]({{ implementation_link('report.md') }}).", "link-broken"),
        ("It takes [9 ms](../evidence/times.json#recover_ms@ms).", "figure"),
    ],
)
def test_the_mails_own_faults_hold_it_back(proposal, read_draft, line, rule):
    use_template(proposal, f"Hi all,\n\n{{{{ summary }}}}\n\n{line}\n")
    output = proposal.run("announce").output
    assert "checklist/mail.j2:5: error: In the mail" in output and rule in output
    assert read_draft()[0]["To"] is None


@pytest.mark.parametrize(("figure", "recipient"), [("12 ms", "dev@example.org"), ("9 ms", None)])
def test_a_bare_figure_must_be_one_that_the_document_backs(proposal, read_draft, figure, recipient):
    proposal.edit("checklist/store.yml", "boxes:", "checks:\n  figures: {kind: figures, sources: [README.md]}\nboxes:")
    proposal.run("pin")
    use_template(proposal, f"It recovers in {figure}.")
    proposal.run("announce")
    assert read_draft()[0]["To"] == recipient


def test_a_file_that_the_mail_links_to_must_be_committed(proposal, read_draft):
    use_template(proposal, "Read [the notes](notes.md).")
    proposal.write({"docs/notes.md": "Notes."})
    assert "docs/notes.md has changes that are not committed" in proposal.run("announce").output
    assert read_draft()[0]["To"] is None


def test_a_placeholder_in_the_subject_holds_it_back_and_a_tag_does_not(proposal, read_draft):
    proposal.edit("checklist/store.yml", "announce:", "announce:\n  subject: '[DISCUSS][STORE] On [the topic]'")
    proposal.commit()
    assert proposal.run("announce").output.count("is a placeholder") == 1
    assert read_draft()[0]["To"] is None


@pytest.mark.parametrize(
    "source", ["{{ objections[0].notes }}", "{{ section.__self__ }}", "{{ section('9') }}", "To: x"]
)
def test_a_template_gets_no_private_value_missing_section_or_header(proposal, source):
    use_template(proposal, source)
    assert "checklist/mail.j2:1" in proposal.run("announce", status=2).output
    assert not (proposal.path / "build").exists()


def test_a_title_adds_no_header_and_a_document_is_not_a_template(proposal, read_draft):
    proposal.edit("docs/store.md", "authors:", 'title: "Store\\r\\nBcc: all@example.org"\nauthors:')
    proposal.edit("docs/store.md", "We propose", "{{ 6 * 7 }}")
    proposal.commit()
    proposal.run("announce")
    message, text = read_draft()
    assert message["Bcc"] is None and "{{ 6 * 7 }}" in text


def test_an_implementation_commit_that_only_a_clone_has_is_warned_of(proposal, implementation):
    proposal.edit("checklist/store.yml", "../implementation", "https://forge.example/team/store")
    proposal.commit()
    announce = ("announce", "--implementation", implementation.path)
    assert "implementation's commit" in proposal.run(*announce).output
    implementation.git("update-ref", "refs/remotes/origin/main", "HEAD")
    assert "implementation's commit" not in proposal.run(*announce).output


def test_out_writes_one_file_and_never_over_the_proposal(proposal):
    proposal.run("announce", "--out", "mail.txt")
    assert proposal.read("mail.txt").startswith("To: dev@example.org\n")
    assert "own files" in proposal.run("announce", "--out", "docs/store.md", status=2).output


def test_a_link_under_build_is_not_written_through(proposal):
    (proposal.path / "build/store").mkdir(parents=True)
    (proposal.path / "build/store/announcement.txt").symlink_to("../../docs/store.md")
    assert "symbolic link" in proposal.run("announce", status=2).output


@pytest.mark.parametrize(
    "expression",
    [
        *("open_questions", "evidence", "section", "objections[0]", "title.upper", "authors | map('upper')", "none"),
        *("'See ' ~ section", "objections | join(', ')", "evidence | string", "open_questions[5:]"),
    ],
)
def test_what_is_not_text_is_not_printed(proposal, expression):
    use_template(proposal, f"Hi,\n{{{{ {expression} }}}}")
    assert "checklist/mail.j2:2: error: The template fails: it prints" in proposal.run("announce", status=2).output


def test_names_are_printed_as_a_sentence_lists_them(proposal, read_draft):
    proposal.edit("docs/store.md", "[The author]", "[A, B, C]")
    use_template(proposal, "{{ authors }}; {{ 'by ' ~ authors }}; {{ authors[:2] }}; {{ authors | join('/') }}")
    proposal.run("announce")
    assert read_draft()[1] == "A, B and C; by A, B and C; A and B; A/B/C\n"
