"""The Lessons page: the lessons that come with the program, and an editor for one's own."""

from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QListWidget, QPlainTextEdit

from perceptron_app.controls.basic import box, button, column, label, row
from perceptron_app.controls.chooser import Chooser
from perceptron_app.controls.form import WHOLE, RecordForm
from perceptron_app.controls.panel import Panel
from perceptron_app.i18n import language, tr, wording
from perceptron_app.state.presets import shipped_lesson
from perceptron_app.state.workbench import Workbench
from perceptron_app.text.markup import shortened
from perceptron_engine.document.document import Page, Scene

from .facts import fact_meanings
from .state import Lesson

_MOST_LETTERS = 10_000
"""Qt's fields stall on much more. A longer text from a file is kept whole, but cannot be edited."""


def _titles(scenes: tuple[Scene, ...]) -> list[str]:
    return [f"{number}. {shortened(wording(scene.title))}" for number, scene in enumerate(scenes, 1)]


class ShippedLesson(Panel):
    def __init__(self, bench: Workbench, name: str) -> None:
        super().__init__(bench)
        self.setObjectName("box")
        document = shipped_lesson(name)
        self.scenes = QListWidget()
        self.scenes.setAccessibleName(wording(document.board.title))
        self.scenes.addItems(_titles(document.scenes))
        self.scenes.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.scenes.itemActivated.connect(
            lambda: Lesson.of(bench).start(document.scenes, self.scenes.currentRow())
        )
        self.scenes.currentRowChanged.connect(
            lambda place: setattr(Lesson.of(bench), "chosen", (name, place))
        )
        self.play = button(
            tr("Play"),
            lambda: Lesson.of(bench).start(document.scenes, max(0, self.scenes.currentRow())),
            kind="primary",
        )
        self.copy = button(
            tr("Copy to mine"),
            lambda: Lesson.of(bench).set_own_scenes(Lesson.of(bench).own.scenes + document.scenes),
            tr("Add these scenes to your own lesson, to change them"),
        )
        heading = label(wording(document.board.title), "heading", wrap=True)
        self.setLayout(column(heading, (self.scenes, 1), row(self.play, self.copy, None), margin=10))

    def refresh(self) -> None:
        """Nothing to do: this panel's content is fixed."""


