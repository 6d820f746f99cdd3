"""The Dual tab: the Gram or kernel matrix with α beside it, and a field in which to type α."""

from collections.abc import Callable, Iterator
from itertools import product
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QLineEdit, QTableView, QWidget

from perceptron_app.controls import tables
from perceptron_app.controls.basic import column, label, link, row, say
from perceptron_app.controls.form import FieldReason
from perceptron_app.controls.lights import Lights, Spotlight
from perceptron_app.controls.text_view import FlowingText
from perceptron_app.features.train.emphasis import point_under_test
from perceptron_app.features.train.words.alpha import alpha_entry, matrix_card, rebuilt_weights
from perceptron_app.i18n import explain, tr
from perceptron_app.learners.registry import presenter_of
from perceptron_app.plot.paint_errors import reporting_errors
from perceptron_app.plot.spots import Spot, box_spot
from perceptron_app.state.editing import in_form, start_from_alpha
from perceptron_app.state.results import Results
from perceptron_app.state.workbench import Workbench
from perceptron_app.text.markup import maths, quiet
from perceptron_app.text.targets import Target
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
_LEAST_ROWS, _ROWS_IN_VIEW, _ROW_HEIGHT, _LEAST_FOR_WORDS = 2, 4, 28, 44
_MOST_LISTED = 500
"""With more points the field stays empty."""


class GramModel(QAbstractTableModel):
    """The matrix as a table model, which computes only the entries on screen."""

    def __init__(self, style: Style) -> None:
        super().__init__()
        self.frame: AnyFrame | None = None
        self.active: int | None = None
        self._entries: dict[tuple[int, int], str] = {}
        self._lit, self.maths = style.colour("backdrop"), style.font(17, serif=True)

    def follow(self, frame: AnyFrame | None) -> None:
        is_new = (frame and frame.samples) is not (self.frame and self.frame.samples)
        if is_new:
            self.beginResetModel()
            self._entries = {}
        self.frame = frame
        self.active = point_under_test(frame) if frame else None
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
        if role == tables.FONT:
            return self.maths
        return Qt.AlignmentFlag.AlignCenter if role == tables.ALIGNMENT else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = tables.DISPLAY) -> Any:
        if role == tables.DISPLAY and self.frame:
            name = Notation(self.frame.settings).point(section)
            if orientation == tables.ACROSS or self.frame.alpha is None:
                return name
            return f"{alpha_entry(self.frame.alpha, section)}    {name}"
        return None


class _GramHeader(tables.MarkupHeader):
    def __init__(
        self, table: QTableView, model: GramModel, way: Qt.Orientation, style: Style, spotlight: Spotlight
    ) -> None:
        super().__init__(style, lambda section: maths(model.headerData(section, way)), way)
        self._table = table
        self.lights = Lights(spotlight, self.viewport(), self._spots)

    def _spots(self) -> Iterator[Spot]:
        for point in tables.sections_in_view(self._table, self.orientation()):
            start, size = self.sectionViewportPosition(point), self.sectionSize(point)
            area = QRectF(0, start, self.width(), size)
            if self.orientation() == tables.ACROSS:
                area = QRectF(start, 0, size, self.height())
            yield _cell_spot(area, Target((point,)), self._style)

    @reporting_errors
    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        self.lights.paint_alone()


def _cell_spot(area: QRectF, target: Target, style: Style) -> Spot:
    return box_spot(area.adjusted(1, 1, -1, -1), target, style.px(4))


class GramView(QTableView):
    """The entries stand between square brackets, which stay open on a side where there are more."""

    def __init__(self, model: GramModel, style: Style, spotlight: Spotlight) -> None:
        super().__init__()
        self._style = style
        self.setCornerWidget(QWidget())
        self.names = _GramHeader(self, model, tables.DOWN, style, spotlight)
        self.setVerticalHeader(self.names)
        self.setHorizontalHeader(_GramHeader(self, model, tables.ACROSS, style, spotlight))
        self.lights = Lights(spotlight, self.viewport(), self._spots)

    def _spots(self) -> Iterator[Spot]:
        for i, j in product(tables.sections_in_view(self), tables.sections_in_view(self, tables.ACROSS)):
            yield _cell_spot(QRectF(self.visualRect(self.model().index(i, j))), Target((i, j)), self._style)

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        super().scrollContentsBy(dx, dy)
        self.viewport().update()

    @reporting_errors
    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not (count := self.model().rowCount()):
            return
        first, last = (self.visualRect(self.model().index(each, each)) for each in (0, count - 1))
        top, bottom, serif = first.top() + 1, last.bottom(), self._style.px(6)
        with QPainter(self.viewport()) as painter:
            painter.setPen(self._style.pen("ink", 1.4))
            for side, inward in ((first.left() + 1, serif), (last.right(), -serif)):
                corners = ((side + inward, top), (side, top), (side, bottom), (side + inward, bottom))
                painter.drawPolyline([QPointF(*corner) for corner in corners])
            self.lights.paint(painter)


