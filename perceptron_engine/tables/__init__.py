"""Tables in: `read_table` or `parse_table`, then `choose` or `suggest`, then `select`."""

from .building import build_table
from .choice import Choice, choose, suggest
from .layout import Row
from .reasons import TableReason
from .selection import Selection, select
from .table import Column, Table
from .text import ReadOptions, parse_table, read_table
from .workbook import sheet_names

__all__ = [
    "Choice",
    "Column",
    "ReadOptions",
    "Row",
    "Selection",
    "Table",
    "TableReason",
    "build_table",
    "choose",
    "parse_table",
    "read_table",
    "select",
    "sheet_names",
    "suggest",
]
