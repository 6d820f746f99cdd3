"""Starts and ends presenting: takes a screen, and sets up the pointer, the bar and the speaker's notes."""

import ctypes
import os
import sys
from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QProcess, QTimer
from PySide6.QtGui import QAction, QGuiApplication
from PySide6.QtWidgets import QWidget

from perceptron_app.features.lessons.playing.lesson import Browsing, Lesson
from perceptron_app.features.train.hidden.editor import UnitEditor
from perceptron_app.shell.pages import page_tabs
from perceptron_app.shell.preferences import Preferences
from perceptron_app.state.workbench import Workbench

from .ink import Ink
from .placement import FULL_SCREEN, Place, Placement, audience_screen, speaker_screen

_CONTINUOUS, _DISPLAY_REQUIRED, _SYSTEM_REQUIRED = 0x80000000, 0x2, 0x1
_SCREEN_SAVER = "org.freedesktop.ScreenSaver"
if TYPE_CHECKING:
    from .bar import StageBar
    from .speaker import SpeakerView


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


class Presentation(QObject):
    def __init__(self, bench: Workbench, window: QWidget, preferences: Preferences) -> None:
        super().__init__(window)
        self._bench, self._window, self._preferences = bench, window, preferences
        self.is_on = False
        self.ink = Ink(window)
        self.bar: StageBar | None = None
        self.speaker: SpeakerView | None = None
        self._actions: list[QAction] = []
        self._awake = Awake(self)
        self.placement = Placement(window)
        self.placement.arrived.connect(self._arrive)
        self.placement.left_full_screen.connect(self._stop_with_the_desktop)
        self._home: Place | None = None
        """Where the window was before presenting, until it is back there."""
        self._subject: object = None
        """What the ink was drawn on."""
        self._can_edit = True
        self._replugged = QTimer(self, singleShot=True, interval=200)
        self._replugged.timeout.connect(self.follow_screens)
        application = QGuiApplication.instance()
        assert isinstance(application, QGuiApplication)
        for signal in (application.screenAdded, application.screenRemoved):
            signal.connect(self._await_screens)

    @cached_property
    def _pointing(self) -> QObject:
        from .pointing import Pointing

        pointing = Pointing(self._bench, self._window, self.ink)
        pointing.moved.connect(self._wake_bar)
        return pointing

    def follow(self) -> None:
        bench, document, mode = self._bench, self._bench.document, self._bench.mode
        if mode.is_presenting != self.is_on:
            self._turn(mode.is_presenting)
        if not self.is_on:
            return
        pictured = (
            document.page,
            document.board.title,
            document.board.view.pictures,
            page_tabs(bench).current,
        )
        subject = (mode.is_on_stage, mode.lesson.index if mode.lesson and mode.scene else pictured)
        if subject != self._subject:
            self._subject = subject
            self.ink.erase()
        self.ink.setVisible(not (mode.scene and isinstance(Lesson.of(bench).task, Browsing)))
        could_edit, self._can_edit = self._can_edit, mode.can_edit
        if could_edit and not mode.can_edit:
            self._window.setFocus()  # A field would go on taking the keys.
        units = UnitEditor.of(bench)
        if not mode.can_edit and (bench.selection is not None or units.selected):
            units.select(None)
        self._follow_speaker()

    def _turn(self, is_on: bool) -> None:
        """Enter or leave full screen. A window that was already full screen stays so."""
        window, self.is_on, self._subject = self._window, is_on, None
        self._awake.keep(is_on)
        self.ink.point_at(None)
        self.ink.setVisible(is_on)
        window.winId()  # Makes its QWindow, if it has not been shown yet.
        if is_on:
            self._home = self._home or self.placement.place
            window.windowHandle().installEventFilter(self._pointing)
            self._take_screen()
            return
        window.windowHandle().removeEventFilter(self._pointing)
        window.windowHandle().unsetCursor()
        self._close_speaker()
        if self._home:
            self.placement.return_to(self._home)

    def _take_screen(self) -> None:
        self.placement.fill(audience_screen(self._preferences.now.screen))

    def _arrive(self) -> None:
        if self.is_on:
            self._follow_speaker()
        else:
            self._home = None
            self.placement.rest()

    def _stop_with_the_desktop(self) -> None:
        if self.is_on and self._home:
            self._home = self._home._replace(state=self._home.state & ~FULL_SCREEN)
            self._bench.present(False)

    def _await_screens(self) -> None:
        self._close_speaker()  # At once, or the desktop would move the notes to the screen that is left.
        self._replugged.start()

    def follow_screens(self) -> None:
        if self.is_on:
            self._close_speaker()
            self._take_screen()

    def _follow_speaker(self) -> None:
        screen = speaker_screen(self._preferences.now.screen)
        if screen is None or self._bench.mode.scene is None:
            self._close_speaker()
        elif self.speaker is None and not self.placement.is_under_way:
            from .speaker import SpeakerView

            self.speaker = SpeakerView(self._bench, screen)
            self.speaker.addActions(self._actions)
            self.speaker.showFullScreen()

    def _close_speaker(self) -> None:
        speaker, self.speaker = self.speaker, None
        if speaker:
            speaker.hide()
            speaker.deleteLater()
            self._window.activateWindow()

    def rebuild(self, actions: list[QAction]) -> None:
        """Follow the window's new insides. The keys of `actions` work on the speaker's screen too."""
        self._actions = actions
        self._close_speaker()
        if self.is_on:
            self._follow_speaker()
        self.fit()

    def fit(self) -> None:
        """Follow the window's size. The bar is made anew when the mouse next moves."""
        self.ink.setGeometry(self._window.rect())
        bar, self.bar = self.bar, None
        if bar:
            bar.hide()
            bar.deleteLater()

    def _wake_bar(self) -> None:
        from .bar import StageBar, has_bar

        if has_bar(self._bench.mode):
            self.bar = self.bar or StageBar(self._bench, self._window, self.ink.erase)
            self.bar.wake()

    def end(self) -> None:
        if self.is_on:
            self._turn(False)
