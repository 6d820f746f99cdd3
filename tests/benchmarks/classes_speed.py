"""One against all, exact and fully logged, against scikit-learn's Perceptron."""

import numpy as np
from made_up import large_digits
from sklearn import linear_model
from training_speed import best_time

from perceptron_engine.fast.units import OneVsAllLoop
from perceptron_engine.record.recorder import train
from perceptron_engine.rules.classes import Multiclass
from perceptron_resources.digits import digits


def against_scikit_learn(dataset, passes):
    learner = Multiclass(multiclass="one-vs-all", passes=passes)
    peer = linear_model.Perceptron(shuffle=False, tol=None, max_iter=passes)
    # In turns, so that a busy spell on the machine slows both.
    fits = (lambda: train(dataset, learner), lambda: peer.fit(dataset.points, dataset.labels))
    ours, theirs = np.min([[best_time(fit, 1) for fit in fits] for _ in range(5)], axis=0)
    run = train(dataset, learner)
    assert np.array_equal(run.final.floats[:, :-1], peer.coef_)
    return f"{theirs / ours:.1f}× its speed ({ours:.3f} s against {theirs:.3f} s, {run.updates:,} updates)"


def slowest_look_up(dataset, passes):
    run = train(dataset, Multiclass(multiclass="one-vs-all", passes=passes))
    updates = np.random.default_rng(0).integers(1, run.updates, 50).tolist()
    slowest = max(best_time(lambda update=update: run.update(update).after, 1) for update in updates)
    return f"{slowest * 1000:.0f} ms at most, among {run.updates:,} updates"


def measure():
    OneVsAllLoop.loop.build()
    yield "One against all: the digits, 100 passes", against_scikit_learn(digits(), 100)
    yield "One against all: 20,000 × 784, 5 passes", against_scikit_learn(large_digits(20_000), 5)
    yield "One against all: a jump to any step, 60,000 × 784", slowest_look_up(large_digits(60_000), 5)


if __name__ == "__main__":
    for name, result in measure():
        print(f"{name}: {result}")
