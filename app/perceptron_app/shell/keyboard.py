"""Shares the keys between the window's shortcuts and the control that has the focus.

Page Down and Page Up always stay with the window, since a clicker sends them.
"""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QLineEdit,
    QSlider,
    QTabBar,
    QWidget,
)

_SIDEWAYS = {Qt.Key.Key_Left, Qt.Key.Key_Right}
_ARROWS = {*_SIDEWAYS, Qt.Key.Key_Up, Qt.Key.Key_Down}
_DIGITS = {Qt.Key(ord(digit)) for digit in "0123456789"}


def _own_keys(widget: QObject) -> set[Qt.Key]:
    if isinstance(widget, QAbstractButton):
        return {Qt.Key.Key_Space}
    if isinstance(widget, QAbstractItemView) and widget.editTriggers():
        starts_a_number = {*_DIGITS, Qt.Key.Key_Minus, Qt.Key.Key_Plus, Qt.Key.Key_Period}
        return _ARROWS | starts_a_number
    if isinstance(widget, QAbstractItemView):
        return _ARROWS
    if widget.property("takes_arrows") or isinstance(widget, QSlider | QTabBar):
        return _SIDEWAYS
    return set()


class KeySharing(QObject):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._watch)

    def _watch(self, old: QWidget | None, new: QWidget | None) -> None:
        if new and _own_keys(new):
            new.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        is_key = event.type() is QEvent.Type.ShortcutOverride
        if is_key and isinstance(event, QKeyEvent) and event.key() in _own_keys(watched):
            event.accept()
            return True
        return False


def commit_typing() -> None:
    """Commit the field being typed in, so that a command sees its value even before Enter."""
    field = QApplication.focusWidget()
    if isinstance(field, QLineEdit) and field.isModified():
        field.clearFocus()
