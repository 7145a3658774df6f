"""Following a thread from one archive to the next.

The messages hold addresses, so they are kept in the user's cache. The workspace records only their hashes.
"""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import msgspec
from rapidfuzz import fuzz, process, utils

from threadready.files import cache_folder, digest, write_files
from threadready.findings import Finding, InputError, InputErrors, warning
from threadready.load.thread import Thread, thread_file
from threadready.mail import archive
from threadready.mail.conversation import Post, converse, in_order, is_by, opener
from threadready.mail.headers import author_names, sender_of, subject_of
from threadready.mail.matching import Matcher, Subject
from threadready.mail.message import Message, header_text, read_message
from threadready.mail.picking import gist, is_reply, pick
from threadready.proposal import Proposal
from threadready.text import without_addresses

THREAD_MESSAGES = 2000


class Reading(NamedTuple):
    """`near_subjects` are the archive's likeliest subjects, where it held nothing of the thread."""

    record: Thread
    posts: list[Post]
    found: int
    searched: int
    problems: list[Finding]
    near_subjects: list[str]


def read_thread(proposal: Proposal, record: Thread, files: Sequence[Path]) -> Reading:
    """The thread as known so far, with what `files` add. Writes nothing."""
    sender = sender_of(proposal) or ()
    authors = [*author_names(proposal), *sender]
    subjects = [
        subject_of(proposal),
        proposal.metadata.title,
        *record.subjects,
        *(revision.subject for revision in record.announced),
    ]
    entries = _entries(files)
    picked = pick(entries, subjects, set(record.seen))
    if len(picked) > THREAD_MESSAGES:
        message = f"The thread has more than the limit of {THREAD_MESSAGES:,} messages."
        raise InputError.at(picked[THREAD_MESSAGES].place, message, "Give an archive of fewer months.")
    read = [read_message(entry) for entry in picked]
    messages = in_order([*_kept(proposal, record), *(message for message, _ in read)])
    record = _with_opener(record, messages, authors)
    posts = converse(messages, list(record.seen), [*authors, *record.authors])
    record = msgspec.structs.replace(record, seen=(*record.seen, *(post.message.key for post in posts if post.is_new)))
    problems = [
        warning(
            "mail", entry.place, f"The message from {message.sender.name}: {' '.join(faults)}", "The rest was read."
        )
        for entry, (message, faults) in zip(picked, read, strict=True)
        if faults
    ]
    problems += _unplaced(entries, set(picked))
    found = len({message.key for message, _ in read})
    return Reading(record, posts, found, len(entries), problems, [] if found else _near(entries, subjects[0]))


def _entries(files: Sequence[Path]) -> list[archive.Entry]:
    errors = InputErrors()
    entries = []
    for given in files:
        for path in (sorted(given.glob("*.[eE][mM][lL]")) if given.is_dir() else []) or [given]:
            with errors.gathered():
                entries += archive.index(path)
    errors.raise_any()
    return entries


def _with_opener(record: Thread, messages: list[Message], authors: Sequence[str]) -> Thread:
    """Where no sender is a known author, whoever opened the thread is one."""
    first = opener(messages) if messages and not record.authors else None
    if first is None or any(is_by(message, authors) for message in messages):
        return record
    return msgspec.structs.replace(record, authors=(first.sender.name,))


def _unplaced(entries: list[archive.Entry], picked: set[archive.Entry]) -> Iterable[Finding]:
    for entry in entries:
        if entry.subject is None and not entry.parents and entry not in picked:
            lacks = "Subject header" if entry.has_headers else "headers"
            yield warning("mail", entry.place, f"This message has no {lacks}.", "It was left out of the thread.")


def _near(entries: list[archive.Entry], subject: str) -> list[str]:
    subjects = sorted(
        {header_text(entry.subject or "", []) for entry in entries}, key=lambda text: (is_reply(text), text)
    )
    distinct = list({gist(text): text for text in reversed(subjects)}.values())
    near = process.extract(subject, distinct, scorer=fuzz.token_set_ratio, processor=utils.default_process, limit=3)
    return [text for text, score, _ in near if score >= 55]


def _cache_file(proposal: Proposal) -> Path:
    return cache_folder() / "threads" / digest(f"{proposal.root}\n{proposal.id}")


def _kept(proposal: Proposal, record: Thread) -> list[Message]:
    try:
        kept = msgspec.json.decode(_cache_file(proposal).read_bytes(), type=list[Message])
    except (OSError, msgspec.DecodeError):
        return []
    seen = set(record.seen)
    return [message for message in kept if message.key in seen]


def with_settings(record: Thread, subjects: Sequence[str], authors: Sequence[str]) -> Thread:
    names = (without_addresses(author, keep_user=True) for author in authors)
    return msgspec.structs.replace(
        record,
        subjects=tuple(dict.fromkeys([*record.subjects, *subjects])),
        authors=tuple(dict.fromkeys([*record.authors, *names])),
    )


def remember(proposal: Proposal, reading: Reading, also: dict[Path, bytes]) -> None:
    """Record what was seen, together with the files in `also`."""
    cached = _cache_file(proposal)
    cached.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    messages = msgspec.json.encode([post.message for post in reading.posts])
    write_files({cached: messages, **thread_file(proposal.root, proposal.id, reading.record), **also})


def matcher(proposal: Proposal) -> Matcher:
    objections = proposal.register.objections if proposal.register else ()
    subjects = [
        Subject(entry.id, ". ".join([entry.question, *entry.topics]), f"{entry.answer}\n{entry.open}", entry.sections)
        for entry in objections
    ]
    design = proposal.design
    starts = [0, *(section.start for section in design.sections), len(design.data)]
    return Matcher(subjects, (design.source(start, end) for start, end in pairwise(starts)))
