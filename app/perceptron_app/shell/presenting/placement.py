"""Moves the window between screens and into full screen, one change of state at a time."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, QRect, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication, QScreen, QWindow
from PySide6.QtWidgets import QWidget

NORMAL, MAXIMISED = Qt.WindowState.WindowNoState, Qt.WindowState.WindowMaximized
FULL_SCREEN = Qt.WindowState.WindowFullScreen
_PATIENCE_MS = 2000
"""For a desktop that never confirms a change."""


def separate_screens() -> list[QScreen]:
    """The primary screen first. Mirrored screens count as one."""
    by_corner: dict[tuple[int, int], QScreen] = {}
    for screen in QGuiApplication.screens():
        by_corner.setdefault((screen.geometry().x(), screen.geometry().y()), screen)
    return list(by_corner.values())


def audience_screen(chosen: str) -> QScreen:
    """The screen of that name, or else the last: a projector is seldom the primary screen."""
    screens = separate_screens()
    return next((screen for screen in screens if screen.name() == chosen), screens[-1])


def speaker_screen(chosen: str) -> QScreen | None:
    return next((screen for screen in separate_screens() if screen is not audience_screen(chosen)), None)


class Place(NamedTuple):
    screen: QScreen
    geometry: QRect
    """When neither maximised nor full screen."""
    state: Qt.WindowState


class Placement(QObject):
    """macOS and X11 change a window's state some time after it is asked for. This waits for each change."""

    arrived = Signal()
    left_full_screen = Signal()
    """By one of the desktop's own ways."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._steps: list[Callable[[], None]] = []
        self._awaited: Qt.WindowState | None = None
        self._has_moved = False
        """Whether it has changed the window's geometry since it last rested."""
        self._patience = QTimer(self, singleShot=True, interval=_PATIENCE_MS)
        self._patience.timeout.connect(self._go_on)

    @property
    def is_under_way(self) -> bool:
        return self._awaited is not None

    @property
    def place(self) -> Place:
        window = self._window
        return Place(window.screen(), window.normalGeometry(), self._state)

    @property
    def _state(self) -> Qt.WindowState:
        return self._window.windowState() & (MAXIMISED | FULL_SCREEN)

    def fill(self, screen: QScreen) -> None:
        steps: list[Callable[[], None]] = [partial(self._ask_for, self._state | FULL_SCREEN)]
        if self._window.screen() is not screen and len(separate_screens()) > 1:
            self._has_moved = True
            steps = self._moving_to(Place(screen, screen.availableGeometry(), FULL_SCREEN))
        self._take(steps)

    def return_to(self, home: Place) -> None:
        """If its screen has been unplugged, the window stays on this one."""
        must_move = self._has_moved and home.screen in separate_screens()
        self._take(self._moving_to(home) if must_move else [partial(self._ask_for, home.state)])

    def _moving_to(self, place: Place) -> list[Callable[[], None]]:
        return [
            partial(self._ask_for, NORMAL),
            partial(self._move, place),
            partial(self._ask_for, place.state),
        ]

    def _take(self, steps: list[Callable[[], None]]) -> None:
        self._window.windowHandle().installEventFilter(self)
        self._steps = steps
        if not self.is_under_way:
            self._go_on()

    def _go_on(self) -> None:
        self._patience.stop()
        self._awaited = None
        while self._steps and not self.is_under_way:
            self._steps.pop(0)()
        if not self.is_under_way:
            self.arrived.emit()

    def rest(self) -> None:
        """Call it once the window is home. Listening to the window costs a little at every frame."""
        self._has_moved = False
        self._window.windowHandle().removeEventFilter(self)

    def _move(self, place: Place) -> None:
        if place.screen in separate_screens():
            self._window.setScreen(place.screen)
            self._window.setGeometry(place.geometry)

    def _ask_for(self, state: Qt.WindowState) -> None:
        if _is_like(self._state, state):
            return
        # Windows makes the change within the call, and does not always report it.
        if self._window.isVisible() and QGuiApplication.platformName() != "windows":
            self._awaited = state
            self._patience.start(_PATIENCE_MS)
        self._window.setWindowState(state)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Only the `QWindow` hears the desktop confirm a state that its widget has asked for."""
        if event.type() is QEvent.Type.WindowStateChange and isinstance(watched, QWindow):
            state = watched.windowStates()
            if self._awaited is not None and _is_like(state, self._awaited):
                self._patience.start(0)  # After the widget has heard of it too.
            elif self._awaited is None and not state & (FULL_SCREEN | Qt.WindowState.WindowMinimized):
                QTimer.singleShot(0, self, self.left_full_screen.emit)
        return False


def _is_like(state: Qt.WindowState, other: Qt.WindowState) -> bool:
    """Desktops differ on whether a full screen window can be maximised too."""
    return bool(state & other & FULL_SCREEN) or state == other
