"""A run as slides, a step each."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QPainter

from perceptron_app.export.plot_pages import side_by_side
from perceptron_app.export.sheets import Drawing, Page
from perceptron_app.plot.rich_text import paint_fitted
from perceptron_app.state.findings import Evidence, hulls_of, pocket_of, verdict_of
from perceptron_app.state.results import Computation, ComputedResults, run_of
from perceptron_app.theme import Style
from perceptron_app.views.exhibits import Display, Exhibit
from perceptron_engine.data.plane import Plane
from perceptron_engine.document.board import Board
from perceptron_engine.document.cursor import Cursor
from perceptron_engine.document.document import Document
from perceptron_engine.frame import Frame
from perceptron_engine.runs.run import AnyRun
from perceptron_engine.runs.timeline import Unit

from .exhibits import shown_exhibits
from .words.card import step_card

MOST_STEPS = 300


@dataclass(frozen=True)
class Slides:
    """A run in the chosen views, on fixed axes, beside its arithmetic."""

    board: Board
    plane: Plane
    run: AnyRun
    evidence: Evidence

    def pages(self, unit: Unit, first: int, last: int) -> list[Page]:
        known = self._known_results()
        return [
            partial(self._drawing, known, self.run.place(unit, count)) for count in range(first, last + 1)
        ]

    def _known_results(self) -> ComputedResults:
        """Filled with what the window has already computed."""
        results = ComputedResults(Document(board=self.board))

        def fill(computation: Computation[Any], value: object) -> None:
            if value is not None:
                results.request(replace(computation, work=lambda job: value))

        fill(run_of(self.board), self.run)
        fill(hulls_of(self.plane), self.evidence.hulls)
        fill(verdict_of(self.board), self.evidence.verdict)
        fill(pocket_of(self.run), self.evidence.pocket)
        return results

    def _drawing(self, known: ComputedResults, visit: int) -> Drawing:
        view = self.board.view.but(examined=None)
        board = self.board.but(view=view, cursor=Cursor(unit=Unit.VISIT, count=visit))
        results = known.for_document(Document(board=board))
        results.plane = self.plane
        exhibits = shown_exhibits(results, Display())
        return partial(_paint, exhibits, step_card(Frame(self.run, visit), board))


def _paint(exhibits: list[Exhibit], html: str, painter: QPainter, size: QSize, style: Style) -> None:
    split, gap = round(size.width() * (0.54 if len(exhibits) == 1 else 0.66)), style.px(16)
    card = QRectF(split + gap, 3 * gap, size.width() - split - 2 * gap, size.height() - 4 * gap)
    paint_fitted(painter, html, style.scaled(1.12), card)
    page = exhibits[0].paint if len(exhibits) == 1 else side_by_side(exhibits)
    page(painter, QSize(split, size.height()), style.scaled(0.9))
