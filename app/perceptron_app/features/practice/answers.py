"""The fields or buttons with which one question is answered."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QTextDocumentFragment
from PySide6.QtWidgets import QGridLayout, QLineEdit, QPushButton, QSizePolicy, QWidget

from perceptron_app import theme
from perceptron_app.controls.basic import button, literal
from perceptron_app.controls.text_view import FittedText
from perceptron_app.i18n import tr
from perceptron_app.plot.rich_text import laid_out
from perceptron_app.text.markup import paragraph, shortened
from perceptron_engine.teaching.questions import Ask, Question
from perceptron_engine.teaching.questions_by_form import Visit

from .wording import choices, field_label, placeholder

_MOVING_KEYS = (Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Home, Qt.Key.Key_End)
_LONGEST_ANSWER = 2000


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
