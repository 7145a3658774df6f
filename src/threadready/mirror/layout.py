"""The one reading of a document that serves both the export and the way back."""

from functools import cached_property

from threadready.markdown.document import Document
from threadready.mirror.blocks import Blocks
from threadready.mirror.model import OBJECT, Group, Paragraph, Piece

CONTENTS_TITLE = "Contents"


class Layout:
    def __init__(self, document: Document) -> None:
        self.document = document
        reader = Blocks(document)
        self.body, self.omissions = reader.body, reader.inlines.omissions
        self.hidden = reader.inlines.hidden
        self.written = reader.paragraphs
        """The paragraphs in the file's order, without the contents."""
        self.notes = self._take_footnotes(reader.notes)
        self._add_contents()

    @cached_property
    def paragraphs(self) -> list[Paragraph]:
        """In the order that a DOCX stores them: the body, then the footnotes."""
        return [paragraph for group in (self.body, *self.notes.values()) for paragraph in group.paragraphs()]

    @cached_property
    def texts(self) -> list[str]:
        return [paragraph.text for paragraph in self.paragraphs]

    def _take_footnotes(self, defined: dict[str, Group]) -> dict[str, Group]:
        """Those that the body cites, in that order. A DOCX has no place for the others, so they stay where they are."""
        cited = (
            piece.value
            for paragraph in (self.written if defined else ())
            if not any(group.kind == "footnote" for group in paragraph.within)
            for piece in paragraph.pieces
            if piece.kind == "note" and piece.value in defined
        )
        notes = {name: defined[name] for name in cited}
        pending = [self.body] if defined else []
        for group in pending:
            group.children = [
                child for child in group.children if not (isinstance(child, Group) and notes.get(child.value) is child)
            ]
            for child in group.groups():
                pending.append(child)
                if child.kind == "footnote":
                    label = Piece("fixed", f"Note {child.value}", child.start, child.start)
                    child.children.insert(0, Paragraph([label], child.start, child.start, "label"))
        return notes

    def _add_contents(self) -> None:
        headings = [child for child in self.body.children if isinstance(child, Paragraph) and child.anchor]
        if [heading.level for heading in headings].count(1) == 1 == headings[0].level:
            del headings[0]
        top = min((heading.level for heading in headings), default=0)
        if len(headings) < 2:
            return
        contents = Group("contents")
        for heading in headings:
            if heading.level <= top + 1:
                words = " ".join(heading.text.replace(OBJECT, "").split()) or "(untitled)"
                piece = Piece("fixed", words, heading.start, heading.start)
                entry = Paragraph([piece], heading.start, heading.start, "contents", heading.level - top + 1)
                entry.anchor = heading.anchor
                contents.children.append(entry)
        at = headings[0].start
        contents.children.insert(0, Paragraph([Piece("fixed", CONTENTS_TITLE, at, at)], at, at, "contents"))
        self.body.children.insert(self.body.children.index(headings[0]), contents)
