"""Standardising as an exact map z = kx − c, so that points on a line stay on a line."""

from collections.abc import Sequence
from decimal import Context, Decimal
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from perceptron_engine.base.numerals import exact
from perceptron_engine.data.dataset import Dataset, Floats
from perceptron_engine.data.decimals import short_places

_DIGITS = 4
"""The digits of k, and the decimal places of c: few enough for a student to copy the results."""
_MOST_LONG_VALUES = 200_000


class Scaling(NamedTuple):
    """One feature's map z = scale × x − shift."""

    scale: Fraction
    shift: Fraction


def standardised(dataset: Dataset) -> Dataset:
    """Each feature with mean 0 and standard deviation 1, to about three decimals."""
    return rescaled(dataset, standard_scalings(dataset))


def standard_scalings(dataset: Dataset) -> list[Scaling]:
    """For each feature, the map that standardises it."""
    return [_standard_scaling(values) for values in dataset.points.T]


def rescaled(dataset: Dataset, scalings: Sequence[Scaling]) -> Dataset:
    """The dataset with one map applied to each feature."""
    points, fractions = np.empty(dataset.points.shape), {}
    with_fractions = {feature for _, feature in dataset.fractions}
    for feature, values in enumerate(dataset.points.T):
        k, c = scalings[feature]
        short = None if feature in with_fractions else _mapped_in_whole_numbers(values, k, c)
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
    return Dataset(points + 0.0, dataset.labels, dataset.feature_names, dataset.class_names, fractions)


def _standard_scaling(values: Floats) -> Scaling:
    least, spread = float(values.min()), float(np.ptp(values))
    if not spread:
        return Scaling(Fraction(1), exact(least))
    shares = (values - least) / spread  # Between 0 and 1, so that tiny spreads do not underflow.
    k = Fraction(Context(prec=_DIGITS).divide(1, Decimal(shares.std()) * Decimal(spread)))
    mean = exact(least) + Fraction(spread) * Fraction(shares.mean())
    return Scaling(k, round(mean * k, _DIGITS))


def _mapped_in_whole_numbers(values: Floats, k: Fraction, c: Fraction) -> Floats | None:
    """kx − c for a whole column, or None if a result has more than the 15 digits that a float keeps."""
    largest = float(np.abs(values).max())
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
