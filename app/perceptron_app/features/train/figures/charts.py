"""The charts of one run."""

from collections.abc import Sequence
from fractions import Fraction
from html import escape
from typing import NamedTuple

import numpy as np

from perceptron_app.i18n import tr
from perceptron_app.learners.registry import presenter_of
from perceptron_app.plot.chart import Chart, Kind, Series
from perceptron_app.plot.plotter import DASH_DOT, DASHED, DOTTED, SOLID
from perceptron_app.text.class_marks import class_label
from perceptron_app.text.markup import maths
from perceptron_app.theme import CLASS_ROLES
from perceptron_engine.analysis.separability import Inequalities, Separable
from perceptron_engine.base.numerals import short
from perceptron_engine.document.board import Board
from perceptron_engine.document.view import Measure, ProofStage
from perceptron_engine.runs import readings
from perceptron_engine.runs.curves import Curves
from perceptron_engine.runs.judge import ErrorCurves
from perceptron_engine.runs.notation import Notation, subscript
from perceptron_engine.runs.readings import AnyPocket
from perceptron_engine.runs.run import Learner
from perceptron_engine.runs.settings import Book

_MOST_DOTS = 40
_WIDEST_LINEAR = 10_000
"""A loss whose largest value is more than this many times its least gets a logarithmic axis."""
_FARTHEST = Fraction(10**100)
_WEIGHT_LOOKS = (
    ("weights", SOLID),
    ("positive", DASHED),
    ("negative", DOTTED),
    ("proof", SOLID),
    ("faint", DASHED),
)
_DASHES = (SOLID, DASHED, DOTTED, DASH_DOT)
_READING_LOOKS = {
    readings.Kind.LAST: ("negative", SOLID),
    readings.Kind.POCKET: ("proof", DASH_DOT),
    readings.Kind.AVERAGE: ("positive", SOLID),
    readings.Kind.VOTE: ("weights", DOTTED),
}


def measure_names() -> dict[Measure, str]:
    return {
        Measure.WEIGHTS: tr("Weights"),
        Measure.EPOCHS: tr("Per epoch"),
        Measure.WRONG: tr("Points wrong"),
        Measure.LOSS: tr("Loss"),
    }


def shows_error_shares(board: Board) -> bool:
    """With test points, further readings or a rival, the points wrong are shown as shares, visit by visit."""
    has_more = board.test is not None or board.settings.average or board.settings.vote
    has_more = has_more or board.rival is not None
    return board.view.measure is Measure.WRONG and has_more


def _axis(name: str, is_sampled: bool) -> str:
    return tr("{axis} (a long run, so evenly sampled)", axis=name) if is_sampled else name


def error_chart(errors: ErrorCurves) -> Chart:
    has_test = any(curve.is_test for curve in errors.curves)
    kind = Kind.LINE if errors.is_sampled else Kind.STEPS
    has_others = any(curve.kind is not readings.Kind.LAST for curve in errors.curves)
    series = []
    for curve in errors.curves:
        role, dashes = _READING_LOOKS[curve.kind]
        name = tr("test", "points") if curve.is_test else tr("training", "points")
        if curve.kind is not readings.Kind.LAST or (has_others and curve.is_test == has_test):
            reading = tr(readings.NAMES[curve.kind]).lower()
            name = tr("test: {reading}", reading=reading) if has_test else reading
        if has_test and not curve.is_test:
            role, dashes = "faint", DASHED
        series.append(Series(name, errors.visits, 100 * curve.shares, role, dashes, kind))
    x_name = _axis(tr("visit"), errors.is_sampled)
    return Chart(tr("Error, in %") if has_test else tr("Training error, in %"), x_name, series)


def compared_error_chart(sides: Sequence[tuple[str, ErrorCurves]]) -> Chart:
    """The last weights of two named runs: on the test points, if there are any."""
    has_test = any(curve.is_test for _, errors in sides for curve in errors.curves)
    series = []
    for (name, errors), look in zip(sides, (("negative", SOLID), ("weights", DASHED)), strict=True):
        kind = Kind.LINE if errors.is_sampled else Kind.STEPS
        for curve in errors.curves:
            if curve.kind is readings.Kind.LAST and curve.is_test == has_test:
                series.append(Series(escape(name), errors.visits, 100 * curve.shares, *look, kind))
    x_name = _axis(tr("visit"), any(errors.is_sampled for _, errors in sides))
    return Chart(tr("Test error, in %") if has_test else tr("Training error, in %"), x_name, series)


def _first_weights(curves: Curves) -> tuple[str, list[Series]]:
    """A title and the curves. The weights are a line's, a network's output unit's, or a kernel's α."""
    run, course, notation = curves.run, curves.by_update, Notation(curves.run.settings)
    has_line, is_network = run.settings.has_line, run.settings.learns_hidden_units
    count = course.weights.shape[1] - 1 if has_line or is_network else len(run.samples)
    series = []
    for j, look in zip(range(min(count, course.weights.shape[1] - 1)), _WEIGHT_LOOKS, strict=False):
        name = notation.weight(j) if has_line else ("w" if is_network else "α") + subscript(j + 1)
        series.append(Series(maths(name), course.updates, course.weights[:, j], *look))
    title = tr("Weights") if len(series) == count else tr("The first {count} weights", count=len(series))
    if run.settings.bias:
        series.append(Series(maths(notation.symbols.b), course.updates, course.weights[:, -1], "ink", DOTTED))
    return title, series


