"""Adaline and the logistic unit, with every update reachable, against scikit-learn's SGDClassifier."""

import time

import numpy as np
from made_up import noisy_table
from sklearn.linear_model import SGDClassifier

from perceptron_engine.record.recorder import train
from perceptron_engine.rules.adaline import Adaline
from perceptron_engine.rules.logistic import Logistic

SHAPES = [(100_000, 2, 50), (10_000, 60, 50), (10_000, 784, 20)]


def cpu_time(work):
    start = time.thread_time()
    work()
    return time.thread_time() - start


def against_scikit_learn(dataset, kind, loss, passes):
    settings = kind(passes=passes).suited_to(dataset)
    rate = {"learning_rate": "constant", "eta0": float(settings.eta)}
    peer = SGDClassifier(loss, penalty=None, shuffle=False, tol=None, max_iter=passes, **rate)
    fits = (lambda: train(dataset, settings).final, lambda: peer.fit(dataset.points, dataset.labels))
    ours, theirs = np.min([[cpu_time(fit) for fit in fits] for _ in range(4)], axis=0)
    return f"{theirs / ours:.1f}× its speed ({ours:.3f} s against {theirs:.3f} s)"


def measure():
    for rows, columns, passes in SHAPES:
        dataset = noisy_table(rows, columns, 4, 1)
        for kind, loss in ((Adaline, "squared_error"), (Logistic, "log_loss")):
            name = f"{kind.title}, {rows:,} × {columns} features, {passes} passes"
            yield name, against_scikit_learn(dataset, kind, loss, passes)


if __name__ == "__main__":
    for name, result in measure():
        print(f"{name}: {result}")
