"""The proposed API, read from the pinned sources by mkdocstrings' Python handler. Nothing in them is imported."""

import logging
import re
from collections import Counter
from importlib.metadata import version
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Any

from markupsafe import Markup

from threadready.cache import remembered
from threadready.markdown.document import Document
from threadready.markdown.outline import Heading
from threadready.patterns import clean_path
from threadready.repository.tree import NothingToJudgeError, Tree
from threadready.site.design import contents
from threadready.site.markup import Nowhere, to_html
from threadready.site.sanitize import sanitize
from threadready.site.view import View

_OPTIONS = {
    "show_root_heading": True,
    "show_source": False,
    "show_if_no_docstring": True,
    "merge_init_into_class": True,
    "show_root_members_full_path": False,
    "show_signature_annotations": True,
    "members_order": "source",
    "docstring_section_style": "list",
    "filters": "public",
}
_TOP_HEADING = re.compile(r'<h([23]) id="([^"]+)"')


def api_values(view: View) -> dict[str, Any]:
    tree, html, faults = view.report.observation.tree, "", []
    for path in view.proposal.checklist.api:
        try:
            html += _api_html(tree, clean_path(path)) if tree else ""
        except NothingToJudgeError as nothing:
            faults.append(nothing)
    names = ((int(level), name) for level, name in _TOP_HEADING.findall(html))
    headings = [Heading(level, name.rpartition(".")[2], name, 0, 0) for level, name in names]
    return {"text": Markup(html), "faults": faults, "contents": contents(headings, Counter())}


def _api_html(tree: Tree, path: str) -> str:
    """`path` is a package's folder or a module's file."""
    target = PurePosixPath(path)
    top = target.parent
    while top.name and tree.has(f"{top}/__init__.py"):
        top = top.parent
    names = [name for name in tree.files([path], key="api") if name.endswith(".py")]
    if not names or not target.name:
        raise NothingToJudgeError(f"{path} is no Python package or module.", "Name one under `api`.", "api")
    names += [f"{folder}/__init__.py" for folder in target.parents if top in folder.parents]
    sources = {PurePosixPath(name).relative_to(top): tree.read(name) for name in names}
    module = ".".join(target.relative_to(top).with_suffix("").parts)
    key = repr((Path(__file__).read_bytes(), version("threadready"), version("mkdocstrings-python"), module, sources))
    return remembered("api", key, lambda: _render(module, sources))


def _render(module: str, sources: dict[PurePosixPath, bytes]) -> str:
    from mkdocstrings_handlers.python import PythonConfig, PythonHandler

    settings: dict[str, Any] = {"theme": "material", "custom_templates": None, "mdx": [], "mdx_config": {}}
    handler = PythonHandler(PythonConfig(), Path(), **settings)
    handler.env.filters["highlight"] = lambda code, *_, inline=False, **__: Markup(
        "<code>{}</code>" if inline else "<pre><code>{}</code></pre>"
    ).format((code.unescape() if isinstance(code, Markup) else code).strip())
    handler.update_env(None)
    handler.env.optimized = False
    handler.env.filters["convert_markdown"] = lambda text, *_, **__: Markup(
        to_html(Document(module, text.encode(errors="replace")), Nowhere())
    )
    handler.env.filters["heading"] = lambda words, level, *, id, **_: Markup('<h{0} id="{1}">{2}</h{0}>').format(
        min(level, 6), id, words
    )
    # Remarks on the implementation's docstrings are not faults of this site, and would fail a strict build.
    logging.disable(logging.WARNING)
    try:
        loaded = _load(module, sources)
        # A package that lists its exports would show each of them twice.
        html = handler.render(loaded, handler.get_options(_OPTIONS | {"show_submodules": not loaded.exports}))
    finally:
        logging.disable(logging.NOTSET)
    return sanitize(html, Nowhere().link, Nowhere().image)


def _load(module: str, sources: dict[PurePosixPath, bytes]) -> Any:
    from griffe import GriffeError, GriffeLoader

    with TemporaryDirectory() as folder:
        for name, data in sources.items():
            if ".." not in name.parts:
                Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
                Path(folder, name).write_bytes(data)
        loader = GriffeLoader(search_paths=[folder], docstring_parser="auto", allow_inspection=False)
        try:
            loaded = loader.load(module, try_relative_path=False)
        except (GriffeError, ImportError, KeyError):
            raise NothingToJudgeError(
                f"{module} cannot be read as Python.", "Pin a commit where it can.", "api"
            ) from None
        loader.resolve_aliases(external=False)
        return loaded
