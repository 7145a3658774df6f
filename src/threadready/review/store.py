"""Changes to the stored comments: an import, and the author's decisions."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from textwrap import indent

from msgspec.structs import asdict, replace

from threadready.files import inside, newline_of
from threadready.findings import InputError, Place, did_you_mean
from threadready.load.comments import (
    Comment,
    State,
    comments_path,
    comments_yaml,
    new_comments_file,
    read_comments,
    read_copies,
)
from threadready.load.register import Register
from threadready.load.yamledit import with_value
from threadready.load.yamlfile import YamlFile, dump
from threadready.markdown.escape import escape
from threadready.proposal import Proposal
from threadready.review.follow import follow


class Store:
    """Changes are gathered in memory. `files` gives what to write."""

    def __init__(self, proposal: Proposal) -> None:
        self._proposal, self.path = proposal, comments_path(proposal.id)
        self._file = comments_yaml(proposal.root, proposal.id)
        self._stored = read_comments(self._file) if self._file else []
        self._stored_copies = list(read_copies(self._file)) if self._file else []
        self._copies = list(self._stored_copies)
        self.comments = {comment.id: comment for comment in self._stored}
        self._register: Register | None = None

    def merge(self, copies: Mapping[str, Sequence[Comment]]) -> None:
        """By fingerprint, since each copy is heard only once. Where two that are new disagree, a thread stays open."""
        heard = [comment for name, found in copies.items() if name not in self._copies for comment in found]
        self._copies += [name for name, found in copies.items() if found and name not in self._copies]
        for comment in (comment for found in copies.values() for comment in found):
            self.comments.setdefault(comment.id, comment)
        for comment in sorted(heard, key=lambda comment: comment.is_open):
            known = self.comments[comment.id]
            if not comment.is_open and known.is_open and not known.last_word:
                self.comments[known.id] = replace(known, state="resolved", last_word="resolved in a copy")
            elif comment.is_open and (known.state, known.last_word) == ("resolved", "resolved in a copy"):
                self.comments[known.id] = replace(known, state="open", last_word="reopened in a copy")

    def thread(self, name: str) -> list[Comment]:
        """The thread of the comment whose id starts with `name`."""
        named = [comment for comment in self.comments.values() if name and comment.id.startswith(name.lower())]
        if len(named) != 1:
            hint = "Give more of its id." if named else did_you_mean(name, self.comments, "Run `threadready comments`.")
            raise InputError.at(Place(self.path), f"`{name}` is the id of {len(named) or 'no'} comments.", hint)
        first = named[0].reply_to or named[0].id
        return [comment for comment in self.comments.values() if first in (comment.id, comment.reply_to)]

    def decide(self, thread: Sequence[Comment], state: State, note: str, objection: str = "") -> None:
        for comment in thread:
            entry = objection or comment.objection
            self.comments[comment.id] = replace(comment, state=state, objection=entry, last_word="author")
        if note:
            self.comments[thread[0].id] = replace(self.comments[thread[0].id], note=note)

    def promote(self, thread: Sequence[Comment], note: str, blocking: bool) -> str:
        """Enter the thread in the register as an unanswered objection, and give its id. Its words stay text."""
        proposal, first = self._proposal, thread[0]
        register = self._register or proposal.register or Register(YamlFile(f"register/{proposal.id}.yml", b""))
        if first.objection and register.get(first.objection):
            message = f"Comment {first.id} is already objection {first.objection}."
            raise InputError.at(Place(self.path), message, f"Edit that entry in {register.path}.")
        about = f" (On “{escape(first.quote[:200])}”.)" if first.quote else ""
        entry = {
            "id": register.next_id,
            "question": escape(first.text) + about,
            "sections": self._sections(first),
            "raised_by": first.author,
            "blocking": blocking,
            "notes": "\n\n".join(f"{reply.author}: {reply.text}" for reply in thread[1:]),
        }
        given = {key: value for key, value in entry.items() if value}
        self._register = Register(with_value(register.file, ("objections", len(register.objections)), given))
        self.decide(thread, "promoted", note, register.next_id)
        return register.next_id

    def _sections(self, comment: Comment) -> list[str]:
        design = self._proposal.design
        spot = follow([comment], design).get(comment.id)
        numbers = [section.heading.number for section in design.sections if spot and section.holds(spot.offset)]
        return [number for number in numbers if number][-1:]

    def files(self) -> dict[Path, bytes]:
        changed = {self._register.path: self._register.file.data} if self._register else {}
        if list(self.comments.values()) != self._stored or self._copies != self._stored_copies:
            changed[self.path] = self._data()
        return {inside(self._proposal.root, name): data for name, data in changed.items()}

    def _data(self) -> bytes:
        file = self._file
        if file is None or file.data == new_comments_file(self._stored, self._stored_copies):
            return new_comments_file(self.comments.values(), self._copies)
        # Somebody has typed in the file, so only what changed is touched.
        comments = list(self.comments.values())
        for index, (stored, comment) in enumerate(zip(self._stored, comments, strict=False)):
            for key, value in asdict(comment).items():
                if value != getattr(stored, key):
                    file = with_value(file, ("comments", index, key), value)
        data = _with_more(file, comments, len(self._stored))
        if self._copies == self._stored_copies:
            return data
        return with_value(YamlFile(file.name, data), ("copies",), self._copies).data


def _with_more(file: YamlFile, comments: list[Comment], stored: int) -> bytes:
    """Hundreds may be new, so they are added in one go where the list ends the file."""
    listed = file.node("comments")
    if 0 < stored < len(comments) and listed:
        more = indent(dump(comments[stored:]), " " * listed.start_mark.column)
        data = file.data + ("\n" * (not file.data.endswith(b"\n")) + more).replace("\n", newline_of(file.data)).encode()
        with suppress(InputError):
            if read_comments(YamlFile(file.name, data)) == comments:
                return data
    for index in range(stored, len(comments)):
        file = with_value(file, ("comments", index), comments[index])
    return file.data
