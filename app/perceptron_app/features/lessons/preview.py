"""A small live slide of the scene being written."""

from functools import cached_property
from typing import Any, TypeVar

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from perceptron_app import theme
from perceptron_app.export.sheets import Drawing
from perceptron_app.i18n import tr
from perceptron_app.plot.paint_errors import reporting_errors
from perceptron_app.state.derived import Derived
from perceptron_app.state.results import Computation, Result, frame_at_cursor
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

    def __init__(self, document: Document, preview: "ScenePreview") -> None:
        self.document, self._preview = document, preview

    @cached_property
    def plane(self) -> Plane:
        return Plane(self.document.board.dataset, self.document.board.view.axes)

    @cached_property
    def frame(self) -> AnyFrame | None:
        return frame_at_cursor(self)

    def request(self, computation: Computation[T]) -> Result[T]:
        return self._preview.request(computation)


class ScenePreview(QWidget):
    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self.setAccessibleName(tr("Preview"))
        self.setMinimumHeight(theme.current().px(150))
        self._worker = bench.worker
        self._derived: dict[str, Derived[Any]] = {}
        self._wanted: tuple[Scene, ScenePlace] | None = None
        self.drawing: Drawing | None = None
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._redraw)

    def show_place(self, scene: Scene, place: ScenePlace) -> None:
        if self._wanted != (scene, place):
            self._wanted = (scene, place)
            self._pause.start()

    def request(self, computation: Computation[T]) -> Result[T]:
        if computation.topic not in self._derived:
            derived: Derived[Any] = Derived(self._worker, f"preview {computation.topic}", computation.title)
            derived.changed.connect(self._pause.start)
            self._derived[computation.topic] = derived
        derived = self._derived[computation.topic].request(computation.inputs, computation.work)
        if derived.is_pending:
            derived.value = None  # That of another scene.
        return derived

    def _redraw(self) -> None:
        if self._wanted and self.isVisible():
            scene, place = self._wanted
            self.drawing = drawn_slide(scene, place, _SceneResults(place.document, self))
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
