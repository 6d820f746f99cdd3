"""The Points tab's menu: features, names and truth tables."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QGridLayout, QLineEdit, QMenu, QWidget

from perceptron_app.controls.basic import button, column, label, literal, row, scrolling
from perceptron_app.controls.chooser import DropButton
from perceptron_app.controls.dialogs import Dialog
from perceptron_app.i18n import explain, tr
from perceptron_app.state import editing
from perceptron_app.state.workbench import Workbench
from perceptron_app.text.class_marks import SHAPES
from perceptron_app.text.markup import shortened
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.data.dataset import MAX_CLASSES
from perceptron_engine.document import point_edits
from perceptron_engine.document.board import Board
from perceptron_engine.document.view import ViewState
from perceptron_engine.rules.registry import for_other_points
from perceptron_engine.runs.notation import Notation
from perceptron_engine.teaching.shapes import INPUT_COUNTS, truth_table

from .class_choice import take_class

_MOST_LISTED = 30
"""Features. Of a wider table, only those around the current column are offered."""
_TRUTH_TABLE_VIEW = ViewState(bounds=(-1.2, -0.9, 2.4, 2.1), snap=1)


def _features_near(board: Board, feature: int) -> range:
    first = max(0, min(feature - _MOST_LISTED // 2, board.dataset.features - _MOST_LISTED))
    return range(first, min(board.dataset.features, first + _MOST_LISTED))


class TableMenu(DropButton):
    def __init__(
        self, bench: Workbench, current_feature: Callable[[], int], complain: Callable[[str], None]
    ) -> None:
        super().__init__(tr("Table"))
        self.setToolTip(tr("Add, remove or name features, or start from a truth table"))
        self._bench, self._current_feature, self._complain = bench, current_feature, complain
        self._menu = QMenu(self)
        self._removing = QMenu(tr("Remove a feature"), self)
        self._menu.addAction(tr("Add a feature"), partial(self._reshape, point_edits.with_new_feature))
        self._menu.addMenu(self._removing)
        self._new_class = self._menu.addAction(tr("New class"), self._start_class)
        self._menu.addAction(tr("Name features and classes…"), self.rename)
        self._menu.addSeparator()
        for inputs in INPUT_COUNTS:
            text = tr("Truth table of {count} inputs", count=inputs)
            self._menu.addAction(text, partial(self._start_truth_table, inputs))
        self._clear = self._menu.addAction(tr("Remove all the points"), partial(editing.clear, bench))
        self._menu.aboutToShow.connect(self._follow_board)
        self.setMenu(self._menu)

    def rename(self) -> None:
        NamesDialog(self._bench, self._current_feature(), self.window()).open()

    def _start_class(self) -> None:
        take_class(self._bench, self._bench.board.dataset.class_count)

    def _follow_board(self) -> None:
        board = self._bench.board
        names, notation = board.dataset.feature_names, Notation(board.settings)
        self._clear.setEnabled(len(board.dataset) > 0)
        self._new_class.setEnabled(board.dataset.class_count < MAX_CLASSES)
        self._removing.setEnabled(board.dataset.features > 1)
        self._removing.clear()
        for feature in _features_near(board, self._current_feature()):
            name = shortened(names[feature], point_edits.MAX_NAME) if names else notation.coordinate(feature)
            remove = partial(point_edits.without_feature, feature=feature)
            self._removing.addAction(literal(name), partial(self._reshape, remove))

    def _reshape(self, change: Callable[[Board], Board]) -> None:
        """Undo brings the view back too, since the old axes may no longer exist."""
        try:
            board = change(self._bench.board)
        except Refusal as refusal:
            self._complain(explain(refusal))
            return
        self._complain("")
        self.window().setFocus()  # So that Undo reaches the document, not a field.
        removes = board.dataset.features < self._bench.board.dataset.features
        self._bench.load(self._bench.document.but(board=board))
        if removes:
            editing.show_axes(self._bench, *board.view.axes)

    def _start_truth_table(self, inputs: int) -> None:
        settings = for_other_points(self._bench.board.settings)
        self._bench.load_example(
            Board(dataset=truth_table(inputs), settings=settings, view=_TRUTH_TABLE_VIEW)
        )
        self._bench.told.emit(tr("It starts as AND. Double-click a class in the table to flip it."))


class NamesDialog(Dialog):
    def __init__(self, bench: Workbench, feature: int, parent: QWidget) -> None:
        super().__init__(tr("Names"), parent)
        self._bench, dataset = bench, bench.board.dataset
        notation, self._grid = Notation(bench.board.settings), QGridLayout()
        self._names = list(dataset.feature_names or [""] * dataset.features)
        marks = SHAPES if dataset.has_several_classes else [notation.class_name(y) for y in (1, -1)]
        self.classes = [
            self._add_field(tr("Class {name}", name=mark), name)
            for mark, name in zip(marks, dataset.class_names, strict=False)
        ]
        self.features = {
            index: self._add_field(notation.coordinate(index), self._names[index])
            for index in _features_near(bench.board, feature)
        }
        self.message = label(kind="problem", wrap=True)
        done = button(tr("Apply"), self._apply, kind="primary")
        done.setDefault(True)
        buttons = row(None, button(tr("Cancel"), self.reject), done)
        fields = scrolling(column(self._grid, None))
        self.lay_out(
            column((fields, 1), self.message, buttons, margin=14),
            420,
            128 + 36 * (len(self.classes) + len(self.features)),
        )
        self.features[feature].setFocus()
        self.features[feature].selectAll()

    def _add_field(self, caption: str, name: str) -> QLineEdit:
        field, line = QLineEdit(shortened(name, 1000)), self._grid.rowCount()
        field.setAccessibleName(caption)
        self._grid.addWidget(label(caption, "quiet"), line, 0)
        self._grid.addWidget(field, line, 1)
        return field

    def _apply(self) -> None:
        """A field that was not typed in keeps its name, however long."""
        board, features = self._bench.board, self._names.copy()
        for index, field in self.features.items():
            features[index] = field.text() if field.isModified() else features[index]
        pairs = zip(self.classes, board.dataset.class_names, strict=True)
        classes = [field.text() if field.isModified() else name for field, name in pairs]
        try:
            self._bench.edit_board(point_edits.renamed(board, features, classes))
        except Refusal as refusal:
            self.message.setText(explain(refusal))
            return
        self.accept()
