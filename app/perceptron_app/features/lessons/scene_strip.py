"""A scene's words, above the stage."""

from html import escape

from perceptron_app.controls.basic import button, column, label, row
from perceptron_app.controls.panel import Panel
from perceptron_app.controls.text_view import FittedText
from perceptron_app.i18n import tr, wording
from perceptron_app.state.workbench import Workbench
from perceptron_app.text.markup import paragraph, prose, shortened

from .facts import with_facts
from .state import Lesson


class SceneStrip(Panel):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.setObjectName("box")
        lesson, small = Lesson.of(bench), self.look.scaled(0.8 if bench.is_presenting else 1)
        self.title = FittedText(self.look, tr("Title"))
        self.words = FittedText(self.look, tr("Text"))
        self.place = label(kind="quiet")
        self.back, self.on = (
            button("◀", lesson.back, tr("Back (Page Up)")),
            button("▶", lesson.forward, tr("On (Page Down)"), "primary"),
        )
        self.back.setAccessibleName(tr("Back"))
        self.on.setAccessibleName(tr("Step"))
        explore = button(
            tr("Explore"), lesson.explore, tr("Leave the script for the full window, and come back later (E)")
        )
        controls = (self.place, self.back, self.on, explore, button(tr("End lesson"), lesson.stop))
        for control in controls:
            control.setStyleSheet(f"font-size: {small.px(15)}px; min-height: {small.px(20)}px;")
        layout = column(row((self.title, 1), *controls, gap=5), (self.words, 1), gap=0)
        layout.setContentsMargins(*map(self.look.px, (14, 6, 8, 4)))
        self.setLayout(layout)
        self.title.setFixedHeight(self.look.px(30))
        self.setFixedHeight(self.look.px(122))

    def refresh(self) -> None:
        lesson, scene = Lesson.of(self.bench), Lesson.of(self.bench).scene
        if scene is None:
            return
        name, text, question, answer = (
            with_facts(wording(part), self.bench)
            for part in (scene.title, scene.text, scene.question, scene.answer)
        )
        self.title.show_html(paragraph(f'<span class="title">{escape(shortened(name))}</span>', "tight"))
        reply = f'<b class="proof">{escape(shortened(answer, 500))}</b>' if lesson.shows_answer else ""
        html = prose(text)
        if question or reply:
            html += paragraph(f"<b>{escape(shortened(question, 500))}</b> {reply}")
        self.words.show_html(html)
        self.place.setText(f"{lesson.index + 1} / {len(lesson.scenes)}")
