"""When Novikoff's bound applies to a run, and the two inequalities of its proof."""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from perceptron_engine.base.reasons import Reason
from perceptron_engine.data.dataset import Floats
from perceptron_engine.data.samples import as_floats
from perceptron_engine.runs.run import Learner

from .separability import Overlap, Separable, Verdict


class BoundReason(Reason):
    OVERLAP = "The theorem needs separable data. Here no γ above 0 exists, so nothing limits the updates."
    UNDETERMINED = "The theorem needs separable data, and that could not be decided here."
    START = "The proof starts from zero weights, and this run does not."
    RATE = "The proof needs the same rate in every correction, and this run's rate varies."


def why_no_bound(verdict: Verdict, settings: Learner) -> Reason | None:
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
