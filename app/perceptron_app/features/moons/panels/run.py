"""One run, or two side by side: the moons, the learning curves and the numbers."""

from perceptron_app.controls.basic import column, row
from perceptron_app.controls.job_card import JobCard
from perceptron_app.controls.panel import Panel
from perceptron_app.export.exhibits import Display
from perceptron_app.features.moons.exhibits import learning_plot, moon_plots, run_text
from perceptron_app.features.moons.figures import moon_bounds
from perceptron_app.features.moons.state import MoonBench
from perceptron_app.i18n import tr
from perceptron_app.plot.chart_view import ChartView
from perceptron_app.plot.figure_view import FigureView
from perceptron_app.state.workbench import Workbench
from perceptron_engine.data.plane import Bounds


class MoonPlots(Panel):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.views = [FigureView(self.look, f"{tr('Double moon')} {name}") for name in "AB"]
        for view in self.views:
            view.moved.connect(self._move)
        self.setLayout(row(*self.views))
        self._moved: tuple[Bounds, Bounds] | None = None
        """The natural bounds, and where the user has taken both plots from there."""

    def _move(self, bounds: Bounds) -> None:
        self._moved = (moon_bounds(MoonBench.of(self.bench).lab.setups), bounds)
        self.refresh()

    def refresh(self) -> None:
        setups = self.bench.document.moons.setups
        bounds = moon_bounds(setups)
        if self._moved and self._moved[0] == bounds:
            bounds = self._moved[1]
        self.views[1].setVisible(len(setups) > 1)
        for view in self.views:
            self.bench.plot_bounds[view.accessibleName()] = bounds
        plots = moon_plots(self.bench, Display(bounds=self.bench.plot_bounds))
        for view, plot in zip(self.views, plots, strict=False):
            view.show_figure(plot.figure)


class LearningCurves(Panel):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.setObjectName("box")
        self.chart = ChartView(self.look)
        self.chart.pressed.connect(lambda epoch: MoonBench.of(bench).show_epoch(round(epoch)))
        self.setLayout(column(self.chart, margin=8))

    def refresh(self) -> None:
        plot = learning_plot(self.bench)
        self.chart.follow(plot.source, plot.make, plot.cursor)


class MoonResults(JobCard):
    def refresh(self) -> None:
        moons = MoonBench.of(self.bench)
        self.show_text(run_text(self.bench), moons.trial(moons.lab.active))


class KeyNumbers(JobCard):
    def refresh(self) -> None:
        moons = MoonBench.of(self.bench)
        self.show_text(run_text(self.bench, is_brief=True), moons.trial(moons.lab.active))
