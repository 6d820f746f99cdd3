"""Which screen the audience sees, and which the speaker."""

from PySide6.QtGui import QGuiApplication, QScreen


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
