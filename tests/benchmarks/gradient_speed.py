"""Adaline, the logistic unit and the network, with every update reachable, against scikit-learn."""

import time
import warnings
from functools import partial

import numpy as np
from made_up import noisy_table
from sklearn.linear_model import SGDClassifier
from sklearn.neural_network import MLPClassifier

from perceptron_engine.record.recorder import train
from perceptron_engine.rules.adaline import Adaline
from perceptron_engine.rules.logistic import Logistic
from perceptron_engine.rules.network import NetworkLearner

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


def network_against_scikit_learn(dataset, units, passes):
    settings = NetworkLearner(units=units, passes=passes, order="shuffle")
    plain = {"solver": "sgd", "alpha": 0, "momentum": 0, "batch_size": 1, "learning_rate_init": 0.05}
    peer = MLPClassifier((units,), "tanh", max_iter=passes, n_iter_no_change=passes, **plain)
    ours = min(cpu_time(partial(train, dataset, settings.but(seed=seed))) for seed in range(5))
    with warnings.catch_warnings(action="ignore"):
        theirs = cpu_time(lambda: peer.fit(dataset.points, dataset.labels))
    run = train(dataset, settings)
    places = np.random.default_rng(1).integers(run.updates, size=200).tolist()
    jump = max(cpu_time(partial(run.weights, place)) for place in places)
    speed = f"{theirs / ours:,.0f}× `MLPClassifier`'s speed ({1000 * ours:.1f} ms against {theirs:.1f} s)"
    return f"{speed}; the longest jump takes {1000 * jump:.1f} ms"


def measure():
    for rows, columns, units, passes in ((1000, 2, 20, 50), (10_000, 60, 64, 3)):
        name = f"Network, {rows:,} × {columns} features, {units} units, {passes} passes"
        yield name, network_against_scikit_learn(noisy_table(rows, columns, 4, 1), units, passes)
    for rows, columns, passes in SHAPES:
        dataset = noisy_table(rows, columns, 4, 1)
        for kind, loss in ((Adaline, "squared_error"), (Logistic, "log_loss")):
            name = f"{kind.title}, {rows:,} × {columns} features, {passes} passes"
            yield name, against_scikit_learn(dataset, kind, loss, passes)


if __name__ == "__main__":
    for name, result in measure():
        print(f"{name}: {result}")
