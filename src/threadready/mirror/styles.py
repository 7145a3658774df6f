"""How a mirror looks. It replaces pandoc's styles, so that every version of pandoc gives the same pages."""

MONO = '<w:rFonts w:ascii="Courier New" w:hAnsi="Courier New" w:cs="Courier New"/>'
_BOLD = "<w:b/>"
_KEEP = "<w:keepNext/>"


def _space(before: int, after: int, line: int = 264) -> str:
    return f'<w:spacing w:before="{before}" w:after="{after}" w:line="{line}" w:lineRule="auto"/>'


def _letters(points: float, colour: str = "1F2328") -> str:
    return f'<w:color w:val="{colour}"/><w:sz w:val="{round(points * 2)}"/>'


def _lines(sides: str, colour: str, size: int = 4, gap: int = 0) -> str:
    return "".join(
        f'<w:{side} w:val="single" w:sz="{size}" w:space="{gap}" w:color="{colour}"/>' for side in sides.split()
    )


def _fill(colour: str) -> str:
    return f'<w:shd w:val="clear" w:color="auto" w:fill="{colour}"/>'


def _panel(bar: str, fill: str = "") -> str:
    return f"<w:pBdr>{_lines('left', bar, 18, 8)}</w:pBdr>{fill and _fill(fill)}"


def _indent(twips: int) -> str:
    return f'<w:ind w:left="{twips}"/>'


def _paragraph(name: str, layout: str = "", letters: str = "", then: str = "") -> str:
    key = name.title().replace(" ", "").replace("Toc", "TOC")
    following = f'<w:next w:val="{then}"/>' if then else ""
    return (
        f'<w:style w:type="paragraph" w:styleId="{key}"><w:name w:val="{name}"/><w:basedOn w:val="Normal"/>'
        f"{following}<w:qFormat/><w:pPr>{layout}</w:pPr><w:rPr>{letters}</w:rPr></w:style>"
    )


def _character(name: str, letters: str) -> str:
    key = name.title().replace(" ", "")
    return f'<w:style w:type="character" w:styleId="{key}"><w:name w:val="{name}"/><w:rPr>{letters}</w:rPr></w:style>'


def _heading(level: int, points: float) -> str:
    layout = f'{_KEEP}{_space(400 - 40 * level, 100, 240)}<w:outlineLvl w:val="{level - 1}"/>'
    return _paragraph(f"heading {level}", layout, _BOLD + _letters(points), then="BodyText")


GRID = f"<w:tblBorders>{_lines('top left bottom right insideH insideV', 'B8C0C8')}</w:tblBorders>"
PAGE = (
    '<w:sectPr><w:pgSz w:w="12240" w:h="15840"/><w:pgMar w:top="1296" w:right="1440" w:bottom="1296" w:left="1440" '
    'w:header="720" w:footer="720" w:gutter="0"/></w:sectPr>'
)
_MARGINS = "".join(
    f'<w:{side} w:w="{twips}" w:type="dxa"/>'
    for side, twips in {"top": 40, "left": 90, "bottom": 40, "right": 90}.items()
)
STYLES = "".join(
    [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<w:styles xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:docDefaults>',
        '<w:rPrDefault><w:rPr><w:rFonts w:ascii="Arial" w:hAnsi="Arial" w:cs="Arial"/><w:sz w:val="21"/></w:rPr>',
        "</w:rPrDefault></w:docDefaults>",
        '<w:style w:type="paragraph" w:default="1" w:styleId="Normal"><w:name w:val="Normal"/><w:qFormat/></w:style>',
        *(_heading(level, points) for level, points in enumerate((20, 15, 12.5, 11, 10.5, 10), 1)),
        _paragraph("Body Text", _space(100, 100)),
        _paragraph("First Paragraph", _space(100, 100), then="BodyText"),
        _paragraph("Compact", _space(50, 50)),
        _paragraph("Label", _KEEP + _space(140, 40), _BOLD, then="BodyText"),
        _paragraph("caption", _space(40, 160), _letters(9, "57606A"), then="BodyText"),
        _paragraph("Block Text", _panel("C8D0D8") + _space(80, 80) + _indent(240), _letters(10.5, "424A53")),
        _paragraph("Alert", _panel("0969DA", "EEF5FD") + _space(0, 100) + _indent(240)),
        _paragraph("Alert Label", _KEEP + _panel("0969DA", "EEF5FD") + _space(140, 0) + _indent(240), _BOLD),
        _paragraph("Provenance", _panel("BF8700", "FFF8E1") + _space(0, 0) + _indent(240), _letters(9)),
        _paragraph("Front Matter", _space(160, 0), _letters(9, "57606A")),
        _paragraph("Source Code", _fill("F3F5F7") + _space(100, 100, 240), MONO + _letters(9)),
        _paragraph("Table Text", _space(20, 20, 240), _letters(9)),
        _paragraph("Table Head", _KEEP + _space(20, 20, 240), _BOLD + _letters(9)),
        _paragraph("Gap", _space(0, 0, 240), _letters(4)),
        _paragraph("Rule", f"<w:pBdr>{_lines('bottom', 'C8D0D8', 8)}</w:pBdr>{_space(0, 120, 240)}", _letters(4)),
        _paragraph("TOC Heading", _KEEP + _space(280, 80), _BOLD + _letters(12.5)),
        _paragraph("toc 1", _space(40, 0), _letters(10)),
        _paragraph("toc 2", _space(0, 0) + _indent(320), _letters(9.5)),
        _paragraph("footnote text", _space(40, 0, 240), _letters(9)),
        _character("footnote reference", '<w:vertAlign w:val="superscript"/>'),
        _character("Verbatim Char", MONO),
        _character("Hyperlink", '<w:color w:val="0B57D0"/>'),
        '<w:style w:type="table" w:default="1" w:styleId="Table"><w:name w:val="Table"/>',
        f"<w:tblPr>{GRID}<w:tblCellMar>{_MARGINS}</w:tblCellMar></w:tblPr>",
        f'<w:tblStylePr w:type="firstRow"><w:tcPr>{_fill("EAEEF2")}</w:tcPr></w:tblStylePr></w:style></w:styles>',
    ]
)
