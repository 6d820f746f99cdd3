"""The tag beside the mouse: the score there, and the class that it predicts."""

from fractions import Fraction

from PySide6.QtCore import QPointF

from perceptron_app.features.train.words.caption import name_of_point
from perceptron_app.i18n import tr
from perceptron_app.plot.plotter import Plotter
from perceptron_app.state.readings import fits_run
from perceptron_app.text.class_marks import class_label
from perceptron_app.text.markup import maths, number, vector
from perceptron_engine.base import linear
from perceptron_engine.base.linear import Tie, Vector
from perceptron_engine.base.numerals import exact, readable, short
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.data.samples import Samples
from perceptron_engine.document.point_edits import points_of
from perceptron_engine.frame import AnyFrame, has_line
from perceptron_engine.runs.classes import classes_of
from perceptron_engine.runs.confusion import confusion
from perceptron_engine.runs.notation import Notation
from perceptron_engine.runs.units import class_units

from .gestures import Pointer

_MOST_SCORES = 4


def reading(pointer: Pointer, pixel: QPointF, frame: AnyFrame | None) -> str:
    bench = pointer.bench
    if frame is None or not fits_run(frame.run, bench.plane.dataset):
        return ""
    which, notation = pointer.point_near(pixel), Notation(frame.settings)
    if which is None:
        point = tuple(map(exact, bench.plane.embed(*pointer.place(pixel, snap=False)).tolist()))
    else:
        point = points_of(bench.board, which.is_test).row(which.place)
    seen = frame.samples.map.exactly(point)
    place = maths(vector(point, 4))
    if which and which.is_test:
        place = f"{name_of_point(which, notation)} = {place}"
    elif which:
        place = maths(f"{notation.point(which.place)} = {vector(point, 4)}")
    if frame.samples.map.is_hidden and len(seen) <= 4:
        place += " → " + maths(f"{notation.symbols.x} = {vector(seen, 4)}")
    if units := class_units(frame.weights):
        return _several_scores(frame.samples.dataset, [linear.score(unit, seen) for unit in units], place)
    if has_line(frame):
        score, tie = linear.score(frame.weights, seen), frame.settings.tie
        text, said = number(score), 0 if score > 0 or (score == 0 and tie is Tie.POSITIVE) else 1
        if score == 0 and tie is Tie.MISTAKE:
            said = 2
    else:
        try:
            text, said = _rounded_score(frame, point)
        except Refusal:  # The mouse is further out than any point may be.
            return ""
    side = tr("no class") if said == 2 else tr("predicts {name}", name=notation.class_name(1 - 2 * said))
    return tr("{place}: score {score}, {side}", place=place, score=maths(text), side=side)


def _rounded_score(frame: AnyFrame, point: Vector) -> tuple[str, int]:
    """The score, and the number of the class said: 2 for none."""
    samples = Samples(Dataset.of([point], [1]), frame.settings.lift, frame.settings.hidden)
    score = float(f"{frame.model.scores(samples)[0]:.12g}")
    return readable(score, 9, 4), int(confusion(frame.model, samples).said[0])


def _several_scores(dataset: Dataset, scores: list[Fraction], place: str) -> str:
    """The largest scores, from the winner down."""
    ranked = sorted(classes_of(dataset).order, key=lambda each: -scores[each])
    entries = [f"{class_label(dataset, each, 18)}: {maths(short(scores[each]))}" for each in ranked]
    listed = " &nbsp; ".join(entries[:_MOST_SCORES])
    if len(entries) > _MOST_SCORES:
        listed += " …"
    said = tr("predicts {name}", name=class_label(dataset, ranked[0]))
    return f"{place}: {said}<br>{listed}"


def paint_reading(plotter: Plotter, html: str, pixel: QPointF) -> None:
    more = 10 * html.count("<br>")
    below = pixel.y() + (50 + 2 * more) * plotter.scale < plotter.view.height
    plotter.text(
        html, pixel + QPointF(0, 38 + more if below else -34 - more) * plotter.scale, "ink", backed=True
    )
