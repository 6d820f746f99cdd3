"""Weight space: solid for three parameters, flat for two, and a flat slice for more."""

import numpy as np

from perceptron_app.controls.basic import column
from perceptron_app.controls.panel import Panel
from perceptron_app.export.exhibits import Display, FigurePlot
from perceptron_app.features.train.figures.weight_space import weight_figure
from perceptron_app.i18n import tr
from perceptron_app.plot.figure import Figure
from perceptron_app.plot.figure_view import FigureView
from perceptron_app.state.findings import curves_of
from perceptron_app.state.results import Results
from perceptron_app.state.workbench import Workbench
from perceptron_engine.analysis.weight_space import has_three_parameters, weight_axes
from perceptron_engine.data.plane import Bounds, bounds_around, even_stretch
from perceptron_engine.document.view import Picture
from perceptron_engine.frame import Frame, if_linear
from perceptron_engine.runs.curves import Curves

from .cone import cone_scene
from .turning import TurningView


def _is_solid(frame: Frame) -> bool:
    return has_three_parameters(frame.samples.features, frame.settings)


def fit_weight_space(curves: Curves, axes: list[int], is_stretched: bool) -> tuple[Bounds, float]:
    """Bounds and a stretch for the whole run, so that the view holds still from step to step."""
    path = np.vstack([curves.by_update.weights[:, axes], (0, 0)])
    stretch = even_stretch(path) if is_stretched else 1
    left, bottom, right, top = bounds_around(path, 0.25, stretch)
    return (left, bottom, right, top + 0.3 * (top - bottom)), stretch  # With room for the caption.


def weight_space_plot(results: Results, display: Display) -> FigurePlot:
    name, frame, view = tr("Weight space"), if_linear(results.frame), results.document.board.view
    bounds, stretch = (-1.0, -1.0, 1.0, 1.0), 1.0
    if frame is None:
        return FigurePlot(name, Figure(bounds))
    if _is_solid(frame):
        return FigurePlot(name, cone_scene(results, frame).figure())
    axes = weight_axes(frame, view.axes)
    if curves := results.request(curves_of(frame.run)).current:
        bounds, stretch = fit_weight_space(curves, axes, view.stretch != 1)
    bounds = display.bounds.get(name, bounds)
    return FigurePlot(name, weight_figure(frame, axes, bounds, stretch, display.halos))


class WeightSpace(Panel):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.view = FigureView(self.look, tr("Weight space"))
        self.view.moved.connect(self._move)
        self.solid = TurningView(bench, Picture.WEIGHTS, tr("Weight space"))
        self.solid.hide()
        self.setLayout(column(self.view, self.solid))
        self._bounds: Bounds = (-1, -1, 1, 1)
        self._stretch = 1.0
        self._fitted: object = None

    def _move(self, bounds: Bounds) -> None:
        self._bounds = bounds
        self.refresh()

    def refresh(self) -> None:
        frame = if_linear(self.bench.frame)
        if frame is None:
            self.view.show_figure(Figure(self._bounds))
            self.solid.show_figure(Figure((-1, -1, 1, 1)))
            return
        is_solid = _is_solid(frame)
        self.view.setVisible(not is_solid)
        self.solid.setVisible(is_solid)
        self.setFocusProxy(self.solid if is_solid else self.view)
        if is_solid:
            self.solid.show_figure(cone_scene(self.bench, frame).figure())
            return
        axes = weight_axes(frame, self.bench.board.view.axes)
        curves = self.bench.findings.curves(frame.run).current
        is_stretched = self.bench.board.view.stretch != 1
        if curves and (curves, axes, is_stretched) != self._fitted:  # The whole run, so the view holds still.
            self._fitted = (curves, axes, is_stretched)
            self._bounds, self._stretch = fit_weight_space(curves, axes, is_stretched)
        self.bench.plot_bounds[self.view.accessibleName()] = self._bounds
        self.view.show_figure(weight_figure(frame, axes, self._bounds, self._stretch))
