"""Tables to measure with."""

import numpy as np

from perceptron_engine.data.dataset import Dataset
from perceptron_resources.digits import digits


def noisy_table(rows, columns, places, top):
    chance = np.random.default_rng(0)
    points = chance.uniform(0, top, (rows, columns)).round(places)
    scores = (points - top / 2) @ chance.normal(size=columns)
    return Dataset.of(points, np.where(scores + chance.normal(0, scores.std(), rows) > 0, 1, -1))


def large_digits(rows):
    """The digits enlarged to 28 × 28, with noise, in grey levels up to 255."""
    random, small = np.random.default_rng(0), digits()
    enlarged = np.kron(small.points.reshape(-1, 8, 8), np.ones((3, 3)))
    pictures = np.pad(enlarged, ((0, 0), (2, 2), (2, 2))).reshape(-1, 784) * 15
    chosen = random.integers(len(small), size=rows)
    points = pictures[chosen]
    points += random.integers(-200, 200, points.shape, np.int16)
    return Dataset(points.clip(0, 255, out=points), small.labels[chosen], (), small.class_names)


def tied(points):
    """Small whole numbers with random labels: about one score in ten is exactly 0."""
    chance = np.random.default_rng(0)
    return Dataset.of(chance.integers(-2, 3, (points, 2)), chance.choice([-1, 1], points))
