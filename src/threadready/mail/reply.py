"""An answer on the thread, made from the register."""

from collections.abc import Sequence

from msgspec.structs import replace

from threadready.findings import Finding, InputError, Place, some, warning
from threadready.gate.report import Report
from threadready.load.register import Objection
from threadready.load.thread import Thread
from threadready.mail.accepting import cites
from threadready.mail.bundle import revision_of
from threadready.mail.checking import sending_doubts, text_faults
from threadready.mail.citing import mail_document, notes_at, register_markdown
from threadready.mail.conversation import Post
from threadready.mail.draft import Draft, held, refuse_long_lines
from threadready.mail.excerpts import relative_link
from threadready.mail.fields import address
from threadready.mail.following import matcher
from threadready.mail.headers import recipient_of, sender_of, signature_of, subject_of
from threadready.mail.plain import plain_text
from threadready.mail.wrap import WIDTH, quoted, wrap
from threadready.markdown.escape import escape
from threadready.proposal import Proposal
from threadready.text import listed, shortened, without_addresses

QUOTE_CHARACTERS = 600
_REFERENCES_KEPT = 20


def post_to_answer(proposal: Proposal, entry: Objection, posts: Sequence[Post], number: int | None) -> Post:
    """The message named, else the one recorded for the entry, else the one that touches it. It is never a guess."""
    place = _place(proposal, entry)
    if number is not None:
        candidates = [post for post in posts if post.number == number]
    elif not (candidates := [post for post in posts if cites(entry, post.message)]):
        suggest = matcher(proposal).suggest
        others = (post for post in posts if not post.by_author)
        candidates = [post for post in others if any(found.entry == entry.id for found in suggest(post.paragraphs))]
    candidates = [post for post in candidates if post.awaits_answer] or candidates
    if len(candidates) == 1:
        return candidates[0]
    if candidates:
        numbers = some([str(post.number) for post in candidates], 12)
        raise InputError.at(place, f"Messages {numbers} all touch {entry.id}.", "Choose one with --message N.")
    message = f"No known message touches {entry.id}." if number is None else f"Message {number} is not at hand."
    raise InputError.at(place, message, "Run `threadready thread FILE`, then choose a number with --message N.")


def draft_reply(report: Report, entry: Objection, post: Post, record: Thread) -> tuple[Draft, list[Finding]]:
    """The draft, held back where the answer has a fault, and what is wrong with it."""
    proposal, message = report.proposal, post.message
    place, (commit, _) = _place(proposal, entry), revision_of(proposal, record)
    wrote = f"{message.sender.name} wrote:"
    attribution = f"On {message.date:%a}, {message.date.day} {message.date:%b %Y}, {wrote}" if message.date else wrote
    quote = quoted(wrap(_passage(proposal, entry, post), WIDTH - 2))
    document = mail_document(proposal, _answer(report, entry))
    body = plain_text(document, notes_at(report, commit), [*wrap(attribution), *quote] if quote else [])
    refuse_long_lines(body, place)
    parents = list(dict.fromkeys(message.parents))
    subject = message.subject or subject_of(proposal)
    draft = Draft(
        subject=subject if subject.lower().startswith("re:") else f"Re: {subject}",
        body=body,
        to=recipient_of(proposal) or address(message.list_address, place),
        sender=sender_of(proposal),
        references=(*parents[:1], *parents[1:][-_REFERENCES_KEPT:], *filter(None, [message.id])),
    )
    faults = [replace(fault, path=place.path, line=place.line) for fault in text_faults(report, document)]
    if reasons := [fault.message for fault in faults if fault.stops_the_mail]:
        return held(draft, reasons), faults
    doubts = list(sending_doubts(proposal, draft, commit if "://" in body or not proposal.web_url else None))
    if not message.id:
        hint = "Paste the text into a reply made in your mail client."
        doubts.append(warning("unthreaded", place, f"Message {post.number} has no id to thread an answer under.", hint))
    return draft, [*faults, *doubts]


def _place(proposal: Proposal, entry: Objection) -> Place:
    return proposal.register.place(entry) if proposal.register else Place(proposal.file.name)


def _passage(proposal: Proposal, entry: Objection, post: Post) -> str:
    """The sender's paragraph that raised the point."""
    suggestions = matcher(proposal).suggest(post.paragraphs)
    sentence = next((found.quote for found in suggestions if found.entry == entry.id), None)
    holding = [paragraph for paragraph in post.paragraphs if sentence and sentence in paragraph]
    paragraph = max(holding or post.paragraphs, key=len, default="")
    passage = sentence if sentence and len(paragraph) > QUOTE_CHARACTERS else paragraph
    return shortened(without_addresses(passage), QUOTE_CHARACTERS)


def _answer(report: Report, entry: Objection) -> str:
    proposal = report.proposal
    answer, still_open = register_markdown(proposal, entry.answer), register_markdown(proposal, entry.open)
    parts = [answer]
    if resolution := entry.resolved:
        parts.append(register_markdown(proposal, resolution.summary))
        parts.append(f"The change is in {resolution.pull_request}" if "://" in resolution.pull_request else "")
    elif still_open:
        lead = "One part of this is still open" if answer else "This is still open"
        parts += [f"{lead}, and we'd welcome the list's view:", still_open]
    if not any(parts):
        raise InputError.at(
            _place(proposal, entry), f"{entry.id} has no answer yet.", "Write its `answer`, or what is still `open`."
        )
    if sections := _sections(report, entry, "\n\n".join(parts)):
        parts.append(f"There is more in {listed(sections)} of the proposal.")
    return "\n\n".join([*filter(None, parts), f"Thanks,\\\n{escape(signature_of(proposal))}".rstrip("\\\n")])


def _sections(report: Report, entry: Objection, said: str) -> list[str]:
    """Links to the entry's sections, less those that its text already cites."""
    proposal, references = report.proposal, report.references
    cited = [found.target for passage in mail_document(proposal, said).passages for found in references.find(passage)]
    links = []
    for name in entry.sections:
        found = ((text, section.heading) for text in proposal.documents for section in text.find_sections(name))
        if (target := next(found, None)) and target not in cited:
            document, heading = target
            words = f"§{heading.number}" if heading.number else f'"{escape(heading.text)}"'
            links.append(f"[{words}](<{relative_link(document.path, proposal.design.path)}#{heading.id}>)")
    return links
