"""A DOCX's text as one stream of segments, each with its tracked changes."""

import re
from itertools import count

from threadready.mirror.model import OBJECT, Mark
from threadready.review.package import Element, Package, Relation, W
from threadready.review.segments import BREAK, Form, ItemKind, Revision, Segment

_RELATION = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"
_SYMBOLS = {f"{W}tab": "\t", f"{W}br": "\n", f"{W}cr": "\n", f"{W}softHyphen": "\xad", f"{W}noBreakHyphen": "\u2011"}
_OBJECTS = {"drawing", "pict", "object", "AlternateContent", "footnoteReference", "endnoteReference", "oMath"}
_TOGGLES = {f"{W}b": Mark("strong"), f"{W}i": Mark("emphasis"), f"{W}strike": Mark("strike")}
_CODE_FONT = re.compile("courier|consolas|mono|menlo|verbatim", re.I)
_VALUE, _ID, _AUTHOR = f"{W}val", f"{W}id", f"{W}author"
_PROPERTIES = {f"{W}{name}" for name in ("pPr", "rPr", "tblPr", "trPr", "tcPr", "tblGrid", "sdtPr", "sectPr")}


class Stream:
    """The body, then the notes in the order of their marks. `anchors` gives each comment's range of segments."""

    def __init__(self, package: Package) -> None:
        self.segments: list[Segment] = []
        self.anchors: dict[str, list[int]] = {}
        self._boxes = count(1)
        self._cited: list[tuple[str, str]] = []
        self._moves = {"From": "", "To": ""}
        self._field = self._field_url = ""
        self._links: dict[str, Relation] = package.relations(package.main)
        styles = package.beside("styles")[1]
        # A style's id is translated with the word processor. Its name is not.
        self._styles = {
            style.get(f"{W}styleId"): _value(style, "name").lower()
            for style in (() if styles is None else styles.iterchildren(f"{W}style"))
        }
        self._items = _item_kinds(package.beside("numbering")[1])
        self._box(package.document, Segment("", Form()))
        for kind in ("footnote", "endnote"):
            self._notes(package, kind)
        for path in package.related(package.main, "header") + package.related(package.main, "footer"):
            if (part := package.part(path)) is not None:
                self._box(part, Segment("", Form(box=next(self._boxes))))

    def apart(self, node: Element, links: dict[str, Relation]) -> list[Segment]:
        """The segments of a comment, which is no part of the stream."""
        first, self._links, self._field_url = len(self.segments), links, ""
        self._children(node, Segment("", Form()))
        segments, self.segments[first:] = self.segments[first:], []
        return segments

    def _notes(self, package: Package, kind: str) -> None:
        path, part = package.beside(f"{kind}s")
        notes = {note.get(_ID): note for note in (() if part is None else part) if not note.get(f"{W}type")}
        self._links = package.relations(path)
        for name in [*(name for cited, name in self._cited if cited == f"{kind}Reference"), *notes]:
            if (note := notes.pop(name, None)) is not None:
                first = len(self.segments)
                self._box(note, Segment("", Form(box=next(self._boxes))))
                # The space after a note's number is no part of its text.
                for index, segment in enumerate(self.segments[first:], first):
                    self.segments[index] = segment._replace(text=segment.text.lstrip(" \t"))
                    if self.segments[index].text:
                        break

    def _box(self, node: Element, context: Segment) -> None:
        first = len(self.segments)
        self._children(node, context)
        if not context.form.row:
            self._settle_last_mark(first, context.form.box)

    def _settle_last_mark(self, first: int, box: int) -> None:
        """The last paragraph of a box, or before a table, has nothing to run into: its mark is always there."""
        segments = self.segments
        if len(segments) == first or segments[-1].text != BREAK or segments[-1].form.box != box:
            return
        last = segments[-1]
        segments[-1] = last._replace(inserted=None, deleted=None)
        for index in range(len(segments) - 2, first - 1, -1) if last.inserted else ():
            if segments[index].form.box != box:
                break
            if segments[index].text == BREAK and not segments[index].inserted:
                segments[index] = segments[index]._replace(inserted=last.inserted)
                break

    def _children(self, parent: Element, context: Segment) -> None:
        for node in parent:
            tag = node.tag
            if tag == f"{W}r":
                self._run(node, context)
            elif tag == f"{W}p":
                self._paragraph(node, context)
            elif tag not in _PROPERTIES:
                self._container(node, tag.rpartition("}")[2], context)

    def _container(self, node: Element, name: str, context: Segment) -> None:
        if name.startswith("commentRange"):
            self.anchors.setdefault(node.get(_ID, ""), []).append(len(self.segments))
        elif move := re.fullmatch("move(From|To)RangeStart", name):
            self._moves[move[1]] = node.get(f"{W}name", "")
        elif name == "tc":
            self._box(node, context._replace(form=context.form._replace(box=next(self._boxes), in_cell=True)))
        elif name in _OBJECTS:
            self.segments.append(context._replace(text=OBJECT))
        elif len(node):
            if name == "tbl":
                self._settle_last_mark(0, context.form.box)
            self._children(node, self._entered(node, name, context))

    def _entered(self, node: Element, name: str, context: Segment) -> Segment:
        if name in ("ins", "moveTo", "del", "moveFrom"):
            return self._tracked([node], context)
        if name == "hyperlink":
            relation = self._links.get(node.get(_RELATION, ""))
            address = (relation.target if relation else "") + "#" * bool(anchor := node.get(f"{W}anchor", "")) + anchor
            return context._replace(look=context.look | {Mark("link", address)})
        if name == "fldSimple" and (address := _field_address(node.get(f"{W}instr", ""))):
            return context._replace(look=context.look | {Mark("link", address)})
        if name == "tr" and (row := self._tracked(node.findall(f"{W}trPr/*"), context)) != context:
            return row._replace(form=row.form._replace(row=next(self._boxes)))
        if name == "sdt" and "Contents" in _value(node, f"sdtPr/{W}docPartObj/{W}docPartGallery"):
            return context._replace(form=context.form._replace(in_contents=True))
        return context

    def _tracked(self, nodes: list[Element], context: Segment) -> Segment:
        for node in nodes:
            name = node.tag.rpartition("}")[2]
            if name in ("ins", "moveTo"):
                context = context._replace(inserted=_revision(node, self._moves["To"] * (name == "moveTo")))
            elif name in ("del", "moveFrom"):
                context = context._replace(deleted=_revision(node, self._moves["From"] * (name == "moveFrom")))
            elif name == "pPrChange":
                context = context._replace(reformatted=_revision(node))
        return context

    def _paragraph(self, node: Element, context: Segment) -> None:
        style, numbering, depth, changes = "", "", "", list[Element]()
        for setting in node.iterfind(f"{W}pPr/*"):
            if setting.tag == f"{W}pStyle":
                style = self._styles.get(setting.get(_VALUE)) or setting.get(_VALUE, "").lower()
            elif setting.tag == f"{W}numPr":
                numbering, depth = _value(setting, "numId"), _value(setting, "ilvl") or "0"
            else:
                changes += [setting, *setting] if setting.tag == f"{W}rPr" else [setting]
        form = Form(style, *self._items.get((numbering, depth), ("", 0)), *context.form[3:])
        context = context._replace(form=form._replace(in_contents=True) if style.startswith("toc") else form)
        self._children(node, context)
        self.segments.append(self._tracked(changes, context)._replace(text=BREAK))

    def _run(self, run: Element, context: Segment) -> None:
        look, reformatted = context.look, None
        for node in run:
            tag = node.tag
            if tag == f"{W}rPr":
                look = look.union(filter(None, map(_mark, node)))
                reformatted = next(map(_revision, node.iterchildren(f"{W}rPrChange")), None)
                continue
            text = (node.text or "").replace(BREAK, " ") if tag in (f"{W}t", f"{W}delText") else self._symbol(node)
            if text:
                shown = look | {Mark("link", self._field_url)} if self._field_url else look
                self.segments.append(Segment(text, context.form, context.inserted, context.deleted, shown, reformatted))

    def _symbol(self, node: Element) -> str:
        name = node.tag.rpartition("}")[2]
        if name == "commentReference":
            self.anchors.setdefault(node.get(_ID, ""), [len(self.segments)])
        elif name.endswith("noteReference"):
            self._cited.append((name, node.get(_ID, "")))
        elif name == "instrText":
            self._field += node.text or ""
            self._field_url = _field_address(self._field) or self._field_url
        elif name == "fldChar":
            self._field, self._field_url = "", self._field_url * (node.get(f"{W}fldCharType") != "end")
        elif name == "br" and node.get(f"{W}type") in ("page", "column"):
            return ""
        return OBJECT if name in _OBJECTS or name == "sym" else _SYMBOLS.get(node.tag, "")


