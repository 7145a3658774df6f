"""Mermaid with no other host: drawn here as SVG, or by the reader's browser with the same script."""

from importlib.metadata import distribution
from pathlib import Path

from threadready.cache import remembered
from threadready.findings import InputError, Place

# GitHub's limit too, since it is Mermaid's own.
SOURCE_CHARACTERS = 50_000

# Labels in HTML need a browser to be shown; plain SVG text is drawn by any renderer.
_TEXT_LABELS = {
    "htmlLabels": False,
    "flowchart": {"htmlLabels": False},
    "journey": {"textPlacement": "tspan"},
    "timeline": {"textPlacement": "tspan"},
    "fontFamily": "DejaVu Sans, Verdana, sans-serif",
}


def mermaid_script() -> Path:
    """Mermaid's browser bundle."""
    return Path(str(distribution("mermaidx").locate_file("mermaidx/assets/mermaid.js")))


def font_folder() -> Path:
    """Holds DejaVu Sans, the font that `mermaid_svg` measures its labels in."""
    return mermaid_script().parent / "fonts"


def mermaid_svg(source: str, place: Place) -> str:
    """The diagram on a transparent ground. Drawing takes a second or more, so the result is cached."""
    if len(source) > SOURCE_CHARACTERS:
        message = f"This diagram is longer than the limit of {SOURCE_CHARACTERS:,} characters."
        raise InputError.at(place, message, "Split it.")
    key = f"{distribution('mermaidx').version} {_TEXT_LABELS} {source}"
    return remembered("diagrams", key, lambda: _draw(source, place))


def _draw(source: str, place: Place) -> str:
    import mermaidx

    try:
        return str(mermaidx.render(source, config=_TEXT_LABELS).svg())
    except RuntimeError as failure:
        reason = " ".join(str(failure).removeprefix("Mermaid rendering failed: ").split())
        raise InputError.at(place, f"Mermaid cannot draw this diagram: {reason}", "Correct its source.") from None
