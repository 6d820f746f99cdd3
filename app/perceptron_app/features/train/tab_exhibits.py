"""The pictures and cards of the Train page's tabs."""

from perceptron_app.export.exhibits import Card, ChartPlot, FigurePlot, Row
from perceptron_app.i18n import tr
from perceptron_app.learners.registry import presenter_of
from perceptron_app.plot.chart import Chart
from perceptron_app.state.editor import Editor
from perceptron_app.state.findings import curves_of, shown_pocket, verdict_of
from perceptron_app.state.judging import shown_error_curves
from perceptron_app.state.results import Computation, Results
from perceptron_app.state.rival import both_sides
from perceptron_engine.analysis.novikoff import why_no_bound
from perceptron_engine.analysis.separability import Separable
from perceptron_engine.document.view import Measure, Tab
from perceptron_engine.frame import AnyFrame
from perceptron_engine.runs.run import is_linear

from .figures.charts import (
    compared_error_chart,
    error_chart,
    inequalities_chart,
    run_chart,
    shows_error_shares,
)
from .figures.losses import losses_plot
from .neuron.exhibit import figure_of
from .readings.words import workings_rows
from .table_cards import log_table, points_table
from .testing.exhibit import confusion_table
from .words.alpha import matrix_card
from .words.proofs import bound_text, sizes_text
from .words.sides import side_name


def _losses_of(frame: AnyFrame) -> Computation[ChartPlot]:
    """On the worker, since it scores every point."""
    inputs = (frame.run, frame.visit, frame.is_testing)
    return Computation("losses", "", inputs, lambda job: losses_plot(frame), uses_points=True)


def _compared_errors(results: Results, frame: AnyFrame) -> ChartPlot:
    sides = []
    for side in both_sides(results):
        if (result := shown_error_curves(side)) and result.value:
            sides.append((side_name(side), result.value))
    return ChartPlot(sides, lambda: compared_error_chart(sides) if len(sides) == 2 else None, frame.visit)


def curves_plot(results: Results, frame: AnyFrame) -> ChartPlot:
    board = results.document.board
    measure = board.view.measure
    if measure is Measure.LOSSES:
        return results.request(_losses_of(frame)).value or ChartPlot(None, lambda: None)
    if board.rival and measure is Measure.WRONG:
        return _compared_errors(results, frame)
    if shows_error_shares(board):
        result = shown_error_curves(results)
        errors = result.value if result else None
        return ChartPlot(errors, lambda: error_chart(errors) if errors else None, frame.visit)
    curves, pocket = results.request(curves_of(frame.run)).value, shown_pocket(results)
    cursor = frame.step.epoch if frame.step and measure is Measure.EPOCHS else frame.updates
    return ChartPlot(
        (curves, pocket, measure), lambda: run_chart(measure, curves, pocket) if curves else None, cursor
    )


def bound_plot(results: Results, frame: AnyFrame, verdict: Separable) -> ChartPlot:
    to_the_bound = results.document.board.view.to_the_bound
    curves = results.request(curves_of(frame.run)).value

    def make() -> Chart | None:
        # Just after an edit, the curves may still be those of another learner or other features.
        if not (curves and is_linear(curves.run) and curves.run.samples.features == verdict.samples.features):
            return None
        return inequalities_chart(verdict, curves, to_the_bound)

    return ChartPlot((curves, verdict, to_the_bound), make, frame.updates)


def _proof_rows(results: Results, frame: AnyFrame) -> list[Row]:
    verdict = results.request(verdict_of(results.document.board)).value
    name, html = tr("How long can it take?"), bound_text(verdict, frame.run)
    if not html:
        return []
    if not isinstance(verdict, Separable) or why_no_bound(verdict, frame.settings):
        return [Row([Card(name, html)])]
    chart = bound_plot(results, frame, verdict)
    return [Row([Card(name, html + sizes_text(verdict))], 0.3), Row([chart], 0.7)]


def tab_rows(results: Results, frame: AnyFrame) -> list[Row]:
    board = results.document.board
    match board.tab:
        case Tab.LOG:
            return [Row([Card(tr("Weight log"), log_table(frame, board.is_asking))]), *workings_rows(results)]
        case Tab.NEURON:
            selected = results.selected if isinstance(results, Editor) else None
            return [Row([FigurePlot(tr("Neuron"), figure_of(frame, selected))], 1.4)]
        case Tab.POINTS:
            return [Row([Card(tr("Points"), points_table(frame))])]
        case Tab.RULE:
            return [Row([Card(tr("Rule"), presenter_of(board.settings).statement())])]
        case Tab.DUAL:
            return [Row([Card(presenter_of(frame.settings).matrix_name(), matrix_card(frame))])]
        case Tab.CURVES:
            return [Row([curves_plot(results, frame)])]
        case Tab.TEST if table := confusion_table(results):
            return [Row([FigurePlot(tr("Confusion table"), table.figure())], 1.4)]
        case Tab.PROOFS:
            return _proof_rows(results, frame)
    return []
