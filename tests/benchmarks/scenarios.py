"""The real window for the benchmarks. Run alone, it prints the rows for a million points as JSON."""

import json
import random
import re
import resource
import sys
import time
from pathlib import Path
from statistics import median

import perceptron_app  # noqa: F401  (before Qt, as in a real start)
from perceptron_engine.rules.perceptron import Perceptron

# isort: split
from PySide6.QtCore import QEventLoop
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from perceptron_app.shell.runtime import share_the_interpreter
from perceptron_app.shell.window import Window
from perceptron_app.state.editing import fitted_board
from perceptron_engine.moons.experiment import MoonSetup, draw_moons


def wait_until(is_done):
    while not is_done():
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)


def settle(bench):
    QApplication.processEvents()
    wait_until(lambda: not set(bench.worker.jobs) - {"recovery"})
    QApplication.processEvents()


def load_moons(bench, points, epochs=None, distance=-4):
    dataset = draw_moons(MoonSetup(distance=distance, training_points=points))
    bench.load_example(fitted_board(dataset, Perceptron(max_epochs=epochs), {}))
    settle(bench)


def typical_ms(action, repeats=150):
    """CPU time, until the change is painted."""
    times = []
    for count in range(repeats):
        start = time.process_time()
        action(count)
        QApplication.processEvents()
        times.append(1000 * (time.process_time() - start))
    return median(times)


def worded_ms(bench, move, repeats=150):
    """Each move counts as a first one, and so gets all its words."""

    def first_move(_):
        bench.tempo.come_to_rest()
        move()

    return typical_ms(first_move, repeats)


def playing(window):
    window.preferences.change(animation=False)
    window.bench.playback.step(100)
    settle(window.bench)
    return worded_ms(window.bench, window.bench.playback.step)


def million(window):
    bench, chance = window.bench, random.Random(0)
    load_moons(bench, 3000)
    usual = playing(window)
    load_moons(bench, 1_000_000, 77)
    run, frame = bench.run.value, playing(window)
    jump = worded_ms(bench, lambda: bench.playback.to_visit(chance.randrange(run.visits)), 60)
    return {
        "A frame with a million points": f"{frame / usual:.1f} frames ({frame:.1f} ms)",
        "A jump in 10 million updates": f"{jump / usual:.1f} frames ({jump:.1f} ms)",
        "Peak memory, a million points": f"{peak_megabytes():.0f} MB with {run.updates:,} updates",
    }


def opened_window(folder, is_warm=True):
    """As in a real start. `is_warm` says that the loops have been compiled."""
    application = QApplication([])
    application.setStyle("Fusion")
    share_the_interpreter(application)
    window = Window(folder, "en")
    window.resize(1920, 1080)
    window.show()
    QTest.qWait(400)
    if is_warm:
        window.bench.warm_up()
    settle(window.bench)
    return window


def peak_megabytes():
    """On Linux, `ru_maxrss` would include the peak of the process that started this one."""
    if sys.platform == "linux":
        return int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) * 1024 / 1e6
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6


if __name__ == "__main__":
    name, folder = sys.argv[1], Path(sys.argv[2])
    main = opened_window(folder / name)
    print(json.dumps(million(main)))
    main.close_without_asking()
