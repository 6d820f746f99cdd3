"""Reading clean CSV files against pandas' `read_csv`, in CPU time."""

import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from perceptron_engine.tables import read_table

_DIFFERENT_ROWS = 10_000


def write_rows(path, rows, count):
    """The rows over and over, which is as slow to read as different ones and far quicker to write."""
    header = ",".join(f"column{number}" for number in range(len(rows[0])))
    text = "".join(",".join(map(str, row)) + "\n" for row in rows)
    with path.open("w") as file:
        file.writelines([header + "\n", *[text] * (count // len(rows))])


def labelled_points(places):
    chance = np.random.default_rng(0)
    points, labels = chance.normal(0, 10, (_DIFFERENT_ROWS, 2)), chance.choice([-1, 1], _DIFFERENT_ROWS)
    points = points if places is None else points.round(places)
    return [[*point, label] for point, label in zip(points.tolist(), labels.tolist(), strict=True)]


def pictures():
    """As in MNIST, the label comes first and four pixels in five are 0."""
    chance = np.random.default_rng(0)
    pixels = chance.integers(1, 256, (1000, 784)) * (chance.random((1000, 784)) < 0.2)
    return np.column_stack([chance.integers(10, size=1000), pixels]).tolist()


def cpu_time(work):
    """Of all threads, since pandas may read on several."""
    start = time.process_time()
    work()
    return time.process_time() - start


def against_pandas(rows, count, turns):
    with tempfile.TemporaryDirectory() as folder:
        write_rows(path := Path(folder, "table.csv"), rows, count)
        readers = (lambda: read_table(path), lambda: pd.read_csv(path))
        ours, theirs = np.min([[cpu_time(read) for read in readers] for _ in range(turns)], axis=0)
    return f"{ours / theirs:.1f}× pandas' time ({ours:.2f} s against {theirs:.2f} s)"


def measure():
    yield "CSV, a million rows with 4 decimal places", against_pandas(labelled_points(4), 1_000_000, 3)
    yield "CSV, a million rows with 17 digits", against_pandas(labelled_points(None), 1_000_000, 3)
    yield "CSV, 60,000 × 784 grey levels", against_pandas(pictures(), 60_000, 1)
