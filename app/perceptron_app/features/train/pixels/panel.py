"""Shows the Pictures view or the gallery in the window."""

from collections.abc import Callable

from PySide6.QtCore import QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QHideEvent, QPainter, QPaintEvent

from perceptron_app.controls.panel import Panel
from perceptron_app.plot.figure import Figure, collecting
from perceptron_app.plot.paint_errors import reporting_errors
from perceptron_app.state.results import Results
from perceptron_app.state.workbench import Workbench
from perceptron_app.theme import tinted
from perceptron_engine.runs.run import AnyRun

from .figure import PicturesLayer, paint_working
from .gallery import GalleryLayer
from .touch import Touch


class PixelsView(Panel):
    def __init__(self, name: str, make: Callable[[Results], Figure], bench: Workbench) -> None:
        super().__init__(bench)
        self._make = make
        self.figure = Figure((0, 0, 1, 1))
        self._run: AnyRun | None = None
        self._is_behind = False
        """While the worker catches up with the cursor, the last figure stays, faded."""
        self.touch = Touch(bench, self)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def minimumSizeHint(self) -> QSize:
        return QSize(160, 120)

    def refresh(self) -> None:
        figure, run = self._make(self.bench), self.bench.run.current
        layer = figure.layers[-1].draw
        is_shown = isinstance(layer, PicturesLayer) and any(
            layer.looks_like(each.draw) for each in self.figure.layers
        )
        if is_shown and not self._is_behind and run is self._run:
            return
        self._is_behind = layer is paint_working and run is not None and run is self._run
        if not self._is_behind:
            self.figure, self._run = figure, run
        words = layer.description() if isinstance(layer, PicturesLayer | GalleryLayer) else ""
        self.setAccessibleDescription(words)
        self.update()

    def hideEvent(self, event: QHideEvent) -> None:
        """Lets go of a run that may be large."""
        self.figure, self._run = Figure((0, 0, 1, 1)), None

    @reporting_errors
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            with collecting() as self.touch.spots:
                self.figure.paint(painter, QSizeF(self.size()), self.look)
            if self._is_behind:
                painter.fillRect(self.rect(), tinted(self.look.colours.paper, 0.55))
            self.touch.paint(painter, self.look)
            painter.setPen(self.look.pen("border", 1))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5))
