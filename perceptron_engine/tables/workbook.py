"""Tables from the sheets of an xlsx, xls or ods workbook."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypeVar
from xml.etree.ElementTree import fromstring, iterparse
from zipfile import ZipFile

from perceptron_engine.base.progress import Progress, part_of
from perceptron_engine.base.reasons import Refusal

from .building import build_table, require_table_size
from .cells import SPREADSHEET_ERROR, decimal_marks, word_key
from .guess import suggest
from .leading_zeros import ODS, Digits, column_number, digits_shown, digits_shown_in_xls
from .table import MAX_MEGABYTES, ReadOptions, Row, Table, TableReason, listed

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook

Item = TypeVar("Item")

_ZIP = b"PK\x03\x04"
WORKBOOK_STARTS = (_ZIP, b"\xd0\xcf\x11\xe0")
"""The second starts both .xls files and encrypted xlsx files."""
_SAMPLE_CELLS = 5_000
_CELLS_PER_REPORT = 5_000
_NO_TABLE = (TableReason.EMPTY, TableReason.NO_ROWS, TableReason.UNEVEN)

_BLOCK = 200_000
_OVERLAP = 1_000
_MAX_GRID = 24_000_000
_SMALL_GRID = 3_000_000
_FILLED_CELL = re.compile(rb"<(?:\w+:)?c\b[^>]*?\sr\s*=\s*[\"']([A-Za-z]{1,9})(\d{1,18})[^>]*(?<!/)><[^/]")
_UNCALCULATED = re.compile(rb'<c r="[A-Z]+(\d+)"(?![^>]*t="str")[^>]*><f>[^<]*</f>(?:<v ?/>|<v></v>)?</c>')
_TOO_MANY_STRINGS = re.compile(rb"uniqueCount\s*=\s*[\"']\d{9}")


class HeldFile(io.BytesIO):
    """A file in memory, such as a member of a zip, that opens as a `Path` does."""

    def __init__(self, content: bytes, name: str) -> None:
        super().__init__(content)
        self.name = name

    def open(self, mode: Literal["rb"]) -> io.BufferedReader:
        return io.BufferedReader(io.BytesIO(self.getvalue()))


WorkbookFile = Path | HeldFile


def sheet_names(path: Path) -> tuple[str, ...]:
    """The names of the sheets. Empty for anything that is not a readable workbook."""
    try:
        return tuple(_open(path)[1]) if path.is_file() else ()
    except (Refusal, OSError):
        return ()


def _open(path: WorkbookFile) -> tuple["CalamineWorkbook", dict[str, str]]:
    """The workbook and its worksheets, hidden ones last, each with its part if the file is xlsx."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    with path.open("rb") as file:  # Given a path, calamine would go by the file's extension.
        start = file.peek(4)
        if not start.startswith(WORKBOOK_STARTS):
            raise Refusal(TableReason.OTHER_WORKBOOK, name=path.name)
        zipped = start.startswith(_ZIP)
        with _refusing(path.name, TableReason.DAMAGED_WORKBOOK if zipped else TableReason.LOCKED_WORKBOOK):
            parts = _check_archive(path) if zipped else {}
            book = CalamineWorkbook.from_filelike(file)
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    sheets.sort(key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)
    return book, {sheet.name: parts.get(sheet.name, "") for sheet in sheets}


def read_workbook(path: Path, options: ReadOptions, progress: Progress) -> Table:
    """A sheet that is too large or damaged is not passed over: it is probably the one that was meant."""
    name, (book, sheets) = path.name, _open(path)
    candidates = list(sheets) if options.sheet is None else [_sheet_called(options.sheet, list(sheets), name)]
    tables, refusal = [], Refusal(TableReason.EMPTY, "sheet", name=name)
    for index, sheet in enumerate(candidates):
        # The first sheet is nearly always the one, so it gets most of the bar.
        stage = part_of(progress, 1 - 0.1**index, 1 - 0.1 ** (index + 1))
        place = f"{name} [{sheet}]" if len(sheets) > 1 else name
        try:
            grid = _loaded(book, path, sheet, sheets[sheet], part_of(stage, 0, 0.25))
            tables.append(_read_grid(grid, place, options, part_of(stage, 0.35, 1)))
        except Refusal as found:
            found.field = "sheet"
            if found.reason not in _NO_TABLE:
                raise
            refusal = found if refusal.reason is TableReason.EMPTY else refusal
            continue
        tables[-1] = replace(tables[-1], name=name, sheet=sheet, sheets=tuple(sheets))
        if len(candidates) == 1 or _has_classes(tables[-1]):
            progress(1)
            return tables[-1]
    if not tables:
        raise refusal
    return max(tables, key=lambda table: table.rows)


def sheet_rows(path: WorkbookFile, wanted: str | None, progress: Progress) -> Iterator[Iterator[Row]]:
    """The cells' texts of each sheet in turn, or of the wanted one."""
    name, (book, sheets) = path.name, _open(path)
    for sheet in list(sheets) if wanted is None else [_sheet_called(wanted, list(sheets), name)]:
        grid = _loaded(book, path, sheet, sheets[sheet], progress)
        if grid.end:
            require_table_size(name, 1, grid.width)
            yield _shown(grid, name, _digits(path, sheet, sheets[sheet]))


def _digits(path: WorkbookFile, sheet: str, part: str) -> Digits:
    with _refusing(path.name), path.open("rb") as file:
        if file.peek(4).startswith(_ZIP):
            return digits_shown(ZipFile(file), sheet, part)
        return digits_shown_in_xls(file.read(), sheet)


