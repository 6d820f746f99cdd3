"""Has a screen reader say each step, once the steps have paused."""

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QWidget

from perceptron_app import theme
from perceptron_app.controls.text_view import FittedText
from perceptron_app.controls.transport import ScaleBar
from perceptron_app.features.lessons.playing.lesson import Browsing, Lesson
from perceptron_app.features.practice.card import PracticeCard
from perceptron_app.features.train.panels.step_card import step_text
from perceptron_app.plot.rich_text import laid_out
from perceptron_app.state.player import Player
from perceptron_app.state.workbench import Workbench

_PAUSE_MS = 250


class Announcer(QObject):
    said = Signal(str)

    def __init__(self, bench: Workbench, window: QWidget) -> None:
        super().__init__(window)
        self._bench, self._window = bench, window
        self._place: object = (bench.document.page, bench.board.cursor)
        self._cursor = bench.board.cursor
        self._slide_lines: list[str] = []
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._follow)
        bench.changed.connect(self._wait)
        bench.told.connect(self._say)

    def _wait(self) -> None:
        if QAccessible.isActive():
            self._pause.start()

    def _follow(self) -> None:
        """A result that is still being computed brings another change when it comes."""
        bench = self._bench
        if bench.is_training and bench.run.is_pending:
            return
        if (place := self._present_place()) != self._place:
            self._place = place
            self._say("\n".join(self._lines()))

    def _present_place(self) -> object:
        bench, document = self._bench, self._bench.document
        if bench.board.is_practising and bench.is_training:  # An answer changes the card, and not the step.
            return self._lines()
        if bench.mode.lesson and bench.mode.scene:
            lesson = Lesson.of(bench)
            return bench.mode.lesson.index, lesson.place, lesson.task, lesson.typed
        return document.page, bench.board.cursor if bench.is_training else self._lines()

    def _lines(self) -> list[str]:
        bench = self._bench
        if bench.mode.scene:
            has_stepped, self._cursor = self._cursor != bench.board.cursor, bench.board.cursor
            return self._new_on_slide() or (self._step() if bench.is_training and has_stepped else [])
        self._slide_lines = []
        if bench.board.is_practising and bench.is_training:  # Its card shows no answer before its time.
            return [text for card in self._window.findChildren(PracticeCard) for text in _texts_in(card)]
        if bench.is_training:
            return self._step()
        places = [bar.place.text() for bar in self._window.findChildren(ScaleBar) if bar.isVisible()]
        return places if Player.of(bench).is_playing else places + _texts_in(self._window)

    def _step(self) -> list[str]:
        """During play there is time for the heading alone."""
        lines = laid_out(step_text(self._bench), theme.current()).toPlainText().splitlines()
        return lines[:1] if self._bench.playback.is_playing else lines

    def _new_on_slide(self) -> list[str]:
        from perceptron_app.features.lessons.playing.buttons import key_hint
        from perceptron_app.features.lessons.playing.overview import scene_names
        from perceptron_app.features.lessons.slides.slide import plain_words

        bench, before = self._bench, self._slide_lines
        lesson, playing = Lesson.of(bench), bench.mode.lesson
        assert playing
        if isinstance(lesson.task, Browsing):
            words = scene_names(playing.scenes)[lesson.task.scene]
        else:
            words = plain_words(playing.scene, lesson.place, bench)
        self._slide_lines = f"{words}\n{key_hint(lesson)}".splitlines()
        return [line for line in self._slide_lines if line not in before]

    def _say(self, text: str) -> None:
        if text and QAccessible.isActive():
            QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self._window, text))
            self.said.emit(text)


def _texts_in(widget: QWidget) -> list[str]:
    return [text.text() for text in widget.findChildren(FittedText) if text.isVisible() and text.html]
