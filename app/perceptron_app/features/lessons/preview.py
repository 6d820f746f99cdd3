"""A small live slide of the scene being written."""

from dataclasses import replace
from functools import cached_property
from typing import TypeVar

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from perceptron_app import theme
from perceptron_app.export.sheets import Drawing
from perceptron_app.i18n import tr
from perceptron_app.plot.paint_errors import reporting_errors
from perceptron_app.state.derived import DerivedByTopic
from perceptron_app.state.results import Computation, Result, frame_at, run_of
from perceptron_app.state.workbench import Workbench
from perceptron_engine.data.plane import Plane
from perceptron_engine.document.document import Document, Scene
from perceptron_engine.frame import AnyFrame

from .presses import ScenePlace
from .slide import drawn_slide

T = TypeVar("T")
_SLIDE = QSize(1280, 720)
_PAUSE_MS = 150
"""Typing must pause this long before the slide is drawn again."""


class _SceneResults:
    """The results of a scene's own document, found on the worker."""

    def __init__(self, document: Document, derived: DerivedByTopic) -> None:
        self.document, self._derived = document, derived

    @cached_property
    def plane(self) -> Plane:
        return Plane(self.document.board.dataset, self.document.board.view.axes)

    @cached_property
    def frame(self) -> AnyFrame | None:
        board = self.document.board
        return frame_at(board.cursor, self.request(run_of(board)).current)

    def request(self, computation: Computation[T]) -> Result[T]:
        own = replace(computation, topic=f"preview {computation.topic}")
        derived = self._derived.request(own, self.document.board)
        if derived.is_pending:
            derived.value = None  # That of another scene.
        return derived


class ScenePreview(QWidget):
    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self.setAccessibleName(tr("Preview"))
        self.setMinimumHeight(theme.current().px(150))
        self._derived = DerivedByTopic(bench.worker, self)
        self._wanted: tuple[Scene, ScenePlace] | None = None
        self.drawing: Drawing | None = None
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._redraw)
        self._derived.changed.connect(self._pause.start)

    def show_place(self, scene: Scene, place: ScenePlace) -> None:
        if self._wanted != (scene, place):
            self._wanted = (scene, place)
            self._pause.start()

    def _redraw(self) -> None:
        if self._wanted and self.isVisible():
            scene, place = self._wanted
            self.drawing = drawn_slide(scene, place, _SceneResults(place.document, self._derived))
            self.update()

    def showEvent(self, event: QShowEvent) -> None:
        self._pause.start()

    @reporting_errors
    def paintEvent(self, event: QPaintEvent) -> None:
        if self.drawing is None:
            return
        style, size = theme.current(), _SLIDE.scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio)
        with QPainter(self) as painter:
            painter.translate((self.width() - size.width()) // 2, 0)
            painter.setPen(QColor(style.colours.border))
            painter.setBrush(QColor(style.colours.paper))
            painter.drawRect(0, 0, size.width() - 1, size.height() - 1)
            painter.scale(size.width() / _SLIDE.width(), size.height() / _SLIDE.height())
            self.drawing(painter, _SLIDE, style)
