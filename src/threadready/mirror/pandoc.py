"""Runs pandoc, and finishes the package that it writes."""

import html
import io
import os
import re
import shutil
import subprocess
import zipfile
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import msgspec

from threadready.files import digest
from threadready.findings import InputError, Place
from threadready.mirror.styles import GRID, MONO, PAGE, STYLES

_UNTOUCHED = b"As exported by threadready"
# Pandoc's own properties hold the time, and its title would be printed a second time.
_PROPERTIES = (
    '<?xml version="1.0" encoding="UTF-8"?><cp:coreProperties xmlns:dc="http://purl.org/dc/elements/1.1/" '
    'xmlns:cp="http://schemas.openxmlformats.org/package/2006/metadata/core-properties">'
    "<dc:title>{}</dc:title></cp:coreProperties>"
)
# An older Haskell runtime waits for its timer's next tick before it exits.
_NO_TIMER = ("+RTS", "-V0", "-RTS")
_INSTALL = "Install it, for example with `sudo apt-get install pandoc` or `brew install pandoc`."


def write_docx(blocks: list[Any], meta: Mapping[str, str], files: Mapping[str, bytes], title: str) -> bytes:
    """`files` are the pictures that `blocks` name."""
    program = shutil.which("pandoc")
    if not program:
        raise InputError.at(Place("pandoc"), "The mirror needs pandoc, which is not on PATH.", _INSTALL)
    with TemporaryDirectory(prefix="threadready-") as folder:

        def run(*arguments: str, given: bytes = b"") -> bytes:
            command = [os.path.abspath(program), *_NO_TIMER, *arguments]  # noqa: PTH100
            done = subprocess.run(command, input=given, capture_output=True, cwd=folder, check=False)
            if done.returncode:
                message = f"pandoc failed: {done.stderr.decode(errors='replace').strip()[:500]}"
                raise InputError.at(Place("pandoc"), message, f"The mirror needs pandoc 2.17 or later. {_INSTALL}")
            return done.stdout

        for name, data in files.items():
            Path(folder, name).write_bytes(data)
        document = {
            "pandoc-api-version": [1, 22] if re.match(rb"\S+ 2\.", run("--version")) else [1, 23],
            "meta": {name: {"t": "MetaString", "c": value} for name, value in meta.items()},
            "blocks": blocks,
        }
        # An empty data folder keeps the user's own reference.docx out of it.
        docx = run("--from=json", "--to=docx", "--output=-", "--data-dir=.", given=msgspec.json.encode(document))
    return _finished(docx, title)


def reviewed_copy(path: Path) -> dict[Path, bytes]:
    """A new name for the DOCX at `path`, if a word processor has saved it since: it may hold somebody's comments."""
    data = path.read_bytes() if path.is_file() else b""
    edited = data.startswith(b"PK") and not data.endswith(_UNTOUCHED)
    return {path.with_suffix(f".reviewed-{digest(data)[:8]}.docx"): data} if edited else {}


def _finished(docx: bytes, title: str) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(docx)) as source, zipfile.ZipFile(packed, "w") as target:
        target.comment = _UNTOUCHED
        for name in source.namelist():
            data = source.read(name)
            if name == "word/styles.xml":
                data = STYLES.encode()
            elif name == "docProps/core.xml":
                data = _PROPERTIES.format(html.escape("".join(filter(str.isprintable, title)))).encode()
            elif name == "word/document.xml":
                data = data[: data.rindex(b"<w:sectPr")] + PAGE.encode() + b"</w:body></w:document>"
                # Google Docs ignores the lines of a table's style.
                data = re.sub(rb"<w:tblW [^>]*>(?:<w:jc [^>]*>)?", rb"\g<0>" + GRID.encode(), data)
                # LibreOffice loses a character style's font inside a table.
                data = re.sub(rb'<w:rStyle w:val="VerbatimChar" ?/>', rb"\g<0>" + MONO.encode(), data)
            method = zipfile.ZIP_STORED if name.startswith("word/media/") else zipfile.ZIP_DEFLATED
            target.writestr(zipfile.ZipInfo(name), data, method, compresslevel=3)
    return packed.getvalue()
