"""The buttons of a lesson on the stage."""

from PySide6.QtCore import QSize

from perceptron_app.controls.basic import button, icon_button, label, row
from perceptron_app.controls.icons import icon
from perceptron_app.controls.panel import Panel
from perceptron_app.i18n import tr
from perceptron_app.state.workbench import Workbench
from perceptron_app.theme import Style

from .state import Lesson


class LessonControls(Panel):
    """Back, the place in the lesson, on, and the two ways out."""

    def __init__(self, bench: Workbench, scale: float) -> None:
        super().__init__(bench)
        lesson = Lesson.of(bench)
        self.back = icon_button("chevron-left", tr("Back"), lesson.back, tr("Back (Page Up)"))
        self.on = icon_button("chevron-right", tr("Step"), lesson.forward, tr("On (Page Down)"))
        self.place = label(kind="quiet")
        tip = tr("Leave the script to answer a question, and come back later (E)")
        self.explore = button(tr("Explore"), bench.toggle_exploring, tip, "plain")
        self.end = button(tr("End lesson"), bench.end_lesson, kind="plain")
        self.setLayout(row(self.back, self.place, self.on, self.explore, self.end, gap=2))
        self.scale_to(scale)

    def scale_to(self, scale: float) -> None:
        """They follow the size of a slide or a screen, where other controls follow the window's style."""
        style = Style(self.look.colours, scale)
        self.setStyleSheet(
            f"* {{ font-size: {max(11, style.px(15))}px; }} QPushButton#icon {{ min-height: 0; }} "
            f"QPushButton#plain {{ min-height: {style.px(24)}px; padding: 0 {style.px(8)}px; }}"
        )
        for arrow, name in ((self.back, "chevron-left"), (self.on, "chevron-right")):
            arrow.setIcon(icon(name, style, "ink", 24))
            arrow.setIconSize(QSize(style.px(24), style.px(24)))
            arrow.setFixedSize(style.px(36), style.px(30))

    def refresh(self) -> None:
        if lesson := self.bench.mode.lesson:
            self.place.setText(lesson.place_text)
            self.on.setEnabled(not Lesson.of(self.bench).is_at_end)
