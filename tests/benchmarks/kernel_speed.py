"""The kernel perceptron: a drag beside the plain rule's, and 100,000 points. Times are CPU times."""

import random
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path
from statistics import median

from scenarios import Canvas, QApplication, Qt, QTest, Window, load_moons, settle

from perceptron_engine.frame import Frame
from perceptron_engine.learners.kernel import KernelPerceptron
from perceptron_engine.learners.perceptron import Perceptron
from perceptron_engine.moons.experiment import MoonSetup, draw_moons

GAUSSIAN = KernelPerceptron(kernel="gaussian", sigma=3)
DRAGGED = {"plain": Perceptron(), "Gaussian": GAUSSIAN, "polynomial": KernelPerceptron(offset=100)}


def cpu_ms(action, repeats):
    times = []
    for count in range(repeats):
        start = time.process_time()
        action(count)
        times.append(1000 * (time.process_time() - start))
    return median(times), max(times)


def drag_ms(window, settings):
    """Down into the other moon, so that the points are separable at first and then not."""
    bench = window.bench
    load_moons(bench, 200, distance=1)
    bench.edit_board(bench.board.with_settings(settings))
    settle(bench)
    bench.playback.to_end()
    settle(bench)
    canvas = window.shell.findChild(Canvas).surface
    start = canvas.viewport.pixel(*bench.board.dataset.points[0]).toPoint()
    QTest.mousePress(canvas, Qt.MouseButton.LeftButton, pos=start)

    def drag(count):
        QTest.mouseMove(canvas, start + type(start)(2 * count, 5 * count + 20))
        settle(bench)

    typical, _ = cpu_ms(drag, 60)
    QTest.mouseRelease(canvas, Qt.MouseButton.LeftButton, pos=start)
    return typical


def large(noise):
    dataset = draw_moons(MoonSetup(distance=-4, training_points=100_000, label_noise=noise))
    reports = [time.process_time()]
    run = GAUSSIAN.train(dataset, lambda share: reports.append(time.process_time()))
    gap, chance = 1000 * max(b - a for a, b in pairwise(reports)), random.Random(0)
    jump, _ = cpu_ms(lambda _: Frame(run, run.update_visits[chance.randrange(run.updates)]).mistakes, 9)
    return (
        f"{reports[-1] - reports[0]:.1f} s for {run.updates:,} updates, {gap:.0f} ms to cancel, "
        f"{jump:.0f} ms for a jump"
    )


def measure():
    GAUSSIAN.train(draw_moons(MoonSetup(training_points=5000)))  # Compiles the loop.
    application = QApplication.instance() or QApplication(sys.argv)
    with tempfile.TemporaryDirectory() as folder:
        window = Window(Path(folder), "en")
        window.resize(1280, 720)
        window.show()
        turns = [[drag_ms(window, settings) for settings in DRAGGED.values()] for _ in range(3)]
        times = dict(zip(DRAGGED, map(median, zip(*turns, strict=True)), strict=True))
        window.close_without_asking()
        while not window.isHidden():
            application.processEvents()
    plain = times.pop("plain")
    for name, cost in times.items():
        yield f"A drag among 200 points, {name} kernel", f"{cost / plain:.1f}× the plain rule ({cost:.0f} ms)"
    yield "Gaussian kernel, 100,000 moon points", large(0)
    yield "The same with 1 % of labels flipped", large(0.01)


if __name__ == "__main__":
    for name, result in measure():
        print(f"{name}: {result}", flush=True)
