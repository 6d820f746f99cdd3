"""Each mistake's distance to the line, and how the distances add up to the loss."""

import math
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF

from perceptron_app.i18n import tr
from perceptron_app.plot.layers.labels import along, around, label, square_to, unit
from perceptron_app.plot.layers.number_line import HALF_BAND
from perceptron_app.plot.plotter import DOTTED, Plotter
from perceptron_app.text.markup import maths, number, paragraph, quiet, strong
from perceptron_engine.base.numerals import readable, rounded
from perceptron_engine.data.dataset import Floats
from perceptron_engine.data.plane import Plane
from perceptron_engine.data.samples import as_floats
from perceptron_engine.frame import Frame
from perceptron_engine.runs.notation import Notation

_MOST_DRAWN, _MOST_LABELLED, _MOST_SUMMED = 300, 8, 4
_LANE = 26
_DIGITS = 4
_LETTER_SIZE = 24


class Distances(NamedTuple):
    points: Floats
    feet: Floats
    """The nearest places on the line."""
    lengths: Floats
    """Negative for a point on its correct side, which a margin still counts as a mistake."""
    norm: float
    """‖w‖."""
    is_on_number_line: bool
    is_in_letters: bool
    """Whether it is one point's distance t from its foot p, and no part of the loss."""


def distances_of(frame: Frame, plane: Plane, measured: int | None = None) -> Distances | None:
    """Of the mistakes, or of the point with the number `measured`.

    None if there is no line or no such point, or while the audience is to find the mistake.
    """
    w = as_floats(frame.weights)[:-1]
    norm = math.hypot(*w)
    if frame.is_testing or not norm or len(frame.samples) != len(plane.dataset):
        return None
    samples = frame.samples
    chosen = frame.mistakes if measured is None else np.arange(len(samples))[measured - 1 : measured]
    if not len(chosen):
        return None
    margins = samples.margins(frame.weights)[chosen]
    margins[abs(margins) <= samples.margin_error(frame.weights, frame.settings.threshold)] = 0
    lengths, points = -margins / norm, samples.x[chosen]
    feet = points + np.outer(lengths * samples.y[chosen], w / norm)
    return Distances(
        plane.project(points), plane.project(feet), lengths, norm, samples.features == 1, measured is not None
    )


def _length(value: float) -> str:
    return readable(rounded(value), _DIGITS, _DIGITS)


def loss_sum(frame: Frame, distances: Distances) -> str:
    """The identity, and under it the same with this frame's numbers."""
    notation, lengths = Notation(frame.settings), distances.lengths.tolist()
    w = notation.symbols.w
    if notation.is_augmented:  # The bias is part of w there, but not of the line's normal.
        w = f"({', '.join(map(notation.weight, range(frame.samples.features)))})"
    identity = tr(
        "Σ distance × {norm} = {loss}, the loss",
        norm=maths(f"‖{w}‖"),
        loss=maths(frame.run.rule.loss_formula),
    )
    if 1 < len(lengths) <= _MOST_SUMMED:
        total = "(" + " + ".join(map(_length, lengths)).replace("+ −", "− ").replace("+ ≈−", "− ≈") + ")"
    else:
        total = _length(math.fsum(lengths))
    left = f"{total} × {_length(distances.norm)}"
    loss = readable(frame.loss, _DIGITS, _DIGITS) if "≈" in left else number(frame.loss)
    equals = "≈" if "≈" in left + loss else "="
    worked = maths(f"{left.replace('≈', '')} {equals} ") + strong(loss.removeprefix("≈"), "proof")
    return quiet(identity) + paragraph(worked, "readout")


def _lines(plotter: Plotter, distances: Distances) -> list[tuple[QLineF, float]]:
    """From foot to point, once for each place, with its length. Of a crowd, a sample.

    On a number line, a few stand one above another.
    """
    every = len(distances.points) // _MOST_DRAWN + 1
    points, feet, lengths = (each[::every].tolist() for each in distances[:3])
    lines = {
        (*point, length): (QLineF(plotter.view.pixel(*foot), plotter.view.pixel(*point)), length)
        for point, foot, length in zip(points, feet, lengths, strict=True)
    }
    by_length = sorted(lines.values(), key=lambda pair: abs(pair[1]))
    if distances.is_on_number_line and len(by_length) <= _MOST_LABELLED:
        lane = min(_LANE, 4 * _LANE / len(by_length))
        for place, (line, _) in enumerate(by_length):
            line.translate(0, -(HALF_BAND + 8 + place * lane) * plotter.scale)
    return by_length


def perpendiculars(plotter: Plotter, distances: Distances) -> None:
    lines = [line for line, _ in _lines(plotter, distances)]
    is_few, side = len(lines) <= _MOST_LABELLED, 9 * plotter.scale
    plotter.lines(lines, plotter.style.pen("proof", 2.5 if is_few else 1))
    if not is_few:
        return
    for line in lines:
        foot, way = line.p1(), line.p2() - line.p1()
        if distances.is_on_number_line:
            for end in (foot, line.p2()):
                on_axis = QPointF(end.x(), plotter.view.pixel(0, 0).y())
                plotter.use(plotter.style.pen("proof", 1.3, DOTTED)).drawLine(end, on_axis)
        elif line.length() > 3 * side:
            up, across = unit(way) * side, square_to(way) * side
            corner = [foot + up, foot + up + across, foot + across]
            plotter.use(plotter.style.pen("proof", 1.3)).drawPolyline(corner)


def letter_distance(plotter: Plotter, distances: Distances, point_name: str) -> None:
    """`point_name` is empty if the point has its own."""
    ((line, _),) = _lines(plotter, distances)
    foot, point = line.p1(), line.p2()
    plotter.use(plotter.style.pen("proof", 11)).drawPoint(foot)
    plotter.obstacles.add_stroke(line)
    label(plotter, maths("p"), around(foot, foot - point), "proof", _LETTER_SIZE)
    label(plotter, maths("t"), along(line, (0.5, 0.35, 0.65)), "proof", _LETTER_SIZE, gap=4)
    if point_name:
        label(plotter, maths(point_name), around(point, point - foot), "ink", _LETTER_SIZE, gap=16)


def label_distances(plotter: Plotter, distances: Distances) -> None:
    if len(distances.lengths) > _MOST_DRAWN or len(lines := _lines(plotter, distances)) > _MOST_LABELLED:
        return
    for line, _ in lines:
        plotter.obstacles.add_stroke(line)
    for line, length in lines:
        if plotter.area.contains(line.p2()):
            spots = along(line, (0.5, 0.35, 0.65, 0.2, 0.8)) + around(line.p2(), QPointF(0, 1))
            if distances.is_on_number_line:
                spots.insert(0, (line.p2(), unit(line.p2() - line.p1())))
            label(plotter, strong(_length(length), "proof"), spots, "proof", 18, gap=4)
