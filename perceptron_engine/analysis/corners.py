"""The signed points y·(x, 1) as whole numbers, and exact searches among them."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from perceptron_engine.base.linear import Vector, Weights, dot
from perceptron_engine.data.dataset import Indices
from perceptron_engine.data.samples import EPSILON, UNDERFLOW, Samples


class LowestCorner(NamedTuple):
    point: int
    product: Fraction


class Corners:
    """The signed points y·(x, 1), whose convex hull decides separability."""

    def __init__(self, samples: Samples, bias: bool) -> None:
        self.samples, self.bias = samples, bias
        self.denominator = samples.decimals.denominator

    def whole(self, index: int) -> list[int]:
        """y·(x, 1) times the denominator. Without a bias the last entry is 0."""
        y = int(self.samples.y[index])
        row = self.samples.decimals.rows(np.array([index]))[0]
        constant = self.denominator if self.bias else 0
        return [y * value for value in (*row, constant)]

    def mixed(self, corners: Sequence[Sequence[int]], weights: Sequence[Fraction]) -> Vector:
        """The weighted sum, in the data's own units."""
        common = math.lcm(*(weight.denominator for weight in weights))
        whole = [int(weight * common) for weight in weights]
        sums = (
            sum(a * b for a, b in zip(whole, column, strict=True)) for column in zip(*corners, strict=True)
        )
        return tuple(Fraction(total, common * self.denominator) for total in sums)

    def lowest(self, direction: Vector, among: Indices | None = None, quickly: bool = False) -> LowestCorner:
        """The corner with the least product with `direction`, and that product.

        Floats pick out the few that could be lowest. `quickly` trusts their first choice.
        """
        size = max(map(abs, direction))
        unit = Weights(tuple(value / size for value in direction[:-1]), direction[-1] / size)
        margins = self.samples.margins(unit)
        if among is not None:
            margins = margins[among]
        near = np.array([margins.argmin()])
        if not quickly:
            near = np.flatnonzero(margins <= margins[near] + 2 * self.samples.margin_error(unit, Fraction(0)))
        near = self._distinct(near if among is None else among[near])
        scores, denominator = self.samples.whole_scores(Weights(direction[:-1], direction[-1]), near)
        products = scores * self.samples.y[near].astype(object)
        best = int(products.argmin())
        return LowestCorner(int(near[best]), Fraction(products[best], denominator))

    def radius_squared(self) -> Fraction:
        """R² = max ‖(x, 1)‖²."""
        norms = np.einsum("ij,ij->i", self.samples.x, self.samples.x)
        near = np.flatnonzero(
            norms >= norms.max() * (1 - (self.samples.features + 8) * 2 * EPSILON) - UNDERFLOW
        )
        rows = self.samples.decimals.rows(self._distinct(near))
        largest = Fraction((rows * rows).sum(axis=1).max(), self.denominator**2)
        return largest + 1 if self.bias else largest

    def _distinct(self, indices: Indices) -> Indices:
        """The indices without repeated points, which are common in big tables of small whole numbers."""
        if len(indices) < 1000 or self.samples.features > 10 or self.samples.inputs.fractions:
            return indices
        table = np.column_stack([self.samples.inputs.points[indices], self.samples.y[indices]])
        order = np.lexsort(table.T)
        return indices[order[np.diff(table[order], axis=0, prepend=np.nan).any(axis=1)]]


def norm_squared(vector: Vector) -> Fraction:
    return dot(vector, vector)
