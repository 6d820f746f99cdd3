"""Shows a `Figure` in a pyqtgraph view, which pans and zooms it."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QFocusEvent,
    QGuiApplication,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QPaintEvent,
    QRegion,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QSizePolicy, QWidget

from perceptron_app.state.tempo import Tempo
from perceptron_app.theme import Style
from perceptron_engine.data.plane import Bounds

from .border import paint_border
from .figure import Figure
from .figure_cache import FigureCache
from .paint_errors import reporting_errors
from .plotter import Plotter
from .viewport import Viewport

_NOTCH, _ZOOM_PER_NOTCH, _PIXELS_PER_NOTCH = 120, 1.2, 60
_FINEST_WHEEL = 15
"""A high-resolution wheel turns by eighths of a notch."""
_PAUSE_MS = 400
_WITH_PHASES = ("cocoa", "wayland")
"""On these platforms, whatever comes without a phase is a wheel."""

pg.setConfigOption("mouseRateLimit", 0)  # Dropping moves would leave a pan short of the mouse.

# Narrower than this, floats could not tell one pixel from the next.
_NARROWEST, _NARROWEST_RELATIVE = 1e-101, 1e-11
_WIDEST = 1e53


class Motion(NamedTuple):
    shift: QPointF
    """How far the picture follows the fingers, in pixels."""
    zoom: float
    """Above 1 magnifies."""


def _pinch_motion(event: QNativeGestureEvent) -> Motion:
    kind = event.gestureType()
    shift = event.delta() if kind is Qt.NativeGestureType.PanNativeGesture else QPointF()
    return Motion(shift, 1 + event.value() if kind is Qt.NativeGestureType.ZoomNativeGesture else 1)


class Scrolling:
    """Tells two fingers on a trackpad, which pan, from a wheel or a pinch, which zoom.

    Windows and X11 send fingers as a wheel that turns by odd amounts, and Windows a pinch with Ctrl.
    """

    def __init__(self) -> None:
        self._fingers_at: int | None = None

    def motion(self, event: QWheelEvent) -> Motion:
        turned = event.angleDelta()
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier or not self._is_fingers(event):
            return Motion(QPointF(), _ZOOM_PER_NOTCH ** (turned.y() / _NOTCH))
        if event.phase() is Qt.ScrollPhase.NoScrollPhase or event.pixelDelta().isNull():
            return Motion(QPointF(turned) * (_PIXELS_PER_NOTCH / _NOTCH), 1)
        return Motion(QPointF(event.pixelDelta()), 1)

    def _is_fingers(self, event: QWheelEvent) -> bool:
        turned, now = event.angleDelta(), event.timestamp()
        if event.phase() is not Qt.ScrollPhase.NoScrollPhase:
            return True
        if QGuiApplication.platformName().startswith(_WITH_PHASES):
            return bool(turned.x())
        # Fingers may move by a wheel's amount by chance, so a stroke stays one until it pauses.
        goes_on = self._fingers_at is not None and 0 <= now - self._fingers_at < _PAUSE_MS
        is_fingers = goes_on or bool(turned.x() or turned.y() % _FINEST_WHEEL)
        self._fingers_at = now if is_fingers else None
        return is_fingers


class PlaneBox(pg.ViewBox):  # type: ignore[misc]
    """Owns the range, the aspect, panning and zooming. It never fits itself to its contents."""

    def __init__(self) -> None:
        super().__init__(enableMenu=False, defaultPadding=0)
        self.disableAutoRange()

    @property
    def bounds(self) -> Bounds:
        """What is in view."""
        (left, right), (bottom, top) = self.viewRange()
        return float(left), float(bottom), float(right), float(top)

    def show_bounds(self, bounds: Bounds, stretch: float) -> None:
        """Show at least `bounds`, with a unit across `stretch` times as long as a unit up."""
        left, bottom, right, top = bounds
        if self.state["aspectLocked"] != stretch:
            self.setAspectLocked(True, stretch)
        if self.targetRange() != [[left, right], [bottom, top]]:
            self.setRange(xRange=(left, right), yRange=(bottom, top), padding=0)

    def pan(self, across: float, up: float) -> None:
        """By shares of the view's width and height."""
        view = self.viewRect()
        self.translateBy((across * view.width(), up * view.height()))
        self.sigRangeChangedManually.emit([True, True])

    def zoom(self, factor: float, about: QPointF | None = None) -> None:
        """About a place in the plane, or else the centre. A factor above 1 magnifies."""
        self.scaleBy((1 / factor, 1 / factor), about)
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


