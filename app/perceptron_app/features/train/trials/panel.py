"""The Trials tab in the window: its choices and summary over the histogram, and the lit bar under it."""

from functools import partial

from PySide6.QtCore import Qt

from perceptron_app.controls.basic import column, label, link, row
from perceptron_app.controls.chooser import Choices, Chooser
from perceptron_app.controls.text_view import FlowingText
from perceptron_app.i18n import tr, tr_count
from perceptron_app.state.workbench import Workbench
from perceptron_app.text.markup import paragraph
from perceptron_app.views.panel import ExhibitsPanel
from perceptron_app.views.view import View
from perceptron_engine.document.view import Counted
from perceptron_engine.repeats.plan import Vary

from . import words
from .state import (
    draw_square_points,
    run_on_show,
    shown_trials,
    square_points,
    step_through,
    variation,
    variations,
)

_USUAL_RUNS = (10, 100, 1000, 10_000)
_USUAL_POINTS = (10, 20, 100, 1000)


def _runs(count: int) -> str:
    return tr_count("{count:,} run", "{count:,} runs", count)


def _points(count: int) -> str:
    return tr_count("{count:,} point", "{count:,} points", count)


class TrialsPanel(ExhibitsPanel):
    def __init__(self, bench: Workbench, view: View) -> None:
        super().__init__(bench, view)
        self.runs = Chooser(
            tr("Runs"), {count: _runs(count) for count in _USUAL_RUNS}, lambda runs: bench.look(runs=runs)
        )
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
        self.summary, self.lit, self.bound = (FlowingText(self.look, view.title()) for _ in range(3))
        self.step = link(tr("Step through one"), partial(step_through, bench))
        choices = row(self.runs, label(tr("with other")), self.vary, None)
        picked = row((self.lit, 1), self.step)
        picked.setAlignment(self.lit, Qt.AlignmentFlag.AlignVCenter)
        above, below = (
            column(choices, row(self.points, (self.counted, 1)), self.summary, gap=8),
            column(picked, self.bound, gap=2),
        )
        above.setContentsMargins(0, 0, 0, self.look.px(10))
        below.setContentsMargins(0, self.look.px(6), 0, 0)
        self.surround(above, below)

    def build(self) -> None:
        super().build()
        self.is_words = True
        board, shown = self.bench.board, shown_trials(self.results)
        names = {Vary.ORDERS: tr("orders"), Vary.STARTS: tr("starts"), Vary.POINTS: tr("points")}
        self.runs.show_value(board.view.runs, _runs(board.view.runs))
        self.vary.set_options({vary: names[vary] for vary in variations(board)})
        self.vary.show_value(variation(board))
        points = square_points(board)
        self.points.setVisible(points is not None)
        self.points.show_value(points, _points(points or 0))
        self.counted.show_value(board.view.histogram)
        self.counted.setVisible(shown is not None and shown.trials.errors is not None)
        self.summary.show_html(words.summary(self.results, shown) if shown and shown.histogram else "")
        self.summary.setVisible(bool(shown and shown.histogram))
        hint = paragraph(tr("Click a bar to pick its runs.")) if shown and shown.histogram else ""
        self.lit.show_html((words.lit_bar(shown) if shown else "") or hint)
        self.bound.show_html(words.bound(self.results, shown) if shown else "")
        self.step.setVisible(shown is not None and shown.bar is not None)
        has_one = shown is not None and run_on_show(board, shown) is not None
        self.step.setText(tr("Step through the next") if has_one else tr("Step through one"))
