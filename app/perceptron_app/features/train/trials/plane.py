"""Trials on the plane: the fan of their final lines, and Caltech's square and target line."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from perceptron_app.i18n import tr
from perceptron_app.plot.layers import boundary
from perceptron_app.plot.layers.fan import Fan
from perceptron_app.plot.layers.labels import along, label
from perceptron_app.plot.plotter import DOTTED, Plotter
from perceptron_app.state.results import Results
from perceptron_app.views.exhibits import Backdrop, OnPlane
from perceptron_engine.data.boundary import StraightLine
from perceptron_engine.data.features import Lift
from perceptron_engine.document.board import Board
from perceptron_engine.frame import has_line
from perceptron_engine.repeats.plan import Vary
from perceptron_engine.repeats.square import disagreement
from perceptron_engine.teaching.shapes import Recipe

from .histogram import written_error
from .state import ShownTrials, counted_runs, shown_trials, square_points, variation

_CORNERS = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)]
_LABEL_PLACES = (0.1, 0.9, 0.2, 0.8, 0.3, 0.7, 0.5)


@dataclass(frozen=True)
class Target:
    weights: tuple[float, ...]
    """w, then b."""
    axes: tuple[int, int]

    @property
    def line(self) -> StraightLine:
        return StraightLine(self.weights[-1], *(self.weights[axis] for axis in self.axes))

    def paint(self, plotter: Plotter) -> None:
        plotter.use(plotter.style.pen("faint", 1.5)).drawPolygon(plotter.polygon(_CORNERS))
        boundary.line(plotter, self.line, "proof", 4, DOTTED)
        plotter.obstacles.add_boundary(self.line)

    def label(self, plotter: Plotter) -> None:
        if segment := boundary.clip(plotter.view, self.line)[1]:
            label(plotter, f"<b>{tr('Target line')}</b>", along(segment, _LABEL_PLACES), "proof", 17, gap=8)


@lru_cache(maxsize=2)
def _target(recipe: Recipe, axes: tuple[int, int]) -> Target | None:
    weights = recipe.drawn(recipe.seed).target
    return None if weights is None else Target(tuple(weights.tolist()), axes)


def target_of(board: Board) -> Target | None:
    """None in practice, where it would be an answer."""
    if not (board.recipe and square_points(board)) or board.is_asking:
        return None
    return _target(board.recipe, board.view.axes)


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
        pair = np.array([frame.model.rounded_weights()]), np.array([target.weights])
        share = written_error(disagreement(*pair).item())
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
