"""The buttons and words that stand around a lesson on the stage."""

from PySide6.QtWidgets import QPushButton

from perceptron_app.controls.basic import button, column, label, row
from perceptron_app.controls.panel import Panel
from perceptron_app.controls.text_view import FittedText
from perceptron_app.i18n import tr
from perceptron_app.state.workbench import Workbench

from .slide_layout import scene_words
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


class SceneStrip(Panel):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.setObjectName("box")
        lesson, small = Lesson.of(bench), self.look.scaled(0.8 if bench.mode.is_presenting else 1)
        self.title = FittedText(self.look, tr("Title"))
        self.words = FittedText(self.look, tr("Text"))
        self.place = label(kind="quiet")
        self.back, self.on = arrow_buttons(lesson, "primary")
        controls = (self.place, self.back, self.on, *leaving_buttons(bench))
        for control in controls:
            control.setStyleSheet(f"font-size: {small.px(15)}px; min-height: {small.px(20)}px;")
        layout = column(row((self.title, 1), *controls, gap=5), (self.words, 1), gap=0)
        layout.setContentsMargins(*map(self.look.px, (14, 6, 8, 4)))
        self.setLayout(layout)
        self.title.setFixedHeight(self.look.px(30))
        self.setFixedHeight(self.look.px(122))

    def refresh(self) -> None:
        if (lesson := self.bench.mode.lesson) is None:
            return
        words = scene_words(lesson.scene, Lesson.of(self.bench).place.shows_answer, self.bench)
        self.title.show_html(words.title)
        self.words.show_html(words.body)
        self.place.setText(lesson.place_text)
