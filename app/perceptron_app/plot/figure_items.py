"""The pyqtgraph items of a `FigureView`.

They paint in pixels, with the same layers that paint exports, so the screen and the files agree.
"""

from collections.abc import Callable, Sequence
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from perceptron_engine.data.plane import Bounds

from .figure import Paint, Sheet
from .layers.boundary import LiveBoundary
from .paint_errors import reporting_errors

# Narrower than this, floats could not tell one pixel from the next.
_NARROWEST, _NARROWEST_RELATIVE = 1e-101, 1e-11
_WIDEST = 1e53
_WHEEL_SCALE_FACTOR = -0.0757
"""In pyqtgraph's units: one notch of the wheel zooms by 1.2."""


class PlaneBox(pg.ViewBox):  # type: ignore[misc]
    """Owns the range, the aspect, panning and zooming. It never fits itself to its contents."""

    def __init__(self) -> None:
        super().__init__(enableMenu=False, defaultPadding=0)
        self.disableAutoRange()
        self.setFlag(self.GraphicsItemFlag.ItemClipsChildrenToShape, False)  # It fills its widget.
        self.state["wheelScaleFactor"] = _WHEEL_SCALE_FACTOR

    @property
    def bounds(self) -> Bounds:
        """What is in view."""
        (left, right), (bottom, top) = self.viewRange()
        return float(left), float(bottom), float(right), float(top)

    def show_bounds(self, bounds: Bounds, stretch: float) -> None:
        """Show at least `bounds`, with a unit across `stretch` times as long as a unit up."""
        left, bottom, right, top = bounds
        self.setAspectLocked(True, stretch)
        if self.targetRange() != [[left, right], [bottom, top]]:
            self.setRange(xRange=(left, right), yRange=(bottom, top), padding=0)

    def pan(self, across: float, up: float) -> None:
        """By shares of the view's width and height."""
        view = self.viewRect()
        self.translateBy((across * view.width(), up * view.height()))
        self.sigRangeChangedManually.emit([True, True])

    def zoom(self, factor: float) -> None:
        """About the centre. A factor above 1 magnifies."""
        self.scaleBy((1 / factor, 1 / factor))
        self.sigRangeChangedManually.emit([True, True])

    def scaleBy(self, factors: Sequence[float], center: QPointF | None = None) -> None:
        """Stop at the limits of zoom. `setLimits` would slide the view there, and alter a saved one."""
        for factor, (low, high) in zip(factors, self.viewRange(), strict=True):
            size = (high - low) * factor
            if factor < 1 and size < max(_NARROWEST, _NARROWEST_RELATIVE * abs(low)):
                return
            if factor > 1 and size > _WIDEST:
                return
        super().scaleBy(factors, center)

    def mouseDragEvent(self, event: Any) -> None:
        """The right button pans like the others, where pyqtgraph's would zoom."""
        if event.button() is Qt.MouseButton.RightButton:
            event.accept()
            self.translateBy(self.mapToView(event.lastPos()) - self.mapToView(event.pos()))
            self.sigRangeChangedManually.emit([True, True])
        else:
            super().mouseDragEvent(event)


class _SheetItem(pg.GraphicsObject):  # type: ignore[misc]
    """Covers the box, above the items made before it."""

    def __init__(self, box: PlaneBox, make_sheet: Callable[[QPainter], Sheet]) -> None:
        super().__init__()
        self._box, self._make_sheet = box, make_sheet
        self.setParentItem(box)
        box.sigResized.connect(self._reshape)

    def _reshape(self) -> None:
        self.prepareGeometryChange()

    def boundingRect(self) -> QRectF:
        return QRectF(self._box.rect())


class LayersItem(_SheetItem):
    layers: Sequence[Paint] = ()

    @reporting_errors
    def paint(self, painter: QPainter, *_: object) -> None:
        sheet = self._make_sheet(painter)
        for layer in self.layers:
            layer(sheet)


class BoundaryItem(_SheetItem):
    """The line or curve that moves as the learner trains."""

    line: LiveBoundary | None = None

    @reporting_errors
    def paint(self, painter: QPainter, *_: object) -> None:
        if self.line:
            self.line(self._make_sheet(painter))
