"""A run as slides, a step each."""

from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QRectF, QSize, QSizeF
from PySide6.QtGui import QPainter

from perceptron_app.export.sheets import Drawing
from perceptron_app.plot.rich_text import paint_fitted
from perceptron_app.state.findings import Evidence
from perceptron_app.theme import Style
from perceptron_engine.data.plane import Plane
from perceptron_engine.document.board import Board
from perceptron_engine.frame import Frame
from perceptron_engine.runs.run import AnyRun
from perceptron_engine.runs.timeline import Unit

from .figures.plane import train_figure
from .words.card import step_card

MOST_STEPS = 300


@dataclass(frozen=True)
class Slides:
    """A run on fixed axes: the figure beside its arithmetic."""

    board: Board
    plane: Plane
    run: AnyRun
    evidence: Evidence

    def pages(self, unit: Unit, first: int, last: int) -> list[Drawing]:
        return [partial(self._paint, self.run.place(unit, count)) for count in range(first, last + 1)]

    def _paint(self, visit: int, painter: QPainter, size: QSize, style: Style) -> None:
        frame, split, gap = Frame(self.run, visit), round(size.width() * 0.54), style.px(16)
        card = QRectF(split + gap, 3 * gap, size.width() - split - 2 * gap, size.height() - 4 * gap)
        paint_fitted(painter, step_card(frame, self.board), style.scaled(1.12), card)
        figure = train_figure(self.board, self.plane, frame, evidence=self.evidence)
        figure.paint(painter, QSizeF(split, size.height()), style.scaled(0.9))
