"""One beat of a scene, as the class will see it."""

from typing import NamedTuple

from PySide6.QtCore import QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QHideEvent, QPainter, QPaintEvent, QPixmap, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from perceptron_app import theme
from perceptron_app.controls.basic import box, icon_button, label, row
from perceptron_app.features.lessons.slides.images import SLIDE, SlideImages, Wish, paint_card
from perceptron_app.i18n import tr, wording
from perceptron_app.plot.paint_errors import reporting_errors
from perceptron_app.state.workbench import Workbench
from perceptron_engine.lessons.scenes import Scene

_PAUSE_MS, _PATIENCE_MS = 60, 500


class Previewed(NamedTuple):
    scene: Scene
    beat: int
    language: str
    shows_answer: bool

    @property
    def spot(self) -> tuple[object, ...]:
        """It stays the same while the beat's words are typed."""
        return self.scene.line, *self[1:]


class _PreviewImages(SlideImages):
    pass


class Preview(QWidget):
    """It keeps the last slide up for a moment while the next one's results are computed."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self.setAccessibleName(tr("Preview"))
        self._look, self._images = theme.current(), _PreviewImages.of(bench)
        self.shown: Previewed | None = None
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

    def show_beat(self, shown: Previewed | None) -> None:
        if shown != self.shown:
            if not (shown and self.shown and shown.spot == self.shown.spot):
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
            scene, beat, language, shows_answer = self.shown
            self._fetch(Wish(scene, beat, language, pixels, shows_answer, self._page), even_if_waiting)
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
