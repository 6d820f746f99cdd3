"""Process-wide settings that keep a window smooth and safe beside Python threads."""

import gc
import sys

from PySide6.QtCore import QObject, QTimer


def share_the_interpreter(owner: QObject) -> None:
    # Painting takes the interpreter back from a busy worker many times a frame, each after this wait.
    sys.setswitchinterval(0.0002)
    # A collection that happened on a worker could destroy Qt objects there, and crash.
    gc.disable()
    timer = QTimer(owner, interval=500)
    timer.timeout.connect(_collect)
    timer.start()


def _collect() -> None:
    due = [age for age, count in enumerate(gc.get_count()) if count > gc.get_threshold()[age]]
    if due:
        gc.collect(max(due))
