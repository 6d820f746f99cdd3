"""The fan of the trials' final lines, on the plane."""

from functools import lru_cache

import numpy as np

from perceptron_app.i18n import tr
from perceptron_app.plot.layers.fan import Fan
from perceptron_app.state.results import Results
from perceptron_app.views.exhibits import OnPlane
from perceptron_engine.data.features import Lift
from perceptron_engine.repeats.plan import Vary

from .state import ShownTrials, counted_runs, shown_trials, variation


@lru_cache(maxsize=2)
def _fan(shown: ShownTrials, axes: tuple[int, int]) -> Fan | None:
    trials, histogram, bar = shown
    if trials.lines is None or trials.plan.settings.lift is not Lift.NONE:
        return None
    counted = counted_runs(trials)
    weights = np.pad(trials.lines[counted, :-1], ((0, 0), (0, 1)))  # A number line has no weight up.
    lit = histogram.runs_in(bar) if histogram else np.zeros(len(trials), bool)
    return Fan(np.column_stack([trials.lines[counted, -1], weights[:, list(axes)]]), lit[counted])


def on_plane(results: Results) -> OnPlane | None:
    """Only where a run's boundary is a straight line on this plane, among these points."""
    board = results.document.board
    if variation(board) is Vary.POINTS:
        return OnPlane(tr("Each run has points of its own"))
    if not board.has_one_line or board.dataset.features > 2 or board.settings.lift is not Lift.NONE:
        return None
    shown = shown_trials(results)
    if shown is None or shown.trials.plan.vary is Vary.POINTS:
        return OnPlane("")
    fan = _fan(shown, board.view.axes)
    if fan and not len(fan.all.lines):
        return OnPlane(tr("No run ends with a line"))
    caption = tr("Where the runs end") if shown.trials.converged_count else tr("Where the runs were stopped")
    return OnPlane(caption, fan)
