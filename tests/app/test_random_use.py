"""Random use of the real window. PERCEPTRON_ACTIONS=20000 makes it a long soak, which also watches memory."""

import gc
import os
import random
import re
from contextlib import suppress
from fractions import Fraction
from functools import cache, partial
from itertools import chain, count
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, Qt, QTimer
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QCheckBox, QFileDialog, QLineEdit, QMenu, QPushButton

from driver import LEFT, RIGHT
from lesson_editing import type_in
from perceptron_app.controls.chooser import Chooser
from perceptron_app.controls.text_view import FittedText
from perceptron_app.features.homework.dialog import HomeworkDialog
from perceptron_app.features.lessons.editing.editor import LessonEditor
from perceptron_app.features.lessons.playing.lesson import Lesson
from perceptron_app.features.lessons.scenes.scripts import reading_of, script_of, shipped_lesson
from perceptron_app.features.marking.dialog import MarkDialog
from perceptron_app.features.train import testing
from perceptron_app.features.train.canvas import Canvas
from perceptron_app.features.train.compare import Compared, add_comparing, stop_comparing
from perceptron_app.features.train.panels.step_card import StepCard
from perceptron_app.features.train.panels.transport import SlimTimeline
from perceptron_app.features.train.panels.weight_log import WeightLogPanel
from perceptron_app.features.train.pictures import PICTURES
from perceptron_app.features.train.tabs import TABS
from perceptron_app.features.train.words.card import step_card
from perceptron_app.i18n import LANGUAGES, tr
from perceptron_app.learners.registry import presenter_of
from perceptron_app.plot.figure_view import FigureView
from perceptron_app.state import editing
from perceptron_app.state.computations import verdict_of
from perceptron_app.state.presets import preset
from perceptron_app.state.results import RivalResults
from perceptron_app.state.workbench import Tool
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.data.plane import Plane
from perceptron_engine.document.document import Document, LessonSource, Page
from perceptron_engine.document.view import Layer, Measure
from perceptron_engine.formats.lesson_files import LessonFileReason, is_lesson_file, read_lesson_file
from perceptron_engine.formats.saved import encode, read_document
from perceptron_engine.frame import Frame
from perceptron_engine.record.recorder import train
from perceptron_engine.rules.registry import LEARNERS, switched, why_unsuited
from perceptron_engine.runs.notation import following
from perceptron_engine.runs.settings import Book
from perceptron_engine.runs.weight_log import WeightLog
from perceptron_resources import lesson_paths, preset_paths
from plain_lesson import PLAIN_SCRIPT

ACTIONS = int(os.environ.get("PERCEPTRON_ACTIONS", "300"))
KEYS = [*["Right", "PgDown", "Ctrl+Z"] * 4, "Left", "Home", "End", "Space", "Ctrl+Shift+Z", "Del", "Ctrl+R"]
KEYS += ["]", "X", "P", "A", "T", "F", "R", "Y", "N", "E", "+", "-", "Shift+Up", "Ctrl+K", "Ctrl+L", "V"]
TYPED = ["0", "1", "0.1", "1/3", "-2", "3", "1, -1", "1, 2, 2", "", "x", "1e-30", "1e60", "20"]
PRACTISED = ["example-2-1", "example-2-2", "hagan-test", "three-classes", "xor-kernel"]
SURNAME = "Surname"
SAVED = ("*.perceptron", "*.md")
ANSWER_TABLES = ["point,w1,w2,b\n1,3,3,1\n3,2,2,1\n", "1 1 0 0 1\n", "x", ""]


def first_scenes(source, count):
    if source is None:
        return None
    texts = source.texts.items()
    return source.but(texts={code: "\n## ".join(text.split("\n## ")[: count + 1]) for code, text in texts})


