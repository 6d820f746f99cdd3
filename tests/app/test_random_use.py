"""Random use of the real window. PERCEPTRON_ACTIONS=20000 makes it a long soak, which also watches memory."""

import gc
import os
import random
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QCheckBox, QLineEdit, QPushButton

from driver import LEFT, RIGHT
from perceptron_app.controls.chooser import Chooser
from perceptron_app.i18n import tr
from perceptron_app.plot.layers import boundary
from perceptron_app.state import editing
from perceptron_app.state.presets import preset, shipped_lesson
from perceptron_app.state.workbench import Tool
from perceptron_app.text.card import step_card
from perceptron_app.views.canvas import Canvas
from perceptron_app.views.step_card import StepCard
from perceptron_app.views.transport import SlimTimeline
from perceptron_app.views.weight_log import WeightLogPanel
from perceptron_engine.books import following
from perceptron_engine.document import Layer, Page, Panel
from perceptron_engine.frame import Frame
from perceptron_engine.plane import Plane
from perceptron_engine.reasons import Refusal
from perceptron_engine.samples import as_floats
from perceptron_engine.settings import Book
from perceptron_engine.training import train
from perceptron_engine.weight_log import WeightLog
from perceptron_resources import preset_paths

ACTIONS = int(os.environ.get("PERCEPTRON_ACTIONS", "300"))
KEYS = [*["Right", "PgDown", "Ctrl+Z"] * 4, "Left", "Home", "End", "Space", "Ctrl+Shift+Z", "Del", "Ctrl+R"]
KEYS += ["]", "X", "P", "A", "T", "F", "R", "Y", "N", "E", "+", "-", "Shift+Up", "Ctrl+K", "Ctrl+L"]
TYPED = ["0", "1", "0.1", "1/3", "-2", "3", "1, -1", "1, 2, 2", "", "x", "1e-30", "1e60", "20"]


class User:
    def __init__(self, lab, folder, seed):
        self.lab, self.bench, self.window = lab, lab.bench, lab.window
        self.path, self.chance = folder / "work.perceptron", random.Random(seed)

    def act(self):
        weights = {self.key: 40, self.mouse: 25, self.field: 14, self.look: 10, self.preset: 4, self.scrub: 3}
        weights |= {self.book: 2, self.page: 3, self.file: 2, self.cancel: 1, self.restyle: 1, self.lesson: 1}
        (action,) = self.chance.choices(list(weights), list(weights.values()))
        self.lab.activate()
        action()

    def answer_questions(self):
        while dialog := QApplication.activeModalWidget():
            self.chance.choice(dialog.findChildren(QPushButton)).click()
            self.lab.settle()

    def pixel(self, widget):
        return QPoint(self.chance.randrange(widget.width()), self.chance.randrange(widget.height()))

    def key(self):
        self.window.setFocus()
        QTest.keySequence(QApplication.focusWidget() or self.window, self.chance.choice(KEYS))

    def mouse(self):
        if self.lab.visible(Canvas):
            canvas, points = self.lab.canvas, self.bench.plane.points
            self.bench.take_tool(self.chance.choice([Tool.ADD] * 4 + list(Tool)))
            start, button = self.pixel(canvas), self.chance.choice([LEFT, LEFT, RIGHT])
            if len(points) and self.chance.random() < 0.5:
                start = self.lab.pixel(*self.chance.choice(points))
            QTest.mousePress(canvas, button, pos=start)
            for _ in range(self.chance.choice([0, 0, 1, 3])):
                QTest.mouseMove(canvas, self.pixel(canvas))
            QTest.mouseRelease(canvas, button, pos=start)

    def field(self):
        fields = [
            each
            for kind in (QLineEdit, QCheckBox, Chooser)
            for each in self.lab.visible(kind)
            if each.isEnabled()
        ]
        field = self.chance.choice(fields) if fields else None
        if isinstance(field, QLineEdit):
            field.selectAll()
            field.insert(self.chance.choice(TYPED))
            QTest.keyClick(field, Qt.Key.Key_Return)
        elif isinstance(field, QCheckBox):
            field.click()
        elif field:
            field.menu().aboutToShow.emit()
            self.chance.choice(field.menu().actions()).trigger()

    def look(self):
        layers = self.bench.board.view.layers_with(
            self.chance.choice(list(Layer)), self.chance.random() < 0.6
        )
        editing.use_equal_scales(self.bench, self.chance.random() < 0.8)
        self.bench.look(panel=self.chance.choice([Panel.LOG, Panel.RULE, Panel.RULE, *Panel]), layers=layers)

    def preset(self):
        self.bench.load_example(preset(self.chance.choice(list(preset_paths()))))

    def scrub(self):
        for bar in self.lab.visible(SlimTimeline):
            QTest.mouseClick(bar.timeline, LEFT, pos=self.pixel(bar.timeline))

    def book(self):
        board = self.bench.board
        self.bench.edit_board(board.with_settings(following(board.settings, self.chance.choice(list(Book)))))

    def page(self):
        if not self.bench.lesson.scene:
            self.bench.turn_to(self.chance.choice([Page.TRAIN] * 6 + list(Page)))

    def file(self):
        if self.path.exists() and self.chance.random() < 0.5:
            self.window.files.open(self.path, lambda proceed: proceed())
        else:
            self.bench.lesson.set_own_scenes(self.bench.lesson.own.scenes[:3])
            self.window.files.save(self.path)

    def cancel(self):
        self.preset()
        for job in [job for job in self.bench.worker.jobs.values() if job.title]:
            self.bench.worker.cancel(job)
        QApplication.processEvents()
        self.bench.retry()

    def restyle(self):
        self.window.choose_language(self.chance.choice(["en", "zh"]))
        self.window.preferences.change(dark=self.chance.random() < 0.3)
        self.bench.present(self.chance.random() < 0.15)

    def lesson(self):
        scenes = shipped_lesson("li-hang").scenes
        if self.bench.lesson.is_on or self.chance.random() < 0.7:
            self.bench.lesson.stop()
        else:
            self.bench.lesson.start(scenes, self.chance.randrange(len(scenes)))


