"""Shows the Pictures view or the gallery in the window."""

from collections.abc import Callable

from PySide6.QtCore import QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QPainter, QPaintEvent

from perceptron_app.controls.panel import Panel
from perceptron_app.plot.figure import Figure
from perceptron_app.plot.spots import collecting
from perceptron_app.state.results import Results
from perceptron_app.state.workbench import Workbench

from .figure import PicturesLayer
from .gallery import GalleryLayer
from .touch import Touch


class PixelsView(Panel):
    def __init__(self, name: str, make: Callable[[Results], Figure], bench: Workbench) -> None:
        super().__init__(bench)
        self._make = make
        self.figure = Figure((0, 0, 1, 1))
        self.touch = Touch(bench, self)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def minimumSizeHint(self) -> QSize:
        return QSize(160, 120)

    def refresh(self) -> None:
        self.figure = self._make(self.bench)
        layer = self.figure.over[0]
        words = layer.description() if isinstance(layer, PicturesLayer | GalleryLayer) else ""
        self.setAccessibleDescription(words)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            with collecting() as self.touch.spots:
                self.figure.paint(painter, QSizeF(self.size()), self.look)
            self.touch.paint(painter, self.look)
            painter.setPen(self.look.pen("border", 1))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5))
