"""The Lessons page: the editor, or else lessons to choose from."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QHideEvent, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QAbstractButton, QPushButton, QSizePolicy, QStackedLayout, QVBoxLayout, QWidget

from perceptron_app import theme
from perceptron_app.controls.basic import box, button, column, label, put_icon, row
from perceptron_app.controls.panel import Panel
from perceptron_app.features.lessons.playing.lesson import Lesson
from perceptron_app.features.lessons.scenes.scripts import shipped_titles
from perceptron_app.features.lessons.slides.images import SLIDE, Thumbnails, Wish, paint_card
from perceptron_app.i18n import language, tr, tr_count, wording
from perceptron_app.plot.paint_errors import reporting_errors
from perceptron_app.state.workbench import Workbench
from perceptron_engine.lessons.scenes import Scene
from perceptron_resources import lesson_paths

from .desk import Desk
from .editor import LessonEditor
from .inserting import first_lesson
from .own_lesson import OwnLesson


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


class _Lessons(Panel):
    """Lessons with their covers. A built-in one goes by its name, and the user's own by None."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._own, self._thumbnails = OwnLesson.of(bench), Thumbnails(bench, self)

    def _cover_scene(self, scenes: Sequence[Scene]) -> Scene:
        return scenes[0]

    def _cover(self, name: str | None, title: str, on_click: Callable[[], None]) -> _Cover:
        def image(pixels: int) -> QPixmap | None:
            reading = self._own.reader_of(name).current
            if reading is None or not reading.script.scenes:
                return None
            return self._thumbnails.image(
                Wish(self._cover_scene(reading.script.scenes), 0, language(), pixels)
            )

        cover = _Cover(image)
        cover.setAccessibleName(title)
        cover.clicked.connect(lambda: on_click())
        return cover

    def _play_button(self, name: str | None, title: str) -> QPushButton:
        play = button(tr("Play"), partial(self._play, name), kind="strong")
        play.setAccessibleName(f"{tr('Play')}: {title}")
        put_icon(play, "play", "ink")
        return play

    def _play(self, name: str | None) -> None:
        lesson = Lesson.of(self.bench)
        self._own.with_lesson(name, lambda script, _: lesson.start(script))

    def refresh(self) -> None:
        self.update()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self._thumbnails.close()


def _heading(title: str) -> QWidget:
    heading = label(title, "heading", wrap=True)
    heading.setAlignment(Qt.AlignmentFlag.AlignTop)
    return heading


class Welcome(_Lessons):
    """Before there is a lesson of one's own: the built-in ones, and a way to begin."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        lessons = row(*((self._card(name), 1) for name in lesson_paths()), gap=24)
        write = button(
            tr("Write your own"), lambda: bench.new_lesson_wanted.emit(first_lesson()), kind="primary"
        )
        put_icon(write, "pencil", "paper")
        begin = row(write, button(tr("Open…"), bench.opening_wanted.emit), None)
        about = label(tr("A lesson is a Markdown file: words, formulas, questions and live runs."), "quiet")
        own = column(label(tr("Your own lesson"), "title"), about, begin, gap=10)
        ready = column(label(tr("Ready to teach"), "title"), lessons, gap=14)
        self.setLayout(column(None, ready, own, None, None, margin=28, gap=36))

    def _card(self, name: str) -> QVBoxLayout:
        titles, scenes = shipped_titles(name)
        title, show = wording(titles), partial(Desk.of(self.bench).show, name)
        read = button(tr("Look inside"), show, tr("See its scenes and its text, or copy it"), "plain")
        read.setAccessibleName(f"{tr('Look inside')}: {title}")
        count = label(tr_count("{count} scene", "{count} scenes", len(scenes)), "quiet")
        buttons = row(self._play_button(name, title), read, None, count, gap=2)
        return column(self._cover(name, title, show), (_heading(title), 1), buttons, gap=9)

    def _cover_scene(self, scenes: Sequence[Scene]) -> Scene:
        """One with a plot from late in the lesson, where the lessons differ most."""
        plotted = [each for each in scenes if each.beats[0].shown.plot] or scenes
        return plotted[len(plotted) * 2 // 3]


class BeforeTheClass(_Lessons):
    """During and after presenting: each lesson's first slide, with no notes or answers."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._own_card = box(self._card(None, tr("Your lesson")), "")
        built_in = (box(self._card(name, wording(shipped_titles(name)[0])), "") for name in lesson_paths())
        lessons = row(*((card, 1) for card in (self._own_card, *built_in)), gap=24)
        desk = Desk.of(bench)
        tip = tr("It has the speaker’s notes and the answers")
        self._uncover = button(tr("Show the lesson’s text"), lambda: desk.show(desk.built_in), tip, "strong")
        self.setLayout(column(None, lessons, row(self._uncover, None), None, margin=28, gap=28))

    def _card(self, name: str | None, title: str) -> QVBoxLayout:
        cover = self._cover(name, title, partial(self._play, name))
        return column(cover, (_heading(title), 1), row(self._play_button(name, title), None), gap=9)

    def refresh(self) -> None:
        self._own_card.setVisible(self.bench.own_document.lesson is not None)
        self._uncover.setVisible(not self.bench.mode.is_presenting)
        super().refresh()


class LessonsPage(Panel):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._stack = QStackedLayout(self)
        self._built: dict[type, QWidget] = {}
        self.refresh()

    def refresh(self) -> None:
        desk = Desk.of(self.bench)
        has_lesson = desk.built_in or self.bench.own_document.lesson
        is_covered = self.bench.mode.is_presenting or (has_lesson and desk.is_covered)
        kind = BeforeTheClass if is_covered else LessonEditor if has_lesson else Welcome
        if kind not in self._built:
            self._built[kind] = kind(self.bench)
            self._stack.addWidget(self._built[kind])
        self._stack.setCurrentWidget(self._built[kind])
        self.setFocusProxy(self._built[kind])
