"""The plot of weight space, beside the canvas."""

from perceptron_app.controls.basic import column
from perceptron_app.controls.panel import Panel
from perceptron_app.features.train.exhibits import fit_weight_space
from perceptron_app.features.train.figures.weight_space import weight_figure
from perceptron_app.i18n import tr
from perceptron_app.plot.figure import Figure
from perceptron_app.plot.figure_view import FigureView
from perceptron_app.state.workbench import Workbench
from perceptron_engine.analysis.weight_space import weight_axes
from perceptron_engine.data.plane import Bounds


class WeightSpace(Panel):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.view = FigureView(self.look, tr("Weight space"))
        self.view.moved.connect(self._move)
        self.setLayout(column(self.view))
        self._bounds: Bounds = (-1, -1, 1, 1)
        self._stretch = 1.0
        self._fitted: object = None

    def _move(self, bounds: Bounds) -> None:
        self._bounds = bounds
        self.refresh()

    def refresh(self) -> None:
        frame = self.bench.frame
        if frame is None:
            self.view.show_figure(Figure(self._bounds))
            return
        axes = weight_axes(frame, self.bench.board.view.axes)
        curves = self.bench.findings.curves(frame.run).current
        is_stretched = self.bench.board.view.stretch != 1
        if curves and (curves, axes, is_stretched) != self._fitted:  # The whole run, so the view holds still.
            self._fitted = (curves, axes, is_stretched)
            self._bounds, self._stretch = fit_weight_space(curves, axes, is_stretched)
        self.bench.plot_bounds[self.view.accessibleName()] = self._bounds
        self.view.show_figure(weight_figure(frame, axes, self._bounds, self._stretch))
