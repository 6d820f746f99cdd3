"""Fields that edit a record. A refused value gets its message beside the field, and changes nothing."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QGridLayout, QLabel, QLineEdit, QWidget

from perceptron_app import theme
from perceptron_app.i18n import explain
from perceptron_engine.base.numerals import (
    exact_text,
    parse_decimal,
    parse_number,
    parse_numbers,
    parse_whole,
    split_list,
)
from perceptron_engine.base.reasons import Reason, Refusal

from .basic import label
from .chooser import Choices, Chooser

Format = tuple[Callable[[str], Any], Callable[[Any], str]]
"""How to read a field's text, and how to write its value."""


_MOST_TYPED = 100_000
_MOST_LISTED = 5_000


class FieldReason(Reason):
    TOO_LONG = "A field takes up to {count:,} characters."
    SHORTENED = "Only the start of this long list is shown. To change it, replace the whole list."


def _listing(values: Any) -> str:
    text = ", ".join(str(v) if isinstance(v, int) else exact_text(v) for v in values[:_MOST_LISTED])
    if len(values) > _MOST_LISTED or len(text) > _MOST_TYPED:
        return text[:1000].rpartition(", ")[0] + ", …"
    return text


def _typed(field: QLineEdit) -> str:
    text = field.text()
    if len(text) > _MOST_TYPED:
        raise Refusal(FieldReason.TOO_LONG, count=_MOST_TYPED)
    if text.endswith(", …"):
        raise Refusal(FieldReason.SHORTENED)
    return text


def _wholes(text: str) -> tuple[int, ...]:
    items = split_list(text)
    values = {item: parse_whole(item) for item in dict.fromkeys(items)}
    return tuple(values[item] for item in items)


FRACTION: Format = (parse_number, exact_text)
DECIMAL: Format = (parse_decimal, exact_text)
WHOLE: Format = (parse_whole, str)
FRACTIONS: Format = (parse_numbers, _listing)
WHOLES: Format = (_wholes, _listing)


def optional(kind: Format) -> Format:
    """The same format, but reading an empty field as None."""
    read, write = kind
    return (
        lambda text: read(text) if text.strip() else None,
        lambda value: "" if value is None else write(value),
    )


