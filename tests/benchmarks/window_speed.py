"""The window against a bare pyqtgraph one, and its worst stalls. Each scenario has its own process."""

import json
import os
import subprocess
import sys
import tempfile
import time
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
STALLS = {
    "sweep": "a sweep",
    "import": "importing a million rows",
    "export": "a GIF of 100 steps",
    "save": "saving and opening a million points",
    "ties": "a long tie-heavy run",
    "wide": "a run on 10,000 × 784 features",
    "epochs": "100,000 moon epochs",
    "listed": "a listed order of 300,000 points",
    "words": "notes, names and scenes of 500,000 letters",
    "dual": "the Dual tab at 2,000 features",
    "compile": "the first compile",
}


def environment(folder):
    return (
        os.environ
        | {"XDG_DATA_HOME": folder}
        | ({} if "DISPLAY" in os.environ else {"QT_QPA_PLATFORM": "offscreen"})
    )


def launch_time(program, folder):
    start = time.perf_counter()
    subprocess.run([sys.executable, "-c", program], check=True, env=environment(folder), capture_output=True)
    return time.perf_counter() - start


def scenario(name, folder, **extra):
    command = [sys.executable, str(Path(__file__).with_name("scenarios.py")), name, folder]
    done = subprocess.run(command, check=True, env=environment(folder) | extra, stdout=subprocess.PIPE)
    return json.loads(done.stdout)


def measure():
    with tempfile.TemporaryDirectory() as folder:
        turns = [[launch_time(program, folder) for program in (OUR_LAUNCH, BARE_LAUNCH)] for _ in range(11)]
        ours, bare = map(median, zip(*turns, strict=True))
        yield (
            "Launch to first paint",
            f"{ours / bare:.2f}× a bare pyqtgraph window ({ours:.2f} s against {bare:.2f} s)",
        )
        times = scenario("frames", folder)
        frame, bare = times["frame"], times["bare"]
        yield (
            "A frame with 3,000 points",
            f"{frame / bare:.1f}× a bare scatter and line ({frame:.1f} ms against {bare:.1f} ms)",
        )
        for name, cost in scenario("views", folder).items():
            yield f"A frame with 200 points, {name}", f"{cost:.1f} ms"
        big = scenario("million", folder)
        for name, cost in (
            ("A frame with a million points", big["frame"]),
            ("A drag among 200 points", times["drag"]),
            ("A jump in 10 million updates", big["jump"]),
        ):
            yield name, f"{cost / frame:.1f} frames ({cost:.1f} ms)"
        yield "Peak memory, a million points", f"{big['megabytes']:.0f} MB with {big['updates']:,} updates"
        for name, work in STALLS.items():
            cache = {"NUMBA_CACHE_DIR": str(Path(folder, "cold"))} if name == "compile" else {}
            gaps = scenario(name, folder, **cache)
            yield (
                f"Event-loop gap, {work}",
                "p99 {p99:.0f} ms, worst {worst:.0f} ms, over {seconds:.1f} s".format(**gaps),
            )


if __name__ == "__main__":
    for name, result in measure():
        print(f"{name}: {result}", flush=True)
