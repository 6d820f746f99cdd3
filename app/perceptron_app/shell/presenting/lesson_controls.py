"""The lesson's buttons, for the bar and for the speaker's screen."""

from perceptron_app.controls.basic import button, label, row
from perceptron_app.controls.panel import Panel
from perceptron_app.features.lessons.buttons import leaving_buttons
from perceptron_app.features.lessons.state import Lesson
from perceptron_app.i18n import tr
from perceptron_app.state.workbench import Workbench


class LessonControls(Panel):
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
