"""The points as the rule sees them, added features included: exact answers at array speed."""

import math
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from perceptron_engine.base.linear import Tie, Vector, Weights

from .dataset import Dataset, Floats, Indices, Mask
from .decimals import BigIntegers, Decimals
from .features import FeatureMap, Lift

EPSILON = 2.0**-52
"""Twice the worst relative error of one rounding. docs/exactness.md derives the bounds."""
UNDERFLOW = 1e-300


def as_floats(weights: Weights) -> Floats:
    """The weights rounded to floats: w, then b."""
    return np.array([value.numerator / value.denominator for value in (*weights.w, weights.b)])


class WholeScores(NamedTuple):
    numerators: BigIntegers
    denominator: int


class Samples:
    """A dataset as a learner sees it. Floats decide where they safely can, and fractions elsewhere."""

    def __init__(self, dataset: Dataset, lift: Lift = Lift.NONE, hidden: Vector = ()) -> None:
        self.dataset, self.y = dataset, dataset.labels
        self.map = FeatureMap(dataset.features, lift, hidden)
        self.map.require_usable(len(dataset))
        self.features = self.map.count
        self.inputs = _unit_outputs(dataset, self.map.units) if self.map.is_hidden else dataset
        """The points before any products are added: the given ones, or the hidden layer's outputs."""
        self.x, largest = self.inputs.points, self.inputs.largest
        if self.map.pairs:
            self.x, largest = np.hstack([self.x, self.map.products(self.x)]), max(largest, largest**2)
        if lift is Lift.RADIUS:  # A sum is larger than its terms, and gathers their roundings too.
            largest *= dataset.features * (dataset.features + 3) / 3
        self.largest = max(largest, 1e-100)
        """No less than any |x|, and large enough that the error bounds cover underflow."""
        self._decimals: Decimals | None = None

    def __len__(self) -> int:
        return len(self.y)

    def row(self, index: int) -> Vector:
        x = self.inputs.row(index)
        return self.map.exactly(x) if self.map.pairs else x

    @property
    def decimals(self) -> Decimals:
        if self._decimals is None:  # Python 3.11's cached_property would make all other samples wait.
            self._decimals = Decimals(self.inputs, self.map)
        return self._decimals

    def gram(self, i: int, j: int) -> Fraction:
        """One entry of the Gram matrix, xᵢ·xⱼ. The matrix is never stored."""
        first, second = self.decimals.rows(np.array([i, j]))
        return Fraction(first @ second, self.decimals.denominator**2)

    def signed_sum(self, indices: Indices) -> Weights:
        """Σ y·x and Σ y over these points."""
        signs, scale = self.y.take(indices), self.decimals.denominator
        sums = self.decimals.combine(indices, signs)
        return Weights(tuple(Fraction(total, scale) for total in sums), Fraction(int(signs.sum())))

    def whole_scores(self, weights: Weights, indices: Indices) -> WholeScores:
        """The exact w·x + b of these points, as numerators over one denominator."""
        ratios = [value.as_integer_ratio() for value in (*weights.w, weights.b)]
        common, scale = math.lcm(*{bottom for _, bottom in ratios}), self.decimals.denominator
        *w, b = [top * (common // bottom) for top, bottom in ratios]
        column = np.array(w, object)
        parts = [
            self.decimals.rows(indices[part]) @ column + b * scale
            for part in self.decimals.blocks(len(indices))
        ]
        scores = np.concatenate(parts)
        if self.dataset.is_rounded:
            scores = self.without_noise(scores, common * scale, as_floats(weights))
        return WholeScores(scores, common * scale)

    def without_noise(self, scores: BigIntegers, denominator: int, weights: Floats) -> BigIntegers:
        """Rounds scores at the 16th digit of their largest term, which is within every error bound.

        Irrational deviations cancel in a score, so one that is 0 by hand is then 0 here too.
        """
        size = float(np.abs(weights[..., :-1]).max() * self.largest + np.abs(weights[..., -1]).max())
        grid = int(denominator * Fraction(10) ** (math.floor(math.log10(size or 1)) - 15))
        return (scores + grid // 2) // grid * grid if grid else scores

    def margins(self, weights: Weights) -> Floats:
        """y(w·x + b) for every point, rounded: for drawing, never for deciding."""
        floats = as_floats(weights)
        margins = self.x @ floats[:-1]
        margins += floats[-1]
        margins *= self.y
        return margins

    def margin_error(self, weights: Weights, threshold: Fraction) -> float:
        """The most by which a rounded margin, less the threshold, can be off."""
        size = np.abs(as_floats(weights))
        largest_term = float(size[:-1].sum() * self.largest + size[-1] + threshold)
        return (self.features + 8) * EPSILON * largest_term + UNDERFLOW * max(self.largest, 1)

    def margin_signs(self, weights: Weights, threshold: Fraction) -> NDArray[np.int8]:
        """The exact sign of y(w·x + b) − θ for every point."""
        excess, error = self.margins(weights), self.margin_error(weights, threshold)
        signs = (excess > float(threshold) + error).view(np.int8)
        signs -= (excess < float(threshold) - error).view(np.int8)
        if signs.all():
            return signs
        common = math.lcm(*(value.denominator for value in (*weights.w, weights.b, threshold)))
        # Margins are multiples of 1 over this product, so one much nearer than that to θ equals it.
        if 4 * error >= 1 / (common * self.decimals.denominator):
            close = np.flatnonzero(signs == 0)
            scores, denominator = self.whole_scores(weights, close)
            margins = scores * self.y[close].astype(object) * threshold.denominator
            signs[close] = np.sign(margins - threshold.numerator * denominator)
        return signs

    def mistakes(self, weights: Weights, tie: Tie, threshold: Fraction = Fraction(0)) -> Mask:
        """`rules.is_mistake` for every point."""
        signs = self.margin_signs(weights, threshold)
        if tie is Tie.MISTAKE:
            return signs <= 0
        return np.asarray(signs < (self.y == (1 if tie is Tie.NEGATIVE else -1)))


def _unit_outputs(dataset: Dataset, units: list[Weights]) -> Dataset:
    given = Samples(dataset)
    fires = [given.margin_signs(unit, Fraction(0)) == dataset.labels for unit in units]
    return Dataset(np.column_stack(fires).astype(np.float64), dataset.labels, (), dataset.class_names)
