"""A table view set up to stay quick with millions of rows."""

from collections.abc import Callable
from math import ceil

from PySide6.QtCore import QAbstractItemModel, QModelIndex, QPersistentModelIndex, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from perceptron_app.plot.paint_errors import reporting_errors
from perceptron_app.plot.rich_text import Text, laid_out
from perceptron_app.theme import Style

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()

# Looking these up in every call of `data` costs more than the call's own work.
DISPLAY, EDIT = Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.EditRole
ALIGNMENT, FONT = Qt.ItemDataRole.TextAlignmentRole, Qt.ItemDataRole.FontRole
BACKGROUND, FOREGROUND = Qt.ItemDataRole.BackgroundRole, Qt.ItemDataRole.ForegroundRole
TOOLTIP = Qt.ItemDataRole.ToolTipRole
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
ACROSS, DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical
PADDING = 8
"""At the right of a cell."""


class MarkupHeader(QHeaderView):
    """Sets its sections as rich text, so that a formula looks as it does on the card."""

    def __init__(self, style: Style, markup_of: Callable[[int], str], way: Qt.Orientation = ACROSS) -> None:
        super().__init__(way)
        self._style, self._markup_of = style, markup_of
        if way == ACROSS:
            self.setFixedHeight(style.px(30))

    def _text(self, section: int) -> Text:
        html = self._markup_of(section)
        return laid_out(html, self._style, size=17 if html.startswith("<") else 15)

    def width_of(self, section: int) -> int:
        return ceil(self._text(section).idealWidth())

    @reporting_errors
    def paintSection(self, painter: QPainter, area: QRect, section: int) -> None:
        text, style = self._text(section), self._style
        left = area.x() + area.width() - style.px(PADDING) - text.idealWidth()
        if self.defaultAlignment() & Qt.AlignmentFlag.AlignHCenter:
            left = area.x() + (area.width() - text.idealWidth()) / 2
        top = area.y() + (area.height() - text.size().height()) // 2
        text.paint(painter, QPointF(left, top), style.colours.quiet)


def sections_in_view(view: QTableView, way: Qt.Orientation = DOWN) -> range:
    header = view.horizontalHeader() if way == ACROSS else view.verticalHeader()
    last = header.logicalIndexAt(view.viewport().width() if way == ACROSS else view.viewport().height())
    return range(max(0, header.logicalIndexAt(0)), header.count() if last < 0 else last + 1)


def row_area(view: QTableView, row: int) -> QRectF:
    return QRectF(0, view.rowViewportPosition(row), view.viewport().width(), view.rowHeight(row))


def table_view(
    model: QAbstractItemModel, style: Style, name: str, view: QTableView | None = None
) -> QTableView:
    view = view or QTableView()
    view.setShowGrid(False)
    view.setWordWrap(False)
    view.setCornerButtonEnabled(False)
    view.setTabKeyNavigation(False)
    view.setAccessibleName(name)
    view.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
    view.verticalHeader().setMinimumSectionSize(1)
    view.verticalHeader().setDefaultSectionSize(style.px(26))
    view.verticalHeader().hide()
    header = view.horizontalHeader()
    header.setDefaultAlignment(RIGHT)
    header.setMinimumSectionSize(1)
    header.setHighlightSections(False)
    header.setSectionsClickable(False)
    view.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
    view.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
    view.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
    view.setModel(model)
    return view
