"""The MkDocs plugin: the only module that knows an engine.

MkDocs spends most of a large build on its theme's template. So the theme renders a frame with two marks in it, and
pages are poured into frames: their own where the project's navigation or links may name them, else one shared by all
pages of that depth. Under `serve`, an edit pours only the pages that it changed.
"""

import gc
import re
import threading
from collections.abc import Callable
from html import escape, unescape
from pathlib import Path
from shutil import rmtree
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

import msgspec
from mkdocs.config import config_options
from mkdocs.config.base import Config
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.plugins import BasePlugin, event_priority, get_plugin_logger
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.pages import Page as EnginePage
from mkdocs.utils import get_build_date, write_file

from threadready.findings import InputError
from threadready.site import watch
from threadready.site.page import Host, Page
from threadready.site.settings import with_index
from threadready.site.site import Site

if TYPE_CHECKING:
    from mkdocs.livereload import LiveReloadServer

log = get_plugin_logger("threadready")

_CONTENT, _TITLE, _FRAME = "<h1>threadready-content</h1>", "threadready-title", "threadready-frame"
# Material's web fonts, and the mark by which it asks a forge for stars and forks.
_OTHER_HOSTS = re.compile(r'<link [^>]*https://fonts\.g[^>]*>| data-md-component="source"')


class Settings(Config):  # type: ignore[no-untyped-call]
    workspace = config_options.Type(str, default=".")
    implementation = config_options.Optional(config_options.Type(str))
    comments_to = config_options.Type(str, default="")


