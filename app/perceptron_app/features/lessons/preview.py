"""One beat of a scene, as the class will see it."""

from PySide6.QtCore import QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QHideEvent, QPainter, QPaintEvent, QPixmap, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from perceptron_app import theme
from perceptron_app.i18n import tr, wording
from perceptron_app.plot.paint_errors import reporting_errors
from perceptron_app.state.workbench import Workbench
from perceptron_engine.lessons.scenes import Scene

from .slide_images import SLIDE, SlideImages, Wish, paint_card

_PAUSE_MS, _PATIENCE_MS = 60, 500


class _PreviewImages(SlideImages):
    pass


class Preview(QWidget):
    """It keeps the last slide up for a moment while the next one's results are computed."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self.setAccessibleName(tr("Preview"))
        self._look, self._images = theme.current(), _PreviewImages.of(bench)
        self.shown: tuple[Scene, int, str] | None = None
        """The scene, the beat and the language."""
        self._image: QPixmap | None = None
        self._painted: object = None
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._redraw)
        self._patience = QTimer(self, singleShot=True, interval=_PATIENCE_MS)
        self._patience.timeout.connect(self._stop_waiting)
        self._images.advanced.connect(self._pause.start)

    def show_beat(self, shown: tuple[Scene, int, str] | None) -> None:
        if shown != self.shown:
            self.shown = shown
            self.setAccessibleDescription(wording(shown[0].title) if shown else "")
            self._pause.start()

    def _stop_waiting(self) -> None:
        self._redraw(even_if_waiting=True)

    def _redraw(self, even_if_waiting: bool = False) -> None:
        if not self.isVisible():
            return
        pixels = round(self._card().width() * self.devicePixelRatioF())
        if self.shown is None:
            self._image = self._painted = None
        elif (wish := Wish(*self.shown, pixels)).looks != self._painted:
            image, is_whole = self._images.image(wish, self._look, even_if_waiting)
            if image:
                self._image, self._painted = image, wish.looks if is_whole else None
                self._patience.stop()
            elif not self._patience.isActive():
                self._patience.start()
        self.update()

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
