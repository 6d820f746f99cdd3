"""The exact weights after any correction, rebuilt from the ledger and the nearest checkpoint."""

import math
from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Hashable
from fractions import Fraction
from typing import Generic, NamedTuple, Protocol, Self, TypeVar

import numpy as np

from perceptron_engine.base.linear import Weights
from perceptron_engine.data.dataset import Floats, Indices
from perceptron_engine.data.samples import EPSILON, UNDERFLOW
from perceptron_engine.runs.alpha import require_alpha_fits
from perceptron_engine.runs.kernels import Kernel, KernelWeights, Sums
from perceptron_engine.runs.rule import NO_UNIT, Scored
from perceptron_engine.runs.settings import Settings
from perceptron_engine.runs.units import ONE_UNIT, Units, classes_of, summed

from .ledger import Ledger, Term, tally


class Summable(Protocol):
    def plus(self, other: Self, times: Fraction | int = 1) -> Self: ...


S = TypeVar("S", bound=Summable)

_LINE_SPACING, _CLASSES_SPACING, _FRACTIONS_SPACING = 32_768, 4096, 16
"""The corrections between checkpoints."""
_LONG_DECIMALS_FACTOR = 4
"""Of the spacing. A stretch finds the digits of each point once, however often it was corrected."""
_KERNEL_SPACING_VALUES = 2_000_000
"""Points × corrections between a kernel's first checkpoints."""
_KERNEL_CHECKPOINT_VALUES = 4_000_000
"""Points × checkpoints: under 250 MB."""
_SMALL_BLOCK = 50_000
"""Kernel values that are quicker to work out than to look up."""


class Mark(NamedTuple):
    """One number made from all the weights, and the bound on its error. Equal weights have equal marks."""

    value: float
    error: float


class History(ABC, Generic[S]):
    """Look-ups start from the last one, so each thread takes a copy. Copies share their checkpoints."""

    direction: Floats
    """What a mark is the product with."""

    def __init__(self, ledger: Ledger, start: S, spacing: int) -> None:
        self.ledger, self.samples, self._spacing = ledger, ledger.samples, spacing
        self.start: S = start
        self._checkpoints: list[tuple[int, S]] = [(0, start)]
        self._latest: tuple[int, S] = (0, start)
        self._earlier: tuple[int, S] = (0, start)
        self._delays: dict[int, S] = {}
        """`_delay` at multiples of the spacing, as far as it has been asked for."""
        self._latest_delay: tuple[int, S] | None = None

    @abstractmethod
    def _sum(self, points: Indices, term: Term) -> S:
        """The weights that these gains add."""

    @abstractmethod
    def scored(self, weights: S, point: int) -> Scored: ...

    @abstractmethod
    def rounded_scores(self, weights: S, points: Indices) -> tuple[Floats, Floats | float]:
        """These points × units, and the most by which each can be off."""

    @abstractmethod
    def mark(self, weights: S) -> Mark: ...

    @abstractmethod
    def fingerprint(self, weights: S) -> Hashable:
        """Weights that score alike have the same one."""

    def score_alike(self, one: S, other: S) -> bool:
        """Whether weights with the same fingerprint give the same scores everywhere."""
        return True

    @property
    def spacing(self) -> int:
        return _FRACTIONS_SPACING if self.ledger.gains.dtype == object else self._spacing

    @property
    def next_checkpoint(self) -> int:
        return self._checkpoints[-1][0] + self.spacing

    @property
    def present(self) -> S:
        return self.after(self.ledger.corrections)

    def note(self, weights: S) -> None:
        """Spares the next look-up its sum, when the present weights are at hand."""
        self._latest = (self.ledger.corrections, weights)

    def keep_checkpoint(self) -> None:
        """Call often enough, and no look-up ever sums more than a short stretch."""
        if self.ledger.corrections >= self.next_checkpoint:
            self._checkpoints.append((self.ledger.corrections, self.present))

    def after(self, corrections: int) -> S:
        latest = self._latest
        if latest[0] == corrections:
            return latest[1]
        place = bisect_right(self._checkpoints, corrections, key=lambda each: each[0])
        near = [latest, self._earlier, *self._checkpoints[place - 1 : place + 1]]
        known, weights = min(near, key=lambda each: abs(corrections - each[0]))
        if known < corrections:
            weights = weights.plus(self._change(known, corrections))
        elif known > corrections:
            weights = weights.plus(self._change(corrections, known), -1)
        self._earlier, self._latest = latest, (corrections, weights)
        return weights

    def mean(self, visits: int, corrections: int) -> S:
        """Of the weights after each of the first `visits`, which hold this many corrections.

        A correction at visit v is missing from v − 1 of them, so their mean is w − Σ (v − 1)Δw / visits.
        """
        if not corrections:
            return self.start
        return self.after(corrections).plus(self._delay(corrections), Fraction(-1, visits))

    def _change(self, first: int, end: int, times: Indices | None = None) -> S:
        """ΣΔw over these corrections, each taken once or else `times` times."""
        points = self.ledger.points[first:end]
        total, *more = (self._sum(points, term) for term in self.ledger.terms(first, end, times))
        return total.plus(more[0]) if more else total

    def _delay(self, corrections: int) -> S:
        """Σ (v − 1)Δw over the first `corrections`."""
        last = (corrections - 1) // self.spacing * self.spacing
        for first in range(0, last, self.spacing):
            if (end := first + self.spacing) not in self._delays:
                self._delays[end] = self._delayed(self._delays.get(first), first, end)
        known, delay = last, self._delays.get(last)
        if (latest := self._latest_delay) and last <= latest[0] <= corrections:
            known, delay = latest
        if delay is None or known < corrections:
            delay = self._delayed(delay, known, corrections)
        self._latest_delay = (corrections, delay)
        return delay

    def _delayed(self, earlier: S | None, first: int, end: int) -> S:
        """Visits are counted from the first of these corrections, so that floats hold the multipliers."""
        visits = self.ledger.visits[first:end]
        origin = int(visits[0])
        delay = self._change(first, end, visits - origin).plus(self._change(first, end), origin - 1)
        return delay if earlier is None else earlier.plus(delay)


