"""One message from the list: who sent it, when, and its text. What is wrong with it is noted, never raised."""

import re
from datetime import UTC, datetime
from email import message_from_bytes
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message as Parsed
from email.parser import BytesHeaderParser
from email.utils import parseaddr, parsedate_to_datetime
from typing import NamedTuple

from msgspec import Struct

from threadready.files import digest
from threadready.mail.archive import MESSAGE_BYTES, Entry
from threadready.mail.html import html_text
from threadready.text import without_addresses, without_controls

TEXT_CHARACTERS = 200_000
UNKNOWN_SENDER = "an unknown sender"

_VIA_LIST = re.compile(r"\s+\(?via\s+\S.*$", re.I)
_STRUCTURAL_DEFECTS = {
    "StartBoundaryNotFoundDefect": "Its parts have no opening boundary.",
    "NoBoundaryInMultipartDefect": "Its parts have no boundary.",
    "CloseBoundaryNotFoundDefect": "It is cut short.",
    "MissingHeaderBodySeparatorDefect": "A line among its headers is not a header.",
    "InvalidBase64CharactersDefect": "Its base64 text is damaged.",
    "InvalidBase64LengthDefect": "Its base64 text is damaged.",
}


class Sender(NamedTuple):
    """`name` never holds an address. `address` is empty where the list hid it."""

    name: str
    address: str


class Message(Struct, frozen=True):
    key: str
    id: str | None
    parents: tuple[str, ...]
    sender: Sender
    date: datetime | None
    subject: str
    list_address: str
    text: str

    @property
    def day(self) -> str:
        return self.date.date().isoformat() if self.date else ""


def key_of(message_id: str) -> str:
    """What stands for a message in committed files, since an id may contain its sender's address."""
    return digest(message_id)[:16]


def read_message(entry: Entry) -> tuple[Message, list[str]]:
    """The message, and a sentence for each thing wrong with it."""
    problems: list[str] = []
    data = entry.read()
    try:
        parsed = message_from_bytes(data)
        text = _text(parsed, problems)
    except (RecursionError, ValueError, TypeError):
        parsed, text = BytesHeaderParser().parsebytes(data), ""
        problems.append("Its parts are malformed, or nested too deeply to read.")
    fields = {name.lower(): _unfolded(value) for name, value in reversed(list(parsed.raw_items()))}
    missing = [name for name in ("From", "Date", "Subject", "Message-ID") if not fields.get(name.lower())]
    problems += [f"It has no {name} header." for name in missing]
    if entry.end - entry.start > MESSAGE_BYTES or len(text) > TEXT_CHARACTERS:
        problems.append("It is longer than the limit, so only its start was read.")
    posted_to = re.search(r"<mailto:([^>?]+)", fields.get("list-post", ""))
    message = Message(
        key=key_of(entry.id or " ".join([fields.get("date", ""), fields.get("subject", ""), *text.split()])),
        id=entry.id,
        parents=entry.parents,
        sender=_sender(fields, problems),
        date=_date(fields.get("date", ""), problems),
        subject=header_text(fields.get("subject", ""), problems),
        list_address=posted_to[1] if posted_to else "",
        text=text[:TEXT_CHARACTERS].strip(),
    )
    return message, list(dict.fromkeys(problems))


def _unfolded(value: str) -> str:
    return " ".join(value.encode(errors="surrogateescape").decode(errors="replace").split())


def header_text(field: str, problems: list[str]) -> str:
    """A header's words, with RFC 2047 encoding undone."""
    field = " ".join(field.split())
    if "=?" in field:
        try:
            field = "".join(
                part if isinstance(part, str) else _decoded(part, charset or "raw-unicode-escape", problems)
                for part, charset in decode_header(field)
            )
        except HeaderParseError:
            problems.append("A header's encoding is damaged.")
    return " ".join(without_controls(field).split())


def _decoded(data: bytes, charset: str, problems: list[str]) -> str:
    try:
        return data.decode(charset.partition("*")[0], errors="replace")
    except (LookupError, ValueError):
        problems.append(f"Its charset, {without_controls(charset)[:40]}, is unknown, so it was read as UTF-8.")
        return data.decode(errors="replace")


def _sender(fields: dict[str, str], problems: list[str]) -> Sender:
    name, address = _name_and_address(fields.get("from", ""), problems)
    if _VIA_LIST.search(name):
        # The list put its own address in From, and moved the sender's to another header.
        _, original = _name_and_address(fields.get("x-original-from") or fields.get("reply-to", ""), problems)
        name, address = _VIA_LIST.sub("", name), "" if original == address else original
    name = without_addresses(name or address, keep_user=True).strip("'\" ")
    return Sender(name or UNKNOWN_SENDER, address)


def _name_and_address(field: str, problems: list[str]) -> tuple[str, str]:
    field = field[:500].replace("(", "", max(0, field[:500].count("(") - 20))
    # parseaddr splits an unquoted "Surname, Name <address>" at the comma.
    angled = re.fullmatch(r'([^"<]*)<([^<>]*)>', field)
    name, address = angled.groups() if angled else parseaddr(field)
    return header_text(name, problems), without_controls(address).lower().removesuffix(".invalid")


def _date(field: str, problems: list[str]) -> datetime | None:
    try:
        date = parsedate_to_datetime(field)
        return date.replace(tzinfo=date.tzinfo or UTC).astimezone(UTC)
    except (ValueError, OverflowError):
        problems += ["Its date cannot be read."] if field else []
        return None


def _text(parsed: Parsed, problems: list[str]) -> str:
    text = _part_text(parsed, problems)
    defects = (type(defect).__name__ for part in parsed.walk() for defect in part.defects)
    problems += [_STRUCTURAL_DEFECTS[name] for name in defects if name in _STRUCTURAL_DEFECTS]
    if not text.strip():
        problems.append("It has no text that can be read.")
    return without_controls(text)


def _part_text(part: Parsed, problems: list[str]) -> str:
    # A forwarded message, like an attachment, is not the sender's own text.
    if part.get_content_disposition() == "attachment" or part.get_content_maintype() not in ("text", "multipart"):
        return ""
    payload = part.get_payload()
    if isinstance(payload, list):
        children = [child for child in payload if isinstance(child, Parsed)]
        if part.get_content_subtype() != "alternative":
            return "\n\n".join(filter(None, (_part_text(child, problems) for child in children)))
        children.sort(key=lambda child: child.get_content_type() != "text/plain")
        return next(filter(str.strip, (_part_text(child, problems) for child in children)), "")
    data = part.get_payload(decode=True)
    charset = part.get_content_charset("utf-8").replace("us-ascii", "utf-8")
    text = _decoded(data if isinstance(data, bytes) else b"", charset, problems).replace("\r\n", "\n")
    if part.get_content_subtype() == "html":
        return html_text(text[: 5 * TEXT_CHARACTERS])
    if str(part.get_param("delsp")).lower() == "yes":
        return re.sub(r"(?m)^((?!>|-- $).+) \n", r"\1", text)
    return text
