"""The Lessons page before there is a lesson of one's own: the built-in ones, and a way to begin."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QHideEvent, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QAbstractButton, QSizePolicy, QVBoxLayout

from perceptron_app import theme
from perceptron_app.controls.basic import button, column, label, put_icon, row
from perceptron_app.controls.panel import Panel
from perceptron_app.i18n import language, tr, tr_count, wording
from perceptron_app.plot.paint_errors import reporting_errors
from perceptron_app.state.workbench import Workbench
from perceptron_resources import lesson_paths

from .desk import Desk
from .inserting import first_lesson
from .own import OwnLesson
from .scripts import shipped_titles
from .slide_images import SLIDE, Thumbnails, Wish, paint_card
from .state import Lesson


class _Cover(QAbstractButton):
    def __init__(self, image: Callable[[int], QPixmap | None]) -> None:
        super().__init__()
        self._image = image
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        policy = QSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def sizeHint(self) -> QSize:
        return SLIDE / 8

    def heightForWidth(self, width: int) -> int:
        return width * SLIDE.height() // SLIDE.width()

    @reporting_errors
    def paintEvent(self, event: QPaintEvent) -> None:
        look, image = theme.current(), self._image(round(self.width() * self.devicePixelRatioF()))
        with QPainter(self) as painter:
            paint_card(painter, QRectF(self.rect()), image, look.pen("border", 1), look.px(10))


class Welcome(Panel):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._thumbnails = Thumbnails(bench, self)
        lectures = row(*((self._lecture(name), 1) for name in lesson_paths()), gap=24)
        write = button(
            tr("Write your own"), lambda: bench.new_lesson_wanted.emit(first_lesson()), kind="primary"
        )
        put_icon(write, "pencil", "paper")
        begin = row(write, button(tr("Open…"), bench.opening_wanted.emit), None)
        about = label(tr("A lesson is a Markdown file: words, formulas, questions and live runs."), "quiet")
        own = column(label(tr("Your own lesson"), "title"), about, begin, gap=10)
        ready = column(label(tr("Ready to teach"), "title"), lectures, gap=14)
        self.setLayout(column(None, ready, own, None, None, margin=28, gap=36))

    def _lecture(self, name: str) -> QVBoxLayout:
        bench, (title, scenes) = self.bench, shipped_titles(name)
        show = partial(Desk.of(bench).show, name)
        cover = _Cover(partial(self._cover_image, name))
        cover.setAccessibleName(wording(title))
        cover.clicked.connect(lambda: show())
        play = button(tr("Play"), partial(self._play, name), kind="strong")
        play.setAccessibleName(f"{tr('Play')}: {wording(title)}")
        put_icon(play, "play", "ink")
        read = button(tr("Look inside"), show, tr("See its scenes and its text, or copy it"), "plain")
        read.setAccessibleName(f"{tr('Look inside')}: {wording(title)}")
        count = label(tr_count("{count} scene", "{count} scenes", len(scenes)), "quiet")
        heading = label(wording(title), "heading", wrap=True)
        heading.setAlignment(Qt.AlignmentFlag.AlignTop)
        return column(cover, (heading, 1), row(play, read, None, count, gap=2), gap=9)

    def _play(self, name: str) -> None:
        lesson = Lesson.of(self.bench)
        OwnLesson.of(self.bench).reader_of(name).when_read(lambda reading: lesson.start(reading.script))

    def _cover_image(self, name: str, pixels: int) -> QPixmap | None:
        """A scene with a plot from late in the lesson, where the lessons differ most."""
        reading = OwnLesson.of(self.bench).reader_of(name).current
        scenes = [each for each in reading.script.scenes if each.beats[0].shown.plot] if reading else []
        return (
            self._thumbnails.image(Wish(scenes[len(scenes) * 2 // 3], 0, language(), pixels))
            if scenes
            else None
        )

    def refresh(self) -> None:
        self.update()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self._thumbnails.close()
