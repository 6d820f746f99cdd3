"""The kernel perceptron on 100,000 points. Times are CPU times."""

import random
import time
from itertools import pairwise
from statistics import median

from perceptron_engine.frame import Frame
from perceptron_engine.moons.experiment import MoonSetup, draw_moons
from perceptron_engine.record.recorder import train
from perceptron_engine.rules.kernel import KernelPerceptron

GAUSSIAN = KernelPerceptron(kernel="gaussian", sigma=3)


def cpu_ms(action, repeats):
    times = []
    for count in range(repeats):
        start = time.process_time()
        action(count)
        times.append(1000 * (time.process_time() - start))
    return median(times), max(times)


def large(noise):
    dataset = draw_moons(MoonSetup(distance=-4, training_points=100_000, label_noise=noise))
    reports = [time.process_time()]
    run = train(dataset, GAUSSIAN, lambda share: reports.append(time.process_time()))
    gap, chance = 1000 * max(b - a for a, b in pairwise(reports)), random.Random(0)
    jump, _ = cpu_ms(lambda _: Frame(run, run.update_visits[chance.randrange(run.updates)]).mistakes, 9)
    return (
        f"{reports[-1] - reports[0]:.1f} s for {run.updates:,} updates, {gap:.0f} ms to cancel, "
        f"{jump:.0f} ms for a jump"
    )


def measure():
    train(draw_moons(MoonSetup(training_points=5000)), GAUSSIAN)  # Compiles the loop.
    yield "Gaussian kernel, 100,000 moon points", large(0)
    yield "The same with 1 % of labels flipped", large(0.01)


if __name__ == "__main__":
    for name, result in measure():
        print(f"{name}: {result}", flush=True)