class LessonEditor(Panel):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.setObjectName("box")
        self.scenes = QListWidget()
        self.scenes.setAccessibleName(tr("Your lesson"))
        self.scenes.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.scenes.currentRowChanged.connect(self.refresh)
        self.scenes.currentRowChanged.connect(
            lambda place: setattr(Lesson.of(bench), "chosen", (None, place))
        )
        self._listed: list[str] = []
        self._typing: dict[tuple[int, str], object] = {}
        names = {
            "title": tr("Title"),
            "text": tr("Text"),
            "question": tr("Question (optional)"),
            "answer": tr("Answer, revealed last"),
        }
        self.texts: dict[str, QLineEdit | QPlainTextEdit] = {
            key: QPlainTextEdit(tabChangesFocus=True) if key == "text" else QLineEdit() for key in names
        }
        for key, field in self.texts.items():
            field.setAccessibleName(names[key])
            field.setPlaceholderText(names[key])
            field.textChanged.connect(partial(self._write, key))
        self.numbers = Chooser(tr("Insert a number"), {}, self._insert)
        self.numbers.setToolTip(tr("It is worked out afresh each time the scene is shown."))
        self.form = RecordForm(lambda: self._scene or Scene(), self._change)
        self.form.add_text("steps", tr("Steps before moving on"), WHOLE)
        self.form.add_check("shows_card", tr("Show the arithmetic or results"))
        self.form.add_check("shows_panel", tr("Show the tab or chart that was open"))

        self.add = button(
            tr("Add the current state"),
            self._add,
            tr("Set it up on another page first (Ctrl+K works there too)"),
        )
        self.play = button(
            tr("Play"),
            lambda: Lesson.of(bench).start(Lesson.of(bench).own.scenes, self.scenes.currentRow()),
            kind="primary",
        )
        self.up, self.down = (
            button(tr("Move up"), partial(self._move, -1)),
            button(tr("Move down"), partial(self._move, 1)),
        )
        self.remove = button(tr("Remove"), self._remove)
        self.recapture = button(
            tr("Use the current state"), self._recapture, tr("Keep the words, and replace the picture")
        )
        self.details = box(column(*self.texts.values(), self.form, row(self.numbers, self.recapture)), "")
        listing = column((self.scenes, 1), row(self.up, self.down), row(self.remove, self.play), self.add)
        how = tr(
            "Set up a page, add it as a scene, and write its text. File > Save keeps it all in one file."
        )
        self.setLayout(
            column(
                label(tr("Your lesson"), "heading"),
                label(how, "quiet", wrap=True),
                (row((listing, 2), (self.details, 3), gap=10), 1),
                margin=10,
            )
        )

    @property
    def _scene(self) -> Scene | None:
        scenes, place = Lesson.of(self.bench).own.scenes, self.scenes.currentRow()
        return scenes[place] if 0 <= place < len(scenes) else None

    def _replace(self, replacement: list[Scene], gesture: object = None) -> None:
        scenes, place = list(Lesson.of(self.bench).own.scenes), self.scenes.currentRow()
        scenes[place : place + 1] = replacement
        Lesson.of(self.bench).set_own_scenes(tuple(scenes), gesture)

    def _change(self, changes: dict[str, Any], gesture: object = None) -> None:
        if self._scene:
            self._replace([self._scene.but(**changes)], gesture)

    def _typed(self, key: str) -> str:
        field = self.texts[key]
        return field.text() if isinstance(field, QLineEdit) else field.toPlainText()

    def _write(self, key: str, *_: object) -> None:
        """Copy a field's text into the scene, for the current language. Called at each keystroke."""
        if len(self._typed(key)) > _MOST_LETTERS:
            self.bench.told.emit(
                tr("A scene’s text can have up to {count:,} characters.", count=_MOST_LETTERS)
            )
            self.refresh()
        elif self._scene:
            gesture = self._typing.setdefault((self.scenes.currentRow(), key), object())
            self._change({key: getattr(self._scene, key) | {language(): self._typed(key)}}, gesture)

    def _insert(self, name: str) -> None:
        field = next((field for field in self.texts.values() if field.hasFocus()), self.texts["text"])
        (field.insert if isinstance(field, QLineEdit) else field.insertPlainText)(f"{{{name}}}")

    def _add(self) -> None:
        Lesson.of(self.bench).add_scene()
        self.scenes.setCurrentRow(self.scenes.count() - 1)
        self.texts["title"].setFocus()
        self.texts["title"].selectAll()

    def _remove(self) -> None:
        self._replace([])

    def _recapture(self) -> None:
        if self._scene:
            self._replace([Lesson.of(self.bench).capture(self._scene)])

    def _move(self, by: int) -> None:
        scenes, place = list(Lesson.of(self.bench).own.scenes), self.scenes.currentRow()
        scenes.insert(place + by, scenes.pop(place))
        Lesson.of(self.bench).set_own_scenes(tuple(scenes))
        self.scenes.setCurrentRow(place + by)

    def refresh(self) -> None:
        if (titles := _titles(Lesson.of(self.bench).own.scenes)) != self._listed:
            place, self._listed = self.scenes.currentRow(), titles
            self.scenes.blockSignals(True)
            self.scenes.clear()
            self.scenes.addItems(titles)
            self.scenes.setCurrentRow(min(max(0, place), len(titles) - 1))
            self.scenes.blockSignals(False)
        scene, place = self._scene, self.scenes.currentRow()
        for widget in (self.details, self.play, self.remove):
            widget.setEnabled(scene is not None)
        self.up.setEnabled(place > 0)
        self.down.setEnabled(0 <= place < len(titles) - 1)
        for key, field in self.texts.items():
            whole = wording(getattr(scene, key)) if scene else ""
            field.setReadOnly(len(whole) > _MOST_LETTERS)
            field.setToolTip(tr("Too long to edit here.") if field.isReadOnly() else "")
            if (text := shortened(whole, _MOST_LETTERS)) != self._typed(key):
                field.blockSignals(True)
                (field.setText if isinstance(field, QLineEdit) else field.setPlainText)(text)
                field.blockSignals(False)
        self.form.refresh()
        meanings = fact_meanings(scene.state.page if scene else Page.TRAIN)
        self.numbers.set_options({name: f"{meaning}  {{{name}}}" for name, meaning in meanings.items()})
        self.numbers.show_value(None, tr("Insert a number"))
