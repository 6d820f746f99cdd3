"""The button that names the lesson on show, and offers the others."""

from functools import partial

from PySide6.QtWidgets import QMenu

from perceptron_app.controls.basic import add_check
from perceptron_app.controls.chooser import DropButton
from perceptron_app.features.lessons.scenes.scripts import shipped_titles
from perceptron_app.i18n import tr, wording
from perceptron_app.state.workbench import Workbench
from perceptron_resources import lesson_paths

from .desk import Caret, Desk
from .inserting import first_lesson
from .own_lesson import OwnLesson


def _language_name(code: str) -> str:
    return {"en": tr("English"), "zh": tr("Chinese")}.get(code, code[:20])


class LessonChooser(DropButton):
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
        menu.addAction(tr("New"), lambda: bench.new_lesson_wanted.emit(first_lesson()))
        menu.addAction(tr("Open…"), lambda: bench.opening_wanted.emit())

    def _turn_to(self, shown: str, code: str) -> None:
        """At the same beat."""
        name, line = self._desk.built_in, 1
        reading = self._own.reader_of(name).latest
        if reading and reading.script.scenes:
            line = reading.line_of(code, *reading.place_at(shown, self._desk.carets.get(name, Caret()).line))
        self._desk.show(name, Caret(code, line))