class ThreadreadyPlugin(BasePlugin[Settings]):  # type: ignore[no-untyped-call]
    def __init__(self) -> None:
        self.site: Site
        self.made_for: object = None
        self.is_serving = self.is_dirty = False
        self.stop = threading.Event()

    def on_startup(self, *, command: str, dirty: bool) -> None:
        """Having this hook also keeps the plugin, and so the site, from one build to the next."""
        self.is_serving, self.is_dirty = command == "serve", dirty
        # What is loaded by now lives to the end, so neither collections nor forked workers need touch it.
        gc.freeze()

    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> Files:
        self.engine = config
        self.project_stamps = self._project_snapshot() if self.is_serving else {}
        self._refresh(self._host(files))
        self._withhold(files)
        self.frames: dict[str, str] = {}
        self.poured: dict[str, Page] = {}
        self.written: dict[str, bytes | Path] = {}
        self.own = {path for path in self.site.pages if path in self.site.host.files}
        for file in (files.src_uris[path] for path in self.own):
            # The index leads to them. Only a navigation that the project leaves to MkDocs goes on listing them.
            if config.nav or not self.site.host.has_home:
                file.inclusion = InclusionLevel.NOT_IN_NAV
            # A dirty build would skip a page whose source is unchanged, though its verdict may not be.
            if self.is_dirty:
                file.content_string = ""
        files.append(File.generated(config, self.site.plan.index, content=""))
        self.own.add(self.site.plan.index)
        self.shared = {self._frame_of(path) for path in self.site.pages} - self.own
        for path in sorted(self.shared):
            files.append(File.generated(config, path, content="", inclusion=InclusionLevel.NOT_IN_NAV))
        config.nav = with_index(config.nav, self.site.plan.index)
        return files

    def _withhold(self, files: Files) -> None:
        """MkDocs would publish a register, and whatever a symbolic link leads to."""
        docs, site = self.engine.docs_dir, self.site
        theirs = (file for file in files if file.src_dir == docs and file.src_uri not in site.pages)
        real = {
            file: Path(docs, file.src_uri).resolve() for file in theirs if file.inclusion != InclusionLevel.EXCLUDED
        }
        private = site.private_among(real.values())
        bounds = (site.top, site.host.docs_dir, Path(self.engine.config_file_path or ".").resolve().parent)
        for file, path in real.items():
            if is_outside := not any(map(path.is_relative_to, bounds)):
                self._warn(f"{file.src_uri} is left out: it is a link to a file outside the repository. Copy that in.")
            if is_outside or path in private:
                file.inclusion = InclusionLevel.EXCLUDED

    def _host(self, files: Files) -> Host:
        config, least = self.engine, InclusionLevel.DRAFT if self.is_serving else InclusionLevel.NOT_IN_NAV
        shown = {file.src_uri: file.inclusion.value >= least.value for file in files if file.src_dir == config.docs_dir}
        return Host(
            name=config.site_name,
            docs_dir=Path(config.docs_dir).resolve(),
            files=frozenset(name for name in shown if shown[name]),
            withheld=frozenset(name for name in shown if not shown[name]),
            site_url=config.site_url or "",
            directory_urls=config.use_directory_urls,
            comments_to=self.config.comments_to,
            is_preview=self.is_serving,
        )

    def _refresh(self, host: Host) -> None:
        folder, other = Path(self.engine.config_file_path or ".").parent, self.config.implementation
        made_for = ((folder / self.config.workspace).resolve(), host, folder / other if other else None)
        try:
            if made_for != self.made_for:
                self.site, self.made_for = Site(*made_for), made_for
            self.site.refresh()
        except InputError as failure:
            raise PluginError(str(failure)) from None
        self._report()

    def _report(self) -> None:
        for finding in self.site.unreadable:
            self._warn(f"{finding.place}: {finding.message} {finding.hint}")

    def _warn(self, message: str) -> None:
        # A warning would stop a strict server, whose page is where the author looks for the error.
        (log.info if self.is_serving else log.warning)(message)

    def _frame_of(self, path: str) -> str:
        return path if path in self.own else f"{_FRAME}/" * self.site.host.url(path).count("/") + "index.md"

    def _is_ours(self, page: EnginePage) -> bool:
        return page.file.src_uri in self.own or page.file.src_uri in self.shared

    def on_page_read_source(self, /, *, page: EnginePage, config: MkDocsConfig) -> str | None:
        return "" if self._is_ours(page) else None

    @event_priority(-100)
    def on_page_content(self, html: str, /, *, page: EnginePage, config: MkDocsConfig, files: Files) -> str:
        if not self._is_ours(page):
            return html
        ours = self.site.pages.get(page.file.src_uri)
        in_nav = ours and ours.path != self.site.plan.index and (page.previous_page or page.next_page)
        page.meta["title"] = escape(ours.title) if ours else _TITLE
        page.meta["hide"] = ["toc"] if in_nav else ["toc", "navigation"]
        page.present_anchor_ids = set(map(unescape, re.findall(r' (?:id|name)="([^"]*)"', ours.html if ours else "")))
        return _CONTENT

    @event_priority(-100)
    def on_post_page(self, output: str, /, *, page: EnginePage, config: MkDocsConfig) -> str:
        if self._is_ours(page):
            self.frames[page.file.src_uri] = _OTHER_HOSTS.sub("", output)
        return output

    def on_template_context(self, context: Any, /, *, template_name: str, config: MkDocsConfig) -> Any:
        if template_name == "sitemap.xml":
            urls = (self.site.host.url(path) for path in self.site.pages if path not in self.own)
            base, date = config.site_url, get_build_date()
            pages = [SimpleNamespace(canonical_url=base + url, update_date=date) for url in urls if base]
            theirs = [file for file in context["pages"] if file.src_uri not in self.shared]
            context["pages"] = theirs + [SimpleNamespace(page=page) for page in pages]
        return context

    # After the search plugin has written its index, and before the offline plugin reads it.
    @event_priority(-50)
    def on_post_build(self, *, config: MkDocsConfig) -> None:
        rmtree(Path(config.site_dir, _FRAME), ignore_errors=True)
        self.index_path = Path(config.site_dir, "search", "search_index.json")
        self.index = msgspec.json.decode(self.index_path.read_bytes()) if self.index_path.exists() else None
        if self.index:
            ours = {self.site.host.url(path) for path in self.frames}
            self.index["docs"] = [entry for entry in self.index["docs"] if entry["location"].split("#")[0] not in ours]
        self._pour()

    def _pour(self) -> None:
        site, folder = self.site, self.engine.site_dir
        for path, page in site.pages.items():
            if self.poured.get(path) is not page:
                url, frame = site.host.url(path), self.frames[self._frame_of(path)]
                frame = frame.replace(site.host.url(self._frame_of(path)), url) if path not in self.own else frame
                html = frame.replace(_TITLE, escape(page.title)).replace(_CONTENT, page.html)
                write_file(html.encode(errors="xmlcharrefreplace"), self._file_of(path))
        for path in self.poured.keys() - site.pages.keys():
            Path(self._file_of(path)).unlink(missing_ok=True)
        for path, content in site.files.items():
            if self.written.get(path) is not content:
                write_file(content.read_bytes() if isinstance(content, Path) else content, f"{folder}/{path}")
        self.poured, self.written = site.pages, site.files
        if self.index:
            entries = [entry for page in site.pages.values() for entry in page.entries]
            self.index_path.write_bytes(msgspec.json.encode({**self.index, "docs": entries + self.index["docs"]}))

    def _file_of(self, path: str) -> str:
        url = self.site.host.url(path)
        return f"{self.engine.site_dir}/{unquote(url)}{'index.html' * (not url.endswith('.html'))}"

    def _project_snapshot(self) -> watch.Snapshot:
        return watch.snapshot([self.engine.docs_dir, self.engine.config_file_path, *self.engine.watch])

    def on_serve(self, server: "LiveReloadServer", /, *, config: MkDocsConfig, builder: Callable[[], None]) -> None:
        building = threading.Lock()
        asked = threading.Event()

        def look() -> None:
            with building:
                if not asked.is_set() and (self.site.is_stale() or self._project_snapshot() != self.project_stamps):
                    asked.set()
                    # MkDocs has no public way to ask for a rebuild, and its own watcher looks only twice a second.
                    with server._rebuild_cond:
                        server._want_rebuild = True
                        server._rebuild_cond.notify_all()

        def rebuild() -> None:
            with building:
                stamps, is_ours = self._project_snapshot(), asked.is_set()
                changed, self.project_stamps = watch.differences(self.project_stamps, stamps), stamps
                asked.clear()
                if not (is_ours and self._pour_edit(changed)):
                    builder()

        server.unwatch(config.docs_dir)
        server.builder, server.build_delay = rebuild, 0.03
        watch.poll(look, self.stop)

    def _pour_edit(self, changed: set[str]) -> bool:
        """False where the edit reaches beyond the content of our pages, so that MkDocs must build."""
        sources = {str(Path(self.engine.docs_dir, path)) for path in self.own & self.site.host.files}
        if not all(path in sources and Path(path).exists() for path in changed) or not self.poured:
            return False
        self.site.refresh()
        pages = self.site.pages
        if any(
            path in self.site.host.files or self._frame_of(path) not in self.frames
            for path in pages.keys() - self.poured
        ):
            return False
        if any(path not in pages or pages[path].title != self.poured[path].title for path in self.own):
            return False
        self._report()
        self._pour()
        return True

    def on_shutdown(self) -> None:
        self.stop.set()
