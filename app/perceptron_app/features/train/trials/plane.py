"""The fan of the trials' final lines, on the plane."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from perceptron_app.i18n import tr
from perceptron_app.plot.layers.fan import Fan
from perceptron_app.plot.plotter import Plotter
from perceptron_app.state.results import Results
from perceptron_app.views.exhibits import Backdrop, OnPlane
from perceptron_engine.data.features import Lift
from perceptron_engine.frame import has_line
from perceptron_engine.repeats.plan import Vary
from perceptron_engine.repeats.square import disagreement

from .histogram import written_error
from .state import ShownTrials, counted_runs, shown_trials, variation
from .target import Target, target_of


@lru_cache(maxsize=2)
def _fan(shown: ShownTrials, axes: tuple[int, int]) -> Fan | None:
    trials, histogram, bar = shown
    if trials.lines is None or trials.plan.settings.lift is not Lift.NONE:
        return None
    counted = counted_runs(trials)
    weights = np.pad(trials.lines[counted, :-1], ((0, 0), (0, 1)))  # A number line has no weight up.
    lit = histogram.runs_in(bar) if histogram else np.zeros(len(trials), bool)
    return Fan(np.column_stack([trials.lines[counted, -1], weights[:, list(axes)]]), lit[counted])


class _Both(NamedTuple):
    fan: Fan
    target: Target

    def paint(self, plotter: Plotter) -> None:
        self.fan.paint(plotter)
        self.target.paint(plotter)

    def label(self, plotter: Plotter) -> None:
        self.target.label(plotter)
        self.fan.label(plotter)


_both = lru_cache(maxsize=2)(_Both)


def _run_on_show(results: Results, target: Target | None) -> list[str]:
    """What the one bold line is, if there is one."""
    frame = results.frame
    if frame is None or not has_line(frame) or not any(frame.weights.w):
        return []
    lines = [tr("Bold line: this run, at update {count:,}", count=frame.updates)]
    if (
        target
        and frame.samples.map.is_plain
        and frame.samples.features == 2
        and not results.document.board.test
    ):
        share = written_error(disagreement(frame.model.rounded_weights().tolist(), target.weights))
        lines.append(tr("Its test error: {share} of the square", share=share))
    return lines


def on_plane(results: Results) -> OnPlane | None:
    """The fan is drawn only where a run's boundary is a straight line on this plane, among these points."""
    board, target = results.document.board, target_of(results.document.board)

    def captioned(caption: str, backdrop: Backdrop | None) -> OnPlane:
        return OnPlane("<br>".join([caption, *_run_on_show(results, target)]), backdrop)

    if variation(board) is Vary.POINTS:
        return captioned(tr("Each run has other points"), target)
    if not board.has_one_line or board.dataset.features > 2 or board.settings.lift is not Lift.NONE:
        return None
    shown = shown_trials(results)
    if shown is None or shown.trials.plan.vary is Vary.POINTS:
        return OnPlane("", target)
    fan = _fan(shown, board.view.axes)
    if fan and not len(fan.all.lines):
        return captioned(tr("Every run stops at w = 0, which gives no line"), target)
    return captioned(tr("Where the runs end"), _both(fan, target) if fan and target else fan or target)
