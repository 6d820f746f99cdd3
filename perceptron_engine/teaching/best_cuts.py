"""Two straight cuts through points in a plane, after which one more line tells the classes apart best."""

import math
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from perceptron_engine.base.numerals import exact
from perceptron_engine.data.dataset import Floats, Indices, Mask

_WAYS = ((1, 0), (0, 1), (1, 1), (1, -1), (2, 1), (1, 2), (2, -1), (1, -2))
"""The simplest first."""
_MOST_OF_A_WAY = 16


class Cut(NamedTuple):
    w: tuple[Fraction, Fraction]
    threshold: Fraction
    beyond: Mask
    """For each point."""


def _round_between(low: float, high: float) -> Fraction:
    """A short decimal near the middle."""
    return exact(round((low + high) / 2, -math.floor(math.log10((high - low) / 5))))


def _cuts(points: Floats) -> list[Cut]:
    """An axis that is far longer than the other is scaled by a power of ten."""
    across, up = (float(spread) or 1.0 for spread in np.ptp(points, axis=0))
    scale, cuts = Fraction(10) ** round(math.log10(across) - math.log10(up)), []
    for first, second in _WAYS if points[:, 1].any() else _WAYS[:1]:
        w = (Fraction(first), second * scale if first else Fraction(second))
        scores = points @ np.array(w, float)
        values = np.unique(scores)
        gaps = np.flatnonzero(np.diff(values) > 1e-9 * np.abs(values).max())
        for gap in gaps[len(gaps) // _MOST_OF_A_WAY // 2 :: len(gaps) // _MOST_OF_A_WAY + 1].tolist():
            threshold = _round_between(*values[gap : gap + 2].tolist())
            cuts.append(Cut(w, threshold, scores > float(threshold)))
    return cuts


def _most_right(cuts: list[Cut], classes: Indices) -> Floats:
    """For each pair of cuts, if each of the four corners takes one class."""
    beyond = np.array([cut.beyond for cut in cuts], np.float32)
    sides = [np.stack([1 - beyond, beyond])[:, :, classes == number] for number in np.unique(classes)]
    # By class, side of the first cut, side of the second cut, first cut and second cut.
    counts = np.array([each[:, None] @ each[None].swapaxes(2, 3) for each in sides])
    best, said = counts.max(axis=0), counts.argmax(axis=0)
    # No line gives the corners their classes crosswise, so the cheapest corner then gives way.
    is_crosswise = (said[0, 0] == said[1, 1]) & (said[0, 1] == said[1, 0]) & (said[0, 0] != said[0, 1])
    loss = (best - counts.min(axis=0)).min(axis=(0, 1))
    return np.asarray(best.sum(axis=(0, 1)) - is_crosswise * loss, float)


def best_cuts(points: Floats, classes: Indices) -> tuple[Cut, Cut] | None:
    """None if there is nothing to tell apart."""
    cuts = _cuts(points) if len(np.unique(classes)) > 1 else []
    if len(cuts) < 2:
        return None
    right = _most_right(cuts, classes)
    right[np.triu_indices(len(cuts))] = -1  # Each pair once, so that the simplest comes first.
    second, first = np.unravel_index(right.argmax(), right.shape)
    return cuts[first], cuts[second]
