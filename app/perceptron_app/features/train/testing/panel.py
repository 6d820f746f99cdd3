"""The Test tab. A cell of its table leads to that cell's points."""

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent

from perceptron_app.controls.panel import Panel
from perceptron_app.features.train.picture_panels import bring_plane
from perceptron_app.features.train.pictures import offered_pictures
from perceptron_app.i18n import tr
from perceptron_app.plot.paint_errors import reporting_errors
from perceptron_app.plot.rich_text import laid_out, paint_fitted
from perceptron_app.state.workbench import Workbench
from perceptron_app.text.markup import paragraph
from perceptron_engine.document.view import Picture

from .exhibit import confusion_table, waiting_text
from .figure import Cell, ConfusionTable

_MOVES = {
    Qt.Key.Key_Left.value: (0, -1),
    Qt.Key.Key_Right.value: (0, 1),
    Qt.Key.Key_Up.value: (-1, 0),
    Qt.Key.Key_Down.value: (1, 0),
}


class ConfusionPanel(Panel):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.table: ConfusionTable | None = None
        self.setAccessibleName(tr("Confusion table"))
        self.setMouseTracking(True)
        # A click leaves the focus where it was, so that the arrows keep driving the run.
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setProperty("takes_arrows", True)

    def refresh(self) -> None:
        last, self.table = self.table, confusion_table(self.bench, is_live=not self.bench.is_on_stage)
        if not (last and self.table and self.table.looks_like(last)):
            self.update()

    def text(self) -> str:
        words = self.table.words if self.table else None
        html = paragraph(words.share) + words.beside + words.below if words else waiting_text(self.bench)
        return " ".join(laid_out(html, self.look).toPlainText().split())

    def box(self, cell: Cell) -> QRectF:
        return self.table.grid(QRectF(self.rect()), self.look).box(cell) if self.table else QRectF()

    @reporting_errors
    def paintEvent(self, event: QPaintEvent) -> None:
        inside = QRectF(self.rect()).adjusted(2, 2, -2, -2)
        with QPainter(self) as painter:
            if self.table:
                self.table.figure().paint(painter, QSizeF(self.size()), self.look)
            else:
                margin = self.look.px(10)
                area = inside.adjusted(margin, margin, -margin, -margin)
                paint_fitted(painter, waiting_text(self.bench), self.look, area)
            if self.hasFocus():
                painter.setPen(self.look.pen("weights", 2))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRect(inside)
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
        if Picture.GALLERY not in offered_pictures(bench.board):
            bring_plane(bench)
        elif Picture.GALLERY not in bench.board.view.pictures:
            bench.look(pictures=(Picture.GALLERY,))
