"""What the site hands to an engine, and what it needs to know of the project around it."""

import posixpath
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from threadready.site.search import Entry

ASSETS = "assets/threadready"


class Page(NamedTuple):
    """`path` names a Markdown file in the engine's docs folder, and `html` is what goes inside the theme's frame."""

    path: str
    title: str
    html: str
    entries: list[Entry]


@dataclass(frozen=True)
class Host:
    """The project's site. `files` are those in its docs folder that it publishes, and `withheld` the others.

    Zensical reads a page's links from where its source lies (`links_from_source`), and a browser from its address.
    A preview is served to the author alone.
    """

    name: str
    docs_dir: Path
    files: frozenset[str] = frozenset()
    withheld: frozenset[str] = frozenset()
    site_url: str = ""
    directory_urls: bool = True
    links_from_source: bool = False
    comments_to: str = ""
    is_preview: bool = False

    @property
    def has_home(self) -> bool:
        return not self.files.isdisjoint(("index.md", "README.md"))

    def url(self, path: str) -> str:
        """The address of a page or file, from the site's root."""
        return _url(path, self.directory_urls)

    def href(self, origin: str, target: str) -> str:
        """The link to `target` on the page `origin`."""
        depth = (origin if self.links_from_source else self.url(origin)).count("/")
        return "../" * depth + self.url(target) or "./"

    def free(self, path: str) -> str:
        """`path`, or a name like it where the project's own page or file has its address."""
        while True:
            stem, suffix = posixpath.splitext(path)
            stem = stem.removesuffix("/index")
            rivals = (f"{stem}.md", f"{stem}/index.md", f"{stem}/README.md") if suffix == ".md" else (path,)
            if self.files.isdisjoint(rivals):
                return path
            path = f"{stem}-review{'/index' * (suffix == '.md')}{suffix}"


@cache
def _url(path: str, directory_urls: bool) -> str:
    stem, suffix = posixpath.splitext(path)
    if suffix != ".md":
        return quote(path)
    folder, name = posixpath.split(stem)
    if name in ("index", "README"):
        return quote(posixpath.join(folder, "" if directory_urls else "index.html"))
    return quote(f"{stem}/" if directory_urls else f"{stem}.html")
