"""Imports point one way, through the layers that the manual lists."""

import ast
import re
from graphlib import TopologicalSorter

from support import CHECKOUT

SOURCE = CHECKOUT / "src"


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


MODULES = {
    ".".join(path.relative_to(SOURCE).with_suffix("").parts): set(imports(path))
    for path in SOURCE.rglob("*.py")
    if not path.name.startswith("__")
}


def test_no_module_imports_from_a_later_layer():
    rows = re.findall(r"^\| \w+ \| (`.*?) \|", (CHECKOUT / "docs/manual/architecture.md").read_text("utf-8"), re.M)
    layer = {name: index for index, row in enumerate(rows) for name in re.findall(r"`(\w+)`", row)}
    upward = [
        (module, other)
        for module, others in MODULES.items()
        for other in others & MODULES.keys()
        if layer[other.split(".")[1]] > layer[module.split(".")[1]]
    ]
    assert upward == []


def test_no_modules_import_each_other():
    order = TopologicalSorter({module: others & MODULES.keys() for module, others in MODULES.items()}).static_order()
    assert set(order) == set(MODULES)


def test_only_the_plugin_knows_mkdocs():
    knowing = [module for module, others in MODULES.items() if any(re.match(r"mkdocs\b", other) for other in others)]
    assert knowing == ["threadready.site.plugin"]
