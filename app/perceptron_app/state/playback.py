"""Moves the cursor through the recorded run."""

import time
from typing import Protocol

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from perceptron_engine.document.board import Board
from perceptron_engine.document.cursor import Cursor, Pace
from perceptron_engine.runs.run import MAX_CORRECTIONS, AnyRun, Stop
from perceptron_engine.runs.settings import MAX_EPOCHS
from perceptron_engine.runs.timeline import Unit

from .derived import Derived
from .results import Results, as_rival, run_of, swapped

SPEEDS = (0.5, 1, 2, 5, 10, 30, 100, 1000, 100_000)
"""Steps a second."""
_FRAME_MS = 16
_FEWEST_PASSES = 100


def can_train_on(run: AnyRun) -> bool:
    """A network stops as soon as no point is wrong, when its boundary may still graze some."""
    has_room = run.epochs < MAX_EPOCHS and 4 * run.updates < MAX_CORRECTIONS
    return run.settings.learns_hidden_units and run.stop in (Stop.CONVERGED, Stop.PASSES) and has_room


def pace_of(board: Board, results: Results) -> Pace | None:
    """Over the runs that are ready. None if none is."""
    wanted = [run_of(board), as_rival(run_of(swapped(board)))] if board.rival else [run_of(board)]
    runs = [run for computation in wanted if (run := results.request(computation).value)]
    return Pace(*runs) if runs else None


def stepped_cursor(board: Board, results: Results, steps: int) -> Cursor:
    """Steps taken before the run is ready are counted too."""
    cursor = board.cursor
    if pace := pace_of(board, results):
        return pace.stepped(cursor, steps)
    if cursor.is_testing and steps > 0:
        return cursor.but(is_testing=False)
    if results.request(run_of(board)).problem or cursor.count is None:
        return cursor
    is_testing = steps > 0 and cursor.in_two_beats and cursor.stride is not Unit.EPOCH
    return cursor.but(unit=cursor.stride, count=max(0, cursor.count + steps), is_testing=is_testing)


class _Bench(Results, Protocol):
    """What playback needs of the workbench."""

    run: Derived[AnyRun]
    is_sheet_open: bool

    @property
    def board(self) -> Board: ...
    def seek(self, cursor: Cursor) -> None: ...
    def edit_board(self, board: Board) -> None: ...
    def open_sheet(self, wanted: bool) -> None: ...
    def announce(self) -> None: ...


class Playback(QObject):
    stepped_at_question = Signal()
    """In practice, Step cannot pass the question: it asks to skip it."""

    def __init__(self, bench: _Bench, parent: QObject) -> None:
        super().__init__(parent)
        self._bench = bench
        self.speed: float = 2
        self._timer = QTimer(self, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self._last_tick = 0.0

    @property
    def is_playing(self) -> bool:
        return self._timer.isActive()

    @property
    def hides_future(self) -> bool:
        """Whether the user is being asked about the next step, so that nothing may show later ones."""
        return self._bench.board.is_asking or self._bench.board.cursor.in_two_beats

    @property
    def pace(self) -> Pace | None:
        return pace_of(self._bench.board, self._bench)

    @property
    def is_at_end(self) -> bool:
        """Whether no step is left, in either of two compared runs."""
        board, frame = self._bench.board, self._bench.frame
        if frame is None or board.is_at_question:
            return True
        return frame.at_end and ((pace := self.pace) is None or pace.is_at_end(board.cursor))

    def step(self, steps: int = 1) -> None:
        self.pause()
        if self._bench.is_sheet_open:  # It hides the card, which works the step.
            self._bench.open_sheet(False)
        if steps > 0 and self._bench.board.is_at_question:
            self.stepped_at_question.emit()
        else:
            self._bench.seek(stepped_cursor(self._bench.board, self._bench, steps))

    def toggle_beats(self) -> None:
        cursor = self._bench.board.cursor
        self._bench.seek(cursor.but(in_two_beats=not cursor.in_two_beats, is_testing=False))

    def to_start(self) -> None:
        self.pause()
        self._bench.seek(self._bench.board.cursor.but(count=0, is_testing=False))

    def to_end(self) -> None:
        self.pause()
        self._bench.seek(self._bench.board.cursor.but(count=None, is_testing=False))

    def to_visit(self, visit: int) -> None:
        self.pause()
        if pace := self.pace:
            self._bench.seek(pace.at(self._bench.board.cursor, visit))

    def set_stride(self, stride: Unit) -> None:
        self._bench.seek(self._bench.board.cursor.but(stride=stride))

    def set_speed(self, speed: float) -> None:
        self.speed = speed
        self._timer.setInterval(max(_FRAME_MS, round(1000 / speed)))
        self._bench.announce()

    def toggle(self) -> None:
        if self.is_playing or self._bench.frame is None:
            self.pause()
            return
        was_at_end = self.is_at_end
        if was_at_end:
            self.to_start()
        self._timer.start()
        self._last_tick = time.monotonic()
        self.set_speed(self.speed)
        if not was_at_end:
            self._tick()

    def pause(self) -> None:
        if self.is_playing:
            self._timer.stop()
            self._bench.announce()

    def raise_limit(self) -> None:
        """Go on from where the run stopped, for as many epochs again."""
        board, run = self._bench.board, self._bench.run.current
        if run and run.can_continue:
            settings = board.settings.but(max_epochs=min(MAX_EPOCHS, 2 * run.epochs))
            self._bench.edit_board(board.but(settings=settings))

    def train_on(self) -> None:
        """Past the end of a network's run, for several times as many epochs."""
        board, run = self._bench.board, self._bench.run.current
        if run and can_train_on(run):
            passes = min(MAX_EPOCHS, max(_FEWEST_PASSES, 4 * run.epochs))
            self._bench.edit_board(board.but(settings=board.settings.but(max_epochs=None, passes=passes)))

    def _tick(self) -> None:
        now = time.monotonic()
        # Slow play never skips a step, even after a hiccup.
        steps = 1 if self.speed <= 30 else max(1, round(min(now - self._last_tick, 0.1) * self.speed))
        self._last_tick = now
        if pace := self.pace:
            self._bench.seek(pace.moved(self._bench.board.cursor, steps))
        if not self._bench.run.is_pending and self.is_at_end:
            self.pause()
