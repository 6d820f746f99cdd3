"""The fields or buttons with which one question is answered."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, QPointF, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QMouseEvent, QTextDocumentFragment
from PySide6.QtWidgets import QApplication, QGridLayout, QLineEdit, QPushButton, QSizePolicy, QWidget

from perceptron_app import theme
from perceptron_app.controls.basic import button, literal
from perceptron_app.controls.text_view import FittedText
from perceptron_app.i18n import tr
from perceptron_app.plot.rich_text import laid_out
from perceptron_app.state.workbench import Workbench
from perceptron_app.text.markup import paragraph, shortened
from perceptron_engine.document.board import Board
from perceptron_engine.teaching.questions import Ask, Question
from perceptron_engine.teaching.questions_by_form import Visit

from .wording import choices, field_label, placeholder

_KEYS = (QEvent.Type.ShortcutOverride, QEvent.Type.KeyPress)
_CLICKS = (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonDblClick)
_NEAR_PIXELS = 24
_MOVING_KEYS = (Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Home, Qt.Key.Key_End)
_LONGEST_ANSWER = 2000


class _Press(NamedTuple):
    source: int | QPointF
    """A key, or the place of a click."""
    time: int
    board: Board
    """As it was before the press."""


def _has_moved_on(before: Board, now: Board) -> bool:
    """To another question, its working or the result. Editing the problem and looking back are no moves."""
    if not (before.practice and now.practice) or before.dataset is not now.dataset:
        return False
    old, new = (
        (attempt.visit, attempt.question, attempt.is_shown, attempt.is_finished)
        for attempt in (before.practice, now.practice)
    )
    return old != new or (now.is_at_question and not before.is_at_question)


class RepeatFilter(QObject):
    """Install it on a QWindow, which gets each press before any widget or shortcut does."""

    def __init__(self, bench: Workbench, parent: QObject) -> None:
        super().__init__(parent)
        self._bench = bench
        self._last: _Press | None = None
        self._drops_release, self._key_released_at = False, 0

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() in _KEYS:
            is_command = event.modifiers() & Qt.KeyboardModifier.ControlModifier
            # X11 repeats a key by a release and a press at one time, and Qt does not always notice.
            is_held = event.isAutoRepeat() or 0 < event.timestamp() == self._key_released_at
            if not is_command and self._is_repeat(event.key(), event.timestamp(), is_held):
                event.accept()  # Or the key would go to a shortcut.
                return True
        elif isinstance(event, QKeyEvent):
            self._key_released_at = event.timestamp()
        elif isinstance(event, QMouseEvent) and event.type() in _CLICKS:
            self._drops_release = self._is_repeat(event.globalPosition(), event.timestamp(), False)
            return self._drops_release
        elif event.type() is QEvent.Type.MouseButtonRelease:
            return self._drops_release
        return False

    def _is_repeat(self, source: int | QPointF, time: int, is_held: bool) -> bool:
        """Remembers a press that is none."""
        if (last := self._last) and _has_moved_on(last.board, self._bench.board):
            if isinstance(source, QPointF) and isinstance(last.source, QPointF):
                is_same = (source - last.source).manhattanLength() < _NEAR_PIXELS
            else:
                is_same = source == last.source
            if is_same and (is_held or 0 < time - last.time < QApplication.doubleClickInterval()):
                return True
        self._last = _Press(source, time, self._bench.board)
        return False


class AnswerField(QLineEdit):
    def event(self, event: QEvent) -> bool:
        """While it is empty, it leaves Undo and the keys that move through the run to the window."""
        is_offered = isinstance(event, QKeyEvent) and event.type() is QEvent.Type.ShortcutOverride
        if is_offered and isinstance(event, QKeyEvent) and not self.text():
            keys = QKeySequence.StandardKey
            if event.key() in _MOVING_KEYS or event.matches(keys.Undo) or event.matches(keys.Redo):
                event.ignore()
                return False
        return super().event(event)

    def mark(self, is_wrong: bool) -> None:
        if bool(self.property("wrong")) != is_wrong:
            self.setProperty("wrong", is_wrong)
            self.style().polish(self)


def _keys(question: Question, names: dict[int, str]) -> list[str]:
    """A class with a name of one letter or digit is chosen by that, and others by their number."""
    if question.ask is Ask.TEST:
        return ["Y", "N"]
    own = [name.upper() for name in names.values()]
    if len(set(own)) == len(own) and all(
        len(name) == 1 and name.isascii() and name.isalnum() for name in own
    ):
        return own
    return [str((value + 1) % 10) for value in names]


def _across(question: Question) -> int:
    """How many fields share a row."""
    count = len(question.fields)
    if question.ask is Ask.MATRIX and len(question.fields[0].answer) > 1:
        return 1
    if question.fields[0].unit is not None:  # Names need room.
        return 1 if count <= 4 else 2
    return 2 if count == 4 else min(count, 3)


def _caption(html: str) -> FittedText:
    caption = FittedText(theme.current(), "")
    caption.show_html(paragraph(html))
    size = laid_out(caption.html, theme.current()).size().toSize()
    caption.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
    caption.setFixedSize(size.width() + 2, size.height() + 2)
    return caption


class Answers(QWidget):
    def __init__(self, visit: Visit, question: Question, choose: Callable[[int], None]) -> None:
        super().__init__()
        self.fields: list[AnswerField] = []
        self.buttons: dict[str, QPushButton] = {}
        """By the key that presses each."""
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, theme.current().px(4))
        self._grid.setSpacing(theme.current().px(5))
        if question.ask.is_choice:
            self._add_buttons(question, choices(visit, question), choose)
        else:
            self._add_fields(visit, question)

    def _add_buttons(self, question: Question, names: dict[int, str], choose: Callable[[int], None]) -> None:
        across = 3 if max(map(len, names.values())) > 2 else 5
        for place, (key, (value, name)) in enumerate(zip(_keys(question, names), names.items(), strict=True)):
            text = literal(shortened(name, 10))
            if question.ask is Ask.WINNER and key != name.upper():
                text = f"{key}: {text}"
            self.buttons[key] = button(text, partial(choose, value), tr("Or press {key}", key=key))
            self._grid.addWidget(self.buttons[key], *divmod(place, across))

    def _add_fields(self, visit: Visit, question: Question) -> None:
        across = _across(question)
        is_named = question.ask is Ask.SCORE and len(question.fields) > 1
        for place, wanted in enumerate(question.fields):
            row, column = divmod(place, across)
            name = field_label(visit, wanted)
            field = AnswerField(placeholderText=placeholder(question, wanted), maxLength=_LONGEST_ANSWER)
            field.setAccessibleName(QTextDocumentFragment.fromHtml(name).toPlainText() or tr("Points"))
            if name:
                caption = _caption(f"{name}:" if is_named else f"{name}&nbsp;=")
                self._grid.addWidget(caption, row, 2 * column, Qt.AlignmentFlag.AlignRight)
            self._grid.addWidget(field, row, 2 * column + 1)
            self._grid.setColumnStretch(2 * column + 1, 3 if len(wanted.answer) > 1 else 1)
            self.fields.append(field)

    @property
    def texts(self) -> tuple[str, ...]:
        return tuple(field.text() for field in self.fields)

    def show_texts(self, texts: tuple[str, ...]) -> None:
        for field, text in zip(self.fields, texts, strict=False):
            if field.text() != text:
                field.setText(text)

    def mark(self, wrong: int | None) -> None:
        for place, field in enumerate(self.fields):
            field.mark(place == wrong)
