"""Opening a DOCX: a zip of XML parts, from anyone."""

import io
import posixpath
import zipfile
import zlib
from typing import NamedTuple

from lxml import etree

from threadready.findings import InputError, Place
from threadready.limits import MIB

DOCX_BYTES = 100 * MIB
UNPACKED_BYTES = 200 * MIB
PART_BYTES = 64 * MIB

Element = etree._Element
W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_AGAIN = "Download or save it again as a Word document (.docx)."
_OLE = b"\xd0\xcf\x11\xe0"


class Relation(NamedTuple):
    kind: str
    target: str


class Package:
    def __init__(self, name: str, data: bytes) -> None:
        self.name = name
        if data.startswith(_OLE):
            raise self.refusal("is encrypted, or in Word's old format", "Save it as .docx with no password.")
        if not data.startswith(b"PK"):
            raise self.refusal("is not a DOCX file")
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        except (zipfile.BadZipFile, ValueError, NotImplementedError):
            raise self.refusal("is cut short or damaged") from None
        self._entries = {entry.filename.lower(): entry for entry in self._zip.infolist()}
        if sum(entry.file_size for entry in self._zip.infolist()) > UNPACKED_BYTES:
            raise self.refusal(
                f"unpacks to more than the limit of {UNPACKED_BYTES // MIB} MiB", "Remove large pictures."
            )
        self.main = next(iter(self.related("", "officeDocument")), "word/document.xml")
        document = self.part(self.main)
        if document is None or document.tag != f"{W}document":
            raise self.refusal("is a zip file, but not a DOCX file in Word's usual form")
        self.document = document

    def refusal(self, predicate: str, hint: str = _AGAIN) -> InputError:
        return InputError.at(Place(self.name), f"{self.name} {predicate}.", hint)

    def part(self, path: str) -> Element | None:
        if not (entry := self._entries.get(path.lower())):
            return None
        if entry.file_size > PART_BYTES:
            raise self.refusal(
                f"holds more text than the limit of {PART_BYTES // MIB} MiB", "Review a shorter document."
            )
        if entry.flag_bits & 1:
            raise self.refusal("is encrypted", "Save it as .docx with no password.")
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise self.refusal("is not packed as a DOCX file is")
        try:
            with self._zip.open(entry) as stream:
                data = stream.read(entry.file_size)
            root = etree.fromstring(
                data, etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
            )
        except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, etree.XMLSyntaxError):
            raise self.refusal(f"is damaged in {path}") from None
        if root.getroottree().docinfo.doctype:  # type: ignore[union-attr]
            raise self.refusal(f"has a DTD in {path}, which no word processor writes")
        return root

    def relations(self, path: str) -> dict[str, Relation]:
        folder, name = posixpath.split(path)
        root = self.part(posixpath.join(folder, "_rels", f"{name}.rels"))
        return {
            node.get("Id", ""): Relation(node.get("Type", "").rpartition("/")[2], node.get("Target", ""))
            for node in (() if root is None else root)
        }

    def related(self, path: str, kind: str) -> list[str]:
        """The parts of a kind that the part at `path` names."""
        targets = [relation.target for relation in self.relations(path).values() if relation.kind == kind]
        return [posixpath.normpath(posixpath.join(posixpath.dirname(path), name)).lstrip("/") for name in targets]

    def beside(self, kind: str) -> tuple[str, Element | None]:
        """The document's part of a kind, such as its comments."""
        path = next(iter(self.related(self.main, kind)), f"word/{kind}.xml")
        return path, self.part(path)
