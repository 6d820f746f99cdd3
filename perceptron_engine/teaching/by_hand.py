"""Settings made by hand on the canvas: a start line, corrections picked one by one, and hidden units."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from perceptron_engine.base.linear import Vector, Weights, dot
from perceptron_engine.base.numerals import exact, require_range
from perceptron_engine.base.random_stream import RandomStream
from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.data.dataset import Dataset, Floats, Indices, Mask
from perceptron_engine.data.features import MAX_UNITS
from perceptron_engine.data.plane import Plane
from perceptron_engine.frame import AnyFrame
from perceptron_engine.runs.network import Network, centre_and_spread
from perceptron_engine.runs.notation import Notation
from perceptron_engine.runs.run import Learner
from perceptron_engine.runs.settings import MAX_SEED, Order

_WAYS = ((1, 0), (0, 1), (1, 1), (1, -1), (2, 1), (1, 2), (2, -1), (1, -2))
"""The simplest first."""
_MOST_OF_A_WAY = 16
Place = tuple[float, float]

_MOST_PICKS = 10_000
_UNIT_STREAM = 12
_MOST_SAMPLED = 2_000


class Cut(NamedTuple):
    w: tuple[Fraction, Fraction]
    threshold: Fraction
    beyond: Mask
    """For each point."""


def _round_between(low: float, high: float) -> Fraction:
    """A short decimal near the middle."""
    return exact(round((low + high) / 2, -math.floor(math.log10((high - low) / 5))))


def _cuts(points: Floats) -> list[Cut]:
    """An axis that is far longer than the other is scaled by a power of ten."""
    across, up = (float(spread) or 1.0 for spread in np.ptp(points, axis=0))
    scale, cuts = Fraction(10) ** round(math.log10(across) - math.log10(up)), []
    for first, second in _WAYS if points[:, 1].any() else _WAYS[:1]:
        w = (Fraction(first), second * scale if first else Fraction(second))
        scores = points @ np.array(w, float)
        values = np.unique(scores)
        gaps = np.flatnonzero(np.diff(values) > 1e-9 * np.abs(values).max())
        for gap in gaps[len(gaps) // _MOST_OF_A_WAY // 2 :: len(gaps) // _MOST_OF_A_WAY + 1].tolist():
            threshold = _round_between(*values[gap : gap + 2].tolist())
            cuts.append(Cut(w, threshold, scores > float(threshold)))
    return cuts


def _most_right(cuts: list[Cut], classes: Indices) -> Floats:
    """For each pair of cuts, if each of the four corners takes one class."""
    beyond = np.array([cut.beyond for cut in cuts], np.float32)
    sides = [np.stack([1 - beyond, beyond])[:, :, classes == number] for number in np.unique(classes)]
    # By class, side of the first cut, side of the second cut, first cut and second cut.
    counts = np.array([each[:, None] @ each[None].swapaxes(2, 3) for each in sides])
    best, said = counts.max(axis=0), counts.argmax(axis=0)
    # No line gives the corners their classes crosswise, so the cheapest corner then gives way.
    is_crosswise = (said[0, 0] == said[1, 1]) & (said[0, 1] == said[1, 0]) & (said[0, 0] != said[0, 1])
    loss = (best - counts.min(axis=0)).min(axis=(0, 1))
    return np.asarray(best.sum(axis=(0, 1)) - is_crosswise * loss, float)


def best_cuts(points: Floats, classes: Indices) -> tuple[Cut, Cut] | None:
    """None if there is nothing to tell apart."""
    cuts = _cuts(points) if len(np.unique(classes)) > 1 else []
    if len(cuts) < 2:
        return None
    right = _most_right(cuts, classes)
    right[np.triu_indices(len(cuts))] = -1  # Each pair once, so that the simplest comes first.
    second, first = np.unravel_index(right.argmax(), right.shape)
    return cuts[first], cuts[second]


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
    return settings.but(order=Order.LISTED, listed=(*so_far, index + 1), repeat=False)


def with_start_line(settings: Learner, plane: Plane, first: Place, second: Place) -> Learner:
    """A fixed b stays, and so decides the scale and the sides. Its line cannot pass through the origin."""
    line = line_through(plane, first, second)
    if line is None or (settings.fixed_bias and not line.b):
        return settings
    if settings.fixed_bias:
        return settings.but(w0=tuple(value * settings.fixed_bias / line.b for value in line.w))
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


def flattened(units: Sequence[Weights]) -> Vector:
    return tuple(value for w, b in units for value in (*w, b))


def flipped(unit: Weights) -> Weights:
    """The same line, firing on its other side."""
    return Weights(tuple(-value for value in unit.w), -unit.b)


def with_units(settings: Learner, units: Sequence[Weights], seed: int | None = None) -> Learner:
    """Start weights stay only if there is still one for each unit."""
    w0 = settings.w0 if len(settings.w0) == len(units) else ()
    return settings.but(hidden=flattened(units), hidden_seed=seed, w0=w0)


def shortened(row: Floats, dataset: Dataset) -> Weights:
    """A learnt unit in short numbers, whose score among the points changes by about a hundredth."""
    centre, spread = centre_and_spread(dataset)
    places = (2 + np.rint(np.log10(spread))).astype(int).tolist()
    w = list(map(round, row[:-1].tolist(), places))
    b = float(row[-1] + (row[:-1] - w) @ centre)
    return Weights(tuple(map(exact, w)), exact(round(b, 2)))


def steepness(unit: Weights, plane: Plane, stretch: float) -> float:
    """How fast its score rises across its line, on a plane that is drawn with this stretch."""
    line = plane.restrict_linear(np.array(unit.w, float), float(unit.b))
    return math.hypot(line.u_weight / stretch, line.v_weight)


def laid_through(
    unit: Weights, plane: Plane, first: Place, second: Place, steep: float, stretch: float
) -> Weights | None:
    """Like `line_through`, for a soft unit: it is this `steep`, and keeps its weights off the plane."""
    normal = np.array([first[1] - second[1], (second[0] - first[0]) * stretch])[: len(plane.axes)]
    if not normal.any():
        return None
    normal *= steep / math.hypot(*normal)
    normal[0] *= stretch
    w = np.array(unit.w, float)
    w[list(plane.axes)] = normal
    return shortened(np.append(w, -w @ plane.embed(*first)), plane.dataset)


def short_start(network: Network, dataset: Dataset) -> tuple[list[Weights], Weights]:
    """The hidden units and the output unit of a network that has learnt, as a start that could be typed."""
    *w, b = (exact(round(value, 2)) for value in network.output.tolist())
    return [shortened(row, dataset) for row in network.hidden], Weights(tuple(w), b)


def _sample(dataset: Dataset) -> Floats:
    """Enough points to show where the data lies. With none, the unit cube stands in."""
    if not len(dataset):
        return np.array([[0.0], [1.0]]).repeat(dataset.features, axis=1)
    return dataset.rows[:: len(dataset) // _MOST_SAMPLED + 1]


def first_units(dataset: Dataset, axes: tuple[int, ...]) -> list[Weights]:
    """The two that part the classes best on these axes: on XOR, two that solve it."""
    every = len(dataset) // _MOST_SAMPLED + 1
    places = np.zeros((len(range(0, len(dataset), every)), 2))
    places[:, : len(axes)] = dataset.rows[::every][:, list(axes)]
    cuts = best_cuts(places, dataset.classes[::every])
    if cuts is None:
        return _units_across(dataset, axes)
    by_axis = [dict(zip(axes, cut.w, strict=False)) for cut in cuts]
    rows = [tuple(w.get(feature, Fraction(0)) for feature in range(dataset.features)) for w in by_axis]
    return [Weights(w, -cut.threshold) for w, cut in zip(rows, cuts, strict=True)]


def _units_across(dataset: Dataset, axes: tuple[int, ...]) -> list[Weights]:
    """One across each axis, off centre to keep clear of the other axis. A single axis is cut in thirds."""
    points = _sample(dataset)
    cuts = [(axis, 0.7) for axis in axes] if len(axes) == 2 else [(axes[0], 1 / 3), (axes[0], 2 / 3)]
    units = []
    for axis, share in cuts:
        low, spread = float(points[:, axis].min()), float(np.ptp(points[:, axis]))
        threshold = round(low + share * spread, 1 - math.floor(math.log10(spread or 1)))
        w = tuple(Fraction(feature == axis) for feature in range(dataset.features))
        units.append(Weights(w, -exact(threshold)))
    return units


def random_units(dataset: Dataset, count: int, seed: int) -> list[Weights]:
    """Each faces a random way, and passes between two random points. A larger count only adds units."""
    require_range("units", count, 1, MAX_UNITS)
    require_range("seed", seed, 0, MAX_SEED)
    points, random = _sample(dataset), RandomStream(seed, _UNIT_STREAM)
    spreads = np.ptp(points, axis=0)
    spreads[spreads == 0] = 1
    units = []
    for _ in range(count):
        first, second, share = random.uniform(3).tolist()
        start, end = points[int(first * len(points))], points[int(second * len(points))]
        through = start + share * (end - start)
        way = random.normal_pairs(dataset.features)[:, 0]
        # Scores then span about 10 over the data, so that two decimals place the line well.
        w = tuple(Fraction(f"{value:.2g}") for value in (10 * way / np.linalg.norm(way) / spreads).tolist())
        units.append(Weights(w, -round(dot(w, tuple(map(Fraction, through.tolist()))), 2)))
    return units
