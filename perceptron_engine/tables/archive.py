"""Looks inside a zipped workbook before calamine does, which ends the process if it runs out of memory."""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import fromstring, iterparse
from zipfile import ZipFile

from perceptron_engine.base.reasons import Refusal

from .reasons import TableReason
from .table import MAX_MEGABYTES

_BLOCK = 200_000
_OVERLAP = 1_000
_MAX_GRID = 24_000_000
_SMALL_GRID = 3_000_000
_FILLED_CELL = re.compile(rb"<(?:\w+:)?c\b[^>]*?\sr\s*=\s*[\"']([A-Za-z]{1,9})(\d{1,18})[^>]*(?<!/)><[^/]")
_UNCALCULATED = re.compile(rb'<c r="[A-Z]+(\d+)"(?![^>]*t="str")[^>]*><f>[^<]*</f>(?:<v ?/>|<v></v>)?</c>')
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_TOO_MANY_STRINGS = re.compile(rb"uniqueCount\s*=\s*[\"']\d{9}")


def check_archive(path: Path) -> dict[str, str]:
    """Returns the part that holds each sheet of an xlsx file, and nothing for an OpenDocument file."""
    with ZipFile(path) as archive:
        parts = {name.lower().replace("\\", "/").removeprefix("xl/"): name for name in archive.namelist()}
        if sum(part.file_size for part in archive.infolist()) > MAX_MEGABYTES * 1_000_000:
            raise Refusal(TableReason.LARGE_WORKBOOK, name=path.name, megabytes=MAX_MEGABYTES)
        if "mimetype" in parts and b"spreadsheet" in archive.read(parts["mimetype"]):
            _check_open_document(archive, path.name)
            return {}
        if "workbook.xml" not in parts:
            raise Refusal(TableReason.OTHER_WORKBOOK, name=path.name)
        strings = parts.get("sharedstrings.xml")
        if strings and _TOO_MANY_STRINGS.search(archive.open(strings).read(_BLOCK)):
            raise Refusal(TableReason.DAMAGED_WORKBOOK, name=path.name)
        links = {link.get("Id"): link for link in fromstring(archive.read(parts["_rels/workbook.xml.rels"]))}
        sheets = {}
        for sheet in fromstring(archive.read(parts["workbook.xml"])).iterfind("{*}sheets/{*}sheet"):
            link = links[{key.rpartition("}")[2]: value for key, value in sheet.items()}["id"]]
            target = link.attrib["Target"].lower().lstrip("/").removeprefix("xl/")
            sheets[sheet.attrib["name"]] = parts[target]
        return sheets


def check_sheet(path: Path, sheet: str, part: str) -> Iterator[float]:
    """Yields the share checked. The size that a sheet declares is often wrong, so its cells are looked at."""
    rows = columns = cells = 0
    xml, uncalculated = b"", set[int]()
    with ZipFile(path) as archive, archive.open(part) as stream:
        while rows * columns <= _MAX_GRID and (block := stream.read(_BLOCK)):
            yield stream.tell() / archive.getinfo(part).file_size
            xml = xml[-_OVERLAP:] + block
            found = _FILLED_CELL.findall(xml)
            cells += len(found)
            columns = max([columns, *map(_column_number, {letters for letters, _ in found})])
            rows = max([rows, *(int(number) for _, number in found)])
            if b"</f>" in xml and len(uncalculated) < 2:
                uncalculated.update(map(int, _UNCALCULATED.findall(xml)))
    _require_compact(path.name, sheet, rows, columns, cells)
    if len(uncalculated) > 1:  # A single row of them is a row of totals, or is reported as left out.
        raise Refusal(TableReason.UNCALCULATED, name=path.name, sheet=sheet, line=min(uncalculated))


def _check_open_document(archive: ZipFile, name: str) -> None:
    """All its sheets are loaded at once. Empty rows and cells are stored as counts of repeats."""
    row = column = last_row = last_column = cells = 0
    for _, element in iterparse(archive.open("content.xml")):
        if element.tag in (f"{_ODS}table-cell", f"{_ODS}covered-table-cell"):
            column += int(element.get(f"{_ODS}number-columns-repeated", 1))
            if len(element) or any(key.endswith("}value-type") for key in element.attrib):
                last_row, last_column, cells = row + 1, max(last_column, column), cells + 1
        elif element.tag == f"{_ODS}table-row":
            is_filled = last_row == row + 1
            row, column = row + int(element.get(f"{_ODS}number-rows-repeated", 1)), 0
            last_row = row if is_filled else last_row
            element.clear()
        elif element.tag == f"{_ODS}table":
            _require_compact(name, element.get(f"{_ODS}name", ""), last_row, last_column, cells)
            row = last_row = last_column = cells = 0


def _require_compact(name: str, sheet: str, rows: int, columns: int, filled: int) -> None:
    if rows * columns > min(_MAX_GRID, max(_SMALL_GRID, 20 * filled)):
        raise Refusal(TableReason.LARGE_SHEET, name=name, sheet=sheet, row=rows, column=columns)


def _column_number(letters: bytes) -> int:
    return sum(26**place * (letter - ord("A") + 1) for place, letter in enumerate(letters.upper()[::-1]))
