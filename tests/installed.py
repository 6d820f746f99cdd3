"""The main job, from an installed wheel: `.ci/run` copies this file out of the checkout and runs it there."""

import json
import re
import subprocess
import sys
import time
from importlib.metadata import entry_points, version
from pathlib import Path

import perceptron_app  # Before Qt, as in a real start.

# isort: split
from PySide6.QtCore import QTimer
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from perceptron_app import __main__ as program
from perceptron_app import i18n
from perceptron_app.features.lessons.scenes.scripts import shipped_lesson
from perceptron_app.shell import manual_pages
from perceptron_app.shell.manual import Manual
from perceptron_app.shell.window import Window
from perceptron_app.typefaces import SANS
from perceptron_engine import __version__
from perceptron_engine.document.document import Page
from perceptron_resources import lesson_paths, manual_folder


def engine(*arguments):
    command = [Path(sys.executable).with_name("perceptron-engine"), *arguments, "--json"]
    return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)


def settle(window):
    deadline = time.monotonic() + 120
    QApplication.processEvents()
    while window.bench.worker.jobs:
        assert time.monotonic() < deadline
        time.sleep(0.01)  # QTest.qWait would keep the interpreter from the worker.
        QApplication.processEvents()


def read_the_manual(window):
    assert manual_folder().is_relative_to(sys.prefix)
    next(action for action in window.menus.commands if action.text() == i18n.tr("Manual")).trigger()
    assert "Page Down" in window.findChild(Manual).reader.toPlainText()
    for language in i18n.LANGUAGES:
        html = "".join(manual_pages.page(name).html for name in manual_pages.contents(language))
        pictures = re.findall(r'<img src="([^"]+)"', html)
        assert pictures and not any(QImage(str(manual_folder() / name)).isNull() for name in pictures)
    assert manual_pages.search("误分类点", "zh")


def lecture(window):
    bench, failures = window.bench, []
    bench.failed.connect(failures.append)
    assert "Perceptron Lab" in window.windowTitle()
    assert not window.windowIcon().pixmap(32).isNull()
    settle(window)
    assert window.fontInfo().family() == SANS
    for _ in range(7):
        QTest.keySequence(window, "PgDown")
        settle(window)
    assert (bench.frame.updates, *bench.frame.weights.w, bench.frame.weights.b) == (7, 1, 1, -3)
    window.files.save(Path("lecture.perceptron").resolve())
    bench.turn_to(Page.MOONS)
    settle(window)
    lessons = [shipped_lesson(name) for name in lesson_paths()]
    assert [len(lesson.scenes) > 9 for lesson in lessons] == [True, True, True]
    assert all(not lesson.faults and set(lesson.title) == {"en", "zh"} for lesson in lessons)
    read_the_manual(window)
    assert failures == []


def lecture_then_close():
    (window,) = [widget for widget in QApplication.topLevelWidgets() if isinstance(widget, Window)]
    try:
        lecture(window)
    finally:
        window.close_without_asking()


def with_lecture(owner, share=program.share_the_interpreter):
    share(owner)
    QTimer.singleShot(0, lecture_then_close)


if __name__ == "__main__":
    assert Path(perceptron_app.__file__).is_relative_to(sys.prefix)
    assert version("perceptron-lab") == __version__
    failures = []
    program.share_the_interpreter = with_lecture
    program.report_to = lambda window: lambda kind, error, trace: failures.append(error)
    (launch,) = entry_points(group="gui_scripts", name="perceptron-lab")
    assert launch.load()() == 0
    sys.excepthook = sys.__excepthook__  # Or a failure below would print nothing.
    if failures:
        raise failures[0]

    i18n.speak("zh")
    assert i18n.tr("&File") == "文件(&F)"

    Path("points.csv").write_text("3,3,1\n4,3,1\n1,1,-1\n")
    for source in ("points.csv", "lecture.perceptron"):
        run = engine("train", source)
        assert (run["updates"], run["w"], run["b"]) == (7, ["1", "1"], "-3")
    assert 0.08 < engine("moons", "--distance", "-4")["runs"][0]["test_error"] < 0.16
    print("The installed wheel works.")
