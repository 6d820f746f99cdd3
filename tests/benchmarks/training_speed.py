"""Exact, fully logged training against scikit-learn's Perceptron, on the same data in one run."""

import time

import numpy as np
from made_up import noisy_table
from sklearn import linear_model

from perceptron_engine.fast.units import LineLoop
from perceptron_engine.moons.experiment import MoonSetup, draw_moons
from perceptron_engine.record.recorder import train
from perceptron_engine.rules.perceptron import Perceptron


def best_time(work, repeats=5):
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def against_scikit_learn(dataset, epochs):
    options = Perceptron(max_epochs=epochs)
    run = train(dataset, options)
    peer = linear_model.Perceptron(shuffle=False, tol=None, max_iter=run.epochs)
    # In turns, so that a busy spell on the machine slows both.
    fits = (lambda: train(dataset, options), lambda: peer.fit(dataset.points, dataset.labels))
    ours, theirs = np.min([[best_time(fit, 1) for fit in fits] for _ in range(7)], axis=0)
    return f"{theirs / ours:.1f}× its speed ({ours:.3f} s against {theirs:.3f} s, {run.updates:,} updates)"


def measure():
    LineLoop.loop.build()
    moons = draw_moons(MoonSetup(distance=-4))
    yield "1,000 moon points × 5,000 epochs", against_scikit_learn(moons, 5000)
    yield "208 × 60 features, 30,000 epochs", against_scikit_learn(noisy_table(208, 60, 4, 1), 30_000)
    million = draw_moons(MoonSetup(distance=-4, training_points=1_000_000))
    yield "A million points × 10 epochs", against_scikit_learn(million, 10)
    yield "10,000 × 784 features, 20 epochs", against_scikit_learn(noisy_table(10_000, 784, 0, 255), 20)
    for rows, columns, epochs in ((1_000_000, 2, 10), (10_000, 784, 20)):
        floats = noisy_table(rows, columns, 20, 1)
        yield (
            f"{rows:,} × {columns} floats of 17 digits, {epochs} epochs",
            against_scikit_learn(floats, epochs),
        )


if __name__ == "__main__":
    for name, result in measure():
        print(f"{name}: {result}")
