"""What is being pointed at, and the widgets that report and show it. It is no part of the document."""

from collections.abc import Callable, Iterable

from PySide6.QtCore import QEvent, QObject, QPointF, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QRegion
from PySide6.QtWidgets import QWidget

from perceptron_app import theme
from perceptron_app.plot.spots import Spot, paint_spots
from perceptron_app.state.tempo import Haste
from perceptron_app.state.workbench import FeatureState, Workbench
from perceptron_app.text.targets import Target
from perceptron_engine.document.point_edits import Which

_RIM = 5
_MOVE, _ENDINGS = QEvent.Type.MouseMove, (QEvent.Type.Leave, QEvent.Type.Hide)


def target_of(which: Which | None) -> Target | None:
    return None if which is None else Target((which.place,), which.is_test)


class Spotlight(FeatureState, QObject):
    moved = Signal()

    def __init__(self, bench: Workbench) -> None:
        QObject.__init__(self, bench)
        self._bench = bench
        self.target = target_of(bench.selection)
        """What is under the mouse, or else the selected point."""
        self.is_on_words = True
        """False in a fast drag, which rewrites them too often for a highlight to be read."""
        bench.setup_changed.connect(self._let_go)
        bench.changed.connect(self._follow_tempo)

    def _follow_tempo(self) -> None:
        if self.is_on_words == (self._bench.tempo.haste is Haste.DRAG):
            self.is_on_words = not self.is_on_words
            self.moved.emit()

    def point_at(self, pointed: Target | None) -> None:
        if (target := pointed or target_of(self._bench.selection)) != self.target:
            self.target = target
            self.moved.emit()

    def _let_go(self) -> None:
        """A change of the set-up may have given the points other numbers."""
        self.point_at(None)


class Lights(QObject):
    """The widget calls `paint` last. Its `spots` are not asked for while nothing is pointed at."""

    def __init__(self, spotlight: Spotlight, widget: QWidget, spots: Callable[[], Iterable[Spot]]) -> None:
        super().__init__(widget)
        self.spotlight, self.spots = spotlight, spots
        self._widget, self._style = widget, theme.current()
        self._painted: list[Spot] = []
        self._has_mouse = False
        widget.setMouseTracking(True)
        widget.installEventFilter(self)
        spotlight.moved.connect(self._follow)

    def target_at(self, pixel: QPointF) -> Target | None:
        return next((spot.target for spot in self.spots() if spot.shape.contains(pixel)), None)

    def lit_by(self, target: Target) -> list[Spot]:
        if not self.spotlight.is_on_words:
            return []
        return [spot for spot in self.spots() if spot.is_shown and target.lights(spot.target)]

    @property
    def lit(self) -> list[Spot]:
        return self.lit_by(self.spotlight.target) if self.spotlight.target else []

    def paint(self, painter: QPainter) -> None:
        self._painted = self.lit
        if self._painted:
            paint_spots(painter, self._painted, self._style)

    def paint_alone(self) -> None:
        """After Qt has painted the widget."""
        if self.spotlight.target or self._painted:
            with QPainter(self._widget) as painter:
                self.paint(painter)

    def repaint(self, region: QRegion) -> None:
        self._widget.update(region)

    def _follow(self) -> None:
        if not self._widget.isVisible():
            return
        lit, region, rim = self.lit, QRegion(), self._style.px(_RIM)
        for spot in (*self._painted, *lit):
            if spot not in lit or spot not in self._painted:
                region += spot.shape.boundingRect().toAlignedRect().adjusted(-rim, -rim, rim, rim)
        if not region.isEmpty():
            self.repaint(region)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if kind is _MOVE and isinstance(event, QMouseEvent) and not event.buttons():
            self._has_mouse = True
            self.spotlight.point_at(self.target_at(event.position()))
        elif kind in _ENDINGS and self._has_mouse:
            self._has_mouse = False
            self.spotlight.point_at(None)
        return False
