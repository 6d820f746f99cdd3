"""The event loop's longest gaps. Each scenario of `stalls` has its own process."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from window_speed import environment

SCENARIOS = {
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
    "digits": "playing the digits with the Test tab",
    "large": "60,000 × 784 opened, stepped, edited and reopened",
    "editing": "moving, adding, relabelling and removing points of 60,000 × 784, and undoing it",
    "lesson": "opening the Lessons page and starting the third lesson",
    "homework": "setting and marking 120 exercises",
    "compile": "the first compile",
}
_RESULT = (
    "p99 {p99:.0f} ms, worst {worst:.0f} ms (in CPU time {own_p99:.0f} and {own_worst:.0f}), "
    "over {seconds:.1f} s"
)


def measure_one(name):
    with tempfile.TemporaryDirectory() as folder:
        cache = {"NUMBA_CACHE_DIR": str(Path(folder, "cold"))} if name == "compile" else {}
        command = [sys.executable, str(Path(__file__).with_name("stalls.py")), name, folder]
        done = subprocess.run(
            command, check=True, env=environment(folder) | cache, stdout=subprocess.PIPE, timeout=300
        )
    figures = json.loads(done.stdout)
    yield f"Event-loop gap, {SCENARIOS[name]}", _RESULT.format(**figures)
    if name in ("large", "editing"):
        yield "Peak memory, the same", f"{figures['megabytes']:,.0f} MB"
