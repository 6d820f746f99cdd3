"""Looks inside a zipped workbook before calamine does, which ends the process if it runs out of memory."""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree
from zipfile import ZipFile

from ..dataset import MAX_POINTS, MAX_VALUES
from ..reasons import Refusal
from .reasons import TableReason
from .table import MAX_MEGABYTES

_BLOCK = 200_000
_LONGEST_PIECE = 4_000_000
_MAX_GRID = MAX_VALUES + 2 * MAX_POINTS
_SMALL_GRID = 3_000_000
_ROW = re.compile(rb"<(?:\w+:)?row\b(?:[^>]*?\sr\s*=\s*[\"'](\d{1,18}))?")
_CELL = rb"<(?:\w+:)?c\b(?:[^>]*?\sr\s*=\s*[\"']([A-Za-z]{1,9})(\d{1,18}))?"
_FILLED_CELL = re.compile(_CELL + rb"[^>]*(?<!/)>(?!</)")
_UNCALCULATED = re.compile(rb'<c r="[A-Z]+(\d+)"(?![^>]*t="str")[^>]*><f>[^<]*</f>(?:<v ?/>|<v></v>)?</c>')
_STRING_COUNT = re.compile(rb"uniqueCount\s*=\s*[\"'](\d{1,30})")


def check_archive(path: Path) -> dict[str, str]:
    """Returns the part that holds each sheet of an xlsx file, and nothing for an OpenDocument file."""
    with ZipFile(path) as archive:
        parts = {name.lower().replace("\\", "/"): name for name in archive.namelist()}
        if sum(part.file_size for part in archive.infolist()) > MAX_MEGABYTES * 1_000_000:
            raise Refusal(TableReason.LARGE_WORKBOOK, name=path.name, megabytes=MAX_MEGABYTES)
        if "mimetype" in parts and b"spreadsheet" in archive.read(parts["mimetype"]):
            return {}
        if "xl/workbook.xml" not in parts:
            raise Refusal(TableReason.OTHER_WORKBOOK, name=path.name)
        if strings := parts.get("xl/sharedstrings.xml"):  # Room is set aside for as many as it claims.
            with archive.open(strings) as stream:
                if (count := _STRING_COUNT.search(stream.read(_BLOCK))) and int(count[1]) > _MAX_GRID:
                    raise Refusal(TableReason.DAMAGED_WORKBOOK, name=path.name)
        links = ElementTree.fromstring(archive.read(parts["xl/_rels/workbook.xml.rels"]))
        targets = {
            link.get("Id"): link.attrib["Target"].lower().lstrip("/").removeprefix("xl/") for link in links
        }
        sheets = {}
        for sheet in ElementTree.fromstring(archive.read(parts["xl/workbook.xml"])).iterfind(
            "{*}sheets/{*}sheet"
        ):
            link = {key.rpartition("}")[2]: value for key, value in sheet.items()}["id"]
            sheets[sheet.attrib["name"]] = parts.get("xl/" + targets.get(link, ""), "")
        return sheets


def check_sheet(path: Path, sheet: str, part: str) -> Iterator[float]:
    """Yields the share checked. The size that a sheet declares is often wrong, so its cells are looked at."""
    rows = columns = cells = 0
    uncalculated: set[int] = set()
    for share, xml in _whole_rows(path, part):
        yield share
        found = _FILLED_CELL.findall(xml)
        cells += len(found)
        letters = {letters for letters, _ in found}
        if b"" in letters:  # A row or a cell without an address follows the one before.
            pieces = _ROW.split(xml)
            for number, row in zip(pieces[1::2], pieces[2::2], strict=True):
                rows = max(rows, int(number or rows + 1))
                columns = max(columns, len(re.findall(_CELL, row)))
        columns = max([columns, *map(_column_number, letters)])
        rows = max([rows, *(int(number or 0) for _, number in found)])
        if b"</f>" in xml and len(uncalculated) < 2:
            uncalculated.update(map(int, _UNCALCULATED.findall(xml)))
        if rows * columns > _MAX_GRID:
            break
    if rows * columns > min(_MAX_GRID, max(_SMALL_GRID, 20 * cells)):
        raise Refusal(TableReason.LARGE_SHEET, name=path.name, sheet=sheet, row=rows, column=columns)
    if len(uncalculated) > 1:  # A single row of them is a row of totals, or is reported as left out.
        raise Refusal(TableReason.UNCALCULATED, name=path.name, sheet=sheet, line=min(uncalculated))


def _whole_rows(path: Path, part: str) -> Iterator[tuple[float, bytes]]:
    """Reading a part to its end also checks its size and checksum."""
    with ZipFile(path) as archive, archive.open(part) as stream:
        rest = b""
        while block := stream.read(_BLOCK):
            text = rest + block
            end = max(text.rfind(b"<", 0, text.rfind(b"row>") + 1), 0)
            if not end and len(text) > _LONGEST_PIECE:
                end = text.rfind(b">") + 1 or len(text)
            rest = text[end:]
            yield stream.tell() / archive.getinfo(part).file_size, text[:end]
        yield 1, rest


def _column_number(letters: bytes) -> int:
    return sum(26**place * (letter - ord("A") + 1) for place, letter in enumerate(letters.upper()[::-1]))
