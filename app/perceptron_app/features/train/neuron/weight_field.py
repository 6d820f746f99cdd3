"""The field that opens over a weight."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QApplication, QLineEdit, QWidget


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
