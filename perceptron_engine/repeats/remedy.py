"""What helps a network that is stuck or has diverged, found by trying each usual change."""

from collections.abc import Iterator
from enum import StrEnum
from typing import Any, NamedTuple

import numpy as np

from perceptron_engine.base.progress import Progress, part_of, unwatched
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.data.standardising import standardised
from perceptron_engine.record.recorder import train
from perceptron_engine.rules.network import MAX_UNITS, NetworkLearner
from perceptron_engine.runs.network import centre_and_spread
from perceptron_engine.runs.run import AnyRun, Learner, Stop
from perceptron_engine.runs.settings import Order

from .plan import seed_after

_SHARE_OF_LIMIT = 5
"""A try gets this many times less work than a run may take."""
_USUAL_UNITS = (4, 20)


class Change(StrEnum):
    """By the name of its option."""

    STANDARDISE = "standardise"
    RATE = "eta"
    SEED = "seed"
    ORDER = "order"
    UNITS = "units"


class Remedy(NamedTuple):
    change: Change
    dataset: Dataset
    settings: Learner
    wrong: int
    """The points that it left wrong, after `epochs`."""
    epochs: int

    @property
    def value(self) -> Any:
        """Of the setting that changes. Standardising changes none."""
        return getattr(self.settings, self.change, None)


def needs_remedy(run: AnyRun) -> bool:
    return run.settings.learns_hidden_units and run.stop in (Stop.LIMIT, Stop.DIVERGED)


def _is_far_from_standard(dataset: Dataset) -> bool:
    centre, spread = centre_and_spread(dataset)
    is_far = (np.abs(centre) > 3 * spread) | (spread > 5) | (spread < 0.2)
    return bool(is_far.any()) and not (dataset.provenance.scalings or dataset.picture_side)


def _tries(run: AnyRun, settings: NetworkLearner) -> Iterator[tuple[Change, Dataset, NetworkLearner]]:
    """The smallest and likeliest changes come first."""
    dataset, eta = run.samples.dataset, settings.eta
    drawn = settings.with_drawn_start(dataset.features)
    if _is_far_from_standard(dataset):
        yield Change.STANDARDISE, standardised(dataset), drawn
    changes: list[dict[str, Any]]
    if run.stop is Stop.DIVERGED:
        rates = (NetworkLearner().but(activation=settings.activation).eta, eta / 10, eta / 100)
        changes = [{"eta": rate} for rate in rates if rate < eta]
    else:
        changes = [{"seed": seed_after(settings.seed, step)} for step in (1, 2)]
        changes += [{"eta": eta / 5}, {"eta": eta * 5}]
    if settings.visits_one_point and not settings.order.is_random:
        changes.append({"order": Order.SHUFFLE})
    counts = {count for count in (min(2 * drawn.units, MAX_UNITS), *_USUAL_UNITS) if count > drawn.units}
    for change in [*changes, *({"units": count} for count in sorted(counts))]:
        kind = Change(*change)
        base = drawn if kind in (Change.SEED, Change.UNITS) else settings
        if not base.refusal_of(**change):
            yield kind, dataset, base.but(**change)


def remedy_for(run: AnyRun, progress: Progress = unwatched) -> Remedy | None:
    """The first change that converges, or else the best if it at least halves the points wrong."""
    assert isinstance(run.settings, NetworkLearner)
    tries, found = list(_tries(run, run.settings)), []
    for done, (change, dataset, settings) in enumerate(tries):
        size = len(dataset), dataset.features
        affordable = settings.but(max_epochs=None).epoch_limit(*size) // _SHARE_OF_LIMIT
        brief = settings.but(max_epochs=min(settings.epoch_limit(*size), affordable))
        tried = train(dataset, brief, part_of(progress, done / len(tries), (done + 1) / len(tries)))
        found.append(Remedy(change, dataset, settings, _wrong(tried), tried.epochs))
        if not found[-1].wrong:
            break
    best = min(found, key=lambda remedy: remedy.wrong, default=None)
    return best if best and 2 * best.wrong <= _wrong(run) else None


def _wrong(run: AnyRun) -> int:
    return len(run.model(run.updates).mistakes(run.samples))
