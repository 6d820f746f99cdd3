"""The nearest point of the signed points' convex hull, by Wolfe's method, exactly or on floats."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import NamedTuple, TypeVar

import numpy as np

from perceptron_engine.base.linear import Vector, Weights, dot
from perceptron_engine.base.progress import Progress
from perceptron_engine.data.dataset import Floats, Indices
from perceptron_engine.data.samples import EPSILON, UNDERFLOW, Samples

Key = TypeVar("Key")
Weight = TypeVar("Weight", float, Fraction)
_WORK = 1.5e10
"""The most multiplications to spend, which take a few seconds."""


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


def nearest_mix(
    first: Key,
    improver: Callable[[dict[Key, Weight]], Key | None],
    affine_nearest: Callable[[list[Key]], Sequence[Weight]],
) -> dict[Key, Weight]:
    """Convex weights of a few corners, known by their keys.

    `improver` names a corner that lies nearer along the present mix, or None when there is none.
    `affine_nearest` gives the weights, of any sign, of the nearest point in the flat through some corners.
    """
    mix = {first: affine_nearest([first])[0]}
    while (corner := improver(mix)) is not None:
        mix[corner] = 0 * next(iter(mix.values()))
        while True:
            target = dict(zip(mix, affine_nearest(list(mix)), strict=True))
            if all(weight > 0 for weight in target.values()):
                mix = target
                break
            # Go toward the target until the first weight reaches zero, and drop that corner.
            reach = {k: mix[k] and mix[k] / (mix[k] - target[k]) for k in mix if target[k] <= 0}
            leaving = min(reach, key=reach.__getitem__)
            mix = {k: w + reach[leaving] * (target[k] - w) for k, w in mix.items() if k != leaving}
    return mix


def exact_affine_nearest(corners: Sequence[Sequence[int]], progress: Progress) -> list[Fraction]:
    """Raises ZeroDivisionError if the corners are affinely dependent."""
    # The weights are proportional to the solution of (G + 11ᵀ)λ = 1, for the Gram matrix G.
    # That matrix is positive definite, so Bareiss's whole-number elimination needs no pivoting.
    rows = []
    for u in corners:
        progress(0.5)
        rows.append([sum(a * b for a, b in zip(u, v, strict=True)) + 1 for v in corners] + [1])
    divisor = 1
    for k, pivot_row in enumerate(rows):
        pivot = pivot_row[k]
        for row in rows[k + 1 :]:
            progress(0.5)
            row[k:] = [
                (pivot * a - row[k] * b) // divisor for a, b in zip(row[k:], pivot_row[k:], strict=True)
            ]
        divisor = pivot
    solution: list[int] = []
    for k in reversed(range(len(rows))):
        known = sum(a * b for a, b in zip(rows[k][k + 1 : -1], solution, strict=True))
        solution.insert(0, (rows[k][-1] * divisor - known) // rows[k][k])
    total = sum(solution)
    return [Fraction(value, total) for value in solution]


def approximate_nearest(
    samples: Samples, bias: bool, rescale: bool, progress: Progress
) -> tuple[list[int], Floats]:
    """The corners of the nearest mix, and the weights (b last) of the separator that it suggests.

    Rescaling the columns helps where their sizes differ greatly, at the cost of a poorer margin.
    """
    x, y = samples.x, samples.y
    centre = x.mean(axis=0) if rescale and bias else np.zeros(samples.features)
    spread = (
        np.maximum(x.max(axis=0) - centre, centre - x.min(axis=0)) if rescale else np.ones(samples.features)
    )
    spread[spread < 1e-100] = 1
    spent, last_norm, separator = 0.0, np.inf, np.zeros(samples.features + 1)

    def corners(keys: list[int]) -> Floats:
        return np.asarray(
            np.column_stack([(x[keys] - centre) / spread, np.full(len(keys), bias)]) * y[keys, None]
        )

    def affine_nearest(keys: list[int]) -> list[float]:
        nonlocal spent
        spent += 4 * samples.features * len(keys) ** 2 + 1e6
        progress(min(1, spent / _WORK))
        base, *others = points = corners(keys)
        steps = np.linalg.lstsq((points[1:] - base).T, -base)[0].tolist() if others else []
        return [1 - sum(steps), *steps]

    def improver(mix: dict[int, float]) -> int | None:
        nonlocal spent, last_norm
        points = corners(list(mix))
        nearest = np.array(list(mix.values())) @ points
        norm = nearest @ nearest
        if norm < 1e-28 * (points[0] @ points[0]) or norm >= last_norm or spent > _WORK:
            return None
        # The mix loses digits as it nears the origin; solving for equal margins does not.
        direction = np.linalg.lstsq(points, np.ones(len(points)))[0]
        separator[:-1] = direction[:-1] / spread
        separator[-1] = direction[-1] - separator[:-1] @ centre
        margins = (x @ separator[:-1] + separator[-1]) * y
        spent, last_norm = spent + x.size, norm
        lowest = int(margins.argmin())
        return lowest if margins[lowest] < 1 - 1e-9 and lowest not in mix else None

    return list(nearest_mix(0, improver, affine_nearest)), separator
