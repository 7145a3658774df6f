"""Relative links, images and anchors resolve, as they would on GitHub."""

import os
import posixpath
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Self
from urllib.parse import unquote

from threadready.files import read_bytes
from threadready.findings import Finding, InputError, did_you_mean, error
from threadready.load.papers import Papers
from threadready.markdown.document import Document
from threadready.patterns import clean_path, glob_matches
from threadready.repository.objects import work_tree_above

MARKDOWN_SUFFIXES = (".md", ".markdown")
_EXTERNAL = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]*:|//")
# From /owner/repo/blob/main/, climbing past the top reaches other branches, the issues, and other repositories.
_FORGE_PAGE = re.compile(r"(?:\.\./){2}(?:issues|pulls?|wiki|releases|tags|commits?|actions|discussions|tree|blob)\b")
_ALWAYS_THERE = re.compile(r"(?:top|readme|L\d+(?:-L\d+)?)?", re.I)


def target_of(url: str, document_path: str) -> tuple[str, str] | None:
    """The path that a link names, from the folder that the document's own path starts in, and its fragment."""
    if _EXTERNAL.match(url):
        return None
    address, _, fragment = url.strip().partition("#")
    path = unquote(address.partition("?")[0])
    joined = posixpath.join(posixpath.dirname(document_path), path) if path else document_path
    return posixpath.normpath(joined), unquote(fragment)


class LinkChecker:
    """Links may reach anywhere in the repository that holds `root`, and nowhere outside it."""

    def __init__(
        self, root: Path, is_pending: Callable[[str], bool] = lambda path: False, top: Path | None = None
    ) -> None:
        self.top = top or work_tree_above(root) or root
        self.prefix = root.relative_to(self.top).as_posix()
        self.is_pending = is_pending
        self.anchors: dict[str, frozenset[str]] = {}
        self.anchor_home: dict[str, str] = {}
        self._folders: dict[str, dict[str, os.DirEntry[str]]] = {}

    @classmethod
    def for_proposal(cls, papers: Papers) -> Self:
        globs = [glob for globs in papers.evidence.values() for glob in globs]
        checker = cls(papers.root, lambda path: any(glob_matches(glob, path) for glob in globs))
        for document in papers.documents:
            checker.anchors[checker.from_top(document.path)] = document.anchors
        if papers.register:
            checker.anchor_home[papers.register.path] = papers.design.path
        return checker

    def from_top(self, path: str) -> str:
        return clean_path(path) if path.startswith("/") else posixpath.normpath(posixpath.join(self.prefix, path))

    def pictures(self, document: Document) -> list[str]:
        """The files under `root` that a document shows."""
        targets = (target_of(link.url, document.path) for link in document.outline.links if link.is_image)
        return [target[0] for target in targets if target and not target[0].startswith(("..", "/"))]

    def check(self, document: Document) -> Iterator[Finding]:
        for link in document.outline.links:
            if fault := self.fault(link.url, document.path, document.anchors):
                yield error(fault[0], document.place(link.start), *fault[1:])

    def fault(self, url: str, source: str, own_anchors: frozenset[str]) -> tuple[str, str, str] | None:
        """The rule, cause and next step for a link that does not resolve."""
        if not (target := target_of(url, source)):
            return None
        path, fragment = target
        if path == source and source not in self.anchor_home:
            return _anchor_fault(fragment, own_anchors, "This document")
        path = self.anchor_home.get(path, path) if path == source else path
        full = self.from_top(path)
        if full.startswith("../") or full == "..":
            if _FORGE_PAGE.match(full):
                return None
            return "link-outside", f"{url} leads out of the repository.", "Correct the path, or use a full URL."
        if not self._exists(full):
            if self.is_pending(path):
                return None
            folder, name = posixpath.split(full)
            hint = did_you_mean(name, list(self._entries(folder))[:200]) if self._exists(folder) else ""
            return "link-broken", f"There is no file {path}.", hint if hint.startswith("Did") else "Correct the link."
        anchors = self._anchors_of(full) if fragment else None
        return None if anchors is None else _anchor_fault(fragment, anchors, path)

    def _entries(self, folder: str) -> dict[str, os.DirEntry[str]]:
        if folder not in self._folders:
            try:
                self._folders[folder] = {entry.name: entry for entry in os.scandir(self.top / folder)}
            except OSError:
                self._folders[folder] = {}
        return self._folders[folder]

    def _exists(self, path: str) -> bool:
        """By listing folders, so that letter case counts on every file system, as it does on GitHub."""
        if path in ("", "."):
            return True
        folder, name = posixpath.split(path)
        entry = self._entries(folder).get(name) if self._exists(folder) else None
        if entry is None or not entry.is_symlink():
            return entry is not None
        real = Path(os.path.realpath(entry.path))
        return real.is_relative_to(self.top) and real.exists()

    def _anchors_of(self, path: str) -> frozenset[str] | None:
        """None for a file that is not Markdown, whose fragments are its own affair. A folder shows its README."""
        if path not in self.anchors:
            if not path.lower().endswith(MARKDOWN_SUFFIXES):
                readme = next((name for name in self._entries(path) if name.lower() == "readme.md"), None)
                inner = posixpath.normpath(posixpath.join(path, readme or ""))
                return self._anchors_of(inner) if readme and self._exists(inner) else None
            try:
                self.anchors[path] = Document(path, read_bytes(self.top / path, path)).anchors
            except InputError:
                return None
        return self.anchors[path]


def _anchor_fault(fragment: str, anchors: frozenset[str], where: str) -> tuple[str, str, str] | None:
    name = fragment.removeprefix("user-content-").partition(":~:")[0]
    if name in anchors or name.lower() in anchors or _ALWAYS_THERE.fullmatch(name):
        return None
    hint = did_you_mean(name.lower(), anchors)
    hint = hint if hint.startswith("Did") else "Correct the link, or add the heading."
    return "anchor-broken", f"{where} has no heading or id #{fragment}.", hint
