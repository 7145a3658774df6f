"""`lists` checks worth proposing: a table of names that are a folder's entries, or one file's definitions."""

import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator

from threadready.adopt.claims import section_name
from threadready.adopt.draft import Settings
from threadready.markdown.document import Document
from threadready.markdown.rows import listings
from threadready.patterns import clean_path
from threadready.repository.tree import Tree

_LEAST_NAMES, _MOST_SEARCHES = 3, 20
_LEAST_SHARE = 0.7
_HOUSEKEEPING = re.compile(r"\..*|__\w+__\.py|py\.typed|README.*|OWNERS|BUILD(?:\.bazel)?|(?:mod|lib)\.rs|doc\.go")


def inventories(design: Document, tree: Tree) -> Iterator[tuple[str, Settings]]:
    """Each check with a name for it. A list that names only a few of its kind is taken for examples."""
    folders = _folders(tree)
    searches = 0
    sections = design.sections
    for section, following in zip(sections, [*sections[1:], None], strict=False):
        for listing in listings(design, section._replace(end=following.start) if following else section):
            rows = [row.names for row in listing.rows if row.names_are_code]
            if len(rows) < max(_LEAST_NAMES, _LEAST_SHARE * len(listing.rows)):
                continue
            found = _in_folder(rows, folders)
            if not found and (searches := searches + 1) <= _MOST_SEARCHES:
                found = _defined([names[0] for names in rows], tree)
            if found:
                name = "-".join(re.findall(r"[^\W_]+", (listing.header or [section.heading.words])[0].lower())[:3])
                yield name or "names", {"kind": "lists", "section": section_name(design, section), **found}
                break


def _folders(tree: Tree) -> dict[str, set[str]]:
    folders: dict[str, set[str]] = defaultdict(set)
    for path in tree.paths:
        while path:
            path, name = posixpath.split(path)
            if name in folders[path]:
                break
            folders[path].add(name)
    return folders


def _in_folder(rows: list[list[str]], folders: dict[str, set[str]]) -> Settings | None:
    named = [{posixpath.basename(clean_path(name)) for name in names} for names in rows]
    everything = set().union(*named)
    best: tuple[float, Settings | None] = (_LEAST_SHARE, None)
    for folder, entries in folders.items():
        listed = {entry for entry in entries if entry in everything or entry.partition(".")[0] in everything}
        if len(listed) < _LEAST_NAMES or not folder or re.search(r"[*?\[{]", folder):
            continue
        unlisted = sorted(entry for entry in entries - listed if _HOUSEKEEPING.fullmatch(entry))
        share = len(listed) / max(len(entries) - len(unlisted), len(rows))
        if share >= best[0]:
            best = share, {"entries": f"{folder}/*", **({"except": unlisted} if unlisted else {})}
    return best[1]


def _defined(names: list[str], tree: Tree) -> Settings | None:
    """For names that one file assigns from calls that end alike, such as `TTL = TimerSpec(`."""
    if not all(re.fullmatch(r"\w+", name, re.ASCII) for name in names):
        return None
    arguments = ("-zIlE", f"({'|'.join(names)}) = [A-Za-z_.]+\\(", tree.commit, "--", tree.root or ".")
    hits = tree.repository.run("grep", *arguments, allowed=(0, 1)).split("\0")
    for hit in list(filter(None, hits))[:50]:
        path = posixpath.relpath(hit.partition(":")[2], tree.root or ".")
        calls = dict(re.findall(r"(\w+) = ([\w.]+)\(", text := tree.text(path)))
        called = [calls[name] for name in names if name in calls]
        ending = os.path.commonprefix([call[::-1] for call in called])[::-1]  # noqa: RUF071 - not paths
        call = re.escape(ending) if len(set(called)) == 1 else r"[\w.]*" + re.sub(r"^[^A-Z]*", "", ending)
        found = set(re.findall(pattern := rf"(\w+) = {call}\(", text))
        shared = len(found.intersection(names))
        if call[-1:].isalnum() and shared >= max(_LEAST_NAMES, _LEAST_SHARE * max(len(found), len(names))):
            return {"pattern": pattern, "in": path}
    return None
