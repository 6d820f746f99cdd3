"""Whether moves are coming faster than anyone can read, and when the words are due."""

from enum import Enum, auto
from time import monotonic

from PySide6.QtCore import QObject, QTimer, Signal

_WORDS_SECONDS = 0.1
_QUICK_SECONDS = 0.08
"""A move is quick if it comes this soon after the last."""
_QUICK_MOVES = 2
"""So many in a row are fast. A double press is not."""


class Haste(Enum):
    """What is moving too fast to be read."""

    NONE = auto()
    DRAG = auto()
    STEPS = auto()


class Tempo(QObject):
    """A move is a step of the cursor, or a part of a drag. Any other change by the user ends fast moves."""

    came_to_rest = Signal()
    """Fast moves have stopped by themselves."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.words_are_due = True
        """Always at rest. While moves are fast, for one move in each tenth of a second."""
        self._are_words_waiting = False
        self._quick_moves = 0
        self._last_move = Haste.NONE
        self._moved_at = self._worded_at = float("-inf")
        self._stillness = QTimer(self, singleShot=True, interval=round(1000 * _WORDS_SECONDS))
        self._stillness.timeout.connect(self.come_to_rest)

    @property
    def is_fast(self) -> bool:
        return self._quick_moves >= _QUICK_MOVES

    @property
    def haste(self) -> Haste:
        return self._last_move if self.is_fast else Haste.NONE

    def count_move(self, move: Haste, awaits_result: bool = False) -> None:
        """Words that a result would at once outdate wait for it, but only until the next move."""
        now, self._last_move = monotonic(), move
        is_quick = self.is_fast or now - self._moved_at < _QUICK_SECONDS
        self._quick_moves = self._quick_moves + 1 if is_quick else 0
        self._moved_at = now
        are_due = not self.is_fast or now - self._worded_at >= _WORDS_SECONDS
        self._are_words_waiting = are_due and awaits_result and self.is_fast and not self._are_words_waiting
        self.words_are_due = are_due and not self._are_words_waiting
        if self.words_are_due:
            self._worded_at = now
        if self.is_fast:
            self._stillness.start()

    def count_result(self) -> None:
        if self._are_words_waiting:
            self._are_words_waiting, self.words_are_due, self._worded_at = False, True, self._moved_at

    def reset(self) -> None:
        self._stillness.stop()
        self._are_words_waiting = False
        self._quick_moves, self._moved_at, self.words_are_due = 0, float("-inf"), True

    def come_to_rest(self) -> None:
        was_fast = self.is_fast
        self.reset()
        if was_fast:
            self.came_to_rest.emit()
