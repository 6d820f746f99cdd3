"""Trials and the double-moon sweep against scikit-learn's fits alone, in CPU time and in turns."""

import numpy as np
from gradient_speed import cpu_time
from sklearn import linear_model

from perceptron_engine.fast.many_runs import kept_shuffles
from perceptron_engine.fast.units import LineLoop
from perceptron_engine.moons.experiment import MoonSetup, draw_moons
from perceptron_engine.moons.studies import MoonLab, over_distances
from perceptron_engine.repeats.plan import Plan, Vary
from perceptron_engine.repeats.results import run_trials
from perceptron_engine.rules.perceptron import Perceptron
from perceptron_engine.teaching.shapes import Recipe, Shape

RUNS = 1000


def plan_of(points, vary, seed=1, **settings):
    recipe = Recipe(Shape.CALTECH, seed, points)
    return Plan(recipe.draw(), Perceptron(**settings), vary, None, recipe if vary is Vary.POINTS else None)


def while_dragging(vary):
    plans = [plan_of(20, vary, seed) for seed in range(1, 10)]
    times = [min(cpu_time(lambda plan=plan: run_trials(plan, RUNS)) for _ in range(2)) for plan in plans]
    kept_shuffles.cache_clear()
    first = cpu_time(lambda: run_trials(plans[0], RUNS))
    return (
        f"median {np.median(times) * 1000:.0f} ms, worst {max(times) * 1000:.0f} ms of {len(plans)} sets; "
        f"{first * 1000:.0f} ms with nothing kept"
    )


def against(ours, fits):
    """`fits` holds each of scikit-learn's models with its points."""

    def theirs():
        for model, dataset in fits:
            model.fit(dataset.points, dataset.labels)

    own, other = np.min([[cpu_time(ours), cpu_time(theirs)] for _ in range(2)], axis=0)
    return f"{other / own:.1f}× scikit-learn's fits alone ({own:.2f} s against {other:.2f} s)"


def hundred_points(vary):
    """scikit-learn shuffles each epoch too, and is told how many epochs each run takes."""
    plan = plan_of(100, vary, order="shuffle")
    fits = [
        (linear_model.Perceptron(max_iter=epochs, tol=None, random_state=index), plan.points(index).dataset)
        for index, epochs in enumerate(run_trials(plan, RUNS).epochs.tolist())
    ]
    return against(lambda: run_trials(plan, RUNS), fits)


def sweep(seeds=20):
    distances, model = MoonLab().distances, linear_model.Perceptron(max_iter=50, tol=None, eta0=0.1)
    setups = [MoonSetup(distance=d, seed=seed + 1) for seed in range(seeds) for d in distances]
    fits = [(model, draw_moons(setup)) for setup in setups]
    return against(lambda: list(over_distances(MoonSetup(), distances, seeds, False)), fits)


def measure():
    LineLoop.loop.build()
    for vary in (Vary.ORDERS, Vary.STARTS):
        yield f"1,000 trials on 20 points, with other {vary}", while_dragging(vary)
    yield "1,000 trials on 100 points, with other orders", hundred_points(Vary.ORDERS)
    yield "1,000 trials on 100 points, with fresh points", hundred_points(Vary.POINTS)
    yield "Sweep of 21 distances × 20 seeds", sweep()
