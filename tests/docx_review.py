"""A reviewer who marks up a DOCX in the way that Word records it. It shares no code with the product."""

import io
import zipfile
from copy import deepcopy
from itertools import count

from lxml import etree

MAIN = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
W = f"{{{MAIN}}}"
W14 = "{http://schemas.microsoft.com/office/word/2010/wordml}"
W15 = "{http://schemas.microsoft.com/office/word/2012/wordml}"
STORIES = ("word/document.xml", "word/footnotes.xml")
_SHOWN = {f"{W}br": "\n", f"{W}tab": "\t", f"{W}drawing": "□", f"{W}footnoteReference": "□", f"{W}softHyphen": "\xad"}


def element(name, /, *children, **attributes):
    node = etree.Element(W + name, {W + key: str(value) for key, value in attributes.items()})
    node.extend(children)
    return node


def run_text(run):
    return "".join((n.text or "") if n.tag in (f"{W}t", f"{W}delText") else _SHOWN.get(n.tag, "") for n in run)


def new_run(text, like=None):
    run = element("r", *(deepcopy(like.findall(f"{W}rPr")) if like is not None else ()))
    for index, line in enumerate(text.split("\n")):
        run.extend([element("br")] * bool(index) + [element("t")])
        run[-1].text = line
        run[-1].set("{http://www.w3.org/XML/1998/namespace}space", "preserve")
    return run


def runs(paragraph, without=("ins", "moveTo")):
    hidden = [W + name for name in without]
    return [run for run in paragraph.iter(f"{W}r") if run_text(run) and next(run.iterancestors(*hidden), None) is None]


def text_of(paragraph):
    """With all changes rejected."""
    return "".join(map(run_text, runs(paragraph)))


def style_of(paragraph):
    return next((node.get(f"{W}val") for node in paragraph.iterfind(f"{W}pPr/{W}pStyle")), "")


