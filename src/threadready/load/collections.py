"""A proposal's title, status, authors and tracking, where a collection keeps them outside front matter.

That is a KEP's kep.yaml, or the labelled lines that open a Rust RFC or a decision record, or a Status section.
"""

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from msgspec import Struct

from threadready.files import read_inside
from threadready.findings import Place
from threadready.load.yamlfile import YamlFile
from threadready.markdown.document import Document
from threadready.markdown.passages import Run

KEP_FILE = "kep.yaml"
FOLDER_LEADS = ("readme", "index", "proposal", "spec", "design")

_HEAD_BYTES = 4096
_LABELS = {
    "status": r"(?:current )?(?:status|state)",
    "authors": r"authors?|author\(s\)|deciders",
    "tracking": r"tracking|jira|e?rfc pr|(?:\w+ )?issues?",
}
_NOBODY = re.compile(r"\W*(?:n/?a|none|tbd|todo)?\W*", re.I)
_TRACKED = re.compile(r"^(?!.*[#/]0000\b).*(?:\d|://)")
_RFC_LABELS = ("start date", "rfc pr", "feature name")
_ANY_LABEL = re.compile("|".join((*_LABELS.values(), *_RFC_LABELS)))
# A word or two that stand alone, or "Accepted on 2 May". Not a sentence such as "Deprecated calls still work".
_STATUS = re.compile(
    r"[\W_]*(?:(?:in|under|on) )?([^\W\d_]+(?: [^\W\d_]+(?=\W*$))?)"
    r"(?= *(?:$|[^\w ]|\d)| (?:on|in|by|as|at|for|with|since)\b)",
    re.I,
)
_TASK = re.compile(rb"\[[ xX]\][ \t*_]*\Z")
_NUMBERED = re.compile(r"(\d+)[-_](.+)")


class Header(NamedTuple):
    """Values and their places, under the keys that front matter would use."""

    values: dict[str, Any]
    places: dict[str, Place]
    is_prose: bool = False
    """Whether the status was taken from running text, where a word that is no status need be no mistake."""


class _Line(NamedTuple):
    label: str
    text: str
    urls: list[str]
    place: Place


class _Kep(Struct, frozen=True, kw_only=True):
    title: str = ""
    status: str = ""
    authors: tuple[str | dict[str, str], ...] = ()
    kep_number: str = ""
    replaces: tuple[str, ...] = ()
    superseded_by: tuple[str, ...] = ()


def proposal_id(path: str) -> str:
    """The id that a document is adopted under: its own name, or its folder's where it is README or the like."""
    file = PurePosixPath(re.sub(r"(?i)\.(?:md|markdown)$", "", path))
    is_own_folder = file.parent.name not in ("", "doc", "docs", "proposals", "designs", "specs")
    name = file.parent.name if file.name.lower() in FOLDER_LEADS and is_own_folder else file.name
    return re.sub(r"[^\w]+", "-", name.lower()).strip("-") or "proposal"


def read_header(document: Document, root: Path) -> Header:
    path = PurePosixPath(document.path)
    beside = str(path.with_name(KEP_FILE))
    if path.stem.lower() == "readme" and (root / beside).is_file():
        header = _kep_header(YamlFile(beside, read_inside(root, beside)), root)
    else:
        header = _written_header(document, root)
    return header._replace(values={key: value for key, value in header.values.items() if value})


def _kep_header(file: YamlFile, root: Path) -> Header:
    kep = file.read(_Kep, ignore_unknown=True)
    values = {
        "title": kep.title,
        # The template lists every status, and leaves the choice to the author.
        "status": "" if "|" in kep.status else kep.status,
        "authors": kep.authors,
        "tracking": (f"KEP-{kep.kep_number}",) if kep.kep_number.strip("0").isdecimal() else (),
        "supersedes": _adopted(kep.replaces, root),
        "superseded_by": _adopted(kep.superseded_by, root) if kep.status in ("replaced", "superseded") else (),
    }
    return Header(values, {key: file.place("replaces" if key == "supersedes" else key) for key in values})


def _adopted(paths: tuple[str, ...] | list[str], root: Path) -> tuple[str, ...]:
    """Collections name each other by path, and also name things that are no proposal of this workspace."""
    ids = dict.fromkeys(proposal_id(path.partition("#")[0]) for path in paths)
    return tuple(name for name in ids if len(name) < 200 and (root / "checklist" / f"{name}.yml").exists())