class User:
    def __init__(self, lab, folder, seed):
        self.lab, self.bench, self.window = lab, lab.bench, lab.window
        self.path, self.chance = folder / "work.perceptron", random.Random(seed)

    def act(self):
        weights = {self.key: 40, self.mouse: 25, self.field: 14, self.look: 10, self.preset: 4, self.scrub: 3}
        weights |= {self.book: 2, self.page: 3, self.file: 2, self.cancel: 1, self.restyle: 1, self.lesson: 1}
        weights |= {self.learner: 4, self.view: 4, self.held_out: 2, self.classes: 2, self.compare: 2}
        weights |= {self.other_picture: 5, self.practise: 6, self.homework: 0.5, self.marking: 0.5}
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
        self.bench.look(panel=self.chance.choice(["log", "rule", "rule", *TABS]), layers=layers)

    def learner(self):
        board, kind = self.bench.board, self.chance.choice(list(LEARNERS.values()))
        if not why_unsuited(kind, board.dataset):
            self.bench.edit_board(
                board.with_settings(switched(board.settings, kind).suited_to(board.dataset))
            )

    def view(self):
        pictures = self.chance.sample(list(PICTURES), self.chance.choice([1, 1, 2]))
        self.bench.look(pictures=tuple(pictures), measure=self.chance.choice(list(Measure)))

    def other_picture(self):
        """A click or a drag on the pad, the gallery, the confusion table or a rival."""
        views = [view for view in self.lab.visible(FigureView) if not isinstance(view.parent(), Canvas)]
        if views := [view for view in views if view.width() and view.height()]:
            view = self.chance.choice(views)
            QTest.mousePress(view, LEFT, pos=(start := self.pixel(view)))
            for _ in range(self.chance.choice([0, 0, 3])):
                QTest.mouseMove(view, self.pixel(view))
            QTest.mouseRelease(view, LEFT, pos=start)

    def held_out(self):
        choices = testing.Testing.of(self.bench).choices(self.window)
        if choices := [choice for choice in choices if choice.enabled() and not choice.text.endswith("…")]:
            self.chance.choice(choices).run()

    def classes(self):
        self.window.setFocus()
        QTest.keySequence(self.window, self.chance.choice("1233344"))

    def compare(self):
        if self.bench.board.rival is None:
            menu = QMenu()
            add_comparing(menu, self.bench)
            if actions := [action for action in menu.findChildren(QAction) if action.text()]:
                self.chance.choice(actions).trigger()
        elif sides := [button for button in self.lab.visible(QPushButton) if button.objectName() == "side"]:
            self.chance.choice([sides[0].click, sides[1].click, partial(stop_comparing, self.bench)])()

    def practise(self):
        practice = self.lab.practice
        if not practice.is_on:
            if self.chance.random() < 0.3:
                self.bench.load_example(preset(self.chance.choice(PRACTISED)))
                practice.toggle()
        elif (question := practice.open_question) and self.chance.random() < 0.85:
            answers = [
                self.chance.choice([field.answer] * 3 + list(field.slips)) for field in question.fields
            ]
            with suppress(Refusal):
                practice.answer([", ".join(map(str, answer)) for answer in answers])
        else:
            self.chance.choice([practice.skip, practice.finish, practice.start_again, practice.toggle])()

    def dialog(self, command, kind):
        """None where the command is off, as it is while presenting."""
        (action,) = [action for action in self.window.menus.commands if action.text() == tr(command)]
        action.trigger()
        self.lab.settle()
        return next(iter(self.lab.visible(kind)), None)

    def homework(self):
        if dialog := self.dialog("Set homework…", HomeworkDialog):
            for key in ("count", "updates"):
                self.lab.type_into(dialog.form.fields[key], self.chance.choice("123"))
            dialog.reject()

    def marking(self):
        if dialog := self.dialog("Mark homework…", MarkDialog):
            QApplication.clipboard().setText(self.chance.choice(ANSWER_TABLES))
            self.lab.keys("Ctrl+V")
            dialog.reject()

    def preset(self):
        self.bench.load_example(preset(self.chance.choice(list(preset_paths()))))

    def scrub(self):
        for bar in self.lab.visible(SlimTimeline):
            QTest.mouseClick(bar.timeline, LEFT, pos=self.pixel(bar.timeline))

    def book(self):
        board = self.bench.board
        self.bench.edit_board(board.with_settings(following(board.settings, self.chance.choice(list(Book)))))

    def page(self):
        if not self.bench.mode.scene:
            self.bench.turn_to(self.chance.choice([Page.TRAIN] * 6 + list(Page)))

    def file(self):
        if self.path.exists() and self.chance.random() < 0.5:
            self.window.files.open(self.path, lambda proceed: proceed())
        else:
            self.bench.edit_own_lesson(first_scenes(self.bench.own_document.lesson, 3))
            self.window.files.save(self.path, replace=True)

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
        script = shipped_lesson(self.chance.choice(list(lesson_paths())))
        if self.bench.mode.lesson or self.chance.random() < 0.7:
            self.bench.end_lesson()
        else:
            Lesson.of(self.bench).start(script, self.chance.randrange(len(script.scenes)))


