"""Every combination of a few inputs, to start a logic gate from."""

from itertools import product

from perceptron_engine.data.dataset import Dataset

INPUT_COUNTS = (2, 3, 4)


def truth_table(inputs: int) -> Dataset:
    """Rows of 0 and 1 in counting order, labelled as AND."""
    rows = list(product((0, 1), repeat=inputs))
    return Dataset.of(rows, [1 if all(row) else -1 for row in rows])
