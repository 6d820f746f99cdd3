"""A scene's words, above the stage."""

from perceptron_app.controls.basic import column, label, row
from perceptron_app.controls.panel import Panel
from perceptron_app.controls.text_view import FittedText
from perceptron_app.i18n import tr
from perceptron_app.state.workbench import Workbench

from .buttons import arrow_buttons, leaving_buttons
from .state import Lesson
from .words import scene_words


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
