"""The Trials tab: the set-up run many times, with other orders, starts or points."""

from PySide6.QtWidgets import QWidget

from perceptron_app.features.train.trials import words
from perceptron_app.features.train.trials.plane import on_plane
from perceptron_app.features.train.trials.state import shown_trials, variations
from perceptron_app.i18n import tr
from perceptron_app.state.results import Results
from perceptron_app.state.workbench import Workbench
from perceptron_app.text.markup import quiet
from perceptron_app.views.exhibits import Card, Display, Row
from perceptron_app.views.view import View, results_card


def _histogram(results: Results, display: Display) -> list[Row]:
    shown = shown_trials(results)
    if shown is None:
        return []
    _, histogram, lit = shown
    if histogram is None:
        return [Row([Card(tr("Trials"), quiet(tr("No run converged, so there is no histogram.")))])]

    def pick(bench: Workbench, bar: int) -> None:
        bench.look(bar=None if bar == lit else histogram.start_of(bar))

    return [Row([histogram.exhibit(lit, pick)])]


def _summary(results: Results, display: Display) -> list[Row]:
    shown = shown_trials(results)
    if shown is None:
        return []
    return results_card(words.summary(shown) + words.lit_bar(shown) + words.bound(results, shown), None)


def _panel(bench: Workbench, view: View) -> QWidget:
    from perceptron_app.features.train.trials.panel import TrialsPanel

    return TrialsPanel(bench, view)


def _inputs(results: Results) -> object:
    board, view = results.document.board, results.document.board.view
    choices = (view.runs, view.vary, view.histogram, view.bar)
    return board.dataset, board.test, board.recipe, board.settings, choices


TRIALS = View(
    id="trials",
    title=lambda: tr("Trials"),
    content=_histogram,
    inputs=_inputs,
    applies=lambda board: bool(variations(board)),
    panel=_panel,
    card=View(id="trials-summary", title=lambda: tr("Results"), content=_summary, inputs=_inputs),
    takes_cards_room=True,
    on_plane=on_plane,
    only_looks=True,
    is_about_the_step=False,
    facts=("converged_runs", "mean_updates", "fewest_updates", "most_updates"),
)