def _written_header(document: Document, root: Path) -> Header:
    lines = [*_opening_lines(document), *_status_section(document)]
    found = {key: [line for line in lines if re.fullmatch(label, line.label)] for key, label in _LABELS.items()}
    names = (name.strip() for line in found["authors"] for name in re.split(r"[,;]| and ", line.text))
    tracked = (each for line in found["tracking"] for each in line.urls or [line.text])
    values: dict[str, Any] = {
        "authors": tuple(name for name in names if not _NOBODY.fullmatch(name)),
        "tracking": tuple(dict.fromkeys(each for each in tracked if _TRACKED.search(each))),
    }
    if any(line.label in _RFC_LABELS for line in lines):
        values |= _rfc_values(document, lines, found["tracking"])
    if not found["status"]:
        return Header(values, {})
    # adr-tools leaves "Accepted" standing, and adds "Superseded by" below it.
    replaced = [line for line in found["status"] if re.match(r"(?i)super[sc]eded\b", line.text)]
    status = (replaced or found["status"])[0]
    said = _STATUS.match(status.text)
    values["status"] = "superseded" if replaced else said and said[1]
    values["superseded_by"] = _adopted(status.urls, root) if replaced else ()
    return Header(values, dict.fromkeys(("status", "superseded_by"), status.place), is_prose=True)


def _rfc_values(document: Document, lines: list[_Line], tracking: list[_Line]) -> dict[str, str]:
    """An RFC states no status. Its number and its tracking issue replace the template's zeros when it is merged."""
    numbered = _NUMBERED.fullmatch(PurePosixPath(document.path).stem)
    headings = document.outline.headings
    if headings and document.place(headings[0].start).line < lines[0].place.line:
        title = headings[0].text
    else:
        title = f"RFC {numbered[1]}: {numbered[2].replace('-', ' ')}" if numbered else PurePosixPath(document.path).stem
    is_merged = numbered and int(numbered[1]) and tracking and not any("#0000" in line.text for line in tracking)
    return {"title": title, "status": "accepted" if is_merged else ""}


def _opening_lines(document: Document) -> list[_Line]:
    """Those above the first heading, or else those between the title and the next heading."""
    first, second, *_ = *(heading.start for heading in document.outline.headings[:2]), *[len(document.data)] * 2
    above = _excerpt(document, 0, first)
    if lines := list(_labelled_lines(above)):
        return lines
    is_titled = first < second and (document.outline.headings[0].level == 1 or not above.passages)
    return list(_labelled_lines(_excerpt(document, first, second))) if is_titled else []


def _labelled_lines(excerpt: Document) -> Iterator[_Line]:
    """Each `Label: value`, and each table row of two cells, whose label is one that we know."""
    for runs in _lines(excerpt):
        label, colon, _ = "".join(run.text for run in runs).partition(":")
        if colon and _ANY_LABEL.fullmatch(_folded(label)):
            yield _line(label, runs, excerpt, len(label) + 1)
    for table in excerpt.root.walk("Table"):
        pairs = [row.children for row in table.children if len(row.children) == 2]
        known = [pair for pair in pairs if _ANY_LABEL.fullmatch(_folded(pair[0].text))]
        # Alone above other rows, "Status" heads a column.
        for label_cell, value in known if len(pairs) == 1 or known != pairs[:1] else ():
            runs = [run for passage in excerpt.passages if passage.block is value for run in passage.runs]
            yield from [_line(label_cell.text, runs, excerpt)] if runs else ()


def _folded(label: str) -> str:
    return label.casefold().strip(" #:")


def _status_section(document: Document) -> Iterator[_Line]:
    for section in document.sections:
        if section.heading.words.casefold().rstrip(":") == "status" and section.heading.level <= 2:
            body = _excerpt(document, section.heading.end, section.end)
            yield from (_line("status", runs, body) for runs in _lines(body))
            return


def _excerpt(document: Document, start: int, end: int) -> Document:
    """Parsed by itself, since the tree of a whole long document is slow to build."""
    if end - start > _HEAD_BYTES:
        end = max(start, document.data.rfind(b"\n", start, start + _HEAD_BYTES))
    return Document(document.path, document.data[start:end], document.place(start).line)


def _lines(excerpt: Document) -> Iterator[list[Run]]:
    struck = [range(node.start, node.end) for node in excerpt.root.walk("Strikethrough")]
    for passage in excerpt.passages:
        if passage.block.kind != "Heading" and not _TASK.search(excerpt.data[: passage.start][-16:]):
            kept = (run for run in passage.runs if not any(run.start in span for span in struck))
            yield from (list(runs) for _, runs in groupby(kept, lambda run: excerpt.place(run.start)))


def _line(label: str, runs: list[Run], excerpt: Document, skipped: int = 0) -> _Line:
    text = "".join(run.text for run in runs)[skipped:].strip()
    links = [run.link.value for run in runs if run.link]
    urls = [link["dest_url"] for link in links if link["link_type"] != "Email"] or re.findall(
        r"https?://[^\s,)]+", text
    )
    return _Line(_folded(label), text, urls, excerpt.place(runs[0].start))