def assert_screen_agrees_with_a_fresh_run(lab):
    board, shown = lab.bench.board, lab.bench.frame
    try:
        trace = train(board.dataset, board.settings)
    except Refusal:
        assert shown is None
        return
    fresh = Frame(trace, shown.visit, shown.is_testing)
    assert shown.visit - board.cursor.visit(trace) in (0, lab.bench.practice.is_on)
    for card in lab.visible(StepCard):
        assert card.words.html == step_card(fresh, board, lab.bench.proofs.verdict().current)
    for log in lab.visible(WeightLogPanel):
        assert log.model.current == fresh.updates
        assert log.model.log.cells(fresh.updates) == WeightLog(trace, tr).cells(fresh.updates)
    for canvas in lab.visible(Canvas):
        layers = [*canvas.surface.figure.under, *canvas.surface.figure.over]
        (line,) = [
            layer for layer in layers if layer.func is boundary.line and layer.keywords["role"] == "ink"
        ]
        expected = Plane(board.dataset, board.view.axes).restrict(
            as_floats(fresh.weights), trace.samples.pairs
        )
        assert np.array_equal(line.keywords["score"], expected)


def resident_megabytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * 4096 / 1e6


def test_after_every_action_canvas_card_and_log_agree_with_the_engine(lab, tmp_path):
    user, memory = User(lab, tmp_path, int(os.environ.get("PERCEPTRON_SEED", "0"))), []
    lab.command("Animation")
    for done in range(1, ACTIONS + 1):
        user.act()
        if user.chance.random() < 0.2:  # A second action before the first one's results are in.
            user.act()
        lab.settle()
        user.answer_questions()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        assert_screen_agrees_with_a_fresh_run(lab)
        if not done % 100:
            gc.collect()
        if not done % 2000:
            memory.append(resident_megabytes())
            print(f"{done} actions: {memory[-1]:.0f} MB", flush=True)
    assert len(memory) < 4 or memory[-1] < 1.15 * memory[len(memory) // 2]
