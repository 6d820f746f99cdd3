"""A tab and a picture that the product does not have, written as docs/architecture.md describes."""

from functools import partial

import numpy as np

from perceptron_app.plot.chart import Chart, Kind, Series
from perceptron_app.state.results import Computation
from perceptron_app.views.exhibits import Card, ChartExhibit, Row
from perceptron_app.views.view import View


def _chart(scores):
    numbers = np.arange(1, len(scores) + 1)
    return Chart("Scores", "point", [Series("", numbers, scores, "weights", kind=Kind.BARS)])


def _select(bench, number):
    bench.select(round(number) - 1)


def _content(results, display):
    frame = results.frame
    if frame is None:
        return []
    scoring = Computation("scores", "", frame, lambda job: frame.model.scores(frame.samples))
    scores = results.request(scoring).value
    if scores is None:
        return []
    chart = ChartExhibit(scores, partial(_chart, scores), on_click=_select)
    return [Row([Card("Scores", f"The largest score is {scores.max():g}.")], 0.2), Row([chart])]


SCORES = View(
    id="scores",
    title=lambda: "Scores",
    content=_content,
    inputs=lambda results: results.frame,
    applies=lambda board: board.has_one_line,
)
BARS = View(
    id="bars",
    title=lambda: "Bars",
    content=lambda results, display: _content(results, display)[1:],
    applies=lambda board: board.has_one_line,
)
