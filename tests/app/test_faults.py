"""PERCEPTRON_CLOSINGS=100 closes the window that many times during each kind of job."""

import os
import random
import subprocess
import sys
from itertools import cycle
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from perceptron_app.__main__ import report_to
from perceptron_app.features.train.pictures import PICTURES
from perceptron_app.features.train.tabs import TABS
from perceptron_app.shell.window import Window
from perceptron_app.state.editing import fitted_board
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.data.features import Lift
from perceptron_engine.document.view import Layer
from perceptron_engine.formats.saved import read_document
from perceptron_engine.record.recorder import train
from perceptron_engine.rules.perceptron import Perceptron
from perceptron_engine.runs.settings import Form

KINDS = ["training", "verdict", "seeds", "sweep", "importing", "exporting", "saving", "compiling"]


@pytest.mark.parametrize("kind", KINDS)
def test_closing_during_a_job_exits_cleanly(kind, tmp_path):
    chance = random.Random(kind)
    for count in range(int(os.environ.get("PERCEPTRON_CLOSINGS", "1"))):
        cold = {"NUMBA_CACHE_DIR": str(tmp_path / f"cache-{count}")} if kind == "compiling" else {}
        command = [
            sys.executable,
            Path(__file__).with_name("closing.py"),
            kind,
            tmp_path,
            str(chance.uniform(0, 0.6)),
        ]
        done = subprocess.run(command, capture_output=True, text=True, timeout=120, env=os.environ | cold)
        complaints = [line for line in done.stderr.splitlines() if "This plugin does not support" not in line]
        assert (done.returncode, complaints) == (0, [])
    if kind == "saving":
        assert len(read_document(tmp_path / "big.perceptron").board.dataset) == 1_000_000
    if kind == "exporting":
        (gif,) = tmp_path.glob("run.gif*")
        assert (gif.name, gif.read_bytes()[-1:]) == ("run.gif", b";")


@pytest.mark.parametrize(
    "points",
    [
        [[3e-300, 3e-300], [4e-300, 3e-300], [1e-300, 1e-300]],
        [[1e50, 1e50], [1e-300, 5e-324], [-1e50, 1]],
        [[2, 2], [2, 2], [2, 2]],
        [[0, 0], [0, 0], [0, 0]],
        [[1e15, 1], [1e15 + 1, 1], [1e15 + 2, 1]],
        [[3], [4], [1]],
        [[1e-300, 1e50], [3e-300, -1e50], [2e-300, 0]],
        [[1e50, 1e-300], [-1e50, 3e-300], [0, 2e-300]],
    ],
)
@pytest.mark.parametrize(
    "changes", [{}, {"bias": False, "form": Form.DUAL}, {"lift": Lift.QUADRATIC, "pocket": True}]
)
@pytest.mark.filterwarnings("error")
def test_every_panel_copes_with_extreme_points(lab, points, changes):
    dataset, settings = Dataset.of(points, [1, 1, -1]), Perceptron(max_epochs=20, **changes)
    lab.bench.load_example(fitted_board(dataset, settings, {}, may_stretch=True))
    lab.bench.look(layers=tuple(Layer))
    keys = cycle(["Right", "Right", "Right", "F", "End", "Left", "+"])
    for panel in TABS:
        other = list(PICTURES)[list(TABS).index(panel) % len(PICTURES)]
        lab.bench.look(panel=panel, pictures=("plane", other))
        lab.settle()
        lab.window.setFocus()
        lab.keys(next(keys))
        lab.window.grab()
    assert lab.bench.frame.run.final == train(lab.bench.board.dataset, lab.bench.board.settings).final
    lab.tab("Proofs")
    assert "eparable" in lab.words


def test_every_qt_class_is_built_before_a_worker_can_paint():
    program = "import perceptron_app.__main__, PySide6.QtGui as gui; print(set(dir(gui)) - set(vars(gui)))"
    environment = {name: value for name, value in os.environ.items() if name != "PYSIDE6_OPTION_LAZY"}
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, env=environment)
    assert done.stdout == "set()\n"


def test_the_loop_compiles_where_nothing_can_be_cached(tmp_path):
    program = """
import numba.core.caching, tempfile
def refuse(*arguments, **keywords): raise PermissionError(13, "Read-only file system")
tempfile.TemporaryFile = refuse  # How numba tries each folder. Real permissions would not stop root.
from perceptron_engine.fast.units import LineLoop
loop = LineLoop.loop.function
print(type(loop._cache).__name__, len(loop.signatures))
"""
    assert (
        subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout
        == "NullCache 1\n"
    )


def test_a_home_that_cannot_be_written_only_costs_the_recovery_copy(qtbot, tmp_path):
    (tmp_path / "file").write_text("")
    window = Window(tmp_path / "file" / "home", "en")
    window.preferences.change(dark=True)
    window.bench.edit_board(window.bench.board.without_points([0]))
    qtbot.waitUntil(lambda: "No recovery copy" in window.notice.words.text(), timeout=30_000)
    window.close_without_asking()
    window.deleteLater()


def test_an_unexpected_exception_shows_copyable_details_and_keeps_the_work(lab, monkeypatch):
    lab.click_at(5, 1)
    monkeypatch.setattr(sys, "excepthook", report_to(lab.window))
    lab.bench.changed.connect(lambda: 1 / 0, Qt.ConnectionType.SingleShotConnection)
    lab.keys("Right")
    lab.click("Copy details")
    assert "ZeroDivisionError" in QApplication.clipboard().text()
    assert (len(lab.points), lab.bench.frame.updates) == (4, 1)
    lab.failures.clear()
