"""Thumbnails of scenes. Only those in sight are painted, one at a time, and not while keys are typed."""

from collections import deque
from collections.abc import Sequence

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QHideEvent, QPainter, QPaintEvent, QPixmap, QResizeEvent
from PySide6.QtWidgets import QListWidget, QStyledItemDelegate, QStyleOptionViewItem

from perceptron_app import theme
from perceptron_app.i18n import speaking, tr, wording
from perceptron_app.plot.paint_errors import reporting_errors
from perceptron_app.state.workbench import Workbench
from perceptron_app.text.markup import shortened
from perceptron_engine.lessons.scenes import Scene

from .slide_images import SLIDE, SlideImages, Wish, paint_card

THUMBNAIL_WIDTH, CAPTION_HEIGHT, GAP = 150, 26, 8
_BETWEEN_MS, _AFTER_TYPING_MS = 15, 600
_MOST_KEPT = 80


class _ThumbnailImages(SlideImages):
    pass


class Thumbnails(QTimer):
    """Paints the images that were asked for in vain. `timeout` tells that there may be a new one."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__(singleShot=True)
        self._images = _ThumbnailImages.of(bench)
        self._kept: deque[tuple[object, QPixmap]] = deque(maxlen=_MOST_KEPT)
        self._wanted: list[Wish] = []
        self.timeout.connect(self._paint_one)
        self._images.advanced.connect(self._go_on)

    def image(self, scene: Scene, language: str, pixels: int) -> QPixmap | None:
        """Of the scene's first beat that shows something beside its words."""
        shown = (beat.shown for beat in scene.beats)
        beat = next((place for place, each in enumerate(shown) if any(each)), len(scene.beats) - 1)
        wish = Wish(scene, beat, language, pixels)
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
        if self._wanted and (image := self._images.image(self._wanted[0], theme.current())[0]):
            self._kept.append((self._wanted.pop(0).looks, image))
            self._go_on()


class _Delegate(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> QSize:
        strip = self.parent()
        assert isinstance(strip, SceneStrip)
        return strip.gridSize()

    @reporting_errors
    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        strip = self.parent()
        assert isinstance(strip, SceneStrip)
        strip.paint_scene(painter, QRectF(option.rect), index.row())


class SceneStrip(QListWidget):
    """One row, or several if there is room."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._look = theme.current()
        self._scenes: Sequence[Scene] = ()
        self._language = ""
        self.images: dict[int, QPixmap] = {}
        """The last of each place. It stays until that of a changed scene is ready."""
        self._thumbnails = Thumbnails(bench)
        self._thumbnails.setParent(self)
        self._thumbnails.timeout.connect(self.viewport().update)
        self.setAccessibleName(tr("Scenes"))
        self.setStyleSheet("QListWidget { border: none; padding: 0; outline: none; }")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setFlow(QListWidget.Flow.LeftToRight)
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.setEditTriggers(QListWidget.EditTrigger.NoEditTriggers)
        self.setHorizontalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setItemDelegate(_Delegate(self))

    def show_scenes(self, scenes: Sequence[Scene], language: str, is_another_lesson: bool = False) -> None:
        if is_another_lesson or len(scenes) != len(self._scenes):
            self.images = {}
        if (scenes, language) == (self._scenes, self._language):
            return
        self._scenes, self._language = scenes, language
        while self.count() > len(scenes):
            self.takeItem(self.count() - 1)
        self.addItems([""] * (len(scenes) - self.count()))
        with speaking(language):
            for place, scene in enumerate(scenes):
                self.item(place).setText(f"{place + 1}  {shortened(wording(scene.title))}")
        self.viewport().update()

    def wait_for_typing(self) -> None:
        self._thumbnails.start(_AFTER_TYPING_MS)

    def paint_scene(self, painter: QPainter, cell: QRectF, place: int) -> None:
        look, scene, is_current = self._look, self._scenes[place], place == self.currentRow()
        cell.setHeight(self.gridSize().height())  # A single row is as tall as the list.
        card = cell.adjusted(0, 0, -look.px(GAP), -look.px(CAPTION_HEIGHT))
        pixels = round(2 * look.px(THUMBNAIL_WIDTH) * self.devicePixelRatioF())
        if image := self._thumbnails.image(scene, self._language, pixels):
            self.images[place] = image
        colour = "negative" if scene.faults else "ink" if is_current else "border"
        edge = look.pen("weights" if is_current and self.hasFocus() else colour, 2 if is_current else 1)
        painter.save()
        paint_card(painter, card, self.images.get(place), edge, look.px(7))
        painter.setFont(look.font(13, bold=is_current))
        painter.setPen(look.colour("ink" if is_current else "quiet"))
        words = QRectF(card.left() + look.px(2), card.bottom() + look.px(3), card.width(), look.px(20))
        text = painter.fontMetrics().elidedText(
            self.item(place).text(), Qt.TextElideMode.ElideRight, int(words.width())
        )
        painter.drawText(words, Qt.AlignmentFlag.AlignTop, text)
        painter.restore()

    def resizeEvent(self, event: QResizeEvent) -> None:
        px, bar = self._look.px, self.verticalScrollBar().sizeHint().width() + 2
        across = max(1, round(self.width() / px(THUMBNAIL_WIDTH + GAP)))
        width = (self.width() - bar) // across
        height = (width - px(GAP)) * SLIDE.height() // SLIDE.width() + px(CAPTION_HEIGHT)
        self.setWrapping(self.height() > 1.5 * height)
        self.setGridSize(QSize(width, height))
        super().resizeEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        self._thumbnails.forget_wishes()
        super().paintEvent(event)

    def hideEvent(self, event: QHideEvent) -> None:
        self._thumbnails.close()
