"""The three losses against y × score, with the present points on the running learner's."""

import numpy as np

from perceptron_app.features.train.emphasis import haloed
from perceptron_app.i18n import tr
from perceptron_app.plot.chart import Chart, Kind, Series
from perceptron_app.plot.plotter import DASHED, DOTTED, SOLID
from perceptron_app.text.markup import maths
from perceptron_app.views.exhibits import ChartExhibit
from perceptron_engine.data.dataset import Floats
from perceptron_engine.frame import AnyFrame
from perceptron_engine.rules.registry import LEARNERS
from perceptron_engine.runs.rule import Activation, Rule

_LEAST_REACH, _MOST_DOTS, _SAMPLES = 3, 200, 200
_SHARE_IN_VIEW = 0.95


def margins_of(frame: AnyFrame) -> Floats:
    """y × score. With several classes, a point's own score less the largest other."""
    scores = frame.model.scores(frame.samples)
    if scores.ndim == 1:
        return np.asarray(scores * frame.samples.y)
    dataset = frame.samples.dataset
    is_own = dataset.classes[:, np.newaxis] == np.arange(scores.shape[1])
    is_rival = ~is_own & is_own.any(axis=0)
    return np.asarray(scores[is_own] - np.where(is_rival, scores, -np.inf).max(axis=1))


def losses_plot(frame: AnyFrame) -> ChartExhibit:
    margins, lit = margins_of(frame), haloed(frame)
    point = int(lit[0]) if len(lit) == 1 and not frame.is_testing else None
    cursor = None if point is None else float(margins[point])
    return ChartExhibit((frame.run, frame.updates, point), lambda: _chart(frame, margins, point), cursor)


def _losses(own: Rule) -> list[tuple[Rule, str, str]]:
    """Rules with the three usual losses, and the running one if it has another, with names and roles."""
    logistic = f"{maths('ln(1 + e')}<sup>{maths('−m')}</sup>{maths(')')}"
    losses = [
        (LEARNERS["perceptron"]().rule, f"{tr('perceptron')} {maths('max(0, −m)')}", "weights"),
        (LEARNERS["adaline"]().rule, f"{tr('squared')} {maths('½(1 − m)²')}", "negative"),
        (LEARNERS["logistic"]().rule, f"{tr('logistic')} {logistic}", "proof"),
    ]
    if not any(_shares_loss(rule, own) for rule, _, _ in losses):
        losses.append((own, maths(own.loss_formula), "positive"))
    return losses


def _shares_loss(one: Rule, other: Rule) -> bool:
    return type(one).losses is type(other).losses


def _reach(distance: float) -> float:
    """A round number no smaller, so that the axes seldom change from step to step."""
    if distance <= _LEAST_REACH:
        return _LEAST_REACH
    power = 10.0 ** np.floor(np.log10(distance))
    return float(next(power * step for step in (1, 2, 5, 10, 20) if power * step >= distance))


def _chart(frame: AnyFrame, margins: Floats, point: int | None) -> Chart:
    own, notation = frame.run.rule, frame.run.rule.notation
    low = float(np.quantile(margins, 1 - _SHARE_IN_VIEW, method="lower"))
    high = float(np.quantile(margins, _SHARE_IN_VIEW, method="higher"))
    if point is not None:
        low, high = min(low, margins[point]), max(high, margins[point])
    left, right = -_reach(-low), _reach(high)
    shown = np.sort(margins[(left <= margins) & (margins <= right)])
    top = 1.1 * max(-left, float(own.losses(shown).max()))

    series = []
    turn = np.sqrt(2 * top)  # The squared loss leaves the chart this far either side of 1.
    for rule, name, role in _losses(own):
        first, last = left, right
        if rule.activation is Activation.IDENTITY:
            first, last = max(left, 1 - turn), min(right, 1 + turn)
        m = np.union1d(np.linspace(first, last, _SAMPLES), [0])
        if _shares_loss(rule, own):
            series.append(Series(f"<b>{name}</b>", m, rule.losses(m), role, SOLID, width=4))
        else:
            series.append(Series(name, m, rule.losses(m), role, DASHED, width=1.8))
    series.append(
        Series(tr("0/1 mistake"), (left, 0, right), (1, 0, 0), "faint", DOTTED, Kind.STEPS, width=1.8)
    )

    name = tr("the points")
    if len(shown) < len(margins):
        name = tr("the points ({count:,} lie further out)", count=len(margins) - len(shown))
    dots = shown[np.linspace(0, len(shown) - 1, min(len(shown), _MOST_DOTS)).round().astype(int)]
    if point is not None:
        dots = np.append(dots, margins[point])
    series.append(Series(name, dots, own.losses(dots), "ink", kind=Kind.DOTS))
    if point is not None:  # This names the cursor in the legend.
        at = margins[point : point + 1]
        series.append(Series(maths(notation.point(point)), at, own.losses(at), "focus"))

    if frame.settings.takes_several_classes:
        axis = tr("{m} = own score − largest other score", m=maths("m"))
    else:
        axis = tr("{formula} × score", formula=maths(f"m = {notation.sign}"))
    return Chart("", axis, series, counts=False)
