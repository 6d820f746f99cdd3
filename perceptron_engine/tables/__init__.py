"""Tables in: `read_table` or `parse_table`, then `suggest` or `choose`, then `select`."""

from .guess import choose, suggest, with_label_column
from .reading import parse_cells, parse_table, read_cells, read_table
from .selection import Choice, Selection, select
from .table import Column, ReadOptions, Table, TableReason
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
