"""The Test tab: the confusion table and its words. A cell leads to that cell's points."""

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent

from perceptron_app.features.train.picture_panels import bring_plane
from perceptron_app.features.train.pictures import offered_pictures
from perceptron_app.features.train.words.card import waiting_card
from perceptron_app.i18n import tr
from perceptron_app.plot.paint_errors import reporting_errors
from perceptron_app.plot.rich_text import laid_out, paint_fitted
from perceptron_app.state.error_counts import ErrorsByKind, judges_average, shown_confusion, shown_errors
from perceptron_app.state.results import Results, run_of
from perceptron_app.state.workbench import Workbench
from perceptron_app.text.markup import first_few, paragraph, quiet, table, title
from perceptron_app.views.exhibits import Display, FigureExhibit, Row
from perceptron_app.views.panel import ViewPanel
from perceptron_app.views.view import View
from perceptron_engine.document.board import Board
from perceptron_engine.document.view import Layer
from perceptron_engine.runs.judge import Confusion
from perceptron_engine.runs.notation import Notation
from perceptron_engine.runs.readings import NAMES, kinds_of

from .confusion_table import Cell, ConfusionTable, Words

_MOST_LISTED = 5
_MOVES = {
    Qt.Key.Key_Left.value: (0, -1),
    Qt.Key.Key_Right.value: (0, 1),
    Qt.Key.Key_Up.value: (-1, 0),
    Qt.Key.Key_Down.value: (1, 0),
}


def share_text(count: int, total: int) -> str:
    """To a tenth of a percent, marked where it is rounded, and never rounded to all or none."""
    tenths, rest = divmod(1000 * count, total)
    if not rest:
        return f"{tenths / 10:g}\N{NO-BREAK SPACE}%"
    nearest = min(999, max(1, tenths + (2 * rest >= total)))
    return f"≈{nearest / 10:.1f}\N{NO-BREAK SPACE}%"


def _errors_table(board: Board, by_kind: ErrorsByKind) -> str:
    kinds = kinds_of(board.settings)
    if len(kinds) == 1:
        return ""

    def line(name: str, counts: list[int | None], total: int) -> list[str]:
        fewest = min((count for count in counts if count is not None), default=0)
        cells = [name]
        for count in counts:
            text = "…" if count is None else share_text(count, total)
            cells.append(f"<b>{text}</b>" if count == fewest else text)
        return cells

    found = [by_kind.get(kind) for kind in kinds]
    rows = [
        [tr("Error"), *(f"<nobr>{tr(NAMES[kind])}</nobr>" for kind in kinds)],
        line(tr("training", "points"), [each and each.training for each in found], len(board.dataset)),
    ]
    if board.test:
        rows.append(line(tr("test", "points"), [each and each.test for each in found], len(board.test)))
    return table(rows)


def _cell_note(board: Board, confusion: Confusion, is_live: bool) -> str:
    if board.cell is None:
        if not is_live:
            return ""
        if board.dataset.picture_side:
            return tr("Click a cell to see its pictures.")
        return tr("Click a cell to see its points.")
    numbers = (confusion.points(*board.cell)[: _MOST_LISTED + 1] + 1).tolist()
    if not numbers:
        return tr("This cell is empty.")
    if not is_live and Layer.NAMES not in board.shown_layers:  # The picture has no numbers to look up.
        return ""
    return tr("In this cell: no. {numbers}", numbers=first_few(numbers, _MOST_LISTED))


def _words(board: Board, confusion: Confusion, by_kind: ErrorsByKind, is_live: bool) -> Words:
    share, counts = share_text(confusion.right, confusion.total), (confusion.right, confusion.total)
    if board.test:
        count = tr("{right:,} of {total:,} test points right", right=counts[0], total=counts[1])
    else:
        count = tr("{right:,} of {total:,} training points right", right=counts[0], total=counts[1])
    notes = [tr("Rows: true"), tr("Columns: said")]
    if judges_average(board):
        notes[1] = tr("Columns: said by the average")
    elif len(kinds_of(board.settings)) > 1:
        notes[1] = tr("Columns: said by the last weights")
    beside = paragraph(count) + quiet("<br>".join(notes))
    if not board.test:
        beside += quiet(tr("There are no test points."))
    if confusion.counts[:, -1].any():
        beside += quiet(tr("A score of 0 is a mistake."))
    if note := _cell_note(board, confusion, is_live):
        beside += paragraph(f'<span class="aside">{note}</span>')
    above = paragraph(f'<span class="title">{share}</span>&nbsp; {count}', "tight")
    above += paragraph(f'<span class="aside">{" · ".join(notes)}</span>', "tight")
    return Words(share, beside, above, _errors_table(board, by_kind))


