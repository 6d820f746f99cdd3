"""Finds the first epoch that ends on weights that score as those at the start or after an earlier epoch."""

from collections.abc import Callable, Hashable
from typing import Any

import numpy as np

from perceptron_engine.data.samples import UNDERFLOW
from perceptron_engine.runs.settings import Order

from .history import History

EPOCHS_SEARCHED = 1000


class CycleSearch:
    """Compares weights exactly only where their marks nearly agree."""

    def __init__(self, history: History[Any]) -> None:
        self._history, self._ledger, settings = history, history.ledger, history.ledger.settings
        applies = not (settings.order.is_random or settings.rate_varies or settings.passes)
        self.marks = np.empty((EPOCHS_SEARCHED + 1 if applies else 0, 2))
        """A `Mark` for each epoch count. A compiled loop fills in its own."""
        # A listed first epoch differs from the rest, so coming back to the start repeats nothing.
        self._first = int(settings.order is Order.LISTED)
        self._searched = 0
        self._fingerprints: dict[int, Hashable] = {}
        self.note()

    def note(self) -> None:
        """The weights at the end of the ledger's last epoch."""
        if self._ledger.epochs < len(self.marks):
            self.marks[self._ledger.epochs] = self._history.mark(self._history.present)

    def repeat(self, report: Callable[[], None]) -> tuple[int, int] | None:
        """The earlier and the later epoch count, if the epochs so far hold a repeat."""
        epochs = min(self._ledger.epochs, len(self.marks) - 1)
        if epochs <= self._searched:
            return None
        searched, self._searched = self._searched, epochs
        values, errors = self.marks[self._first : epochs + 1].T
        ranked = np.argsort(values)
        near = np.diff(values[ranked]) <= 2 * errors.max() + UNDERFLOW
        seen: dict[Hashable, list[int]] = {}
        for epoch in (np.union1d(ranked[:-1][near], ranked[1:][near]) + self._first).tolist():
            if epoch not in self._fingerprints:
                report()
                self._fingerprints[epoch] = self._history.fingerprint(self._after(epoch))
            alike = seen.setdefault(self._fingerprints[epoch], [])
            for earlier in alike if epoch > searched else ():
                if self._history.score_alike(self._after(epoch), self._after(earlier)):
                    return earlier, epoch
            alike.append(epoch)
        return None

    def _after(self, epoch: int) -> Any:
        return self._history.after(int(self._ledger.corrections_by_epoch[epoch]))