def _unit_lengths(curves: Curves) -> tuple[str, list[Series]]:
    dataset, course = curves.run.samples.dataset, curves.by_update
    units = course.weights.reshape(len(course.updates), dataset.class_count, -1)
    lengths = np.linalg.norm(units[:, :, :-1], axis=2)
    series = [
        Series(
            class_label(dataset, n), course.updates, lengths[:, n], CLASS_ROLES[n], _DASHES[n % len(_DASHES)]
        )
        for n in range(dataset.class_count)
    ]
    length = maths(f"‖{Notation(curves.run.settings).symbols.w}‖")
    return tr("{length} of each class", length=length), series


def run_chart(measure: Measure, curves: Curves, pocket: AnyPocket | None = None) -> Chart:
    run = curves.run
    course, is_logarithmic = curves.by_update, False
    title, x_name = measure_names()[measure], tr("epoch") if measure is Measure.EPOCHS else tr("update")
    if measure is Measure.WEIGHTS:
        title, series = (
            _unit_lengths(curves) if run.settings.takes_several_classes else _first_weights(curves)
        )
    elif measure is Measure.EPOCHS:
        series = [
            Series(
                tr("updates in the epoch"), curves.epochs, curves.updates_in_epoch, "weights", kind=Kind.BARS
            ),
            Series(tr("points wrong after it"), curves.epochs, curves.by_epoch.wrong, "ink"),
        ]
    elif measure is Measure.WRONG:
        series = [Series(tr("after each update"), course.updates, course.wrong, "ink")]
        if pocket:
            updates, errors = zip(*(best[:2] for best in pocket.records), strict=True)
            name = tr("pocket") if pocket.checks_every_update else tr("pocket, checked at epoch ends")
            series.append(
                Series(name, (*updates, run.updates), (*errors, errors[-1]), "proof", DASHED, Kind.STEPS)
            )
    else:
        name = presenter_of(run.settings).loss_name()
        series = [Series(name, course.updates, course.loss, "negative")]
        is_logarithmic = bool(0 < course.loss.min() * _WIDEST_LINEAR < course.loss.max())
        if is_logarithmic:
            title = tr("Loss, on a logarithmic scale")
    return Chart(title, _axis(x_name, curves.is_sampled), series, is_logarithmic=is_logarithmic)


class _ProofNames(NamedTuple):
    counter: str
    ceiling: str
    length: str
    progress: str
    floor: str
    axis: str


def _proof_names(settings: Learner) -> _ProofNames:
    step = Notation(settings).full_rate
    if settings.notation is Book.HAYKIN:
        axis = tr("updates n, with {formula}", formula=maths("β = R², α = γ‖wₒ‖"))
        return _ProofNames("n", f"{step}√(nβ)", "‖w‖", "wₒᵀw/‖wₒ‖", f"{step}nα/‖wₒ‖", axis)
    axis = tr("updates k, with {formula}", formula=maths("ŵ = (w, b)" if settings.bias else "ŵ = w"))
    floor = "kηγ" if step == "η" else f"k·{step}γ"
    return _ProofNames("k", f"{step}R√k", "‖ŵ‖", "ŵ·ŵ*", floor, axis)


def inequalities_chart(
    verdict: Separable, curves: Curves, to_the_bound: bool, derived: ProofStage = ProofStage.CEILING
) -> Chart:
    """The proof's two inequalities: the floor rises faster than the ceiling, so the run must end."""
    settings, course = curves.run.settings, curves.by_update
    bounds = Inequalities(verdict, settings)
    last = float(min(verdict.bound, _FARTHEST)) if to_the_bound else max(1, curves.run.updates)
    updates = last * np.linspace(0, 1, 100) ** 2
    floor, progress = bounds.floor(updates), bounds.progress(course.weights)
    # The progress often lies exactly on the floor, so it is drawn as dots, or as a thinner line.
    kind = Kind.DOTS if last <= _MOST_DOTS else Kind.LINE
    names = _proof_names(settings)
    ceiling_name = tr("ceiling {formula}", formula=maths(names.ceiling))
    floor_name = tr("floor {formula}", formula=maths(names.floor))
    lengths = np.linalg.norm(course.weights, axis=1)
    series = []
    if to_the_bound or derived.includes(ProofStage.CEILING):
        series.append(Series(ceiling_name, updates, bounds.ceiling(updates), "negative", DASHED))
    if to_the_bound or derived.includes(ProofStage.LENGTH):
        series.append(Series(maths(names.length), course.updates, lengths, "weights"))
    series.append(Series(maths(names.progress), course.updates, progress, "positive", kind=kind, width=1.5))
    if to_the_bound or derived.includes(ProofStage.FLOOR):
        series.append(Series("", updates, floor, "proof", kind=Kind.BAND))
        series.append(Series(floor_name, updates, floor, "proof", width=4))
    if to_the_bound and verdict.bound <= _FARTHEST:
        name = maths(f"{names.counter} = {short(verdict.bound)}".replace("= ≈", "≈ "))
        series.insert(1, Series(name, last, floor[-1], "ink", DOTTED, Kind.CROSSING, width=1.5))
    return Chart("", names.axis, series)
