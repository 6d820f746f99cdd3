"""The Trials tab: the set-up run many times, with other orders, starts or points."""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from perceptron_app.controls.basic import label, link, row
from perceptron_app.controls.chooser import Choices, Chooser
from perceptron_app.features.train.trials import words
from perceptron_app.features.train.trials.histogram import Histogram
from perceptron_app.features.train.trials.plane import on_plane
from perceptron_app.features.train.trials.runs_panel import RunsPanel
from perceptron_app.features.train.trials.state import (
    draw_square_points,
    run_on_show,
    shown_trials,
    square_points,
    step_through,
    variation,
    variations,
)
from perceptron_app.i18n import tr, tr_count
from perceptron_app.plot.chart import Kind, Series
from perceptron_app.plot.plotter import DASHED
from perceptron_app.state.results import Results
from perceptron_app.state.workbench import Workbench
from perceptron_app.text.markup import paragraph
from perceptron_app.views.exhibits import Card, Display, Row
from perceptron_app.views.view import View
from perceptron_engine.document.view import Counted
from perceptron_engine.repeats.plan import Vary

_USUAL_POINTS = (10, 20, 100, 1000)


def _to_the_bound(histogram: Histogram, bound: int) -> list[Series]:
    """Marks that stretch the axis from the slowest run on to Novikoff's bound."""
    slowest, tallest = int(histogram.values.max()), np.max(histogram.chart(None).series[0].y)
    name = tr("Novikoff’s bound: {count:,}", count=bound)
    return [
        Series(tr("slowest run: {count:,}", count=slowest), slowest, 0, "ink", DASHED, Kind.MARK, width=1.5),
        Series(f"<b>{name}</b>", bound, tallest, "proof", kind=Kind.CROSSING, width=4),
    ]


def _histogram(results: Results, display: Display) -> list[Row]:
    shown = shown_trials(results)
    if shown is None:
        return []
    _, histogram, lit = shown
    summary = words.summary(results, shown)
    if histogram is None:
        return [Row([Card(tr("Trials"), summary)])]

    def pick(bench: Workbench, bar: int) -> None:
        bench.look(bar=None if bar == lit else histogram.start_of(bar))

    if display.is_live:  # The panel has the words.
        return [Row([histogram.exhibit(lit, pick)])]
    most, heading = words.most_updates(results, shown), summary + words.lit_bar(shown)
    if most and most < words.LARGEST_PLAIN_BOUND and results.document.board.view.to_the_bound:
        exhibit = histogram.exhibit(lit, pick, most, _to_the_bound(histogram, math.floor(most)))
    else:
        exhibit = histogram.exhibit(lit, pick)
        heading += words.bound(results, shown) if display.card else ""  # A lesson may not have come to it.
    return [Row([replace(exhibit, name=tr("Histogram"), heading=heading)])]


def _points(count: int) -> str:
    return tr_count("{count:,} point", "{count:,} points", count)


class TrialsPanel(RunsPanel):
    """The choices and the summary stand over the histogram, and the lit bar under it."""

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


def _inputs(results: Results) -> object:
    board, view = results.document.board, results.document.board.view
    choices = (view.runs, view.vary, view.histogram, view.bar, view.to_the_bound)
    return board.dataset, board.test, board.recipe, board.settings, choices


TRIALS = View(
    id="trials",
    title=lambda: tr("Trials"),
    content=_histogram,
    inputs=_inputs,
    applies=lambda board: bool(variations(board)),
    panel=TrialsPanel,
    takes_cards_room=True,
    on_plane=on_plane,
    only_looks=True,
    is_about_the_step=False,
)
