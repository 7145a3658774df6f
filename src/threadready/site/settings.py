"""The engine's settings file: a new workspace's, and a project's own as the plain-file site needs it."""

import json
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import Any

import yaml
from pathspec import GitIgnoreSpec
from yaml import MappingNode, Node, ScalarNode, SequenceNode
from yaml.representer import SafeRepresenter

from threadready.files import decode, read_bytes
from threadready.findings import InputError, Place
from threadready.load.yamlnodes import compose, plain

_STARTER = """\
theme:
  name: material
  font: false
  features: [navigation.tabs, content.code.copy]
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      primary: white
      toggle: {icon: material/weather-night, name: Switch to dark}
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      primary: black
      toggle: {icon: material/weather-sunny, name: Switch to light}
plugins: [search, threadready]
"""


def starter(site_name: str) -> str:
    """The mkdocs.yml of a new workspace. MkDocs also needs a `docs` folder beside it, which may be empty."""
    return f"site_name: {json.dumps(site_name, ensure_ascii=False)}\n{_STARTER}"


def with_index(nav: list[Any] | None, index: str) -> list[Any] | None:
    """A written navigation gains one entry, unless it already leads to the index of proposals."""
    if nav is None or json.dumps(index) in json.dumps(nav):
        return nav
    return [{"Proposals": index}, *nav] if index == "index.md" else [*nav, {"Proposals": index}]


class ProjectSettings:
    """Kept as YAML nodes, so that tags such as `!ENV` and `!!python/name` pass through and are never run."""

    def __init__(self, root: Path) -> None:
        path = next((root / name for name in ("mkdocs.yml", "mkdocs.yaml") if (root / name).exists()), None)
        text = decode(read_bytes(path, path.name), path.name) if path else starter(root.name)
        node = compose(text, "mkdocs.yml")
        if not isinstance(node, MappingNode):
            raise InputError.at(Place("mkdocs.yml"), "This file holds no settings.", "Start it with `site_name:`.")
        self.nodes: dict[str, Node] = {str(key.value): value for key, value in node.value}

    def text(self, key: str, default: str = "") -> str:
        value = plain(self.nodes.get(key))
        return value if isinstance(value, str) else default

    def excludes(self, name: str) -> bool:
        """Whether the project keeps this file of its docs folder off its site."""
        return self._excluded.match_file(name)

    @cached_property
    def _excluded(self) -> GitIgnoreSpec:
        return GitIgnoreSpec.from_lines(f"{self.text('exclude_docs')}\n{self.text('draft_docs')}".splitlines())

    @property
    def overrides(self) -> str:
        """The folder of the project's own templates."""
        theme = plain(self.nodes.get("theme"))
        return str(theme.get("custom_dir") or "") if isinstance(theme, dict) else ""

    @property
    def comments_to(self) -> str:
        plugins = plain(self.nodes.get("plugins"))
        named = [plugins] if isinstance(plugins, dict) else plugins or []
        ours = next(
            (entry["threadready"] for entry in named if isinstance(entry, dict) and "threadready" in entry), None
        )
        return str(ours.get("comments_to") or "") if isinstance(ours, dict) else ""

    def exported(self, index: str, pages: list[str]) -> str:
        """Without the plugin, whose pages are now files, and without hooks, which stay behind."""
        nodes = {key: node for key, node in self.nodes.items() if key not in ("docs_dir", "site_dir", "hooks", "watch")}
        if isinstance(plugins := nodes.get("plugins"), MappingNode | SequenceNode):
            plugins.value = [entry for entry in plugins.value if _name(entry) != "threadready"]
        nav = with_index(plain(nodes.get("nav")) or _navigation(pages), index)
        nodes["nav"] = SafeRepresenter().represent_data(nav)
        pairs = [(ScalarNode("tag:yaml.org,2002:str", key), node) for key, node in nodes.items()]
        return str(yaml.serialize(MappingNode("tag:yaml.org,2002:map", pairs), allow_unicode=True))


def _name(plugin: Node | tuple[Node, Node]) -> object:
    named = plain(plugin[0] if isinstance(plugin, tuple) else plugin)
    return next(iter(named), None) if isinstance(named, dict) else named


def _navigation(pages: list[str]) -> list[Any]:
    """The project's own pages by folder. Left to the engine, it would repeat every page of ours on each."""
    nav: list[Any] = sorted((page for page in pages if "/" not in page), key=lambda page: (page != "index.md", page))
    for folder, inside in groupby(sorted(page for page in pages if "/" in page), lambda page: page.partition("/")[0]):
        nav.append({folder.capitalize(): sorted(inside, key=lambda page: (page != f"{folder}/index.md", page))})
    return nav
