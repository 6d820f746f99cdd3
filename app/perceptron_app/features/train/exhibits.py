"""The pictures and cards of the Train page."""

from collections.abc import Callable
from dataclasses import replace

from perceptron_app.export.exhibits import Card, Display, Exhibits, FigurePlot, Row
from perceptron_app.i18n import tr
from perceptron_app.plot.figure import Role
from perceptron_app.state.findings import verdict_of
from perceptron_app.state.results import Results, run_of
from perceptron_engine.analysis.separability import Verdict
from perceptron_engine.document.board import Board
from perceptron_engine.document.view import Tab
from perceptron_engine.frame import AnyFrame
from perceptron_engine.runs.run import Stop

from .compare.plots import compared_plots
from .pictures import KINDS, shown_pictures
from .verdict_words import verdict_card_text
from .words.card import step_card, waiting_card


def step_text(results: Results, write: Callable[[AnyFrame, Board, Verdict | None], str] = step_card) -> str:
    board, frame = results.document.board, results.frame
    run = results.request(run_of(board))
    wants_verdict = bool(run.current or run.problem)
    if board.dataset.picture_side:  # It is slow on so many features, and only a run cut off speaks of it.
        wants_verdict = bool(run.current and frame and frame.at_end and frame.run.stop is Stop.LIMIT)
    verdict = results.request(verdict_of(board)).current if wants_verdict else None
    return write(frame, board, verdict) if frame else waiting_card(run.problem, board)


def _card(results: Results) -> Card:
    if results.document.board.tab is Tab.PROOFS:
        return Card(tr("Results"), verdict_card_text(results))
    return Card(tr("This step"), step_text(results))


def shown_plots(results: Results, display: Display) -> list[FigurePlot]:
    if results.document.board.shown_rival:
        return compared_plots(results, display)
    return [KINDS[picture].plot(results, display) for picture in shown_pictures(results.document.board)]


def train_exhibits(results: Results, display: Display) -> Exhibits:
    from .tab_exhibits import tab_rows

    frame = results.frame
    figures = shown_plots(results, display)
    if not display.halos:
        figures = [replace(plot, figure=plot.figure.without(Role.HALOS)) for plot in figures]
    main_share = 0.5 if len(figures) == 1 else 0.68
    beside = []
    if display.card and not results.document.board.is_asking:
        beside.append(Row([_card(results)], 1.2))
    if display.panel and frame:
        beside += tab_rows(results, frame)
    return Exhibits([Row(figures)], beside, main_share)
