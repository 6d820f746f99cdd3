"""Process-wide settings: the start of Qt, the input method, and a smooth, safe window beside threads."""

import gc
import os
import sys
import time

from PySide6.QtCore import QMessageLogContext, QObject, QTimer, QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from perceptron_app.system_libraries import advice

_COLLECTING_MS = 500
_IDLE_SHARE, _IDLE_TURNS = 0.02, 4
_BUSY_PATIENCE = 10
"""How many times longer older objects may wait while the program is never idle."""


def start_qt() -> QApplication:
    """If its platform plugin lacks any library, Qt aborts and blames libxcb-cursor. This names them."""
    messages: list[str] = []

    def hold(kind: QtMsgType, _: QMessageLogContext, message: str) -> None:
        messages.append(message)
        if kind is QtMsgType.QtFatalMsg:
            print(advice() or "\n".join(messages), file=sys.stderr, flush=True)
            os._exit(1)  # No exception can pass through Qt.

    if sys.platform == "linux":
        qInstallMessageHandler(hold)
    application = QApplication(sys.argv[:1])
    qInstallMessageHandler(None)
    for message in messages:
        print(message, file=sys.stderr)
    return application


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
    gc.freeze()  # The modules loaded so far never become garbage, and would slow every full collection.
    _Collector(owner)


class _Collector(QTimer):
    """Collects garbage on the window's thread. Older objects take long, so they wait for an idle moment."""

    def __init__(self, owner: QObject) -> None:
        super().__init__(owner, interval=_COLLECTING_MS)
        self._cpu_seconds, self._idle_turns = time.process_time(), 0
        self.timeout.connect(self._collect)
        self.start()

    def _collect(self) -> None:
        is_idle = time.process_time() - self._cpu_seconds < _IDLE_SHARE * _COLLECTING_MS / 1000
        self._idle_turns = self._idle_turns + 1 if is_idle else 0
        young, *older = gc.get_threshold()
        patience = 1 if self._idle_turns >= _IDLE_TURNS else _BUSY_PATIENCE
        limits = [young, *(patience * limit for limit in older)]
        due = [age for age, count in enumerate(gc.get_count()) if count > limits[age]]
        if due:
            gc.collect(max(due))
        self._cpu_seconds = time.process_time()
