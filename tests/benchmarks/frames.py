"""Frames and drags, in CPU time and in turns with a bare pyqtgraph plot.

`tests/benchmarks/frames.py [ROW ...]` prints these rows of the table, or all of them.
"""

import argparse
import os
import tempfile
import time
from fractions import Fraction
from functools import partial
from itertools import count, pairwise
from operator import ne
from pathlib import Path
from statistics import median

from scenarios import opened_window, settle, typical_ms

# isort: split
import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QEventLoop, QObject, QPoint, QRect, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QGraphicsView, QWidget

from perceptron_app.features.train.canvas import Canvas
from perceptron_app.features.train.pictures.pixels import PixelsPanel
from perceptron_app.plot.figure_view import FigureView
from perceptron_app.plot.rich_text import laid_out
from perceptron_app.state.editing import fitted_board
from perceptron_app.state.presets import preset
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.document.document import Document
from perceptron_engine.moons.experiment import MoonSetup, draw_moons
from perceptron_engine.rules.classes import Multiclass
from perceptron_engine.rules.kernel import KernelPerceptron
from perceptron_engine.rules.network import NetworkLearner
from perceptron_engine.rules.perceptron import Perceptron

TURNS, STRETCH_MS = 5, 600
FAST = 100
"""Steps a second: the slowest speed that paints sixty frames a second."""
FRAME_MS, KEY_REPEAT_MS, PAUSE_MS = 16, 33, 150
FIRST_STEP, STEPS_IN_A_TURN = 20, 20
FEWEST_FRAMES = 5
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

    def place_line(self, place):
        self.line.setData([-15, 25], [place % 20 - 10, 10 - place % 20])

    def move(self, place):
        self.place_line(place)
        QApplication.processEvents()  # The scene asks for its repaint one turn later.

    def frame_ms(self):
        before = self.scatter.paints
        cost = typical_ms(self.move, LINE_PLACES)
        assert self.scatter.paints - before >= LINE_PLACES, "The peer did not paint every frame."
        return cost


def paced_peer(window, peer):
    """What waiting between frames adds: the processor's caches go cold."""

    def mean_ms():
        places, moving = count(), QTimer(interval=FRAME_MS, timerType=Qt.TimerType.PreciseTimer)
        moving.timeout.connect(lambda: peer.place_line(next(places)))
        paints, start = peer.scatter.paints, time.process_time()
        moving.start()
        wait(STRETCH_MS)
        moving.stop()
        return 1000 * (time.process_time() - start) / (peer.scatter.paints - paints)

    return compared([(mean_ms(), peer.frame_ms()) for _ in range(TURNS)])


class Paints(QObject):
    """Counts the paints of some widgets, and the steps that they have painted."""

    def __init__(self, bench, widgets):
        super().__init__()
        self._bench, self.count, self.steps = bench, 0, {widget: set() for widget in widgets}
        for widget in widgets:
            widget.installEventFilter(self)

    def eventFilter(self, watched, event):
        if event.type() is QEvent.Type.Paint:
            self.count += 1
            self.steps[watched].add(self._bench.board.cursor.count)
        return False

    def finish(self):
        """The most steps that one widget painted."""
        for widget in self.steps:
            widget.removeEventFilter(self)
        return max(map(len, self.steps.values()))


def pictures(window):
    views = [view.findChild(QGraphicsView).viewport() for view in window.findChildren(FigureView)]
    shown = [view for view in (*views, *window.findChildren(PixelsPanel)) if view.isVisible()]
    assert shown, "No picture is on screen."
    return shown


def wait(milliseconds):
    """In the event loop, which costs nothing while it is idle."""
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def play(window):
    playback = window.bench.playback
    playback.set_speed(FAST)
    playback.toggle()
    wait(STRETCH_MS)
    playback.pause()


def hold_page_down(window):
    def send(is_press, is_repeat):
        key, plain = Qt.Key.Key_PageDown.value, Qt.KeyboardModifier.NoModifier
        QTest.simulateEvent(window, is_press, key, plain, "", is_repeat)

    repeating = QTimer(interval=KEY_REPEAT_MS, timerType=Qt.TimerType.PreciseTimer)
    repeating.timeout.connect(partial(send, True, True))
    send(True, False)
    repeating.start()
    wait(STRETCH_MS)
    repeating.stop()
    send(False, False)


def step_slowly(window):
    """Each step counts as a first one, and so gets all its words."""
    for _ in range(STEPS_IN_A_TURN):
        window.bench.tempo.come_to_rest()
        window.bench.playback.step()
        QApplication.processEvents()


