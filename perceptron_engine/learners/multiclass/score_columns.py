"""A step changes few classes' weights, so on a large table only their scores are worked out again."""

import numpy as np

from perceptron_engine.data.dataset import Floats
from perceptron_engine.data.samples import Samples

_LEAST_VALUES, _LEAST_FEATURES = 4_000_000, 200
"""Below the first, one product is quick. Below the second, the columns would be large beside the table."""
_COLUMNS_KEPT = 30
_FEW_UNITS = 3
"""For more, one matrix product is quicker than a pass for each."""


def is_large(samples: Samples) -> bool:
    return samples.x.size >= _LEAST_VALUES and samples.features >= _LEAST_FEATURES and samples.map.is_plain


def remembered_scores(samples: Samples, units: Floats) -> Floats:
    """Points × classes, for a row of w and b for each class.

    The last bits depend on what was asked before, so these serve only where a bound covers the rounding.
    """
    known: dict[bytes, Floats] = samples.dataset.memo.get("scores", {})
    keys = [unit.tobytes() for unit in units]
    columns = {key: known[key] for key in keys if key in known}
    missing = [number for number, key in enumerate(keys) if key not in known]
    w, b = units[missing, :-1], units[missing, -1]
    products = [samples.x @ row for row in w] if len(missing) <= _FEW_UNITS else list(w @ samples.x.T)
    columns |= {keys[number]: each + bias for number, each, bias in zip(missing, products, b, strict=True)}
    # A new dictionary, since other threads may be reading the old one.
    older = [(key, column) for key, column in known.items() if key not in columns]
    samples.dataset.memo["scores"] = dict([*older, *columns.items()][-_COLUMNS_KEPT:])
    return np.array([columns[key] for key in keys]).T
