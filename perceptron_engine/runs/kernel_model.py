"""Scores, decisions and the boundary from α. Floats decide where they safely can."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from itertools import combinations_with_replacement

import numpy as np
from numpy.polynomial.polynomial import polygrid2d, polyval2d
from numpy.typing import NDArray

from perceptron_engine.data.boundary import Boundary, Curve, StraightLine
from perceptron_engine.data.dataset import Floats, Indices
from perceptron_engine.data.plane import Plane
from perceptron_engine.data.samples import EPSILON, Samples, labels_by_sign, mistakes_by_sign

from .kernels import Gaussian, Kernel, KernelWeights, LazyAlpha, Polynomial, Score, Sums
from .model import Model, Part

_MOST_PLOTTED = 12
"""Points whose α is drawn as a curve."""
_FAINT = 1e-140
_FEW_BUMPS = 200
_BLOCK_VALUES = 200_000

Monomial = tuple[int, ...]
"""The features that are multiplied, with repeats."""


@dataclass(frozen=True, kw_only=True)
class KernelModel(Model[KernelWeights]):
    kernel: Kernel
    recall: Callable[[], Sums | None] = field(default=lambda: None, compare=False)
    """The sums on the training points, if the run has a quicker way to them."""

    @cached_property
    def _training_sums(self) -> Sums:
        weights = self.weights
        return self.recall() or self.kernel.sums(weights.support, weights.signed, self.kernel.training)

    def sums(self, samples: Samples) -> Sums:
        if samples is self.kernel.samples:
            return self._training_sums
        return self.kernel.sums(self.weights.support, self.weights.signed, self.kernel.targets(samples.x))

    def score(self, samples: Samples, index: int) -> Score:
        return self.kernel.score(self.weights, samples, index, self.weights.b)

    def scores(self, samples: Samples) -> Floats:
        return np.nan_to_num(self.sums(samples).values + float(self.weights.b))

    def _margin_signs(self, samples: Samples, threshold: Fraction) -> NDArray[np.int8]:
        """The sign of y × score − θ for every point."""
        weights, (values, errors) = self.weights, self.sums(samples)
        excess = (values + float(weights.b)) * samples.y - float(threshold)
        errors = errors + 4 * EPSILON * float(abs(weights.b) + threshold)
        signs = (excess > errors).view(np.int8) - (excess < -errors).view(np.int8)
        close = np.flatnonzero((signs == 0) | np.isinf(excess))
        if not len(weights.support) and not weights.b:
            return np.full(len(samples), -1 if threshold else 0, np.int8)
        if len(close) and samples is self.kernel.samples and (denominator := self.kernel.denominator):
            # Margins are multiples of this gap, so one much nearer than that to θ equals it.
            gap = 1 / (denominator * math.lcm(weights.denominator, threshold.denominator))
            close = close[4 * errors[close] >= gap]
        if len(close) > 1 and not threshold:
            signs[close] = self.kernel.faint_signs(weights, samples.x[close]) * samples.y[close]
            close = close[signs[close] == 0]
        for index in close.tolist():
            y = int(samples.y[index])
            signs[index] = y * self.kernel.score(weights, samples, index, weights.b - y * threshold).sign
        return np.asarray(signs)

    def mistakes(self, samples: Samples) -> Indices:
        signs = self._margin_signs(samples, self.threshold)
        return np.flatnonzero(mistakes_by_sign(signs, samples.y, self.tie))

    def predict(self, samples: Samples) -> Indices:
        return labels_by_sign(self._margin_signs(samples, Fraction(0)) * samples.y, self.tie)

    def parameters(self) -> list[Part]:
        return [Part({"alpha": LazyAlpha(self.weights), "b": self.weights.b})]

    def rounded_weights(self) -> Floats:
        return np.append(self.weights.rounded_alpha[:_MOST_PLOTTED], float(self.weights.b))


def boundary_on(plane: Plane, kernel: Kernel, weights: KernelWeights) -> Boundary:
    x = kernel.samples.x[weights.support]
    if x.shape[1] != plane.dataset.features:
        return StraightLine(0, 0, 0)
    if isinstance(kernel, Polynomial):
        return _polynomial_boundary(plane, kernel, weights, x)
    assert isinstance(kernel, Gaussian)
    hidden = np.delete(x - plane.held, plane.axes, axis=1) / kernel.sigma
    logs = np.log(np.abs(weights.signed)) - (hidden**2).sum(axis=1) / 2
    places, b = plane.project(x) / kernel.sigma, float(weights.b)
    above, below = (
        _Bumps(places[side], logs[side], max(constant, 0))
        for side, constant in ((weights.signed > 0, b), (weights.signed < 0, -b))
    )
    if above.is_empty or below.is_empty:
        return StraightLine(int(below.is_empty) - int(above.is_empty), 0, 0)
    return Curve(_Balance(above, below, kernel.sigma, is_flat=len(plane.axes) == 1))


def _is_grid(u: Floats, v: Floats) -> bool:
    return u.ndim == 2 and bool((u == u[:1]).all() and (v == v[:, :1]).all())


def _polynomial_boundary(plane: Plane, kernel: Polynomial, weights: KernelWeights, x: Floats) -> Boundary:
    degree, (across, up) = kernel.degree, plane.project(x).T
    constants = x @ plane.held + float(kernel.offset)
    table = np.zeros((degree + 1, degree + 1))
    for i in range(degree + 1):
        for j in range(degree + 1 - i):
            terms = weights.signed * across**i * up**j * constants ** (degree - i - j)
            if i == j == 0:
                terms = np.append(terms, float(weights.b))
            if abs(total := terms.sum()) > 1e-14 * np.abs(terms).sum():  # Less is what rounding left of 0.
                table[i, j] = total * math.comb(degree, i) * math.comb(degree - i, j)
    line = table[0, 0], table[1, 0], table[0, 1]
    if np.count_nonzero(table) == np.count_nonzero(line):
        return StraightLine(*map(float, line))

    def score(u: Floats, v: Floats) -> Floats:
        with np.errstate(over="ignore", invalid="ignore"):
            values = polygrid2d(v[:, 0], u[0], table.T) if _is_grid(u, v) else polyval2d(u, v, table)
        return np.asarray(
            values if np.abs(values).max(initial=0) < 1e300 else np.nan_to_num(values).clip(-1e300, 1e300)
        )

    return Curve(score)


class _Bumps:
    """The logarithm of a constant plus some Gaussians of width 1."""

    def __init__(self, places: Floats, logs: Floats, constant: float) -> None:
        self._places, self._logs = places, logs
        self.is_empty = not constant and not len(logs)
        self._log_constant = math.log(constant) if constant else -math.inf

    def _parts(self, width: int) -> Iterator[slice]:
        step = max(1, _BLOCK_VALUES // max(width, 1))
        return (slice(first, first + step) for first in range(0, len(self._logs), step))

    def on_grid(self, u: Floats, v: Floats, top: float) -> Floats:
        """The sum over exp(`top`). A Gaussian is one across times one up, so this is a matrix product."""
        total = np.full((len(v), len(u)), math.exp(self._log_constant - top))
        for part in self._parts(len(u) + len(v)):
            a, b = self._places[part].T[:, :, np.newaxis]
            across, up = -((u - a) ** 2) / 2, self._logs[part, np.newaxis] - top - (v - b) ** 2 / 2
            up, across = np.exp(np.maximum(up, -350)), np.exp(np.maximum(across, -350))
            # For a few bumps, waking the threads of a matrix product costs more than the product.
            total += np.einsum("ji,jk->ik", up, across) if len(up) <= _FEW_BUMPS else up.T @ across
        return total

    @property
    def top(self) -> float:
        return float(self._logs.max(initial=self._log_constant))

    def log_at(self, u: Floats, v: Floats) -> Floats:
        total = np.full(len(u), self._log_constant)
        for part in self._parts(len(u)):
            a, b = self._places[part].T[:, :, np.newaxis]
            logs = self._logs[part, np.newaxis] - ((u - a) ** 2 + (v - b) ** 2) / 2
            most = logs.max(axis=0)
            total = np.logaddexp(total, most + np.log(np.exp(np.maximum(logs - most, -40)).sum(axis=0)))
        return total


class _Balance:
    """log(the positive terms / the negative terms): it has the score's sign, and never underflows."""

    def __init__(self, above: _Bumps, below: _Bumps, sigma: float, is_flat: bool) -> None:
        self._above, self._below, self._sigma, self._is_flat = above, below, sigma, is_flat
        self._last: tuple[bytes, Floats] | None = None

    def __call__(self, u: Floats, v: Floats) -> Floats:
        u, v = np.broadcast_arrays(u / self._sigma, v * 0 if self._is_flat else v / self._sigma)
        if not _is_grid(u, v):
            return self._at(u.ravel(), v.ravel()).reshape(u.shape)
        key, last = u[0].tobytes() + v[:, 0].tobytes(), self._last
        if last is None or last[0] != key:  # The line and the shading ask for the same grid.
            last = self._last = (key, self._on_grid(u, v))
        return last[1]

    def _on_grid(self, u: Floats, v: Floats) -> Floats:
        top = max(self._above.top, self._below.top)
        above, below = (side.on_grid(u[0], v[:, 0], top) + 1e-300 for side in (self._above, self._below))
        values = np.log(above / below)
        is_faint = np.maximum(above, below) < _FAINT
        values[is_faint] = self._at(u[is_faint], v[is_faint])
        return np.asarray(values)

    def _at(self, u: Floats, v: Floats) -> Floats:
        return self._above.log_at(u, v) - self._below.log_at(u, v)


def multiplied_out(kernel: Polynomial, weights: KernelWeights) -> dict[Monomial, Fraction]:
    """The score as an exact polynomial in the features, highest powers first and without its zero terms."""
    decimals, degree = kernel.samples.decimals, kernel.degree
    rows, terms = decimals.rows(weights.support), {}
    for power in range(degree, -1, -1):
        factor = math.comb(degree, power) * kernel.offset ** (degree - power) / decimals.denominator**power
        for monomial in combinations_with_replacement(range(kernel.samples.features), power):
            repeats = math.prod(math.factorial(monomial.count(feature)) for feature in set(monomial))
            total = (rows[:, list(monomial)].prod(axis=1) * weights.numerators).sum()
            terms[monomial] = factor * Fraction(total * math.factorial(power), weights.denominator * repeats)
    terms[()] += weights.b
    return {monomial: value for monomial, value in terms.items() if value}
