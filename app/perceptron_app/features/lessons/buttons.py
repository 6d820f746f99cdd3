"""The buttons that work a lesson, wherever it is shown."""

from PySide6.QtWidgets import QPushButton

from perceptron_app.controls.basic import button, label, row
from perceptron_app.controls.panel import Panel
from perceptron_app.i18n import tr
from perceptron_app.state.workbench import Workbench

from .state import Lesson


def arrow_buttons(lesson: Lesson, forward_kind: str = "") -> tuple[QPushButton, QPushButton]:
    back = button("◀", lesson.back, tr("Back (Page Up)"))
    forward = button("▶", lesson.forward, tr("On (Page Down)"), forward_kind)
    back.setAccessibleName(tr("Back"))
    forward.setAccessibleName(tr("Step"))
    return back, forward


def leaving_buttons(bench: Workbench) -> tuple[QPushButton, QPushButton]:
    """Explore, and End lesson."""
    tip = tr("Leave the script for the full window, and come back later (E)")
    return button(tr("Explore"), bench.toggle_exploring, tip), button(tr("End lesson"), bench.end_lesson)


class LessonControls(Panel):
    """For the presenter's bar and the speaker's screen."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        lesson = Lesson.of(bench)
        self.back = button("◀ " + tr("Back"), lesson.back, tr("Back (Page Up)"))
        self.on = button(tr("Step") + " ▶", lesson.forward, tr("On (Page Down)"), "primary")
        self.place = label(kind="quiet")
        self.setLayout(row(self.back, self.on, self.place, None, *leaving_buttons(bench), gap=5))

    def refresh(self) -> None:
        if lesson := self.bench.mode.lesson:
            self.place.setText(lesson.place_text)
