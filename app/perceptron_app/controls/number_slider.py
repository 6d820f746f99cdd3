"""One number, which slides through round values or is typed."""

from collections.abc import Callable, Sequence
from fractions import Fraction

from PySide6.QtCore import QEvent, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QFocusEvent, QFontMetrics, QKeyEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QLineEdit, QSizePolicy, QSlider, QStyle, QWidget

from perceptron_app import theme
from perceptron_app.i18n import explain, tr
from perceptron_engine.base.numerals import exact_text, parse_number
from perceptron_engine.base.reasons import Refusal

from .basic import label, row

_TYPE_SIZE, _KNOB = 19, 18
_MOST_TYPED = 60


class Slider(QSlider):
    """A press moves the knob there. It ignores the wheel, and a click leaves the keys with the run."""

    def __init__(self, name: str) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(True)
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            knob = theme.current().px(_KNOB)
            place, span = round(event.position().x() - knob / 2), self.width() - knob
            self.setValue(QStyle.sliderValueFromPosition(self.minimum(), self.maximum(), place, span))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class _NumberField(QLineEdit):
    """A click selects the number. Enter, Esc and a click elsewhere give the keys back to the window."""

    abandoned = Signal()

    def __init__(self) -> None:
        super().__init__(maxLength=_MOST_TYPED)
        self.setObjectName("bare")
        self.returnPressed.connect(lambda: self.window().setFocus())

    def focusInEvent(self, event: QFocusEvent) -> None:
        """Qt gives the focus of a click to the nearest ancestor that takes it."""
        self.window().setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        super().focusInEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.window().setFocusPolicy(Qt.FocusPolicy.NoFocus)
        super().focusOutEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if not self.isModified():
            self.selectAll()

    def event(self, event: QEvent) -> bool:
        if not (isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape):
            return super().event(event)
        if event.type() is QEvent.Type.KeyPress:
            self.setModified(False)
            self.abandoned.emit()
            self.window().setFocus()
        event.accept()  # Before the window's own Esc.
        return True


class NumberSlider(QWidget):
    refused = Signal(str)
    """Why a value was not taken. The field then shows the present one again."""

    def __init__(
        self,
        symbol: str,
        name: str,
        stops: Sequence[Fraction],
        change: Callable[[Fraction, object], None],
    ) -> None:
        """`change` takes a value and its gesture, which one drag shares. It may raise a refusal."""
        super().__init__()
        self._stops, self._change, self._value = stops, change, stops[0]
        self._gesture: object = None
        self._look = look = theme.current()
        type_size = f"font-size: {look.px(_TYPE_SIZE)}px;"
        letter, equals = label(symbol), label(" =")
        self.field = _NumberField()
        for text in (letter, equals, self.field):
            text.setFont(look.font(_TYPE_SIZE, serif=True))
            text.setStyleSheet(type_size + "font-style: italic;" * (text is letter))
        self.field.setAccessibleName(name)
        self.field.setToolTip(tr("{name}. Click the number to type another.", name=name))
        self.field.editingFinished.connect(self._take_typed)
        self.field.abandoned.connect(lambda: self.show_value(self._value))
        self.field.textChanged.connect(self._fit_field)
        self.slider = Slider(name)
        self.slider.setToolTip(name)
        self.slider.setMaximum(len(stops) - 1)
        self.slider.setMinimumWidth(look.px(48))
        self.slider.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.slider.sliderPressed.connect(self._begin_drag)
        self.slider.sliderReleased.connect(self._fit_field)
        self.slider.valueChanged.connect(self._slide)
        self.setLayout(row(letter, equals, self.field, (self.slider, 1), gap=2))

    def show_value(self, value: Fraction) -> None:
        is_typing = value == self._value and self.field.isModified()
        if not is_typing and self.field.text() != _written(value):
            self.field.setText(_written(value))
            self.field.setCursorPosition(0)
        self._value = value
        nearest = min(range(len(self._stops)), key=lambda place: abs(self._stops[place] - value))
        with QSignalBlocker(self.slider):
            self.slider.setValue(nearest)

    def point_at(self, name: str) -> None:
        """Make ready for typing, if it has this name."""
        if name == self.field.accessibleName() and self.isVisible():
            self.field.setFocus()
            self.field.selectAll()

    def _fit_field(self) -> None:
        """Room for any stop, so that the slider stays under the mouse."""
        if not self.slider.isSliderDown():
            measure = QFontMetrics(self._look.font(_TYPE_SIZE, serif=True)).horizontalAdvance
            widest = max(map(measure, (self.field.text()[:10], *map(_written, self._stops))))
            self.field.setFixedWidth(widest + self._look.px(14))

    def _begin_drag(self) -> None:
        self._gesture = object()

    def _slide(self, place: int) -> None:
        self._attempt(lambda: self._stops[place], self._gesture if self.slider.isSliderDown() else None)

    def _take_typed(self) -> None:
        if self.field.isModified():
            self.field.setModified(False)
            self._attempt(lambda: parse_number(self.field.text()), None)

    def _attempt(self, value: Callable[[], Fraction], gesture: object) -> None:
        try:
            self._change(value(), gesture)
        except Refusal as refusal:
            self.refused.emit(explain(refusal))
        self.show_value(self._value)


def _written(value: Fraction) -> str:
    return exact_text(value).replace("-", "−")
