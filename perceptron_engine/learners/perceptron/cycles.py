"""Finds the first epoch that ends on the same weights as the start or an earlier epoch."""

import numpy as np

from perceptron_engine.data.dataset import Floats
from perceptron_engine.data.samples import EPSILON, UNDERFLOW
from perceptron_engine.rules import Weights
from perceptron_engine.runs.settings import Order

from .ledger import Ledger

EPOCHS_SEARCHED = 1000


class CycleWatch:
    """Compares weights exactly only where their floats nearly agree."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        settings, features = ledger.settings, ledger.samples.features
        applies = not settings.order.is_random and not settings.rate_varies and not settings.passes
        self.epoch_ends = np.empty((EPOCHS_SEARCHED + 1 if applies else 0, features + 2))
        """A row for each epoch count: the float weights, then the bound on their error."""
        # A listed first epoch differs from the rest, so coming back to the start repeats nothing.
        self._first = int(settings.order is Order.LISTED)
        self._direction = np.sin(np.arange(1.0, features + 2))
        self._searched = 0
        self._exact: dict[int, Weights] = {}

    def note(self, floats: Floats, drift: float) -> None:
        """The weights at the end of the ledger's last epoch. The float loop fills in its own."""
        if self._ledger.epochs < len(self.epoch_ends):
            self.epoch_ends[self._ledger.epochs] = np.append(floats, drift)

    def repeat(self) -> tuple[int, int] | None:
        """The earlier and the later epoch count, if the epochs so far hold a repeat."""
        ledger = self._ledger
        epochs = min(ledger.epochs, len(self.epoch_ends) - 1)
        if epochs <= self._searched:
            return None
        self._searched, rows = epochs, self.epoch_ends[self._first : epochs + 1]
        marks = rows[:, :-1] @ self._direction
        error = rows[:, -1].max() + rows.shape[1] * EPSILON * np.abs(rows).sum(axis=1).max() + UNDERFLOW
        ranked = np.argsort(marks)
        near = np.diff(marks[ranked]) <= 2 * error
        seen: dict[Weights, int] = {}
        for epoch in (np.union1d(ranked[:-1][near], ranked[1:][near]) + self._first).tolist():
            if epoch not in self._exact:
                self._exact[epoch] = ledger.weights_after(int(ledger.corrections_by_epoch[epoch]))
            if (earlier := seen.setdefault(self._exact[epoch], epoch)) < epoch:
                return earlier, epoch
        return None
