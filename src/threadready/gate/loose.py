"""The always-on rules on Markdown files that belong to no proposal."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from threadready.files import read_bytes
from threadready.findings import Finding, InputError, InputErrors, Place
from threadready.load.metadata import Metadata
from threadready.markdown.document import Document
from threadready.repository.objects import work_tree_above
from threadready.rules.links import MARKDOWN_SUFFIXES, LinkChecker, target_of
from threadready.rules.references import References


def markdown_files(path: Path) -> Iterator[Path]:
    if not path.is_dir():
        yield path
        return
    for folder, subfolders, names in os.walk(path):
        subfolders[:] = sorted(name for name in subfolders if not name.startswith(".") and name != "node_modules")
        yield from (Path(folder, name) for name in sorted(names) if name.lower().endswith(MARKDOWN_SUFFIXES))


def check_files(paths: Sequence[Path]) -> tuple[int, list[Finding]]:
    errors, findings, count = InputErrors(), list[Finding](), 0
    here = Path.cwd()
    for path in paths:
        files = list(markdown_files(path))
        if not files:
            errors.add(Place(str(path)), f"{path} holds no Markdown files.", "Name a folder that does.")
        for file in files:
            with errors.gathered():
                document = Document(str(file), read_bytes(file, str(file)))
                findings += LinkChecker(here).check(document)
                count += 1
    errors.raise_any()
    return count, findings
