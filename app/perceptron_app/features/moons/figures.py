"""The picture of the two moons."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF

from perceptron_app.i18n import tr
from perceptron_app.plot.figure import Figure, Role
from perceptron_app.plot.layers import boundary, crowd, points
from perceptron_app.plot.layers.corner import corner_caption
from perceptron_app.plot.layers.fan import Fan
from perceptron_app.plot.layers.grid import NUMBER_SIZE, grid
from perceptron_app.plot.plotter import DASHED, NO_PEN, Plotter
from perceptron_app.text.equation import axis_names
from perceptron_app.text.markup import maths, paragraph, quiet
from perceptron_app.theme import tinted
from perceptron_engine.base.numerals import percent
from perceptron_engine.data.boundary import Boundary
from perceptron_engine.data.plane import Bounds, Scatter
from perceptron_engine.moons.experiment import MoonRun, MoonSetup, draw_moons
from perceptron_engine.moons.playing import Moment
from perceptron_engine.runs.notation import Notation

from .words import stopped_after

_MOST_UNTRAINED = 2000
"""The points that are drawn while the run is awaited."""
_NO_POINTS = np.empty((0, 2))


class Marks(NamedTuple):
    """What the picture adds to the points and the boundary."""

    label: str
    """Markup that names the set-up, if anything need do so."""
    states_result: bool
    is_one_of_many: bool
    """Whether the words beside it are about many runs, so that its key gives this run's error."""
    dragged: MoonSetup | None
    """The set-up whose d gets a handle."""


def usual_distances(setup: MoonSetup) -> tuple[float, float]:
    """The least and the greatest d that a drag reaches."""
    return -setup.radius, 0.3 * setup.radius


def handle_place(setup: MoonSetup) -> tuple[float, float]:
    """Beside the lower moon, level with its tips."""
    return 2.15 * setup.radius + setup.width / 2, -setup.distance


def moon_bounds(setups: Sequence[MoonSetup]) -> Bounds:
    """With the moons in the middle, and at one scale for the book's distances."""
    corners = []
    for setup in setups:
        reach, pad = setup.radius + setup.width / 2, setup.radius / 8
        low, high = min(0, -reach - setup.distance), max(reach, -setup.distance)
        spare = max(0, 2 * reach + setup.radius / 10 - (high - low)) / 2
        corners.append((-reach - pad, low - spare - pad))
        corners.append((handle_place(setup)[0] + pad, high + spare + pad))
    (left, bottom), (right, top) = np.min(corners, axis=0).tolist(), np.max(corners, axis=0).tolist()
    return left, bottom, right, top


def moon_figure(run: MoonRun, moment: Moment, bounds: Bounds, marks: Marks, fan: Fan | None = None) -> Figure:
    made = run.corrections_at(*moment)
    weights = run.trace.weights(made)
    line, wrong = run.drawn_boundary(weights), run.test_mistakes(weights)
    markers = crowd.markers_of(run.test_scatter)
    figure = Figure(bounds).add(Role.BOUNDARY, boundary.sides, boundary=line)
    crowd.add_points(figure, markers, wrong)
    if fan:
        figure.add(Role.AXES, fan.paint)
    _add_grid(figure, marks, axis_names(run.drawn_test, (0, 1), Notation(run.trace.settings)))
    crowd.add_mistakes(figure, markers, wrong)
    figure.add(Role.BOUNDARY, _line, line=line)
    if made > run.corrections_at(moment.epoch):
        before = run.drawn_boundary(run.trace.weights(made - 1))
        figure.add(Role.MARKS, _line_before, line=before)
        figure.add(Role.MARKS, _corrected_point, run=run, correction=made)
    lines = [f"<b>{marks.label}</b>"] if marks.label else []
    if marks.states_result:
        lines += _result_lines(run, moment, len(wrong))
    html = paragraph("<br>".join(lines), "tight") if lines else ""
    if marks.is_one_of_many and not marks.states_result:
        html += quiet(_key_among_runs(len(wrong) / len(run.test), fan))
    html = html or quiet(_key(len(wrong)))
    figure.add(Role.LABELS, corner_caption, html=html, points=_NO_POINTS)
    return _with_handle(figure, marks)


