"""An update as arrows, tip to tail from the origin: w before, the step, and w after."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF

from perceptron_app.i18n import tr
from perceptron_app.learners.registry import presenter_of
from perceptron_app.plot.layers.labels import along, around, label, square_to, unit
from perceptron_app.plot.layers.points import enlarged, marker_radius
from perceptron_app.plot.obstacles import BARRED, MARKER, STROKE
from perceptron_app.plot.plotter import Plotter
from perceptron_app.plot.viewport import Viewport
from perceptron_app.text.markup import maths
from perceptron_app.theme import tinted
from perceptron_engine.base.linear import Weights
from perceptron_engine.base.numerals import exact, readable
from perceptron_engine.data.plane import Plane, Scatter
from perceptron_engine.data.samples import as_floats
from perceptron_engine.frame import Frame

_SHORTEST_W, _SHORTEST_STEP = 40, 16
_EASY_W = 200
"""The length in pixels that scaled arrows aim for."""
_FLAT = 9
"""A triangle of arrows lower than this many pixels would read as one line."""
_LANE = 24
FEW_MARKERS = 40

Place = tuple[float, float]


@dataclass(frozen=True)
class Update:
    before: Place
    after: Place
    w: str
    formula: str
    """What the step adds."""
    role: str
    """The step's colour."""


class Arrows(NamedTuple):
    """In pixels."""

    origin: QPointF
    before: QPointF
    after: QPointF
    factor: float
    """How many times their true length they are drawn."""


def _place_of(weights: Weights, plane: Plane) -> Place:
    u, v = plane.project(as_floats(weights)[None, :-1])[0].tolist()
    return u, v


def standing_w(frame: Frame, plane: Plane) -> Update:
    """No step, but w alone."""
    w = _place_of(frame.weights, plane)
    return Update(w, w, presenter_of(frame.settings).symbols.w, "", "weights")


def update_of(frame: Frame, plane: Plane) -> Update | None:
    """None unless this frame has just changed w."""
    step = frame.step
    if step is None or frame.is_testing or step.before.w == step.after.w:
        return None
    presenter = presenter_of(frame.settings)
    formula, role, symbols = presenter.step_formula(), "proof", presenter.symbols
    if frame.settings.visits_one_point:
        index = int(step.points[0])
        role = "positive" if frame.samples.y[index] > 0 else "negative"
        point = presenter.notation.point(index)
        if formula.endswith(symbols.x) and point.startswith(symbols.x):
            formula = formula.removesuffix(symbols.x) + point
    elif "Σ" not in formula:  # It is one point's share of the sum.
        formula = formula.replace(symbols.rate, f"{symbols.rate} Σ ", 1)
    return Update(_place_of(step.before, plane), _place_of(step.after, plane), symbols.w, formula, role)


def _factor(
    view: Viewport, updates: Sequence[Update], scale: float, covered: tuple[QRectF, ...], origin: QPointF
) -> float | None:
    """1 if the largest of these can be read at that, or else a round factor. None if no factor will do."""
    edge, tips = 8 * scale, [tip for each in updates for tip in (each.before, each.after)]
    area = QRectF(edge, edge, view.width - 2 * edge, view.height - 2 * edge)
    longest = max(math.hypot(*tip) for tip in tips) * view.zoom
    step = max(math.dist(each.before, each.after) for each in updates) * view.zoom
    if len(updates) > 1:  # Both keep their w, however small its step.
        step = longest
    if not 1e-200 < step <= 2.1 * longest < 1e200:
        return None
    least = max(_SHORTEST_W / longest, _SHORTEST_STEP / step) * scale
    power = math.floor(math.log10(least))
    factors = [float(f"{digit}e{power + more}") for more in range(3) for digit in (1, 2, 5)]
    for factor in sorted(
        {1.0, *factors}, key=lambda each: (each != 1, abs(math.log(each * longest / (_EASY_W * scale))))
    ):
        ends = [origin, *(origin + QPointF(u, -v) * (factor * view.zoom) for u, v in tips)]
        is_hidden = any(box.contains(end) for box in covered for end in ends)
        if factor >= least and all(map(area.contains, ends)) and not is_hidden:
            return factor
    return None