def rewind(window):
    laid_out.cache_clear()  # Or a turn would find the words of the last one ready.
    window.activateWindow()
    window.bench.playback.to_start()
    window.bench.playback.step(FIRST_STEP)
    settle(window.bench)
    wait(2 * PAUSE_MS)


def frame_ms(window, move):
    """The mean: all the CPU time of a stretch, shared among the steps that were painted in it."""
    rewind(window)
    paints, start = Paints(window.bench, pictures(window)), time.process_time()
    move(window)
    seconds, frames = time.process_time() - start, paints.finish()
    assert frames >= FEWEST_FRAMES, "Too few steps were painted."
    assert not window.bench.playback.is_at_end, "The last steps had nothing to paint."
    return 1000 * seconds / frames


def check_that_it_moves(window, move):
    """Untimed: painted steps must show new pixels in every picture. In hidden space a few look alike."""
    rewind(window)
    seen, widgets = {}, pictures(window)
    areas = [QRect(widget.mapTo(window, QPoint()), widget.size()) for widget in widgets]

    def look():
        if (step := window.bench.board.cursor.count) in paints.steps[widgets[0]] and step not in seen:
            screen = window.screen().grabWindow(window.winId()).toImage()
            seen[step] = [screen.copy(area) for area in areas]

    paints, looking = Paints(window.bench, widgets), QTimer(interval=0)
    looking.timeout.connect(look)
    looking.start()
    move(window)
    looking.stop()
    paints.finish()
    assert len(seen) > 2, "No step was seen."
    moved = [all(map(ne, before, after)) for before, after in pairwise(seen.values())]
    assert sum(moved) >= 0.7 * len(moved), "Frames were counted whose picture stood still."


def compared(turns, peer_name="a bare scatter and line"):
    """`turns` holds pairs of our time and the peer's."""
    ours, theirs = map(median, zip(*turns, strict=True))
    ratio = median(one / other for one, other in turns)
    return f"{ratio:.1f}× {peer_name} ({ours:.1f} ms against {theirs:.1f} ms)"


def show(bench, board):
    bench.load(Document(board=board))
    settle(bench)


def board_of(settings=PLAIN, dataset=None, **view):
    board = fitted_board(dataset or moons(200), settings, {})
    return board.but(view=board.view.but(**view))


def moving(board, move, window, peer):
    show(window.bench, board())
    check_that_it_moves(window, move)
    return compared([(frame_ms(window, move), peer.frame_ms()) for _ in range(TURNS)])


def one_step(board, window, peer):
    """Without the glide, whose frames would share its cost."""
    window.preferences.change(animation=False)
    result = moving(board, step_slowly, window, peer)
    window.preferences.change(animation=True)
    return result


def no_change(window, peer):
    show(window.bench, crowd())
    rewind(window)
    paints = Paints(window.bench, [window, *window.findChildren(QWidget)])
    typical_ms(lambda _: window.bench.changed.emit(), MOVES)
    paints.finish()
    turns = [
        (typical_ms(lambda _: window.bench.changed.emit(), MOVES), peer.frame_ms()) for _ in range(TURNS)
    ]
    return f"{paints.count / MOVES:g} widgets painted, {compared(turns)}"


def drag_ms(window, board):
    """The mean of moves down among the other points, each until its new run and verdict are painted."""
    bench = window.bench
    show(bench, board)
    bench.playback.to_end()
    settle(bench)
    wait(2 * PAUSE_MS)
    canvas = window.shell.findChild(Canvas).surface
    start = canvas.viewport.pixel(*bench.board.dataset.points[0]).toPoint()
    stride = QPoint(3, 8) if start.y() + 8 * MOVES + 20 < canvas.height() else QPoint(3, -8)
    QTest.mousePress(canvas, Qt.MouseButton.LeftButton, pos=start)
    paints, before = Paints(bench, pictures(window)), time.process_time()
    moves = 0
    for move in range(MOVES):
        painted, next_move, dataset = paints.count, time.monotonic() + FRAME_MS / 1000, bench.board.dataset
        QTest.mouseMove(canvas, start + stride * (move + 2))
        settle(bench)
        if bench.board.dataset == dataset:  # It was rounded to the same place.
            continue
        moves += 1
        assert paints.count > painted, "A move was not painted."
        assert bench.frame.run is bench.run.current, "A move was painted without its run."
        time.sleep(max(0, next_move - time.monotonic()))
    seconds = time.process_time() - before
    paints.finish()
    QTest.mouseRelease(canvas, Qt.MouseButton.LeftButton, pos=start)
    assert moves >= FEWEST_FRAMES, "The point hardly moved."
    return 1000 * seconds / moves