def untrained_figure(setup: MoonSetup, bounds: Bounds, marks: Marks) -> Figure:
    """The moons alone, so that they follow a drag while a slow run is awaited."""
    test = draw_moons(setup.but(test_points=min(setup.test_points, _MOST_UNTRAINED)), for_testing=True)
    figure = Figure(bounds)
    crowd.add_points(figure, crowd.markers_of(Scatter(test.points, test.labels)))
    _add_grid(figure, marks, None)
    return _with_handle(figure, marks)


def _line(plotter: Plotter, line: Boundary) -> None:
    """It is noted, so that the caption gets a backing where the two meet."""
    boundary.line(plotter, line)
    plotter.obstacles.add_boundary(line)


def _line_before(plotter: Plotter, line: Boundary) -> None:
    boundary.line(plotter, line, "quiet", 1.5, DASHED)
    plotter.obstacles.add_boundary(line)


def _add_grid(figure: Figure, marks: Marks, names: tuple[str, str] | None) -> None:
    """Over the points, which would hide its numbers. A handle takes the place of the axes' names."""
    if marks.dragged:
        handle = handle_place(marks.dragged)[0]
        figure.add(Role.AXES, grid, names=None, is_on_top=True, size=NUMBER_SIZE, clear_of=handle)
    else:
        figure.add(Role.AXES, grid, names=names, is_on_top=True)


def _with_handle(figure: Figure, marks: Marks) -> Figure:
    return figure.add(Role.MARKS, _handle, place=handle_place(marks.dragged)) if marks.dragged else figure


def _result_lines(run: MoonRun, moment: Moment, wrong: int) -> list[str]:
    lines, epoch = [tr("test error {share}", share=percent(wrong / len(run.test)))], moment.epoch
    if epoch >= run.trace.epochs:
        return [*lines, stopped_after(run)] if run.stopped_at_cap else lines
    if moment.further:
        return [tr("after correction {count:,}", count=run.corrections_at(*moment)), *lines]
    return [tr("after epoch {epoch}", epoch=epoch) if epoch else tr("before training"), *lines]


def _key(wrong: int) -> str:
    return f"{tr('Test points')}<br>{tr('The wrong ones stand out')}" if wrong else tr("Test points")


def _key_among_runs(error: float, fan: Fan | None) -> str:
    lines = [tr("Bold line: this run"), tr("Its test error: {share}", share=percent(error))]
    if fan:
        lines.insert(0, tr("Grey lines: runs 1 to {count:,}", count=fan.total))
    return "<br>".join(lines)


def _handle(plotter: Plotter, place: tuple[float, float]) -> None:
    """A measure from the upper moon's tips to the lower moon's, with a knob."""
    foot, knob, scale = plotter.view.pixel(place[0], 0), plotter.view.pixel(*place), plotter.scale
    pen, half = plotter.style.pen("ink", 2), QPointF(7 * scale, 0)
    plotter.lines([QLineF(foot, knob), QLineF(foot - half, foot + half)], pen)
    plotter.use(pen, "paper").drawEllipse(knob, 8 * scale, 8 * scale)
    top = QPointF(knob.x(), min(knob.y(), foot.y()))
    plotter.text(maths("d"), top - QPointF(0, 23 * scale), "ink", 21)


def _corrected_point(plotter: Plotter, run: MoonRun, correction: int) -> None:
    index = int(run.trace.update(correction).points[0])
    centre, scale = plotter.view.pixel(*run.drawn_training(index)), plotter.scale
    plotter.use(NO_PEN, tinted(plotter.colours.focus, 0.85)).drawEllipse(centre, 21 * scale, 21 * scale)
    points.draw_marker(plotter.painter, centre, 11 * scale, int(run.trace.samples.y[index]), plotter.style)


def farthest_point(plotter: Plotter, run: MoonRun) -> None:
    """An arrow from the origin to the training point that sets β."""
    inputs = run.trace.samples.dataset.points
    farthest = run.drawn_training(int(np.argmax((inputs**2).sum(axis=1))))
    origin, tip = plotter.view.pixel(*run.centre), plotter.view.pixel(*farthest)
    plotter.arrow(origin, tip, "paper", 7)
    plotter.arrow(origin, tip, "weights", 4)
    words = tr("farthest {point}", point=maths("x"))
    plotter.text(f"<b>{words}</b>", tip + QPointF(-50, -60) * plotter.scale, "weights", 18, backed=True)
