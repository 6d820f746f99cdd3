"""Keeps the screen from dimming or locking. Each system lets go by itself if the program ends."""

import ctypes
import os
import sys

from PySide6.QtCore import QObject, QProcess

_CONTINUOUS, _DISPLAY_REQUIRED, _SYSTEM_REQUIRED = 0x80000000, 0x2, 0x1
_SCREEN_SAVER = "org.freedesktop.ScreenSaver"


class Awake(QObject):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._caffeinate = QProcess(self)

    def keep(self, is_wanted: bool) -> None:
        if sys.platform == "win32":
            needs = _DISPLAY_REQUIRED | _SYSTEM_REQUIRED if is_wanted else 0
            ctypes.windll.kernel32.SetThreadExecutionState(ctypes.c_uint(_CONTINUOUS | needs))
        elif sys.platform == "darwin":
            if is_wanted:
                self._caffeinate.start("/usr/bin/caffeinate", ["-d", "-i", "-w", str(os.getpid())])
            else:
                self._caffeinate.kill()
                self._caffeinate.waitForFinished(500)
        else:
            _inhibit_screen_saver(is_wanted)


def _inhibit_screen_saver(is_wanted: bool) -> None:
    """The request lasts as long as its connection, so it has one of its own."""
    from PySide6.QtDBus import QDBusConnection, QDBusMessage

    address, name = os.environ.get("DBUS_SESSION_BUS_ADDRESS"), "perceptron-awake"
    if not is_wanted:
        QDBusConnection.disconnectFromBus(name)
    elif address:
        call = QDBusMessage.createMethodCall(
            _SCREEN_SAVER, "/org/freedesktop/ScreenSaver", _SCREEN_SAVER, "Inhibit"
        )
        call.setArguments(["Perceptron Lab", "Presenting"])
        QDBusConnection.connectToBus(address, name).send(call)