def assert_screen_agrees_with_a_fresh_run(lab):
    board, shown = lab.bench.board, lab.bench.frame
    try:
        run = train(board.dataset, board.settings)
    except Refusal:
        assert shown is None
        return
    fresh = Frame(run, shown.visit, shown.is_testing, shown.is_back)
    assert not any(tr("Working…") in text.html for text in lab.visible(FittedText))
    assert shown.visit == board.cursor.visit(run)
    for card in lab.visible(StepCard):
        assert card.words.html == step_card(
            fresh, board, lab.bench.request(verdict_of(lab.bench.board)).current
        )
    for log in lab.visible(WeightLogPanel):
        assert log.model.current == fresh.updates
        fresh_log = WeightLog(run, tr, log.model.log.layout, alpha_alone=board.is_asking)
        assert log.model.log.cells(fresh.updates) == fresh_log.cells(fresh.updates)
    for canvas in lab.visible(Canvas):
        plane = Plane(board.dataset, board.view.axes)
        if expected := presenter_of(run.settings).boundary(fresh.weights, run.samples, plane):
            u, v = np.meshgrid([-1.0, 0, 2], [-3.0, 0, 1])
            assert np.array_equal(canvas.surface.figure.boundary.score(u, v), expected.score(u, v))
    if board.rival and lab.visible(Compared) and (rival := RivalResults(lab.bench).frame):
        rival_run = train(board.dataset, board.rival)
        expected = rival_run.model(rival.updates).rounded_weights()
        assert np.array_equal(rival.model.rounded_weights(), expected)


def resident_megabytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * 4096 / 1e6


def test_after_every_action_canvas_card_and_log_agree_with_the_engine(lab, tmp_path):
    user, memory = User(lab, tmp_path, int(os.environ.get("PERCEPTRON_SEED", "0"))), []
    lab.command("Animation")
    # On a slow machine, playing can give the worker new jobs faster than it ends them.
    pause = QTimer(lab.window, singleShot=True, interval=1000, timeout=lab.bench.playback.pause)
    for done in range(1, ACTIONS + 1):
        pause.start()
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


