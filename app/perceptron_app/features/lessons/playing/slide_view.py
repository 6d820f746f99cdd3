"""The scene on stage."""

from collections.abc import Iterator

from PySide6.QtCore import QPointF, Qt, QTimer
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPixmap, QResizeEvent
from PySide6.QtWidgets import QLayout

from perceptron_app.controls.basic import column, row
from perceptron_app.controls.panel import Panel
from perceptron_app.export.sheets import Drawing
from perceptron_app.features.lessons.slides.layout import unit_of
from perceptron_app.features.lessons.slides.slide import drawn_slide, plain_words
from perceptron_app.features.train.pixels.clicks import ClickHandler
from perceptron_app.i18n import tr, wording
from perceptron_app.plot.paint_errors import reporting_errors
from perceptron_app.plot.plotter import collecting
from perceptron_app.state.results import WatchedResults
from perceptron_app.state.workbench import Workbench
from perceptron_app.text.typeset import problems
from perceptron_engine.lessons.scenes import Scene

from .buttons import KeyHint, LessonControls
from .lesson import Browsing, Lesson
from .overview import Overview
from .slide_input import SlideKeys, SlideMouse

_PATIENCE_MS, _PREPARE_MS = 400, 60


class SlideView(Panel):
    """Keeps the last slide up for a moment while the next one's results are computed."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName(tr("Slide"))
        self._drawing: Drawing | None = None
        self._painted: QPixmap | None = None
        self.clicks = ClickHandler(bench, self)
        self._mouse = SlideMouse(bench, self)
        SlideKeys(bench, self)
        self._overview: Overview | None = None
        self._is_overdue = False
        self._prepared_for: Scene | None = None
        self._to_prepare: Iterator[str] = iter(())
        self._patience = QTimer(self, singleShot=True, interval=_PATIENCE_MS)
        self._patience.timeout.connect(self._stop_waiting)
        self._preparing = QTimer(self, interval=_PREPARE_MS)
        self._preparing.timeout.connect(self._prepare)

        self.buttons = LessonControls(bench, self.look.scale, is_on_right=True)
        self.buttons.place.hide()  # The slide has it.
        self.hint = KeyHint(bench, self.look.scale)
        self._layout = column(None, row((self.hint, 1), self.buttons))
        self._layout.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self.setLayout(self._layout)

    def takes_mouse_at(self, pixel: QPointF) -> bool:
        """`pixel` is in the window."""
        return self._mouse.area_at(self.mapFrom(self.window(), pixel)) is not None

    def _follow_overview(self) -> None:
        task, lesson = Lesson.of(self.bench).task, self.bench.mode.lesson
        if lesson and isinstance(task, Browsing):
            self._overview = self._overview or Overview(self.bench, lesson.scenes, self.look, self)
            self._overview.show()
            self._overview.setCurrentRow(task.scene)
        elif self._overview:
            self._overview.hide()

    def _drop_overview(self) -> None:
        if self._overview:
            self._overview.hide()
            self._overview.deleteLater()
            self._overview = None

    def refresh(self) -> None:
        mode, place, results = self.bench.mode, Lesson.of(self.bench).place, WatchedResults(self.bench)
        self.buttons.setVisible(not mode.is_presenting)  # The presenter's bar then has them.
        if (lesson := mode.lesson) is None or not mode.scene:
            return
        if self._overview and self._overview.scenes is not lesson.scenes:
            self._drop_overview()
        self._follow_overview()
        scene = lesson.scene
        drawing = drawn_slide(scene, place, results, lesson.place_text)
        if not results.is_waiting:
            self._patience.stop()
            self._is_overdue = False
        elif self._drawing and not self._is_overdue:
            if not self._patience.isActive():
                self._patience.start()
            return
        self._drawing, self._painted = drawing, None
        self.setAccessibleDescription(plain_words(scene, place, results))
        self.update()
        if scene is not self._prepared_for:
            self._prepared_for, self._to_prepare = (
                scene,
                _texts(lesson.scenes[lesson.index : lesson.index + 2]),
            )
            self._preparing.start()

    def _stop_waiting(self) -> None:
        self._is_overdue = True
        if self.isVisible():
            self.refresh()

    def _prepare(self) -> None:
        """Outline the coming formulas between presses."""
        text = next(self._to_prepare, None)
        if text is None:
            self._preparing.stop()
        else:
            problems(text)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._painted, unit = None, unit_of(self.size())
        self.buttons.scale_to(unit)
        self.hint.scale_to(unit)
        self._layout.setContentsMargins(round(36 * unit), 0, round(36 * unit), round(3 * unit))
        self._drop_overview()
        self._follow_overview()

    @reporting_errors
    def paintEvent(self, event: QPaintEvent) -> None:
        ratio = self.devicePixelRatioF()
        if self._painted is None or self._painted.devicePixelRatio() != ratio:
            self._painted = QPixmap(self.size() * ratio)
            self._painted.setDevicePixelRatio(ratio)
            self._painted.fill(QColor(self.look.colours.paper))
            if self._drawing:
                with QPainter(self._painted) as painter, collecting() as areas:
                    self._drawing(painter, self.size(), self.look)
                self.clicks.areas = self._mouse.take_own(areas)
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._painted)
            self.clicks.paint(painter, self.look)


def _texts(scenes: tuple[Scene, ...]) -> Iterator[str]:
    """A paragraph at a time."""
    texts = (wording(text) for scene in scenes for text in scene.shown_texts)
    return (paragraph[:1000] for text in texts for paragraph in text.split("\n\n"))
