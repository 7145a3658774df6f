"""A thread in order: who said what, under which message, and whether the authors have answered it."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from datetime import UTC, datetime

from msgspec import Struct

from threadready.mail.message import UNKNOWN_SENDER, Message, key_of
from threadready.mail.picking import is_reply
from threadready.mail.quotes import known_by, own_paragraphs, runs

_QUOTED_RUNS = 3


class Post(Struct):
    """`paragraphs` are the sender's own. `parent` is the number of the post that this one answers."""

    number: int
    message: Message
    paragraphs: list[str]
    parent: int | None
    by_author: bool
    is_new: bool
    answered_by: list[int] = []

    @property
    def awaits_answer(self) -> bool:
        return not self.by_author and not self.answered_by


def in_order(messages: Iterable[Message]) -> list[Message]:
    """Once each, by date, but never before the message that it answers: senders' clocks are often wrong."""
    unique = {message.key: message for message in messages}
    undated = datetime.max.replace(tzinfo=UTC)
    ordered: dict[str, Message] = {}
    for message in sorted(unique.values(), key=lambda message: message.date or undated):
        chain: dict[str, Message] = {}
        link: Message | None = message
        while link and link.key not in ordered and link.key not in chain:
            chain[link.key] = link
            link = next((unique[key] for key in map(key_of, reversed(link.parents)) if key in unique), None)
        ordered.update(reversed(chain.items()))
    return list(ordered.values())


def opener(messages: list[Message]) -> Message | None:
    """The announcement, where the archive has it."""
    first = messages[0]
    return None if first.parents or is_reply(first.subject) or first.sender.name == UNKNOWN_SENDER else first


def converse(messages: list[Message], seen: list[str], authors: Collection[str]) -> list[Post]:
    """`messages` are `in_order`. Those `seen` keep their numbers. `authors` holds names and addresses."""
    keys = dict.fromkeys([*seen, *(message.key for message in messages)])
    numbers = {key: number for number, key in enumerate(keys, 1)}
    authors = {*authors, *(message.sender.address for message in messages if is_by(message, authors))}
    posts: dict[int, Post] = {}
    first_said: dict[int, int] = {}
    written: set[int] = set()
    for message in messages:
        number = numbers[message.key]
        parent = numbers.get(key_of(message.parents[-1])) if message.parents else _quoted(message, first_said)
        post = Post(
            number,
            message,
            paragraphs=own_paragraphs(message.text, written, has_parent=parent in posts),
            parent=parent,
            by_author=is_by(message, authors),
            is_new=number > len(seen),
        )
        if post.by_author and parent in posts and not posts[parent].by_author:
            posts[parent].answered_by.append(number)
        posts[number] = post
        written.update(known_by(message.text))
        for run in runs(" ".join(post.paragraphs)):
            first_said.setdefault(run, number)
    return list(posts.values())


def is_by(message: Message, authors: Collection[str]) -> bool:
    return bool(set(map(_identity, message.sender)).intersection(map(_identity, authors)) - {""})


def _identity(name: str) -> str:
    return name.casefold() if "@" in name else " ".join(sorted(re.findall(r"\w+", name.casefold())))


def _quoted(message: Message, first_said: dict[int, int]) -> int | None:
    """The latest post that a message quotes, which stands in for the headers that its client left out."""
    sources = Counter(first_said[run] for run in runs(message.text) if run in first_said)
    return max((number for number, count in sources.items() if count >= _QUOTED_RUNS), default=None)