class Author:
    """Each edit is a point, a test point, a rate or a word with its own number, to be looked for anywhere."""

    def __init__(self, open_lab, disk, folder, seed):
        self.open_lab, self.disk, self.folder = open_lab, disk, folder
        self.chance, self.numbers = random.Random(seed), count(1000)
        self.lab, self.edits, self.story = open_lab(), set(), []
        self.sets = {}
        """The content of each set's file, as it was written."""
        self.written_outside = set()

    def act(self):
        weights = {self.add_point: 8, self.save: 6, self.stall: 3, self.catch_up: 2, self.new: 3}
        weights |= {self.open: 2, self.change_outside: 3, self.preset: 5, self.paste: 2, self.set_rate: 1}
        weights |= {self.lesson: 6, self.undo_and_redo: 1, self.restore: 1, self.quit: 1, self.rest: 2}
        weights |= {self.add_test_point: 5, self.write_lesson: 3, self.practice_file: 3, self.set_homework: 2}
        weights |= {self.open_set: 2, self.save_over_set: 1, self.type_in_lesson: 6, self.save_markdown: 3}
        (action,) = self.chance.choices(list(weights), list(weights.values()))
        self.story.append(action.__name__)
        action()
        self.answer_questions()

    def answer_questions(self):
        """Anything but Replace, which gives up someone else's edits."""
        self.lab.settle()
        while dialog := QApplication.activeModalWidget():
            if isinstance(dialog, QFileDialog):
                self.lab.answer_file_dialog(self.folder / str(next(self.numbers)))
                continue
            buttons = [b for b in dialog.findChildren(QPushButton) if b.text() not in ("Replace", "Discard")]
            button = self.chance.choice(buttons)
            self.story.append(button.text())
            if button.text() == "Don’t save":
                self.edits -= edits_in(self.lab.bench.own_document) - self.edits_in_files(SAVED)
            button.click()
            self.lab.settle()

    def new_edit(self):
        self.edits.add(number := next(self.numbers))
        return number

    def with_new_point(self, board):
        return board.with_points(board.dataset.added([self.new_edit()] * board.dataset.features, 1))

    def add_point(self):
        self.lab.bench.edit_board(self.with_new_point(self.lab.bench.board))

    def add_test_point(self):
        board = self.lab.bench.board
        test = board.test_or_empty.added([self.new_edit()] * board.dataset.features, 1)
        self.lab.bench.edit_board(board.with_test(test))

    def write_lesson(self):
        """A scene, a point that is in no scene, and perhaps a preset for the next scene."""
        add_scene = partial(self.lab.command, "Add the current state as a scene")
        steps = [add_scene, self.add_point, self.save, self.preset, self.save]
        for step in steps[: self.chance.randint(1, len(steps))]:
            step()
            self.answer_questions()

    def type_in_lesson(self):
        lab = self.lab
        lab.bench.end_lesson()
        lab.bench.turn_to(Page.LESSONS)
        self.answer_questions()
        if not lab.visible(LessonEditor):
            lab.click("Write your own")
            self.answer_questions()
        for editor in lab.visible(LessonEditor):
            editor.text.setFocus()
            lab.keys("Ctrl+End", "Return")
            type_in(lab, f"word{self.new_edit()}")
            lab.keys("Return")
        if self.chance.random() < 0.5:
            lab.bench.turn_to(Page.TRAIN)

    def save_markdown(self):
        if self.lab.bench.own_document.lesson and self.begin("Save as…"):
            self.write_to(self.folder / f"{next(self.numbers)}.md")

    def begin(self, command):
        """Whether the command applies. No stalled save comes between it and its file."""
        self.catch_up()
        self.answer_questions()
        (action,) = [action for action in self.lab.window.menus.commands if action.text() == command]
        applies = action.isEnabled()
        action.trigger()
        self.lab.settle()
        return applies

    def write_to(self, path):
        """The user does not read the question about replacing it."""
        is_there = path.exists()
        self.lab.answer_file_dialog(path)
        if is_there:
            self.lab.click("Replace")

    def practice_file(self):
        if self.begin("Save as a practice file…"):
            targets = [self.folder / "practice" / "week.perceptron", *list(self.sets)[-1:]]
            targets[0].parent.mkdir(exist_ok=True)
            files = self.lab.window.files
            own = files.path if files.path and not files.is_markdown else targets[0]
            self.write_to(self.chance.choice(targets + [own] * 3))

    def set_homework(self):
        if self.begin("Set homework…"):
            dialog, name = self.lab.find(HomeworkDialog), str(next(self.numbers))
            dialog.roster.setPlainText(f"{SURNAME} A\n{SURNAME} B")
            for key, text in (("folder", name), ("seed", name), ("updates", "2")):
                self.lab.type_into(dialog.form.fields[key], text)
            if dialog.confirm.isEnabled():  # Not every rule can be set.
                self.lab.click(dialog.confirm)
                self.lab.answer_file_dialog(self.folder)
                path = self.folder / name / "for the teacher" / "set.perceptron"
                self.sets[path] = path.read_bytes()
            else:
                dialog.done(0)

    def open_set(self):
        if self.sets:
            self.lab.window.dialogs.open(self.chance.choice(list(self.sets)))

    def save_over_set(self):
        if self.sets and self.begin("Save as…"):
            self.write_to(self.chance.choice(list(self.sets)))

    def set_rate(self):
        board = self.lab.bench.board
        if board.settings.eta < 1000:
            self.lab.bench.edit_board(board.with_settings(board.settings.but(eta=Fraction(self.new_edit()))))

    def save(self):
        self.lab.command("Save")

    def stall(self):
        self.disk.clear()
        self.save()

    def catch_up(self):
        self.disk.set()

    def new(self):
        self.lab.command("New")

    def some_file(self):
        paths = sorted(path for kind in SAVED for path in self.folder.glob(f"[0-9]{kind}"))
        return self.chance.choice(paths[-2:]) if paths else None

    def open(self):
        if path := self.some_file():
            self.lab.window.dialogs.open(path)

    def change_outside(self):
        if not (path := self.some_file()):
            return
        if is_lesson_file(path):
            path.write_bytes(path.read_bytes() + f"\nword{self.new_edit()}\n".encode())
        else:
            document = read_document(path)
            path.write_bytes(b"".join(encode(document.but(board=self.with_new_point(document.board)))))
        self.written_outside.add(path.read_bytes())

    def preset(self):
        self.lab.bench.load_example(preset(self.chance.choice(["xor", "example-2-1"])))

    def paste(self):
        number = next(self.numbers)
        QApplication.clipboard().setText(f"x,y,label\n{number},2.5,1\n3.5,4.5,-1\n")
        self.lab.window.dialogs.paste()
        self.lab.settle()
        self.lab.click("Open")
        self.answer_questions()
        self.edits |= {number} & edits_in(self.lab.bench.document)

    def lesson(self):
        bench, start = self.lab.bench, self.lab.lesson.start
        if not bench.mode.lesson:
            start(PLAIN_SCRIPT)
        elif not bench.mode.scene:
            self.chance.choice([bench.toggle_exploring, bench.end_lesson])()
        else:
            self.chance.choice(
                [
                    bench.toggle_exploring,
                    bench.end_lesson,
                    lambda: start(PLAIN_SCRIPT, self.chance.randrange(5)),
                ]
            )()

    def undo_and_redo(self):
        if self.lab.bench.history.past:
            self.lab.bench.undo()
            self.lab.bench.redo()

    def restore(self):
        self.lab.command("Recover unsaved work…")

    def quit(self):
        self.catch_up()
        self.answer_questions()
        self.lab.window.close()
        self.answer_questions()
        self.lab.qtbot.wait(120)
        self.answer_questions()
        if self.lab.window.isHidden():
            assert self.edits <= self.edits_in_files(), self.story[-15:]
            self.lab = self.open_lab()

    def rest(self):
        """A crash after a pause would lose nothing."""

        def check():
            assert self.edits <= self.edits_in_files(), self.story[-15:]

        self.catch_up()
        self.answer_questions()
        self.lab.qtbot.waitUntil(check, timeout=20_000)

    def edits_in_files(self, patterns=(*SAVED, "home/**/*.perceptron")):
        """In saved files and recovery copies. A practice file is for handing out, and keeps nothing."""
        found = set()
        with suppress(Refusal, OSError):  # A recovery copy may be replaced as it is read.
            for path in chain.from_iterable(map(self.folder.glob, patterns)):
                found |= edits_in(document_in(path))
        return found

    def assert_sets_are_unchanged_and_alone_hold_names(self):
        assert {path: path.read_bytes() for path in self.sets} == self.sets, self.story[-15:]
        with suppress(OSError):
            for path in set(self.folder.glob("**/*.perceptron")) - set(self.sets):
                assert SURNAME.encode() not in path.read_bytes(), self.story[-15:]

    def assert_a_document_shown_as_saved_is_in_its_file(self):
        files = self.lab.window.files
        is_shown_as_saved = files.path and not files.is_modified and not files.is_writing
        if not is_shown_as_saved or files.path.read_bytes() in self.written_outside:
            return
        own, stored = self.lab.bench.own_document, document_in(files.path)
        if is_lesson_file(files.path):  # It keeps no points but those of its scenes.
            assert stored.lesson.texts == own.lesson.texts, self.story[-15:]
            assert self.edits & edits_in(own) <= self.edits_in_files(SAVED), self.story[-15:]
        else:
            assert stored.work == own.work, self.story[-15:]

    def assert_every_edit_is_somewhere(self):
        bench = self.lab.bench
        histories = [bench.history, bench.own_history]
        steps = [entry.document for history in histories for entry in (*history.past, *history.future)]
        in_window = set().union(*map(edits_in, [bench.document, bench.own_document, *steps]))

        def check():
            assert self.edits - in_window <= self.edits_in_files(), self.story[-15:]

        self.lab.qtbot.waitUntil(check)


