"""Tables in: `read_table` or `parse_table`, then `suggest` or `choose`, then `select`."""

from .cell_rows import parse_cells, read_cells
from .choice import Choice
from .guess import choose, suggest, with_label_column
from .reading import parse_table, read_table
from .reasons import TableReason
from .selection import Selection, select
from .table import Column, ReadOptions, Table
from .workbook import sheet_names

__all__ = [
    "Choice",
    "Column",
    "ReadOptions",
    "Selection",
    "Table",
    "TableReason",
    "choose",
    "parse_cells",
    "parse_table",
    "read_cells",
    "read_table",
    "select",
    "sheet_names",
    "suggest",
    "with_label_column",
]