def apart(settings=PLAIN):
    return board_of(settings, moons(200, distance=1))


def drag(board, window, peer):
    return compared([(drag_ms(window, board()), peer.frame_ms()) for _ in range(TURNS)])


def other_drag(board, window, peer):
    return compared(
        [(drag_ms(window, board()), drag_ms(window, apart())) for _ in range(2)], "the plain rule"
    )


def crowd():
    return board_of(dataset=moons(3000))


def network(units, points=3000, **view):
    return board_of(NetworkLearner(units=units, order="shuffle", passes=20), moons(points), **view)


def beside(panel, name):
    board = preset(name)
    return board.but(view=board.view.but(panel=panel))


TABS = (("", "", "log"), ("-tab", ", the Network tab open", "neuron"))
SPACE = ("3d",)
TWO_UNITS = PLAIN.but(lift="hidden", hidden=(0, 1, 0, 1, 0, -10), order="shuffle")
RIVAL = PLAIN.but(eta=Fraction(1, 2), order="shuffle")
VIEWS = {
    "plane": ("the plane", board_of),
    "neuron": ("the neuron", lambda: board_of(panel="neuron")),
    "bias": ("3D, the bias", lambda: board_of(pictures=SPACE)),
    "lift": ("3D, a lift", lambda: board_of(PLAIN.but(lift="product"), pictures=SPACE)),
    "weights": ("weight space", lambda: board_of(pictures=("weight-space",))),
    "hidden": ("hidden space", lambda: board_of(TWO_UNITS, pictures=("hidden-space",))),
    "cube": ("a network’s hidden cube", lambda: network(3, 200, pictures=("hidden-space",))),
    "three": ("three classes", lambda: board_of(Multiclass(), clouds(3))),
    "ten": ("ten classes", lambda: board_of(Multiclass(), clouds(10))),
    "kernel": ("a polynomial kernel", lambda: board_of(POLYNOMIAL)),
    "compare": ("Compare", lambda: board_of().but(rival=RIVAL)),
}
DRAGS = {
    "drag-gaussian": ("a Gaussian kernel", lambda: apart(GAUSSIAN)),
    "drag-polynomial": ("a polynomial kernel", lambda: apart(POLYNOMIAL)),
    "drag-ten": ("ten classes", lambda: board_of(Multiclass(), clouds(10))),
    "drag-trials": (
        "Trials open: 1,000 runs on 20 points",
        lambda: board_of(dataset=moons(20, distance=1), panel="trials"),
    ),
}
ROWS = {
    "peer": ("The bare plot itself, moved sixty times a second", paced_peer),
    "play": ("Fast playback, 3,000 points", partial(moving, crowd, play)),
    "held": ("A held Page Down, 3,000 points", partial(moving, crowd, hold_page_down)),
    **{
        f"network-{units}{suffix}": (
            f"Fast playback, 3,000 points, a network of {units} units{words}",
            partial(moving, partial(network, units, panel=panel), play),
        )
        for suffix, words, panel in TABS
        for units in (4, 20, 64)
    },
    **{
        row: (f"Fast playback, 200 points, {name}", partial(moving, board, play))
        for row, (name, board) in VIEWS.items()
    },
    "digits": ("Fast playback, the digits as pictures", partial(moving, partial(preset, "digits"), play)),
    "step": ("One step with all its words, 3,000 points", partial(one_step, crowd)),
    "nothing": ("A change that changes nothing", no_change),
    "drag": ("A drag among 200 points", partial(drag, apart)),
    **{row: (f"The same with {name}", partial(other_drag, board)) for row, (name, board) in DRAGS.items()},
    **{
        f"drag-{row}{suffix}": (
            f"A drag with a network on the {row}{words}",
            partial(drag, partial(beside, panel, name)),
        )
        for suffix, words, panel in TABS
        for row, name in (("ring", "ring-network"), ("spiral", "spiral"))
    },
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"any of {', '.join(ROWS)}")
    chosen = parser.parse_args().rows or ROWS
    if unknown := [row for row in chosen if row not in ROWS]:
        parser.error(f"no row is called {unknown[0]}")
    if "DISPLAY" not in os.environ:
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as folder:
        window = opened_window(Path(folder))
        peer = Peer(window.size())
        for row in chosen:
            name, measure = ROWS[row]
            print(f"{name}: {measure(window, peer)}", flush=True)
        window.close_without_asking()


if __name__ == "__main__":
    main()
