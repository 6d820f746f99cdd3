"""The window against a bare pyqtgraph one. Each scenario has its own process."""

import json
import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

FIRST_PAINT = """
import os, sys
from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QApplication, QWidget
class Watch(QObject):
    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint:
            from PySide6.QtCore import QTimer
            QTimer.singleShot(0, lambda: os._exit(0))
        return False
def run(self, watch=Watch(), real=QApplication.exec):
    self.installEventFilter(watch)
    real()
QApplication.exec = run
"""
OUR_LAUNCH = f"import perceptron_app\n{FIRST_PAINT}\nfrom perceptron_app.__main__ import main; main()"
BARE_LAUNCH = f"""{FIRST_PAINT}
import pyqtgraph as pg
app, plot = pg.mkQApp(), pg.PlotWidget()
plot.resize(1280, 720)
plot.show()
app.exec()
"""


def environment(folder):
    return (
        os.environ
        | {"XDG_DATA_HOME": folder}
        | ({} if "DISPLAY" in os.environ else {"QT_QPA_PLATFORM": "offscreen"})
    )


def launch_time(program, folder):
    """CPU time. As after an installation, compiled modules are kept, whatever the environment says."""
    settings = environment(folder) | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": folder}
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([sys.executable, "-c", program], check=True, env=settings, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def launch(folder):
    turns = [[launch_time(program, folder) for program in (OUR_LAUNCH, BARE_LAUNCH)] for _ in range(12)]
    del turns[0]  # It compiled the modules.
    ratio, (ours, bare) = median(one / other for one, other in turns), map(median, zip(*turns, strict=True))
    return f"{ratio:.2f}× a bare pyqtgraph window ({ours:.2f} s against {bare:.2f} s)"


def rows(script, name, folder):
    command = [sys.executable, str(Path(__file__).with_name(script)), name, folder]
    done = subprocess.run(command, check=True, env=environment(folder), stdout=subprocess.PIPE)
    return json.loads(done.stdout).items()


def frame_rows(folder):
    command = [sys.executable, str(Path(__file__).with_name("frames.py"))]
    done = subprocess.run(command, check=True, env=environment(folder), stdout=subprocess.PIPE, text=True)
    return [line.split(": ", 1) for line in done.stdout.splitlines()]


def measure():
    with tempfile.TemporaryDirectory() as folder:
        yield "Launch to first paint", launch(folder)
        yield from frame_rows(folder)
        yield from rows("scenarios.py", "million", folder)


if __name__ == "__main__":
    for name, result in measure():
        print(f"{name}: {result}", flush=True)
