"""Process-wide settings: the input method, and a window that is smooth and safe beside Python threads."""

import gc
import os
import sys

from PySide6.QtCore import QObject, QTimer


def reach_fcitx() -> None:
    """PySide's wheel has no fcitx plugin, but fcitx 5 answers Qt's ibus one. Call before Qt starts."""
    modules = os.environ.get("QT_IM_MODULES") or os.environ.get("QT_IM_MODULE", "")
    if not modules and "fcitx" in os.environ.get("XMODIFIERS", ""):
        modules = "wayland;fcitx"
    if "fcitx" in modules:
        os.environ["QT_IM_MODULES"] = f"{modules};ibus"  # Qt takes the first that it has.
        os.environ["IBUS_USE_PORTAL"] = "1"  # Otherwise the plugin gives up unless ibus is installed.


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
