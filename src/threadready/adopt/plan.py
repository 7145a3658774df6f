"""The files that a command will add, and what it has to tell."""

import os

from threadready.files import inside, write_files
from threadready.findings import Place
from threadready.workspace import Workspace


class Plan:
    """Use it inside `files.exclusive(root)`, so that a name found free is still free when it is written."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace, self.root = workspace, workspace.root
        self.files: dict[str, str] = {}
        self.found: list[str] = []
        self.steps: list[str] = []
        """What is left to the user."""

    def has(self, name: str) -> bool:
        return name in self.files or os.path.lexists(self.root / name)

    def first_of(self, *names: str) -> str | None:
        return next(filter(self.has, names), None)

    def add(self, name: str, text: str) -> None:
        if not self.has(name):
            self.files[name] = text

    def has_proposal(self, proposal_id: str) -> bool:
        """A lock or register left behind counts, since a new proposal would inherit it."""
        ours = (f"{folder}/{proposal_id}.{end}" for folder in ("checklist", "register") for end in ("yml", "yaml"))
        return self.first_of(*ours, f"checklist/{proposal_id}.lock") is not None

    def is_adopted(self, path: str) -> bool:
        return self.has("checklist") and self.workspace.is_paperwork(path)

    def free_id(self, wanted: str) -> str:
        name, number = wanted, 1
        while self.has_proposal(name):
            number += 1
            name = f"{wanted}-{number}"
        return name

    def write(self) -> None:
        write_files({inside(self.root, name, Place(name)): text.encode() for name, text in self.files.items()})
