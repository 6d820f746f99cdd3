"""The charts of one run."""

from enum import StrEnum

from perceptron_engine.curves import Curves
from perceptron_engine.notation import Notation

from ..i18n import tr
from ..text.markup import maths
from .chart import Chart, Kind, Series
from .figure import DASHED, DOTTED, SOLID

_WEIGHT_LOOKS = (
    ("weights", SOLID),
    ("positive", DASHED),
    ("negative", DOTTED),
    ("proof", SOLID),
    ("faint", DASHED),
)


class Measure(StrEnum):
    WEIGHTS = "weights"
    EPOCHS = "epochs"
    WRONG = "wrong"
    LOSS = "loss"


def measure_names() -> dict[Measure, str]:
    return {
        Measure.WEIGHTS: tr("Weights"),
        Measure.EPOCHS: tr("Per epoch"),
        Measure.WRONG: tr("Points wrong"),
        Measure.LOSS: tr("Loss"),
    }


def run_chart(measure: Measure, curves: Curves) -> Chart:
    trace = curves.trace
    notation, course = Notation(trace.settings), curves.by_update
    title, x_name = measure_names()[measure], tr("epoch") if measure is Measure.EPOCHS else tr("update")
    if measure is Measure.WEIGHTS:
        series = [
            Series(maths(notation.weight(j)), course.updates, course.weights[:, j], *look)
            for j, look in zip(range(trace.samples.features), _WEIGHT_LOOKS, strict=False)
        ]
        if len(series) < trace.samples.features:
            title = tr("The first {count} weights", count=len(series))
        if trace.settings.bias:
            series.append(
                Series(maths(notation.symbols.b), course.updates, course.weights[:, -1], "ink", DOTTED)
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
    else:
        formula = maths(f"−Σ {notation.sign}({notation.score})")
        series = [
            Series(
                tr("{formula} over the mistakes", formula=formula), course.updates, course.loss, "negative"
            )
        ]
    if curves.is_sampled:
        x_name = tr("{axis} (a long run, so evenly sampled)", axis=x_name)
    return Chart(title, x_name, series)
