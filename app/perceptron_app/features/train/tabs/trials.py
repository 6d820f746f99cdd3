"""The Trials tab: the set-up run many times, with other orders, starts or points."""

import math
from dataclasses import replace

import numpy as np
from PySide6.QtWidgets import QWidget

from perceptron_app.features.train.trials import words
from perceptron_app.features.train.trials.histogram import Histogram
from perceptron_app.features.train.trials.plane import on_plane
from perceptron_app.features.train.trials.state import shown_trials, variations
from perceptron_app.i18n import tr
from perceptron_app.plot.chart import Kind, Series
from perceptron_app.plot.plotter import DASHED
from perceptron_app.state.results import Results
from perceptron_app.state.workbench import Workbench
from perceptron_app.views.exhibits import Card, Display, Row
from perceptron_app.views.view import View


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


def _panel(bench: Workbench, view: View) -> QWidget:
    from perceptron_app.features.train.trials.panel import TrialsPanel

    return TrialsPanel(bench, view)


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
    panel=_panel,
    takes_cards_room=True,
    on_plane=on_plane,
    only_looks=True,
    is_about_the_step=False,
)
