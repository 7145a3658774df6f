"""Relative links, images and anchors resolve, as they would on GitHub."""

import os
import posixpath
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from urllib.parse import unquote

from threadready import limits
from threadready.files import read_bytes
from threadready.findings import Finding, InputError, did_you_mean, error
from threadready.markdown import is_markdown
from threadready.markdown.document import Document
from threadready.repository.objects import work_tree_above

_EXTERNAL = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]*:|//")
# From /owner/repo/blob/main/, climbing past the top reaches other branches, the issues, and other repositories.
_FORGE_PAGE = re.compile(r"(?:\.\./){2}(?:issues|pulls?|wiki|releases|tags|commits?|actions|discussions|tree|blob)\b")
_ALWAYS_THERE = re.compile(r"(?:top|readme|L\d+(?:-L\d+)?)?", re.I)


def target_of(url: str, document_path: str) -> tuple[str, str] | None:
    """The path that a link names, from the folder that the document's own path starts in, and its fragment."""
    if not url or _EXTERNAL.match(url):
        return None
    address, _, fragment = url.strip().partition("#")
    path = unquote(address.partition("?")[0])
    joined = posixpath.join(posixpath.dirname(document_path), path) if path else document_path
    return posixpath.normpath(joined), unquote(fragment)


def linked_files(document: Document, *, pictures: bool) -> list[str]:
    """The workspace's files that a document shows, or else those that it links to."""
    targets = (target_of(link.url, document.path) for link in document.outline.links if link.is_image == pictures)
    return [target[0] for target in targets if target and not target[0].startswith(("..", "/"))]


class LinkChecker:
    """Links may reach anywhere in the repository that holds `root`, and nowhere outside it.

    It remembers the folders and anchors that it has read, so make a new one to see later edits.
    """

    def __init__(self, root: Path) -> None:
        self.top = work_tree_above(root) or root
        self.prefix = root.relative_to(self.top).as_posix()
        self._anchors: dict[str, frozenset[str]] = {}
        self._folders: dict[str, dict[str, os.DirEntry[str]]] = {}

    def _from_top(self, path: str) -> str:
        return posixpath.normpath(path.lstrip("/") if path.startswith("/") else posixpath.join(self.prefix, path))

    def check(
        self, document: Document, home: Document | None = None, is_pending: Callable[[str], bool] = lambda path: False
    ) -> Iterator[Finding]:
        """`home` holds the anchors that a bare `#name` means, for text that is shown away from its own file.

        `is_pending` tells the files that may be missing for now: evidence, which has its own findings.
        """
        home = home or document
        anchors = home.anchors
        for url, start, _ in document.outline.links:
            if url[:1] == "#":
                fault = None if url[1:] in anchors else _anchor_fault(unquote(url[1:]), anchors, home.path)
            else:
                fault = (target := target_of(url, document.path)) and self._fault(url, *target, is_pending)
            if fault:
                yield error(fault[0], document.place(start), *fault[1:])

    def _fault(
        self, url: str, path: str, fragment: str, is_pending: Callable[[str], bool]
    ) -> tuple[str, str, str] | None:
        """The rule, cause and next step for a link that does not resolve."""
        full = self._from_top(path)
        if full.startswith("../") or full == "..":
            if _FORGE_PAGE.match(full):
                return None
            return "link-outside", f"{url} leads out of the repository.", "Correct the path, or use a full URL."
        if not self._exists(full):
            if is_pending(path):
                return None
            folder, name = posixpath.split(full)
            hint = did_you_mean(name, self._entries(folder) if self._exists(folder) else (), "Correct the link.")
            return "link-broken", f"There is no file {path}.", hint
        anchors = self._anchors_of(full) if fragment else None
        return None if anchors is None else _anchor_fault(fragment, anchors, path)

    def _entries(self, folder: str) -> dict[str, os.DirEntry[str]]:
        if folder not in self._folders:
            try:
                entries = os.scandir(self.top / folder)
                self._folders[folder] = {entry.name: entry for entry in entries if entry.name != ".git"}
            except OSError:
                self._folders[folder] = {}
        return self._folders[folder]

    def _exists(self, path: str) -> bool:
        """By listing folders, so that letter case counts on every file system, as it does on GitHub."""
        if path in ("", "."):
            return True
        if path.count("/") > limits.NESTING:
            return False
        folder, name = posixpath.split(path)
        entry = self._entries(folder).get(name) if self._exists(folder) else None
        if entry is None or not entry.is_symlink():
            return entry is not None
        real = Path(os.path.realpath(entry.path))
        return real.is_relative_to(self.top) and ".git" not in real.relative_to(self.top).parts and real.exists()

    def _anchors_of(self, path: str) -> frozenset[str] | None:
        """None for a file that is not Markdown, whose fragments are its own affair. A folder shows its README."""
        if path not in self._anchors:
            if not is_markdown(path):
                readme = next((name for name in self._entries(path) if name.lower() == "readme.md"), None)
                inner = posixpath.normpath(posixpath.join(path, readme or ""))
                return self._anchors_of(inner) if readme and self._exists(inner) else None
            try:
                self._anchors[path] = Document(path, read_bytes(self.top / path, path)).anchors
            except InputError:
                return None
        return self._anchors[path]


def _anchor_fault(fragment: str, anchors: frozenset[str], where: str) -> tuple[str, str, str] | None:
    name = fragment.removeprefix("user-content-").partition(":~:")[0]
    if name in anchors or name.lower() in anchors or _ALWAYS_THERE.fullmatch(name):
        return None
    hint = did_you_mean(name.lower(), anchors, "Correct the link, or add the heading.")
    return "anchor-broken", f"{where} has no heading or id #{fragment}.", hint