def settings_denominator(settings: Settings, starts: list[Weights]) -> int:
    """The common denominator of the rates, the threshold and the start."""
    numbers = {settings.eta, settings.rate_slope, settings.threshold}
    return math.lcm(*{value.denominator for row in (numbers, *((*w, b) for w, b in starts)) for value in row})


class UnitHistory(History[Units]):
    """For one w and one b, or those of each class."""

    def __init__(self, ledger: Ledger) -> None:
        samples, settings = ledger.samples, ledger.settings
        self.classes = classes_of(samples.dataset) if settings.takes_several_classes else ONE_UNIT
        starts = settings.start_units(samples)
        rows = [(*w, b) for w, b in starts]
        self.denominator = denominator = settings_denominator(settings, starts) * samples.decimals.denominator
        """While the gains are whole multiples of the step, every weight and θ is a whole number over this."""
        whole = [[value.numerator * (denominator // value.denominator) for value in row] for row in rows]
        start = Units(np.array(whole, object), denominator, self.classes)
        spacing = _LINE_SPACING if ledger.units == 1 else _CLASSES_SPACING
        if samples.decimals.sums_find_digits:
            spacing *= _LONG_DECIMALS_FACTOR
        super().__init__(ledger, start, spacing)
        self.direction = np.sin(np.arange(1.0, start.whole.size + 1) ** 2)

    def _sum(self, points: Indices, term: Term) -> Units:
        whole = summed(self.samples, points, term.whole)
        if term.scale.numerator != 1:
            whole *= term.scale.numerator
        if not self.ledger.settings.bias:
            whole[:, -1] = 0
        return Units(whole, term.scale.denominator * self.samples.decimals.denominator, self.classes)

    def scored(self, weights: Units, point: int) -> Scored:
        scores = weights.exact_scores(self.samples, point)
        own = NO_UNIT if self.classes is ONE_UNIT else int(self.samples.dataset.classes[point])
        return Scored(self.samples, point, {unit: scores[unit] for unit in self.classes.order}, own)

    def rounded_scores(self, weights: Units, points: Indices) -> tuple[Floats, float]:
        return weights.rounded_scores(self.samples.x[points]), weights.score_error(self.samples)

    def mark(self, weights: Units) -> Mark:
        floats = weights.floats.ravel()
        return Mark(float(floats @ self.direction), (len(floats) + 3) * EPSILON * np.abs(floats).sum())

    def fingerprint(self, weights: Units) -> Hashable:
        whole = [weights.denominator, *weights.whole.ravel().tolist()]
        common = math.gcd(*whole)
        return tuple(value // common for value in whole)

    def rounded_path(self, first: int, end: int, start: Floats | None = None) -> tuple[Floats, float]:
        """A single unit's w and b after `first` to `end` corrections, and a bound on each ‖row − exact‖₁.

        `start` is the first row, if that is at hand. Its own error is then for the caller to add.
        """
        points, gains = self.ledger.points[first:end], self.ledger.rounded_gains(first, end)
        moves = np.empty((len(points) + 1, self.samples.features + 1))
        moves[0] = self.after(first).floats[0] if start is None else start
        moves[1:, :-1] = self.samples.x.take(points, axis=0) * gains
        moves[1:, -1:] = gains if self.ledger.settings.bias else 0
        path = np.cumsum(moves, axis=0)
        return path, EPSILON * float(np.abs(path).sum() + 5 * np.abs(moves).sum())


class KernelHistory(History[KernelWeights]):
    """For α and b. Its checkpoints also keep every training point's rounded sum."""

    def __init__(self, ledger: Ledger, kernel: Kernel) -> None:
        self.kernel, samples, settings = kernel, ledger.samples, ledger.settings
        require_alpha_fits(settings.alpha0, len(samples))
        start = KernelWeights.of_alpha(settings.alpha0, samples.y, settings.bias)
        super().__init__(ledger, start, min(8192, max(4, _KERNEL_SPACING_VALUES // len(samples))))
        self.direction = np.sin(np.arange(1.0, len(samples) + 1)) / kernel.training.sizes
        self._sums = {0: self._all_sums(start)}
        self._latest_sums: tuple[int, Sums] = (0, self._sums[0])

    def _all_sums(self, weights: KernelWeights) -> Sums:
        return self.kernel.sums(weights.support, weights.signed, self.kernel.training)

    def _sum(self, points: Indices, term: Term) -> KernelWeights:
        totals = tally(points, term.whole[:, 0], len(self.samples))
        support = np.flatnonzero(totals)
        whole = totals[support].astype(object) * term.scale.numerator
        b = Fraction(whole.sum() if self.ledger.settings.bias else 0, term.scale.denominator)
        return KernelWeights(len(self.samples), support, whole, term.scale.denominator, b)

    def keep_checkpoint(self, sums: Sums | None = None) -> None:
        """The spacing doubles whenever the checkpoints fill their memory."""
        if self.ledger.corrections < self.next_checkpoint:
            return
        super().keep_checkpoint()
        self._sums[self.ledger.corrections] = sums or self._all_sums(self.present)
        if len(self._checkpoints) > max(4, min(4096, _KERNEL_CHECKPOINT_VALUES // len(self.samples))):
            self._checkpoints, self._spacing = self._checkpoints[::2], 2 * self._spacing
            self._sums = {known: self._sums[known] for known, _ in self._checkpoints}

    def scored(self, weights: KernelWeights, point: int) -> Scored:
        score = excess = self.kernel.score(weights, self.samples, point, weights.b)
        if edge := int(self.samples.y[point]) * self.ledger.settings.threshold:
            excess = self.kernel.score(weights, self.samples, point, weights.b - edge)
        return Scored(self.samples, point, {0: score.value}, side=excess.sign)

    def rounded_scores(self, weights: KernelWeights, points: Indices) -> tuple[Floats, Floats]:
        values, errors = self.kernel.sums(weights.support, weights.signed, self.kernel.training.part(points))
        errors += 4 * EPSILON * abs(float(weights.b))
        return (values + float(weights.b))[:, np.newaxis], errors[:, np.newaxis]

    def mark(self, weights: KernelWeights) -> Mark:
        values, errors = self._all_sums(weights)
        errors += len(values) * EPSILON * np.abs(values)
        return Mark(float(values @ self.direction), float(errors @ np.abs(self.direction)) + UNDERFLOW)

    def fingerprint(self, weights: KernelWeights) -> Hashable:
        """b and two points' scores, which tell most weights apart."""
        points = (0, int(self.ledger.points[0]) if self.ledger.corrections else 0)
        return weights.b, *(self.kernel.score(weights, self.samples, each, Fraction(0)) for each in points)

    def score_alike(self, one: KernelWeights, other: KernelWeights) -> bool:
        """A sum of kernels that is 0 at each of its own points is 0 everywhere."""
        change = one.plus(other, -1)
        scores = (self.kernel.score(change, self.samples, i, Fraction(0)) for i in change.support.tolist())
        return not any(score.sign for score in scores)

    def sums(self, corrections: int, support: int) -> Sums | None:
        """On the training points. None where a sum over the `support` points is as quick."""
        if support * len(self.samples) <= _SMALL_BLOCK:
            return None
        near = [
            each for each in (self._latest_sums, *self._sums.items()) if each[0] <= self.ledger.corrections
        ]
        known, sums = min(near, key=lambda each: abs(each[0] - corrections))
        if known != corrections:
            first, end = sorted((known, corrections))
            gains = self.ledger.rounded_gains(first, end)[:, 0]
            steps = np.bincount(self.ledger.points[first:end], gains, len(self.samples))
            changed = np.flatnonzero(steps)
            signed = steps[changed] * np.sign(corrections - known)
            change = self.kernel.sums(changed, signed, self.kernel.training, end - first + 4)
            values = sums.values + change.values
            sums = Sums(values, sums.errors + change.errors + EPSILON * np.abs(values))
        self._latest_sums = (corrections, sums)
        return sums