def arrows_in(
    view: Viewport,
    update: Update,
    scale: float = 1,
    covered: tuple[QRectF, ...] = (),
    rise: float = 0,
    rival: Update | None = None,
) -> Arrows | None:
    """The tips keep out of `covered`. The origin is drawn `rise` pixels up.

    A `rival`, which is drawn in a like view, gets the same factor.
    """
    origin = view.pixel(0, 0) - QPointF(0, rise)
    factor = _factor(view, [update, rival] if rival else [update], scale, () if rival else covered, origin)
    return None if factor is None else arrows_at(view, update, factor, rise)


def arrows_at(view: Viewport, update: Update, factor: float, rise: float) -> Arrows:
    origin = view.pixel(0, 0) - QPointF(0, rise)
    before, after = (origin + QPointF(u, -v) * (factor * view.zoom) for u, v in (update.before, update.after))
    return Arrows(origin, before, after, factor)


def step_shift(arrows: Arrows, scale: float) -> QPointF:
    """How far aside the step is drawn, where it would lie along the other arrows."""
    origin, before, after, _ = arrows
    if before == after:
        return QPointF()
    first, second = before - origin, after - origin
    longest = max(QLineF(*ends).length() for ends in ((origin, before), (origin, after), (before, after)))
    if abs(first.x() * second.y() - first.y() * second.x()) / longest > _FLAT * scale:
        return QPointF()
    aside = square_to(after - before)
    return aside * (math.copysign(_LANE, aside.x() - 2 * aside.y()) * scale)


def paint_arrows(plotter: Plotter, arrows: Arrows, update: Update, scatter: Scatter) -> None:
    """Among a few points, arrows pass behind the markers, and one that ends on a marker stops at its rim."""
    origin, before, after, _ = arrows
    shift, radius = step_shift(arrows, plotter.scale), marker_radius(scatter.marker_count) * plotter.scale
    is_few = len(scatter.points) <= FEW_MARKERS
    markers = [plotter.view.pixel(*point) for point in scatter.points] if is_few else []

    def arrow(tail: QPointF, tip: QPointF, colour: str, width: float, opacity: float = 1) -> None:
        line = QLineF(tail, tip)
        if line.length() > 2 * radius and any(QLineF(tip, at).length() < radius / 2 for at in markers):
            line.setLength(line.length() - radius)
        if not is_few:
            plotter.lines([line], plotter.style.pen("paper", width + 3))
        plotter.arrow(tail, line.p2(), tinted(plotter.style.colour(colour).name(), opacity), width)
        plotter.obstacles.add_stroke(line)

    arrow(origin, before, "weights", 3, 0.35)
    arrow(before + shift, after + shift, update.role, 2.5)
    arrow(origin, after, "weights", 3.5)
    plotter.shafts.append(lambda _: QLineF(origin, after))
    for index in range(len(markers)):
        enlarged(plotter, scatter, index, 0)


def label_arrows(plotter: Plotter, arrows: Arrows, update: Update) -> None:
    origin, before, after, factor = arrows
    shift = step_shift(arrows, plotter.scale)
    step = QLineF(before + shift, after + shift)
    outward = square_to(after - before) if shift.isNull() else unit(shift)
    if shift.isNull() and QPointF.dotProduct(outward, before - origin) < 0:
        outward = -outward

    away = after - origin if shift.isNull() else unit(after - before) - unit(shift) * 2
    spots = around(after, away) + along(QLineF(origin, after), (0.88, 0.75))
    label(plotter, maths(f"{update.w} = 0" if after == origin else update.w), spots, "weights", 23)
    if step.length() >= _SHORTEST_STEP * plotter.scale - 1:
        shares = (0.5, 0.35, 0.65, 0.2, 0.8)
        spots = along(step, shares, outward) + along(step, shares, -outward)
        label(plotter, maths(f"+ {update.formula}"), spots, update.role, 21, limit=MARKER)
    if factor != 1:
        times = readable(factor) if factor > 1 else f"1/{readable(1 / exact(factor))}"
        if "×" in times:
            times = readable(factor)
        note = tr("arrows drawn × {factor}", factor=times)
        spots = around(origin, origin * 2 - before - after) + around(step.center(), outward)
        for limit in (STROKE, BARRED):  # Rather in a corner than across a line.
            if label(plotter, note, spots, "weights", 15, gap=30, may_stray=True, limit=limit):
                break