class _Graphics(pg.GraphicsView):  # type: ignore[misc]
    """Holds the box, but paints no scene. It paints in pixels, as exports do, so that the two agree."""

    def __init__(self, parent: QWidget, box: PlaneBox, paint: Callable[[QPainter], None]) -> None:
        super().__init__(parent, background=None)
        self._paint = paint
        self.setCentralItem(box)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.scene().minDragTime = 0  # Pan from the first pixel.
        # Every change repaints the whole view, paper included: see `FigureView.redraw`.
        self.setViewportUpdateMode(self.ViewportUpdateMode.NoViewportUpdate)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    @reporting_errors
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            self._paint(painter)


class FigureView(QWidget):
    """The mouse comes here first, so that a subclass can keep a drag from panning the view."""

    moved = Signal(object)
    """The bounds that the user has panned or zoomed to. The owner passes them back in a new figure."""

    def __init__(self, style: Style, name: str, tempo: Tempo | None = None) -> None:
        """With a `tempo`, labels follow fast moves only when words are due."""
        super().__init__()
        self.plot_style = style
        self.cache = FigureCache(style, tempo)
        self._scrolling = Scrolling()
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.box = PlaneBox()
        self._graphics = _Graphics(self, self.box, self._paint)
        self.box.sigRangeChanged.connect(self.redraw)
        self.box.sigRangeChangedManually.connect(self._report_move)
        self.box.show_bounds(self.figure.bounds, 1)

    def minimumSizeHint(self) -> QSize:
        return QSize(160, 120)

    @property
    def figure(self) -> Figure:
        return self.cache.figure

    @property
    def viewport(self) -> Viewport:
        return Viewport.showing(self.box.bounds, self.width(), self.height(), self.figure.stretch)

    def show_figure(self, figure: Figure) -> None:
        self.cache.set_figure(figure)
        self.box.show_bounds(figure.bounds, figure.stretch)
        self.redraw()

    def keep_labels_off(self, covered: tuple[QRectF, ...]) -> None:
        """For the controls that float over it."""
        if covered != self.cache.covered:
            self.cache.cover(covered)
            self.redraw()

    def redraw(self) -> None:
        self._graphics.viewport().update()

    def redraw_part(self, region: QRegion) -> None:
        self._graphics.viewport().update(region)

    def paint_over(self, plotter: Plotter) -> None:
        """For marks that follow the mouse. Exports leave them out."""

    def _report_move(self) -> None:
        self.moved.emit(self.box.bounds)

    def _paint(self, painter: QPainter) -> None:
        view = self.viewport
        self.paint_over(Plotter(painter, view, self.plot_style, self.cache.paint(painter, view).device))
        if self.hasFocus() and self.window().testAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange):
            paint_border(painter, self.rect(), self.plot_style, "weights", 3)
        else:
            paint_border(painter, self.rect(), self.plot_style)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._graphics.resize(self.size())

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.redraw()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.redraw()

    def _follow(self, motion: Motion, pixel: QPointF) -> None:
        if not motion.shift.isNull():
            self.box.pan(-motion.shift.x() / self.width(), motion.shift.y() / self.height())
        if motion.zoom != 1 and motion.zoom > 0:
            self.box.zoom(motion.zoom, QPointF(*self.viewport.place(pixel)))

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._follow(self._scrolling.motion(event), event.position())

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QNativeGestureEvent):
            self._follow(_pinch_motion(event), self.mapFromGlobal(event.globalPosition()))
            event.accept()
            return True
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.box.updateMatrix()
        self._graphics.mousePressEvent(event)
        event.accept()  # Or Qt sends the rest of the drag to the parent.

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.box.updateMatrix()
        self._graphics.mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._graphics.mouseReleaseEvent(event)
