"""Setting one weight by hand, and the field that opens over it."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QApplication, QLineEdit, QWidget

from perceptron_app.features.train.hidden.layer import start_again
from perceptron_app.features.train.hidden.lines import learnt_network
from perceptron_app.plot.viewport import round_step
from perceptron_app.state.workbench import Workbench
from perceptron_app.text.decimals import printed_unit
from perceptron_engine.base.linear import Weights
from perceptron_engine.base.numerals import exact
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.document.board import Board
from perceptron_engine.frame import Frame
from perceptron_engine.runs.network import Network, NetworkRule
from perceptron_engine.runs.run import Learner
from perceptron_engine.teaching.by_hand import flattened

from .flow import Slot


def refusal_to_set(settings: Learner, slot: Slot) -> Refusal | None:
    return settings.refusal_of(w0=(1,)) if slot.unit is None else None


def has_same_weights(board: Board, frame: Frame[Any]) -> bool:
    """False while the picture of another network waits to be replaced."""
    if board.settings.learns_hidden_units:
        return learnt_network(board, frame) is not None
    if isinstance(frame.weights, Network):
        return False
    wanted, shown = board.settings.feature_map(board.dataset.features), frame.samples.map
    return (wanted.given, wanted.lift, wanted.count) == (shown.given, shown.lift, shown.count)


def _on_show(board: Board, frame: Frame[Any]) -> tuple[list[Weights], Weights]:
    """The hidden units and the output unit. The frame may predate the last edit, so settings come first."""
    settings, is_at_start = board.settings, board.cursor.count == 0
    if not isinstance(rule := settings.rule, NetworkRule):
        features = settings.feature_map(board.dataset.features)
        units = list(features.units) if features.is_hidden else []
        return units, settings.start(features) if is_at_start else frame.weights
    if is_at_start:
        start = rule.start(frame.samples)
        return start.units, start.output_unit
    return list(map(printed_unit, frame.weights.hidden)), printed_unit(frame.weights.output)


class WeightEdit:
    """One gesture on one weight, and so one undo step. The other weights stay as they are shown."""

    def __init__(self, bench: Workbench, frame: Frame[Any], slot: Slot) -> None:
        self._bench, self.slot = bench, slot
        self._units, self._output = _on_show(bench.board, frame)
        self._weights = self._output if slot.unit is None else self._units[slot.unit]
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
        board, units, output = self._bench.board, list(self._units), self._output
        numbers = [*self._weights.w, self._weights.b]
        numbers[-1 if self.slot.feature is None else self.slot.feature] = value
        changed = Weights(tuple(numbers[:-1]), numbers[-1])
        if self.slot.unit is None:
            output = changed
        else:
            units[self.slot.unit] = changed
        hidden = {"hidden": flattened(units), "hidden_seed": None}
        if board.settings.learns_hidden_units:  # Every unit starts again from where it is.
            settings = board.settings.starting_from(output, **hidden)
        elif self.slot.unit is None:
            settings = board.settings.starting_from(output)
        else:
            settings = board.settings.but(**hidden)
        settings.check_start(board.dataset)
        self.value = value
        start_again(self._bench, settings, self)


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
