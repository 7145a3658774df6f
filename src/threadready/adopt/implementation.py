"""The implementation that a new checklist will name."""

import os
from pathlib import Path

from threadready.findings import InputError, Place
from threadready.repository.fetch import copy_folder, fetched_at
from threadready.repository.objects import work_tree_above
from threadready.repository.tree import Tree
from threadready.repository.urls import is_url, redacted
from threadready.workspace import Workspace


def locate(workspace: Workspace, given: str | None) -> tuple[str, Tree | None]:
    """The checklist's `repo`, and its files at HEAD where they are at hand. By default, the enclosing repository."""
    if given and is_url(given):
        # A checklist is committed, so a token must not reach it. An ssh user's name is needed, and is no secret.
        repo = redacted(given) if given.startswith("http") else given
        return repo, _head(workspace, copy_folder(repo), "") if fetched_at(repo) else None
    top = work_tree_above(Path(given).resolve() if given else workspace.root)
    if given and not (top and Path(given).is_dir()):
        raise InputError.at(Place(given), f"{given} is not in a git repository.", "Give a clone's folder, or a URL.")
    if top is None:
        return ".", None
    folder = Path(given).resolve() if given else top
    inner = "" if folder == top else folder.relative_to(top).as_posix()
    return Path(os.path.relpath(folder, workspace.root)).as_posix(), _head(workspace, top, inner)


def _head(workspace: Workspace, top: Path, inner: str) -> Tree | None:
    repository = workspace.repository(top)
    commit = repository.commit("HEAD")
    return workspace.tree(repository, commit, inner) if commit else None
