"""A folder with `checklist/`, and the repositories that its proposals read."""

import os
import posixpath
from functools import cached_property
from pathlib import Path
from typing import Self

from threadready.files import inside
from threadready.findings import InputError, Place, did_you_mean
from threadready.paperwork import Paperwork
from threadready.repository.history import History
from threadready.repository.objects import Repository, work_tree_above
from threadready.repository.tree import Tree
from threadready.rules.links import LinkChecker


class Workspace:
    """Remembers what it has read, so make a new one to see later commits and edits."""

    def __init__(self, root: Path, implementation: Path | None = None) -> None:
        """`implementation` stands in for the repository that each checklist names."""
        self.root, self.implementation = root.resolve(), implementation
        self.use_cache = False
        """Only `check` takes facts from earlier runs. The gate and the lock always rest on a fresh look."""
        self._repositories: dict[Path, Repository] = {}
        self._trees: dict[tuple[Path, str, str], Tree] = {}

    @classmethod
    def find(cls, start: Path, implementation: Path | None = None) -> Self:
        """The workspace at or above `start`."""
        start = start.resolve()
        for folder in (start, *start.parents):
            if (folder / "checklist").is_dir():
                return cls(folder, implementation)
        hint = "Run `threadready init` to start one, or give -C DIR. `threadready check FILE.md` needs none."
        raise InputError.at(Place("checklist"), f"There is no workspace: {start} has no checklist/ folder.", hint)

    @cached_property
    def checklists(self) -> dict[str, str]:
        """The path of each proposal's checklist, by id."""
        found: dict[str, str] = {}
        for name in sorted(os.listdir(inside(self.root, "checklist"))):  # noqa: PTH208
            proposal_id, _, suffix = name.rpartition(".")
            if suffix.lower() in ("yml", "yaml") and not name.startswith("."):
                if proposal_id in found:
                    message = f"{found[proposal_id]} has the same id."
                    raise InputError.at(Place(f"checklist/{name}"), message, "Remove or rename one.")
                found[proposal_id] = f"checklist/{name}"
        return found

    def checklist_path(self, proposal_id: str) -> str:
        if proposal_id not in self.checklists:
            hint = did_you_mean(proposal_id, self.checklists)
            raise InputError.at(Place("checklist"), f"There is no proposal `{proposal_id}`.", hint)
        return self.checklists[proposal_id]

    def repository(self, folder: Path) -> Repository:
        return self._repositories.setdefault(folder, Repository(folder))

    def tree(self, repository: Repository, commit: str, root: str) -> Tree:
        """Shared by the proposals about one implementation, so that it is listed and searched once."""
        history = self.history if self.history and self.history.repository is repository else None

        def is_paperwork(full_path: str) -> bool:
            path = history.own_path(full_path) if history else None
            return path is not None and path in self.paperwork

        return self._trees.setdefault((repository.folder, commit, root), Tree(repository, commit, root, is_paperwork))

    @cached_property
    def links(self) -> LinkChecker:
        """Shared, or each proposal of a collection would list its folder again."""
        return LinkChecker(self.root)

    @cached_property
    def history(self) -> History | None:
        top = work_tree_above(self.root)
        return History(self.repository(top), self.root) if top else None

    def own_path(self, linked: str) -> str:
        """A link's path from the workspace. On GitHub, a leading slash starts from the repository's top."""
        prefix = self.history.prefix if self.history else ""
        return posixpath.relpath(linked, f"/{prefix}") if linked.startswith("/") else linked

    @cached_property
    def paperwork(self) -> Paperwork:
        return Paperwork(self.root, self.checklists.values())

    def close(self) -> None:
        for repository in self._repositories.values():
            repository.close()
