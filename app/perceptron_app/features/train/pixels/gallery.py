"""The Gallery view: the mistakes at the cursor, or the pictures of one cell of the confusion table."""

from PySide6.QtCore import QRectF

from perceptron_app.i18n import tr
from perceptron_app.plot.figure import Figure, Role
from perceptron_app.plot.plotter import Plotter, add_click_area
from perceptron_app.state.error_counts import judges_average, shown_confusion
from perceptron_app.state.results import Results
from perceptron_engine.document.board import Board
from perceptron_engine.document.view import Examined, Origin
from perceptron_engine.runs.judge import Confusion

from .drawing import (
    LEFT,
    RIGHT,
    InkRange,
    button_before,
    class_names,
    line_under,
    paint_pixels,
    text_width,
    write,
    write_wrapped,
)
from .figure import notice_figure, waiting_figure
from .tiles import FOOT, HEADING, MARGIN

EARLIER, LATER = "◀", "▶"
_SIDES, _GAP, _LABEL = (128, 96, 76, 60), 12, 24
"""The largest side is taken at which all the pictures fit, or else the smallest."""


def gallery_figure(results: Results) -> Figure:
    board, frame = results.document.board, results.frame
    if frame and frame.is_testing and not board.test:
        return notice_figure(tr("The mistakes are hidden until the next beat."))
    table = shown_confusion(results)
    if frame is None or table is None:
        return waiting_figure(results)
    return Figure((0, 0, 1, 1)).add(Role.LABELS, GalleryLayer(board, table, frame.visit))


class GalleryLayer:
    def __init__(self, board: Board, table: Confusion, visit: int) -> None:
        self._board, self._table, self._visit = board, table, visit
        self._names = [*class_names(board.dataset, board.settings), "?"]
        self._ink = InkRange.of(board.dataset)
        self.indices = table.points(*board.cell) if board.cell else table.mistakes

    def description(self) -> str:
        counts, cell = {"count": len(self.indices), "total": self._table.total}, self._board.cell
        if cell:
            true, said = (self._names[number] for number in cell)
            return tr("True {true}, said {said} ({count:,} of {total:,})", true=true, said=said, **counts)
        if self._board.test:
            return tr("Test mistakes: {count:,} of {total:,}", **counts)
        return tr("Training mistakes: {count:,} of {total:,}", **counts)

    def __call__(self, plotter: Plotter) -> None:
        scale, count = plotter.scale, len(self.indices)
        area = plotter.area.adjusted(*(share * MARGIN * scale for share in (1, 0.6, -1, -0.4)))
        heading = QRectF(area.left(), area.top(), area.width(), HEADING * scale)
        foot = QRectF(area.left(), area.bottom() - FOOT * scale, area.width(), FOOT * scale)
        room = area.adjusted(0, heading.height() + 8 * scale, 0, -foot.height())
        squares = _squares(room, scale, count)
        page = min(max(0, self._board.view.gallery_start), max(0, count - 1)) // len(squares)
        start = page * len(squares)
        shown = self.indices[start : start + len(squares)].tolist()
        if count > len(squares):
            heading = self._paint_pager(plotter, heading, start, len(squares))
        if self._board.cell:
            heading = button_before(plotter, tr("All mistakes"), heading, cell=None, gallery_start=0)
        write(plotter, self.description(), heading, size=16, bold=True, align=LEFT)
        for index, square in zip(shown, squares, strict=False):
            self._paint_picture(plotter, index, square)
        if shown:
            write(plotter, self._key(), foot, "quiet", 14, align=LEFT)
        else:
            write_wrapped(
                plotter, tr("No pictures here.") if self._board.cell else tr("No picture is wrong."), room
            )

    def _key(self) -> str:
        if judges_average(self._board):
            return tr("under each: true → said by the averaged weights")
        return tr("under each: true → said")

    def _paint_pager(self, plotter: Plotter, line: QRectF, start: int, size: int) -> QRectF:
        count = len(self.indices)
        later = {"gallery_start": start + size} if start + size < count else {}
        line = button_before(plotter, LATER, line, False, **later)
        line = button_before(
            plotter, EARLIER, line, False, **({"gallery_start": start - size} if start else {})
        )
        span = f"{start + 1:,}–{min(count, start + size):,}"
        write(plotter, span, line.adjusted(0, 0, -3 * plotter.scale, 0), "quiet", align=RIGHT)
        return line.adjusted(0, 0, -text_width(plotter, span) - 14 * plotter.scale, 0)

    def _paint_picture(self, plotter: Plotter, index: int, square: QRectF) -> None:
        board, reach = self._board, _GAP * plotter.scale / 2 - 1
        paint_pixels(plotter, self._ink.pixels(board.judged.rows[index]), square)
        true, said = self._table.true[index], self._table.said[index]
        label = line_under(square, (_LABEL - 2) * plotter.scale).adjusted(-reach, 0, reach, 0)
        write(
            plotter, f"{self._names[true]} → {self._names[said]}", label, "proof" if true == said else "ink"
        )
        origin = Origin.TEST if board.test else Origin.TRAINING
        pictures = board.view.pictures if "pictures" in board.view.pictures else ("pictures",)
        examined = Examined(origin=origin, number=index + 1, visit=self._visit)
        name = tr("Picture {number:,}: click for its scores", number=index + 1)
        add_click_area(plotter, name, square.united(label), examined=examined, pictures=pictures)


def _squares(room: QRectF, scale: float, count: int) -> list[QRectF]:
    """The places on one page."""
    gap, label = _GAP * scale, (_LABEL + 4) * scale
    for side in (each * scale for each in _SIDES):
        columns = max(1, int((room.width() + gap) // (side + gap)))
        rows = max(1, int(room.height() // (side + label)))
        if columns * rows >= count:
            break
    across, down = (room.width() + gap) / columns, max(side + label, room.height() / rows)
    side = max(1, min(across - gap, down - label))
    down = min(down, side + label + gap)
    return [
        QRectF(room.left() + column * across, room.top() + row * down, side, side)
        for row in range(rows)
        for column in range(columns)
    ]
