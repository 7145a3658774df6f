"""The always-on rules on Markdown files that belong to no proposal."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from threadready.files import inside, read_bytes
from threadready.findings import Finding, InputError, InputErrors, Place
from threadready.markdown import is_markdown
from threadready.markdown.document import Document
from threadready.parallel import map_batches
from threadready.repository.objects import work_tree_above
from threadready.rules.links import LinkChecker, target_of
from threadready.rules.references import References

_FILES_PER_WORKER = 100
# A relative link into some file that is not Markdown. Most collections have none, and need not load the readers.
_FIGURE_TARGET = re.compile(r"^[^:#]+\.(?!md#)\w+#")


class LooseFile(NamedTuple):
    top: Path
    """The repository that holds the file, else the folder that holds both it and the current one."""
    path: str


class LooseReport(NamedTuple):
    files: int
    findings: list[Finding]
    unreadable: list[Finding]


def check_files(paths: Sequence[Path]) -> LooseReport:
    errors, files = InputErrors(), list[LooseFile]()
    for path in paths:
        found = list(_markdown_files(path.resolve()))
        if not found:
            errors.add(Place(str(path)), f"{path} holds no Markdown files.", "Name a folder that does.")
        files += found
    errors.raise_any()
    batches = list(map_batches(_check_batch, list(dict.fromkeys(files)), _FILES_PER_WORKER, "Checking"))
    _checker.cache_clear()
    return LooseReport(
        sum(batch.files for batch in batches),
        [finding for batch in batches for finding in batch.findings],
        [finding for batch in batches for finding in batch.unreadable],
    )


def _markdown_files(path: Path) -> Iterator[LooseFile]:
    top = work_tree_above(path) or Path(os.path.commonpath([Path.cwd(), path if path.is_dir() else path.parent]))
    if not path.is_dir():
        yield LooseFile(top, path.relative_to(top).as_posix())
    for folder, subfolders, names in os.walk(path):
        subfolders[:] = sorted(name for name in subfolders if not name.startswith(".") and name != "node_modules")
        for name in sorted(names):
            file = f"{folder}/{name}"
            if is_markdown(name) and not os.path.islink(file):  # noqa: PTH114
                yield LooseFile(top, file[len(str(top)) :].replace(os.sep, "/").lstrip("/"))


@cache
def _checker(top: Path) -> LinkChecker:
    return LinkChecker(top)


def _check_batch(files: Sequence[LooseFile]) -> LooseReport:
    report = LooseReport(len(files), [], [])
    for top, path in files:
        try:
            found, kept = list(_check(top, Document(path, read_bytes(top / path, path)))), report.findings
        except InputError as failure:
            found, kept = list(failure.findings), report.unreadable
        kept += [replace(finding, path=Path(os.path.relpath(top / finding.path)).as_posix()) for finding in found]
    return report


def _check(top: Path, document: Document) -> Iterator[Finding]:
    yield from _checker(top).check(document)
    references = References([document], None)
    if references.may_stand_in(document) and any(references.check(document)):
        # With no checklist to name its companions, the documents that it links to stand for them.
        yield from References([document, *_linked(top, document)], None).check(document)
    if any(_FIGURE_TARGET.search(link.url) for link in document.outline.links):
        from threadready.evidence.shelf import Shelf
        from threadready.rules.figures import figure_findings

        yield from figure_findings(document, Shelf(top))
    if document.front_matter:
        from threadready.load.metadata import Metadata

        yield from Metadata(document).findings


def _linked(top: Path, document: Document) -> Iterator[Document]:
    targets = (target_of(link.url, document.path) for link in document.outline.links)
    for path in dict.fromkeys(target[0] for target in targets if target):
        if is_markdown(path):
            with suppress(InputError):
                yield Document(path, read_bytes(inside(top, path.lstrip("/"), Place(path)), path))
