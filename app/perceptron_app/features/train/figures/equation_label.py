"""The boundary's equation beside it, and at the end the answer."""

from functools import partial

import numpy as np
from PySide6.QtCore import QLineF, QPointF

from perceptron_app.features.train.words.card import has_answer
from perceptron_app.i18n import tr
from perceptron_app.learners.registry import presenter_of
from perceptron_app.plot.layers.boundary import clip
from perceptron_app.plot.layers.labels import LabelPlace, along, around, label
from perceptron_app.plot.layers.number_line import band, crossings
from perceptron_app.plot.obstacles import LABEL, MARKER
from perceptron_app.plot.plotter import Plotter
from perceptron_app.plot.rich_text import laid_out
from perceptron_app.text import equation
from perceptron_app.text.brevity import or_briefly, wordings
from perceptron_engine.data.boundary import Boundary, Curve
from perceptron_engine.frame import AnyFrame, Frame, has_line
from perceptron_engine.runs.notation import Notation

_SHARES = (0.08, 0.92, 0.14, 0.86, 0.2, 0.8, 0.28, 0.72, 0.36, 0.64, 0.43, 0.57, 0.5)
_SIZES = (21, 18, 16)
"""Of type, to try in turn. What is still too wide wraps."""
_WIDE, _WIDEST = 0.55, 0.96
"""The shares of the canvas past which an equation shrinks, and wraps."""


def equation_text(frame: Frame) -> str:
    parts = frame.weights, frame.samples, Notation(frame.settings)
    if frame.samples.features == 1 and frame.samples.map.is_plain:
        html = tr("threshold {equation}", equation=equation.threshold(*parts))
    else:
        html = equation.equation(*parts)
    if has_answer(frame):
        html += or_briefly(f"<br><b>{equation.answer(*parts)}</b>", "", 1)
    return html


def _beside_curve(plotter: Plotter, curve: Curve) -> list[LabelPlace]:
    left, bottom, right, top = plotter.view.bounds
    u, v = np.meshgrid(np.linspace(left, right, 40), np.linspace(top, bottom, 30))
    is_positive = curve.score(u, v) > 0
    corner = is_positive[:-1, :-1]
    rows, columns = np.nonzero((corner != is_positive[1:, :-1]) | (corner != is_positive[:-1, 1:]))
    cells = list(zip(rows, columns, strict=True))[:: len(rows) // 10 + 1]
    return [spot for cell in cells for spot in around(plotter.view.pixel(u[cell], v[cell]), QPointF(0, -1))]


def _spots(plotter: Plotter, boundary: Boundary, is_number_line: bool) -> list[LabelPlace]:
    if is_number_line:
        strip, up = band(plotter), QPointF(0, -1)
        ends = [(QPointF(x, strip.bottom()), -up) for x in crossings(plotter, boundary)[:4]]
        ends += [(QPointF(x, strip.top()), up) for x in crossings(plotter, boundary)[:4]]
        return [(pixel + QPointF(aside, 0), way) for aside in (0, -80, 80, -160, 160) for pixel, way in ends]
    if isinstance(boundary, Curve):
        return _beside_curve(plotter, boundary)
    segment = clip(plotter.view, boundary)[1]
    if segment is None:
        return []
    return along(QLineF(*sorted((segment.p1(), segment.p2()), key=QPointF.y)), _SHARES)


def equation_label(plotter: Plotter, frame: AnyFrame, boundary: Boundary) -> None:
    """Where there is no room it shrinks, then loses the answer, and then is left out."""
    if has_line(frame):
        html = equation_text(frame) if any(frame.weights.w) else ""
    else:
        html = presenter_of(frame.settings).equation(frame.weights, frame.samples)
    spots = _spots(plotter, boundary, is_number_line=frame.samples.map.given == 1) if html else []
    if not spots:
        return
    place = partial(
        label, plotter, spots=spots, colour="ink", may_stray=True, widest=_WIDEST * plotter.view.width
    )
    for wording in wordings(html):
        for size in _SIZES:
            is_narrow = (
                laid_out(wording, plotter.style, size=size).size().width() <= _WIDE * plotter.view.width
            )
            if (is_narrow or size == _SIZES[-1]) and place(wording, size=size, limit=MARKER):
                return
    place(wording, size=_SIZES[-1], limit=LABEL)
