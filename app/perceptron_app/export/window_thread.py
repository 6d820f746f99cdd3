"""A long export hands its painting to the window's thread, one slice at a time.

Charts can only be painted there. Text laid out on a worker takes one of Qt's locks while holding Python's,
and can deadlock with a widget that is being deleted.
"""

from collections.abc import Callable
from contextvars import copy_context
from functools import partial
from queue import Empty, SimpleQueue
from typing import TypeVar

from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt, QThread, Signal

T = TypeVar("T")


class WindowThread(QObject):
    """Make it on the window's thread. Use it from any."""

    _asked = Signal(object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._asked.connect(self._run, Qt.ConnectionType.QueuedConnection)

    def call(self, work: Callable[[], T], while_waiting: Callable[[], None]) -> T:
        """The result of `work`. `while_waiting` may raise, to give up on it."""
        if QThread.isMainThread():
            result = work()
            # With no event loop, nothing else deletes the charts' widgets.
            QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            return result
        outcome: SimpleQueue[T | Exception] = SimpleQueue()

        def answer() -> None:
            try:
                outcome.put(work())
            except Exception as error:
                outcome.put(error)

        self.post(answer)
        while True:
            try:
                answered = outcome.get(timeout=0.05)
            except Empty:
                while_waiting()
                continue
            if isinstance(answered, Exception):
                raise answered
            return answered

    def post(self, work: Callable[[], object]) -> None:
        """Have `work` done after every earlier slice, without waiting for it."""
        if QThread.isMainThread():
            work()
        else:
            self._asked.emit(partial(copy_context().run, work))  # It keeps a borrowed language.

    def _run(self, work: Callable[[], object]) -> None:
        work()
