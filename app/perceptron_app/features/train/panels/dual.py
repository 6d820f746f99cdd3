"""The Dual tab: the Gram matrix with α beside it."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtWidgets import QCheckBox, QHeaderView

from perceptron_app.controls import tables
from perceptron_app.controls.basic import column, label
from perceptron_app.controls.panel import Panel
from perceptron_app.controls.text_view import FlowingText
from perceptron_app.features.train.words.alpha import rebuilt_weights
from perceptron_app.i18n import explain, tr
from perceptron_app.state.workbench import Workbench
from perceptron_app.text.markup import maths, quiet
from perceptron_app.theme import Style
from perceptron_engine.base.numerals import readable
from perceptron_engine.base.parameters import ParameterReason
from perceptron_engine.frame import Frame, if_linear
from perceptron_engine.runs.notation import Notation, subscript
from perceptron_engine.runs.settings import Form


class GramModel(QAbstractTableModel):
    """The Gram matrix as a table model, which computes only the entries on screen."""

    def __init__(self, style: Style) -> None:
        super().__init__()
        self.frame: Frame | None = None
        self.active = -1
        self._entries: dict[tuple[int, int], str] = {}
        self._lit, self.maths = style.colour("highlight"), style.font(17, serif=True)

    def follow(self, frame: Frame | None) -> None:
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
                self._entries[place] = readable(self.frame.samples.gram(*place), 7)
            return self._entries[place]
        if role == tables.BACKGROUND and index.row() == self.active:
            return self._lit
        return tables.RIGHT if role == tables.ALIGNMENT else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = tables.DISPLAY) -> Any:
        if role == tables.DISPLAY and self.frame:
            name = Notation(self.frame.settings).point(section)
            if orientation == tables.ACROSS or self.frame.alpha is None:
                return name
            return f"α{subscript(section + 1)} = {readable(self.frame.alpha[section], 5)}    {name}"
        return self.maths if role == tables.FONT else None


class DualPanel(Panel):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.switch = QCheckBox(tr("Work the steps in the dual form"))
        self.switch.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.switch.clicked.connect(self._switch)
        self.reason = label(kind="quiet", wrap=True)
        self.model = GramModel(self.look)
        self.model.setParent(self)
        self.table = tables.table_view(self.model, self.look, tr("Gram matrix"))
        self.table.setSelectionMode(self.table.SelectionMode.NoSelection)
        self.table.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.table.verticalHeader().show()
        self.table.verticalHeader().setDefaultAlignment(tables.RIGHT)
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        heading, self.words = (FlowingText(self.look, name) for name in (tr("Gram matrix"), tr("Weights")))
        self._heading = heading
        self.setLayout(
            column(self.switch, self.reason, heading, (self.table, 1), self.words, margin=10, gap=2)
        )

    def _switch(self) -> None:
        board, form = self.bench.board, Form.DUAL if self.switch.isChecked() else Form.PRIMAL
        self.bench.edit_board(board.with_settings(board.settings.but(form=form)))

    def refresh(self) -> None:
        settings, frame = self.bench.board.settings, if_linear(self.bench.frame)
        refusal = settings.refusal_of(form=Form.DUAL)
        reason = explain(refusal) if refusal else ""
        if refusal and refusal.reason is ParameterReason.NO_CHOICE:
            reason = tr("{learner} has no dual form.", learner=tr(settings.title))
        self.switch.setChecked(refusal is None and settings.but(form=Form.DUAL) == settings)
        formula = maths(Notation(settings).gram)
        self._heading.show_html(quiet(tr("α, and the Gram matrix {formula}", formula=formula)))
        self.switch.setEnabled(not reason)
        self.switch.setVisible(not self.bench.is_on_stage)
        self.reason.setText(reason)
        self.reason.setVisible(bool(reason))
        if frame is not self.model.frame:
            self.model.follow(frame)
            self.words.show_html(rebuilt_weights(frame) if frame else "")
            count = self.model.rowCount()
            is_short = all(len(self.model.index(i, i).data()) < 5 for i in range(min(count, 10)))
            header, width = self.table.horizontalHeader(), self.look.px(54 if is_short else 104)
            if header.defaultSectionSize() != width:  # Setting it visits every column.
                header.setDefaultSectionSize(width)
            self.table.verticalHeader().setFixedWidth(
                self.look.px((100 if is_short else 135) + 20 * len(str(count)))
            )
            if self.model.active >= 0:
                self.table.scrollTo(self.model.index(self.model.active, max(0, self.table.columnAt(1))))
            self.table.viewport().update()
            self.table.verticalHeader().viewport().update()
