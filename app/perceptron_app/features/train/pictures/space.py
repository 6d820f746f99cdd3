"""The points in three dimensions, which the mouse and the keyboard turn and zoom."""

from typing import TYPE_CHECKING, NamedTuple, cast

from PySide6.QtCore import QEvent, QPointF, QSignalBlocker, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QWidget

from perceptron_app.controls.basic import column, label, lay_own_paper, row
from perceptron_app.controls.number_slider import Slider
from perceptron_app.features.train.nudging import ViewKeys
from perceptron_app.i18n import tr
from perceptron_app.plot.figure import WHOLE, Figure
from perceptron_app.plot.figure_view import FigureView
from perceptron_app.plot.plotter import Plotter
from perceptron_app.state.results import Results
from perceptron_app.state.workbench import Workbench
from perceptron_app.views.exhibits import Display, FigureExhibit, Row
from perceptron_app.views.panel import ViewPanel
from perceptron_app.views.view import View
from perceptron_engine.analysis.space import Upright, upright_of
from perceptron_engine.data.features import FeatureMap
from perceptron_engine.data.plane import Bounds
from perceptron_engine.document.board import Board
from perceptron_engine.document.view import ViewState

if TYPE_CHECKING:
    from perceptron_app.plot.solid.scene import Framing

Angle = tuple[float, float]
"""A turn and a tilt."""

_NARROWEST, _WIDEST = 0.25, 6
"""Of the figure's view, which is 2 across before it is zoomed."""
_DEGREES_PER_PIXEL, _DEGREES_PER_KEY = 0.4, 6
_WAYS = {
    Qt.Key.Key_Left.value: (-1, 0),
    Qt.Key.Key_Right.value: (1, 0),
    Qt.Key.Key_Up.value: (0, 1),
    Qt.Key.Key_Down.value: (0, -1),
}


def drawn_angle(figure: Figure) -> Angle:
    """It is not the document's until the picture has been turned."""
    framing, _ = cast(tuple["Framing", object], figure.anchor)
    return framing.camera.turn, framing.camera.tilt


def _turn(bench: Workbench, start: Angle, right: float, up: float) -> None:
    turn, tilt = (start[0] - right + 180) % 360 - 180, max(-90, min(90, start[1] - up))
    turn, tilt, unturned = round(turn, 1), round(tilt, 1), ViewState()
    if (turn, tilt) == (unturned.turn, unturned.tilt):  # That would leave the angle to the program.
        turn += 0.1
    bench.look(turn=turn, tilt=tilt)


class Grip(NamedTuple):
    """Where a drag began."""

    pixel: QPointF
    angle: Angle

    def drag_to(self, pixel: QPointF, bench: Workbench) -> None:
        moved = (pixel - self.pixel) * _DEGREES_PER_PIXEL
        _turn(bench, self.angle, moved.x(), -moved.y())


class TurningView(FigureView):
    """The near side of the picture follows the mouse, or Shift and an arrow key."""

    def __init__(self, panel: ViewPanel) -> None:
        super().__init__(panel.look, panel.view.title(), panel.bench.tempo)
        self._bench, self._panel = panel.bench, panel
        self._grip: Grip | None = None
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleDescription(
            tr("Drag, or press Shift and an arrow key, to turn. The wheel, + and − zoom. F goes back.")
        )
        ViewKeys.of(panel.bench).pan_asked.connect(self._turn_unless_panning)
        ViewKeys.of(panel.bench).zoom_asked.connect(self._zoom)
        self.box.setLimits(minYRange=_NARROWEST, maxYRange=_WIDEST)
        self.moved.connect(self._follow_zoom)

    def _nudge(self, right: float, up: float) -> None:
        _turn(self._bench, drawn_angle(self.figure), right * _DEGREES_PER_KEY, up * _DEGREES_PER_KEY)

    def _zoom(self, factor: float) -> None:
        if self.isVisible() and self._panel.is_first:
            self.box.zoom(factor)

    def _follow_zoom(self, bounds: Bounds) -> None:
        """The other of two compared pictures has the same zoom."""
        if self._bench.board.shown_rival:
            self._panel.zoom(WHOLE, bounds)
            self._bench.announce()

    def _turn_unless_panning(self, across: float, up: float) -> None:
        """Without the focus, the keys go to the first view on screen."""
        if self.isVisible() and self._panel.is_first:
            self._nudge((across > 0) - (across < 0), (up > 0) - (up < 0))

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.key() in _WAYS:
            is_shifted = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
            if is_shifted and event.type() in (QEvent.Type.ShortcutOverride, QEvent.Type.KeyPress):
                if event.type() is QEvent.Type.KeyPress:
                    self._nudge(*_WAYS[event.key()])
                event.accept()
                return True
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grip = Grip(event.position(), drawn_angle(self.figure))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grip:
            self._grip.drag_to(event.position(), self._bench)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._grip = None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._panel.zoom(WHOLE, WHOLE)
        self._bench.look(turn=ViewState().turn, tilt=ViewState().tilt)
        self._bench.announce()

    def paint_over(self, plotter: Plotter) -> None:
        if not (self._bench.mode.is_presenting or self._bench.tempo.is_fast):
            hint = tr("Drag to turn") if self.figure.bounds == WHOLE else tr("Double-click to go back")
            plotter.painter.setFont(plotter.style.font(13))
            plotter.painter.setPen(plotter.style.colour("quiet"))
            inset, corner = 12 * plotter.scale, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignBottom
            plotter.painter.drawText(plotter.area.adjusted(0, 0, -inset, -inset), corner, hint)


def _upright_on(board: Board) -> Upright | None:
    settings = board.settings
    return upright_of(FeatureMap(board.dataset.features, settings.lift, settings.hidden), settings.bias)


class SpaceView(TurningView):
    """With the slider that raises a lift."""

    def __init__(self, panel: ViewPanel) -> None:
        super().__init__(panel)
        self.slider = Slider(tr("Lift"))
        self.slider.setMaximum(100)
        self.slider.setSingleStep(5)
        self.slider.setFixedWidth(panel.look.px(140))
        self.slider.valueChanged.connect(self._raise)
        self._lift = QWidget()
        lay_own_paper(self._lift)
        self._lift.setCursor(Qt.CursorShape.ArrowCursor)
        self._lift.setLayout(row(label(tr("Lift")), self.slider, margin=3))
        self.setLayout(column(None, row(self._lift, None), margin=5))

    def _raise(self, percent: int) -> None:
        self._bench.look(raised=percent / 100)

    def show_figure(self, figure: Figure) -> None:
        board = self._bench.board
        self._lift.setVisible(_upright_on(board) is Upright.LIFT)
        with QSignalBlocker(self.slider):
            self.slider.setValue(round(100 * board.view.raised))
        super().show_figure(figure)


def _content(results: Results, display: Display) -> list[Row]:
    from perceptron_app.features.train.space.points import space_figure

    figure = space_figure(results, display.halos, can_turn=display.is_live)
    return [Row([FigureExhibit(tr("3D"), figure, SpaceView)])]


def _applies(board: Board) -> bool:
    if board.unit_count == 3:  # Hidden space shows them.
        return False
    return board.has_one_line and not board.dataset.picture_side and _upright_on(board) is not None


SPACE = View(id="3d", title=lambda: tr("3D"), content=_content, applies=_applies)