def confusion_table(results: Results, is_live: bool = False) -> ConfusionTable | None:
    """With `is_live`, it says that its cells can be clicked."""
    board, confusion = results.document.board, shown_confusion(results)
    if confusion is None:
        return None
    by_kind = shown_errors(results) if len(kinds_of(board.settings)) > 1 else {}
    words = _words(board, confusion, by_kind, is_live)
    return ConfusionTable(confusion, board.dataset, words, board.cell, Notation(board.settings))


def _waiting_text(results: Results) -> str:
    board = results.document.board
    if results.frame:
        return title(tr("Counting…"))
    return waiting_card(results.request(run_of(board)).problem, board)


class ConfusionPanel(ViewPanel):
    is_words = True

    def __init__(self, bench: Workbench, view: View) -> None:
        super().__init__(bench, view)
        self.table: ConfusionTable | None = None
        self._is_rough = False
        self.setAccessibleName(tr("Confusion table"))
        self.setMouseTracking(True)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        # A click leaves the focus where it was, so that the arrows keep driving the run.
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setProperty("takes_arrows", True)

    def build(self) -> None:
        last, self.table = self.table, confusion_table(self.results, is_live=not self.bench.mode.is_on_stage)
        was_rough, self._is_rough = self._is_rough, self.bench.tempo.is_fast
        if last and self.table and was_rough == self._is_rough:
            # While moves are fast, the words wait for the next new counts.
            is_unchanged = (
                self.table.confusion is last.confusion if was_rough else self.table.looks_like(last)
            )
            if is_unchanged:
                return
        self.update()

    def text(self) -> str:
        words = self.table.words if self.table else None
        html = paragraph(words.share) + words.beside + words.below if words else _waiting_text(self.bench)
        return " ".join(laid_out(html, self.look).toPlainText().split())

    def box(self, cell: Cell) -> QRectF:
        return self.table.grid(QRectF(self.rect()), self.look).box(cell) if self.table else QRectF()

    @reporting_errors
    def paintEvent(self, event: QPaintEvent) -> None:
        inside = QRectF(self.rect()).adjusted(2, 2, -2, -2)
        with QPainter(self) as painter:
            if self.table:
                self.table.figure(self._is_rough).paint(painter, QSizeF(self.size()), self.look)
            else:
                painter.fillRect(self.rect(), self.look.colour("paper"))
                margin = self.look.px(10)
                area = inside.adjusted(margin, margin, -margin, -margin)
                paint_fitted(painter, _waiting_text(self.bench), self.look, area)
            if self.hasFocus():
                painter.setPen(self.look.pen("weights", 2))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRect(inside)
        if not self._is_rough:
            self.setAccessibleDescription(self.text())

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.update()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.update()

    def _cell_at(self, place: QPointF) -> Cell | None:
        if self.table is None:
            return None
        grid = self.table.grid(QRectF(self.rect()), self.look)
        return next((cell for cell in self.table.cells if grid.box(cell).contains(place)), None)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        is_on_cell = self._cell_at(event.position()) is not None
        self.setCursor(Qt.CursorShape.PointingHandCursor if is_on_cell else Qt.CursorShape.ArrowCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        cell = self._cell_at(event.position())
        self._choose(None if cell == self.bench.board.cell else cell)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        table, chosen = self.table, self.bench.board.cell
        if table and (move := _MOVES.get(event.key())):
            moved = (chosen[0] + move[0], min(chosen[1], table.columns - 1) + move[1]) if chosen else (0, 0)
            if moved in table.cells:
                self._choose(moved)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._choose(None if chosen else (0, 0))
        else:
            super().keyPressEvent(event)

    def _choose(self, cell: Cell | None) -> None:
        bench = self.bench
        bench.look(cell=cell, gallery_start=0)
        if cell is None:
            return
        if "gallery" not in offered_pictures(bench.board):
            bring_plane(bench)
        elif "gallery" not in bench.board.view.pictures:
            bench.look(pictures=("gallery",))


def _content(results: Results, display: Display) -> list[Row]:
    table = confusion_table(results)
    return [Row([FigureExhibit(tr("Confusion table"), table.figure())], 1.4)] if table else []


TEST = View(
    id="test",
    title=lambda: tr("Test", "noun"),
    content=_content,
    applies=lambda board: board.has_confusion_table,
    panel=ConfusionPanel,
    is_about_the_step=False,
)
