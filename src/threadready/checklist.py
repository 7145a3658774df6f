"""The checklist file: a proposal's documents, its implementation, and what must be true."""

import re
from typing import Annotated

from msgspec import Meta, Struct, field

from threadready.kinds.base import Words
from threadready.kinds.table import AnyKind
from threadready.load.yamlfile import SettingError
from threadready.patterns import clean_path


class _Settings(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    pass


class Implementation(_Settings, frozen=True, kw_only=True):
    repo: Annotated[Words, Meta(description="A URL, or a path from the workspace.")] = "."
    ref: Annotated[Words, Meta(description="The branch, tag or commit to follow.")] = "HEAD"
    root: Annotated[str, Meta(description="A folder inside the repository.")] = "."

    def __post_init__(self) -> None:
        if self.repo.startswith("-") or "::" in self.repo.partition("/")[0] or not self.repo.isprintable():
            raise SettingError("`repo` is neither a URL nor a path.", "Write https://…, git@…:… or a folder.", "repo")
        if not re.fullmatch(r"[^-\s:][^\s:]*", self.ref):
            raise SettingError(f"`{self.ref}` cannot name a commit.", "Write a branch, a tag or a commit id.", "ref")
        if ".." in clean_path(self.root).split("/"):
            raise SettingError("`root` leads out of the repository.", "Name a folder inside it.", "root")


class Box(_Settings, frozen=True, kw_only=True):
    title: str = ""
    needs: tuple[AnyKind, ...] = ()

    def __post_init__(self) -> None:
        if not self.needs:
            hint = "List what must hold under `needs`. Where only a person can tell, use {kind: signoff}."
            raise SettingError("This box has no needs, so nothing could block it.", hint, "needs")


class Announce(_Settings, frozen=True, kw_only=True):
    to: str = ""
    from_: str = field(name="from", default="")
    subject: str = ""
    template: Annotated[str, Meta(description="A Jinja template in the workspace.")] = ""


class Checklist(_Settings, frozen=True, kw_only=True):
    design: Annotated[Words, Meta(description="The design document.")]
    companions: tuple[Words, ...] = ()
    register: Annotated[str, Meta(description="By default register/<id>.yml, where that exists.")] = ""
    implementation: Implementation | None = None
    published: Annotated[str, Meta(description="The web address of the workspace's repository.")] = ""
    api: Annotated[tuple[Words, ...], Meta(description="Packages of the implementation for the API appendix.")] = ()
    announce: Announce = field(default_factory=Announce)
    evidence: Annotated[dict[str, tuple[Words, ...]], Meta(description="Artifacts by name.")] = field(
        default_factory=dict
    )
    checks: Annotated[dict[str, AnyKind], Meta(description="What must hold at all times.")] = field(
        default_factory=dict
    )
    boxes: Annotated[dict[str, Box], Meta(description="What must pass before the mail.")] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for name in self.checks.keys() & self.boxes.keys():
            raise SettingError(f"`{name}` names both a check and a box.", "Rename one.", "boxes")
