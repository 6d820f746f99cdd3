"""The two kernels, and the α that weights them. Their matrix is only ever worked out a block at a time."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import ClassVar, NamedTuple, Self, overload

import numpy as np

from perceptron_engine.base.linear import Vector
from perceptron_engine.base.numerals import rounded
from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.data.dataset import Floats, Indices
from perceptron_engine.data.samples import EPSILON, UNDERFLOW, BigIntegers, Samples

_LARGEST_POWER = 150
"""Of ten, for a kernel value. With the limits on η and α, no score can then overflow."""
_WIDEST = 1000
"""σ, as a multiple of the points' spread."""
_BLOCK_VALUES = 65_536
_NOISE = 1e-12
"""Floats that differ by less than this share are taken to be equal."""


@dataclass(frozen=True, eq=False)
class KernelWeights:
    """The score is Σ αⱼyⱼK(xⱼ, x) + b, over the points in `support`."""

    count: int
    """Of training points."""
    support: Indices
    """The points whose α is not 0, in order."""
    numerators: BigIntegers
    """αⱼyⱼ for each of those, times `denominator`."""
    denominator: int
    b: Fraction

    @classmethod
    def of_alpha(cls, alpha: Vector, y: Indices, bias: bool) -> Self:
        """From the α of the first points."""
        support = [index for index, value in enumerate(alpha) if value]
        denominator = math.lcm(*(value.denominator for value in alpha))
        whole = np.array([int(alpha[index] * denominator) * int(y[index]) for index in support], object)
        b = Fraction(whole.sum() if bias else 0, denominator)
        return cls(len(y), np.array(support, np.intp), whole, denominator, b)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, KernelWeights)
            and self.b == other.b
            and np.array_equal(self.support, other.support)
            and np.array_equal(self.numerators * other.denominator, other.numerators * self.denominator)
        )

    def __hash__(self) -> int:
        return hash((self.b, self.support.tobytes()))

    def plus(self, other: Self, times: Fraction | int = 1) -> Self:
        denominator = math.lcm(self.denominator, other.denominator * times.denominator)
        added = denominator // (other.denominator * times.denominator) * times.numerator
        points = np.union1d(self.support, other.support)
        whole = np.zeros(len(points), object)
        whole[points.searchsorted(self.support)] = self.numerators * (denominator // self.denominator)
        whole[points.searchsorted(other.support)] += other.numerators * added
        kept = np.flatnonzero(whole)
        return type(self)(self.count, points[kept], whole[kept], denominator, self.b + other.b * times)

    @cached_property
    def signed(self) -> Floats:
        """αⱼyⱼ for the points in `support`, rounded."""
        return np.asarray(self.numerators / self.denominator, np.float64)

    def terms(self, most: int | None = None) -> list[tuple[int, Fraction]]:
        """The first points in `support`, each with its αⱼyⱼ."""
        pairs = zip(self.support[:most].tolist(), self.numerators[:most], strict=True)
        return [(index, Fraction(whole, self.denominator)) for index, whole in pairs]

    def alpha_of(self, index: int) -> Fraction:
        place = self.support.searchsorted(index)
        if place == len(self.support) or self.support[place] != index:
            return Fraction(0)
        return Fraction(abs(self.numerators[place]), self.denominator)

    @property
    def alpha(self) -> list[Fraction]:
        """For every training point."""
        values = [Fraction(0)] * self.count
        for index, signed in self.terms():
            values[index] = abs(signed)
        return values

    @property
    def rounded_alpha(self) -> Floats:
        values = np.zeros(self.count)
        values[self.support] = np.abs(self.signed)
        return values


class LazyAlpha(Sequence[Fraction]):
    """α for every point, made only when it is read: most rows of a long log never need it."""

    def __init__(self, weights: KernelWeights) -> None:
        self._weights = weights

    def __len__(self) -> int:
        return self._weights.count

    def __iter__(self) -> Iterator[Fraction]:
        return iter(self._weights.alpha)

    @overload
    def __getitem__(self, index: int) -> Fraction: ...

    @overload
    def __getitem__(self, index: slice) -> list[Fraction]: ...

    def __getitem__(self, index: int | slice) -> Fraction | list[Fraction]:
        chosen = range(len(self))[index]
        if isinstance(chosen, int):
            return self._weights.alpha_of(chosen)
        return [self._weights.alpha_of(each) for each in chosen]


class KernelValueReason(Reason):
    TOO_LARGE = "On these points the kernel would pass 1e150. Lower the degree, or standardise the points."
    TOO_WIDE = "σ is over 1,000 times the points’ spread, so they all look alike. Choose a smaller σ."


class Targets(NamedTuple):
    """Points to be scored, in the form that a kernel works on."""

    x: Floats
    norms: Floats
    """Squared."""
    sizes: Floats
    """√K(x, x)"""
    tolerances: Floats
    """A rounded K(xⱼ, x) is off by less than this times the size of xⱼ."""

    def part(self, rows: slice | Indices) -> "Targets":
        return Targets(self.x[rows], self.norms[rows], self.sizes[rows], self.tolerances[rows])


class Sums(NamedTuple):
    """Σ αⱼyⱼK(xⱼ, x) for some points, rounded, and the most by which each can be off."""

    values: Floats
    errors: Floats


class Score(NamedTuple):
    """`size` × exp(−`decay`), which keeps its sign where a float would underflow."""

    size: Fraction
    decay: float = 0

    @property
    def sign(self) -> int:
        return (self.size > 0) - (self.size < 0)

    @property
    def value(self) -> Fraction:
        return rounded(float(self.size) * math.exp(-self.decay)) if self.decay else self.size


def _squared_norms(x: Floats) -> Floats:
    return np.asarray(np.einsum("ij,ij->i", x, x))


class Kernel(ABC):
    is_exact: ClassVar[bool]

    def __init__(self, samples: Samples) -> None:
        self.samples = samples

    @abstractmethod
    def targets(self, x: Floats) -> Targets: ...

    @abstractmethod
    def block(self, rows: Indices, targets: Targets) -> Floats:
        """K rounded, with a row for each of these training points."""

    @abstractmethod
    def entry(self, i: int, j: int) -> Fraction:
        """K(xᵢ, xⱼ) of two training points."""

    def faint_signs(self, weights: KernelWeights, x: Floats) -> Indices:
        """The signs of scores that are tiny only because x is far from every point. 0 for any other."""
        return np.zeros(len(x), np.int8)

    @abstractmethod
    def score(self, weights: KernelWeights, samples: Samples, index: int, constant: Fraction) -> Score:
        """Σ αⱼyⱼK(xⱼ, x) + `constant` at one point, with all the care that a close decision needs."""

    @property
    @abstractmethod
    def denominator(self) -> int | None:
        """Every entry is a whole number over this, if there is such a number."""

    @cached_property
    def training(self) -> Targets:
        return self.targets(self.samples.x)

    def log_sizes(self, rows: Indices, index: int) -> Floats:
        """ln |K(xⱼ, x)| of these training points with one other."""
        with np.errstate(divide="ignore"):
            return np.asarray(
                np.log(np.abs(self.block(rows, self.training.part(slice(index, index + 1)))[:, 0]))
            )

    def sums(self, support: Indices, signed: Floats, targets: Targets, roundings: int = 1) -> Sums:
        """Each entry of `signed` has been rounded at most `roundings` times."""
        values, width = np.zeros(len(targets.x)), min(len(targets.x), 4096) or 1
        height = _BLOCK_VALUES // width
        with np.errstate(over="ignore", invalid="ignore"):  # A far test point is then scored in fractions.
            for first in range(0, len(values), width):
                columns = slice(first, first + width)
                part = targets.part(columns)
                for top in range(0, len(support), height):
                    values[columns] += signed[top : top + height] @ self.block(
                        support[top : top + height], part
                    )
            errors = targets.tolerances + (len(support) + roundings) * EPSILON * targets.sizes
            errors *= float(np.abs(signed) @ self.training.sizes[support])
        return Sums(values, errors + UNDERFLOW * (1 + np.abs(signed).sum()))


class Polynomial(Kernel):
    """K(x, z) = (x·z + c)ᵖ"""

    is_exact = True

    def __init__(self, samples: Samples, degree: int, offset: Fraction) -> None:
        super().__init__(samples)
        self.degree, self.offset = degree, offset
        if degree * math.log10(_squared_norms(samples.x).max() + float(offset) + 1) > _LARGEST_POWER:
            raise Refusal(KernelValueReason.TOO_LARGE, "degree")

    def targets(self, x: Floats) -> Targets:
        norms = _squared_norms(x)
        with np.errstate(over="ignore"):  # The floors keep the error bounds above what underflow loses.
            sizes = np.maximum((norms + float(self.offset) + 1e-200) ** (self.degree / 2), 1e-100)
        return Targets(x, norms, sizes, sizes * (self.degree * (x.shape[1] + 8) * EPSILON))

    def block(self, rows: Indices, targets: Targets) -> Floats:
        base = self.samples.x[rows] @ targets.x.T
        base += float(self.offset)
        power = base
        for _ in range(self.degree - 1):
            power = power * base
        return np.asarray(power)

    def entry(self, i: int, j: int) -> Fraction:
        return (self.samples.gram(i, j) + self.offset) ** self.degree

    def score(self, weights: KernelWeights, samples: Samples, index: int, constant: Fraction) -> Score:
        own, (top, bottom) = self.samples.decimals, self.offset.as_integer_ratio()
        x, scale = samples.decimals.rows(np.array([index]))[0], own.denominator * samples.decimals.denominator
        total = 0
        for part in own.blocks(len(weights.support)):
            bases = (own.rows(weights.support[part]) @ x) * bottom + top * scale
            total += (bases**self.degree * weights.numerators[part]).sum()
        value = Fraction(total, weights.denominator * (scale * bottom) ** self.degree) + constant
        if self.samples.dataset.is_rounded and abs(value) < self._noise(weights, samples.x[index]) < math.inf:
            return Score(Fraction(0))
        return Score(value)

    def _noise(self, weights: KernelWeights, x: Floats) -> float:
        """More than irrational deviations leave of a score that is 0 by hand, but within the error bounds."""
        mass = float(np.abs(weights.signed) @ self.training.sizes[weights.support])
        return EPSILON * mass * float(self.targets(x[np.newaxis]).sizes[0])

    @property
    def denominator(self) -> int:
        return int(math.lcm(self.samples.decimals.denominator**2, self.offset.denominator) ** self.degree)


class Gaussian(Kernel):
    """K(x, z) = exp(−‖x − z‖²/2σ²)"""

    is_exact = False

    def __init__(self, samples: Samples, sigma: Fraction) -> None:
        super().__init__(samples)
        self.sigma = float(sigma)
        self._centre = np.median(samples.x[:: len(samples) // 100 + 1], axis=0)
        self._reach = float(
            _squared_norms((samples.x.max(axis=0) - samples.x.min(axis=0))[np.newaxis] / self.sigma)[0]
        )
        """No less than ‖xᵢ − xⱼ‖²/σ² for any two training points."""
        if 0 < self._reach < _WIDEST**-2:
            raise Refusal(KernelValueReason.TOO_WIDE, "sigma")

    def targets(self, x: Floats) -> Targets:
        scaled = x - self._centre
        scaled /= self.sigma
        norms = _squared_norms(scaled)
        tolerances = (
            4 * _NOISE * np.minimum(self._reach + norms, 1) + (3 * (x.shape[1] + 8) * norms + 16) * EPSILON
        )
        return Targets(scaled, norms, np.ones(len(x)), tolerances)

    def block(self, rows: Indices, targets: Targets) -> Floats:
        exponents = self.training.x[rows] @ targets.x.T
        exponents -= self.training.norms[rows, np.newaxis] / 2
        exponents -= targets.norms / 2
        return np.asarray(np.exp(np.clip(exponents, -600, 0, out=exponents), out=exponents))

    def decays(self, rows: Indices, x: Floats) -> Floats:
        """‖xⱼ − x‖²/2σ² for these training points."""
        return _squared_norms((self.samples.x[rows] - x) / self.sigma) / 2

    def log_sizes(self, rows: Indices, index: int) -> Floats:
        return -self.decays(rows, self.samples.x[index])

    def faint_signs(self, weights: KernelWeights, x: Floats) -> Indices:
        """Each term is divided by the nearest point's kernel value."""
        signs, rows = np.zeros(len(x), np.int8), weights.support
        if weights.b:
            return signs
        size = max(1, 200_000 // len(rows))
        for start in range(0, len(x), size):
            targets = self.targets(x[start : start + size])
            exponents = self.training.x[rows] @ targets.x.T - self.training.norms[rows, np.newaxis] / 2
            terms = np.exp(exponents - exponents.max(axis=0))
            doubt = 1e-9 * (1 + targets.norms + self.training.norms[rows].max())
            sums, errors = weights.signed @ terms, doubt * (np.abs(weights.signed) @ terms)
            signs[start : start + size] = np.sign(sums) * (np.abs(sums) > errors)
        return signs

    def entry(self, i: int, j: int) -> Fraction:
        return rounded(math.exp(-self.decays(np.array([i]), self.samples.x[j])[0]))

    def score(self, weights: KernelWeights, samples: Samples, index: int, constant: Fraction) -> Score:
        """Terms at one distance are added first, so that what cancels by hand cancels here."""
        decays = np.append(self.decays(weights.support, samples.x[index]), 0)
        ranked = np.argsort(decays)
        decays, terms = decays[ranked], np.append(weights.signed, float(constant))[ranked]
        starts = np.flatnonzero(np.append(True, decays[1:] > decays[:-1] * (1 + _NOISE)))
        totals = np.add.reduceat(terms, starts)
        remains = np.abs(totals) > 8 * EPSILON * np.add.reduceat(np.abs(terms), starts)
        if not remains.any():
            return Score(Fraction(0))
        decays = decays[starts[remains]]
        return Score(rounded(float(totals[remains] @ np.exp(decays[0] - decays))), float(decays[0]))

    @property
    def denominator(self) -> None:
        return None
