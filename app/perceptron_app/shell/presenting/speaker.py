"""The speaker's own screen: the scene's notes, and what the next press brings."""

import re

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QCloseEvent, QPainter, QPaintEvent, QScreen
from PySide6.QtWidgets import QWidget

from perceptron_app.controls.basic import column, label, row
from perceptron_app.controls.panel import Panel
from perceptron_app.features.lessons.buttons import LessonControls
from perceptron_app.features.lessons.facts import FACTS, with_typeset_facts
from perceptron_app.features.lessons.presses import pressed
from perceptron_app.features.lessons.state import Lesson
from perceptron_app.i18n import tr, wording
from perceptron_app.plot.paint_errors import reporting_errors
from perceptron_app.plot.typeset_page import typeset
from perceptron_app.shell.stylesheet import style_sheet
from perceptron_app.state.mode import InLesson
from perceptron_app.state.workbench import Workbench
from perceptron_app.theme import Style
from perceptron_engine.document.board import Text


def what_comes_next(bench: Workbench, lesson: InLesson) -> tuple[str, list[Text]]:
    """What kind of thing the next press brings, and its words."""
    scene, now = lesson.scene, Lesson.of(bench).place
    following = pressed(scene, now, bench)
    if following is None and lesson.index + 1 == len(lesson.scenes):
        return tr("That was the last scene."), []
    if following is None:
        coming = lesson.scenes[lesson.index + 1]
        return tr("Next: a new scene"), [coming.title, coming.beats[0].text]
    if following.shows_answer and (question := scene.question_at(now.beat)):
        return tr("Next: the answer"), [
            *(question.choices[place] for place in question.correct),
            question.answer,
        ]
    if following.beat > now.beat:
        return tr("Next: more of this scene"), [scene.beats[following.beat].text]
    return tr("Next: a step"), []


def _without_facts(text: str) -> str:
    """The facts of a later press are not computed yet."""
    formula_or_fact = r"(\$\$.+?\$\$|\$.+?\$)|\{(?:" + "|".join(FACTS) + r")\}"
    text = re.sub(r"\\fact\{\w+\}", "…", text)
    return re.sub(formula_or_fact, lambda found: found[1] or "…", text, flags=re.DOTALL)


class TypesetText(QWidget):
    """Markdown with formulas, in the largest type that fits."""

    def __init__(self, style: Style, name: str) -> None:
        super().__init__()
        self._style, self.markdown = style, ""
        self.setAccessibleName(name)

    def show_markdown(self, markdown: str) -> None:
        self.markdown = markdown
        self.setAccessibleDescription(markdown)
        self.update()

    @reporting_errors
    def paintEvent(self, event: QPaintEvent) -> None:
        for size in (19, 16, 13, 10, 8):
            page = typeset(self.markdown, self.width(), self._style.px(size))
            if page.height <= self.height():
                break
        with QPainter(self) as painter:
            page.paint(painter, QPointF(), self._style.colours)


class SpeakerView(Panel):
    def __init__(self, bench: Workbench, screen: QScreen) -> None:
        super().__init__(bench)
        self.look = self.look.scaled(screen.geometry().height() / 500 / self.look.scale)
        self.setWindowTitle(tr("Speaker’s notes"))
        self.setStyleSheet(
            f"{style_sheet(self.look)} SpeakerView {{ background: {self.look.colours.paper}; }}"
        )
        self.title = TypesetText(self.look.scaled(1.2), tr("Title"))
        self.title.setFixedHeight(self.look.px(36))
        self.coming = label(kind="quiet", wrap=True)
        self.notes = TypesetText(self.look, tr("Speaker’s notes"))
        self.next_words = TypesetText(self.look.scaled(0.85), tr("Text"))
        columns = row((self.notes, 3), (column(self.coming, (self.next_words, 1)), 2))
        columns.setSpacing(self.look.px(32))
        layout = column(self.title, (columns, 1), row(LessonControls(bench, self.look.scale), None))
        layout.setSpacing(self.look.px(12))
        layout.setContentsMargins(*map(self.look.px, (26, 20, 26, 12)))
        self.setLayout(layout)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setFocus()  # Or Space would press the first button.
        self.setScreen(screen)
        self.setGeometry(screen.geometry())

    def refresh(self) -> None:
        bench, lesson = self.bench, self.bench.mode.lesson
        if lesson is None:
            return
        heading, texts = what_comes_next(bench, lesson)
        self.notes.show_markdown(with_typeset_facts(wording(lesson.scene.notes), bench))
        self.title.show_markdown("# " + with_typeset_facts(wording(lesson.scene.title), bench))
        self.coming.setText(heading)
        self.next_words.show_markdown("\n\n".join(_without_facts(wording(text)) for text in texts))

    def closeEvent(self, event: QCloseEvent) -> None:
        if event.spontaneous():
            self.bench.present(False)
