"""Reducing a document's HTML to what can neither run nor load anything."""

import re
from collections.abc import Callable

import nh3

_SVG_TAGS = """svg g defs title desc path rect circle ellipse line polyline polygon text tspan textPath marker symbol
    use linearGradient radialGradient stop clipPath mask pattern"""
_STYLES = """fill fill-opacity fill-rule stroke stroke-width stroke-dasharray stroke-dashoffset stroke-linecap
    stroke-linejoin stroke-opacity opacity stop-color stop-opacity font-family font-size font-style font-weight
    letter-spacing text-anchor text-decoration dominant-baseline alignment-baseline marker-start marker-mid marker-end
    clip-path clip-rule paint-order"""
_SVG_ATTRIBUTES = """viewBox preserveAspectRatio width height x y x1 x2 y1 y2 cx cy r rx ry fx fy dx dy d points rotate
    transform refX refY orient markerWidth markerHeight markerUnits offset startOffset gradientUnits gradientTransform
    patternUnits patternTransform clipPathUnits mask textLength href style aria-labelledby aria-describedby"""
_ATTRIBUTES = {
    **{tag: set(f"{_SVG_ATTRIBUTES} {_STYLES}".split()) for tag in _SVG_TAGS.split()},
    "*": {"id", "class", "title", "lang", "dir", "align", "role", "aria-label"},
    "a": {"href", "name"},
    "img": {"src", "alt", "width", "height"},
    "ol": {"start", "type"},
    "td": {"colspan", "rowspan", "width"},
    "th": {"colspan", "rowspan", "width", "scope"},
    "details": {"open"},
    "table": {"tabindex"},
    "wbr": {"data-slot"},
}
_TAGS = (nh3.ALLOWED_TAGS - {"area", "map", "nav"}) | {"section", "tfoot", *_SVG_TAGS.split()}
_LOADS = re.compile(r"""\\|url\((?!\s*['"]?#)|image(?:-set)?\(|src\(""", re.I)
# The site's own classes and the theme's, with which a document could dress as a verdict or start the theme's scripts.
_RESERVED = re.compile(r"(?<!\S)(?:(?:tr-|md-|__)\S*|mermaid(?!\S))")
# These would swallow the rest of the page, so GitHub shows them as text.
_SWALLOWING = re.compile(
    r"<(?=/?(?:textarea|style|xmp|iframe|noembed|noframes|noscript|script|plaintext|template|select)(?![\w-]))", re.I
)
_SVG_STYLE = re.compile(r"<style\b[^<]*</style>", re.I)

Rewrite = Callable[[str], str | None]


def tamed(raw: str) -> str:
    """One piece of raw HTML, kept from changing how the pieces after it are read."""
    lowered = raw.lower()
    if "<svg" in lowered:
        raw = _SVG_STYLE.sub("", raw)
    if "</title>" not in lowered:
        raw = re.sub(r"(?i)<(?=title(?![\w-]))", "&lt;", raw)
    return _SWALLOWING.sub("&lt;", raw)


def sanitize(html: str, link: Rewrite, image: Rewrite) -> str:
    """`link` and `image` give each address as the page needs it, or None to drop it."""

    def kept(tag: str, attribute: str, value: str) -> str | None:
        if attribute == "href":
            return link(value) if tag == "a" else value if value.startswith("#") else None
        if attribute == "src":
            return image(value)
        if attribute in ("class", "id", "name"):
            return _RESERVED.sub("", value) or None
        return None if attribute not in ("alt", "title", "aria-label") and _LOADS.search(value) else value

    return nh3.clean(
        html,
        tags=_TAGS,
        attributes=_ATTRIBUTES,
        attribute_filter=kept,
        filter_style_properties=set(_STYLES.split()),
        url_schemes={"http", "https", "mailto", "irc", "ircs", "data"},
        # Authors draw for a white page, so a drawing gets the theme's light colours on a dark page too.
        set_tag_attribute_values={"svg": {"data-md-color-scheme": "default"}},
        link_rel=None,
    )
