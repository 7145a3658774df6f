"""The difference between two texts, word by word."""

from typing import Literal, NamedTuple

from rapidfuzz.distance import LCSseq


class Stretch(NamedTuple):
    change: Literal["same", "removed", "added"]
    text: str


def word_diff(old: str, new: str) -> list[Stretch]:
    """Stretches of whole words, to be shown with spaces between them. Wrapping is no difference."""
    before, after = old.split(), new.split()
    stretches: list[Stretch] = []
    old_at = new_at = 0
    for block in LCSseq.editops(before, after).as_matching_blocks():
        stretches += [
            Stretch("removed", " ".join(before[old_at : block.a])),
            Stretch("added", " ".join(after[new_at : block.b])),
            Stretch("same", " ".join(before[block.a : block.a + block.size])),
        ]
        old_at, new_at = block.a + block.size, block.b + block.size
    return [stretch for stretch in stretches if stretch.text]
