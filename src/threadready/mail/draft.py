"""A draft, as a file that a mail client opens and as text for pasting."""

import re
from collections.abc import Sequence
from email.header import Header
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import formataddr

from msgspec import Struct
from msgspec.structs import replace

from threadready.findings import InputError, Place
from threadready.mail.fields import Address, header_words
from threadready.mail.punctuation import typed
from threadready.mail.wrap import WIDTH, hang, wrap
from threadready.text import shortened, without_controls

LINE_BYTES = 998
_REASON_CHARACTERS = 500
_USABLE_ID = re.compile(r"[!-;=?-~]{1,900}")


class Draft(Struct, frozen=True, kw_only=True):
    subject: str
    body: str
    to: Address | None = None
    sender: Address | None = None
    references: tuple[str, ...] = ()

    def eml(self) -> bytes:
        # The default folding encodes long ids, drops the quotes from long names, and puts a space before a subject.
        message = EmailMessage(SMTP.clone(refold_source="none"))
        for name, value in self._headers().items():
            message.set_raw(name, formataddr(value) if isinstance(value, Address) else _encoded(value))
        if ids := [f"<{found}>" for found in self.references if _USABLE_ID.fullmatch(found) and "=?" not in found]:
            message.set_raw("In-Reply-To", ids[-1])
            message.set_raw("References", "\n ".join(ids))
        message["X-Unsent"] = "1"
        message["X-Mozilla-Draft-Info"] = "internal/draft; deliveryformat=0"
        body = without_controls(self.body)
        message.set_content(body, charset="utf-8", cte="7bit" if body.isascii() else "8bit")
        return message.as_bytes()

    def text(self) -> str:
        return (
            "".join(f"{name}: {value}\n" for name, value in self._headers().items())
            + "\n"
            + without_controls(self.body)
        )

    def _headers(self) -> dict[str, Address | str]:
        headers: dict[str, Address | str | None] = {
            "From": self.sender,
            "To": self.to,
            "Subject": header_words(self.subject),
        }
        return {name: value for name, value in headers.items() if value is not None}


def _encoded(subject: str) -> str:
    return subject if subject.isascii() else Header(subject, "utf-8", header_name="Subject").encode()


def held(draft: Draft, reasons: Sequence[str]) -> Draft:
    """The draft made hard to send by accident."""
    items = (wrap(typed(shortened(reason.replace("`", ""), _REASON_CHARACTERS)), WIDTH - 2) for reason in reasons)
    lines = ["NOT READY. Do not send this yet:", "", *(line for item in items for line in hang("- ", item))]
    body = "\n".join([*lines, "", "=" * WIDTH, "", draft.body])
    return replace(draft, subject=f"[NOT READY] {draft.subject}", body=body, to=None)


def refuse_long_lines(body: str, cited_at: Place) -> None:
    for line in body.split("\n"):
        if len(line.encode()) > LINE_BYTES:
            message = f"A line of the mail cannot be wrapped to the limit of {LINE_BYTES} bytes: {line[:40]}..."
            raise InputError.at(cited_at, message, "Shorten that link, word or line of code.")
