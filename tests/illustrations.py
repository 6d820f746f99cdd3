"""Redraws the pictures in docs/images from the real window: `.venv/bin/python tests/illustrations.py`."""

import os
import tempfile
from collections import Counter
from pathlib import Path

from PIL import Image
from PySide6.QtCore import QEventLoop, QSize, QTimer
from PySide6.QtWidgets import QApplication

from perceptron_app import i18n
from perceptron_app.export import sheets
from perceptron_app.export.window_thread import WindowThread
from perceptron_app.features.bayes.state import BayesBench
from perceptron_app.features.lessons.editing.desk import Caret, Desk
from perceptron_app.features.lessons.playing.lesson import Lesson
from perceptron_app.features.lessons.scenes.presses import Cell
from perceptron_app.features.lessons.scenes.scripts import shipped_lesson, shipped_source, written_scenes
from perceptron_app.features.moons.state import MoonBench
from perceptron_app.features.practice.state import Practice
from perceptron_app.features.train.slides import Slides
from perceptron_app.shell.window import Window
from perceptron_app.state.computations import NO_OVERLAYS
from perceptron_app.state.presets import preset
from perceptron_engine.base.progress import unwatched
from perceptron_engine.document.document import Page
from perceptron_engine.runs.timeline import Unit
from scenes import place_of

IMAGES = Path(__file__).parents[1] / "docs" / "images"


def train(bench):
    bench.playback.step(6)


def settings(bench):
    bench.playback.step(6)
    bench.open_sheet()


def proofs(bench):
    bench.load_example(preset("xor"))
    bench.look(panel="proofs")


def trials(bench):
    bench.look(panel="trials", bar=7)


def weight_space(bench):
    bench.load_example(preset("example-2-2"))
    bench.playback.step(7)
    bench.look(pictures=("plane", "weight-space"))


def neuron(bench):
    bench.load_example(preset("exercise-2-2"))
    bench.look(panel="neuron")
    settle(bench)
    bench.playback.step(3)


def lift(bench):
    bench.load_example(preset("xor"))
    bench.edit_board(bench.board.with_settings(bench.board.settings.but(lift="product")))
    bench.look(pictures=("3d",))
    bench.playback.to_end()


def hidden_layer(bench):
    bench.load_example(preset("xor-two-layers"))
    bench.look(panel="neuron")
    bench.playback.to_end()


def network(bench):
    bench.load_board(preset("xor-network"))
    bench.seek(bench.board.cursor.but(count=22))


def classes(bench):
    bench.load_example(preset("three-classes"))
    settle(bench)
    bench.playback.step(3)


def digits(bench):
    bench.load_example(preset("digits"))
    settle(bench)
    bench.playback.step(190)


def compare(bench):
    bench.load_example(preset("two-learners"))
    bench.playback.to_end()


def double_moon(bench):
    bench.turn_to(Page.MOONS)
    MoonBench.of(bench).edit_setup({"distance": -4.0})


def moons(bench):
    bench.turn_to(Page.MOONS)
    MoonBench.of(bench).compare(True)


def bayes(bench):
    bench.turn_to(Page.BAYES)
    BayesBench.of(bench).look(threshold=1.5)


def lesson(bench):
    bench.present(True)
    Lesson.of(bench).start(shipped_lesson("li-hang"), place_of("li-hang", "Another rate"))
    settle(bench)
    Lesson.of(bench).note_hands({Cell(0, choice): hands for choice, hands in enumerate((23, 14, 9))})


def editor(bench):
    source = shipped_source("li-hang")
    scene = written_scenes(source.texts[i18n.language()])[place_of("li-hang", "Another order")]
    Desk.of(bench).write(source, Caret(i18n.language(), scene.line))
    bench.turn_to(Page.LESSONS)
    for _ in range(8):  # The thumbnails come one at a time.
        settle(bench)


def practice(bench):
    Practice.of(bench).toggle()
    settle(bench)
    for answer in (["0"], ["1"], ["3, 3", "1"], ["22"], ["0"], ["7"], ["1"]):
        Practice.of(bench).answer(answer)
    Practice.of(bench).keep_typed(["2, 2", "1"])
    Practice.of(bench).answer(["2, 2", "1"])


def wait():
    """In an event loop, since `QTest.qWait` keeps the worker from running Python."""
    loop = QEventLoop()
    QTimer.singleShot(350, loop.quit)
    loop.exec()


def settle(bench):
    wait()
    while bench.worker.jobs:
        wait()


IN_MANUAL = (
    *(train, settings, proofs, trials, compare, double_moon, moons, bayes),
    *(lesson, editor, practice, lift, classes, digits, network, hidden_layer),
)
IN_REFERENCE = (neuron, weight_space)


def save(window, path):
    """With a palette, a picture takes a third of the room. A network's soft shading would turn into bands."""
    window.grab().save(str(path))
    if path.stem == "network":
        return
    with Image.open(path) as picture:
        full = picture.convert("RGB")
    small = full.quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
    # Each entry takes its commonest colour, so that flat areas keep theirs exactly.
    palette = small.getpalette()
    pixels = Counter(zip(small.tobytes(), *(band.tobytes() for band in full.split()), strict=True))
    for (entry, *colour), _ in reversed(pixels.most_common()):
        palette[3 * entry : 3 * entry + 3] = colour
    small.putpalette(palette)
    small.save(path, optimize=True)


def draw(stage, language, home):
    window = Window(home, language)
    bench = window.bench
    window.show()
    settle(bench)
    if stage is train and language == "en":
        pages = Slides(bench.board, bench.plane, bench.run.value, NO_OVERLAYS).pages(Unit.UPDATE, 0, 8)
        gif = sheets.gif(pages, QSize(960, 540), 1.5, unwatched, WindowThread())
        (IMAGES / "example-2-1.gif").write_bytes(gif)
    stage(bench)
    settle(bench)
    folder = IMAGES if language == "en" else IMAGES / language
    save(window, folder / f"{stage.__name__.replace('_', '-')}.png")
    window.close_without_asking()


def main(folder):
    screen = folder / "screen.json"
    screen.write_text('{"screens": [{"name": "slide", "x": 0, "y": 0, "width": 1280, "height": 720}]}')
    os.environ["QT_QPA_PLATFORM"] = f"offscreen:configfile={screen}"
    application = QApplication([])
    application.setStyle("Fusion")
    for stage in (*IN_MANUAL, *IN_REFERENCE):
        draw(stage, "en", folder)
    for stage in IN_MANUAL:
        draw(stage, "zh", folder)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
