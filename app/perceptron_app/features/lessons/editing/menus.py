"""The menus over a lesson's text: the choice of a lesson, and Insert."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu

from perceptron_app.controls.basic import add_check
from perceptron_app.controls.chooser import DropButton
from perceptron_app.features.lessons.scenes.facts import fact_meanings
from perceptron_app.features.lessons.scenes.scripts import shipped_titles
from perceptron_app.i18n import tr, wording
from perceptron_app.state.workbench import Workbench
from perceptron_app.state.worker import Job
from perceptron_engine.base.reasons import translatable
from perceptron_engine.document.document import LessonSource, Page
from perceptron_engine.formats.lesson_files import MOST_PICTURE_BYTES, content_of, slide_picture
from perceptron_resources import lesson_paths

from . import inserting
from .desk import Caret, Desk
from .own_lesson import OwnLesson
from .text_editor import TextEditor

Insertion = Callable[[LessonSource, Caret], tuple[LessonSource, Caret]]


def _language_name(code: str) -> str:
    return {"en": tr("English"), "zh": tr("Chinese")}.get(code, code[:20])


class LessonChooser(DropButton):
    """It names the lesson on show, and offers the others."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__(tr("Lesson"), kind="strong")
        self._bench, self._desk, self._own = bench, Desk.of(bench), OwnLesson.of(bench)
        self.setMenu(menu := QMenu(self))
        menu.aboutToShow.connect(self._fill)

    def _title(self, name: str | None) -> str:
        if name:
            return wording(shipped_titles(name)[0])
        path = self._bench.own_history.file.path
        return path.name if path else tr("Your lesson")

    def show_lesson(self, translation: str) -> None:
        """`translation` is the language of the text on show, unless that is the lesson itself."""
        name = self._desk.built_in
        self.set_caption(self._title(name) + (f" · {_language_name(translation)}" if translation else ""))

    def _fill(self) -> None:
        bench, desk, menu = self._bench, self._desk, self.menu()
        menu.clear()
        for name in (*([None] if bench.own_document.lesson else []), *lesson_paths()):
            add_check(menu, self._title(name), name == desk.built_in, partial(desk.show, name))
            if name is None:
                menu.addSeparator()
        source = self._own.reader_of(desk.built_in).source
        if source and len(source.texts) > 1:
            menu.addSeparator()
            shown = desk.caret_in(source, desk.built_in).language
            for place, code in enumerate(source.texts):
                name = _language_name(code)
                text = tr("Translation: {name}", name=name) if place else tr("Original: {name}", name=name)
                add_check(menu, text, code == shown, partial(self._turn_to, shown, code))
        menu.addSeparator()
        menu.addAction(tr("New"), lambda: bench.new_lesson_wanted.emit(inserting.first_lesson()))
        menu.addAction(tr("Open…"), lambda: bench.opening_wanted.emit())

    def _turn_to(self, shown: str, code: str) -> None:
        """At the same beat."""
        name, line = self._desk.built_in, 1
        reading = self._own.reader_of(name).latest
        if reading and reading.script.scenes:
            line = reading.line_of(code, *reading.place_at(shown, self._desk.carets.get(name, Caret()).line))
        self._desk.show(name, Caret(code, line))


class InsertButton(DropButton):
    def __init__(self, bench: Workbench, editor: TextEditor, page: Callable[[], Page]) -> None:
        """`page` gives that of the scene at the cursor, whose numbers are offered."""
        super().__init__(tr("Insert"), kind="strong")
        self._bench, self._editor, self._page = bench, editor, page
        self.is_never_cut = True
        menu = QMenu(self)
        menu.addAction(tr("Scene"), partial(self._insert, inserting.with_scene))
        menu.addAction(tr("The current state") + "\tCtrl+K", lambda: OwnLesson.of(bench).add_scene())
        for text, make in (
            (tr("Beat"), inserting.beat),
            (tr("Question"), inserting.open_question),
            (tr("Question with choices"), inserting.question_with_choices),
            (tr("Speaker’s notes"), inserting.note),
        ):
            menu.addAction(text, partial(self._insert, partial(inserting.with_block, make=make)))
        ask = partial(bench.file_wanted.emit, tr("Choose a picture"), partial(_add_picture, bench))
        menu.addAction(tr("Picture…"), lambda: ask())
        self._numbers = menu.addMenu(tr("Number"))
        menu.aboutToShow.connect(self._fill_numbers)
        self.setMenu(menu)

    def _insert(self, insertion: Insertion) -> None:
        desk = Desk.of(self._bench)
        if source := self._bench.own_document.lesson:
            desk.write(*insertion(source, desk.caret_in(source)))

    def _fill_numbers(self) -> None:
        self._numbers.clear()
        for name, meaning in fact_meanings(self._page()).items():
            self._numbers.addAction(f"{meaning}\t{{{name}}}", partial(self._put_number, name))

    def _put_number(self, name: str) -> None:
        self._editor.put(inserting.number(name, self._editor.text_before_cursor()))
        self._editor.setFocus()


def _add_picture(bench: Workbench, path: Path) -> None:
    """The lesson carries it until it is saved, as a slide shows it: small, and without metadata."""
    source, folder = bench.own_document.lesson, bench.own_history.file.folder
    carried = source.files if source else {}

    def read(job: Job) -> tuple[str, dict[str, bytes]]:
        content = slide_picture(content_of(path, MOST_PICTURE_BYTES), path.name)
        if folder and path.resolve().is_relative_to(folder.resolve()):
            name = path.resolve().relative_to(folder.resolve()).as_posix()
            if name not in carried:
                return inserting.escaped(name), {}

        def is_taken(name: str) -> bool:
            return carried.get(name, content) != content or bool(folder and (folder / name).exists())

        suffix = ".png" if content.startswith(b"\x89PNG") else ".jpg"
        name = inserting.picture_name(path.stem, suffix, is_taken)
        return name, {name: content}

    def insert(result: tuple[str, dict[str, bytes]]) -> None:
        (name, files), desk = result, Desk.of(bench)
        if source := bench.own_document.lesson:
            source = source.but(files=source.files | files)
            desk.write(*inserting.with_block(source, desk.caret_in(source), partial(inserting.picture, name)))

    bench.worker.submit(Job("picture", read, insert, bench.report, title=translatable("Opening")))
