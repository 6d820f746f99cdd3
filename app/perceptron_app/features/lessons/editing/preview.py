"""The slides beside a lesson's text: one beat as the class will see it, and the scenes' thumbnails."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, QSignalBlocker, QSize, Qt, QTimer
from PySide6.QtGui import QHideEvent, QPainter, QPaintEvent, QPixmap, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QListWidget, QWidget

from perceptron_app import theme
from perceptron_app.controls.basic import box, icon_button, label, row
from perceptron_app.features.lessons.slides.images import SLIDE, SlideImages, ThumbnailList, Wish, paint_card
from perceptron_app.i18n import speaking, tr, wording
from perceptron_app.plot.paint_errors import reporting_errors
from perceptron_app.state.workbench import Workbench
from perceptron_app.text.markup import shortened
from perceptron_engine.lessons.scenes import Scene

_PAUSE_MS, _PATIENCE_MS = 60, 500
THUMBNAIL_WIDTH, CAPTION_HEIGHT, GAP = 150, 26, 8
_AFTER_TYPING_MS = 600


def _spot(wish: Wish) -> tuple[object, ...]:
    """It stays the same while the beat's words are typed."""
    return wish.scene.line, *wish[1:]


class _PreviewImages(SlideImages):
    pass


class Preview(QWidget):
    """It keeps the last slide up for a moment while the next one's results are computed."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self.setAccessibleName(tr("Preview"))
        self._look, self._images = theme.current(), _PreviewImages.of(bench)
        self.shown: Wish | None = None
        """The size and the page are the preview's own."""
        self._page = 0
        self._back = icon_button("chevron-left", tr("Previous page"), lambda: self._turn(-1))
        self._on = icon_button("chevron-right", tr("Next page"), lambda: self._turn(1))
        self._page_number = label(kind="quiet")
        self.pager = box(row(self._back, self._page_number, self._on, gap=2), "")
        """For words that do not fit one slide. Its owner places it."""
        self.pager.hide()
        self._image: QPixmap | None = None
        self._painted: object = None
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._redraw)
        self._patience = QTimer(self, singleShot=True, interval=_PATIENCE_MS)
        self._patience.timeout.connect(self._stop_waiting)
        self._images.advanced.connect(self._pause.start)

    def show_beat(self, shown: Wish | None) -> None:
        if shown != self.shown:
            if not (shown and self.shown and _spot(shown) == _spot(self.shown)):
                self._page = 0
            self.shown = shown
            self.setAccessibleDescription(wording(shown.scene.title) if shown else "")
            self._pause.start()

    def _turn(self, pages: int) -> None:
        self._page = max(0, self._page + pages)
        self._redraw()

    def _show_page(self, page: int, continues: bool) -> None:
        self._page = page
        self._page_number.setText(tr("Page {number}", number=page + 1))
        self._back.setEnabled(page > 0)
        self._on.setEnabled(continues)
        self.pager.setVisible(page > 0 or continues)

    def _stop_waiting(self) -> None:
        self._redraw(even_if_waiting=True)

    def _redraw(self, even_if_waiting: bool = False) -> None:
        if not self.isVisible():
            return
        pixels = round(self._card().width() * self.devicePixelRatioF())
        if self.shown is None:
            self._image = self._painted = None
            self._show_page(0, False)
        else:
            self._fetch(self.shown._replace(pixels=pixels, page=self._page), even_if_waiting)
        self.update()

    def _fetch(self, wish: Wish, even_if_waiting: bool) -> None:
        if wish.looks == self._painted:
            return
        if painted := self._images.image(wish, self._look, even_if_waiting):
            self._image = painted.image
            self._painted = wish._replace(page=painted.page).looks if painted.is_whole else None
            self._show_page(painted.page, painted.continues)
            self._patience.stop()
        elif not self._patience.isActive():
            self._patience.start()

    def _card(self) -> QSize:
        return SLIDE.scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._pause.start()

    def showEvent(self, event: QShowEvent) -> None:
        self._pause.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._images.stop()

    @reporting_errors
    def paintEvent(self, event: QPaintEvent) -> None:
        size, look = self._card(), self._look
        area = QRectF((self.width() - size.width()) // 2, 0, size.width(), size.height())
        with QPainter(self) as painter:
            paint_card(painter, area, self._image, look.pen("border", 1), look.px(10))


def _first_pictured_beat(scene: Scene) -> int:
    return next((place for place, beat in enumerate(scene.beats) if any(beat.shown)), len(scene.beats) - 1)


class SceneStrip(ThumbnailList):
    """One row, or several if there is room. None is painted while keys are typed."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._look = theme.current()
        self._scenes: Sequence[Scene] = ()
        self._language = ""
        self.images: dict[int, QPixmap] = {}
        """The last of each place. It stays until that of a changed scene is ready."""
        self.setAccessibleName(tr("Scenes"))
        self.setStyleSheet("QListWidget { border: none; padding: 0; outline: none; }")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.setEditTriggers(QListWidget.EditTrigger.NoEditTriggers)
        self.setHorizontalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)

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
        paint_card(painter, card, self.images.get(place), edge, look.px(7))
        painter.setFont(look.font(13, bold=is_current))
        painter.setPen(look.colour("ink" if is_current else "quiet"))
        words = QRectF(card.left() + look.px(2), card.bottom() + look.px(3), card.width(), look.px(20))
        text = painter.fontMetrics().elidedText(
            self.item(place).text(), Qt.TextElideMode.ElideRight, int(words.width())
        )
        painter.drawText(words, Qt.AlignmentFlag.AlignTop, text)

    def resizeEvent(self, event: QResizeEvent) -> None:
        px, bar = self._look.px, self.verticalScrollBar().sizeHint().width() + 2
        across = max(1, round(self.width() / px(THUMBNAIL_WIDTH + GAP)))
        width = (self.width() - bar) // across
        height = (width - px(GAP)) * SLIDE.height() // SLIDE.width() + px(CAPTION_HEIGHT)
        self.setWrapping(self.height() > 1.5 * height)
        self.setGridSize(QSize(width, height))
        super().resizeEvent(event)
