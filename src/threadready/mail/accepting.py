"""Recording in the register who raised an objection, and in which message."""

from collections.abc import Sequence

from threadready.findings import InputError, Place, did_you_mean
from threadready.load.register import Objection, Register
from threadready.load.yamledit import with_value
from threadready.mail.conversation import Post
from threadready.mail.matching import Suggestion
from threadready.mail.message import Message
from threadready.markdown.escape import escape
from threadready.text import shortened, without_addresses

QUESTION_CHARACTERS = 300


def cites(entry: Objection, message: Message) -> bool:
    return f"message {message.key}" in entry.raised_in or f"<{message.id}>" in entry.raised_in


def _citation(message: Message) -> str:
    """Some clients build the Message-ID from the sender's address. Its hash then stands in for it."""
    user = message.sender.address.partition("@")[0]
    is_safe = message.id and message.id.isprintable() and user and user not in message.id.casefold()
    parts = [
        f"mail from {message.sender.name}",
        message.day,
        f"<{message.id}>" if is_safe else f"message {message.key}",
    ]
    return ", ".join(filter(None, parts))


def accept(register: Register, post: Post, choice: str, suggested: Sequence[Suggestion]) -> tuple[Register, list[str]]:
    """The register with `post` recorded, and the ids that now cite it. `choice` is an id, "new", or "" for the best."""
    if not choice and not suggested:
        hint = f"Name the entry, as in --accept {post.number}:O1, or add one with --accept {post.number}:new."
        raise InputError.at(Place(register.path), f"Nothing is suggested for message {post.number}.", hint)
    choice = choice or suggested[0].entry or "new"
    if entry := register.get(choice):
        return _cited(register, entry, post.message), [entry.id]
    if choice.lower() != "new":
        hint = did_you_mean(choice, [*(entry.id for entry in register.objections), "new"])
        raise InputError.at(Place(register.path), f"The register has no entry {choice}.", hint)
    if not post.paragraphs:
        message = f"Message {post.number} has no words of its sender's to make an entry from."
        raise InputError.at(Place(register.path), message, f"Write the entry, then give --accept {post.number}:ENTRY.")
    points = [suggestion.quote for suggestion in suggested if suggestion.entry is None]
    ids = []
    for point in points or [max(post.paragraphs, key=len)]:
        if point.endswith(":"):  # It only introduces the point.
            point += " ".join(post.paragraphs).partition(point)[2]
        question = escape(shortened(without_addresses(point), QUESTION_CHARACTERS))
        same = next((entry for entry in register.objections if entry.question == question), None)
        ids.append(same.id if same else register.next_id)
        register = _cited(register, same, post.message) if same else _added(register, question, post.message)
    return register, ids


def _added(register: Register, question: str, message: Message) -> Register:
    entry = {"id": register.next_id, "question": question, "raised_by": message.sender.name}
    path = ("objections", len(register.objections))
    return Register(with_value(register.file, path, entry | {"raised_in": _citation(message)}))


def _cited(register: Register, entry: Objection, message: Message) -> Register:
    if cites(entry, message):
        return register
    path, name, file = ("objections", register.positions[entry.id.upper()]), message.sender.name, register.file
    if f", {name}," not in f", {entry.raised_by},":
        file = with_value(file, (*path, "raised_by"), ", ".join(filter(None, [entry.raised_by, name])))
    raised_in = "; ".join(filter(None, [entry.raised_in, _citation(message)]))
    return Register(with_value(file, (*path, "raised_in"), raised_in))
