"""Three axes, and a level grid to judge depth by."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from perceptron_app.plot.viewport import round_step, snapped
from perceptron_app.text.markup import maths, number
from perceptron_app.theme import tinted
from perceptron_engine.analysis.geometry import Box
from perceptron_engine.data.dataset import Floats

from .projection import Projection, outline
from .scene import Label, Part, Scene


def crossing_of(box: Box) -> Floats:
    """Where the axes meet: at 0 on each axis that reaches it, and otherwise at its low end."""
    return np.where((box.low <= 0) & (box.high >= 0), 0, box.low)


def level(box: Box, height: float) -> Floats:
    """The box's level rectangle at this height."""
    (left, near, _), (right, far, _) = box.low, box.high
    return np.array([(left, near, height), (right, near, height), (right, far, height), (left, far, height)])


def _ticks(box: Box, axis: int) -> list[float]:
    step = round_step((box.size.max() if box.is_to_scale else box.size[axis]) / 5.5)
    counts = range(math.ceil(box.low[axis] / step), math.floor(box.high[axis] / step) + 1)
    return [snapped(count * step, step) for count in counts]


def add_axes(scene: Scene, names: Sequence[str], floor: float, is_numbered: bool = True) -> None:
    """Call it last, so that other labels choose their places first."""
    part, axes, labels = _axes(scene.camera.box, tuple(names), floor, is_numbered)
    scene.add_fixed(part, is_lowest=True)
    scene.lines.append(axes)
    scene.framed += [axes.reshape(-1, 3), level(scene.camera.box, floor)]
    scene.labels += labels


@lru_cache(maxsize=4)
def _axes(
    box: Box, names: tuple[str, ...], floor: float, is_numbered: bool
) -> tuple[Part, Floats, list[Label]]:
    crossing = crossing_of(box)
    axes = np.tile(crossing, (3, 2, 1))
    if not box.low[0] <= 0 <= box.high[0]:
        axes[1, :, 0] = box.high[0]  # Along the outer edge, where its name is clear of the points.
    axes[range(3), 0, range(3)] = box.low
    axes[range(3), 1, range(3)] = box.high + 0.07 * box.size
    rules = [outline(level(box, floor))]
    for axis in (0, 1):
        for tick in _ticks(box, axis):
            ends = level(box, floor)[[0, 2]]
            ends[:, axis] = tick
            rules.append(ends[None])
    grid = np.concatenate(rules)
    labels = [Label(axes[axis, 1], name, "quiet") for axis, name in enumerate(names)]
    marks = []
    for axis in range(3 if is_numbered else 0):
        for tick in [tick for tick in _ticks(box, axis) if tick != crossing[axis]][::-2]:
            marks.append(np.where(np.arange(3) == axis, tick, axes[axis, 0]))
            labels.append(Label(marks[-1], maths(number(tick)), "faint", 14, 5, is_optional=True))

    def paint(projection: Projection) -> None:
        plotter = projection.plotter
        projection.lines(grid, plotter.style.pen(tinted(plotter.colours.faint, 0.3), 1))
        for tail, tip in axes:
            projection.arrow(tail, tip, "quiet", 1.2)
        for mark in marks:
            if projection.holds(mark):
                plotter.use(plotter.style.pen("quiet", 4)).drawPoint(projection.pixel(mark))

    return paint, axes, labels
