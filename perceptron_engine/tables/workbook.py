"""Tables from the sheets of an xlsx workbook."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING

from ..progress import Progress, part_of
from ..reasons import Refusal
from .archive import Archive
from .building import build_table, require_table_size
from .cells import DecimalMark, decimal_mark, is_error, word_key
from .choice import suggest
from .layout import Row
from .reasons import TableReason, listed
from .table import Table

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook

_ZIP = b"PK\x03\x04"
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
"""How both .xls files and encrypted xlsx files start."""
_SAMPLE_CELLS = 5_000
_CELLS_PER_REPORT = 5_000
_NO_TABLE = (TableReason.EMPTY, TableReason.NO_ROWS, TableReason.UNEVEN)


def is_workbook(start: bytes) -> bool:
    return start.startswith((_ZIP, _COMPOUND_FILE))


def sheet_names(path: Path) -> tuple[str, ...]:
    """Empty for anything that is not a readable workbook."""
    try:
        return tuple(Archive(path).sheets) if path.is_file() else ()
    except (Refusal, OSError):
        return ()


def read_workbook(path: Path, start: bytes, wanted: str | None, progress: Progress) -> Table:
    if start.startswith(_COMPOUND_FILE):
        raise Refusal(TableReason.LOCKED_WORKBOOK, name=path.name)
    archive = Archive(path)
    candidates = list(archive.sheets) if wanted is None else [_sheet_called(wanted, archive, path.name)]
    archive.check_strings(part_of(progress, 0, 0.02))
    from python_calamine import CalamineWorkbook

    # Given a path, calamine would go by the file's extension.
    with path.open("rb") as file, _refusing_damage(path.name):
        book = CalamineWorkbook.from_filelike(file)
    with book:
        return _first_usable(archive, book, candidates, path.name, part_of(progress, 0.02, 1))


def _sheet_called(wanted: str, archive: Archive, name: str) -> str:
    for sheet in archive.sheets:
        if sheet == wanted or (wanted not in archive.sheets and word_key(sheet) == word_key(wanted)):
            return sheet
    raise Refusal(TableReason.NO_SHEET, "sheet", name=name, sheet=wanted, sheets=listed(archive.sheets))


def _first_usable(
    archive: Archive, book: "CalamineWorkbook", sheets: list[str], name: str, progress: Progress
) -> Table:
    """A sheet that is too large or damaged is not passed over: it is probably the one that was meant."""
    fallback: Table | None = None
    refusals = []
    total, done = sum(archive.sheets[sheet].file_size + 1 for sheet in sheets), 0
    for sheet in sheets:
        start, done = done, done + archive.sheets[sheet].file_size + 1
        try:
            table = _read_sheet(archive, book, sheet, name, part_of(progress, start / total, done / total))
        except Refusal as refusal:
            refusal.field = "sheet"
            if refusal.reason not in _NO_TABLE:
                raise
            refusals.append(refusal)
            continue
        if len(sheets) == 1 or _has_classes(table):
            fallback = table
            break
        fallback = table if fallback is None or table.rows > fallback.rows else fallback
    if fallback is None:
        telling = (refusal for refusal in refusals if refusal.reason is not TableReason.EMPTY)
        raise next(chain(telling, refusals), Refusal(TableReason.EMPTY, name=name))
    progress(1)
    return fallback


def _has_classes(table: Table) -> bool:
    """In a sheet of notes, every row has a "label" of its own."""
    try:
        return max(table.classes(suggest(table).label).values()) > 1
    except Refusal:
        return False


def _read_sheet(
    archive: Archive, book: "CalamineWorkbook", sheet: str, name: str, progress: Progress
) -> Table:
    archive.check_sheet(sheet, part_of(progress, 0, 0.25))
    with _refusing_damage(name):
        grid = book.get_sheet_by_name(sheet, load_merged_cells=False)
    place = f"{name} [{sheet}]" if len(archive.sheets) > 1 else name
    require_table_size(place, 1, grid.width)
    # Only numbers typed as text have a decimal mark to go by.
    cells = chain.from_iterable(_values(grid, name))
    first = islice(filter(None, islice(cells, 100 * _SAMPLE_CELLS)), _SAMPLE_CELLS)
    mark = decimal_mark(cell for cell in first if isinstance(cell, str))
    rows = _rows(grid, name, mark, part_of(progress, 0.35, 0.97))
    table = build_table(rows, place, progress=part_of(progress, 0.97, 1), mark=mark)
    return replace(table, name=name, sheet=sheet, sheets=tuple(archive.sheets))


def _values(grid: "CalamineSheet", name: str) -> Iterator[list[object]]:
    """From the sheet's first row, and from its first filled column."""
    with _refusing_damage(name):
        yield from map(list, grid.iter_rows(preserve_errors=True))


def _rows(grid: "CalamineSheet", name: str, mark: DecimalMark, progress: Progress) -> Iterator[Row]:
    point = "," if mark is DecimalMark.COMMA else "."
    last = grid.end[0] + 1 if grid.end else 1
    step = max(1, _CELLS_PER_REPORT // max(grid.width, 1))
    for line, values in enumerate(_values(grid, name), 1):
        if not line % step:
            progress(line / last)
        if values.count("") < len(values):
            yield (
                line,
                [
                    repr(value).removesuffix(".0").replace(".", point)
                    if type(value) is float
                    else _text(value)
                    for value in values
                ],
            )


def _text(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return str(value).upper()
    if (error := getattr(value, "value", None)) is not None:
        return str(error) if is_error(error) else "#N/A"
    return str(value)


@contextmanager
def _refusing_damage(name: str) -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        # A Rust panic is no Exception, and its class cannot be imported.
        if isinstance(error, Exception) or type(error).__name__ == "PanicException":
            raise Refusal(TableReason.DAMAGED_WORKBOOK, name=name) from None
        raise
