"""A thread for the terminal, and as plain data."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from click import style

from threadready.findings import counted
from threadready.mail.accepting import cites
from threadready.mail.conversation import Post
from threadready.mail.following import Reading, matcher
from threadready.mail.matching import Suggestion
from threadready.mail.wrap import hang, wrap
from threadready.proposal import Proposal
from threadready.report.findings import printable
from threadready.text import shortened, without_addresses

_QUOTE_CHARACTERS = 160
_LINE_COLUMNS = 100


class Row(NamedTuple):
    """`recorded` are the entries that already cite the post."""

    post: Post
    suggestions: list[Suggestion]
    recorded: list[str]


def rows(proposal: Proposal, posts: Sequence[Post]) -> list[Row]:
    suggest, entries = matcher(proposal).suggest, proposal.register.objections if proposal.register else ()
    return [
        Row(
            post,
            [] if post.by_author else suggest([without_addresses(paragraph) for paragraph in post.paragraphs]),
            [entry.id for entry in entries if cites(entry, post.message)],
        )
        for post in posts
    ]


def thread_data(proposal: Proposal, reading: Reading, shown: Sequence[Row]) -> dict[str, Any]:
    messages = [
        {
            "number": post.number,
            "from": post.message.sender.name,
            "date": post.message.date,
            "subject": post.message.subject,
            "in_reply_to": post.parent,
            "by_author": post.by_author,
            "new": post.is_new,
            "unanswered": post.awaits_answer,
            "answered_by": post.answered_by,
            "text": without_addresses("\n\n".join(post.paragraphs)),
            "suggestions": [suggestion._asdict() for suggestion in suggestions],
            "recorded": recorded,
        }
        for post, suggestions, recorded in shown
    ]
    return {"proposal": proposal.id, "messages": messages, "findings": reading.problems}


def thread_lines(proposal: Proposal, shown: Sequence[Row]) -> Iterator[str]:
    posts = [row.post for row in shown]
    yield style(printable(proposal.id), bold=True) + f"  {printable(posts[0].message.subject)}"
    senders = Counter(post.message.sender.name + " (author)" * post.by_author for post in posts)
    names = ", ".join(name + f" ×{count}" * (count > 1) for name, count in senders.most_common())
    yield from hang("  From ", wrap(printable(names), _LINE_COLUMNS))
    for row in shown:
        yield ""
        yield from _row_lines(proposal, row)
    waiting = [str(post.number) for post in posts if post.awaits_answer]
    unanswered = f"{len(waiting)} unanswered" + f" ({', '.join(waiting)})" * bool(waiting)
    new = sum(post.is_new for post in posts)
    yield style(f"\n  {counted(len(posts), 'message')}, {new} new, {unanswered}", bold=True)
    if not any(post.by_author for post in posts):
        yield "  No sender is a known author. Name yours with --author NAME."
    yield from _next_steps(proposal, shown)


def _row_lines(proposal: Proposal, row: Row) -> Iterator[str]:
    post, indent = row.post, " " * 7
    states = [
        style("new", fg="cyan") if post.is_new else "",
        "author" if post.by_author else "",
        style("unanswered", fg="yellow") if post.awaits_answer else "",
        f"answered in {', '.join(map(str, post.answered_by))}" if post.answered_by else "",
    ]
    about = [post.message.day or "no date", f"reply to {post.parent}" if post.parent else "", *states]
    name = style(printable(post.message.sender.name), bold=True)
    yield f"  {post.number:3}  {name}  {', '.join(filter(None, about))}"
    if row.recorded:
        yield printable(f"{indent}Recorded in {', '.join(row.recorded)}")
    if not (post.is_new or post.awaits_answer):
        return
    pending = [found for found in row.suggestions if found.entry not in row.recorded]
    for suggestion in (found for found in pending if found.entry or not row.recorded):
        entry = proposal.register.get(suggestion.entry) if proposal.register and suggestion.entry else None
        label = f"{entry.id}  {shortened(entry.question, 70)}" if entry else "A new point"
        words = style(printable(f"  (matched: {', '.join(suggestion.words)})"), dim=True) if entry else ""
        yield f"{indent}{style('→', fg='cyan')} {printable(label)}{words}"
        yield printable(f'{indent}  "{shortened(suggestion.quote, _QUOTE_CHARACTERS)}"')
    if not (row.suggestions or post.by_author):
        yield printable(f'{indent}"{shortened(without_addresses(" ".join(post.paragraphs)), _QUOTE_CHARACTERS)}"')


def _next_steps(proposal: Proposal, shown: Sequence[Row]) -> Iterator[str]:
    row = next((row for row in shown if row.post.awaits_answer and row.suggestions and not row.recorded), None)
    if row:
        entry, number, name = row.suggestions[0].entry, row.post.number, printable(proposal.id)
        yield f"  To accept a suggestion: threadready thread {name} --accept {number}:{entry or 'new'}"
        if entry:
            yield f"  To draft an answer:     threadready reply {name} {entry} --message {number}"
