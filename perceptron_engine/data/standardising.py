"""Standardising as a map z = kx − c, exact wherever the deviation is rational. See docs/exactness.md."""

import math
from collections.abc import Callable, Sequence
from decimal import Context
from fractions import Fraction

import numpy as np

from perceptron_engine.base.numerals import exact

from .dataset import Dataset, Floats, Scaling
from .samples import EPSILON, short_places

_MOST_IN_FRACTIONS = 20_000
"""Values of a table. In a larger one, results that are not short decimals are floats."""
_ROOT = Context(prec=20)

ShortColumn = Callable[[Dataset, int, Floats, Scaling], Floats | None]
"""Maps a whole column exactly, or gives None if the results are not short decimals."""


def standardised(dataset: Dataset) -> Dataset:
    """Each feature with mean 0 and standard deviation 1."""
    return rescaled(dataset, standard_scalings(dataset))


def standard_scalings(dataset: Dataset) -> list[Scaling]:
    """For each feature, the map that standardises it."""
    return [_standard_scaling(dataset, feature) for feature in range(dataset.features)]


def rescaled(dataset: Dataset, scalings: Sequence[Scaling]) -> Dataset:
    """The dataset with one map applied to each feature. Its provenance records the maps."""
    mapped, is_exact = _mapped(dataset, scalings, _short_results)
    if not is_exact:
        scalings = [scaling._replace(is_exact=False) for scaling in scalings]
    return mapped.with_provenance(dataset.provenance.but(scalings=tuple(scalings)))


def unscaled(dataset: Dataset, scalings: Sequence[Scaling]) -> Dataset:
    """The points as they were before `rescaled`."""
    inverses = [Scaling(1 / each.scale, -each.shift / each.scale) for each in scalings]
    mapped, _ = _mapped(dataset, inverses, _short_originals)
    return mapped.with_provenance(dataset.provenance.but(scalings=()))


def _column(dataset: Dataset, feature: int) -> Floats:
    return dataset.rows.columns([feature]).ravel()


def _standard_scaling(dataset: Dataset, feature: int) -> Scaling:
    mean, variance, is_exact = _exact_moments(dataset, feature) or _rounded_moments(dataset, feature)
    if not variance:
        return Scaling(Fraction(1), mean)
    deviation = Fraction(math.isqrt(variance.numerator), math.isqrt(variance.denominator))
    if is_exact and deviation**2 == variance:
        return Scaling(1 / deviation, mean / deviation)
    # With the mean's denominator as a factor of k, c is a decimal, and a point at the mean gives exactly 0.
    factor = mean.denominator if is_exact else 1
    scale = factor * Fraction(_ROOT.sqrt(_ROOT.divide(variance.denominator, variance.numerator * factor**2)))
    return Scaling(scale, mean * scale, is_exact=False)


def _exact_moments(dataset: Dataset, feature: int) -> tuple[Fraction, Fraction, bool] | None:
    """The mean and the variance. None for long numbers in a large table."""
    values, count = _column(dataset, feature), len(dataset)
    places = _places(dataset, feature, values)
    if places is not None and count * (np.ptp(values) * 10.0**places) ** 2 < 2.0**62:
        whole, denominator = np.rint(values * 10.0**places).astype(np.int64), 10**places
    elif dataset.rows.size <= _MOST_IN_FRACTIONS:
        column = [dataset.coordinate(index, feature) for index in range(count)]
        denominator = math.lcm(*{value.denominator for value in column})
        whole = np.array([value.numerator * denominator // value.denominator for value in column], object)
    else:
        return None
    first, offsets = int(whole[0]), whole - whole[0]
    total, squares = int(offsets.sum()), int(offsets @ offsets)
    mean = Fraction(first * count + total, count * denominator)
    return mean, Fraction(count * squares - total**2, (count * denominator) ** 2), True


def _rounded_moments(dataset: Dataset, feature: int) -> tuple[Fraction, Fraction, bool]:
    values = _column(dataset, feature)
    least, spread = float(values.min()), float(np.ptp(values))
    shares = (values - least) / (spread or 1)  # Between 0 and 1, so that tiny spreads do not underflow.
    mean = exact(least + spread * float(shares.mean()))
    return mean, exact(spread) ** 2 * exact(float(shares.var())), False


def _places(dataset: Dataset, feature: int, values: Floats) -> int | None:
    """The decimal places of a column, if all its numbers are decimals of at most 15 digits."""
    if any(column == feature for _, column in dataset.fractions):
        return None
    return short_places(values, float(np.abs(values).max(initial=0)))


def _mapped(dataset: Dataset, scalings: Sequence[Scaling], short: ShortColumn) -> tuple[Dataset, bool]:
    """Also tells whether nothing was rounded."""
    points, fractions = np.empty(dataset.rows.shape), {}
    is_exact = True
    for feature, scaling in enumerate(scalings):
        values = _column(dataset, feature)
        if dataset.rows.size <= _MOST_IN_FRACTIONS:
            for index in range(len(dataset)):
                value = dataset.coordinate(index, feature) * scaling.scale - scaling.shift
                points[index, feature] = nearest = float(value)
                if exact(nearest) != value:
                    fractions[index, feature] = value
        elif (results := short(dataset, feature, values, scaling)) is not None:
            points[:, feature] = results
        else:
            points[:, feature], is_exact = _rounded_results(values, scaling), False
    points += 0.0
    return dataset.with_rows(points, dataset.labels, fractions), is_exact


def _rounded_results(values: Floats, scaling: Scaling) -> Floats:
    return (values - float(scaling.shift / scaling.scale)) * float(scaling.scale)


def _short_results(dataset: Dataset, feature: int, values: Floats, scaling: Scaling) -> Floats | None:
    if not scaling.is_exact or (places := _places(dataset, feature, values)) is None:
        return None
    distinct, rows = np.unique(values, return_inverse=True)
    results = np.empty(len(distinct))
    for place, whole in enumerate(np.rint(distinct * 10.0**places).tolist()):
        value = Fraction(int(whole), 10**places) * scaling.scale - scaling.shift
        results[place] = nearest = float(value)
        if exact(nearest) != value:
            return None
    return results[rows]


def _short_originals(dataset: Dataset, feature: int, values: Floats, inverse: Scaling) -> Floats | None:
    """Results that all lie within rounding of much shorter decimals were those decimals."""
    near = _rounded_results(values, inverse)
    error = 8 * EPSILON * float(np.abs(near).max()) + 1e-14 * dataset.largest * float(inverse.scale)
    originals = np.round(near, min(22, -math.ceil(math.log10(100 * error or 1))))
    return originals if np.abs(originals - near).max() <= error else None
