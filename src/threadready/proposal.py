"""One proposal: its papers, and the checks and boxes that judge them."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial
from typing import NamedTuple

from threadready.checklist import Checklist, Implementation
from threadready.files import read_inside
from threadready.findings import InputError, InputErrors, Place
from threadready.kinds.base import Kind
from threadready.load.lock import VERSION, Lock, read_lock
from threadready.load.papers import Papers
from threadready.load.register import Register
from threadready.load.yamlfile import YamlFile
from threadready.load.yamlnodes import Key
from threadready.markdown.document import Document
from threadready.patterns import clean_path
from threadready.repository.urls import permalink, web_url
from threadready.workspace import Workspace


class Check(NamedTuple):
    """One entry under `checks`, or one need of the box `name`."""

    name: str
    kind: Kind
    locate: Callable[..., Place]
    in_box: bool


class Proposal(Papers):
    def __init__(self, workspace: Workspace, proposal_id: str) -> None:
        checklist_path = workspace.checklist_path(proposal_id)
        self.workspace, self.root = workspace, workspace.root
        errors = InputErrors()
        lock, documents, register = Lock(version=VERSION), [], None
        with errors.gathered():
            if (self.root / (lock_path := f"checklist/{proposal_id}.lock")).exists():
                lock = read_lock(self.read(lock_path), lock_path)
        with errors.gathered():
            self.file = YamlFile(checklist_path, self.read(checklist_path))
            with errors.gathered():
                self.checklist = self.file.read(Checklist)
            # The files are named by the raw nodes, so that they are still read where some other key is wrong.
            for path, place in (*self._named("design"), *self._named("companions")):
                with errors.gathered():
                    documents.append(self._document(path, place))
            register = self._register(proposal_id)
        errors.raise_any()
        super().__init__(self.root, proposal_id, documents, register, lock, self.checklist.evidence)

    def read(self, path: str, cited_at: Place | None = None) -> bytes:
        """A file of the workspace."""
        return read_inside(self.root, path, cited_at)

    def _named(self, key: str) -> Iterator[tuple[str, Place]]:
        for index, path in self.file.strings(key).items():
            if path.strip():
                yield "/" * path.startswith("/") + clean_path(path.strip()), self.file.place(key, index)

    def _document(self, path: str, cited_at: Place) -> Document:
        document = Document(path, self.read(path, cited_at))
        if not document.text.strip():
            raise InputError.at(cited_at, f"{path} is empty.", "Write the document, or correct the path.")
        document.regions  # noqa: B018 - an unpaired comment is bad input, to be told with the rest
        return document

    def _register(self, proposal_id: str) -> Register | None:
        defaults = [
            (path, Place(path))
            for suffix in ("yml", "yaml")
            if (self.root / (path := f"register/{proposal_id}.{suffix}")).exists()
        ]
        for path, place in (*self._named("register"), *defaults):
            return Register(YamlFile(path, self.read(path, place)))
        return None

    @cached_property
    def checks(self) -> list[Check]:
        """The checks, then every box's needs."""
        checks = [
            Check(name, kind, self._locator("checks", name), False) for name, kind in self.checklist.checks.items()
        ]
        for name, box in self.checklist.boxes.items():
            checks += [
                Check(name, need, self._locator("boxes", name, "needs", n), True) for n, need in enumerate(box.needs)
            ]
        return checks

    def _locator(self, *path: Key) -> Callable[..., Place]:
        return partial(self.file.place, *path)

    @cached_property
    def implementation(self) -> Implementation | None:
        """As given, or the workspace's own repository where something needs one."""
        needed = self.evidence or self.checklist.api or any(check.kind.Facts for check in self.checks)
        return self.checklist.implementation or (Implementation() if needed else None)

    @property
    def files(self) -> list[str]:
        """What the verdict rests on, and so what must be committed before the mail goes."""
        named = [self.file.name, self.lock_path, *(document.path for document in self.documents)]
        named += [self.register.path] if self.register else []
        named += [f"register/{self.id}.comments.yml", clean_path(self.checklist.announce.template)]
        named += [*self.metadata.files, *(path for check in self.checks for path in check.kind.workspace_files)]
        return [*filter(None, named), *(path for name in self.evidence for path in self.evidence_files(name))]

    @cached_property
    def web_url(self) -> str | None:
        """Where the workspace's repository is browsed."""
        history = self.workspace.history
        return web_url(self.checklist.published) or (history.origin_url if history else None)

    def permalink(self, commit: str, path: str) -> str | None:
        """To a file of the workspace."""
        history = self.workspace.history
        return permalink(self.web_url, commit, history.full_path(path)) if self.web_url and history else None


def load_proposals(workspace: Workspace, ids: Iterable[str] = ()) -> list[Proposal]:
    """Those named, or all. Every fault in any of them is raised together."""
    if not workspace.checklists:
        raise InputError.at(Place("checklist"), "The workspace has no proposals.", "Run `threadready new ID`.")
    errors, proposals = InputErrors(), []
    for proposal_id in dict.fromkeys(ids) or workspace.checklists:
        with errors.gathered():
            proposals.append(Proposal(workspace, proposal_id))
    errors.raise_any()
    return proposals
