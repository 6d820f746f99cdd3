"""An update as arrows, tip to tail from the origin: w before, the step, and w after."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF

from perceptron_app.i18n import tr
from perceptron_app.learners.registry import presenter_of
from perceptron_app.plot.layers.labels import along, around, label, square_to, unit
from perceptron_app.plot.layers.points import enlarged, marker_radius
from perceptron_app.plot.plotter import DOTTED, Plotter
from perceptron_app.plot.viewport import Viewport
from perceptron_app.text.markup import maths
from perceptron_app.theme import tinted
from perceptron_engine.base.numerals import exact, readable
from perceptron_engine.data.plane import Plane, Scatter
from perceptron_engine.data.samples import as_floats
from perceptron_engine.frame import Frame

_SHORTEST_W, _SHORTEST_STEP = 40, 16
_EASY_W = 200
"""The length in pixels that scaled arrows aim for."""
_FLAT = 9
"""A triangle of arrows lower than this many pixels would read as one line."""
_LANE = 30
_FEW_MARKERS = 40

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
    before, after = (plane.project(as_floats(w)[None, :-1])[0].tolist() for w in (step.before, step.after))
    return Update((before[0], before[1]), (after[0], after[1]), symbols.w, formula, role)


def arrows_in(
    view: Viewport, update: Update, scale: float = 1, covered: tuple[QRectF, ...] = (), rise: float = 0
) -> Arrows | None:
    """True to scale if that can be read, or else at a round factor. None if no factor will do.

    The tips keep out of `covered`. The origin is drawn `rise` pixels up.
    """
    origin, edge = view.pixel(0, 0) - QPointF(0, rise), 8 * scale
    area = QRectF(edge, edge, view.width - 2 * edge, view.height - 2 * edge)
    longest = max(math.hypot(*update.before), math.hypot(*update.after)) * view.zoom
    step = math.dist(update.before, update.after) * view.zoom
    if not 1e-200 < step <= 2.1 * longest < 1e200:
        return None
    least = max(_SHORTEST_W / longest, _SHORTEST_STEP / step) * scale
    power = math.floor(math.log10(least))
    factors = [float(f"{digit}e{power + more}") for more in range(3) for digit in (1, 2, 5)]
    for factor in sorted(
        {1.0, *factors}, key=lambda each: (each != 1, abs(math.log(each * longest / (_EASY_W * scale))))
    ):
        before, after = (
            origin + QPointF(u, -v) * (factor * view.zoom) for u, v in (update.before, update.after)
        )
        ends = (origin, before, after)
        is_hidden = any(box.contains(end) for box in covered for end in ends)
        if factor >= least and all(map(area.contains, ends)) and not is_hidden:
            return Arrows(origin, before, after, factor)
    return None


def step_shift(arrows: Arrows, scale: float) -> QPointF:
    """How far aside the step is drawn, where it would lie along the other arrows."""
    origin, before, after, _ = arrows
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
    is_few = len(scatter.points) <= _FEW_MARKERS
    markers = [plotter.view.pixel(*point) for point in scatter.points] if is_few else []

    def arrow(tail: QPointF, tip: QPointF, colour: str, width: float, opacity: float = 1) -> None:
        line = QLineF(tail, tip)
        if line.length() > 2 * radius and any(QLineF(tip, at).length() < radius / 2 for at in markers):
            line.setLength(line.length() - radius)
        if not is_few:
            plotter.lines([line], plotter.style.pen("paper", width + 3))
        plotter.arrow(tail, line.p2(), tinted(plotter.style.colour(colour).name(), opacity), width)
        plotter.obstacles.add_stroke(line)

    if not shift.isNull():
        for end in (before, after):
            plotter.use(plotter.style.pen(update.role, 1.3, DOTTED)).drawLine(end, end + shift)
    arrow(origin, before, "weights", 3 if shift.isNull() else 6, 0.42)
    arrow(before + shift, after + shift, update.role, 2.5)
    arrow(origin, after, "weights", 3.5)
    for index in range(len(markers)):
        enlarged(plotter, scatter, index, 0)


def label_arrows(plotter: Plotter, arrows: Arrows, update: Update) -> None:
    origin, before, after, factor = arrows
    shift = step_shift(arrows, plotter.scale)
    step = QLineF(before + shift, after + shift)
    outward = square_to(after - before) if shift.isNull() else unit(shift)
    if shift.isNull() and QPointF.dotProduct(outward, before - origin) < 0:
        outward = -outward

    def name(tip: QPointF, other: QPointF, html: str, size: float) -> None:
        if tip == origin:
            html += maths(" = 0")
        spots = around(tip, unit(tip - other) - unit(shift) * 2 if not shift.isNull() else tip - origin)
        label(plotter, html, spots + along(QLineF(origin, tip), (0.88, 0.75)), "weights", size)

    name(after, before, maths(update.w), 23)
    shares = (0.5, 0.35, 0.65, 0.2, 0.8)
    spots = along(step, shares, outward) + along(step, shares, -outward)
    label(plotter, maths(f"+ {update.formula}"), spots, update.role, 21)
    name(before, after, tr("{w} before", w=maths(update.w)), 18)
    if factor != 1:
        times = readable(factor) if factor > 1 else f"1/{readable(1 / exact(factor))}"
        if "×" in times:
            times = readable(factor)
        note = tr("arrows drawn × {factor}", factor=times)
        spots = around(origin, origin * 2 - before - after) + around(step.center(), outward)
        label(plotter, note, spots, "weights", 16, gap=30, may_stray=True)
