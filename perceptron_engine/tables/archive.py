"""Looks inside an xlsx file before calamine does, which ends the process if it runs out of memory."""

import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree import ElementTree
from zipfile import BadZipFile, ZipFile, ZipInfo

from ..dataset import MAX_POINTS, MAX_VALUES
from ..progress import Progress
from ..reasons import Refusal
from .reasons import TableReason
from .table import MAX_MEGABYTES

_BLOCK = 200_000
_LONGEST_PIECE = 4_000_000
_MAX_GRID = MAX_VALUES + 2 * MAX_POINTS
_SMALL_GRID = 3_000_000
_ROW = re.compile(rb"<(?:\w+:)?row\b(?:[^>]*?\sr\s*=\s*[\"'](\d{1,18}))?")
_CELL_START = rb"<(?:\w+:)?c\b(?:[^>]*?\sr\s*=\s*[\"']([A-Za-z]{1,9})(\d{1,18}))?"
_FILLED_CELL = re.compile(_CELL_START + rb"[^>]*(?<!/)>(?!</)")
_ANY_CELL = re.compile(_CELL_START)
_UNCALCULATED = re.compile(rb'<c r="[A-Z]+(\d+)"(?![^>]*t="str")[^>]*><f>[^<]*</f>(?:<v ?/>|<v></v>)?</c>')
_STRING_COUNT = re.compile(rb"uniqueCount\s*=\s*[\"'](\d{1,30})")
_DAMAGE = (BadZipFile, zlib.error, EOFError, OSError, LookupError, ValueError, RuntimeError, SyntaxError)


@contextmanager
def _refusing_damage(name: str) -> Iterator[None]:
    try:
        yield
    except Refusal:
        raise
    except _DAMAGE:
        raise Refusal(TableReason.DAMAGED_WORKBOOK, name=name) from None


class Archive:
    def __init__(self, path: Path) -> None:
        self._path, self._name = path, path.name
        with _refusing_damage(path.name), ZipFile(path) as archive:
            self._parts = {part.filename.lower().replace("\\", "/"): part for part in archive.infolist()}
        if "xl/workbook.xml" not in self._parts:
            raise Refusal(TableReason.OTHER_WORKBOOK, name=path.name)
        if sum(part.file_size for part in self._parts.values()) > MAX_MEGABYTES * 1_000_000:
            raise Refusal(TableReason.LARGE_WORKBOOK, name=path.name, megabytes=MAX_MEGABYTES)
        self.sheets: dict[str, ZipInfo] = {}
        """The worksheets by name, hidden ones last. A sheet that is only a chart is not among them."""
        with _refusing_damage(path.name):
            self._find_sheets()

    def _find_sheets(self) -> None:
        links = {link.get("Id"): link for link in self._xml("xl/_rels/workbook.xml.rels")}
        sheets = self._xml("xl/workbook.xml").iterfind("{*}sheets/{*}sheet")
        for sheet in sorted(sheets, key=lambda sheet: sheet.get("state", "visible") != "visible"):
            link = links[{key.rpartition("}")[2]: value for key, value in sheet.items()}["id"]]
            if link.attrib["Type"].endswith("/worksheet"):
                target = link.attrib["Target"].lower().lstrip("/").removeprefix("xl/")
                self.sheets.setdefault(sheet.attrib["name"], self._parts["xl/" + target])

    def _xml(self, part: str) -> ElementTree.Element:
        parser = ElementTree.XMLParser()
        for block in self._blocks(self._parts[part]):
            parser.feed(block)
        root: ElementTree.Element = parser.close()
        return root

    def _blocks(self, part: ZipInfo) -> Iterator[bytes]:
        """Reading a part to its end also checks its size and checksum."""
        with _refusing_damage(self._name), ZipFile(self._path) as archive, archive.open(part) as stream:
            while block := stream.read(_BLOCK):
                yield block

    def check_strings(self, progress: Progress) -> None:
        """Room is set aside for as many shared texts as the file claims to have."""
        if part := self._parts.get("xl/sharedstrings.xml"):
            for index, block in enumerate(self._blocks(part)):
                progress(index * _BLOCK / part.file_size)
                if not index and (count := _STRING_COUNT.search(block)) and int(count[1]) > _MAX_GRID:
                    raise Refusal(TableReason.DAMAGED_WORKBOOK, name=self._name)

    def check_sheet(self, sheet: str, progress: Progress) -> None:
        """The size that a sheet declares is often wrong, so its cells are looked at."""
        part, extent, rest = self.sheets[sheet], _Extent(), b""
        for index, block in enumerate(self._blocks(part)):
            progress(index * _BLOCK / part.file_size)
            text = rest + block
            end = max(text.rfind(b"<", 0, text.rfind(b"row>") + 1), 0)
            if not end and len(text) > _LONGEST_PIECE:
                end = text.rfind(b">") + 1 or len(text)
            extent.add(text[:end])
            rest = text[end:]
            if extent.grid > _MAX_GRID:
                break
        extent.add(rest)
        if extent.grid > min(_MAX_GRID, max(_SMALL_GRID, 20 * extent.cells)):
            raise Refusal(
                TableReason.LARGE_SHEET, name=self._name, sheet=sheet, row=extent.rows, column=extent.columns
            )
        # A single row of them is a row of totals, or is reported as left out.
        if len(extent.uncalculated) > 1:
            line = min(extent.uncalculated)
            raise Refusal(TableReason.UNCALCULATED, name=self._name, sheet=sheet, line=line)


@dataclass
class _Extent:
    """How far the filled cells reach. Cells that are only formatted take no room."""

    rows: int = 0
    columns: int = 0
    cells: int = 0
    uncalculated: set[int] = field(default_factory=set)

    @property
    def grid(self) -> int:
        return self.rows * self.columns

    def add(self, xml: bytes) -> None:
        if not (found := _FILLED_CELL.findall(xml)):
            return
        self.cells += len(found)
        letters, numbers = map(set, zip(*found, strict=True))
        if b"" in letters:
            self._add_unaddressed(xml)
        self.columns = max(self.columns, *map(_column_number, letters))
        self.rows = max(self.rows, *(int(number or 0) for number in numbers))
        if b"</f>" in xml and len(self.uncalculated) < 2:
            self.uncalculated.update(map(int, _UNCALCULATED.findall(xml)))

    def _add_unaddressed(self, xml: bytes) -> None:
        """A row or a cell without an address follows the one before."""
        pieces = _ROW.split(xml)
        for number, row in zip(pieces[1::2], pieces[2::2], strict=True):
            self.rows = max(self.rows, int(number)) if number else self.rows + 1
            column = 0
            for letters, _ in _ANY_CELL.findall(row):
                column = _column_number(letters) or column + 1
                self.columns = max(self.columns, column)


def _column_number(letters: bytes) -> int:
    number = 0
    for letter in letters.upper():
        number = 26 * number + letter - ord("A") + 1
    return number
