"""Where each page lies, settled before any is made, so that proposals can be rendered apart and link to each other."""

import posixpath
import re
from codecs import BOM_UTF8
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from threadready.files import read_inside
from threadready.findings import InputError
from threadready.load.yamlfile import YamlFile
from threadready.patterns import clean_path
from threadready.site.page import Host

_NAMING_LINE = re.compile(rb"(?im)^\s*(?:design|companions|register)\s*:.*")


class Named(NamedTuple):
    """The files that a checklist names, the design document first."""

    documents: tuple[str, ...] = ()
    register: tuple[str, ...] = ()


def read_named(root: Path, checklist: str) -> Named:
    """Where the checklist is not YAML, each line that names a file is read by itself."""
    data = read_inside(root, checklist)
    try:
        return _named_in(YamlFile(checklist, data))
    except InputError:
        lines = []
        for line in _NAMING_LINE.findall(data.removeprefix(BOM_UTF8)):
            with suppress(InputError):
                lines.append(_named_in(YamlFile(checklist, line)))
        return Named(*(sum(paths, ()) for paths in zip(*lines, strict=True)))


def _named_in(file: YamlFile) -> Named:
    def paths(key: str) -> tuple[str, ...]:
        named = (clean_path(path.strip()) for path in file.strings(key).values())
        return tuple(path for path in named if path and path.partition("/")[0] != ".." and "\0" not in path)

    return Named(paths("design") + paths("companions"), paths("register"))


class Plan:
    """A document in the project's docs folder keeps its address. All else lies under proposals/<id>/.

    A proposal is left out where the project withholds one of its documents.
    """

    def __init__(self, root: Path, host: Host, named: Mapping[str, Named]) -> None:
        self.root, self.host = root, host
        self.index = host.free("proposals/index.md") if host.has_home else "index.md"
        self.homes: dict[str, str] = {}
        self.documents: dict[str, dict[str, str]] = {}
        self.first_pages: dict[str, str] = {}
        for proposal_id, files in named.items():
            if not host.withheld.isdisjoint(map(self._in_docs, files.documents)):
                continue
            pages = self.documents[proposal_id] = {}
            for number, path in enumerate(dict.fromkeys(files.documents)):
                own = self.project_file(path) if path not in self.first_pages and path.endswith(".md") else None
                stem = posixpath.splitext(posixpath.basename(path))[0]
                pages[path] = own or self.page(proposal_id, f"{number}-{stem}" if number else "")
                self.first_pages.setdefault(path, pages[path])
            self.homes[proposal_id] = next(iter(pages.values()), None) or self.page(proposal_id)

    def page(self, proposal_id: str, name: str = "") -> str:
        return self.host.free(posixpath.join("proposals", proposal_id, name, "index.md"))

    def project_file(self, path: str) -> str | None:
        """The name in the docs folder of a file of the workspace, if the project's site has it."""
        return name if (name := self._in_docs(path)) in self.host.files else None

    def _in_docs(self, path: str) -> str:
        return posixpath.relpath(f"{self.root.as_posix()}/{path}", self.host.docs_dir.as_posix())
