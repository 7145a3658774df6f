"""What changed between two texts or two revisions of a document, for a reader."""

import re
from collections import Counter
from html import escape, unescape
from typing import Literal, NamedTuple

import pyromark
from markupsafe import Markup
from rapidfuzz.fuzz import ratio

from threadready.markdown.document import Document
from threadready.markdown.events import OPTIONS
from threadready.markdown.outline import HTML_COMMENT, Heading
from threadready.site.markup import GIVEN_ID
from threadready.worddiff import Stretch, word_diff

_CONTEXT_WORDS = 14
_ALIKE = 60
# A word that stands for the end of a passage, since the diff sees no white space.
_BREAK = "\ue000"
_HEADING = re.compile(r"<h([1-6])>([^\n]{0,2000}?)</h\1>")
_TARGET = re.compile(r'<a href="([^"#][^"]*)"[^<>]*>([^<]*+)</a>|<img src="([^"]{1,200})"[^<>]*>')
# As `wording` writes one. It is news only where it changed.
_ADDRESS = re.compile(r" ?\((?:\.\./|https?://|[^\s()#]*#)[^\s()]*\)")
_BLOCK_END = re.compile(r"</(?:p|li|tr|pre|div)>|<[uo]l\b[^<>]*>")
_CODE = re.compile(r"<pre><code[^<]*+")
_TAG = re.compile(r"<[a-zA-Z/][^<>]*>")


class Change(NamedTuple):
    """`heading` is today's, or the old one of a removed section, or None above the first heading."""

    kind: Literal["added", "removed", "changed"]
    heading: Heading | None
    diff: Markup


class Part(NamedTuple):
    """A heading and what follows it up to the next, as the parser's HTML. That is ten times quicker than a tree."""

    heading: Heading | None
    html: str

    @property
    def wording(self) -> str:
        """A line for each block, with where links and images lead."""
        text = _TARGET.sub(lambda found: f"{found[2] or ''} ({found[1] or found[3]})", self.html)
        text = _CODE.sub(lambda code: code[0].replace("\n", _BREAK), text)
        text = _BLOCK_END.sub(_BREAK, text.replace("</td>", " | ").replace("</th>", " | "))
        lines = (" ".join(line.split()) for line in unescape(_TAG.sub("", text)).split(_BREAK))
        return "\n".join(filter(None, lines))


Parts = dict[tuple[str, int], Part]


def diff_html(old: str, new: str, whole: bool = False) -> Markup:
    """Unless `whole`, long unchanged stretches are cut to a few words on each side of a change."""
    stretches = _joined(word_diff(*(text.replace("\n", f" {_BREAK} ") for text in (old, new))))
    parts = []
    for index, (change, text) in enumerate(stretches):
        if change == "same":
            text = text if whole else _ADDRESS.sub("", text)
            parts.append(escape(text if whole else _context(text, index > 0, index < len(stretches) - 1)))
        else:
            parts.append(("<del>{}</del>" if change == "removed" else "<ins>{}</ins>").format(escape(text)))
    return Markup(" ".join(parts).replace(_BREAK, "<br>"))


def _joined(stretches: list[Stretch]) -> list[Stretch]:
    """A rewritten sentence shares a few small words with the old one by chance, and reads better as one change."""
    joined: list[Stretch] = []
    removed: list[str] = []
    added: list[str] = []
    for index, (change, text) in enumerate([*stretches, Stretch("same", "")]):
        if change == "same" and not (0 < index < len(stretches) - 1 and len(text) < 8):
            joined += [Stretch("removed", " ".join(removed)), Stretch("added", " ".join(added)), Stretch(change, text)]
            removed, added = [], []
        else:
            removed += [text] * (change != "added")
            added += [text] * (change != "removed")
    return [stretch for stretch in joined if stretch.text]


def _context(text: str, after_change: bool, before_change: bool) -> str:
    words = text.split()
    head, tail = _CONTEXT_WORDS * after_change, _CONTEXT_WORDS * before_change
    return text if len(words) <= head + tail + 4 else " ".join([*words[:head], "…", *words[len(words) - tail :]])


def changed_sections(before: Parts, after: Parts) -> list[Change]:
    """In today's order, then those removed. Wrapping, emphasis, comments and generated regions are no change."""
    gone = {key: part.wording for key, part in before.items() if key not in after}
    changes = []
    for key, part in after.items():
        if key in before and before[key].html == part.html:
            continue
        now = part.wording
        was = before[key].wording if key in before else _take_most_alike(gone, now)
        if was != now:
            changes.append(Change("changed" if was else "added", part.heading, diff_html(was, now)))
    return changes + [Change("removed", before[key].heading, diff_html(was, "")) for key, was in gone.items() if was]


def _take_most_alike(gone: dict[tuple[str, int], str], wording: str) -> str:
    """The old text of a section whose heading was reworded."""
    scores = {key: ratio(was[:500], wording[:500], score_cutoff=_ALIKE) for key, was in gone.items()}
    return gone.pop(max(scores, key=scores.__getitem__)) if any(scores.values()) else ""


def parts_of(document: Document) -> Parts:
    """By each heading's words, and how often they came before."""
    source = document.parseable.encode()
    for region in reversed(document.regions):
        source = source[: region.start] + source[region.end :]
    opening, *rest = _HEADING.split(HTML_COMMENT.sub("", pyromark.html(source.decode(), options=OPTIONS)))
    parts, seen = {("", 0): Part(None, opening)}, Counter[str]()
    for level, words, body in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        heading = Heading(int(level), GIVEN_ID.sub("", unescape(_TAG.sub("", words))).strip(), "", 0, 0)
        seen[heading.words] += 1
        parts[heading.words, seen[heading.words]] = Part(heading, f"{words}</p>{body}")
    return parts


def linked_parts(document: Document) -> Parts:
    """With the headings' ids, for the document that the site shows."""
    parts, seen = parts_of(document), Counter[str]()
    for heading in document.outline.headings:
        seen[heading.words] += 1
        if part := parts.get(key := (heading.words, seen[heading.words])):
            parts[key] = part._replace(heading=heading)
    return parts
