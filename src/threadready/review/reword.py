"""Changing the words of one paragraph, and nothing else of it."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from threadready.mirror.model import SCRIPTS, Mark, Paragraph, marked
from threadready.review.align import TOKEN, common, gaps
from threadready.review.bits import GONE, Bit, bare_address, safe_url, still_open
from threadready.review.edits import RefusedError, Reword

_KEPT_TOKENS = 5
"""Unchanged tokens in the middle of retyped text, from which on their markup and wrapping are kept."""


def reworded(paragraph: Paragraph, bits: list[Bit], edits: Iterable[Reword], split: bytes) -> list[Bit]:
    """`edits` do not overlap, and are in order. `split` is the source that starts another paragraph like this one."""
    bits = list(bits)
    addresses = _own_addresses(bits)
    letters = [index for index, bit in enumerate(bits) if bit.text]
    labels = _labels(bits)
    inserted: dict[int, list[Bit]] = {}
    last_slot = 0
    for edit in (part for whole in edits for part in _narrowed(whole)):
        gone = letters[edit.start : edit.end]
        low = letters[edit.start - 1] + 1 if edit.start else 0
        high = letters[edit.end] if edit.end < len(letters) else len(bits)
        if any(bits[index].kind == "fixed" for index in gone) or bits[high : high + 1] == [Bit("fixed", " ")]:
            raise RefusedError("It changes something that the Markdown does not spell as text, such as a task's box.")
        new = list(edit.new)
        if new:
            last_slot = _slot(bits, edit, gone, range(max(low, last_slot), high + 1))
            new = list(_fitted(new, bits[:last_slot], bits[last_slot:], split))
        if paragraph.syntax != "code":
            _keep_wrapping(bits, gone, new, [index for index in (high, low - 1) if 0 <= index < len(bits)])
        inserted.setdefault(last_slot, []).extend(new)
        for index in gone:
            bits[index] = GONE
    for (opening, closing), label in labels.items():
        if GONE in bits[opening:closing] or any(inserted.get(slot) for slot in range(opening + 1, closing + 1)):
            bits[closing] = bits[closing]._replace(source=b"][%b]" % label)
    bits = [bit for index in range(len(bits) + 1) for bit in (*inserted.get(index, ()), *bits[index : index + 1])]
    return _retargeted(bits, addresses) if addresses else bits


def _links(bits: list[Bit]) -> Iterator[tuple[int, int, str]]:
    """Where each link opens and closes, and its words."""
    opening = 0
    for index, bit in enumerate(bits):
        if bit.kind == "open" and bit.value.name == "link":
            opening = index
        elif bit.kind == "close" and bit.value.name == "link":
            yield opening, index, "".join(one.text for one in bits[opening:index]).strip()


def _own_addresses(bits: list[Bit]) -> dict[Mark, str]:
    """The links whose words are their own address."""
    links = ((bits[closing].value, words) for _, closing, words in _links(bits))
    return {mark: words for mark, words in links if bare_address(words) == bare_address(mark.url)}


def _retargeted(bits: list[Bit], addresses: dict[Mark, str]) -> list[Bit]:
    """A link that shows its address must not come to show one and lead to another."""
    for opening, closing, words in _links(bits):
        mark = bits[closing].value
        is_edited = any(bit.kind in ("new", "gone") for bit in bits[opening:closing])
        if not is_edited or addresses.get(mark, words) == words or not re.fullmatch(r"\S+[./@]\S+", words):
            continue
        holder = next((at for at in (closing, opening) if mark.url.encode() in bits[at].source), None)
        if holder is None or not re.match("https?://", words) or any(bit.kind == "split" for bit in bits):
            raise RefusedError(
                "It changes the address that a link shows, and the link would still lead to the old one."
            )
        url = safe_url(words)
        bits[holder] = bits[holder]._replace(source=url.encode().join(bits[holder].source.rsplit(mark.url.encode(), 1)))
        for at in (opening, closing):
            bits[at] = bits[at]._replace(value=Mark("link", url))
    return bits


def _labels(bits: list[Bit]) -> dict[tuple[int, int], bytes]:
    """The links whose words are also their reference's label, which must be spelled out once the words change."""
    labels, opening = {}, 0
    for index, bit in enumerate(bits):
        if bit.kind == "open" and bit.source == b"[":
            opening = index
        elif bit.kind == "close" and bit.source in (b"]", b"][]"):
            labels[opening, index] = b"".join(
                b" " if one.kind == "wrap" else one.source for one in bits[opening + 1 : index]
            )
    return labels


