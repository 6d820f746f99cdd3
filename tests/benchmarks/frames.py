"""Frames and drags, in CPU time and in turns with a bare pyqtgraph plot. It prints its rows as JSON."""

import json
import sys
import time
from fractions import Fraction
from pathlib import Path
from statistics import median

from scenarios import load_moons, opened_window, settle

# isort: split
import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from perceptron_app.features.train.canvas import Canvas
from perceptron_app.state.editing import fitted_board
from perceptron_app.state.presets import preset
from perceptron_app.state.workbench import Workbench
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.document.document import Document
from perceptron_engine.document.view import Picture, Tab
from perceptron_engine.moons.experiment import MoonSetup, draw_moons
from perceptron_engine.rules.classes import Multiclass
from perceptron_engine.rules.kernel import KernelPerceptron
from perceptron_engine.rules.perceptron import Perceptron

TURNS, STEPS_IN_A_TURN = 7, 8
LINE_PLACES = 20
"""The peer's line takes each of them in every turn."""
MOVES = 40
PLAIN, POLYNOMIAL = Perceptron(), KernelPerceptron(offset=100)
GAUSSIAN = KernelPerceptron(kernel="gaussian", sigma=3)


def moons(points, distance=-4):
    return draw_moons(MoonSetup(distance=distance, training_points=points))


def clouds(classes):
    """200 points, in overlapping clouds on a circle."""
    labels = np.arange(200) % classes
    angles = 2 * np.pi * labels / classes
    centres = 8 * np.column_stack([np.cos(angles), np.sin(angles)])
    points = np.random.default_rng(0).normal(centres, 15 / classes).round(2)
    return Dataset(points, labels, (), tuple("ABCDEFGHIJ"[:classes]))


def cpu_ms(action, repeats):
    """The median, until the change is painted."""
    times = []
    for count in range(repeats):
        start = time.process_time()
        action(count)
        QApplication.processEvents()
        times.append(1000 * (time.process_time() - start))
    return median(times)


class CountedScatter(pg.ScatterPlotItem):
    paints = 0

    def paint(self, *arguments):
        self.paints += 1
        super().paint(*arguments)


class Peer:
    """A scatter of 3,000 points, and a line that moves across it."""

    def __init__(self, size):
        self.plot, self.scatter = pg.PlotWidget(), CountedScatter(*moons(3000).points.T, size=7)
        self.plot.addItem(self.scatter)
        self.line = self.plot.plot([-15, 25], [0, 0], pen=pg.mkPen(width=3))
        self.plot.setRange(xRange=(-15, 25), yRange=(-15, 15))
        self.plot.resize(size)
        self.plot.show()
        QTest.qWait(300)

    def move(self, count):
        self.line.setData([-15, 25], [count % 20 - 10, 10 - count % 20])
        QApplication.processEvents()  # The scene asks for its repaint one turn later.

    def frame_ms(self):
        before = self.scatter.paints
        cost = cpu_ms(self.move, LINE_PLACES)
        assert self.scatter.paints - before >= LINE_PLACES, "The peer did not paint every frame."
        return cost


def compared(turns, peer_name):
    """`turns` holds pairs of our time and the peer's."""
    ours, theirs = map(median, zip(*turns, strict=True))
    ratio = median(one / other for one, other in turns)
    return f"{ratio:.1f}× {peer_name} ({ours:.1f} ms against {theirs:.1f} ms)"


def show(bench, board, **view):
    bench.load(Document(board=board.but(view=board.view.but(**view))))
    settle(bench)


def stepping(bench, peer):
    def step(count):
        bench.playback.step()
        settle(bench)

    bench.playback.step(100)
    settle(bench)
    turns = [(cpu_ms(step, STEPS_IN_A_TURN), peer.frame_ms()) for _ in range(TURNS)]
    assert not bench.playback.is_at_end, "The last steps had nothing to paint."
    return compared(turns, "a bare scatter and line")


def canvas_alone(size, peer):
    bench = Workbench(Document(board=preset("example-2-1")))
    canvas = Canvas(bench)
    canvas.resize(size)
    canvas.show()
    load_moons(bench, 3000)
    yield "The canvas alone, 3,000 points", stepping(bench, peer)
    bench.look(layers=())
    yield "The same with only its points and line", stepping(bench, peer)
    canvas.hide()
    bench.worker.close()


def views():
    def board(settings=PLAIN, dataset=None):
        return fitted_board(dataset or moons(200), settings, {})

    space = {"pictures": (Picture.SPACE,)}
    two_units = PLAIN.but(lift="hidden", hidden=(0, 1, 0, 1, 0, -10), order="shuffle")
    yield "3,000 points", board(dataset=moons(3000)), {}
    yield "200 points, the plane", board(), {}
    yield "200 points, the neuron", board(), {"panel": Tab.NEURON}
    yield "200 points, 3D, the bias", board(), space
    yield "200 points, 3D, a lift", board(PLAIN.but(lift="product")), space
    yield "200 points, weight space", board(), {"pictures": (Picture.WEIGHTS,)}
    yield "200 points, hidden space", board(two_units), {"pictures": (Picture.HIDDEN,)}
    yield "200 points, three classes", board(Multiclass(), clouds(3)), {}
    yield "200 points, ten classes", board(Multiclass(), clouds(10)), {}
    yield "200 points, a polynomial kernel", board(POLYNOMIAL), {}
    yield "200 points, Compare", board().but(rival=PLAIN.but(eta=Fraction(1, 2), order="shuffle")), {}
    yield "the digits as pictures", preset("digits"), {}


def drag_ms(window, board):
    """Down among the other points, until the new run and verdict are painted."""
    bench = window.bench
    show(bench, board)
    bench.playback.to_end()
    settle(bench)
    canvas = window.shell.findChild(Canvas).surface
    start = canvas.viewport.pixel(*bench.board.dataset.points[0]).toPoint()
    QTest.mousePress(canvas, Qt.MouseButton.LeftButton, pos=start)

    def drag(count):
        QTest.mouseMove(canvas, start + QPoint(3 * count, 8 * count + 20))
        settle(bench)

    cost = cpu_ms(drag, MOVES)
    QTest.mouseRelease(canvas, Qt.MouseButton.LeftButton, pos=start)
    return cost


def drags(window, peer):
    apart = moons(200, distance=1)
    plain = fitted_board(apart, PLAIN, {})
    turns = [(drag_ms(window, plain), peer.frame_ms()) for _ in range(2)]
    yield "A drag among 200 points", compared(turns, "a bare scatter and line")
    for name, board in (
        ("a Gaussian kernel", fitted_board(apart, GAUSSIAN, {})),
        ("a polynomial kernel", fitted_board(apart, POLYNOMIAL, {})),
        ("ten classes", fitted_board(clouds(10), Multiclass(), {})),
    ):
        turns = [(drag_ms(window, board), drag_ms(window, plain)) for _ in range(2)]
        yield f"The same with {name}", compared(turns, "the plain rule")


def frames(window, peer):
    yield from canvas_alone(window.size(), peer)
    for name, board, view in views():
        show(window.bench, board, **view)
        yield f"A frame with {name}", stepping(window.bench, peer)


if __name__ == "__main__":
    name, folder = sys.argv[1], Path(sys.argv[2])
    main = opened_window(folder / name)
    main.preferences.change(animation=False)
    rows = {"frames": frames, "drags": drags}[name](main, Peer(main.size()))
    print(json.dumps(dict(rows), indent=0))
    main.close_without_asking()
