"""Starts the real program, begins one kind of job, and closes the window in the middle of it.

Run as `closing.py KIND FOLDER SECONDS`. `test_faults` expects a silent exit with status 0.
"""

import sys
from functools import partial
from pathlib import Path

import perceptron_app  # noqa: F401  (before Qt, as in a real start)
from perceptron_app.export.window_thread import WindowThread
from perceptron_app.features.moons.state import MoonBench
from perceptron_engine.rules.perceptron import Perceptron

# isort: split
from PySide6.QtCore import QSize, QTimer

from perceptron_app import __main__ as program
from perceptron_app.export import sheets
from perceptron_app.features.train.slides import Slides
from perceptron_app.shell import window as window_module
from perceptron_app.state.computations import NO_OVERLAYS
from perceptron_app.state.editing import fitted_board
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.document.document import Page
from perceptron_engine.moons.experiment import MoonSetup, draw_moons
from perceptron_engine.moons.studies import Study
from perceptron_engine.record.recorder import train
from perceptron_engine.runs.settings import Order
from perceptron_engine.runs.timeline import Unit


def training(window, folder):
    settings = Perceptron(order=Order.RANDOM_MISTAKE, max_epochs=10_000_000)
    window.bench.load_example(fitted_board(draw_moons(MoonSetup(distance=-4)), settings, {}))


def verdict(window, folder):
    points = draw_moons(MoonSetup(training_points=150_000)).points.reshape(1000, 300)
    window.bench.load_example(fitted_board(Dataset.of(points, [1, -1] * 500), Perceptron(), {}))


def study(kind, window, folder):
    MoonBench.of(window.bench).look(study=kind, runs=10_000)
    window.bench.turn_to(Page.MOONS)


def importing(window, folder):
    (folder / "big.csv").write_text("1.5,2.5,1\n3,4,-1\n" * 900_000)
    window.dialogs.open(folder / "big.csv")


def exporting(window, folder):
    board = window.bench.board
    thread = WindowThread(window)
    pages = Slides(board, window.bench.plane, train(board.dataset, board.settings), NO_OVERLAYS).pages(
        Unit.VISIT, 0, 18
    )
    window.files.export(
        folder / "run.gif", lambda progress: [sheets.gif(pages * 3, QSize(640, 360), 1, progress, thread)]
    )


def saving(window, folder):
    window.bench.load_example(
        fitted_board(draw_moons(MoonSetup(training_points=1_000_000)), Perceptron(), {})
    )
    window.files.save(folder / "big.perceptron", replace=True)


def compiling(window, folder):
    window.bench.warm_up()


JOBS = {job.__name__: job for job in (training, verdict, importing, exporting, saving, compiling)}
JOBS |= {"seeds": partial(study, Study.SEEDS), "sweep": partial(study, Study.SWEEP)}

if __name__ == "__main__":
    kind, folder, seconds = sys.argv[1], Path(sys.argv[2]), float(sys.argv[3])
    del sys.argv[1:]
    make_window = window_module.Window

    def window_that_closes(home, language):
        window = make_window(folder / "home", "en")

        def begin():
            JOBS[kind](window, folder)
            QTimer.singleShot(round(1000 * seconds), window.close_without_asking)

        QTimer.singleShot(0, begin)
        return window

    window_module.Window = window_that_closes
    sys.exit(program.main())
