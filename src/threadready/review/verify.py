"""An edit counts only if the document, parsed again, reads exactly as the reviewer's copy says it should."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from threadready.findings import InputError
from threadready.markdown.document import Document
from threadready.mirror.layout import Layout
from threadready.mirror.model import Paragraph
from threadready.review.edits import Edit, Join, Lines, RefusedError
from threadready.review.splice import Reading, Splicer, reading, shape_of

_UNSAFE = "Written into the Markdown, it would change the markup or the structure round it."
_CLASH = "Together with another suggestion, it would change the markup or the structure round it."


class Verifier:
    def __init__(self, layout: Layout) -> None:
        self._layout, self._document = layout, layout.document
        self._whole = (0, len(layout.document.data))

    @cached_property
    def _known(self) -> dict[Paragraph, Reading]:
        return {paragraph: reading(shape_of(paragraph), paragraph.pieces) for paragraph in self._layout.written}

    def edited(self, edits: list[Edit], window: tuple[int, int] | None = None) -> bytes:
        """The document, or a window of it, with the edits made. RefusedError unless it then reads as it should."""
        start, end = window or self._whole
        splicer = Splicer(self._layout, edits)
        source = splicer.source(start, end)
        paragraphs = [one for one in self._layout.written if not window or start <= one.start < end]
        result = self._parsed(source, window)
        if result is None or _readings(result) != splicer.expected(paragraphs, self._known):
            raise RefusedError(_UNSAFE)
        hidden = Counter(tag for at, tag in self._layout.hidden if start <= at < end)
        if hidden - Counter(tag for _, tag in result.hidden):
            raise RefusedError("It would also delete an HTML comment or anchor, which the mirror does not show.")
        return source

    def sift(self, groups: Sequence[list[Edit]]) -> tuple[bytes, dict[int, str]]:
        """The document with every group of edits that is safe, and by index the reason for each that is not."""
        if not any(groups):
            return self._document.data, {}
        refused: dict[int, str] = {}
        order = sorted(
            (index for index, edits in enumerate(groups) if edits), key=lambda at: groups[at][0].paragraph.start
        )

        def attempt(indexes: list[int], whole: bool) -> bytes | RefusedError:
            edits = [edit for index in sorted(indexes) for edit in groups[index]]
            try:
                return self.edited(edits, None if whole or not edits else self._window(edits))
            except RefusedError as refusal:
                return refusal

        def safe(base: list[int], indexes: list[int], whole: bool) -> list[int]:
            """Those that hold together with `base`, found by halving."""
            outcome = attempt(base + indexes, whole)
            if isinstance(outcome, bytes):
                return indexes
            if len(indexes) == 1:
                refused[indexes[0]] = _CLASH if base and str(outcome) == _UNSAFE else str(outcome)
                return []
            left, right = indexes[: len(indexes) // 2], indexes[len(indexes) // 2 :]
            kept = safe(base, left, whole)
            return kept + safe(base + kept if whole else base, right, whole)

        if isinstance(outcome := attempt(order, True), bytes):
            return outcome, refused
        # Each is tried in its own surroundings, which is quick. Only faults between suggestions need the whole text.
        kept = safe([], safe([], order, False), True)
        return self.edited([edit for index in sorted(kept) for edit in groups[index]]), refused

    def _window(self, edits: list[Edit]) -> tuple[int, int] | None:
        """The blocks that the edits touch and one more on each side, if they read the same when taken alone."""
        blocks, lines = self._document.root.children, Lines(self._document.data)
        touched = [edit.paragraph for edit in edits] + [edit.following for edit in edits if isinstance(edit, Join)]
        indexes = [bisect_right(blocks, paragraph.start, key=lambda block: block.start) - 1 for paragraph in touched]
        low, high = min(indexes) - 1, max(indexes) + 2
        start = lines.start(blocks[low].start) if low > 0 else 0
        end = lines.start(blocks[high].start) if high < len(blocks) else self._whole[1]
        now = [known for paragraph, known in self._known.items() if start <= paragraph.start < end]
        alone = self._parsed(self._document.data[start:end], (start, end))
        return (start, end) if alone and _readings(alone) == now else None

    @cached_property
    def _definitions(self) -> bytes:
        """What a window needs from elsewhere, for its reference links and footnote marks to be such."""
        nodes = list(self._document.root.walk("Link", "Image", "FootnoteReference"))
        notes = {f"[^{node.value}]:" for node in nodes if isinstance(node.value, str)}
        links = {
            f"[{to['id']}]: <{to['dest_url']}>" for node in nodes if isinstance(to := node.value, dict) and to["id"]
        }
        return "\n\n".join(["", *links, *notes]).encode()

    def _parsed(self, source: bytes, window: tuple[int, int] | None) -> Layout | None:
        try:
            layout = Layout(Document(self._document.path, source + self._definitions if window else source))
            if not window and _regions(layout.document) != _regions(self._document):
                return None
        except InputError:
            return None
        return layout


def _readings(layout: Layout) -> list[Reading]:
    return [reading(shape_of(paragraph), paragraph.pieces) for paragraph in layout.written]


def _regions(document: Document) -> list[bytes]:
    return [document.data[region.mark : region.end] for region in document.regions]
