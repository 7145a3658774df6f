"""Checks worth proposing: a document's claims that can be matched with something in the implementation."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress

from threadready.adopt.draft import Settings
from threadready.findings import InputError
from threadready.kinds.restates import Restates
from threadready.load.keyed import value_at
from threadready.markdown.document import Document, Section
from threadready.repository.tree import NothingToJudgeError, Tree

_MANIFESTS = (
    "pyproject.toml#project.version",
    "pyproject.toml#tool.poetry.version",
    "Cargo.toml#package.version",
    "Cargo.toml#workspace.package.version",
    "package.json#version",
    "Chart.yaml#version",
)
_VERSION_LINES = (
    ("gradle.properties", r"^version\s*=\s*(\d\S*)"),
    # A project's own version is the least indented one.
    *(("pom.xml", rf"^{indent}<version>(\d[^<]*)</version>") for indent in (" {2}", r"\t", " {4}")),
    ("setup.cfg", r"^version\s*=\s*(\d\S*)"),
    ("VERSION", r"^v?(\d\S*)"),
)
_STATED = r"(\d+\.\d+\S*)"
_DESCRIBES = re.compile(r"(?im)^\W*((?:describes|applies to|implementation version|code version)[*_]*:)")

_CONSTITUTION = re.compile(r"(?:^|/)(?:constitution|invariants|principles)\.md$|^openspec/project\.md$", re.I)
_NOT_THE_PROJECTS = re.compile(r"(?:^|/)(?:templates?|tests?|examples?|vendor|node_modules|third_party)/")
_RULES = re.compile(r"invariant|principle|guarantee|constitution|\brules\b|tenet|non-negotiable", re.I)
# Sections that restate a constitution score about 0.65, and others on the same subject up to 0.3.
_SHARED_WORDS, _NAMED_AS_RULES = 0.4, 0.1


def version_source(tree: Tree) -> tuple[Settings, str] | None:
    """Where the implementation keeps its version, as the settings of a `value` check, and that version."""
    for source in _MANIFESTS:
        path, _, key = source.partition("#")
        with suppress(InputError, NothingToJudgeError):
            return {"source": source}, value_at(tree.read(path), path, key)
    for path, pattern in _VERSION_LINES:
        if tree.has(path) and len(found := re.findall(pattern, tree.text(path), re.M)) == 1:
            return {"pattern": pattern, "in": path}, found[0]
    return None


def stated_version(design: Document, version: str) -> str | None:
    """A pattern for the line that says which version the document describes."""
    for label in _DESCRIBES.finditer(design.text):
        if re.compile(f".*?{_STATED}").match(design.text, label.end()):
            return f"{label[1].replace('*', '[*]')}.*?{_STATED}"
    # A bare "Version:" may be the document's own, so it counts only where it agrees.
    for label in re.finditer(r"(?im)^\W*(version[*_]*:).*?" + _STATED, design.text):
        if label[2].strip("`*_.,") == version:
            return rf"^\W*{label[1].replace('*', '[*]')}.*?{_STATED}"
    return None


def constitutions(tree: Tree) -> list[str]:
    found = [path for path in tree.paths if _CONSTITUTION.search(path) and not _NOT_THE_PROJECTS.search(path)]
    return sorted(found, key=lambda path: path.count("/"))[:5]


def restatement(design: Document, tree: Tree, paths: list[str]) -> Settings | None:
    """The part of a constitution and the section of the document that have most words in common."""
    sections = [(section, _words(design.source(section.start, section.end))) for section in design.sections[1:]]
    best: tuple[float, Settings | None] = (_SHARED_WORDS, None)
    for source, words in (rules for path in paths for rules in _rules(tree, path)):
        for section, ours in sections:
            score = 2 * len(words & ours) / (len(words) + len(ours)) + _NAMED_AS_RULES * bool(
                _RULES.search(section.heading.text)
            )
            if score > best[0]:
                best = score, {"kind": "restates", "section": section_name(design, section), "source": source}
    return best[1]


def _rules(tree: Tree, path: str) -> Iterator[tuple[str, set[str]]]:
    """Each part of a constitution that lays down rules, as a `source`, with its words."""
    with suppress(InputError, NothingToJudgeError):
        document = Document(path, tree.read(path))
        named = [each for each in document.sections if each.heading.level > 1 and _RULES.search(each.heading.text)]
        outermost = [each for each in named if not any(other.holds(each.start) for other in named if other != each)]
        sources = [f"{path}#{section_name(document, section)}" for section in outermost]
        for source in sources or [path] * (posixpath.basename(path) != "project.md"):
            clauses = Restates(section="", source=source).written(tree)
            yield source, _words(" ".join(clause.prose for clause in clauses)) | {source}


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w{4,}", text.lower()))


def section_name(document: Document, section: Section) -> str:
    """The shortest plain name that finds this section and no other."""
    heading = section.heading
    names = (heading.number, re.split(r" \(|: | [–—] ", heading.words)[0], heading.words)
    return next((name for name in names if name and document.find_sections(name) == [section]), heading.id)
