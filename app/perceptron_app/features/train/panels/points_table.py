"""The points as a table that can be typed into."""

import re
from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt, QTimer
from PySide6.QtGui import QMouseEvent, QPaintEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QLineEdit, QTableView

from perceptron_app.controls import tables
from perceptron_app.controls.basic import FoldingRow, button, column, label, row, say
from perceptron_app.controls.lights import Lights, Spotlight
from perceptron_app.controls.panel import SetupPanel
from perceptron_app.features.train.nudging import point_in_row, selected_row
from perceptron_app.features.train.table_menu import NamesDialog, TableMenu
from perceptron_app.features.train.words.caption import name_of_point
from perceptron_app.i18n import explain, tr
from perceptron_app.plot.paint_errors import reporting_errors
from perceptron_app.plot.spots import Spot, box_spot
from perceptron_app.state import editing
from perceptron_app.state.workbench import Workbench
from perceptron_app.text.class_marks import HOLLOW_SHAPES, SHAPES, class_name
from perceptron_app.text.markup import shortened
from perceptron_app.text.targets import Target
from perceptron_engine.base.numerals import exact_text, parse_number, plain_characters, readable, split_point
from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.data.dataset import MAX_CLASSES, Dataset
from perceptron_engine.document import point_edits
from perceptron_engine.document.board import Board
from perceptron_engine.document.point_edits import Which, names_with_new_class
from perceptron_engine.runs.notation import Notation

_TO_CLOSING_BRACKET = re.compile(r"[^)\]】〕]*[)\]】〕]")
_MOST_FITTED = 100
_CANVAS_MS = 50


class PointReason(Reason):
    NOT_A_CLASS = "“{text}” is not a class. Type +1 or −1 (or 1 or 0)."
    NOT_AMONG = "“{text}” is not a class. Type one of: {names}."
    WRONG_LENGTH = "Coordinates needed: {count}. Add the class at the end if you like."


def parse_class(text: str, class_names: tuple[str, ...]) -> int:
    """The number of a class, from its name or the name that a new class would get. Two also go by sign."""
    plain = plain_characters(text)
    if len(class_names) == 2 and plain in ("+", "+1", "1", "-", "-1", "0"):
        return 0 if plain in ("+", "+1", "1") else 1
    offered = names_with_new_class(class_names)[:MAX_CLASSES]
    names = [plain_characters(name) for name in offered]
    if plain in names:
        return names.index(plain)
    for number, name in enumerate(names):
        if name.casefold() == plain.casefold():
            return number
    if len(class_names) == 2:
        raise Refusal(PointReason.NOT_A_CLASS, text=text.strip()[:40])
    listed = ", ".join(shortened(name, 20) for name in offered)
    raise Refusal(PointReason.NOT_AMONG, text=text.strip()[:40], names=listed)


def parse_point(text: str, dataset: Dataset) -> tuple[list[Fraction], int | None]:
    """The coordinates, and the number of the class if one follows them."""
    items, features = split_point(text), dataset.features
    if len(items) not in (features, features + 1):
        raise Refusal(PointReason.WRONG_LENGTH, count=features)
    point = [parse_number(item) for item in items[:features]]
    return point, parse_class(items[-1], dataset.class_names) if len(items) > features else None


def _fitted_to(board: Board, text: str) -> Board:
    """A first point like "(1, 0, 2), +1" sets the number of features."""
    bracketed = _TO_CLOSING_BRACKET.match(plain_characters(text))
    count = len(split_point(bracketed[0])) if bracketed else 0
    if (
        len(board.dataset)
        or board.test
        or not 0 < count <= _MOST_FITTED
        or len(split_point(text)) != count + 1
    ):
        return board
    while board.dataset.features < count:
        board = point_edits.with_new_feature(board)
    while board.dataset.features > count:
        board = point_edits.without_feature(board, count)
    return board


def _with_coordinates(board: Board, which: Which, feature: int, text: str) -> Board:
    """A cell takes one number, or the whole point in brackets."""
    if not plain_characters(text).startswith(("(", "[", "【", "〔")):
        return point_edits.moved(board, which, {feature: parse_number(text)})
    if len(items := split_point(text)) == 1:
        return point_edits.moved(board, which, {feature: parse_number(items[0])})
    point, number = parse_point(text, board.dataset)
    board = point_edits.moved(board, which, dict(enumerate(point)))
    return board if number is None else point_edits.reclassed(board, which, number)


