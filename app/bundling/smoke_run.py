"""Run by a download's own Python: fails unless the download does its main jobs."""

import importlib
import io
import json
import os
import pkgutil
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

FOLDER = Path(sys.prefix).parent


def launch(name: str, *arguments: str | Path, status: int = 0) -> str:
    foreign = {"PYTHONHOME": str(FOLDER / "none"), "PYTHONPATH": str(FOLDER / "none")}
    done = subprocess.run(
        [FOLDER / name, *arguments], env=os.environ | foreign, capture_output=True, encoding="utf-8"
    )
    assert done.returncode == status, done
    return done.stdout + done.stderr


def try_launchers(scratch: Path) -> None:
    from perceptron_engine import __version__

    table = scratch / "点 a.csv"
    table.write_text("长度,宽度,类别\n3,3,1\n4,3,1\n1,1,-1\n", "gb18030")
    run = json.loads(launch("perceptron-engine", "train", table, "--json"))
    assert (run["updates"], run["w"], run["b"]) == (7, ["1", "1"], "-3")
    assert "无.csv" in launch("perceptron-engine", "train", scratch / "无.csv", status=2)
    assert __version__ in launch("perceptron-lab", "--version")
    launch(
        "perceptron-lab", scratch / "课 1.perceptron", "--export", scratch / "课 1.pdf", "--language", "en"
    )
    assert (scratch / "课 1.pdf").read_bytes().startswith(b"%PDF")


def try_imports() -> None:
    """Also of what the programs load late. The estimator needs scikit-learn, which no download holds."""
    for name in ("perceptron_app", "perceptron_engine"):
        for module in pkgutil.walk_packages(importlib.import_module(name).__path__, f"{name}."):
            if not module.name.endswith(("__main__", ".estimator")):
                importlib.import_module(module.name)
    importlib.import_module("python_calamine")
    importlib.import_module("xlrd")
    assert importlib.import_module("pypdfium2").PdfDocument.new().new_page(8, 8).render().width == 8
    for kind in ("GIF", "WEBP"):
        importlib.import_module("PIL.Image").new("RGB", (8, 8)).save(io.BytesIO(), kind)
    assert "<svg" in importlib.import_module("ziamath").Latex(r"\eta y_i x_i").svg()


def try_lessons() -> None:
    from perceptron_app.features.lessons.scenes.scripts import shipped_lesson
    from perceptron_resources import lesson_paths

    assert lesson_paths(), "The lessons are missing."
    for lesson in map(shipped_lesson, lesson_paths()):
        assert lesson.scenes and not lesson.faults, lesson.faults
        assert "zh" in lesson.title, "A lesson's translation is missing."


def try_window(scratch: Path) -> None:
    from PySide6.QtTest import QTest
    from PySide6.QtWidgets import QApplication

    from perceptron_app.shell.runtime import share_the_interpreter
    from perceptron_app.shell.window import Window
    from perceptron_app.typefaces import SANS

    application = QApplication(["", "-platform", "windows" if sys.platform == "win32" else "offscreen"])
    share_the_interpreter(application)
    window = Window(scratch, "en")

    def settle() -> None:
        deadline = time.monotonic() + 120
        application.processEvents()
        while window.bench.worker.jobs:
            assert time.monotonic() < deadline
            time.sleep(0.01)
            application.processEvents()

    window.show()
    window.activateWindow()
    QTest.qWaitForWindowActive(window)
    settle()
    for _ in range(7):
        QTest.keySequence(window, "PgDown")
        settle()
    assert window.bench.frame and window.bench.frame.updates == 7
    assert window.fontInfo().family() == SANS
    assert not window.windowIcon().pixmap(32).isNull()
    window.files.save(scratch / "课 1.perceptron")
    settle()
    window.close_without_asking()
    window.bench.worker.close()


def try_compiling(*, must_be_cached: bool) -> None:
    from perceptron_engine.fast.units import LineLoop

    statistics = getattr(LineLoop.loop.function, "stats", None)
    assert statistics, "numba does not work."
    assert statistics.cache_hits or not must_be_cached, "The loop was compiled again."


if __name__ == "__main__":
    importlib.import_module("perceptron_download").isolate()
    try_compiling(must_be_cached=sys.argv[1] == "moved")
    if sys.argv[1] == "first":
        try_imports()
        try_lessons()
        with TemporaryDirectory(ignore_cleanup_errors=True) as name:
            try_window(Path(name))
            try_launchers(Path(name))
        assert list(FOLDER.glob("runtime/**/perceptron_resources/manual/**/*.md")), "The manual is missing."
