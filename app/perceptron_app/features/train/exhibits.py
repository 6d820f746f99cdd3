"""The pictures and cards of the Train page."""

import numpy as np

from perceptron_app.export.exhibits import Card, ChartPlot, Display, Exhibits, FigurePlot, Row
from perceptron_app.i18n import tr
from perceptron_app.learners.registry import presenter_of
from perceptron_app.plot.chart import Chart
from perceptron_app.plot.figure import Figure
from perceptron_app.state.findings import curves_of, shown_evidence, shown_pocket, verdict_of
from perceptron_app.state.results import Results, run_of
from perceptron_app.text.markup import quiet
from perceptron_engine.analysis.novikoff import why_no_bound
from perceptron_engine.analysis.separability import Separable
from perceptron_engine.analysis.weight_space import weight_axes
from perceptron_engine.data.plane import Bounds, bounds_around, even_stretch
from perceptron_engine.document.view import Layer, Measure, Tab
from perceptron_engine.frame import Frame
from perceptron_engine.runs.curves import Curves
from perceptron_engine.runs.notation import Notation

from .figures.charts import inequalities_chart, run_chart
from .figures.plane import train_figure
from .figures.weight_space import weight_figure
from .table_cards import gram_table, log_table, points_table
from .words.card import step_card, waiting_card
from .words.proofs import bound_text, sizes_text, verdict_text


def fit_weight_space(curves: Curves, axes: list[int], is_stretched: bool) -> tuple[Bounds, float]:
    """Bounds and a stretch for the whole run, so that the view holds still from step to step."""
    path = np.vstack([curves.by_update.weights[:, axes], (0, 0)])
    stretch = even_stretch(path) if is_stretched else 1
    left, bottom, right, top = bounds_around(path, 0.25, stretch)
    return (left, bottom, right, top + 0.3 * (top - bottom)), stretch  # With room for the caption.


def weight_space_plot(results: Results, display: Display) -> FigurePlot:
    name, frame, view = tr("Weight space"), results.frame, results.document.board.view
    bounds, stretch = (-1.0, -1.0, 1.0, 1.0), 1.0
    if frame is None:
        return FigurePlot(name, Figure(bounds))
    axes = weight_axes(frame, view.axes)
    if curves := results.request(curves_of(frame.run)).current:
        bounds, stretch = fit_weight_space(curves, axes, view.stretch != 1)
    return FigurePlot(name, weight_figure(frame, axes, display.bounds.get(name, bounds), stretch))


def curves_plot(results: Results, frame: Frame) -> ChartPlot:
    measure = results.document.board.view.measure
    curves, pocket = results.request(curves_of(frame.run)).value, shown_pocket(results)
    cursor = frame.step.epoch if frame.step and measure is Measure.EPOCHS else frame.updates
    return ChartPlot(
        (curves, pocket, measure), lambda: run_chart(measure, curves, pocket) if curves else None, cursor
    )


def bound_plot(results: Results, frame: Frame, verdict: Separable, to_the_bound: bool) -> ChartPlot:
    curves = results.request(curves_of(frame.run)).value

    def make() -> Chart | None:
        if curves is None or curves.run.samples.features != verdict.samples.features:
            return None
        return inequalities_chart(verdict, curves, to_the_bound)

    return ChartPlot((curves, verdict, to_the_bound), make, frame.updates)


def _proof_rows(results: Results, frame: Frame, display: Display) -> list[Row]:
    verdict = results.request(verdict_of(results.document.board)).value
    if verdict is None:
        return []
    name, html = tr("How long can it take?"), bound_text(verdict, frame.run)
    if not isinstance(verdict, Separable) or why_no_bound(verdict, frame.settings):
        return [Row([Card(name, html)])]
    chart = bound_plot(results, frame, verdict, display.to_the_bound)
    return [Row([Card(name, html + sizes_text(verdict))], 0.3), Row([chart], 0.7)]


def _panel_rows(results: Results, frame: Frame, display: Display) -> list[Row]:
    board = results.document.board
    match board.view.panel:
        case Tab.LOG:
            return [Row([Card(tr("Weight log"), log_table(frame))])]
        case Tab.POINTS:
            return [Row([Card(tr("Points"), points_table(frame))])]
        case Tab.RULE:
            return [Row([Card(tr("Rule"), presenter_of(board.settings).statement())])]
        case Tab.DUAL:
            return [Row([Card(tr("Gram matrix"), gram_table(frame))])]
        case Tab.CURVES:
            return [Row([curves_plot(results, frame)])]
        case Tab.PROOFS:
            return _proof_rows(results, frame, display)


def step_text(results: Results) -> str:
    board, frame = results.document.board, results.frame
    run = results.request(run_of(board))
    verdict = results.request(verdict_of(board)).current if run.current or run.problem else None
    return step_card(frame, board, verdict) if frame else waiting_card(run.problem, board)


def verdict_card_text(results: Results) -> str:
    board = results.document.board
    verdict = results.request(verdict_of(board))
    if verdict.value is None:
        return waiting_card(verdict.problem, board)
    html = verdict_text(verdict.value, Notation(board.settings), results.request(run_of(board)).value)
    if board.view.stretch != 1 and isinstance(verdict.value, Separable):
        html += quiet(tr("The axes have unlike scales, so distances and angles look distorted."))
    return html


def _card(results: Results) -> Card:
    if results.document.board.view.panel is Tab.PROOFS:
        return Card(tr("Results"), verdict_card_text(results))
    return Card(tr("This step"), step_text(results))


def train_exhibits(results: Results, display: Display) -> Exhibits:
    board, frame = results.document.board, results.frame
    canvas = train_figure(board, results.plane, frame, evidence=shown_evidence(results))
    figures, main_share = [FigurePlot(tr("Canvas"), canvas)], 0.5
    if Layer.WEIGHT_SPACE in board.view.layers:
        figures.append(weight_space_plot(results, display))
        main_share = 0.68
    beside = []
    if display.card:
        beside.append(Row([_card(results)], 1.2))
    if display.panel and frame:
        beside += _panel_rows(results, frame, display)
    return Exhibits([Row(figures)], beside, main_share)
