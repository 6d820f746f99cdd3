"""The Bayes page's views: the plane, its numbers, the picture along w, and the derivation."""

import math
from contextlib import suppress
from functools import cache, partial

import numpy as np
from PySide6.QtGui import QMouseEvent

from perceptron_app.i18n import tr
from perceptron_app.plot.figure_view import FigureView
from perceptron_app.plot.viewport import snapped
from perceptron_app.state.results import Results
from perceptron_app.state.workbench import Workbench
from perceptron_app.views.exhibits import Card, ChartExhibit, Display, FigureExhibit, Row
from perceptron_app.views.panel import ViewPanel
from perceptron_app.views.view import Arrangement, View, results_card
from perceptron_engine.base.numerals import exact
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.bayes.lab import AlongW, Aspect
from perceptron_engine.document.document import Document

from .figures import along_charts, bayes_bounds, bayes_figure, means
from .state import BayesBench, bayes_run_of
from .words import all_figures, comparison, derivation, result


class MeansView(FigureView):
    """The plane, with means that can be dragged."""

    def __init__(self, panel: ViewPanel) -> None:
        super().__init__(panel.look, panel.view.title())
        self._panel, self._bayes = panel, BayesBench.of(panel.bench)
        self.held: list[str] | None = None
        """The mean being dragged. The list itself marks the gesture, for undo."""

    def mousePressEvent(self, event: QMouseEvent) -> None:
        pixel = event.position()
        offsets = self.viewport.pixels(means(self._bayes.lab.gaussians)) - (pixel.x(), pixel.y())
        distances = np.hypot(*offsets.T)
        self.held = None
        if distances.min() < 20 * self.plot_style.scale:
            self.held = [f"mean{distances.argmin() + 1}"]
        super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.held is None:
            super().mouseMoveEvent(event)
            return
        step = 10.0 ** math.floor(math.log10(16 / self.viewport.zoom))
        mean = tuple(exact(snapped(value, step)) for value in self.viewport.place(event.position()))
        with suppress(Refusal):  # Passing over the other mean.
            gaussians = self._bayes.lab.gaussians.but(**{self.held[0]: mean})
            # Typed values may lie anywhere, so the view is fitted to them. Dragged ones are in view already.
            self._panel.zoom(bayes_bounds(gaussians), self.figure.bounds)
            self._bayes.edit(gaussians, self.held)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.held = None
        super().mouseReleaseEvent(event)


def _gaussians(results: Results, display: Display) -> list[Row]:
    lab = results.document.bayes
    run = results.request(bayes_run_of(lab)).value
    figure = bayes_figure(lab, run, bayes_bounds(lab.gaussians), names_epoch=not display.is_live)
    return [Row([FigureExhibit(tr("Two Gaussians"), figure, MeansView)])]


def _all_figures(results: Results, display: Display) -> list[Row]:
    lab = results.document.bayes
    run = results.request(bayes_run_of(lab))
    return results_card(all_figures(lab, run.value), run.problem)


def _result(results: Results, display: Display) -> list[Row]:
    """Slides and files have no tab for the other figures, so they get them all."""
    lab = results.document.bayes
    run = results.request(bayes_run_of(lab))
    return results_card((result if display.is_live else comparison)(lab, run.value), run.problem)


def _move_threshold(bench: Workbench, place: float) -> None:
    BayesBench.of(bench).look(threshold=place)


def _along_w(results: Results, display: Display) -> list[Row]:
    """The weighted densities, and the risk of each threshold."""
    lab = results.document.bayes
    threshold = AlongW(lab.gaussians).best if lab.threshold is None else lab.threshold
    both = cache(partial(along_charts, lab.gaussians))
    tip = tr("Drag to move the threshold")
    chart = partial(ChartExhibit, lab.gaussians, cursor=threshold, on_press=_move_threshold, tip=tip)
    return [Row([chart(lambda: both()[0])], 0.56), Row([chart(lambda: both()[1], takes_arrows=True)], 0.44)]


def _derivation(results: Results, display: Display) -> list[Row]:
    lab = results.document.bayes
    return [Row([Card(tr("Derivation"), derivation(lab.gaussians, lab.lines))])]


_view = partial(View, inputs=lambda results: results.document.bayes)

RESULT = _view(id="bayes-result", title=lambda: tr("Results"), content=_result)
ALL_FIGURES = _view(id="bayes-numbers", title=lambda: tr("All figures"), content=_all_figures)
GAUSSIANS = _view(id="gaussians", title=lambda: tr("Two Gaussians"), content=_gaussians, card=RESULT)
ASPECTS = {
    Aspect.ALONG_W: _view(id="along-w", title=lambda: tr("Along w"), content=_along_w, only_looks=True),
    Aspect.DERIVATION: _view(id="derivation", title=lambda: tr("Derivation"), content=_derivation),
}


def bayes_arrangement(document: Document) -> Arrangement:
    aspect = document.bayes.aspect
    share = 0.46 if aspect is Aspect.DERIVATION else 0.56  # Its formulas need the width.
    return Arrangement(GAUSSIANS, RESULT, ASPECTS[aspect], share, heights=(1, 1, 3))
