"""Reviewers' comments, as imported from mirrors, and what the author has decided about each."""

from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from msgspec import Struct

from threadready.findings import InputError
from threadready.load.yamlfile import YamlFile, dump, stored_file

VERSION = 1
State = Literal["open", "resolved", "promoted"]
_HEADER = "# Written by threadready comments. Commit it: it holds no reviewer's mail address.\n"


class Comment(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """`line` is at `commit`, and None where the comment could not be placed.

    `before` and `after` are the words round the quote, by which it is found in later texts. `within` names its
    row or section, where those words alone could lead to another. `last_word` says what gave it its state.
    """

    id: str
    state: State
    objection: str = ""
    note: str = ""
    author: str
    date: str = ""
    text: str = ""
    reply_to: str | None = None
    quote: str = ""
    before: str = ""
    after: str = ""
    within: tuple[str, ...] = ()
    path: str
    line: int | None = None
    commit: str = ""
    last_word: Literal["", "author", "resolved in a copy", "reopened in a copy"] = ""

    @property
    def is_open(self) -> bool:
        return self.state == "open"


class _CommentsFile(Struct, frozen=True):
    version: int
    copies: tuple[str, ...] = ()
    comments: tuple[Comment, ...] = ()


def comments_path(proposal_id: str) -> str:
    return f"register/{proposal_id}.comments.yml"


def comments_yaml(root: Path, proposal_id: str) -> YamlFile | None:
    return stored_file(root, comments_path(proposal_id), VERSION)


def load_comments(root: Path, proposal_id: str) -> list[Comment]:
    return read_comments(file) if (file := comments_yaml(root, proposal_id)) else []


def read_comments(file: YamlFile) -> list[Comment]:
    comments = file.read(_CommentsFile).comments
    first: dict[str, int] = {}
    for index, comment in enumerate(comments):
        if first.setdefault(comment.id, index) != index:
            raise InputError.at(file.place("comments", index), f"Comment {comment.id} is here twice.", "Remove one.")
    return list(comments)


def read_copies(file: YamlFile) -> tuple[str, ...]:
    """The fingerprints of the copies that were imported."""
    return file.read(_CommentsFile).copies


def new_comments_file(comments: Iterable[Comment], copies: Iterable[str] = ()) -> bytes:
    return (_HEADER + dump(_CommentsFile(VERSION, tuple(copies), tuple(comments)))).encode()


def threads(comments: Iterable[Comment]) -> list[list[Comment]]:
    """Each first comment with its replies."""
    grouped: dict[str, list[Comment]] = {}
    for comment in comments:
        grouped.setdefault(comment.reply_to or comment.id, []).append(comment)
    return list(grouped.values())
