"""CSV as people and spreadsheets save it, read into one record for each row."""

import csv
import io
import re
from collections import Counter

from threadready.artifacts.model import Artifact, MalformedError, Table

_NUMERIC = re.compile(r"([-−+]?[\d.,][\d.,'’\s]*(?<=\d)(?:[eE][-+]?\d+)?)(\s?[^\d\s.,:/-][^\d]*)?")
_POINT_FOR_SURE = re.compile(r"[-−+]?(?:[\d,]*\.(?:\d{1,2}|\d{4,})|(?:0?|\d{4,}|\d+,[\d,]+)\.\d{3}|\d+(?:,\d{3}){2,})")
_EITHER_WAY = re.compile(r"[-−+]?[1-9]\d{0,2}([.,])\d{3}")
_FULL_WIDTH = {code: code - 0xFEE0 for code in (0xFF05, 0xFF08, 0xFF09, 0xFF0D, 0xFF0E, *range(0xFF10, 0xFF1A))}
_SWAP = str.maketrans(".,", ",.")

_Row = tuple[int, list[str]]


def read(text: str) -> Artifact:
    text = text.translate(_FULL_WIDTH)
    separator = max("\t;,|", key=lambda candidate: _evenness(text, candidate))
    rows = _rows(text, separator)
    start = _header_index(rows)
    header, body = rows[start][1], [row for row in rows[start + 1 :] if row[1] != rows[start][1]]
    if not body:
        raise MalformedError("has no rows below its header", rows[start][0])
    if repeated := [name for name, times in Counter(header).items() if name and times > 1]:
        raise MalformedError(f"has two columns named {repeated[0]}", rows[start][0])
    if len(body[-1][1]) < len(header) and not text.endswith(("\n", "\r")):
        raise MalformedError("is cut short in its last row", body[-1][0])
    decimal_mark, table = _decimal_mark(body, separator), Table()
    for line, cells in body:
        if any(cells[len(header) :]):
            raise MalformedError("has a row with more cells than its header; quote a cell that holds a comma", line)
        table.append({name: _plain(cell, decimal_mark, line) for name, cell in zip(header, cells, strict=False)})
    return Artifact("CSV", data=table)


def _evenness(text: str, separator: str) -> int:
    """How many of the first lines this separator cuts into the same number of cells."""
    lines = re.sub(r'"[^"]*"', "", text[:65536]).splitlines()
    return max(
        Counter(line.count(separator) for line in lines if separator in line).values(), default=-(separator != ",")
    )


def _rows(text: str, separator: str) -> list[_Row]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True)
    try:
        rows = [(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
    except csv.Error as failure:
        raise MalformedError(f"is cut short or is not CSV ({failure})", reader.line_num) from None
    if rows := [(line, cells) for line, cells in rows if any(cells)]:
        return rows
    raise MalformedError("has no rows")


def _header_index(rows: list[_Row]) -> int:
    """The last full row of words above the first full row with a number. Titles above it are left out."""
    filled = [sum(map(bool, cells)) for _, cells in rows]
    usual = max(Counter(filled).items(), key=lambda pair: pair[0] * pair[1])[0]
    full = [index for index, count in enumerate(filled) if count >= max(usual - 1, min(2, usual))]
    first_numbers = next((index for index in full[1:] if any(map(_NUMERIC.fullmatch, rows[index][1]))), 0)
    above = [index for index in full if index < first_numbers] or full[:1]
    return max(above, key=lambda index: (filled[index], index))


def _decimal_mark(body: list[_Row], separator: str) -> str | None:
    """The mark that the file's own numbers prove, if they agree. A point is the custom except beside semicolons."""
    numbers = {re.sub("[eE].*", "", match[1]) for _, row in body for cell in row if (match := _NUMERIC.fullmatch(cell))}
    point = any(_POINT_FOR_SURE.fullmatch(number) for number in numbers)
    comma = any(_POINT_FOR_SURE.fullmatch(number.translate(_SWAP)) for number in numbers)
    if point != comma:
        return "." if point else ","
    return None if separator == ";" or any("," in number for number in numbers) else "."


def _plain(cell: str, decimal_mark: str | None, line: int) -> str | MalformedError:
    """A numeric cell with a decimal point and no spaces between its digits. Other cells stay."""
    if not (match := _NUMERIC.fullmatch(cell)):
        return cell
    number = re.sub(r"['’\s+](?=\d{3}(?!\d))|^\+", "", match[1])
    if _EITHER_WAY.fullmatch(number):
        if decimal_mark is None:
            cause = f"has the number {number}, whose mark may be decimal or thousands; save it with no thousands marks"
            return MalformedError(cause + ", decimal points, and commas between cells", line)
        is_comma = decimal_mark == ","
    else:
        is_comma = bool(_POINT_FOR_SURE.fullmatch(re.sub("[eE].*", "", number).translate(_SWAP)))
    return (number.translate(_SWAP) if is_comma else number) + (match[2] or "")
