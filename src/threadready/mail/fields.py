"""What may stand in a header. `check` reads addresses too, so the email package is not imported here."""

import re
from typing import NamedTuple

from threadready.findings import InputError, Place
from threadready.text import shortened

SUBJECT_CHARACTERS = 400
_MAILBOX = re.compile(r'(?:(?:"([^"]*)"|([^"<>@]*?))\s*<({0})>|({0}))'.format(r"[\w.+=%'-]+@[\w-]+(?:\.[\w-]+)*"), re.A)


class Address(NamedTuple):
    name: str
    spec: str

    def __str__(self) -> str:
        return f"{self.name} <{self.spec}>" if self.name else self.spec


def header_words(text: str) -> str:
    # A reader would decode "=?utf-8?q?=0A?=" in a title to a line end.
    return shortened(text, SUBJECT_CHARACTERS).replace("=?", "= ?")


def address(text: str | None, cited_at: Place) -> Address | None:
    """One mailbox, written as `dev@example.org` or `Name <dev@example.org>`."""
    if not text:
        return None
    match = _MAILBOX.fullmatch(text.strip()) if len(text.encode()) < 400 else None
    if not match or re.search(r"\.\.|^\.|\.@", spec := match[3] or match[4]):
        hint = "Give one address, as dev@example.org or Name <name@example.org>. Lists frown on cross-posting."
        raise InputError.at(cited_at, f"{shortened(text, 80)} is not a mail address.", hint)
    return Address(header_words(match[1] or match[2] or ""), spec)