class _PointsView(QTableView):
    """A double-click on a class flips it, as on the canvas. A key still starts typing there."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._bench = bench
        self.lights = Lights(Spotlight.of(bench), self.viewport(), self._spots)

    def _spots(self) -> Iterator[Spot]:
        """The selected row has its own colour."""
        for number in tables.sections_in_view(self):
            which = point_in_row(number, self._bench.board.dataset)
            target = Target((which.place,), which.is_test)
            yield box_spot(tables.row_area(self, number), target, 0, is_shown=which != self._bench.selection)

    @reporting_errors
    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        self.lights.paint_alone()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        index = self.indexAt(event.position().toPoint())
        if index.isValid() and index.column() > self._bench.board.dataset.features:
            editing.flip(self._bench, point_in_row(index.row(), self._bench.board.dataset))
        else:
            super().mouseDoubleClickEvent(event)


class PointsModel(QAbstractTableModel):
    def __init__(self, panel: "PointsPanel") -> None:
        super().__init__(panel)
        self._panel, self._bench = panel, panel.bench
        self.dataset, self.notation = self._bench.board.dataset, Notation(self._bench.board.settings)
        self.test = self._bench.board.test
        self._colours = [panel.look.colour(panel.look.colours.of_number(n)) for n in range(MAX_CLASSES)]

    def follow(self) -> None:
        board = self._bench.board
        if (
            board.dataset is self.dataset
            and board.test is self.test
            and board.settings is self.notation.settings
        ):
            return
        shape = (len(board.dataset) + len(board.test or ()), board.dataset.features)
        reshaped = shape != (self.rowCount(), self.dataset.features)
        if reshaped:
            self.beginResetModel()
        self.dataset, self.test, self.notation = board.dataset, board.test, Notation(board.settings)
        if reshaped:
            self.endResetModel()
        else:
            self.headerDataChanged.emit(tables.ACROSS, 0, self.columnCount() - 1)

    def rowCount(self, parent: tables.Index = tables.ROOT) -> int:
        return len(self.dataset) + len(self.test or ())

    def columnCount(self, parent: tables.Index = tables.ROOT) -> int:
        return self.dataset.features + 2

    def flags(self, index: tables.Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable if index.column() else super().flags(index)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = tables.DISPLAY) -> Any:
        if role != tables.DISPLAY or orientation != tables.ACROSS:
            return None
        if section in (0, self.dataset.features + 1):
            return self.notation.symbols.label if section else tr("point")
        names = self.dataset.feature_names
        return shortened(names[section - 1], 60) if names else self.notation.coordinate(section - 1)

    def data(self, index: tables.Index, role: int = tables.DISPLAY) -> Any:
        which, feature = point_in_row(index.row(), self.dataset), index.column() - 1
        points = self.test if which.is_test and self.test else self.dataset
        is_class = feature == points.features
        if role in (tables.DISPLAY, tables.EDIT):
            if feature < 0:
                return name_of_point(which, self.notation)
            if is_class:
                return self._class_text(points, which, is_typed=role == tables.EDIT)
            value = points.coordinate(which.place, feature)
            return readable(value) if role == tables.DISPLAY else exact_text(value)
        if role == tables.FOREGROUND and is_class:
            return self._colours[points.classes[which.place]]
        return tables.RIGHT if role == tables.ALIGNMENT else None

    def _class_text(self, points: Dataset, which: Which, is_typed: bool) -> str:
        number = int(points.classes[which.place])
        if not points.has_several_classes:
            return self.notation.class_name(points.label_of(number))
        if is_typed:
            return points.class_names[number]
        return f"{class_name(points, number)} {(HOLLOW_SHAPES if which.is_test else SHAPES)[number]}"

    def setData(self, index: tables.Index, value: Any, role: int = tables.EDIT) -> bool:
        which, feature = point_in_row(index.row(), self.dataset), index.column() - 1
        board = self._bench.board
        try:
            if feature < board.dataset.features:
                board = _with_coordinates(board, which, feature, value)
            else:
                board = point_edits.reclassed(board, which, parse_class(value, board.dataset.class_names))
        except Refusal as refusal:
            self._panel.complain(explain(refusal))
            return False
        self._panel.complain("")
        self._bench.edit_board(board)
        return True


class PointsPanel(SetupPanel):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.model = PointsModel(self)
        self.table = tables.table_view(self.model, self.look, tr("Points"), _PointsView(bench))
        self.table.setEditTriggers(self.table.editTriggers() | QAbstractItemView.EditTrigger.SelectedClicked)
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.table.selectionModel().currentRowChanged.connect(self._select)
        self.table.pressed.connect(self._select)
        self.entry = QLineEdit()
        self.entry.setAccessibleName(tr("New point"))
        self.entry.returnPressed.connect(self._add)
        self.remove = button(tr("Remove"), partial(editing.remove_selected, bench))
        self.menu = TableMenu(
            bench, lambda: self._feature_in(self.table.currentIndex().column()), self.complain
        )
        self.table.horizontalHeader().sectionDoubleClicked.connect(self._rename)
        self.message = label(kind="problem", wrap=True)
        controls = FoldingRow(
            row((self.entry, 1), button(tr("Add"), self._add), gap=5),
            row(None, self.remove, self.menu, gap=5),
        )
        self.setLayout(column(self.table, self.message, controls, margin=6, gap=4))
        self.complain("")
        self._fit_columns()

    def _fit_columns(self) -> None:
        """Widen the columns to fit their text, even if the table must then scroll sideways."""
        model, columns = self.model, range(min(self.model.columnCount(), 12))
        texts = [model.headerData(place, tables.ACROSS) for place in columns]
        texts += [model.index(i, place).data() for i in range(min(model.rowCount(), 5)) for place in columns]
        widest = max(map(self.fontMetrics().horizontalAdvance, texts)) + self.look.px(16)
        width, header = min(max(widest, self.look.px(64)), self.look.px(190)), self.table.horizontalHeader()
        if width != header.minimumSectionSize():
            header.setMinimumSectionSize(width)

    def _feature_in(self, column: int) -> int:
        """The feature in this column of the table, or the nearest."""
        return min(max(0, column - 1), self.model.dataset.features - 1)

    def _rename(self, column: int) -> None:
        NamesDialog(self.bench, self._feature_in(column), self.window()).open()

    def _example(self) -> str:
        dataset = self.model.dataset
        coordinates = ["4", "3", "0", "2", "…"][: dataset.features]
        return ", ".join([*coordinates, class_name(dataset, 0) if dataset.has_several_classes else "+1"])

    def complain(self, message: str) -> None:
        say(self.message, message)

    def _select(self, index: QModelIndex) -> None:
        which = point_in_row(index.row(), self.model.dataset)
        if index.isValid() and which != self.bench.selection:
            self.bench.select(*which)

    def _add(self) -> None:
        board = self.bench.board
        is_test = self.bench.adds_test_points
        try:
            board = _fitted_to(board, self.entry.text())
            point, typed = parse_point(self.entry.text(), board.dataset)
            number = self.bench.class_number if typed is None else typed
            self.bench.edit_board(point_edits.added(board, point, number, is_test))
        except Refusal as refusal:
            self.complain(explain(refusal))
            return
        self.complain("")
        self.entry.clear()
        self.bench.select(len(point_edits.points_of(board, is_test)), is_test)

    def _repaint_table(self) -> None:
        """Beside many points it waits for the canvas, so that their two times do not add up to one pause."""
        self.table.viewport().update()
        if self.model.dataset.rows.is_large:
            self.table.setUpdatesEnabled(False)
            QTimer.singleShot(_CANVAS_MS, self, partial(self.table.setUpdatesEnabled, True))

    def refresh(self) -> None:
        dataset, test, selected = self.model.dataset, self.model.test, selected_row(self.bench)
        self.model.follow()
        if dataset is not self.model.dataset or test is not self.model.test:
            self._fit_columns()
            self._repaint_table()
        if selected is None:
            self.table.clearSelection()
        elif not self.table.selectionModel().isSelected(self.model.index(selected, 0)):
            self.table.setCurrentIndex(self.model.index(selected, max(1, self.table.currentIndex().column())))
            self.table.updateGeometries()
            self.table.scrollTo(self.table.currentIndex())
        self.remove.setEnabled(selected is not None)
        hint = tr("New: {example}", example=self._example())
        self.entry.setPlaceholderText(hint)
        width = self.entry.fontMetrics().horizontalAdvance(hint) + self.look.px(26)
        self.entry.setMinimumWidth(min(width, self.look.px(200)))
