"""The whole site, kept up to date by making again only what changed."""

import gc
import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from time import time_ns

from threadready.findings import Finding, InputError, Place
from threadready.parallel import map_batches
from threadready.repository.objects import work_tree_above
from threadready.site import watch
from threadready.site.listing import listing, unreadable_summary
from threadready.site.page import ASSETS, Host, Page
from threadready.site.pages import Order, Rendered, error_page, render_batch
from threadready.site.past import Past, pasts
from threadready.site.plan import Named, Plan, read_named
from threadready.site.revisions import Baseline, recent_tags
from threadready.workspace import Workspace

_PROPOSALS_PER_WORKER = 20
_YAML_NAME = re.compile(r"(?i)\.ya?ml(?![a-z]|.*\.md$)")
_OBJECTIONS = re.compile(rb"""(?im)(?:^|\xbf|[{,])[ \t]*["']?objections["']?[ \t]*:""")
_ASSETS = {f"{ASSETS}/{name}": Path(__file__).with_name("assets") / name for name in ("site.css", "site.js")}


class Site:
    """After `refresh`, `pages` and `files` are new dictionaries, in which what did not change is the same object."""

    def __init__(self, root: Path, host: Host, implementation: Path | None = None) -> None:
        self.root, self.host, self.implementation = Workspace.find(root).root, host, implementation
        top = work_tree_above(self.root)
        self.top = top or self.root
        self.plan = Plan(self.root, host, {})
        self.pages: dict[str, Page] = {}
        self.files: dict[str, bytes | Path] = {}
        self.unreadable: list[Finding] = []
        self._named: dict[str, Named] = {}
        self._rendered: dict[str, Rendered] = {}
        self._pasts: dict[str, Past] = {}
        self._tags: list[Baseline] = []
        self._inputs: dict[str, set[str]] = {}
        # Staging a file changes no history.
        self._own_refs = {path for path in (watch.refs_of(top) if top else ()) if Path(path).name != "index"}
        self._own_folders = {str(self.root / folder) for folder in ("checklist", "register")}
        self._watched = self._own_refs | self._own_folders
        self._stamps: watch.Snapshot = {}

    def private_among(self, files: Iterable[Path]) -> set[Path]:
        """Registers hold private notes, so the engine must not copy them. `files` are real paths.

        Content tells them too, since no checklist names an editor's backup or a dropped proposal's register.
        """
        named = [self.root / path for files in self._named.values() for path in files.register]
        known = {path.resolve() for path in (*named, *(self.root / "register").glob("*.y*ml"))}
        return {path for path in files if path in known or _reads_as_register(path)}

    def is_stale(self) -> bool:
        return bool(watch.differences(self._stamps, watch.snapshot(self._watched)))

    def refresh(self) -> None:
        started, stamps = time_ns(), watch.snapshot(self._watched)
        changed, self._stamps = watch.with_folders(watch.differences(self._stamps, stamps)), stamps
        try:
            made = self._make(changed)
        except InputError as failure:
            # The fault is the whole workspace's, such as two checklists with one id. Once mended, all is made anew.
            self.unreadable, self._named = list(failure.findings), {}
            paths = {*self.pages, self.plan.index}
            self.pages = {path: error_page(self.plan, path, "The workspace", failure) for path in paths}
            _, data = listing(self.plan, [unreadable_summary(name) for name in self.plan.homes])
            self.files = _ASSETS | self.files | data
            return
        self._rendered = {name: made.get(name) or self._rendered[name] for name in self.plan.homes}
        self._watch_inputs(made, started)
        self._assemble()

    def _make(self, changed: set[str]) -> dict[str, Rendered]:
        if not (self.root / "checklist").is_dir():
            raise InputError.at(Place("checklist"), "This folder is gone.", "Put it back.")
        with closing(Workspace(self.root, self.implementation)) as workspace:
            orders = self._orders(workspace, changed)
        work = partial(render_batch, self.plan, self.implementation, self._tags)
        # A first build has imports and templates to wait for as well, and on Linux a process starts at once.
        per_worker = 1 if sys.platform == "linux" and not self.pages else _PROPOSALS_PER_WORKER
        with _without_collection():
            batches = map_batches(work, orders, per_worker, "Rendering proposals")
            return {rendered.summary.id: rendered for batch in batches for rendered in batch}

    def _orders(self, workspace: Workspace, changed: set[str]) -> list[Order]:
        """The proposals to make again."""
        before, tags, earlier = self._named, self._tags, self._pasts
        self._named = {name: self._read(name, path, changed) for name, path in workspace.checklists.items()}
        if self._named != before or not before:
            self.plan = Plan(self.root, self.host, self._named)
        if workspace.history and (self._named != before or not changed.isdisjoint(self._own_refs)):
            self._tags = recent_tags(workspace.history)
            self._pasts = pasts(workspace.history, self.plan.documents)
        # Any page may link to a document that came or went.
        everything = self._named != before or self._tags != tags
        beside = (os.path.split(path) for path in changed)
        own_files = (name for folder, name in beside if folder in self._own_folders)
        touched = {name[:end] for name in own_files for end, letter in enumerate(name) if letter == "."}
        return [
            Order(name, self._pasts.get(name) or Past([], {}))
            for name in self.plan.homes
            if everything
            or not changed.isdisjoint(self._inputs.get(name, changed))
            or self._pasts.get(name) != earlier.get(name)
            or name in touched
        ]

    def _read(self, proposal_id: str, checklist: str, changed: set[str]) -> Named:
        """While a checklist names no document its pages stay where they were, and show the error there."""
        if proposal_id not in self._named or f"{self.root}{os.sep}{os.path.normpath(checklist)}" in changed:
            with suppress(InputError):
                if (named := read_named(self.root, checklist)).documents or proposal_id not in self._named:
                    return named
        return self._named.get(proposal_id, Named())

    def _watch_inputs(self, made: dict[str, Rendered], started: int) -> None:
        for name, rendered in made.items():
            self._inputs[name] = rendered.inputs
        inside_own = tuple(f"{folder}{os.sep}" for folder in self._own_folders)
        new = {path for name in made for path in self._inputs[name] if not path.startswith(inside_own)} - self._watched
        self._watched = self._watched | new
        # A file first seen in this run, and saved during it, may have been read too early.
        fresh = {path: stamp for path, stamp in watch.snapshot(new).items() if not stamp or stamp[1] < started}
        self._stamps = fresh | self._stamps

    def _assemble(self) -> None:
        rendered = self._rendered.values()
        self.unreadable = [finding for each in rendered for finding in each.unreadable]
        index, data = listing(self.plan, [each.summary for each in rendered])
        self.pages = {page.path: page for each in rendered for page in each.pages} | {index.path: index}
        self.files = {**_ASSETS, **data, **{name: file for each in rendered for name, file in each.files.items()}}


def _reads_as_register(path: Path) -> bool:
    with suppress(OSError):
        return bool(_YAML_NAME.search(path.name) and _OBJECTIONS.search(path.read_bytes()))
    return False


@contextmanager
def _without_collection() -> Iterator[None]:
    """Parsing makes millions of small objects and few cycles, and frequent collections would double its time."""
    thresholds = gc.get_threshold()
    gc.set_threshold(200_000)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)
