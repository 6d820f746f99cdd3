"""A table view set up to stay quick with millions of rows."""

from PySide6.QtCore import QAbstractItemModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from perceptron_app.theme import Style

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()

# Looking these up in every call of `data` costs more than the call's own work.
DISPLAY, EDIT = Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.EditRole
ALIGNMENT, FONT = Qt.ItemDataRole.TextAlignmentRole, Qt.ItemDataRole.FontRole
BACKGROUND, FOREGROUND = Qt.ItemDataRole.BackgroundRole, Qt.ItemDataRole.ForegroundRole
TOOLTIP = Qt.ItemDataRole.ToolTipRole
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
ACROSS = Qt.Orientation.Horizontal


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
