"""Settings made by hand on the canvas: a dragged start line, and corrections picked one by one."""

import math
from fractions import Fraction

from perceptron_engine.base.linear import Weights
from perceptron_engine.base.numerals import exact
from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.data.plane import Plane
from perceptron_engine.frame import AnyFrame
from perceptron_engine.runs.notation import Notation
from perceptron_engine.runs.run import Learner
from perceptron_engine.runs.settings import Order

Place = tuple[float, float]

_MOST_PICKS = 10_000


class PickReason(Reason):
    RIGHT = "{point} is on the correct side already. Pick a point with a ring."
    FALLING_RATE = (
        "Picks make up the first epoch, and the rate has fallen since. Go back, or keep it constant."
    )
    TOO_LATE = "Picks can follow at most 10,000 updates. Go back to an earlier step."


def with_pick(frame: AnyFrame, index: int) -> Learner:
    """Settings whose listed order repeats the corrections so far and then visits this point."""
    settings, run = frame.settings, frame.run
    if reason := settings.why_no_picks():
        raise Refusal(reason)
    if index not in frame.mistakes:
        raise Refusal(PickReason.RIGHT, point=Notation(settings).point(index))
    if settings.rate_varies and frame.updates > run.epoch_updates[1]:
        raise Refusal(PickReason.FALLING_RATE)
    if frame.updates >= _MOST_PICKS:
        raise Refusal(PickReason.TOO_LATE)
    so_far = [int(run.visited(visit)[0]) + 1 for visit in run.update_visits[: frame.updates].tolist()]
    return settings.but(order=Order.LISTED, listed=(*so_far, index + 1))


def with_start_line(settings: Learner, plane: Plane, first: Place, second: Place) -> Learner:
    line = line_through(plane, first, second)
    if line is None:
        return settings
    return settings.but(w0=line.w, b0=line.b if settings.bias else Fraction(0))


def line_through(plane: Plane, first: Place, second: Place) -> Weights | None:
    """The line through two places, with the positive side on the left of the way between them."""
    (u, v), (end_u, end_v) = (map(exact, place) for place in (first, second))
    normal = [v - end_v, end_u - u][: len(plane.axes)]
    if not any(normal):
        return None
    # The smallest whole numbers, unless those would dwarf a correction: then a length of 1 to 10.
    common = math.lcm(*(value.denominator for value in normal))
    whole = [int(value * common) for value in normal]
    whole = [value // math.gcd(*whole) for value in whole]
    scale = Fraction(1, 10 ** (len(str(max(map(abs, whole)))) - 1))
    w = [Fraction(0)] * plane.dataset.features
    for axis, value in zip(plane.axes, whole, strict=True):
        w[axis] = value * scale
    b = -sum((w[axis] * place for axis, place in zip(plane.axes, (u, v), strict=False)), Fraction(0))
    return Weights(tuple(w), b)
