"""The Dual tab: the Gram or kernel matrix with α beside it, and a field in which to type α."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QCheckBox, QHeaderView, QLineEdit, QWidget

from perceptron_app.controls import tables
from perceptron_app.controls.basic import column, label, row
from perceptron_app.controls.form import FieldReason
from perceptron_app.controls.text_view import FlowingText
from perceptron_app.features.train.words.alpha import alpha_entry, matrix_card, rebuilt_weights
from perceptron_app.i18n import explain, tr
from perceptron_app.learners.registry import presenter_of
from perceptron_app.state.editing import in_form, start_from_alpha
from perceptron_app.state.results import Results
from perceptron_app.state.workbench import Workbench
from perceptron_app.text.markup import quiet
from perceptron_app.theme import Style
from perceptron_app.views.exhibits import Card, Display, Row
from perceptron_app.views.panel import ViewPanel
from perceptron_app.views.view import View
from perceptron_engine.base.numerals import exact_text, parse_numbers
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.base.record import ParameterReason, declared
from perceptron_engine.document.board import Board
from perceptron_engine.frame import AnyFrame
from perceptron_engine.runs.alpha import Alpha
from perceptron_engine.runs.notation import Notation
from perceptron_engine.runs.settings import Form

_MOST_TYPED = 30_000
_ROWS_IN_VIEW, _ROW_HEIGHT = 4, 22
_MOST_LISTED = 500
"""With more points the field stays empty."""


class GramModel(QAbstractTableModel):
    """The matrix as a table model, which computes only the entries on screen."""

    def __init__(self, style: Style) -> None:
        super().__init__()
        self.frame: AnyFrame | None = None
        self.active = -1
        self._entries: dict[tuple[int, int], str] = {}
        self._lit, self.maths = style.colour("highlight"), style.font(17, serif=True)

    def follow(self, frame: AnyFrame | None) -> None:
        is_new = (frame and frame.samples) is not (self.frame and self.frame.samples)
        if is_new:
            self.beginResetModel()
            self._entries = {}
        self.frame = frame
        self.active = (
            int(frame.step.points[0]) if frame and frame.step and len(frame.step.points) == 1 else -1
        )
        if is_new:
            self.endResetModel()

    def rowCount(self, parent: tables.Index = tables.ROOT) -> int:
        return len(self.frame.samples) if self.frame else 0

    def columnCount(self, parent: tables.Index = tables.ROOT) -> int:
        return self.rowCount()

    def data(self, index: tables.Index, role: int = tables.DISPLAY) -> Any:
        if role == tables.DISPLAY and self.frame:
            if (place := (index.row(), index.column())) not in self._entries:
                self._entries[place] = presenter_of(self.frame.settings).matrix.entry(self.frame.run, *place)
            return self._entries[place]
        if role == tables.BACKGROUND and index.row() == self.active:
            return self._lit
        return tables.RIGHT if role == tables.ALIGNMENT else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = tables.DISPLAY) -> Any:
        if role == tables.DISPLAY and self.frame:
            name = Notation(self.frame.settings).point(section)
            if orientation == tables.ACROSS or self.frame.alpha is None:
                return name
            return f"{alpha_entry(self.frame.alpha, section)}    {name}"
        return self.maths if role == tables.FONT else None


class AlphaField(QLineEdit):
    """Shows the current α. What is typed in its place becomes the start."""

    def __init__(self, bench: Workbench, complain: Callable[[str], None]) -> None:
        super().__init__()
        self._bench, self._complain = bench, complain
        self.setAccessibleName("α")
        self.setMaxLength(_MOST_TYPED + 1)
        self.setPlaceholderText(tr("One for each point, like 2, 0, 5"))
        self.setToolTip(tr("Type α, and the run starts from there. Points left out at the end have 0."))
        self.editingFinished.connect(self._commit)
        self.returnPressed.connect(self._finish)

    def show_alpha(self, alpha: Alpha | None) -> None:
        if self.isModified():
            return
        values = alpha.values() if alpha and len(alpha) <= _MOST_LISTED else []
        self.setText(", ".join(map(exact_text, values)))
        self.setCursorPosition(0)

    def select_entry(self, index: int) -> None:
        entries = self.text().split(", ")
        if self.isVisible() and index < len(entries):
            self.setFocus()
            self.setSelection(sum(len(entry) + 2 for entry in entries[:index]), len(entries[index]))

    def _commit(self) -> bool:
        if not self.isModified():
            return True
        self.setModified(False)
        try:
            if len(self.text()) > _MOST_TYPED:
                raise Refusal(FieldReason.TOO_LONG, count=_MOST_TYPED)
            start_from_alpha(self._bench, parse_numbers(self.text()))
        except Refusal as refusal:
            self._complain(explain(refusal))
            return False
        self._complain("")
        return True

    def _finish(self) -> None:
        """Gives the focus back, so that the arrow keys and Space drive the run."""
        if self._commit():
            self.window().setFocus()


class DualPanel(ViewPanel):
    is_words = True

    def __init__(self, bench: Workbench, view: View) -> None:
        super().__init__(bench, view)
        self.switch = QCheckBox(tr("Work the steps in the dual form"))
        self.switch.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.switch.clicked.connect(self._switch)
        self.reason, self.message = label(kind="quiet", wrap=True), label(kind="problem", wrap=True)
        self.field = AlphaField(bench, self._complain)
        self._typing = QWidget()
        self._typing.setLayout(row(label(tr("Type α"), "quiet"), (self.field, 1), gap=6))
        self.model = GramModel(self.look)
        self.model.setParent(self)
        self.table = tables.table_view(self.model, self.look, tr("Gram matrix"))
        self.table.setSelectionMode(self.table.SelectionMode.NoSelection)
        self.table.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.table.verticalHeader().show()
        self.table.verticalHeader().setDefaultSectionSize(self.look.px(_ROW_HEIGHT))
        self.table.horizontalHeader().setFixedHeight(self.look.px(_ROW_HEIGHT + 2))
        self.table.verticalHeader().setDefaultAlignment(tables.RIGHT)
        self.table.verticalHeader().sectionDoubleClicked.connect(self.field.select_entry)
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        heading, self.words = (FlowingText(self.look, name) for name in (tr("Gram matrix"), tr("Weights")))
        self._heading = heading
        controls = (self.switch, self.reason, self._typing, self.message)
        self.setLayout(column(*controls, heading, (self.table, 1), self.words, margin=10, gap=2))
        self._complain("")

    def _complain(self, message: str) -> None:
        self.message.setText(message)
        self.message.setVisible(bool(message))

    def _switch(self) -> None:
        board, form = self.bench.board, Form.DUAL if self.switch.isChecked() else Form.PRIMAL
        self.bench.edit_board(board.with_settings(in_form(board.settings, form)))

    def build(self) -> None:
        self._refresh_controls()
        frame = self.bench.frame
        if frame is not self.model.frame:
            self.model.follow(frame)
            self._complain("")
            self.field.show_alpha(frame.alpha if frame else None)
            self._heading.show_html(quiet(presenter_of(frame.settings).matrix.heading) if frame else "")
            self.words.show_html(rebuilt_weights(frame) if frame else "")
            self.table.setAccessibleName(
                presenter_of(frame.settings).matrix.name if frame else tr("Gram matrix")
            )
            self._fit_table()

    def _refresh_controls(self) -> None:
        settings, reason, is_dual = self.bench.board.settings, "", False
        try:
            is_dual = in_form(settings, Form.DUAL) == settings
        except Refusal as refusal:
            reason = explain(refusal)
            if refusal.reason is ParameterReason.NO_CHOICE:
                reason = tr("{learner} has no dual form.", learner=tr(settings.title))
        self.switch.setChecked(is_dual)
        self.switch.setEnabled(not reason)
        self.switch.setVisible(not self.bench.mode.is_on_stage and "form" in declared(type(settings)))
        self._typing.setVisible(
            not self.bench.mode.is_on_stage and not reason and len(self.bench.board.dataset) > 0
        )
        self.reason.setText(reason)
        self.reason.setVisible(bool(reason))

    def _fit_table(self) -> None:
        count, model = self.model.rowCount(), self.model
        rows_height = min(count, _ROWS_IN_VIEW) * self.look.px(_ROW_HEIGHT)
        self.table.setMinimumHeight(rows_height + self.look.px(_ROW_HEIGHT + 4))  # The words give way.
        corner = range(min(count, 10))
        entries = [model.index(i, j).data() for i in corner for j in (0, i)]
        widest = max(map(self.table.fontMetrics().horizontalAdvance, entries), default=0)
        header, width = self.table.horizontalHeader(), self.look.px(104)
        if all(len(entry) <= 6 for entry in entries):
            width = max(self.look.px(54), widest + self.look.px(10))
        if header.defaultSectionSize() != width:  # Setting it visits every column.
            header.setDefaultSectionSize(width)
        rows = [*corner, count - 1, max(0, model.active)] if count else []
        labels = [model.headerData(i, Qt.Orientation.Vertical) for i in rows]
        widest = max(map(QFontMetrics(model.maths).horizontalAdvance, labels), default=0)
        spare = 12 if count <= len(corner) else 36  # For rows that were not measured.
        self.table.verticalHeader().setFixedWidth(widest + self.look.px(spare))
        if model.active >= 0:
            self.table.scrollTo(model.index(model.active, max(0, self.table.columnAt(1))))
        self.table.viewport().update()
        self.table.verticalHeader().viewport().update()


def _content(results: Results, display: Display) -> list[Row]:
    frame = results.frame
    if frame is None:
        return []
    return [Row([Card(presenter_of(frame.settings).matrix.name, matrix_card(frame), is_table=True)])]


def _inputs(results: Results) -> object:
    board = results.document.board
    return results.frame, board.settings, len(board.dataset)


def _has_dual_form(board: Board) -> bool:
    if board.dataset.has_several_classes:
        return False
    if form := declared(type(board.settings)).get("form"):
        return Form.DUAL in form.parameter.choices
    return not board.settings.has_w


DUAL = View(
    id="dual",
    title=lambda: tr("Dual"),
    content=_content,
    inputs=_inputs,
    applies=_has_dual_form,
    panel=DualPanel,
)
