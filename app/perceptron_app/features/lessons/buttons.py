"""The buttons that work a lesson, wherever it is shown."""

from PySide6.QtWidgets import QPushButton

from perceptron_app.controls.basic import button
from perceptron_app.i18n import tr

from .state import Lesson


def arrow_buttons(lesson: Lesson, forward_kind: str = "") -> tuple[QPushButton, QPushButton]:
    back = button("◀", lesson.back, tr("Back (Page Up)"))
    forward = button("▶", lesson.forward, tr("On (Page Down)"), forward_kind)
    back.setAccessibleName(tr("Back"))
    forward.setAccessibleName(tr("Step"))
    return back, forward


def leaving_buttons(lesson: Lesson) -> tuple[QPushButton, QPushButton]:
    """Explore, and End lesson."""
    tip = tr("Leave the script for the full window, and come back later (E)")
    return button(tr("Explore"), lesson.explore, tip), button(tr("End lesson"), lesson.stop)