class Review:
    def __init__(self, data, author="Reviewer A"):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            self.parts = {name: archive.read(name) for name in archive.namelist()}
        self.roots = {name: etree.fromstring(self.parts[name]) for name in (*STORIES, "word/comments.xml")}
        self.author, self._ids = author, count(9000 + len(self.roots["word/comments.xml"]))

    @property
    def paragraphs(self):
        """But for the opening note and the contents."""
        found = (node for name in STORIES for node in self.roots[name].iter(f"{W}p"))
        return [node for node in found if not style_of(node).startswith(("TOC", "Provenance"))]

    def paragraph(self, words, occurrence=1):
        return [node for node in self.paragraphs if words in text_of(node)][occurrence - 1]

    def find(self, words, occurrence=1):
        start = text_of(paragraph := self.paragraph(words, occurrence)).index(words)
        return paragraph, start, start + len(words)

    def _tracked(self, name, *children):
        return element(name, *children, id=next(self._ids), author=self.author, date="2027-01-02T10:00:00Z")

    def _cut(self, paragraph, at):
        """The runs before and after a place."""
        before = []
        for run in runs(paragraph):
            text = run_text(run)
            if 0 < at < len(text):
                halves = new_run(text[:at], run), new_run(text[at:], run)
                run.addnext(halves[1])
                run.getparent().replace(run, halves[0])
                run = halves[0]
            if at > 0:
                before.append(run)
            at -= len(text)
        return before, runs(paragraph)[len(before) :]

    def _put(self, paragraph, at, *nodes):
        before, after = self._cut(paragraph, at)
        for node in reversed(nodes) if before else nodes:
            if before:
                last = before[-1]
                (last.getparent() if last.getparent().tag == f"{W}del" else last).addnext(node)
            elif after:
                after[0].addprevious(node)
            else:
                paragraph.append(node)

    def comment(self, paragraph, start, end, text, reply_to=None, done=None):
        number = next(self._ids)
        self._put(
            paragraph, end, element("commentRangeEnd", id=number), element("r", element("commentReference", id=number))
        )
        self._put(paragraph, start, element("commentRangeStart", id=number))
        body = element("p", new_run(text))
        body.set(f"{W14}paraId", str(number))
        note = element("comment", body, id=number, author=self.author, date="2027-01-02T10:00:00Z")
        self.roots["word/comments.xml"].append(note)
        if reply_to or done is not None:
            extended = self.roots.setdefault("word/commentsExtended.xml", etree.Element(f"{W15}commentsEx"))
            details = {"paraId": number, "paraIdParent": reply_to, "done": int(bool(done))}
            etree.SubElement(
                extended, f"{W15}commentEx", {W15 + k: str(v) for k, v in details.items() if v is not None}
            )
        return number

    def replace(self, paragraph, start, end, new="", look=None, tracked=True):
        """New words look like the first that they replace, or else the one before. `look` is a run's XML settings."""
        first = len(self._cut(paragraph, start)[0])
        before = self._cut(paragraph, end)[0]
        old = before[first:]
        if new:
            run = new_run(new, next(iter(old or before[-1:] or runs(paragraph)), None))
            if look is not None:
                run[: len(run.findall(f"{W}rPr"))] = [etree.fromstring(f'<w:rPr xmlns:w="{MAIN}">{look}</w:rPr>')]
            self._put(paragraph, end, self._tracked("ins", run) if tracked else run)
        for run in old:
            self._strike(run) if tracked else run.getparent().remove(run)

    def _strike(self, run, name="del"):
        run.addprevious(wrapper := self._tracked(name))
        wrapper.append(run)
        for text in run.iterchildren(f"{W}t") if name == "del" else ():
            text.tag = f"{W}delText"

    def _mark(self, paragraph, name):
        if paragraph.find(f"{W}pPr") is None:
            paragraph.insert(0, element("pPr"))
        paragraph[0].append(element("rPr", self._tracked(name)))

    def _like(self, paragraph):
        settings = deepcopy(paragraph.findall(f"{W}pPr"))
        for one in settings:
            etree.strip_elements(one, f"{W}rPr")
        return element("p", *settings)

    def add_after(self, paragraph, text, like=None):
        """Enter at the end of a paragraph: its mark is the new one, and the old mark ends the new text."""
        new = self._like(paragraph if like is None else like)
        new.append(self._tracked("ins", new_run(text)))
        paragraph.addnext(new)
        if paragraph.find(f"{W}pPr/{W}rPr/{W}ins") is None:
            self._mark(paragraph, "ins")
        else:
            self._mark(new, "ins")
        return new

    def add_before(self, paragraph, text, like=None):
        new = self._like(paragraph if like is None else like)
        new.append(self._tracked("ins", new_run(text)))
        self._mark(new, "ins")
        paragraph.addprevious(new)
        return new

    def delete(self, paragraph, name="del"):
        for run in runs(paragraph):
            self._strike(run, name)
        self._mark(paragraph, name)

    def move(self, paragraph, after):
        moved = deepcopy(paragraph)
        self.delete(moved, "moveTo")
        self.delete(paragraph, "moveFrom")
        after.addnext(moved)
        name = f"move{next(self._ids)}"
        paragraph.insert(1, element("moveFromRangeStart", name=name))
        moved.insert(1, element("moveToRangeStart", name=name))

    def split(self, paragraph, at):
        second = self._like(paragraph)
        second.extend(self._cut(paragraph, at)[1])
        paragraph.addnext(second)
        self._mark(paragraph, "ins")

    def join(self, paragraph):
        self._mark(paragraph, "del")

    def delete_row(self, cell):
        next(cell.iterancestors(f"{W}tr")).insert(0, element("trPr", self._tracked("del")))

    def add_row(self, cell, *texts):
        cells = [element("tc", element("p", self._tracked("ins", new_run(text)))) for text in texts]
        next(cell.iterancestors(f"{W}tr")).addnext(element("tr", element("trPr", self._tracked("ins")), *cells))

    def accepted(self):
        """Each paragraph with all changes accepted: its depth in lists, and its words."""
        read, words = [], ""
        for paragraph in self.paragraphs:
            words += "".join(map(run_text, runs(paragraph, without=("del", "moveFrom"))))
            if not any(paragraph.find(f"{W}pPr/{W}rPr/{W}{name}") is not None for name in ("del", "moveFrom")):
                depth = next((node.get(f"{W}val") for node in paragraph.iterfind(f"{W}pPr/{W}numPr/{W}ilvl")), None)
                kind = style_of(paragraph) if style_of(paragraph).startswith(("Heading", "Source")) else ""
                read += [(kind, depth, " ".join(words.split()))] * bool(words.strip())
                words = ""
        return read

    def save(self):
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, data in {**self.parts, **{n: etree.tostring(root) for n, root in self.roots.items()}}.items():
                archive.writestr(name, data)
        return packed.getvalue()
