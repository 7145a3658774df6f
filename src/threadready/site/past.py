"""What git says of each proposal's documents, under every name that they have had."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from datetime import datetime
from heapq import merge
from typing import NamedTuple

from threadready.findings import InputError
from threadready.repository.history import History, Revision

_COMMITS_PER_CALL = 500


class Past(NamedTuple):
    """The commits that changed any of the documents, and each document's names. Both are newest first."""

    revisions: list[Revision]
    names: dict[str, list[str]]


def pasts(history: History, documents: Mapping[str, Collection[str]]) -> dict[str, Past]:
    """By proposal. All are followed together, one rename at a time, so that a few git processes serve them."""
    names = {path: [path] for paths in documents.values() for path in paths}
    revisions = history.revisions([*names])
    followed = [path for path in names if revisions[path]]
    while followed:
        renames = _renames(history, sorted({revisions[path][-1].commit for path in followed}))
        found = ((path, renames.get((revisions[path][-1].commit, names[path][-1]))) for path in followed)
        former = {path: name for path, name in found if name and name not in names[path]}
        earlier, followed = history.revisions([*set(former.values())]), []
        for path, name in former.items():
            # Another file may have taken the old name since.
            if before := [revision for revision in earlier[name] if _time(revision) <= _time(revisions[path][-1])]:
                names[path].append(name)
                revisions[path] += before
                followed.append(path)

    def past(paths: Collection[str]) -> Past:
        # git's order holds within a document, and dates decide between documents.
        merged = merge(*(revisions[path] for path in paths), key=_time, reverse=True)
        return Past([*{each.commit: each for each in merged}.values()], {path: names[path] for path in paths})

    return {name: past(paths) for name, paths in documents.items()}


def _time(revision: Revision) -> datetime:
    return datetime.fromisoformat(revision.date)


def _renames(history: History, commits: list[str]) -> dict[tuple[str, str | None], str | None]:
    """The old name, by commit and new name. Only within the workspace, so that no text from outside reaches a page."""
    options = ("--no-walk", "-z", "--name-status", "--find-renames", "--diff-filter=R", "--format=%H")
    renames, commit = {}, ""
    for start in range(0, len(commits), _COMMITS_PER_CALL):
        # A partial clone may lack the old texts by which git tells a rename.
        with suppress(InputError):
            output = history.repository.run("log", *options, *commits[start : start + _COMMITS_PER_CALL], "--")
            fields = iter(output.split("\0"))
            for field in filter(None, (field.lstrip("\n") for field in fields)):
                if field.startswith("R"):
                    old, new = history.own_path(next(fields)), history.own_path(next(fields))
                    renames[commit, new] = old
                else:
                    commit = field
    return renames
