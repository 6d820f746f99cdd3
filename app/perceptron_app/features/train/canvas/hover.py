"""The tag beside the mouse: the score there, and the class that it predicts."""

from PySide6.QtCore import QPointF

from perceptron_app.i18n import tr
from perceptron_app.plot.figure import Sheet
from perceptron_app.text.markup import maths, number, vector
from perceptron_engine import rules
from perceptron_engine.base.numerals import exact
from perceptron_engine.frame import if_linear
from perceptron_engine.rules import Tie
from perceptron_engine.runs.notation import Notation

from .gestures import Pointer


def reading(pointer: Pointer, pixel: QPointF) -> str:
    bench, frame = pointer.bench, if_linear(pointer.bench.frame)
    if frame is None:
        return ""
    index, notation = pointer.point_near(pixel), Notation(frame.settings)
    if index is None:
        point = tuple(map(exact, bench.plane.embed(*pointer.place(pixel, snap=False)).tolist()))
    else:
        point = bench.plane.dataset.row(index)
    seen = frame.samples.map.exactly(point)
    score, tie = rules.score(frame.weights, seen), frame.settings.tie
    if score == 0 and tie is Tie.MISTAKE:
        side = tr("no class")
    else:
        side = tr(
            "predicts {name}",
            name=notation.class_name(1 if score > 0 or (score == 0 and tie is Tie.POSITIVE) else -1),
        )
    place = maths(("" if index is None else f"{notation.point(index)} = ") + vector(point, 4))
    if frame.samples.map.is_hidden and len(seen) <= 4:
        place += " → " + maths(f"{notation.symbols.x} = {vector(seen, 4)}")
    return tr("{place}: score {score}, {side}", place=place, score=maths(number(score)), side=side)


def paint_reading(sheet: Sheet, html: str, pixel: QPointF) -> None:
    below = pixel.y() + 50 * sheet.scale < sheet.view.height
    sheet.text(html, pixel + QPointF(0, 38 if below else -34) * sheet.scale, "ink", backed=True)
