"""The Trials tab in the window: its choices and summary over the histogram, and the lit bar under it."""

from functools import partial

from perceptron_app.controls.basic import label, link, row
from perceptron_app.controls.chooser import Choices, Chooser
from perceptron_app.i18n import tr, tr_count
from perceptron_app.state.workbench import Workbench
from perceptron_app.text.markup import paragraph
from perceptron_app.views.view import View
from perceptron_engine.document.view import Counted
from perceptron_engine.repeats.plan import Vary

from . import words
from .runs_panel import RunsPanel
from .state import (
    draw_square_points,
    run_on_show,
    shown_trials,
    square_points,
    step_through,
    variation,
    variations,
)

_USUAL_POINTS = (10, 20, 100, 1000)


def _points(count: int) -> str:
    return tr_count("{count:,} point", "{count:,} points", count)


class TrialsPanel(RunsPanel):
    def __init__(self, bench: Workbench, view: View) -> None:
        super().__init__(bench, view, lambda runs: bench.look(runs=runs))
        self.vary = Chooser(tr("What varies"), {}, lambda vary: bench.look(vary=vary, bar=None))
        self.points = Chooser(
            tr("Points"),
            {count: _points(count) for count in _USUAL_POINTS},
            partial(draw_square_points, bench),
        )
        self.counted = Choices(
            tr("Histogram"),
            {Counted.UPDATES: tr("Updates"), Counted.ERROR: tr("Test error")},
            lambda counted: bench.look(histogram=counted, bar=None),
        )
        self.step = link(tr("Step through one"), partial(step_through, bench))
        self.arrange([label(tr("with other")), self.vary], row(self.points, (self.counted, 1)), self.step)

    def build(self) -> None:
        super().build()
        board, shown = self.bench.board, shown_trials(self.results)
        names = {Vary.ORDERS: tr("orders"), Vary.STARTS: tr("starts"), Vary.POINTS: tr("points")}
        self.vary.set_options({vary: names[vary] for vary in variations(board)})
        self.vary.show_value(variation(board))
        points = square_points(board)
        self.points.setVisible(points is not None)
        self.points.show_value(points, _points(points or 0))
        self.counted.show_value(board.view.histogram)
        self.counted.setVisible(shown is not None and shown.trials.errors is not None)
        summary = lit = ""
        if shown and shown.histogram:
            summary = words.summary(self.results, shown)
            lit = words.lit_bar(shown) or paragraph(tr("Click a bar to pick its runs."))
        self.show_runs(board.view.runs, summary, lit, words.bound(self.results, shown) if shown else "")
        self.step.setVisible(shown is not None and shown.bar is not None)
        has_one = shown is not None and run_on_show(board, shown) is not None
        self.step.setText(tr("Step through the next") if has_one else tr("Step through one"))
