"""Pictures as files that every word processor shows: PNG, JPEG or GIF."""

import re
from base64 import b64decode
from struct import unpack_from
from typing import NamedTuple
from urllib.parse import unquote_to_bytes

from threadready.findings import Place
from threadready.mirror.model import Picture

PAGE_INCHES = (6.5, 8.5)
_DOTS_PER_INCH = 96
_FORMATS = {b"\x89PNG\r\n\x1a\n": "png", b"\xff\xd8\xff": "jpg", b"GIF8": "gif"}


class Drawn(NamedTuple):
    name: str
    data: bytes
    description: str
    inches: float | None
    losses: list[str]


class NotDrawnError(Exception):
    """Says why, as a sentence."""


def draw(picture: Picture, content: bytes | None, name: str, place: Place) -> Drawn:
    """`content` is that of the workspace's file, if it names one. Nothing else is opened, and nothing is fetched."""
    data = _content(picture, place) if content is None else content
    if suffix := next((suffix for magic, suffix in _FORMATS.items() if data.startswith(magic)), None):
        if len(data) < 24:
            raise NotDrawnError("The file is cut short.")
        width, height = unpack_from(">II", data, 16) if suffix == "png" else (0, 0)
        return Drawn(f"{name}.{suffix}", data, picture.description, _inches(width, height, picture.width), [])
    if b"<svg" not in data:
        raise NotDrawnError("It is not a PNG, JPEG, GIF or SVG.")
    from threadready.mirror.svg import SCALE, rasterize

    try:
        png, title, losses = rasterize(data)
    except ValueError as failure:
        raise NotDrawnError(f"Its SVG cannot be drawn: {failure}.") from None
    width, height = (dots / SCALE for dots in unpack_from(">II", png, 16))
    return Drawn(f"{name}.png", png, picture.description or title, _inches(width, height, picture.width), losses)


def _content(picture: Picture, place: Place) -> bytes:
    if picture.form == "svg":
        return picture.source.encode()
    if picture.form == "mermaid":
        from threadready.diagrams import mermaid_svg

        return mermaid_svg(picture.source, place).encode()
    if not (embedded := re.fullmatch(r"data:[^,]*?(;base64)?,(.*)", picture.source, re.S | re.I)):
        raise NotDrawnError("It is not in the workspace, and nothing is fetched.")
    try:
        return b64decode(embedded[2]) if embedded[1] else unquote_to_bytes(embedded[2])
    except ValueError:
        raise NotDrawnError("Its data is damaged.") from None


def _inches(width: float, height: float, asked: int | None) -> float | None:
    """None leaves the size to pandoc, which keeps a picture within the margins."""
    wanted = (asked or width) / _DOTS_PER_INCH
    tallest = PAGE_INCHES[1] * width / height if height else PAGE_INCHES[0]
    return max(min(wanted, PAGE_INCHES[0], tallest), 0.01) if wanted else None