def _shown(grid: "CalamineSheet", name: str, digits: Digits) -> Iterator[Row]:
    """With the leading zeros that a cell's format gives a whole number."""
    first = grid.start[1] + 1 if grid.start else 1
    for line, values in enumerate(_values(grid, name), 1):
        texts = [_text(value, ".") for value in values]
        for at, value in enumerate(values if digits else ()):
            if texts[at].isdecimal() and not isinstance(value, str):
                texts[at] = texts[at].zfill(digits.get((line, first + at), 0))
        yield line, texts


def _loaded(
    book: "CalamineWorkbook", path: WorkbookFile, sheet: str, part: str, progress: Progress
) -> "CalamineSheet":
    if part:
        for share in _refusing_each(_check_sheet(path, sheet, part), path.name):
            progress(share)
    with _refusing(path.name):
        return book.get_sheet_by_name(sheet, load_merged_cells=False)


def _has_classes(table: Table) -> bool:
    """Whether a sheet has features and a repeated class. In a sheet of notes, no "label" repeats."""
    choice = suggest(table)
    return bool(choice.features and choice.positive) and max(table.classes(choice.label).values()) > 1


def _sheet_called(wanted: str, sheets: list[str], name: str) -> str:
    for sheet in sheets:
        if sheet == wanted or (wanted not in sheets and word_key(sheet) == word_key(wanted)):
            return sheet
    raise Refusal(TableReason.NO_SHEET, "sheet", name=name, sheet=wanted, sheets=listed(sheets))


def _read_grid(grid: "CalamineSheet", name: str, options: ReadOptions, progress: Progress) -> Table:
    require_table_size(name, 1, grid.width)
    if not grid.end:
        raise Refusal(TableReason.EMPTY, name=name)
    last, step = grid.end[0] + 1, max(1, _CELLS_PER_REPORT // grid.width)
    cells = chain.from_iterable(_values(grid, name))
    first = islice(filter(None, islice(cells, 100 * _SAMPLE_CELLS)), _SAMPLE_CELLS)
    decimal = options.decimal
    if not decimal and len(marks := decimal_marks(cell for cell in first if isinstance(cell, str))) == 1:
        decimal = marks.pop()

    def rows() -> Iterator[Row]:
        for line, values in enumerate(_values(grid, name), 1):
            if not line % step:
                progress(0.95 * line / last)
            if values.count("") < len(values):
                yield line, [_text(value, decimal or ".") for value in values]

    return build_table(rows(), name, "", replace(options, decimal=decimal), part_of(progress, 0.95, 1))


def _values(grid: "CalamineSheet", name: str) -> Iterator[list[object]]:
    """From the sheet's first row, and from its first filled column."""
    return _refusing_each(map(list, grid.iter_rows(preserve_errors=True)), name)


def _text(value: object, mark: str) -> str:
    if isinstance(value, float):  # A spreadsheet stores 17 digits, and shows 15.
        return f"{value:.15g}".replace(".", mark)
    if isinstance(value, bool):
        return str(value).upper()
    if (error := getattr(value, "value", None)) is not None:
        return str(error) if SPREADSHEET_ERROR.match(error) else "#N/A"
    return str(value)


@contextmanager
def _refusing(name: str, reason: TableReason = TableReason.DAMAGED_WORKBOOK) -> Iterator[None]:
    try:
        yield
    except Refusal:
        raise
    except BaseException as error:
        # A Rust panic is no Exception, and its class cannot be imported.
        if isinstance(error, Exception) or type(error).__name__ == "PanicException":
            raise Refusal(reason, name=name) from None
        raise


def _refusing_each(items: Iterator[Item], name: str) -> Iterator[Item]:
    """Leaves alone what the loop over the items raises, such as a cancellation."""
    with _refusing(name):
        yield from items


def _check_archive(path: WorkbookFile) -> dict[str, str]:
    """Looks inside before calamine does, which ends the process if it runs out of memory.

    Returns the part that holds each sheet of an xlsx file, and nothing for an OpenDocument file.
    """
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


def _check_sheet(path: WorkbookFile, sheet: str, part: str) -> Iterator[float]:
    """Yields the share checked. The size that a sheet declares is often wrong, so its cells are looked at."""
    rows = columns = cells = 0
    xml, uncalculated = b"", set[int]()
    with ZipFile(path) as archive, archive.open(part) as stream:
        while rows * columns <= _MAX_GRID and (block := stream.read(_BLOCK)):
            yield stream.tell() / archive.getinfo(part).file_size
            xml = xml[-_OVERLAP:] + block
            found = _FILLED_CELL.findall(xml)
            cells += len(found)
            columns = max([columns, *map(column_number, {letters for letters, _ in found})])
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
        if element.tag in (f"{ODS}table-cell", f"{ODS}covered-table-cell"):
            column += int(element.get(f"{ODS}number-columns-repeated", 1))
            if len(element) or any(key.endswith("}value-type") for key in element.attrib):
                last_row, last_column, cells = row + 1, max(last_column, column), cells + 1
        elif element.tag == f"{ODS}table-row":
            is_filled = last_row == row + 1
            row, column = row + int(element.get(f"{ODS}number-rows-repeated", 1)), 0
            last_row = row if is_filled else last_row
            element.clear()
        elif element.tag == f"{ODS}table":
            _require_compact(name, element.get(f"{ODS}name", ""), last_row, last_column, cells)
            row = last_row = last_column = cells = 0


def _require_compact(name: str, sheet: str, rows: int, columns: int, filled: int) -> None:
    if rows * columns > min(_MAX_GRID, max(_SMALL_GRID, 20 * filled)):
        raise Refusal(TableReason.LARGE_SHEET, name=name, sheet=sheet, row=rows, column=columns)
