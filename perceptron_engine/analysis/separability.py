"""Whether a line separates the classes, with a certificate checked in fractions, and Novikoff's bound.

The data is strictly separable exactly when the hull of the points y·(x, 1) misses the origin.
The hull's nearest point is then Novikoff's best separator, and its length is γ.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import TypeVar

import numpy as np

from perceptron_engine.base.linear import Vector, Weights, dot
from perceptron_engine.base.progress import Progress, unwatched
from perceptron_engine.base.reasons import Reason
from perceptron_engine.data.dataset import Dataset, Floats
from perceptron_engine.data.features import Lift
from perceptron_engine.data.samples import Samples, as_floats
from perceptron_engine.runs.run import Learner

from .nearest import Corners, approximate_nearest, exact_affine_nearest, nearest_mix, norm_squared

Key = TypeVar("Key")

MOST_EXACT_FEATURES = 10
_MOST_POINTS_RESOLVED = 110
_FEW_POINTS = 30


@dataclass(frozen=True, eq=False)
class Separable:
    """Proof that a line separates the classes, with the margin and Novikoff's bound."""

    samples: Samples
    best: Weights
    """Novikoff's separator, at any scale."""
    radius_squared: Fraction
    margin_squared: Fraction
    """γ²: the margin of the unit vector along (w, b)."""
    widest: Weights
    """The separator farthest from both classes, scaled so that the nearest points score ±1."""
    closest: tuple[Vector, Vector] | None
    """The nearest points of the positive and the negative hull. Only with a bias."""
    is_exact: bool
    """If not, the margins are those of a checked separator: the best may be wider, and the bound holds."""

    @property
    def bound(self) -> Fraction:
        return self.radius_squared / self.margin_squared


@dataclass(frozen=True, eq=False)
class Overlap:
    """Proof that no line separates the classes: weights, by point index, that mix both to one point.

    With a bias, each class's weights sum to 1. Without one, all of them together do.
    """

    samples: Samples
    positive: dict[int, Fraction]
    negative: dict[int, Fraction]
    point: Vector
    """Σ weight × x, which is the same for both classes."""


@dataclass(frozen=True, eq=False)
class Undetermined:
    """Neither a separator nor an overlap could be verified. This needs many features."""

    samples: Samples


Verdict = Separable | Overlap | Undetermined


def analyse(
    dataset: Dataset,
    bias: bool = True,
    lift: Lift = Lift.NONE,
    progress: Progress = unwatched,
    hidden: Vector = (),
) -> Verdict:
    """The verdict: exact for a few features, else found on floats and then checked exactly."""
    dataset.require_both_classes()
    return verdict_on(Samples(dataset, lift, hidden), bias, progress)


def verdict_on(samples: Samples, bias: bool, progress: Progress) -> Verdict:
    """As `analyse`, but all the points may be in one class."""
    corners = Corners(samples, bias)
    is_small = samples.features <= MOST_EXACT_FEATURES
    verdict = _exactly(corners, progress) if is_small else _verified(corners, progress)
    # A few points span few dimensions, however many features they have.
    if isinstance(verdict, Undetermined) and len(samples) <= _FEW_POINTS:
        return _exactly(corners, progress)
    return verdict


def _nearest(
    corners: Corners,
    first: Key,
    whole: Callable[[Key], list[int]],
    lowest: Callable[[Vector, bool], tuple[Key, Fraction]],
    progress: Progress,
) -> tuple[dict[Key, Fraction], Vector]:
    """The mix of corners that is nearest to the origin, and the point that it gives."""
    whole = cache(whole)

    def point(mix: dict[Key, Fraction]) -> Vector:
        return corners.mixed([whole(key) for key in mix], list(mix.values()))

    def improver(mix: dict[Key, Fraction]) -> Key | None:
        if norm := norm_squared(nearest := point(mix)):
            for quickly in (True, False):
                key, product = lowest(nearest, quickly)
                if product < norm:
                    return key
        return None

    mix = nearest_mix(
        first, improver, lambda keys: exact_affine_nearest([whole(key) for key in keys], progress)
    )
    return mix, point(mix)


def _exactly(corners: Corners, progress: Progress) -> Verdict:
    mix, nearest = _nearest(
        corners, 0, corners.whole, lambda z, quickly: corners.lowest(z, None, quickly), progress
    )
    margin_squared = norm_squared(nearest)
    if not margin_squared:
        return _overlap(corners, mix)
    best = _scaled(nearest, 1 / margin_squared)
    has_two_hulls = corners.bias and corners.samples.y.min() < corners.samples.y.max()
    widest, closest = _widest(corners, progress) if has_two_hulls else (best, None)
    return Separable(corners.samples, best, corners.radius_squared(), margin_squared, widest, closest, True)


def _widest(corners: Corners, progress: Progress) -> tuple[Weights, tuple[Vector, Vector]]:
    """The bisector of the hulls' closest pair, from the hull of the differences between the classes."""
    classes = [np.flatnonzero(corners.samples.y == y) for y in (1, -1)]

    def whole(pair: tuple[int, int]) -> list[int]:
        return [a + b for a, b in zip(*map(corners.whole, pair), strict=True)]

    def lowest(direction: Vector, quickly: bool) -> tuple[tuple[int, int], Fraction]:
        (i, at_i), (j, at_j) = (corners.lowest(direction, among, quickly) for among in classes)
        return (i, j), at_i + at_j

    mix, gap = _nearest(corners, (int(classes[0][0]), int(classes[1][0])), whole, lowest, progress)
    positive = corners.mixed([corners.whole(i) for i, _ in mix], list(mix.values()))[:-1]
    negative = tuple(a - b for a, b in zip(positive, gap[:-1], strict=True))
    w = _scaled(gap, 2 / norm_squared(gap)).w
    return Weights(w, 1 - dot(w, positive)), (positive, negative)


