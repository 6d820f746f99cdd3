"""What the first screen leaves to be loaded at its first use."""

import os
import subprocess
import sys

LEFT_FOR_LATER = (
    *("numba", "ziamath", "markdown_it", "PIL", "chardet", "python_calamine", "xlrd", "yaml"),
    "perceptron_engine.cli",
    "perceptron_engine.tables",
    "perceptron_engine.teaching.marking",
    "perceptron_app.export.sheets",
    "perceptron_app.features.bayes",
    "perceptron_app.features.homework",
    "perceptron_app.features.importing.dialog",
    "perceptron_app.features.lessons.editing.editor",
    "perceptron_app.features.lessons.editing.page",
    "perceptron_app.features.lessons.scenes.scripts",
    "perceptron_app.features.lessons.slides.layout",
    "perceptron_app.features.lessons.slides.slide",
    "perceptron_app.features.lessons.take_home",
    "perceptron_app.features.marking",
    "perceptron_app.features.moons",
    "perceptron_app.features.quiz",
    "perceptron_app.features.sheets",
    "perceptron_app.features.train.figures.losses",
    "perceptron_app.features.train.neuron",
    "perceptron_app.features.train.panels.points_table",
    "perceptron_app.features.train.rule_sheet",
    "perceptron_app.features.train.space",
    "perceptron_app.plot.solid",
    "perceptron_app.shell.manual",
    "perceptron_app.shell.presenting.pointing",
    "perceptron_app.shell.stage",
)

FIRST_SCREEN = """
import sys
from pathlib import Path
from perceptron_app.shell.window import Window
from PySide6.QtWidgets import QApplication

application = QApplication([])
window = Window(Path(sys.argv[1]), "en")
window.show()
window.grab()
print(*sys.modules)
window.close_without_asking()
"""

QT_OBJECTS_OF_MODULES = """
import gc, importlib, pkgutil
import perceptron_app.shell.window
from PySide6.QtCore import QObject

def qt_objects():
    return {each for each in gc.get_objects() if issubclass(type(each), QObject)}

before = qt_objects()
for module in pkgutil.walk_packages(perceptron_app.__path__, "perceptron_app."):
    importlib.import_module(module.name)
print(*(type(each).__name__ for each in qt_objects() - before))
"""


def words_printed(program, *arguments):
    done = subprocess.run(
        [sys.executable, "-c", program, *arguments],
        env=os.environ | {"QT_QPA_PLATFORM": "offscreen"},
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    return set(done.stdout.split())


def test_the_first_screen_loads_no_other_page_writer_or_table_reader(tmp_path):
    loaded = words_printed(FIRST_SCREEN, str(tmp_path))
    assert "perceptron_app.features.train.page" in loaded
    assert not loaded.intersection(LEFT_FOR_LATER)


def test_a_module_loaded_later_makes_no_qt_object_since_a_worker_may_load_it():
    assert not words_printed(QT_OBJECTS_OF_MODULES)
