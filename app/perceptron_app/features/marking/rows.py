"""A read-only table of plain texts, which words a row only when it comes into view."""

from collections.abc import Callable, Sequence
from functools import cache
from html import escape
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractTableModel, Qt

from perceptron_app.controls.tables import (
    ACROSS,
    ALIGNMENT,
    BACKGROUND,
    DISPLAY,
    FONT,
    FOREGROUND,
    RIGHT,
    ROOT,
    TOOLTIP,
    Index,
)
from perceptron_app.theme import Style

_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


class Cell(NamedTuple):
    text: str
    colour: str = "ink"
    is_bold: bool = False
    is_lit: bool = False


class Rows(QAbstractTableModel):
    def __init__(self, style: Style) -> None:
        super().__init__()
        self._style = style
        self._header: Sequence[str] = ()
        self._worded: Sequence[int] = ()
        self._count = 0
        self.row: Callable[[int], list[Cell]] = lambda number: []

    def show(
        self, header: Sequence[str], count: int, row: Callable[[int], list[Cell]], worded: Sequence[int]
    ) -> None:
        """The `worded` columns are aligned left, and the others as numbers."""
        self.beginResetModel()
        self._header, self._count, self.row, self._worded = header, count, cache(row), worded
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self._count

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self._header)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        if orientation != ACROSS or section >= len(self._header):
            return None
        if role == ALIGNMENT:
            return _LEFT if section in self._worded else RIGHT
        return self._header[section] if role == DISPLAY else None

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        cell = self.row(index.row())[index.column()]
        if role == DISPLAY:
            return cell.text
        if role == TOOLTIP:
            return f"<p>{escape(cell.text)}</p>" if cell.text.strip() else None
        if role == ALIGNMENT:
            return _LEFT if index.column() in self._worded else RIGHT
        if role == FOREGROUND:
            return self._style.colour(cell.colour)
        if role == FONT:
            return self._style.font(bold=cell.is_bold)
        return self._style.colour("highlight") if role == BACKGROUND and cell.is_lit else None
