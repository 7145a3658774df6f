"""Picking one proposal's thread out of a list's archive."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable

from threadready.mail.archive import Entry
from threadready.mail.message import header_text, key_of
from threadready.mail.punctuation import typed

_REPLY = r"(?:re|aw|sv|antw|vs|odp|res|r|fwd?|wg|tr|回复|答复|回覆)\s?(?:\[\d+\])?\s?[:：]"
_PREFIXES = re.compile(rf"(?:\s*(?:{_REPLY}|\[[^\[\]]{{0,40}}\]))*+", re.I)
_REPLY_PREFIX = re.compile(_REPLY, re.I)
_FORMERLY = re.compile(r"[(\[]\s*was\b:?(.*)", re.I)


def gist(subject: str) -> str:
    """A subject's letters and digits, without "Re:" and tags. Clients refold, requote and recase all the rest."""
    return "".join(re.findall(r"\w+", typed(_PREFIXES.sub("", subject, count=1)).casefold())) or subject.strip()


def is_reply(subject: str) -> bool:
    prefixes = _PREFIXES.match(subject)
    return bool(prefixes and _REPLY_PREFIX.search(prefixes[0]))


def pick(entries: list[Entry], subjects: Iterable[str], seen: Collection[str]) -> list[Entry]:
    """The messages with one of `subjects` or already `seen`, and every reply to those, whatever its subject."""
    wanted = {gist(subject) for subject in subjects} - {""}
    is_wanted = {subject: _is_about(subject, wanted) for subject in {entry.subject for entry in entries} if subject}
    replies = defaultdict(list)
    pending = []
    for entry in entries:
        for parent in entry.parents:
            replies[parent].append(entry)
        known = seen and any(key_of(found) in seen for found in (entry.id, *entry.parents) if found)
        if known or is_wanted.get(entry.subject or ""):
            pending.append(entry)
    picked: set[Entry] = set()
    while pending:
        if (entry := pending.pop()) not in picked:
            picked.add(entry)
            pending += replies.pop(entry.id or "", [])
    return [entry for entry in entries if entry in picked]


def _is_about(field: str, wanted: set[str]) -> bool:
    subject = header_text(field[:2000], [])
    former = _FORMERLY.search(subject)
    return gist(subject) in wanted or bool(former and gist(former[1]) in wanted)
