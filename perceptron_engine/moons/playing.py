"""The moments that Play shows: each of the first corrections, and then ever more of them at a time."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from perceptron_engine.data.dataset import Indices

from .experiment import MoonRun

_GATHERING = 6
"""A step adds one correction for every so many made, so that even the longest run takes few steps."""


class Moment(NamedTuple):
    epoch: int
    """How many are complete."""
    further: int = 0
    """The corrections made since."""


def _epoch_ends(runs: Sequence[MoonRun]) -> Indices:
    """The corrections made by the end of each epoch, from 0. Compared runs begin each epoch together."""
    in_each_epoch = np.zeros(max(run.trace.epochs for run in runs), np.int64)
    for run in runs:
        own = in_each_epoch[: run.trace.epochs]
        np.maximum(own, np.diff(run.trace.epoch_updates), out=own)
    return np.append(0, in_each_epoch.cumsum())


def corrections_by(runs: Sequence[MoonRun], moment: Moment) -> int:
    return int(_epoch_ends(runs)[moment.epoch]) + moment.further


def moment_after(runs: Sequence[MoonRun], corrections: int) -> Moment:
    """Just after that correction. Past the last one, it is the end."""
    ends = _epoch_ends(runs)
    epoch = max(0, int(ends.searchsorted(corrections)) - 1)
    return Moment(epoch, corrections - int(ends[epoch]) if corrections <= ends[-1] else 0)


def next_moment(runs: Sequence[MoonRun], moment: Moment) -> Moment:
    made = corrections_by(runs, moment)
    wanted = moment_after(runs, made + max(1, made // _GATHERING))
    return Moment(wanted.epoch) if wanted.epoch > moment.epoch else wanted