def _item_kinds(numbering: Element | None) -> dict[tuple[str, str], tuple[ItemKind, int]]:
    """By list and level. Pandoc gives an item's later paragraphs a blank bullet."""
    if numbering is None:
        return {}
    schemes: dict[str | None, list[tuple[ItemKind, int]]] = {}
    for scheme in numbering.iterchildren(f"{W}abstractNum"):
        levels = schemes[scheme.get(f"{W}abstractNumId")] = []
        for depth, level in enumerate(scheme.iterchildren(f"{W}lvl")):
            kind: ItemKind = "bullet" if _value(level, "numFmt") == "bullet" else "number"
            levels.append((kind if _value(level, "lvlText").strip() else "continued", depth))
    return {
        (used.get(f"{W}numId", ""), str(level[1])): level
        for used in numbering.iterchildren(f"{W}num")
        for level in schemes.get(_value(used, "abstractNumId"), ())
    }


def _value(parent: Element, path: str) -> str:
    return "" if (node := parent.find(f"{W}{path}")) is None else node.get(_VALUE, "")


def _field_address(instruction: str) -> str:
    found = re.match(r'\s*HYPERLINK(?:\s+"([^"]*)")?(?:\s+\\l\s+"([^"]*)")?', instruction)
    return (found[1] or "") + (f"#{found[2]}" if found[2] else "") if found else ""


def _revision(node: Element, move: str = "") -> Revision:
    return Revision(node.get(_AUTHOR, ""), node.get(f"{W}date", ""), move)


def _mark(setting: Element) -> Mark | None:
    if setting.tag in _TOGGLES:
        return None if setting.get(_VALUE) in ("0", "false", "off") else _TOGGLES[setting.tag]
    if setting.tag == f"{W}vertAlign":
        return {"superscript": Mark("super"), "subscript": Mark("sub")}.get(setting.get(_VALUE, ""))
    name = setting.get(f"{W}ascii") or (setting.tag == f"{W}rStyle" and setting.get(_VALUE))
    return Mark("code") if name and _CODE_FONT.search(name) else None
