"""Telling the proposals' own files from an implementation that lies in the same repository."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from threadready.files import digest, read_inside
from threadready.findings import InputError
from threadready.load.yamlfile import YamlFile
from threadready.load.yamlnodes import plain
from threadready.markdown import is_markdown
from threadready.markdown.document import Document
from threadready.patterns import clean_path, glob_matches, literal_prefix
from threadready.rules.links import linked_files

_OWN_FILE = re.compile(r"(?:checklist|register)/[^/]*\.(?:ya?ml|lock)|.*\.chart\.svg")
_PICTURE_SUFFIXES = (".svg", ".png", ".jpg", ".jpeg", ".gif", ".webp")
_NAMING_KEYS = (("design",), ("companions",), ("register",), ("announce", "template"))


class Paperwork:
    """Of all the workspace's proposals, or committing one's evidence would make another's stale.

    A file that cannot be read names nothing, and is reported elsewhere.
    """

    def __init__(self, root: Path, checklists: Iterable[str]) -> None:
        self.root = root
        self.named = {clean_path(path) for checklist in checklists for path in self._named_by(checklist)}
        self.globs = [(prefix, path) for path in self.named if (prefix := literal_prefix(path)) != path]

    def _named_by(self, checklist: str) -> Iterator[str]:
        with suppress(InputError):
            file = YamlFile(checklist, read_inside(self.root, checklist))
            evidence = plain(file.node("evidence"))
            of_evidence = [("evidence", name) for name in evidence] if isinstance(evidence, dict) else []
            for keys in (*_NAMING_KEYS, *of_evidence):
                yield from file.strings(*keys).values()

    @cached_property
    def _pictures(self) -> set[str]:
        pictures: set[str] = set()
        for path in (path for path in self.named if is_markdown(path)):
            with suppress(InputError):
                pictures.update(linked_files(Document(path, read_inside(self.root, path)), pictures=True))
        return pictures

    @cached_property
    def stamp(self) -> str:
        """Changes when the answer for any file does."""
        return digest(repr(sorted(self.named | self._pictures)))

    def __contains__(self, path: str) -> bool:
        return bool(
            path in self.named
            or _OWN_FILE.fullmatch(path)
            or any(path[: slash.start()] in self.named for slash in re.finditer("/", path))
            or any(path.startswith(prefix) and glob_matches(glob, path) for prefix, glob in self.globs)
            or (path.lower().endswith(_PICTURE_SUFFIXES) and path in self._pictures)
        )
