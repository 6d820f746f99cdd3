"""Wolfe's method on floats, for many features. What it finds is only a candidate, to be checked exactly."""

import numpy as np

from perceptron_engine.base.progress import Progress
from perceptron_engine.data.dataset import Floats
from perceptron_engine.data.samples import Samples

from .wolfe import nearest_mix

_WORK = 1.5e10
"""The most multiplications to spend, which take a few seconds."""


def approximate_nearest(
    samples: Samples, bias: bool, rescale: bool, progress: Progress
) -> tuple[list[int], Floats]:
    """The corners of the nearest mix, and the weights (b last) of the separator that it suggests.

    Rescaling the columns helps where their sizes differ greatly, at the cost of a poorer margin.
    """
    x, y = samples.x, samples.y
    centre = x.mean(axis=0) if rescale and bias else np.zeros(samples.features)
    spread = (
        np.maximum(x.max(axis=0) - centre, centre - x.min(axis=0)) if rescale else np.ones(samples.features)
    )
    spread[spread < 1e-100] = 1
    spent, last_norm, separator = 0.0, np.inf, np.zeros(samples.features + 1)

    def corners(keys: list[int]) -> Floats:
        return np.asarray(
            np.column_stack([(x[keys] - centre) / spread, np.full(len(keys), bias)]) * y[keys, None]
        )

    def affine_nearest(keys: list[int]) -> list[float]:
        nonlocal spent
        spent += 4 * samples.features * len(keys) ** 2 + 1e6
        progress(min(1, spent / _WORK))
        base, *others = points = corners(keys)
        steps = np.linalg.lstsq((points[1:] - base).T, -base)[0].tolist() if others else []
        return [1 - sum(steps), *steps]

    def improver(mix: dict[int, float]) -> int | None:
        nonlocal spent, last_norm
        points = corners(list(mix))
        nearest = np.array(list(mix.values())) @ points
        norm = nearest @ nearest
        if norm < 1e-28 * (points[0] @ points[0]) or norm >= last_norm or spent > _WORK:
            return None
        # The mix loses digits as it nears the origin; solving for equal margins does not.
        direction = np.linalg.lstsq(points, np.ones(len(points)))[0]
        separator[:-1] = direction[:-1] / spread
        separator[-1] = direction[-1] - separator[:-1] @ centre
        margins = (x @ separator[:-1] + separator[-1]) * y
        spent, last_norm = spent + x.size, norm
        lowest = int(margins.argmin())
        return lowest if margins[lowest] < 1 - 1e-9 and lowest not in mix else None

    return list(nearest_mix(0, improver, affine_nearest)), separator
