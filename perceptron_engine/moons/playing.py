"""The moments that Play shows: each of the first corrections, and then ever more of them at a time."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .experiment import MoonRun

_GATHERING = 6
"""A step adds one correction for every so many made, so that even the longest run takes few steps."""


class Moment(NamedTuple):
    epoch: int
    """How many are complete."""
    further: int = 0
    """The corrections made since."""


def next_moment(runs: Sequence[MoonRun], moment: Moment) -> Moment:
    """Compared runs begin each epoch together."""
    in_each_epoch = np.zeros(max(run.trace.epochs for run in runs), np.int64)
    for run in runs:
        own = in_each_epoch[: run.trace.epochs]
        np.maximum(own, np.diff(run.trace.epoch_updates), out=own)
    ends = np.append(0, in_each_epoch.cumsum())
    made = int(ends[moment.epoch]) + moment.further
    wanted = made + max(1, made // _GATHERING)
    epoch = int(ends.searchsorted(wanted)) - 1
    return Moment(epoch) if epoch > moment.epoch else Moment(epoch, wanted - int(ends[epoch]))
