"""What a kernel perceptron learns: α for each training point, and b."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Self, overload

import numpy as np

from perceptron_engine.base.linear import Vector
from perceptron_engine.data.dataset import Floats, Indices
from perceptron_engine.data.samples import BigIntegers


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
