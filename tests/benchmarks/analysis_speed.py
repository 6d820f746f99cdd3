"""The separability verdict, and what the pocket adds to a double-moon sweep."""

import numpy as np
from gradient_speed import cpu_time
from training_speed import best_time

from perceptron_engine.analysis.separability import analyse
from perceptron_engine.fast.units import LineLoop
from perceptron_engine.moons.experiment import MoonSetup, draw_moons
from perceptron_engine.moons.studies import MoonLab, over_distances


def verdict_times():
    setups = [MoonSetup(distance=d, training_points=200, seed=seed) for d in (1, 0, -4) for seed in range(20)]
    times = [best_time(lambda setup=setup: analyse(draw_moons(setup)), 2) * 1000 for setup in setups]
    return f"median {np.median(times):.1f} ms, worst {max(times):.1f} ms of {len(times)} sets"


def pocket_sweep():
    def seconds(with_pocket):
        return cpu_time(lambda: list(over_distances(MoonSetup(), MoonLab().distances, 10, with_pocket)))

    plain, pocket = np.min([[seconds(False), seconds(True)] for _ in range(3)], axis=0)
    return f"{pocket / plain:.1f}× one without ({pocket:.2f} s against {plain:.2f} s)"


def measure():
    LineLoop.loop.build()
    yield "Verdict on 200 points", verdict_times()
    yield "A sweep of 10 seeds with the pocket", pocket_sweep()


if __name__ == "__main__":
    for name, result in measure():
        print(f"{name}: {result}")
