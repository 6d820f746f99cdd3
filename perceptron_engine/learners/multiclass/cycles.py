"""Finds the first epoch that ends with every unit as it was at the start or after an earlier epoch."""

import numpy as np

from perceptron_engine.data.samples import EPSILON, UNDERFLOW
from perceptron_engine.runs.settings import Order

from .ledger import Ledger

EPOCHS_SEARCHED = 1000


class CycleWatch:
    """Compares weights exactly only where their products with a fixed direction nearly agree."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger, settings = ledger, ledger.settings
        applies = not (settings.order.is_random or settings.rate_varies or settings.passes)
        self.direction = np.sin(np.arange(1.0, ledger.start.whole.size + 1) ** 2)
        self.marks = np.empty((EPOCHS_SEARCHED + 1 if applies else 0, 3))
        """A row for each epoch count: the product, the floats' 1-norm, and the bound on their error."""
        # A listed first epoch differs from the rest, so coming back to the start repeats nothing.
        self._first = int(settings.order is Order.LISTED)
        self._searched = 0
        self._exact: dict[int, tuple[int, ...]] = {}

    def note(self) -> None:
        """The weights at the end of the ledger's last epoch. The float loop fills in its own."""
        ledger = self._ledger
        if ledger.epochs < len(self.marks):
            floats = ledger.weights_after(ledger.updates).floats.ravel()
            size = np.abs(floats).sum()
            self.marks[ledger.epochs] = floats @ self.direction, size, EPSILON * size

    def repeat(self) -> tuple[int, int] | None:
        """The earlier and the later epoch count, if the epochs so far hold a repeat."""
        ledger = self._ledger
        epochs = min(ledger.epochs, len(self.marks) - 1)
        if epochs <= self._searched:
            return None
        self._searched = epochs
        products, sizes, drifts = self.marks[self._first : epochs + 1].T
        error = drifts.max() + (len(self.direction) + 2) * EPSILON * sizes.max() + UNDERFLOW
        ranked = np.argsort(products)
        near = np.diff(products[ranked]) <= 2 * error
        seen: dict[tuple[int, ...], int] = {}
        for epoch in (np.union1d(ranked[:-1][near], ranked[1:][near]) + self._first).tolist():
            if epoch not in self._exact:
                weights = ledger.weights_after(int(ledger.updates_by_epoch[epoch]))
                self._exact[epoch] = tuple(weights.whole.ravel().tolist())
            if (earlier := seen.setdefault(self._exact[epoch], epoch)) < epoch:
                return earlier, epoch
        return None