def _scaled(vector: Vector, factor: Fraction) -> Weights:
    return Weights(tuple(value * factor for value in vector[:-1]), vector[-1] * factor)


def _overlap(corners: Corners, mix: dict[int, Fraction]) -> Overlap:
    scale, y = 2 if corners.bias else 1, corners.samples.y
    positive, negative = (
        {i: scale * mix[i] for i in sorted(mix) if y[i] == side and mix[i]} for side in (1, -1)
    )
    point = (Fraction(0),) * corners.samples.features
    if positive:
        point = corners.mixed([corners.whole(index) for index in positive], list(positive.values()))[:-1]
    return Overlap(corners.samples, positive, negative, point)


def _verified(corners: Corners, progress: Progress) -> Verdict:
    if corners.samples.map.is_hidden and (shared := _shared_corner(corners)):
        return shared
    for rescale in (False, True):
        with np.errstate(all="ignore"):
            keys, separator = approximate_nearest(corners.samples, corners.bias, rescale, progress)
        verdict = _checked_separator(corners, separator.tolist()) or _checked_overlap(corners, keys, progress)
        if verdict:
            return verdict
    return Undetermined(corners.samples)


def _shared_corner(corners: Corners) -> Overlap | None:
    """The shortest proof under a hidden layer: two points of unlike classes that no unit tells apart."""
    samples = corners.samples
    first_at: dict[bytes, int] = {}
    labels = samples.y.tolist()
    for index, outputs in enumerate(np.packbits(samples.x > 0, axis=1)):
        other = first_at.setdefault(outputs.tobytes(), index)
        if labels[other] != labels[index]:
            return _overlap(corners, {other: Fraction(1, 2), index: Fraction(1, 2)})
    return None


def _checked_separator(corners: Corners, separator: list[float]) -> Separable | None:
    if not any(separator) or not all(map(math.isfinite, separator)):
        return None
    direction = tuple(Fraction(f"{value:.13g}") for value in separator)
    if not corners.bias:
        direction = (*direction[:-1], Fraction(0))
    least = corners.lowest(direction)[1] if any(direction) else 0
    if least <= 0:
        return None
    best, margin_squared = _scaled(direction, 1 / Fraction(least)), least**2 / norm_squared(direction)
    return Separable(corners.samples, best, corners.radius_squared(), margin_squared, best, None, False)


def _checked_overlap(corners: Corners, keys: list[int], progress: Progress) -> Overlap | None:
    if len(keys) > _MOST_POINTS_RESOLVED:
        return None
    points = [corners.whole(key) for key in keys]
    try:
        weights = exact_affine_nearest(points, progress)
    except ZeroDivisionError:
        return None
    if min(weights) < 0 or any(corners.mixed(points, weights)):
        return None
    return _overlap(corners, dict(zip(keys, weights, strict=True)))


class BoundReason(Reason):
    FIXED_BIAS = (
        "The proofs and the count of labellings are about a b that is learnt, or is 0. "
        "They do not apply to a fixed bias."
    )
    OVERLAP = "The theorem needs separable data. Here no γ above 0 exists, so nothing limits the updates."
    UNDETERMINED = "The theorem needs separable data, and that could not be decided here."
    START = "The proof starts from zero weights, and this run does not."
    RATE = "The proof needs the same rate in every correction, and this run's rate varies."


def why_no_verdict(settings: Learner) -> Reason | None:
    """Points that a free b separates may have no line with a fixed one."""
    return BoundReason.FIXED_BIAS if settings.fixed_bias else None


def why_no_bound(verdict: Verdict, settings: Learner) -> Reason | None:
    if reason := why_no_verdict(settings):
        return reason
    if isinstance(verdict, Overlap):
        return BoundReason.OVERLAP
    if not isinstance(verdict, Separable):
        return BoundReason.UNDETERMINED
    if reason := settings.why_no_bound():
        return reason
    if not settings.starts_at_zero:
        return BoundReason.START
    return BoundReason.RATE if settings.rate_varies or settings.chooses_its_rate else None


def root(square: Fraction) -> Fraction:
    """The square root: exact if there is one, else to some 25 digits."""
    shift = 10**25
    return Fraction(math.isqrt(square.numerator * square.denominator * shift**2), square.denominator * shift)


@dataclass(frozen=True)
class Inequalities:
    """kηγ ≤ ŵ·ŵ* ≤ ‖ŵ‖ ≤ √k·ηR, where η is the whole step of a correction."""

    verdict: Separable
    settings: Learner

    @property
    def _step(self) -> Fraction:
        return self.settings.eta * self.settings.step_factor

    def floor(self, updates: Floats) -> Floats:
        return updates * float(self._step * root(self.verdict.margin_squared))

    def ceiling(self, updates: Floats) -> Floats:
        return np.sqrt(updates) * float(self._step * root(self.verdict.radius_squared))

    def progress(self, weights: Floats) -> Floats:
        """ŵ·ŵ* for rows of weights."""
        best = self.verdict.best
        scale = root(self.verdict.margin_squared)
        return weights @ as_floats(type(best)(tuple(value * scale for value in best.w), best.b * scale))
