"""The trials of the Train page's set-up, what is shown of them, and the way into one of their runs."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from perceptron_app.i18n import tr
from perceptron_app.state.results import Computation, Reporter, Results
from perceptron_app.state.workbench import Workbench
from perceptron_engine.base.reasons import translatable
from perceptron_engine.data.dataset import Mask
from perceptron_engine.document.board import Board
from perceptron_engine.document.holding_out import redrawn
from perceptron_engine.document.view import Counted
from perceptron_engine.repeats.plan import Plan, Vary, in_random_order, usual_variation, why_not
from perceptron_engine.repeats.results import Trials, in_batches
from perceptron_engine.repeats.square import with_room_to_converge
from perceptron_engine.teaching.shapes import Shape

from .histogram import Histogram, Quantity, error_among, written_error

FIRST_SEED = 1


def variations(board: Board) -> list[Vary]:
    return [vary for vary in Vary if not why_not(vary, board.settings, board.recipe)]


def variation(board: Board) -> Vary:
    chosen = board.view.vary
    return chosen if chosen in variations(board) else usual_variation(board.settings, board.recipe)


def square_points(board: Board) -> int | None:
    """How many points Caltech's experiment has drawn. None for any other points."""
    return board.recipe.points if board.recipe and board.recipe.shape is Shape.CALTECH else None


def draw_square_points(bench: Workbench, count: int) -> None:
    board = bench.board
    if board.recipe and count != board.recipe.points:
        recipe = board.recipe.but(points=count)
        bench.edit_board(redrawn(board, recipe.draw()).but(recipe=recipe, view=board.view.but(bar=None)))


def streamed(plan: Plan, runs: int, job: Reporter) -> Trials:
    batches = in_batches(plan, runs, job.report)
    while not (trials := next(batches)).is_complete:
        job.offer(lambda: trials)
    return trials


def trials_of(board: Board) -> Computation[Trials]:
    """Over seeds 1, 2, …, whatever the seed on show, so that opening a run leaves the trials as they are."""
    vary, runs, settings = variation(board), board.view.runs, board.settings.but(seed=FIRST_SEED)
    if vary is Vary.ORDERS:
        settings = in_random_order(settings)
    if (points := square_points(board)) and not settings.hidden:
        settings = with_room_to_converge(settings, points)
    fresh = board.recipe.but(seed=FIRST_SEED) if board.recipe and vary is Vary.POINTS else None

    def work(job: Reporter) -> Trials:
        if fresh:
            return streamed(Plan.of_fresh_points(fresh, settings), runs, job)
        return streamed(Plan(board.dataset, settings, vary, board.test, board.recipe), runs, job)

    inputs = (fresh or (board.dataset, board.test, board.recipe), settings, vary, runs)
    return Computation("trials", translatable("Running the trials"), inputs, work, follows_drags=True)


def counted_runs(trials: Trials) -> Mask:
    """Those that converged. If none did, all: the two kinds are never mixed."""
    return trials.converged if trials.converged_count else ~trials.converged


@lru_cache(maxsize=2)
def _histogram(trials: Trials, quantity: Quantity) -> Histogram | None:
    if quantity.is_percentage and trials.errors is not None:
        counted = counted_runs(trials) & np.isfinite(trials.errors)
        return Histogram(quantity, 100 * trials.errors, counted) if counted.any() else None
    if not trials.converged_count:
        return None
    return Histogram(quantity, trials.updates.astype(float), trials.converged)


class ShownTrials(NamedTuple):
    trials: Trials
    histogram: Histogram | None
    bar: int | None
    """The lit one."""


def shown_trials(results: Results) -> ShownTrials | None:
    board = results.document.board
    trials = results.request(trials_of(board)).value
    if trials is None:
        return None
    quantity = Quantity(tr("updates"))
    if trials.errors is not None and board.view.histogram is Counted.ERROR:
        quantity = error_among(len(trials.plan.test or ()))
    histogram = _histogram(trials, quantity)
    return ShownTrials(trials, histogram, histogram.bar_holding(board.view.bar) if histogram else None)


def _as_run(board: Board, trials: Trials, index: int) -> Board:
    trial = trials.plan.trial(index)
    if board.recipe and trials.plan.vary is Vary.POINTS:
        board = board.but(dataset=trial.dataset, recipe=board.recipe.but(seed=FIRST_SEED + index))
    settings = trial.settings
    if trials.epochs[index] < board.settings.epoch_limit(len(trial.dataset), trial.dataset.features):
        settings = settings.but(max_epochs=board.settings.max_epochs)  # It needs no higher limit.
    return board.with_settings(settings)


def run_on_show(board: Board, shown: ShownTrials) -> int | None:
    """Which run the board is set up as, if it is one of the lit bar's."""
    index = board.settings.seed - FIRST_SEED
    if not (shown.histogram and 0 <= index < len(shown.trials) and shown.histogram.runs_in(shown.bar)[index]):
        return None
    return index if _as_run(board, shown.trials, index) == board else None


def step_through(bench: Workbench) -> None:
    """Set the lit bar's next run up, at its start, beside the log."""
    shown, board = shown_trials(bench), bench.board
    if shown is None or shown.histogram is None or shown.bar is None:
        return
    index = shown.histogram.next_run(shown.bar, run_on_show(board, shown))
    board = _as_run(board, shown.trials, index)
    bench.playback.pause()
    bench.edit_board(
        board.but(view=board.view.but(panel="log"), cursor=board.cursor.but(count=0, is_testing=False))
    )
    in_bar = shown.histogram.runs_in(shown.bar)
    place, count = int(in_bar[: index + 1].sum()), int(in_bar.sum())
    words = tr(
        "This is run {place:,} of the bar’s {count:,}. Go back to Trials for the next.",
        place=place,
        count=count,
    )
    if shown.trials.errors is not None:
        words += " " + tr(
            "It ends with a test error of {share}.", share=written_error(shown.trials.errors[index])
        )
    bench.told.emit(words)
