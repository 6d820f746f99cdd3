"""The run of a gradient rule."""

import math
import weakref
from fractions import Fraction
from functools import cached_property, lru_cache, partial
from itertools import pairwise

import numpy as np

from perceptron_engine.base.linear import Weights
from perceptron_engine.base.numerals import MAX_MAGNITUDE, exact, rounded
from perceptron_engine.base.progress import Progress, unwatched
from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.data.dataset import Floats, Indices
from perceptron_engine.data.samples import Samples
from perceptron_engine.runs.curves import evenly
from perceptron_engine.runs.model import LinearModel, Model
from perceptron_engine.runs.rule import GradientRule, Scored
from perceptron_engine.runs.run import Run, Stop
from perceptron_engine.runs.units import exact_scores

from .descent import Descent

_NOISE = 1e-14
"""A weight that adds less than this share to any score is what rounding left of 0."""
_DIVERGED_LOSS = 1000
"""Times the loss at the start."""
_EPOCHS_WATCHED = 6
_SWING = 1.05
"""A loss counts as risen once it is this many times as large."""


class RateReason(Reason):
    DIVERGES_AT_ONCE = "The very first step would pass ±1e50. Choose a smaller rate."


def stable_rate(samples: Samples, rule: GradientRule) -> Fraction | None:
    """A power of ten at which no step overshoots. None if every rate that can be chosen may.

    It is at most 1 over curvature × ‖(x, 1)‖², or over the sum of those in a batch.
    """
    norms = np.einsum("ij,ij->i", samples.x, samples.x) + 1
    size = rule.curvature * (norms.max() if rule.visits_one_point else norms.sum())
    inverse = 10 ** max(0, math.ceil(math.log10(size)))
    return Fraction(1, inverse) if inverse <= exact(MAX_MAGNITUDE) else None


class FloatRun(Run[Weights]):
    """Every visit is an update."""

    is_on_floats = True

    def __init__(self, descent: Descent, stop: Stop, progress: Progress) -> None:
        self._descent, ledger, settings = descent, descent.ledger, descent.ledger.settings
        if not ledger.visit:
            raise Refusal(RateReason.DIVERGES_AT_ONCE, "eta")
        epoch_ends = ledger.visits_by_epoch[: ledger.epochs + 1]
        super().__init__(ledger.samples, settings, stop, None, epoch_ends, epoch_ends)
        self.start = settings.start(self.samples.map)
        # Through a proxy, since a circle of references would keep the points until garbage is collected.
        self._remembered = lru_cache(maxsize=256)(partial(FloatRun._replayed, weakref.proxy(self)))
        if self._has_soared():
            self.stop = Stop.DIVERGED
        elif settings.average:  # Here, so that the window never waits for the sums.
            self._descent.total(self.visits, progress)

    def _has_soared(self) -> bool:
        ceiling = self._loss_after(self.visits) / _DIVERGED_LOSS
        return ceiling > len(self.samples) and ceiling > self._loss_after(0)

    def _loss_after(self, visits: int) -> float:
        weights = self._descent.weights(visits)
        return self._total_loss(self.samples.x @ weights[:-1] + weights[-1])

    def _total_loss(self, scores: Floats) -> float:
        return float(self.rule.losses(scores * self.samples.y).sum())

    @cached_property
    def stable_rate(self) -> Fraction | None:
        return stable_rate(self.samples, self._descent.rule)

    @cached_property
    def _swings(self) -> bool:
        """Whether one of the last epochs raises the loss, or the very last finds it above the start's."""
        losses = [self._loss_after(visits) for visits in self.epoch_visits[-_EPOCHS_WATCHED:].tolist()]
        if any(later > _SWING * earlier for earlier, later in pairwise(losses)):
            return True
        last_epoch = evenly(int(self.epoch_visits[-2]) + 1, self.visits, _EPOCHS_WATCHED)
        return max(map(self._loss_after, last_epoch.tolist())) > _SWING * self._loss_after(0)

    def safer_rate(self) -> Fraction | None:
        rate = self.stable_rate
        if rate is None or rate >= max(self.settings.eta, self.rate_at(self.visits)):
            return None
        return rate if self.stop is Stop.DIVERGED or self._swings else None

    def _tidied(self, weights: Floats) -> Weights:
        sizes = self._descent.sizes
        terms = np.abs(weights) * sizes
        *w, b = map(rounded, np.where((terms < _NOISE * terms.sum()) & (sizes > 0), 0, weights).tolist())
        return Weights(tuple(w), b)

    def _replayed(self, updates: int) -> Weights:
        return self._tidied(self._descent.weights(updates))

    def model(self, updates: int) -> Model:
        weights = self._remembered(updates) if updates else self.start
        return LinearModel(weights, self.settings.tie, self.settings.threshold)

    def scored(self, updates: int, point: int) -> Scored:
        return Scored(self.samples, point, {0: exact_scores(self.weights(updates), self.samples, point)[0]})

    def average(self, visits: int) -> Model:
        if not visits:
            return self.model(0)
        mean = self._tidied(self._descent.total(visits, unwatched) / visits)
        return LinearModel(mean, self.settings.tie, self.settings.threshold)

    def visited(self, visit: int) -> Indices:
        if self.settings.visits_one_point:
            return self._descent.point_of(visit)
        return np.arange(len(self.samples))

    def loss(self, model: Model) -> Fraction:
        return rounded(self._total_loss(model.scores(self.samples)))

    def rounded_loss(self, model: Model, mistakes: Indices) -> float:
        return float(self.loss(model))
