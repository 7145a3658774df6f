"""The files that a command will add, and what it has to tell."""

import os
from functools import cached_property

from msgspec import Struct

from threadready.files import inside, read_inside, write_files
from threadready.load.yamlfile import YamlFile
from threadready.patterns import clean_path
from threadready.workspace import Workspace


class _Documents(Struct):
    design: str
    companions: tuple[str, ...] = ()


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

    def read(self, name: str) -> bytes:
        return read_inside(self.root, name)

    def add(self, name: str, text: str) -> None:
        if not self.has(name):
            self.files[name] = text

    def has_proposal(self, proposal_id: str) -> bool:
        """A lock or register left behind counts, since a new proposal would inherit it."""
        ours = (f"{folder}/{proposal_id}.{end}" for folder in ("checklist", "register") for end in ("yml", "yaml"))
        return self.first_of(*ours, f"checklist/{proposal_id}.lock") is not None

    @cached_property
    def adopted(self) -> dict[str, str]:
        """For each document that a checklist names, that checklist. A broken one is an error: it may name any."""
        adopted: dict[str, str] = {}
        for checklist in self.workspace.checklists.values() if self.has("checklist") else ():
            file = YamlFile(checklist, self.read(checklist))
            named = file.read(_Documents, ignore_unknown=True)
            adopted |= dict.fromkeys(map(clean_path, (named.design, *named.companions)), checklist)
        return adopted

    def free_id(self, wanted: str) -> str:
        name, number = wanted, 1
        while self.has_proposal(name):
            number += 1
            name = f"{wanted}-{number}"
        return name

    def write(self) -> None:
        write_files({inside(self.root, name): text.encode() for name, text in self.files.items()})