def _narrowed(edit: Reword) -> Iterator[Reword]:
    """Reviewers retype more than they change."""
    looks = [marks for piece, marks in marked(edit.paragraph.pieces) for _ in piece.text][edit.start : edit.end]
    if not edit.new or not looks or any(bit.kind != "new" for bit in edit.new) or any(SCRIPTS & one for one in looks):
        yield edit
        return
    old, new = (
        TOKEN.findall(edit.paragraph.text[edit.start : edit.end]),
        TOKEN.findall("".join(b.text for b in edit.new)),
    )
    kept: dict[int, int] = {}
    for _, group in groupby(enumerate(common(old, new).items()), lambda entry: [at - entry[0] for at in entry[1]]):
        run = [pair for _, pair in group]
        if len(run) >= _KEPT_TOKENS or run[0] == (0, 0) or run[-1] == (len(old) - 1, len(new) - 1):
            kept.update(run)
    for left, right in gaps(kept, len(old), len(new)):
        start, end = (edit.start + sum(map(len, old[:stop])) for stop in (left.start, left.stop))
        yield edit._replace(start=start, end=end, new=tuple(typed("".join(new[right.start : right.stop]))))


def typed(text: str) -> Iterator[Bit]:
    """A bit for each word, and each space."""
    for is_space, letters in groupby(text, str.isspace):
        run = "".join(letters)
        yield from (Bit("new", part) for part in (run if is_space else [run]))


def _slot(bits: list[Bit], edit: Reword, gone: list[int], slots: range) -> int:
    """Where among the markup the new words go: they keep what all the old words had, and then follow their look."""

    text = "".join(bit.text for bit in edit.new)

    def names(slot: int) -> set[str]:
        return {bit.value.name for bit in still_open(bits[:slot])}

    at = {slot: names(slot) for slot in slots if slot in (slots[0], *gone[:1]) or not bits[slot - 1].text}
    had = [marks for slot, marks in at.items() if slot in gone]
    required, wanted = set.intersection(*had) if had else set(), set(edit.look)
    # Whether words are raised or lowered is for the reviewer alone to say.
    level = {mark.name for mark in SCRIPTS} - wanted
    required -= level
    at = {slot: marks for slot, marks in at.items() if not (marks & level and text.strip())}
    if not at:
        raise RefusedError("It puts ordinary text inside a superscript or subscript.")
    if gone and "autolink" in required:
        # A link that is its own address holds only what can be part of one.
        is_whole = bits[gone[0] - 1].kind == "open" and bits[gone[-1] + 1].kind == "close"
        if not re.fullmatch(r"[^\s<>]*[:@][^\s<>]+" if is_whole else r"[^\s<>]+", text):
            required.remove("autolink")
    if not gone and not all(letter.isalnum() or letter in "_.:/-()" for letter in text.rstrip(".:") or " "):
        # Typing beside code or a link takes on its look, though a further word or a comma is seldom meant to.
        wanted -= {"code", "link"}
    return min(at, key=lambda slot: (not required <= at[slot], len(at[slot] ^ (wanted | required)), slot not in gone))


def _fitted(new: list[Bit], before: list[Bit], after: list[Bit], split: bytes) -> Iterator[Bit]:
    """Without markup that is in force already, and with that markup closed and reopened round a paragraph's end."""
    opened = still_open(before)
    in_force = {bit.value for bit in opened}
    for bit in new:
        if bit.kind == "split":
            closers = reversed(still_open(reversed(after), "close"))
            yield from (GONE, *closers, bit._replace(source=split), *opened, GONE)
        elif bit.kind not in ("open", "close") or bit.value not in in_force:
            yield bit


def _keep_wrapping(bits: list[Bit], gone: list[int], new: list[Bit], beside: list[int]) -> None:
    """A line end among the old words moves to a space among the new ones, or else to one beside them."""
    for place, index in enumerate(gone):
        if bits[index].kind != "wrap":
            continue
        spaces = [at for at, bit in enumerate(new) if bit == Bit("new", " ")]
        if spaces:
            new[min(spaces, key=lambda at: abs(at / len(new) - place / len(gone)))] = bits[index]
        elif all(bits[at].kind != "wrap" for at in beside):
            for at in [at for at in beside if bits[at] == Bit("text", " ", b" ")][:1]:
                bits[at] = bits[index]
