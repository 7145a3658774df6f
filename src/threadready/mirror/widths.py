"""How a table shares the page between its columns."""

from collections import defaultdict

from threadready.mirror.model import Group

_LINE = 100
"""About how many characters of a table's text fit across the page."""
_PADDING = 3
_LONGEST_WORD = 32


def column_shares(rows: list[Group]) -> list[float]:
    """As a browser does: each column gets room for its longest word, and the rest goes by the amount of text."""
    least: dict[int, float] = defaultdict(lambda: _PADDING + 1)
    most: dict[int, float] = defaultdict(lambda: _PADDING + 1)
    taken_until: dict[int, int] = {}
    for number, row in enumerate(rows):
        column = 0
        for cell in row.groups():
            while taken_until.get(column, 0) > number:
                column += 1
            down, across, _ = cell.value or (1, 1, False)
            lines = [line for paragraph in cell.paragraphs() for line in paragraph.text.split("\n")]
            word = max((len(word) for line in lines for word in line.split()), default=0)
            # A long word is usually code or a bold title, whose letters are wider.
            word_room = min(word, _LONGEST_WORD) * 1.2 / across + _PADDING
            line_room = min(max(map(len, lines), default=0), 6 * _LINE) * 1.1 / across + _PADDING
            for spanned in range(column, column + across):
                least[spanned] = max(least[spanned], word_room)
                most[spanned] = max(most[spanned], line_room, word_room)
                taken_until[spanned] = number + down
            column += across
    spare, wanted = max(_LINE - sum(least.values()), 0), sum(most.values()) - sum(least.values())
    widths = [least[at] + (most[at] - least[at]) * min(spare / (wanted or 1), 1) for at in sorted(least)]
    return [round(width / sum(widths), 4) for width in widths]
