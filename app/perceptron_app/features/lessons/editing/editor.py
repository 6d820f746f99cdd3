"""A lesson's text beside the preview of the beat at its cursor, and the thumbnails of its scenes."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from perceptron_app import theme
from perceptron_app.controls.basic import box, button, column, label, put_icon, row, split
from perceptron_app.controls.panel import Panel
from perceptron_app.features.lessons.playing.lesson import Lesson
from perceptron_app.features.lessons.scenes.presses import place_at_beat
from perceptron_app.features.lessons.scenes.scripts import Reading
from perceptron_app.features.lessons.slides.images import SLIDE, Wish
from perceptron_app.i18n import language, tr, tr_count
from perceptron_app.state.workbench import Workbench
from perceptron_engine.document.document import Page
from perceptron_engine.lessons.scenes import Fault

from .desk import Caret, Desk
from .fault_list import FaultList
from .menus import InsertButton, LessonChooser
from .own_lesson import OwnLesson, Reader
from .preview import Preview, SceneStrip
from .text_editor import LONGEST_LINE, LineNumbers, TextEditor

_LOWEST_STRIP, _HEADER_HEIGHT = 120, 38


class _Slides(QWidget):
    """The preview as large as fits, and the thumbnails in what is left."""

    def __init__(self, preview: Preview, strip: SceneStrip) -> None:
        super().__init__()
        self._preview, self._strip = preview, strip
        preview.setParent(self)
        strip.setParent(self)
        self.setMinimumWidth(theme.current().px(300))

    def resizeEvent(self, event: QResizeEvent) -> None:
        px, width = theme.current().px, self.width()
        height = min(width * SLIDE.height() // SLIDE.width(), self.height() - px(_LOWEST_STRIP + 14))
        self._preview.setGeometry(0, 0, width, height)
        self._strip.setGeometry(0, height + px(14), width, self.height() - height - px(14))


class LessonEditor(Panel):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._desk, self._own = Desk.of(bench), OwnLesson.of(bench)
        self._shown: object = None
        """Which text is in the field."""
        self._caret = Caret()
        """As the field has it. The desk's differs when something else has moved it."""
        self.text, self.faults = TextEditor(bench), FaultList()
        self.line_numbers, self.fault_count = LineNumbers(self.text), label(kind="quiet")
        self.preview, self.strip = Preview(bench), SceneStrip(bench)
        self.chooser, self.status = LessonChooser(bench), label(kind="quiet")
        self.insert = InsertButton(bench, self.text, self._page_at_cursor)
        self.copy = button(tr("Copy to change"), self._copy, tr("Make this lesson your own"), "strong")
        self.play = button(tr("Play"), self._play, tr("Start at the scene with the cursor"), "primary")
        put_icon(self.play, "play", "paper")
        self._lay_out()
        self.fault_count.hide()
        self.setFocusProxy(self.text)
        self.text.typed.connect(self._take_typing)
        self.text.moved.connect(self._follow_cursor)
        self.text.refused.connect(self._explain_lock)
        self.strip.currentRowChanged.connect(self._go_to_scene)
        self.strip.itemDoubleClicked.connect(self._play)
        self.faults.checked.connect(self._mark_faults)
        self.faults.chosen.connect(self._go_to_fault)

    def _lay_out(self) -> None:
        px = self.look.px
        headers = (
            row(self.chooser, self.status, None, self.insert, self.copy, gap=9),
            row(self.preview.pager, None, self.play),
        )
        for header in headers:
            header.addStrut(px(_HEADER_HEIGHT))
        left = box(column(headers[0], (self.text, 1), self.fault_count, self.faults, gap=8), "")
        right = box(column(headers[1], (_Slides(self.preview, self.strip), 1), gap=8), "")
        halves = split(Qt.Orientation.Horizontal, {left: 37, right: 63})
        halves.setHandleWidth(px(16))
        whole = column(halves)
        whole.setContentsMargins(*map(px, (16, 8, 18, 14)))
        self.setLayout(whole)

    @property
    def _reader(self) -> Reader:
        return self._own.reader_of(self._desk.built_in)

    def refresh(self) -> None:
        name, source, file = self._desk.built_in, self._reader.source, self.bench.own_history.file
        if source is None:
            return
        caret = self._desk.caret_in(source, name)
        shown = (name or file, caret.language)
        is_another, is_moved = shown != self._shown, caret != self._caret
        self._shown, self._caret = shown, caret
        self.text.show_text(source.texts[caret.language], name is not None, is_another)
        if is_another:
            self.faults.check(None, "")
            self.strip.show_scenes((), language(), is_another_lesson=True)
            self.preview.show_beat(None)
        if is_another or is_moved:
            self.text.go_to(caret)
            if not self.strip.hasFocus():
                self.text.setFocus()
        self.chooser.show_lesson(self._translation)
        is_saved = file.holds_lesson(source)
        self.status.setText(tr("Saved") if is_saved else tr("Not saved"))
        self.status.setVisible(name is None)
        self.insert.setVisible(name is None)
        self.insert.setEnabled(not self.text.isReadOnly())
        self.copy.setVisible(name is not None)
        self._follow_cursor()

    @property
    def _translation(self) -> str:
        """The language of the text on show, unless that is the one with the fences."""
        source, code = self._reader.source, self._caret.language
        return code if source and code != next(iter(source.texts)) else ""

    def _follow_cursor(self) -> None:
        name, reading = self._desk.built_in, self._reader.current
        caret = self._caret = self._desk.carets[name] = self.text.caret(self._caret.language)
        if reading is None:
            return
        script, spoken = reading.script, reading.language_for(caret.language)
        self.faults.check(None if name else script, spoken)
        scene, previewed = -1, None
        if script.scenes:
            scene, beat = reading.place_at(caret.language, caret.line)
            shows_answer = reading.is_at_answer(caret.language, caret.line)
            previewed = Wish(script.scenes[scene], beat, spoken, shows_answer=shows_answer)
        self.preview.show_beat(previewed)
        is_new_scene = scene != self.strip.currentRow()
        with QSignalBlocker(self.strip):
            self.strip.show_scenes(script.scenes, spoken)
            self.strip.setCurrentRow(scene)
        if is_new_scene:
            self.strip.viewport().update()

    def _take_typing(self, text: str, gesture: object) -> None:
        self.strip.wait_for_typing()
        self.faults.wait_for_typing()
        if source := self.bench.own_document.lesson:
            self.bench.edit_own_lesson(source.but(texts=source.texts | {self._caret.language: text}), gesture)

    def _explain_lock(self) -> None:
        if self._desk.built_in:
            self.bench.told.emit(tr("This lesson is built in. Copy it to change it."))
        else:
            words = tr(
                "A line has over {letters:,} characters. Shorten it in another editor.", letters=LONGEST_LINE
            )
            self.bench.told.emit(words)

    def _page_at_cursor(self) -> Page:
        if self.preview.shown is None:
            return Page.TRAIN
        return place_at_beat(*self.preview.shown[:2]).document.page

    def _go_to_scene(self, place: int) -> None:
        if place >= 0 and (reading := self._reader.latest):
            code = self._caret.language
            self._desk.show(self._desk.built_in, Caret(code, reading.line_of(code, place)))

    def _mark_faults(self) -> None:
        total = self.faults.total
        self.fault_count.setText(tr_count("{count:,} mistake to mend", "{count:,} mistakes to mend", total))
        self.fault_count.setVisible(total > 0)
        self.text.mark_lines(
            each.line for each in self.faults.faults if each.translation == self._translation
        )

    def _go_to_fault(self, fault: Fault) -> None:
        if source := self._reader.source:
            self._desk.show(None, Caret(fault.translation or next(iter(source.texts)), fault.line))
            self.text.setFocus()

    def _play(self) -> None:
        self._own.with_shown(Lesson.of(self.bench).start)

    def _copy(self) -> None:
        bench = self.bench

        def copy(reading: Reading) -> None:
            if source := reading.script.source:
                bench.new_lesson_wanted.emit(source.but(files=reading.folder.gathered()))

        self._reader.when_read(copy)
