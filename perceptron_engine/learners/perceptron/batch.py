"""The batch rule: each visit tests every point, and adds all the mistakes at once."""

import numpy as np

from perceptron_engine.data.dataset import Indices
from perceptron_engine.data.samples import Samples
from perceptron_engine.runs.voting import Ballots, ballots_in_turn

from .run import PrimalRun
from .trainer import Trainer


class BatchRun(PrimalRun):
    def _updates_in_ledger(self) -> tuple[Indices, Indices]:
        corrections = self.ledger.corrections_by_epoch[: self.ledger.epochs + 1]
        epoch_updates = np.cumsum(np.diff(corrections, prepend=0) > 0).astype(np.int64)
        return np.arange(1, epoch_updates[-1] + 1), epoch_updates

    def corrections(self, updates: int) -> int:
        return int(self.ledger.corrections_by_epoch[updates])

    def visited(self, visit: int) -> Indices:
        return self.ledger.points[self.corrections(visit - 1) : self.corrections(visit)]

    def ballots(self, samples: Samples, first: int, end: int) -> Ballots:
        return ballots_in_turn(self, samples, first, end)

    def mistake_floors(self) -> None:
        return None

    def script_epoch(self, order: str) -> list[str]:
        return [
            "mistakes = [(x, y) for x, y in data if is_mistake(x, y)]",
            "for x, y in mistakes:",
            *(f"    {line}" for line in self._script_correction()),
            'print("epoch", epoch + 1, "w =", *w, "b =", b)',
        ]


class BatchTrainer(Trainer):
    run_type = BatchRun

    def advance(self) -> None:
        self.visit += 1
        self.ledger.record(self.mistakes(), self.visit)
        self.restart_floats(self.ledger.weights_after(self.ledger.corrections))
        self.end_epoch()
