"""One timed scenario in the real window, for `window_speed`. It prints its figures as JSON."""

import json
import random
import resource
import sys
import time
from pathlib import Path
from statistics import median

import perceptron_app  # noqa: F401  (before Qt, as in a real start)
from perceptron_engine.document.view import Picture, Tab
from perceptron_engine.learners.perceptron import Perceptron

# isort: split
from PySide6.QtCore import QEventLoop, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from perceptron_app.features.train.canvas import Canvas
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
    """Until the change is painted."""
    times = []
    for count in range(repeats):
        start = time.perf_counter()
        action(count)
        QApplication.processEvents()
        times.append(1000 * (time.perf_counter() - start))
    return median(times)


def playing(window):
    window.preferences.change(animation=False)
    window.bench.playback.step(100)
    settle(window.bench)
    return typical_ms(lambda _: window.bench.playback.step())


def bare_frame(points):
    import pyqtgraph as pg

    plot = pg.PlotWidget()
    plot.addItem(pg.ScatterPlotItem(*points.T, size=7))
    line = plot.plot([-15, 25], [0, 0], pen=pg.mkPen(width=3))
    plot.setRange(xRange=(-15, 25), yRange=(-15, 15))
    plot.resize(1920, 1080)
    plot.show()
    QTest.qWait(300)

    def move(count):
        line.setData([-15, 25], [count % 20 - 10, 10 - count % 20])
        QApplication.processEvents()  # The scene asks for its repaint one turn later.

    result = typical_ms(move)
    plot.close()
    return result


def frames(window, folder):
    bench = window.bench
    load_moons(bench, 3000)
    figures = {"frame": playing(window)}
    points = bench.board.dataset.points
    load_moons(bench, 200, distance=1)
    bench.playback.to_end()
    canvas = window.shell.findChild(Canvas).surface
    QApplication.processEvents()
    start = canvas.viewport.pixel(*bench.board.dataset.points[0]).toPoint()
    QTest.mousePress(canvas, Qt.MouseButton.LeftButton, pos=start)

    def drag(count):  # Down into the other moon, so that the data is separable at first and then not.
        QTest.mouseMove(canvas, start + type(start)(count, 3 * count + 20))
        settle(bench)

    figures["drag"] = typical_ms(drag)
    window.hide()
    return figures | {"bare": bare_frame(points)}


def views(window, folder):
    """A frame of each view, with 200 points."""
    bench, figures = window.bench, {}
    load_moons(bench, 200)
    plain = bench.board.settings
    two_units = plain.but(lift="hidden", hidden=(0, 1, 0, 1, 0, -10))
    for name, settings, view in (
        ("the plane", plain, {}),
        ("the neuron", plain, {"panel": Tab.NEURON}),
        ("3D, the bias", plain, {"pictures": (Picture.SPACE,)}),
        ("3D, a lift", plain.but(lift="product"), {"pictures": (Picture.SPACE,)}),
        ("weight space", plain, {"pictures": (Picture.WEIGHTS,)}),
        ("hidden space", two_units, {"pictures": (Picture.HIDDEN,)}),
    ):
        bench.edit_board(bench.board.with_settings(settings))
        bench.look(**{"panel": Tab.LOG, "pictures": (Picture.PLANE,)} | view)
        settle(bench)
        bench.playback.to_start()
        figures[name] = playing(window)
    return figures


def million(window, folder):
    bench, chance = window.bench, random.Random(0)
    load_moons(bench, 1_000_000, 77)
    run, frame = bench.run.value, playing(window)
    jump = typical_ms(lambda _: bench.playback.to_visit(chance.randrange(run.visits)), 60)
    return {"frame": frame, "jump": jump, "updates": run.updates, "megabytes": peak_megabytes()}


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
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


if __name__ == "__main__":
    name, folder = sys.argv[1], Path(sys.argv[2])
    main = opened_window(folder / name)
    scenarios = {work.__name__: work for work in (frames, views, million)}
    print(json.dumps(scenarios[name](main, folder)))
    main.close_without_asking()
