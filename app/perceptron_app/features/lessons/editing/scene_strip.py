"""Thumbnails of scenes. Only those in sight are painted, one at a time, and not while keys are typed."""

from collections.abc import Sequence

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRectF, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QHideEvent, QPainter, QPaintEvent, QPixmap, QResizeEvent
from PySide6.QtWidgets import QListWidget, QStyledItemDelegate, QStyleOptionViewItem

from perceptron_app import theme
from perceptron_app.features.lessons.slides.images import SLIDE, Thumbnails, Wish, paint_card
from perceptron_app.i18n import speaking, tr, wording
from perceptron_app.plot.paint_errors import reporting_errors
from perceptron_app.state.workbench import Workbench
from perceptron_app.text.markup import shortened
from perceptron_engine.lessons.scenes import Scene

THUMBNAIL_WIDTH, CAPTION_HEIGHT, GAP = 150, 26, 8
_AFTER_TYPING_MS = 600


def _first_pictured_beat(scene: Scene) -> int:
    return next((place for place, beat in enumerate(scene.beats) if any(beat.shown)), len(scene.beats) - 1)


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
        self._thumbnails = Thumbnails(bench, self.viewport())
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
        with QSignalBlocker(self):  # Qt crashes if an answer to the change of row removes rows too.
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
        if image := self._thumbnails.image(Wish(scene, _first_pictured_beat(scene), self._language, pixels)):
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