class AlphaField(QLineEdit):
    """Shows the current α. What is typed in its place becomes the start."""

    def __init__(self, bench: Workbench, complain: Callable[[str], None]) -> None:
        super().__init__()
        self._bench, self._complain = bench, complain
        self.setAccessibleName("α")
        self.setMaxLength(_MOST_TYPED + 1)
        self.setPlaceholderText(tr("Like 2, 0, 5"))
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
        self.choose_form = link(
            tr("Choose the form…"),
            lambda: bench.open_sheet(True, tr("Form")),
            tr("The card works each step in the primal form. The rule’s settings offer the dual"),
        )
        self.reason, self.message = label(kind="quiet", wrap=True), label(kind="problem", wrap=True)
        self.field = AlphaField(bench, self._complain)
        self._typing = QWidget()
        self._typing.setLayout(row(label(tr("Type α"), "quiet"), (self.field, 1), self.choose_form, gap=6))
        self.model = GramModel(self.look)
        self.model.setParent(self)
        self.table = GramView(self.model, self.look, Spotlight.of(bench))
        tables.table_view(self.model, self.look, tr("Gram matrix"), self.table)
        self.table.setSelectionMode(self.table.SelectionMode.NoSelection)
        self.table.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.table.verticalHeader().show()
        self.table.verticalHeader().setDefaultSectionSize(self.look.px(_ROW_HEIGHT))
        self.table.horizontalHeader().setFixedHeight(self.look.px(_ROW_HEIGHT - 4))
        self.table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignCenter)
        self.table.verticalHeader().sectionDoubleClicked.connect(self.field.select_entry)
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self._heading = FlowingText(self.look, tr("Gram matrix"))
        self.words = FlowingText(self.look, tr("Weights"))
        self.words.answer_pointing(Spotlight.of(bench), self._rebuilt)
        typing = (self.reason, self._typing, self.message)
        self.setLayout(column(self._heading, (self.table, 1), self.words, *typing, margin=4, gap=2))
        self._complain("")

    def _complain(self, message: str) -> None:
        say(self.message, message)

    def _rebuilt(self) -> str:
        return rebuilt_weights(self.model.frame) if self.model.frame else ""

    def build(self) -> None:
        self._refresh_controls()
        frame = self.bench.frame
        if frame is not self.model.frame:
            self.model.follow(frame)
            self._complain("")
            self.field.show_alpha(frame.alpha if frame else None)
            matrix = presenter_of(frame.settings).matrix if frame else None
            self._heading.show_html(quiet(matrix.heading) if matrix else "")
            self.words.show_html(self._rebuilt())
            self.table.setAccessibleName(matrix.name if matrix else tr("Gram matrix"))
            self._fit_table()

    def _refresh_controls(self) -> None:
        settings, reason, is_dual = self.bench.board.settings, "", False
        try:
            is_dual = in_form(settings, Form.DUAL) == settings
        except Refusal as refusal:
            reason = explain(refusal)
            if refusal.reason is ParameterReason.NO_CHOICE:
                reason = tr("{learner} has no dual form.", learner=tr(settings.title))
        self.choose_form.setVisible(not is_dual and "form" in declared(type(settings)))
        self._typing.setVisible(
            not self.bench.mode.is_on_stage and not reason and len(self.bench.board.dataset) > 0
        )
        say(self.reason, reason)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._share_height()

    def _share_height(self) -> None:
        """The words shrink before the matrix loses a row, but only so far. Then the heading goes."""
        px = self.look.px
        typing = 0 if self._typing.isHidden() else self._typing.sizeHint().height()
        room = self.height() - typing - px(16) - px(_ROW_HEIGHT)  # Less the matrix's own heading.
        heading = self._heading.heightForWidth(self.width() - px(8))
        has_heading = room - heading >= px(_LEAST_ROWS * _ROW_HEIGHT + _LEAST_FOR_WORDS)
        self._heading.setVisible(has_heading)
        room -= heading if has_heading else 0
        rows = max(_LEAST_ROWS, (room - px(_LEAST_FOR_WORDS)) // px(_ROW_HEIGHT))
        rows_height = min(rows, _ROWS_IN_VIEW, self.model.rowCount()) * px(_ROW_HEIGHT)
        self.table.setMinimumHeight(rows_height + px(_ROW_HEIGHT))
        self.words.setMaximumHeight(max(px(_ROW_HEIGHT), room - rows_height))

    def _fit_table(self) -> None:
        count, model = self.model.rowCount(), self.model
        self._share_height()
        corner = range(min(count, 10))
        entries = [model.index(i, j).data() for i in corner for j in (0, i)]
        widest = max(map(QFontMetrics(model.maths).horizontalAdvance, entries), default=0)
        header, width = self.table.horizontalHeader(), self.look.px(104)
        if all(len(entry) <= 6 for entry in entries):
            width = max(self.look.px(46), widest + self.look.px(16))
        if header.defaultSectionSize() != width:  # Setting it visits every column.
            header.setDefaultSectionSize(width)
        rows = [*corner, count - 1, model.active or 0] if count else []
        widest = max(map(self.table.names.width_of, rows), default=0)
        spare = 12 if count <= len(corner) else 36  # For rows that were not measured.
        self.table.verticalHeader().setFixedWidth(widest + self.look.px(spare))
        if model.active is not None:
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
    return board.settings.rule.has_alpha


DUAL = View(
    id="dual",
    title=lambda: tr("Dual"),
    content=_content,
    inputs=_inputs,
    applies=_has_dual_form,
    panel=DualPanel,
)
