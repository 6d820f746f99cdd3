"""Weights as whole numbers, for the log: it shows a few entries of each of many rows, one after another."""

from collections.abc import Sequence
from fractions import Fraction
from typing import overload

import numpy as np

from perceptron_engine.data.decimals import BigIntegers
from perceptron_engine.runs.model import Part

from .ledger import Ledger


class _Entries(Sequence[Fraction]):
    """Makes a fraction only when it is read."""

    def __init__(self, whole: BigIntegers, denominator: int) -> None:
        self._whole, self._denominator = whole, denominator

    def __len__(self) -> int:
        return len(self._whole)

    @overload
    def __getitem__(self, index: int) -> Fraction: ...

    @overload
    def __getitem__(self, index: slice) -> Sequence[Fraction]: ...

    def __getitem__(self, index: int | slice) -> Fraction | Sequence[Fraction]:
        if isinstance(index, slice):
            return _Entries(self._whole[index], self._denominator)
        return Fraction(self._whole[index], self._denominator)


class WholeWeights:
    """For a run in which each update is one correction, at one rate."""

    def __init__(self) -> None:
        self._latest: tuple[int, BigIntegers] | None = None
        """A number of corrections, and w and b after them, times the ledger's denominator."""

    def correction(self, ledger: Ledger, number: int) -> tuple[Part, Fraction]:
        """The weights after this correction, and its point's score before it."""
        settings, decimals, denominator = ledger.settings, ledger.samples.decimals, ledger.denominator
        before, point = self._after(ledger, number - 1), ledger.points[number - 1 : number]
        x = np.append(decimals.rows(point)[0], np.array([decimals.denominator], object))
        score = Fraction(before @ x, denominator * decimals.denominator)
        step = int(settings.eta * settings.step_factor * (denominator // decimals.denominator))
        after = before + x * (step * int(ledger.samples.y[point[0]]))
        if not settings.bias:
            after[-1] = before[-1]
        self._latest = (number, after)
        return Part({"w": _Entries(after[:-1], denominator), "b": Fraction(after[-1], denominator)}), score

    def _after(self, ledger: Ledger, corrections: int) -> BigIntegers:
        if (latest := self._latest) and latest[0] == corrections:
            return latest[1]
        w, b = ledger.weights_after(corrections)
        ratios = (value.as_integer_ratio() for value in (*w, b))
        return np.array([top * (ledger.denominator // bottom) for top, bottom in ratios], object)
