"""The pocket: the weights with the fewest training mistakes so far, and the earliest on a tie."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import repeat
from typing import Generic, NamedTuple

from perceptron_engine.base.progress import Progress, unwatched

from .curves import evenly
from .model import W
from .run import AnyRun, Run

_WORK = 2_000_000_000
_MOST_UPDATES = 200_000
_MOST_EPOCHS = 20_000


class Best(NamedTuple, Generic[W]):
    update: int
    errors: int
    weights: W


@dataclass(frozen=True, eq=False)
class Pocket(Generic[W]):
    run: Run[W]
    records: list[Best[W]]
    """The start, and each improvement on it."""
    checks_every_update: bool
    """Otherwise the run was too long for that, and only ends of epochs were checked."""

    def after(self, updates: int) -> Best[W]:
        return self.records[bisect_right(self.records, updates, key=lambda best: best.update) - 1]


AnyPocket = Pocket[object]


def _candidates(run: AnyRun, affordable: int) -> Iterable[tuple[int, int]]:
    """The updates to check, each with a number of mistakes that it has at least."""
    if run.updates > affordable:
        epochs = evenly(1, run.epochs, min(affordable, _MOST_EPOCHS))
        return zip(run.epoch_updates[epochs].tolist(), repeat(0))
    return enumerate(run.mistake_floors() or repeat(0, run.updates), 1)


def pocket(run: Run[W], progress: Progress = unwatched) -> Pocket[W]:
    samples, reader = run.samples, run.reader()
    affordable = max(20, min(_MOST_UPDATES, _WORK // (len(samples) * (samples.features + 4))))

    def judged(update: int) -> Best[W]:
        model = reader.model(update)
        return Best(update, len(model.mistakes(samples)), model.weights)

    records = [judged(0)]
    fewest = records[0].errors
    for update, at_least in _candidates(run, affordable):
        if at_least < fewest or not update % 256:
            progress(update / max(1, run.updates))
            if at_least < fewest and (best := judged(update)).errors < fewest:
                records.append(best)
                fewest = best.errors
    return Pocket(run, records, checks_every_update=run.updates <= affordable)
