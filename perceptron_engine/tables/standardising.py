"""Standardising as an exact map z = kx − c, so that points on a line stay on a line."""

import math
from collections.abc import Callable, Sequence
from decimal import Context, Decimal
from fractions import Fraction

import numpy as np

from perceptron_engine.base.numerals import exact
from perceptron_engine.data.dataset import Dataset, Floats
from perceptron_engine.data.decimals import short_places
from perceptron_engine.data.provenance import Scaling

_DIGITS = 4
"""The digits of k, and the decimal places of c: few enough for a student to copy the results."""
_MOST_LONG_VALUES = 200_000


def standardised(dataset: Dataset) -> Dataset:
    """Each feature with mean 0 and standard deviation 1, to about three decimals."""
    return rescaled(dataset, standard_scalings(dataset))


def standard_scalings(dataset: Dataset) -> list[Scaling]:
    """For each feature, the map that standardises it."""
    return [_standard_scaling(values) for values in dataset.points.T]


def rescaled(dataset: Dataset, scalings: Sequence[Scaling]) -> Dataset:
    """The dataset with one map applied to each feature. Its provenance records the maps."""
    return _mapped(dataset, scalings, _mapped_in_whole_numbers, tuple(scalings))


def unscaled(dataset: Dataset, scalings: Sequence[Scaling]) -> Dataset:
    """The points as they were before `rescaled`."""
    return _mapped(dataset, [Scaling(1 / k, -c / k) for k, c in scalings], _short_originals, ())


def _mapped(
    dataset: Dataset,
    scalings: Sequence[Scaling],
    quickly: Callable[[Floats, Fraction, Fraction], Floats | None],
    recorded: tuple[Scaling, ...],
) -> Dataset:
    """`quickly` maps a whole column exactly, or gives None."""
    points, fractions = np.empty(dataset.points.shape), {}
    with_fractions = {feature for _, feature in dataset.fractions}
    for feature, values in enumerate(dataset.points.T):
        k, c = scalings[feature]
        short = None if feature in with_fractions else quickly(np.ascontiguousarray(values), k, c)
        if short is not None:
            points[:, feature] = short
        elif dataset.points.size > _MOST_LONG_VALUES:
            points[:, feature] = values * float(k) - float(c)
        else:
            for index in range(len(dataset)):
                value = dataset.coordinate(index, feature) * k - c
                points[index, feature] = float(value)
                if exact(float(value)) != value:
                    fractions[index, feature] = value
    points += 0.0
    mapped = dataset.with_rows(points, dataset.labels, fractions)
    return mapped.with_provenance(dataset.provenance.but(scalings=recorded))


def _standard_scaling(values: Floats) -> Scaling:
    least, spread = float(values.min()), float(np.ptp(values))
    if not spread:
        return Scaling(Fraction(1), exact(least))
    shares = (values - least) / spread  # Between 0 and 1, so that tiny spreads do not underflow.
    k = Fraction(Context(prec=_DIGITS).divide(1, Decimal(shares.std()) * Decimal(spread)))
    mean = exact(least) + Fraction(spread) * Fraction(shares.mean())
    return Scaling(k, round(mean * k, _DIGITS))


def _short_originals(values: Floats, k: Fraction, c: Fraction) -> Floats | None:
    """An inverse map for a whole column, or None unless its results are short decimals."""
    near = values * float(k) - float(c)
    places = 10 - math.ceil(math.log10(np.abs(near).max(initial=1)))
    originals = np.round(near, max(places, 0))
    again = _mapped_in_whole_numbers(originals, 1 / k, -c / k)
    return originals if again is not None and np.array_equal(again, values) else None


def _mapped_in_whole_numbers(values: Floats, k: Fraction, c: Fraction) -> Floats | None:
    """kx − c for a whole column, or None if a result has more than the 15 digits that a float keeps."""
    largest = float(np.abs(values).max(initial=0))
    places = short_places(values, largest)
    if places is None:
        return None
    for total in range(places, 23):
        factor, shift = k * 10 ** (total - places), c * 10**total
        if factor.denominator == shift.denominator == 1:
            if (exact(largest) * 10**places + 1) * factor + abs(shift) >= 10**15:
                return None
            return np.asarray((np.rint(values * 10.0**places) * int(factor) - int(shift)) / 10.0**total)
    return None
