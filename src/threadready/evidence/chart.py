"""Runs as a bar chart in SVG. It paints its own background, so it reads on any page, light or dark."""

import math
import re
from collections.abc import Iterator
from html import escape

from threadready.evidence.runs import Run, comparable_groups
from threadready.units import parse_unit, spell_briefly, with_unit

_WIDTH, _MARGIN, _ROW, _BAR = 720, 20, 46, 14
_PLOT = _WIDTH - 2 * _MARGIN
_LINE_CHARACTERS = 92
# The attributes give the light colours, for renderers that know no media query.
_DARK = (
    "@media (prefers-color-scheme: dark) {"
    ".paper{fill:#161b22;stroke:#3d444d}.ink{fill:#f0f6fc}.faint{fill:#b1bac4}.bar{fill:#4493f8}"
    ".grid{stroke:#3d444d}.whisker{stroke:#f0f6fc}.failed{fill:#ff7b72}}"
)
_TEXT_COLOURS = {"ink": "#1f2328", "faint": "#59636e", "failed": "#cf222e"}
_NOT_IN_XML = re.compile("[\0-\x1f\ud800-\udfff\ufffe\uffff]")


def draw_chart(title: str, rows: list[Run]) -> str:
    """A panel for each kind of unit. Every axis starts at zero."""
    parts, top = [_text(_MARGIN, 30, title, "ink", size=15, extra=' font-weight="600"', room=72)], 40
    for group in comparable_groups(rows):
        parts += _panel(group, top)
        top += 30 + len(group) * _ROW + 24
    summary = "; ".join(f"{row.label}: {row.result}" for row in rows)
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{_WIDTH}" height="{top + 6}" '
            f'viewBox="0 0 {_WIDTH} {top + 6}" font-family="Helvetica, Arial, DejaVu Sans, sans-serif">',
            f"<title>{_plain(title)}</title><desc>{_plain(summary)}</desc><style>{_DARK}</style>",
            f'<rect class="paper" x="0.5" y="0.5" width="{_WIDTH - 1}" height="{top + 5}" rx="6" '
            'fill="#ffffff" stroke="#d1d9e0"/>',
            *parts,
            "</svg>\n",
        ]
    )


def _panel(rows: list[Run], top: int) -> Iterator[str]:
    unit = rows[0].unit
    better = {True: "Higher is better.", False: "Lower is better.", None: ""}[parse_unit(unit).higher_is_better]
    better += " Bars are medians." * all(row.is_median for row in rows)
    whiskers = "Lines span the least and the greatest sample." if any(row.spread for row in rows) else ""
    yield _text(_MARGIN, top + 12, f"{better} {whiskers}".strip(), "faint", size=12)
    ticks = _ticks(rows)

    def x(number: float) -> float:
        return round(_MARGIN + _PLOT * (min(number, ticks[-1]) - ticks[0]) / (ticks[-1] - ticks[0]), 1)

    bottom = top + 30 + len(rows) * _ROW
    for tick in ticks:
        anchor = "start" if tick == ticks[0] else "end" if tick == ticks[-1] else "middle"
        label = with_unit(_tick_label(tick), unit if tick == ticks[-1] else "")
        yield _text(x(tick), bottom + 10, label, "faint", size=12, extra=f' text-anchor="{anchor}"')
    for index, row in enumerate(rows):
        y = top + 30 + index * _ROW
        grid = "".join(f"M{x(tick)} {y + 15}v{_BAR + 6}" for tick in ticks)
        yield f'<path class="grid" d="{grid}" stroke="#d1d9e0"/>'
        yield from _captions(row, y + 10)
        if row.value is not None:
            left, right = sorted((x(0), x(row.value)))
            size = f'width="{max(right - left, 1):.1f}" height="{_BAR}"'
            yield f'<rect class="bar" x="{left}" y="{y + 18}" {size} fill="#54aeff"/>'
        if row.spread and row.low is not None and row.high is not None:
            end = "v-4v8" if row.high <= ticks[-1] else "l-6-4m6 4l-6 4"
            line = f"M{x(row.low)} {y + 21}v8v-4H{x(row.high)}{end}"
            yield f'<path class="whisker" d="{line}" fill="none" stroke="#1f2328" stroke-width="1.5"/>'


def _captions(row: Run, y: int) -> Iterator[str]:
    detail = ", ".join(filter(None, (row.spread, f"n = {row.samples:,}" if row.samples else "")))
    result = f"{row.result} ({detail})" if detail and not row.failure else row.result
    yield _text(_MARGIN, y, row.label, "ink", room=_LINE_CHARACTERS - len(result) - 6)
    yield _text(_WIDTH - _MARGIN, y, result, "failed" if row.failure else "ink", extra=' text-anchor="end"')


def _ticks(rows: list[Run]) -> list[float]:
    """Round steps from zero. A far outlier runs off the axis as an arrow, or it would flatten every bar."""
    values = [row.value or 0 for row in rows]
    least = min(0, *values, *(row.low or 0 for row in rows))
    most = max(0, *values, min(max(row.high or 0 for row in rows), 1.5 * max(values)))
    span = most - least if most - least > 1e-30 else 1
    power = 10.0 ** math.floor(math.log10(span / 5))
    step = next(power * factor for factor in (1, 2, 5, 10, 20) if power * factor * 6 >= span)
    return [float(f"{n * step:.6g}") for n in range(math.floor(least / step), math.ceil((least + span) / step) + 1)]


def _tick_label(tick: float) -> str:
    return re.sub(r"(\.\d*?[1-9])0+(?!\d)", r"\1", spell_briefly(tick))


def _text(x: float, y: float, words: str, style: str, size: int = 13, extra: str = "", room: int = 100) -> str:
    half = max(room, 12) // 2
    words = words if len(words) <= 2 * half else f"{words[: half - 1]}…{words[-half:]}"
    paint = f'class="{style}" fill="{_TEXT_COLOURS[style]}" font-size="{size}"'
    return f'<text x="{x}" y="{y}" {paint}{extra}>{_plain(words)}</text>'


def _plain(words: str) -> str:
    return escape(_NOT_IN_XML.sub(" ", words))
