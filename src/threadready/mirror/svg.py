"""SVG as PNG, since Google Docs shows no SVG."""

import re
from html.entities import html5

import resvg_py
from lxml import etree

from threadready.diagrams import font_folder

SCALE = 2
MAX_DOTS = 3200
_FONT = "DejaVu Sans"
_NAMESPACE = "http://www.w3.org/2000/svg"
_VARIABLE = re.compile(r"var\(\s*(--[\w-]+)\s*(?:,\s*((?:[^()]|(?<!var)\([^()]*\))*))?\)")
_DARK_SCHEME = re.compile(r"@media[^{]*dark[^{]*\{(?:[^{}]*\{[^{}]*\})*\s*\}")
_EMBEDDED = re.compile(r"data:image/(?:png|jpe?g|gif|webp)[;,]")
_BEYOND_FONT = re.compile("[\u0900-\u0e7f\u2e80-\ud7ff]")


def rasterize(data: bytes) -> tuple[bytes, str, list[str]]:
    """The PNG, the drawing's title, and what it lacks. ValueError if it cannot be drawn."""
    root = _parse(data)
    losses = _drop_outside_images(root)
    texts = "".join(text for node in root.iter("{*}text") for text in map(str, node.itertext()))
    if not texts and root.find(".//{*}foreignObject") is not None:
        losses.append("its labels are HTML, which cannot be drawn")
    _set_size(root)
    if not root.tag.startswith("{"):
        root.attrib.pop("xmlns", "")
        root.set("xmlns", _NAMESPACE)
    png = resvg_py.svg_to_bytes(
        svg_string=_without_variables(etree.tostring(root, encoding="unicode")),
        background="white",
        font_dirs=[str(font_folder())],
        # The machine's fonts would make the picture differ between machines, so they only fill gaps.
        skip_system_fonts=not _BEYOND_FONT.search(texts),
        font_family=_FONT,
        serif_family=_FONT,
        sans_serif_family=_FONT,
        monospace_family=_FONT,
        dpi=96,
    )
    return bytes(png), " ".join((root.findtext("{*}title") or "").split()), losses


def _parse(data: bytes) -> etree._Element:
    def as_number(entity: re.Match[bytes]) -> bytes:
        return b"".join(b"&#%d;" % ord(letter) for letter in html5.get(entity[1].decode(), "")) or entity[0]

    # Inline SVG is written as HTML: it may use HTML's entities, and leave out namespaces.
    parser = etree.XMLParser(resolve_entities=False, no_network=True, recover=True, remove_comments=True)
    try:
        root = etree.fromstring(re.sub(rb"&(\w+;)", as_number, data.strip()), parser)
    except etree.XMLSyntaxError as failure:
        raise ValueError(failure.msg) from None
    if root is None or root.tag not in ("svg", f"{{{_NAMESPACE}}}svg"):
        raise ValueError("it has no <svg> element")
    if broken := [entry for entry in parser.error_log if entry.domain_name != "NAMESPACE"]:
        raise ValueError(broken[0].message.strip())
    etree.strip_elements(root, etree.Entity, with_tail=False)
    return root


def _drop_outside_images(root: etree._Element) -> list[str]:
    """The renderer would open any file that an image names."""
    losses: list[str] = []
    for node in root.iter("*"):
        for name, address in [(str(name), str(value)) for name, value in node.items()]:
            if not name.endswith("href"):
                continue
            del node.attrib[name]
            element = node.tag.rpartition("}")[2].rpartition(":")[2]
            if _EMBEDDED.match(address) or (address.startswith("#") and element not in ("image", "feImage")):
                node.set("href", address)
            elif element != "a":
                losses.append(f"it refers to {address[:80]}, which is left out")
    return losses


def _set_size(root: etree._Element) -> None:
    """Give the drawing a size in dots: sharp in print, and bounded whatever it claims."""
    box = [float(number) for number in re.split(r"[\s,]+", root.get("viewBox", "").strip()) if number]
    given = [re.fullmatch(r"([\d.]+)(px|pt|mm|cm|in)?", root.get(side, "")) for side in ("width", "height")]
    units = {None: 1, "px": 1, "pt": 96 / 72, "mm": 96 / 25.4, "cm": 96 / 2.54, "in": 96}
    size = [float(length[1]) * units[length[2]] for length in given if length]
    width, height = size if len(size) == 2 else box[2:] if len(box) == 4 else (300, 150)
    if not 0 < min(width, height) <= max(width, height) < 1e9:
        raise ValueError("it has no size")
    scale = min(SCALE, MAX_DOTS / max(width, height))
    if len(box) != 4:
        root.set("viewBox", f"0 0 {width} {height}")
    root.set("width", str(max(round(width * scale), 1)))
    root.set("height", str(max(round(height * scale), 1)))
    root.set("style", re.sub(r"(?<![\w-])(?:width|height)\s*:[^;]*", "", root.get("style", "")))


def _without_variables(svg: str) -> str:
    """The renderer knows no CSS variables. Each becomes the value that the drawing gives it, or its fallback."""
    svg = _DARK_SCHEME.sub("", svg)
    values = dict(re.findall(r"""(--[\w-]+)\s*:\s*([^;{}"<>]{1,100})""", svg))
    for _ in range(3):
        svg = _VARIABLE.sub(lambda use: values.get(use[1]) or use[2] or "currentColor", svg)
    return svg
