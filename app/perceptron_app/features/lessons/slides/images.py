"""Paints scenes that are not playing into images. Their results come from the worker."""

from collections import deque
from dataclasses import replace
from itertools import islice
from typing import NamedTuple, TypeVar

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QHideEvent, QPainter, QPaintEvent, QPen, QPixmap
from PySide6.QtWidgets import QListWidget, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from perceptron_app import theme
from perceptron_app.features.lessons.scenes.presses import place_at_beat
from perceptron_app.i18n import speaking
from perceptron_app.plot.paint_errors import reporting_errors
from perceptron_app.state.derived import DerivedByTopic
from perceptron_app.state.results import (
    Computation,
    DocumentResults,
    Result,
    WatchedResults,
)
from perceptron_app.state.workbench import FeatureState, Workbench
from perceptron_app.theme import Style
from perceptron_engine.document.document import Document
from perceptron_engine.lessons.scenes import Scene

from .layout import slide_words
from .slide import drawn_slide

T = TypeVar("T")
Index = QModelIndex | QPersistentModelIndex
SLIDE = QSize(1280, 720)
_BETWEEN_MS, _MOST_KEPT = 15, 80


class Wish(NamedTuple):
    scene: Scene
    beat: int
    language: str
    pixels: int = SLIDE.width()
    """Across."""
    shows_answer: bool = False
    page: int = 0

    @property
    def looks(self) -> object:
        """Equal for two that give the same image, wherever their scenes stand in the text."""
        scene = self.scene
        faults = [(fault.line, str(fault.cause)) for fault in scene.faults]
        return scene.title, self[1:], faults, [replace(beat, line=0) for beat in scene.beats]


class Painted(NamedTuple):
    image: QPixmap
    is_whole: bool
    """Whether its results were all in."""
    page: int
    """The one that was wished for, or else the last."""
    continues: bool


class _SceneResults(DocumentResults):
    def __init__(self, document: Document, derived: DerivedByTopic, purpose: str) -> None:
        super().__init__(document)
        self._derived, self._purpose = derived, purpose

    def request(self, computation: Computation[T]) -> Result[T]:
        own = replace(computation, topic=f"{self._purpose} {computation.topic}", title="", uses_points=True)
        derived = self._derived.request(own, self.document.board)
        if derived.is_pending:
            derived.value = None  # That of another scene.
        return derived


class SlideImages(FeatureState):
    """It computes for one scene at a time, so each use has a subclass and thus an instance."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._derived = DerivedByTopic(bench.worker, bench)
        self._derived.failed.connect(bench.failed)
        self.advanced = self._derived.changed
        """A result has come, so it is worth asking again."""

    def image(self, wish: Wish, style: Style, even_if_waiting: bool = False) -> Painted | None:
        """None until its results are all in, unless it is asked for even so."""
        place = place_at_beat(wish.scene, wish.beat)._replace(shows_answer=wish.shows_answer, page=wish.page)
        results = WatchedResults(_SceneResults(place.document, self._derived, type(self).__name__))
        with speaking(wish.language):
            drawing = drawn_slide(wish.scene, place, results)
            if results.is_waiting and not even_if_waiting:
                return None
            scale = wish.pixels / SLIDE.width()
            image = QPixmap(SLIDE * scale)
            image.fill(style.colour("paper"))
            with QPainter(image) as painter:
                painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
                painter.scale(scale, scale)
                drawing(painter, SLIDE, style)
            words = slide_words(wish.scene, place, results)
            page = len(list(islice(words.pages(), wish.page + 1))) - 1
            return Painted(image, not results.is_waiting, page, words.continues)

    def stop(self) -> None:
        self._derived.forget_those_of_points()


class _ThumbnailImages(SlideImages):
    pass


class Thumbnails(QTimer):
    """Paints the images that were asked for in vain, one at a time, and then updates their widget."""

    def __init__(self, bench: Workbench, widget: QWidget) -> None:
        super().__init__(widget, singleShot=True)
        self._images = _ThumbnailImages.of(bench)
        self._kept: deque[tuple[object, QPixmap]] = deque(maxlen=_MOST_KEPT)
        self._wanted: list[Wish] = []
        self.timeout.connect(self._paint_one)
        self.timeout.connect(widget.update)
        self._images.advanced.connect(self._go_on)

    def image(self, wish: Wish) -> QPixmap | None:
        looks = wish.looks
        image = next((image for kept, image in self._kept if kept == looks), None)
        if image is None and wish not in self._wanted:
            self._wanted.append(wish)
            self._go_on()
        return image

    def forget_wishes(self) -> None:
        self._wanted = []

    def close(self) -> None:
        self.forget_wishes()
        self._images.stop()

    def _go_on(self) -> None:
        if self._wanted and not self.isActive():
            self.start(_BETWEEN_MS)

    def _paint_one(self) -> None:
        if self._wanted and (painted := self._images.image(self._wanted[0], theme.current())):
            self._kept.append((self._wanted.pop(0).looks, painted.image))
            self._go_on()


class _Cells(QStyledItemDelegate):
    def __init__(self, view: "ThumbnailList") -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return self._view.gridSize()

    @reporting_errors
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        painter.save()
        self._view.paint_scene(painter, QRectF(option.rect), index.row())
        painter.restore()


class ThumbnailList(QListWidget):
    """Scenes in the cells of a grid. Only those in sight are painted, one at a time."""

    def __init__(self, bench: Workbench, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._thumbnails = Thumbnails(bench, self.viewport())
        self.setFlow(QListWidget.Flow.LeftToRight)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setItemDelegate(_Cells(self))

    def paint_scene(self, painter: QPainter, cell: QRectF, place: int) -> None:
        raise NotImplementedError

    def paintEvent(self, event: QPaintEvent) -> None:
        self._thumbnails.forget_wishes()
        super().paintEvent(event)

    def hideEvent(self, event: QHideEvent) -> None:
        self._thumbnails.close()


def paint_card(painter: QPainter, area: QRectF, image: QPixmap | None, edge: QPen, radius: float) -> None:
    """The image in a rounded frame. A slide's margins keep its content clear of the corners."""
    painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
    if image:
        painter.drawPixmap(area, image, QRectF(image.rect()))
    inset = edge.widthF() / 2
    painter.setPen(edge)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRoundedRect(area.adjusted(inset, inset, -inset, -inset), radius, radius)
