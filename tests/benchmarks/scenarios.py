"""One timed scenario in the real window, for `window_speed`. It prints its figures as JSON."""

import json
import random
import resource
import sys
import time
from fractions import Fraction
from functools import partial
from pathlib import Path
from statistics import median

import perceptron_app  # noqa: F401  (before Qt, as in a real start)
from perceptron_app.features.lessons.state import Lesson
from perceptron_app.features.moons.state import MoonBench
from perceptron_engine.document.view import Picture, Tab
from perceptron_engine.learners.perceptron import Perceptron

# isort: split
import numpy as np
from PySide6.QtCore import QEventLoop, QSize, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from perceptron_app.export import sheets
from perceptron_app.features.train.canvas import Canvas
from perceptron_app.features.train.slides import Slides
from perceptron_app.shell.runtime import share_the_interpreter
from perceptron_app.shell.window import Window
from perceptron_app.state.editing import fitted_board
from perceptron_app.state.findings import NO_EVIDENCE
from perceptron_app.state.playback import SPEEDS
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.document.document import Page, Scene
from perceptron_engine.moons.experiment import MoonSetup, draw_moons
from perceptron_engine.moons.studies import Study
from perceptron_engine.runs.settings import Form, Order
from perceptron_engine.runs.timeline import Unit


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
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return {"frame": frame, "jump": jump, "updates": run.updates, "megabytes": peak}


def gaps(bench, start, is_done=None):
    """How late a 5 ms timer runs, from `start` until the worker is idle."""
    ticks, timer = [time.perf_counter()], QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
    timer.start()
    start()
    wait_until(is_done or (lambda: True))
    settle(bench)
    QTest.qWait(50)
    lengths = 1000 * np.diff(ticks)
    return {"p99": np.percentile(lengths, 99), "worst": lengths.max(), "seconds": ticks[-1] - ticks[0]}


def sweep(window, folder):
    bench = window.bench
    MoonBench.of(bench).edit(MoonBench.of(bench).lab.but(runs=30))
    bench.turn_to(Page.MOONS)
    settle(bench)

    def start():
        MoonBench.of(bench).look(study=Study.SWEEP)
        QTimer.singleShot(2000, lambda: (bench.turn_to(Page.TRAIN), bench.playback.toggle()))

    return gaps(bench, start)


def import_(window, folder):
    path, dataset = folder / "million.csv", draw_moons(MoonSetup(distance=-4, training_points=1_000_000))
    np.savetxt(path, np.column_stack([dataset.points, dataset.labels]), "%g", ",")

    def is_loaded():
        dialog = QApplication.activeModalWidget()
        if dialog and dialog.open_button.isEnabled():
            dialog.accept()
        return len(window.bench.board.dataset) == len(dataset)

    return gaps(window.bench, partial(window.dialogs.open, path), is_loaded)


def export(window, folder):
    bench = window.bench
    load_moons(bench, 1000)
    pages = Slides(bench.board, bench.plane, bench.run.value, NO_EVIDENCE).pages(Unit.UPDATE, 0, 100)
    return gaps(
        bench,
        lambda: window.files.export(
            folder / "run.gif", lambda progress: [sheets.gif(pages, QSize(1280, 720), 1, progress)]
        ),
    )


def save(window, folder):
    load_moons(window.bench, 1_000_000, 1)
    path = folder / "big.perceptron"
    return gaps(window.bench, lambda: window.files.save(path, partial(window.dialogs.open, path)))


