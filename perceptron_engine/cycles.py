"""Finds the first epoch that ends on the same weights as the start or an earlier epoch."""

import numpy as np

from .ledger import Ledger
from .rules import Weights
from .samples import EPSILON, UNDERFLOW
from .settings import Order

EPOCHS_SEARCHED = 1000


class CycleWatch:
    """Projects the weights onto one direction, and compares exactly only where those nearly agree."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        settings, features = ledger.settings, ledger.samples.features
        self._applies = not settings.order.is_random and not settings.rate_varies
        # A listed first epoch differs from the rest, so coming back to the start repeats nothing.
        self._first = int(settings.order is Order.LISTED)
        self._direction = np.sin(np.arange(1.0, features + 2))
        self._marks = [0.0]
        self._error = UNDERFLOW
        self._exact: dict[int, Weights] = {}

    def repeat(self) -> tuple[int, int] | None:
        """The earlier and the later epoch count, if the epochs so far hold a repeat."""
        ledger, known = self._ledger, len(self._marks) - 1
        epochs = min(ledger.epochs, EPOCHS_SEARCHED)
        if not self._applies or epochs <= known:
            return None
        self._extend_marks(known, epochs)
        marks = np.array(self._marks[self._first :])
        ranked = np.argsort(marks)
        near = np.diff(marks[ranked]) <= 2 * self._error
        seen: dict[Weights, int] = {}
        for epoch in (np.union1d(ranked[:-1][near], ranked[1:][near]) + self._first).tolist():
            if epoch not in self._exact:
                self._exact[epoch] = ledger.weights_after(int(ledger.corrections_by_epoch[epoch]))
            earlier = seen.setdefault(self._exact[epoch], epoch)
            if ledger.corrections_by_epoch[earlier] < ledger.corrections_by_epoch[epoch] and (
                ledger.corrections_by_epoch[epoch - 1] < ledger.corrections_by_epoch[epoch]
            ):
                return earlier, epoch
        return None

    def _extend_marks(self, known: int, epochs: int) -> None:
        ledger, samples = self._ledger, self._ledger.samples
        ends = ledger.corrections_by_epoch[known : epochs + 1]
        points = ledger.points[ends[0] : ends[-1]]
        if len(points) * 4 > len(samples):
            moves = (samples.x @ self._direction[:-1]).take(points)
        else:
            moves = samples.x.take(points, axis=0) @ self._direction[:-1]
        steps = ledger.rounded_steps(ends[0], ends[-1])
        moves += self._direction[-1] * ledger.settings.bias
        moves *= steps * samples.y.take(points)
        path = np.cumsum(np.concatenate([self._marks[-1:], moves]))
        self._marks += path[ends[1:] - ends[0]].tolist()
        longest_move = samples.features * samples.largest + ledger.settings.bias
        self._error += EPSILON * (np.abs(path).sum() + (samples.features + 8) * longest_move * steps.sum())
