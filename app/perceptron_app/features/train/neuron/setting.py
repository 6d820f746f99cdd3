"""Setting one weight by hand, and the field that opens over it."""

from collections.abc import Callable
from fractions import Fraction

from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QApplication, QLineEdit, QWidget

from perceptron_app.plot.viewport import round_step
from perceptron_app.state.workbench import Workbench
from perceptron_engine.base.numerals import exact
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.document.board import Board
from perceptron_engine.frame import Frame
from perceptron_engine.runs.run import Learner

from .flow import Slot


def refusal_to_set(settings: Learner, slot: Slot) -> Refusal | None:
    return settings.refusal_of(w0=(1,)) if slot.unit is None else None


def has_same_weights(board: Board, frame: Frame) -> bool:
    """False while the picture of another network waits to be replaced."""
    wanted, shown = board.settings.feature_map(board.dataset.features), frame.samples.map
    return (wanted.given, wanted.lift, wanted.count) == (shown.given, shown.lift, shown.count)


class WeightEdit:
    """One gesture on one weight, and so one undo step. The neuron's other weights stay as they are shown."""

    def __init__(self, bench: Workbench, frame: Frame, slot: Slot) -> None:
        self._bench, self.slot = bench, slot
        # The frame may still be that from before the last edit, so the settings come first.
        board = bench.board
        self._features = board.settings.feature_map(board.dataset.features)
        if slot.unit is not None:
            self._weights = self._features.units[slot.unit]
        elif board.cursor.count == 0:
            self._weights = board.settings.start(self._features)
        else:
            self._weights = frame.weights
        self.original = self.value = slot.value_in(self._weights)

    @property
    def notch(self) -> Fraction:
        """A round amount to move by, which suits the size of the weights."""
        values = (*self._weights.w, self._weights.b)
        largest = max(map(abs, values))
        for notch in (Fraction(1, 2), Fraction(1, 10)):
            if largest <= 40 * notch and all(value % notch == 0 for value in values):
                return notch
        return exact(round_step(max(float(largest) / 20, 1e-50)))

    def move(self, notches: int) -> None:
        """To this many notches from where the gesture began."""
        notch = self.notch
        self.set((round(self.original / notch) + notches) * notch if notches else self.original)

    def set(self, value: Fraction) -> None:
        """Raises a `Refusal`, and changes nothing, if the settings cannot take it."""
        board, given = self._bench.board, self._features.given
        numbers = [*self._weights.w, self._weights.b]
        numbers[-1 if self.slot.feature is None else self.slot.feature] = value
        if self.slot.unit is None:
            settings = board.settings.but(w0=tuple(numbers[:-1]), b0=numbers[-1])
        else:
            hidden, start = list(self._features.hidden), self.slot.unit * (given + 1)
            hidden[start : start + given + 1] = numbers
            settings = board.settings.but(hidden=tuple(hidden), hidden_seed=None)
        settings.start(settings.feature_map(board.dataset.features))
        self.value = value
        self._bench.playback.pause()
        cursor = board.cursor.but(count=0, is_testing=False)
        self._bench.edit_board(board.with_settings(settings).but(cursor=cursor), self)


class WeightField(QLineEdit):
    """Enter or leaving it commits what was typed, and Esc drops it. After Enter, a refused text stays."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._take: Callable[[str], bool] | None = None
        self._subject: object = None
        self._had_focus: QWidget | None = None
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.returnPressed.connect(self._enter)
        self.hide()

    def open(self, place: QRectF, text: str, subject: object, take: Callable[[str], bool]) -> None:
        self._take, self._subject, self._had_focus = take, subject, QApplication.focusWidget()
        self.resize(max(round(place.width()), 5 * self.fontMetrics().height()), self.sizeHint().height())
        self.move(place.center().toPoint() - self.rect().center())
        self.setText(text)
        self.show()
        self.setFocus()
        self.selectAll()

    def commit(self) -> None:
        take, is_changed = self._take, self.isModified()
        self._close()
        if take and is_changed:
            take(self.text())

    def _enter(self) -> None:
        if self._take and self.isModified() and not self._take(self.text()):
            self.setModified(False)  # So that leaving it does not repeat the refusal.
            self.selectAll()
        else:
            self._close()

    def close_unless(self, subject: object) -> None:
        """What is typed belongs to the subject that it was opened for."""
        if subject is not self._subject:
            self._close()

    def _close(self) -> None:
        if self._take is None:
            return
        self._take = None
        if self.hasFocus() and self._had_focus:
            self._had_focus.setFocus()
        self.hide()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() is not Qt.FocusReason.PopupFocusReason:
            self.commit()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape:
            event.accept()
            if event.type() is QEvent.Type.KeyPress:
                self._close()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        super().keyPressEvent(event)
        event.accept()  # Or Enter would reach the neuron, and open the field again.
