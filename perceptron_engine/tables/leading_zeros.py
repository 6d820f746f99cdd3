"""The cells of a sheet whose number format, such as 000000, adds leading zeros."""

import io
import re
from collections.abc import Iterator
from itertools import product
from typing import IO
from xml.etree.ElementTree import Element, fromstring, iterparse
from zipfile import ZipFile

ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_ZEROS = re.compile(r"#*(0{2,30})(?:_.|\\? )?(?:;.*)?")
_PADDED = re.compile(r"0\d{1,29}")

Digits = dict[tuple[int, int], int]
"""How many digits are shown, by row and column from 1."""


def column_number(letters: bytes) -> int:
    return sum(26**place * (letter - ord("A") + 1) for place, letter in enumerate(letters.upper()[::-1]))


def digits_shown(archive: ZipFile, sheet: str, part: str) -> Digits:
    """`part` holds the sheet in an xlsx file, and is empty for an OpenDocument file."""
    if not part:
        return dict(_in_open_document(archive.open("content.xml"), sheet))
    styles = next((name for name in archive.namelist() if name.lower().endswith("styles.xml")), None)
    by_style = _digits_by_style(fromstring(archive.read(styles))) if styles else {}
    return dict(_in_worksheet(archive.open(part), by_style)) if by_style else {}


def digits_shown_in_xls(content: bytes, sheet: str) -> Digits:
    import xlrd

    book = xlrd.open_workbook(
        file_contents=content,
        formatting_info=True,
        on_demand=True,
        ragged_rows=True,
        ignore_workbook_corruption=True,  # Only formats are read here, from a file that calamine has read.
        logfile=io.StringIO(),
    )
    by_style = {
        style.xf_index: len(zeros[1])
        for style in book.xf_list
        if (zeros := _ZEROS.fullmatch(book.format_map[style.format_key].format_str or ""))
    }
    return {
        (row, column): by_style[cell.xf_index]
        for row, cells in enumerate(book.sheet_by_name(sheet).get_rows() if by_style else (), 1)
        for column, cell in enumerate(cells, 1)
        if cell.value != "" and cell.xf_index in by_style
    }


def _digits_by_style(styles: Element) -> dict[str, int]:
    by_format = {
        each.get("numFmtId"): len(zeros[1])
        for each in styles.iterfind("{*}numFmts/{*}numFmt")
        if (zeros := _ZEROS.fullmatch(each.get("formatCode", "")))
    }
    formats = (style.get("numFmtId") for style in styles.iterfind("{*}cellXfs/{*}xf"))
    return {str(style): by_format[each] for style, each in enumerate(formats) if each in by_format}


def _in_worksheet(xml: IO[bytes], by_style: dict[str, int]) -> Iterator[tuple[tuple[int, int], int]]:
    """A row or cell with no address follows the one before it."""
    row = 0
    for _, element in iterparse(xml):
        if element.tag.endswith("}row"):
            row, column = int(element.get("r", row + 1)), 0
            for cell in element:
                column = column_number(cell.get("r", "").rstrip("0123456789").encode()) or column + 1
                if len(cell) and (digits := by_style.get(cell.get("s", "0"))):
                    yield (row, column), digits
            element.clear()


def _in_open_document(xml: IO[bytes], sheet: str) -> Iterator[tuple[tuple[int, int], int]]:
    """Its cells also hold the text that they show."""
    row, is_wanted = 1, False
    for event, element in iterparse(xml, ("start", "end")):
        if (event, element.tag) == ("start", f"{ODS}table"):
            row, is_wanted = 1, element.get(f"{ODS}name") == sheet
        elif (event, element.tag) == ("end", f"{ODS}table-row"):
            rows, column = range(row, row + int(element.get(f"{ODS}number-rows-repeated", 1))), 1
            for cell in element if is_wanted else ():
                columns = range(column, column + int(cell.get(f"{ODS}number-columns-repeated", 1)))
                if _PADDED.fullmatch(text := cell.findtext("{*}p", "")):
                    yield from ((place, len(text)) for place in product(rows, columns))
                column = columns.stop
            row = rows.stop
            element.clear()