def playing_through(bench, dataset, settings):
    """Loading, training, the verdict, and then a few seconds of playback."""
    played = []

    def start():
        bench.load_example(fitted_board(dataset, settings, {}))
        wait_until(lambda: bench.frame)
        bench.playback.set_speed(SPEEDS[-2])
        QTimer.singleShot(100, partial(bench.playback.to_visit, bench.frame.run.visits // 2))
        QTimer.singleShot(600, bench.playback.toggle)
        QTimer.singleShot(3000, lambda: (bench.playback.pause(), played.append(True)))

    return gaps(bench, start, lambda: played)


def ties(window, folder):
    from growth import tied

    settings = Perceptron(eta=Fraction(1, 10), order=Order.SHUFFLE, max_epochs=400_000)
    return playing_through(window.bench, tied(50), settings)


def wide(window, folder):
    from training_speed import noisy_table

    return playing_through(window.bench, noisy_table(10_000, 784, 0, 255), Perceptron())


def in_turn(bench, *actions):
    """Each action once the window has settled from the last."""

    def start():
        for action in actions:
            action()
            settle(bench)
            QTest.qWait(30)

    return gaps(bench, start)


def epochs(window, folder):
    bench, moons = window.bench, MoonBench.of(window.bench)
    bench.turn_to(Page.MOONS)
    moons.edit(moons.lab.but(runs=2))
    settle(bench)
    return in_turn(
        bench,
        partial(moons.edit_setup, {"distance": -4, "epochs": 100_000, "training_points": 200}),
        partial(moons.show_epoch, 50_000),
        partial(moons.compare, True),
        partial(moons.look, study=Study.SEEDS, active=0),
    )


def show_panel(bench, panel):
    bench.edit_board(bench.board.but(view=bench.board.view.but(panel=panel)))


def listed(window, folder):
    bench = window.bench
    show_panel(bench, Tab.RULE)
    settle(bench)
    board = bench.board.with_settings(Perceptron(order=Order.LISTED, listed=(1, 2, 3) * 100_000))
    return in_turn(bench, partial(bench.edit_board, board), bench.playback.step, bench.playback.to_end)


def words(window, folder):
    """Half a million letters in each text that a file can hold."""
    bench, long = window.bench, "A long note. " * 40_000
    text, lines = {"en": long}, {"en": long.replace(". ", ".\n")}
    dataset = Dataset.of([[0, 0], [1, 1]], [1, -1], (long, long + "x"), (long, long + "y"))
    scenes = tuple(Scene(title=text, text=body, question=text, answer=text) for body in (text, lines))
    return in_turn(
        bench,
        partial(bench.edit_board, bench.board.but(note=text)),
        partial(bench.edit_board, bench.board.but(note=lines)),
        partial(bench.edit_board, bench.board.but(title=text, note=text)),
        partial(bench.edit_board, bench.board.with_points(dataset)),
        partial(show_panel, bench, Tab.POINTS),
        partial(Lesson.of(bench).set_own_scenes, scenes),
        partial(bench.turn_to, Page.LESSONS),
        partial(Lesson.of(bench).start, scenes, 0),
        partial(Lesson.of(bench).start, scenes, 1),
    )


def dual(window, folder):
    from training_speed import noisy_table

    bench = window.bench
    bench.load_example(fitted_board(noisy_table(200, 2000, 4, 1), Perceptron(form=Form.DUAL), {}))
    settle(bench)
    return in_turn(
        bench, partial(show_panel, bench, Tab.DUAL), *[bench.playback.step] * 10, bench.playback.to_end
    )


def compile_(window, folder):
    return gaps(window.bench, lambda: (window.bench.warm_up(), window.bench.playback.toggle()))


if __name__ == "__main__":
    name, folder = sys.argv[1], Path(sys.argv[2])
    application = QApplication([])
    application.setStyle("Fusion")
    share_the_interpreter(application)
    main = Window(folder / name, "en")
    main.resize(1920, 1080)
    main.show()
    QTest.qWait(400)
    if name != "compile":
        main.bench.warm_up()
    settle(main.bench)
    stalls = (sweep, import_, export, save, ties, wide, epochs, listed, words, dual, compile_)
    scenarios = {work.__name__.rstrip("_"): work for work in (frames, views, million, *stalls)}
    print(json.dumps(scenarios[name](main, folder)))
    main.close_without_asking()
