"""Where a document's links, images and references lead from the page that shows it."""

import re
from base64 import b64encode
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from threadready import limits
from threadready.evidence.shelf import shelf_of
from threadready.files import digest, inside
from threadready.findings import InputError
from threadready.load.register import Objection
from threadready.markdown.document import Document
from threadready.markdown.passages import Passage, Run
from threadready.repository.urls import permalink
from threadready.rules.links import target_of
from threadready.site.page import ASSETS
from threadready.site.view import View

PICTURE_BYTES = 20 * limits.MIB
_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".svg")


class Links:
    def __init__(self, view: View, page: str, document: Document) -> None:
        self.view, self.page, self.document = view, page, document
        self.may_refer = view.report.references.may_stand_in(document)
        self.own: set[str] = set()

    def references(self, text: str) -> Iterator[tuple[int, int, str]]:
        passage = Passage(self.document.root, [Run(text, 0, 0)]) if self.may_refer else None
        for start, end, _, target in self.view.report.references.find(passage) if passage else ():
            if isinstance(target, Objection):
                href = self.view.href(self.page, self.view.tab("register"), target.id)
            elif target:
                href = self.view.href(self.page, self.view.documents[target[0].path], target[1].id)
            else:
                continue
            # It passes through `link` with the links that the author wrote.
            self.own.add(href)
            yield start, end, href

    def link(self, url: str) -> str | None:
        if url in self.own or url.startswith(("#fn-", "#fnref-")):
            return url
        if (target := target_of(url, self.document.path)) is None:
            return self._pinned(url) if re.match(r"(?i)(?:https?|mailto|ircs?):|//", url) else None
        path, fragment = target
        if url[0] == "#":
            home = self.document if path in self.view.documents else self.view.proposal.design
            name = fragment.removeprefix("user-content-")
            name = name.lower() if name not in home.anchors and name.lower() in home.anchors else name
            return self.view.href(self.page, self.view.documents[home.path], name)
        path = self.view.proposal.workspace.own_path(path)
        return self._page(path, fragment) or self._on_forge(path, fragment)

    def _page(self, path: str, fragment: str) -> str | None:
        view, proposal = self.view, self.view.proposal
        for name in (path, f"{path}/README.md"):
            if page := view.documents.get(name) or view.plan.first_pages.get(name):
                return view.href(self.page, page, fragment.removeprefix("user-content-"))
        if proposal.register and path == proposal.register.path:
            return view.href(self.page, view.tab("register"), fragment if proposal.register.get(fragment) else "")
        if path in (proposal.file.name, proposal.lock_path) and view.has_readiness:
            return view.href(self.page, view.tab("readiness"))
        if owners := shelf_of(proposal).owners(path):
            return view.href(self.page, view.tab("evidence"), f"evidence-{owners[0]}")
        if not path.lower().endswith(".svg") and (picture := self._picture(path)):
            return picture
        own = view.plan.project_file(path)
        return view.href(self.page, own, fragment) if own and own.endswith(".md") else None

    def _on_forge(self, path: str, fragment: str) -> str | None:
        """The implementation's files are shown at the pin, and the workspace's others as they are now."""
        proposal, observation = self.view.proposal, self.view.report.observation
        history, source = proposal.workspace.history, observation.source
        if not (history and proposal.web_url) or (full := history.full_path(path)).startswith(".."):
            return None
        commit = "HEAD"
        if source and source.is_workspace and observation.commit and path not in proposal.files:
            commit = observation.commit if f"{full}/".startswith(f"{source.root}/".lstrip("/")) else commit
        return permalink(proposal.web_url, commit, full) + (f"#{quote(fragment)}" if fragment else "")

    def _pinned(self, url: str) -> str:
        """A link to the implementation's moving branch shows the code that was checked. Others stay as written."""
        source, commit = self.view.report.observation.source, self.view.report.observation.commit
        if not (source and source.web_url and commit):
            return url
        branches = "|".join(map(re.escape, (source.settings.ref, "HEAD", "main", "master")))
        moving = re.match(rf"({re.escape(source.web_url)}(?:/-)?/(?:blob|tree))/(?:{branches})(?=[/#?]|$)", url)
        return f"{moving[1]}/{commit}{url[moving.end() :]}" if moving else url

    def image(self, url: str) -> str | None:
        if url.startswith("data:image/"):
            return url
        target = target_of(url, self.document.path)
        return self._picture(self.view.proposal.workspace.own_path(target[0])) if target else None

    def _picture(self, path: str) -> str | None:
        """Only pictures are ever copied, so no link can publish a register or any other file."""
        if not path.lower().endswith(_PICTURES):
            return None
        self.view.inputs.add(path)
        with suppress(InputError, OSError):
            file = inside(self.view.proposal.root, path)
            if file.suffix.lower() in _PICTURES and file.is_file() and file.stat().st_size <= PICTURE_BYTES:
                return self._published(file, path)
        return None

    def _published(self, file: Path, path: str) -> str:
        if file.suffix.lower() == ".svg":
            return svg_address(file.read_bytes())
        name = f"{ASSETS}/pictures/{digest(path)[:12]}{file.suffix.lower()}"
        self.view.files[name] = file
        return self.view.href(self.page, name)


def svg_address(svg: bytes) -> str:
    """With an address of its own on the site, an SVG file could be opened by itself, and would then run its scripts."""
    return f"data:image/svg+xml;base64,{b64encode(svg).decode()}"
