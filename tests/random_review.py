"""Seeded random reviews of any Markdown file, judged without the product's own reading of it."""

import random
import re
from collections import Counter, defaultdict

from docx_review import Review, W, style_of, text_of

from threadready.markdown.document import Document
from threadready.mirror.ast import Converter
from threadready.mirror.layout import Layout
from threadready.mirror.pandoc import write_docx
from threadready.review.docx import Copy
from threadready.review.place import placed_comments
from threadready.review.route import Route
from threadready.review.suggestions import Revision

_PHRASES = (
    "seldom",
    "a bounded queue",
    "x_1 * y",
    "<b>[not](markup)</b>",
    "naïve “text”",
    "1. first",
    "a | b",
    "`ticks`",
)
_KINDS = ["replace"] * 8 + ["delete"] * 4 + ["insert"] * 4 + ["add", "add", "remove", "move"]


def exported(data):
    """A mirror of a file that is in no workspace, with no pictures."""
    layout = Layout(Document("design.md", data))
    converter = Converter(layout, lambda piece: "left out", lambda url, offset: url if "://" in url else None)
    return write_docx(converter.blocks(layout.body), {}, {}, "")


def route_of(data, review):
    layout = Layout(Document("design.md", data))
    return Route(Copy("copy.docx", review.save()), layout, layout)


def comment_at_random(data, review, seed, count):
    """The true line of each. A word's nth use in the copy is its nth in the file, where both use it equally often."""
    text, uses, lines = data.decode(), defaultdict(list), defaultdict(list)
    for number, line in enumerate(text.split("\n"), 1):
        for word in re.findall(r"[^\W_]+", line):
            lines[word].append(number)
    for paragraph in review.paragraphs:
        for word in re.finditer(r"[^\W_]+", re.sub("⟦[^⟧]*⟧", lambda note: " " * len(note[0]), text_of(paragraph))):
            uses[word[0]].append((paragraph, *word.span()))
    known = [
        pair
        for word, places in uses.items()
        # Footnotes stand in another order in the copy.
        if len(places) == len(lines[word]) and (len(places) == 1 or "[^" not in text) and len(word) > 2
        for pair in zip(places, lines[word], strict=True)
    ]
    chosen = random.Random(seed).sample(known, min(count, len(known)))
    for number, (place, _) in enumerate(chosen):
        review.comment(*place, f"Comment {number}")
    return {f"Comment {number}": line for number, (_, line) in enumerate(chosen)}


def _is_prose(paragraph):
    plain = style_of(paragraph) in ("BodyText", "FirstParagraph", "Compact")
    return plain and paragraph.getparent().tag == f"{W}body" and "⟦" not in text_of(paragraph)


def _edit(review, paragraph, targets, chance):
    text, kind, phrase = text_of(paragraph), chance.choice(_KINDS), chance.choice(_PHRASES)
    words = [word.span() for word in re.finditer(r"\S*\w\S*" if chance.random() < 0.5 else r"\w+", text)]
    first = chance.randrange(len(words))
    start, end = words[first][0], words[min(first + chance.choice((0, 0, 1, 2, 6)), len(words) - 1)][1]
    if kind in ("add", "remove", "move") and _is_prose(paragraph):
        if kind == "add":
            review.add_after(paragraph, f"A new point, {phrase}.")
        elif kind == "move" and targets and paragraph.find(f"{W}pPr/{W}numPr") is None:
            review.move(paragraph, chance.choice(targets))
        else:
            review.delete(paragraph)
    elif kind == "insert":
        review.replace(paragraph, end, end, f" {phrase}")
    else:
        review.replace(
            paragraph, start, end + (kind == "delete" and text[end : end + 1] == " "), phrase * (kind != "delete")
        )


def _edited(mirror, seed, count, left_out=()):
    """Each edit has a reviewer of its own, by whose name it is known."""
    review, chance = Review(mirror), random.Random(seed)
    usable = [p for p in review.paragraphs if re.search(r"\w", text := text_of(p)) and not re.search("[⟦☐☑]", text)]
    usable = [p for p in usable if style_of(p) not in ("FrontMatter", "AlertLabel")][::2]
    chosen = chance.sample(usable, min(count, len(usable)))
    free = [p for p in usable if p not in chosen and _is_prose(p) and p.find(f"{W}pPr/{W}numPr") is None]
    for number, paragraph in enumerate(chosen):
        review.author, own = f"Reviewer {number}", random.Random(f"{seed} {number}")
        if review.author not in left_out:
            _edit(review, paragraph, free[number :: len(chosen)], own)
    return review, len(chosen)


def trial(data, seed, count):
    """Counts of what went right and wrong, and the suggestions that were not applied."""
    mirror = exported(data)
    review, made = _edited(mirror, seed, count)
    route = route_of(data, review)
    revision = Revision([route], route.today)
    refused = [suggestion for suggestion in revision.suggestions if not suggestion.applied]
    left_out = {suggestion.author for suggestion in refused}
    expected = _edited(mirror, seed, count, left_out)[0].accepted()
    found = Review(exported(revision.data)).accepted()
    wrong = list((Counter(found) - Counter(expected)) + (Counter(expected) - Counter(found)))
    truth = comment_at_random(data, review := Review(mirror), seed, count)
    placed = {comment.text: comment.line for comment in placed_comments(route_of(data, review), "")}
    counts = Counter(
        edits=made, applied=made - len(left_out), wrong=len(wrong) or found != expected, comments=len(truth)
    )
    counts["placed"] = sum(placed[text] == line for text, line in truth.items())
    return counts, refused, wrong
