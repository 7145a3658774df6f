"""The site as plain files, for an engine that runs no plugin."""

import json
import os
from html import escape
from pathlib import Path

from threadready.files import exclusive, inside, write_files
from threadready.findings import InputError, Place
from threadready.site.page import Host, Page
from threadready.site.settings import ProjectSettings
from threadready.site.site import Site
from threadready.workspace import Workspace

# Lists what the last export wrote, which the next may replace or remove. Anything else in the folder is left alone.
MANIFEST = ".threadready-site.json"
VERSION = 1


def export(workspace: Workspace, out: Path) -> Site:
    settings = ProjectSettings(workspace.root)
    docs_dir = inside(workspace.root, settings.text("docs_dir", "docs"), Place("mkdocs.yml"))
    if out.is_relative_to(docs_dir) or docs_dir.is_relative_to(out):
        raise InputError.at(
            Place(str(out)), "This folder overlaps the project's documents.", "Name another with --out."
        )
    found = _project_files(docs_dir, workspace.root)
    sources = {name: path for name, path in found.items() if not settings.excludes(name)}
    url = settings.text("site_url")
    host = Host(
        name=settings.text("site_name", workspace.root.name),
        docs_dir=docs_dir,
        files=frozenset(sources),
        withheld=frozenset(found.keys() - sources.keys()),
        site_url=url and f"{url.rstrip('/')}/",
        directory_urls=settings.text("use_directory_urls").lower() != "false",
        links_from_source=True,
        comments_to=settings.comments_to,
    )
    site = Site(workspace.root, host, workspace.implementation)
    site.refresh()
    overrides = settings.overrides
    folder = inside(workspace.root, overrides, Place("mkdocs.yml")) if overrides else None
    templates = _project_files(folder, workspace.root) if folder else {}
    private = site.private_among([*sources.values(), *templates.values()])
    files = {name: path for name, path in sources.items() if path not in private} | site.files
    files |= {path: _markdown(page) for path, page in site.pages.items()}
    contents = {f"docs/{name}": data.read_bytes() if isinstance(data, Path) else data for name, data in files.items()}
    contents |= {f"{overrides}/{name}": path.read_bytes() for name, path in templates.items() if path not in private}
    own_pages = [name for name in sources if name.endswith(".md") and name not in site.pages]
    _replace(out, contents | {"mkdocs.yml": settings.exported(site.plan.index, own_pages).encode()})
    return site


def _project_files(docs_dir: Path, root: Path) -> dict[str, Path]:
    found = (Path(folder, name) for folder, _, names in os.walk(docs_dir) for name in names)
    files = {path.relative_to(docs_dir).as_posix(): path.resolve() for path in found}
    kept = {name: path for name, path in files.items() if path.is_relative_to(root) and path.is_file()}
    return {name: path for name, path in kept.items() if "/." not in f"/{name}/{path.relative_to(root).as_posix()}"}


def _markdown(page: Page) -> bytes:
    """One block of HTML on one line, so that no Markdown extension finds a fence or a directive in it."""
    front_matter = (
        f"title: {json.dumps(escape(page.title, quote=False), ensure_ascii=False)}\nhide: [navigation, toc]\n"
    )
    front_matter += "" if page.entries else "search: {exclude: true}\n"
    html = page.html.strip().replace("\r", "").replace("\n", "&#10;")
    return f"---\n{front_matter}---\n\n{html}\n".encode()


def _replace(out: Path, contents: dict[str, bytes]) -> None:
    with exclusive(out):
        earlier = _written_earlier(out)
        if taken := next((name for name in contents if name not in earlier and (out / name).exists()), None):
            message = "This file is not from an earlier export, and would be overwritten."
            raise InputError.at(Place(str(out / taken)), message, "Name a new folder with --out.")
        manifest = json.dumps({"version": VERSION, "files": sorted(contents)}).encode()
        write_files({inside(out, name): data for name, data in {MANIFEST: manifest, **contents}.items()})
        for name in earlier - contents.keys():
            inside(out, name, Place(MANIFEST)).unlink(missing_ok=True)


def _written_earlier(out: Path) -> set[str]:
    try:
        manifest = json.loads((out / MANIFEST).read_bytes())
        return set(map(str, manifest["files"])) if manifest["version"] <= VERSION else set()
    except (OSError, ValueError, LookupError, TypeError):
        return set()
