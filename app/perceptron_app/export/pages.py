"""What goes on a page: a figure, a chart, or one step of a run."""

from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QRectF, QSize, QSizeF
from PySide6.QtGui import QPainter

from perceptron_app.features.train.figures.plane import Evidence, train_figure
from perceptron_app.features.train.words.card import step_card
from perceptron_app.plot.figure import Figure
from perceptron_app.plot.rich_text import paint_fitted
from perceptron_app.theme import Style
from perceptron_engine.data.plane import Plane
from perceptron_engine.document.document import Board
from perceptron_engine.frame import Frame
from perceptron_engine.learners.perceptron.run import Trace, Unit

from .sheets import Page

MOST_STEPS = 300


def figure_page(figure: Figure) -> Page:
    return lambda painter, size, style: figure.paint(painter, QSizeF(size), style)


def side_by_side(figures: list[Figure]) -> Page:
    def paint(painter: QPainter, size: QSize, style: Style) -> None:
        gap = style.px(6)
        width = (size.width() + gap) / len(figures)
        for place, figure in enumerate(figures):
            painter.save()
            painter.translate(place * width, 0)
            figure.paint(painter, QSizeF(width - gap, size.height()), style.scaled(0.85))
            painter.restore()

    return paint


@dataclass(frozen=True)
class Slides:
    """A run on fixed axes: the figure beside its arithmetic."""

    board: Board
    plane: Plane
    trace: Trace
    evidence: Evidence

    def pages(self, unit: Unit, first: int, last: int) -> list[Page]:
        return [partial(self._paint, self.trace.place(unit, count)) for count in range(first, last + 1)]

    def _paint(self, visit: int, painter: QPainter, size: QSize, style: Style) -> None:
        frame, split, gap = Frame(self.trace, visit), round(size.width() * 0.54), style.px(16)
        card = QRectF(split + gap, 3 * gap, size.width() - split - 2 * gap, size.height() - 4 * gap)
        paint_fitted(painter, step_card(frame, self.board), style.scaled(1.12), card)
        figure = train_figure(self.board, self.plane, frame, evidence=self.evidence)
        figure.paint(painter, QSizeF(split, size.height()), style.scaled(0.9))