def document_in(path):
    if not is_lesson_file(path):
        return read_document(path)
    source = read_lesson_file(path, LANGUAGES)
    return Document(lesson=source.but(files=reading_of(source, path.parent).folder.gathered()))


@cache
def edits_in_lesson(texts, files):
    """A state that lies beside a Markdown file is found as a document of its own."""
    script = script_of(LessonSource(texts=dict(texts), files=dict(files)))
    assert {fault.cause.reason for fault in script.faults} <= {LessonFileReason.NO_FOLDER}
    words = frozenset(int(number) for _, text in texts for number in re.findall(r"word(\d+)", text))
    return words.union(*(edits_in(state) for scene in script.scenes for state in scene.states))


def edits_in(document):
    board, lesson = document.board, document.lesson
    in_scenes = edits_in_lesson(tuple(lesson.texts.items()), tuple(lesson.files.items())) if lesson else ()
    places = [*board.dataset.points[:, 0].tolist(), *board.test_or_empty.points[:, 0].tolist()]
    return {board.settings.eta, *places}.union(in_scenes)


@pytest.mark.parametrize("seed", range(3))
def test_no_edit_is_lost_no_set_changed_and_no_roster_copied(open_lab, disk, tmp_path, seed):
    author = Author(open_lab, disk, tmp_path, seed + 3 * int(os.environ.get("PERCEPTRON_SEED", "0")))
    for _ in range(ACTIONS // 3):
        author.act()
        author.assert_every_edit_is_somewhere()
        author.assert_a_document_shown_as_saved_is_in_its_file()
        author.assert_sets_are_unchanged_and_alone_hold_names()
    author.rest()
