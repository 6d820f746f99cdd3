"""A double click, or a key that is struck twice or held, must not act on what its first half brought up."""

from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, QPointF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QApplication

from perceptron_app.state.workbench import Workbench
from perceptron_engine.document.board import Board

_KEYS = (QEvent.Type.ShortcutOverride, QEvent.Type.KeyPress)
_CLICKS = (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonDblClick)
_NEAR_PIXELS = 24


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