class RecordForm(QWidget):
    def __init__(
        self,
        read: Callable[[], Any],
        change: Callable[[dict[str, Any]], None],
        companions: Callable[[str, Any], dict[str, Any]] = lambda key, value: {},
    ) -> None:
        """`read` gives the record. `change` applies new values to it, or raises a refusal.

        `companions` names the other values that one field's change brings with it.
        """
        super().__init__()
        self._read, self._change, self._companions = read, change, companions
        self._shown: Any = None
        self._writers: dict[str, Callable[[Any], None]] = {}
        self._values: dict[str, Any] = {}
        self._messages: dict[str, QLabel] = {}
        self._captions: dict[str, QLabel] = {}
        self.fields: dict[str, QWidget] = {}
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setVerticalSpacing(theme.current().px(5))
        self._grid.setColumnStretch(1, 1)

    def add_text(self, key: str, caption: str, kind: Format, placeholder: str = "") -> None:
        field = QLineEdit(placeholderText=placeholder, maxLength=_MOST_TYPED + 1)
        field.setMinimumWidth(theme.current().px(44))

        def write(value: Any) -> None:
            field.setText(kind[1](value))
            field.setCursorPosition(0)

        def commit() -> None:
            if field.isModified():
                field.setModified(False)
                if self._attempt(key, lambda: kind[0](_typed(field))):
                    write(getattr(self._read(), key))

        def finish() -> None:
            """Commit the field and give the focus back, so that the arrow keys and Space drive the run."""
            commit()
            if not self._messages[key].text():
                self.window().setFocus()

        field.editingFinished.connect(commit)
        field.returnPressed.connect(finish)
        self._add(key, caption, field, write)

    def add_choice(self, key: str, caption: str, options: Mapping[Any, str]) -> Chooser:
        chooser = Chooser(caption, options, partial(self._choose, key))
        chooser.objection = partial(self.objection, key)
        self._add(key, caption, chooser, chooser.show_value)
        return chooser

    def add_choices(self, key: str, caption: str, options: Mapping[Any, str]) -> None:
        """Spread out, for a setting that is changed often."""
        choices = Choices(caption, options, partial(self._choose, key))
        choices.objection = partial(self.objection, key)
        if not choices.is_one_row:
            self._captions[key] = self.add_heading(caption)
        self._add(key, caption if choices.is_one_row else "", choices, choices.show_value)

    def add_switch(
        self, caption: str, options: Mapping[Any, str], own: Any, on_choice: Callable[[Any], None]
    ) -> Chooser:
        """Add a chooser that switches to another form. `own` is the option that stands for this form."""

        def choose(value: Any) -> None:
            chooser.show_value(own)
            on_choice(value)

        chooser = Chooser(caption, options, choose)
        chooser.show_value(own)
        self.add_control(caption, chooser)
        return chooser

    def add_control(self, caption: str, control: QWidget) -> QLabel:
        """One that reads and changes the record by itself. Gives its caption."""
        line, words = self._grid.rowCount(), label(caption, "quiet")
        words.setFixedHeight(theme.current().px(32))
        self._grid.addWidget(words, line, 0, Qt.AlignmentFlag.AlignTop)
        self._grid.addWidget(control, line, 1)
        return words

    def add_heading(self, text: str) -> QLabel:
        heading = label(text, "heading")
        heading.setAlignment(Qt.AlignmentFlag.AlignBottom)
        heading.setFixedHeight(theme.current().px(34))
        self.add_wide(heading)
        return heading

    def add_check(self, key: str, caption: str) -> None:
        check = QCheckBox(caption)
        check.setAccessibleName(caption)
        check.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        check.clicked.connect(partial(self._choose, key, None))
        self._add(key, "", check, check.setChecked)

    def add_wide(self, widget: QWidget) -> None:
        self._grid.addWidget(widget, self._grid.rowCount(), 0, 1, 2)

    def show_field(self, key: str, visible: bool) -> None:
        self.fields[key].setVisible(visible)
        if key in self._captions:
            self._captions[key].setVisible(visible)
        if not visible:
            self._mark(key, "")

    def objection(self, key: str, value: Any) -> str:
        try:
            self._read().but(**{key: value} | self._companions(key, value))
        except Refusal as refusal:
            return explain(refusal)
        return ""

    def commit(self) -> bool:
        """Take what has been typed. False if any of it is refused."""
        for field in self.fields.values():
            if isinstance(field, QLineEdit):
                field.editingFinished.emit()
        return not any(field.property("wrong") for field in self.fields.values())

    def refresh(self) -> bool:
        """Rewrite just the fields whose values have changed, so that typing elsewhere survives."""
        record = self._read()
        if record is self._shown:
            return False
        self._shown = record
        for key, write in self._writers.items():
            if key not in self._values or self._values[key] != getattr(record, key):
                self._values[key] = getattr(record, key)
                write(self._values[key])
                self._mark(key, "")
            elif isinstance(self.fields[key], Choices):  # Other values may be allowed now.
                write(self._values[key])
        return True

    def _add(self, key: str, caption: str, field: QWidget, write: Callable[[Any], None]) -> None:
        if caption:
            self._captions[key] = self.add_control(caption, field)
            if not isinstance(field, Chooser):  # It adds its value to its name.
                field.setAccessibleName(caption)
        else:
            self.add_wide(field)
        self.fields[key], self._writers[key], self._messages[key] = field, write, label(wrap=True)
        self.add_wide(self._messages[key])
        self._messages[key].hide()

    def _choose(self, key: str, value: Any, *_: object) -> None:
        field = self.fields[key]
        self._attempt(key, lambda: field.isChecked() if isinstance(field, QCheckBox) else value)
        self._writers[key](getattr(self._read(), key))

    def _attempt(self, key: str, value: Callable[[], Any]) -> bool:
        self._mark(key, "")
        try:
            new = value()
            self._change({key: new} | self._companions(key, new))
        except Refusal as refusal:
            self._mark(key, explain(refusal))
            return False
        return True

    def _mark(self, key: str, message: str) -> None:
        field, note = self.fields[key], self._messages[key]
        if message != note.text():
            note.setText(message)
            note.setObjectName("problem")
            note.setVisible(bool(message))
            field.setProperty("wrong", bool(message))
            field.setAccessibleDescription(message)
            for widget in (field, note):
                widget.style().polish(widget)
