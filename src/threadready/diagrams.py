"""Mermaid with no other host: drawn here as SVG, or by the reader's browser with the same script."""

import os
import subprocess
import sys
from importlib.metadata import distribution
from pathlib import Path

from threadready.cache import remembered
from threadready.findings import InputError, Place

# GitHub's limit too, since it is Mermaid's own.
SOURCE_CHARACTERS = 50_000
DRAWING_SECONDS = 60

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
    """In a process of its own, which can be stopped, and whose libraries' remarks at exit reach nobody."""
    # -P keeps the workspace, which is the current folder, off the import path.
    command = [sys.executable, "-P", "-m", __name__]
    try:
        done = subprocess.run(command, input=source.encode(), capture_output=True, timeout=DRAWING_SECONDS, check=False)
    except subprocess.TimeoutExpired:
        raise InputError.at(place, f"This diagram takes over {DRAWING_SECONDS} s to draw.", "Split it.") from None
    if done.returncode:
        reason = " ".join(done.stdout.decode().removeprefix("Mermaid rendering failed: ").split()) or "it stopped."
        raise InputError.at(place, f"Mermaid cannot draw this diagram: {reason}", "Correct its source.")
    return done.stdout.decode()


def _draw_standard_input() -> None:
    import mermaidx

    try:
        output, status = mermaidx.render(sys.stdin.buffer.read().decode(), config=_TEXT_LABELS).svg(), 0
    except RuntimeError as failure:
        output, status = str(failure), 1
    sys.stdout.buffer.write(output.encode(errors="replace"))
    sys.stdout.flush()
    # An orderly exit would wait for the engine to get ready for another diagram.
    os._exit(status)


if __name__ == "__main__":
    _draw_standard_input()
