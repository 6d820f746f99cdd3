"""The exact sum of the weights after every visit, from which their average follows.

A correction at visit v is in the weights after visits v to T, so it enters the sum T − v + 1 times.
"""

from fractions import Fraction
from typing import NamedTuple

import numpy as np

from perceptron_engine.data.dataset import Floats, Indices
from perceptron_engine.data.decimals import EXACT_IN_FLOAT
from perceptron_engine.rules import Weights

from .ledger import CHECKPOINT_SPACING, Ledger

_DIGIT = 2**40


class _Sum(NamedTuple):
    """Over `visits`, of the weights that the first `corrections` make."""

    corrections: int
    visits: int
    weights: Weights
    total: Weights


class VisitSums:
    """Each look-up starts from the last one or from a checkpoint. Copies share their checkpoints."""

    def __init__(self, start: Weights) -> None:
        self._latest = _Sum(0, 0, start, Weights((Fraction(0),) * len(start.w), Fraction(0)))
        self._checkpoints = {0: self._latest}

    def after(self, ledger: Ledger, corrections: int, visits: int) -> Weights:
        wanted = corrections // CHECKPOINT_SPACING
        for number in range(len(self._checkpoints), wanted + 1):
            end = number * CHECKPOINT_SPACING
            earlier = self._checkpoints[number - 1]
            self._checkpoints[number] = _moved(ledger, earlier, end, int(ledger.visits[end - 1]))
        known = min(self._checkpoints[wanted], self._latest, key=lambda s: abs(corrections - s.corrections))
        self._latest = found = _moved(ledger, known, corrections, visits)
        return found.total


def _moved(ledger: Ledger, known: _Sum, corrections: int, visits: int) -> _Sum:
    settings, more = ledger.settings, visits - known.visits
    w = tuple(total + more * value for total, value in zip(known.total.w, known.weights.w, strict=True))
    total = Weights(w, known.total.b + more * known.weights.b)
    if corrections == known.corrections:
        return _Sum(corrections, visits, known.weights, total)
    first, end = sorted((known.corrections, corrections))
    points, lives = ledger.points[first:end], visits + 1 - ledger.visits[first:end]
    factor = settings.step_factor * (1 if corrections > known.corrections else -1)
    multipliers = ledger.multipliers[first:end] if settings.chooses_its_rate else np.ones(end - first)
    total = _plus_products(ledger, total, factor * settings.eta, points, lives, multipliers)
    if settings.rate_varies:
        stages = ledger.rate_stages(first, end)
        total = _plus_products(ledger, total, factor * settings.rate_slope, points, lives, stages)
    return _Sum(corrections, visits, ledger.weights_after(corrections), total)


def _plus_products(
    ledger: Ledger, total: Weights, scale: Fraction, points: Indices, lives: Indices, multipliers: Floats
) -> Weights:
    """Adds `scale` × Σ life × multiplier × yx. Products too long for a float go in a digit at a time."""
    products = lives * multipliers
    if np.abs(products).max() < EXACT_IN_FLOAT:
        return ledger.plus(total, scale, points, products)
    whole = lives.astype(object) * multipliers.astype(np.int64).astype(object)
    signs, rest = np.sign(products), np.abs(whole)
    while rest.any():
        total = ledger.plus(total, scale, points, signs * (rest % _DIGIT).astype(np.float64))
        rest, scale = rest // _DIGIT, scale * _DIGIT
    return total
