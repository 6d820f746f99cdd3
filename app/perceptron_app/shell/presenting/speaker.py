"""The speaker's own screen: the notes, the class's predictions, and what the next press brings."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QCloseEvent, QPainter, QPaintEvent, QScreen
from PySide6.QtWidgets import QWidget

from perceptron_app.controls.basic import column, label, row
from perceptron_app.controls.panel import Panel
from perceptron_app.features.lessons.playing.buttons import KeyHint, LessonControls
from perceptron_app.features.lessons.playing.lesson import Lesson
from perceptron_app.features.lessons.playing.slide_input import SlideKeys
from perceptron_app.features.lessons.scenes.facts import with_typeset_facts
from perceptron_app.features.lessons.scenes.presses import ScenePlace
from perceptron_app.features.lessons.slides.blocks import Kind
from perceptron_app.features.lessons.slides.layout import slide_words, title_of, without_facts
from perceptron_app.features.lessons.slides.slide import block_words, guess_words
from perceptron_app.i18n import tr, wording
from perceptron_app.plot.paint_errors import reporting_errors
from perceptron_app.plot.typeset_page import typeset
from perceptron_app.shell.stylesheet import style_sheet
from perceptron_app.state.mode import InLesson
from perceptron_app.state.workbench import Workbench
from perceptron_app.text.markup import shortened
from perceptron_app.theme import Style
from perceptron_engine.lessons.scenes import Beat


def what_comes_next(bench: Workbench, lesson: InLesson) -> tuple[str, list[str]]:
    """What kind of thing the next press brings, and its words."""
    scene, now, following = lesson.scene, Lesson.of(bench).place, Lesson.of(bench).following
    if following is None and lesson.index + 1 == len(lesson.scenes):
        return tr("That was the last scene."), []
    if following is None:
        coming = lesson.scenes[lesson.index + 1]
        return tr("Next: a new scene"), [title_of(coming), *_brought_by(coming.beats[0])]
    if following.beat > now.beat:
        return tr("Next: more of this scene"), _brought_by(scene.beats[following.beat])
    blocks = slide_words(scene, following, bench).blocks
    if following.shows_answer and not now.shows_answer:
        revealed = [block for block in blocks if block.is_ticked or block.kind is Kind.ANSWER]
        return tr("Next: the answer"), [block_words(block, now.prediction) for block in revealed]
    if following.page > now.page:
        return tr("Next: more of this scene"), [block_words(block, now.prediction) for block in blocks]
    return tr("Next: a step"), []


def _brought_by(beat: Beat) -> list[str]:
    texts = [beat.text, *([beat.question.text] if beat.question else [])]
    return [shortened(without_facts(wording(text)), 1000) for text in texts if text]


def _predicted(bench: Workbench, lesson: InLesson, place: ScenePlace) -> list[str]:
    question = slide_words(lesson.scene, place, bench).flow.question
    choices = [block_words(block, place.prediction) for block in question if block.kind is Kind.CHOICE]
    return [*choices, *guess_words(lesson.scene, place)]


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
        self.predicted = TypesetText(self.look.scaled(0.85), tr("What the class predicts"))
        columns = row(
            (column((self.notes, 1), (self.predicted, 1)), 3), (column(self.coming, (self.next_words, 1)), 2)
        )
        columns.setSpacing(self.look.px(32))
        controls = row(LessonControls(bench, self.look.scale), None)
        layout = column(self.title, (columns, 1), KeyHint(bench, self.look.scale), controls)
        layout.setSpacing(self.look.px(12))
        layout.setContentsMargins(*map(self.look.px, (26, 20, 26, 12)))
        self.setLayout(layout)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setFocus()  # Or Space would press the first button.
        SlideKeys(bench, self)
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
        self.next_words.show_markdown("\n\n".join(texts))
        predicted = _predicted(bench, lesson, Lesson.of(bench).place)
        self.predicted.show_markdown("\n\n".join(predicted))
        self.predicted.setVisible(bool(predicted))

    def closeEvent(self, event: QCloseEvent) -> None:
        if event.spontaneous():
            self.bench.present(False)
