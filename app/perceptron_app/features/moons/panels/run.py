"""One run, or two side by side: the moons, the learning curves and the numbers."""

from perceptron_app.controls.basic import column, row
from perceptron_app.controls.job_card import JobCard
from perceptron_app.controls.panel import Panel
from perceptron_app.features.moons.figures import learning_chart, moon_bounds, moon_figure
from perceptron_app.features.moons.state import MoonBench, Trial
from perceptron_app.features.moons.words import puzzles, results_table, setup_label, which_setup
from perceptron_app.i18n import tr
from perceptron_app.plot.chart_view import ChartView
from perceptron_app.plot.figure import Figure
from perceptron_app.plot.figure_view import FigureView
from perceptron_app.state.workbench import Workbench
from perceptron_engine.data.plane import Bounds
from perceptron_engine.moons.studies import Study


def _named(bench: Workbench) -> dict[str, Trial]:
    trials = MoonBench.of(bench).trials()
    return {name: trial for name, trial in zip(MoonBench.of(bench).lab.names, trials, strict=True) if trial}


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
        lab, trials = MoonBench.of(self.bench).lab, MoonBench.of(self.bench).trials()
        bounds = moon_bounds(lab.setups)
        if self._moved and self._moved[0] == bounds:
            bounds = self._moved[1]
        self.views[1].setVisible(len(trials) > 1)
        setups = [trial.run.setup for trial in trials if trial]
        for view, trial, name in zip(self.views, trials, lab.names, strict=False):
            if trial:
                label = setup_label(name, trial.run.setup, setups)
                view.show_figure(moon_figure(trial.run, lab.shown_epoch, bounds, label))
            else:
                view.show_figure(Figure(bounds))


class LearningCurves(Panel):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.setObjectName("box")
        self.chart = ChartView(self.look)
        self.chart.pressed.connect(lambda epoch: MoonBench.of(bench).show_epoch(round(epoch)))
        self.setLayout(column(self.chart, margin=8))

    def refresh(self) -> None:
        runs = {name: trial.run for name, trial in _named(self.bench).items()}
        self.chart.follow(
            runs, lambda: learning_chart(runs) if runs else None, MoonBench.of(self.bench).shown_epoch
        )


class MoonResults(JobCard):
    def refresh(self) -> None:
        moons, trials = MoonBench.of(self.bench), _named(self.bench)
        derived = moons.trial(moons.lab.active)
        if derived.value is None:
            self.show_text("", derived)
        elif moons.lab.study is Study.PUZZLES:
            self.show_text(which_setup(moons.lab) + puzzles(derived.value.run), derived)
        else:
            self.show_text(results_table(dict(trials), moons.lab.shown_epoch), derived)
