"""The neuron that suits a frame's learner. Its panel lets the mouse and the keyboard set its weights."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, QPointF, QSize, QSizeF, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QApplication

from perceptron_app.controls.lights import Lights, Spotlight
from perceptron_app.features.train.pixels.clicks import ClickHandler
from perceptron_app.i18n import explain, tr
from perceptron_app.plot.paint_errors import reporting_errors
from perceptron_app.plot.plotter import collecting
from perceptron_app.plot.spots import Spot
from perceptron_app.state.workbench import Workbench
from perceptron_app.text.markup import number
from perceptron_app.views.exhibits import FigureExhibit
from perceptron_app.views.panel import ViewPanel
from perceptron_app.views.view import View
from perceptron_engine.base.numerals import exact_text, parse_number
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.data.plane import Plane
from perceptron_engine.document.board import Board
from perceptron_engine.frame import AnyFrame, has_line

from .diagram import Diagram, Hint, Places
from .figure import NeuronDiagram
from .flow import Contest, Flow, KernelFlow, Slot
from .network_figure import NetworkDiagram
from .network_flow import FixedLayerFlow, LearningFlow, NetworkFlow
from .outputs import OutputsDiagram
from .setting import WeightEdit, WeightField, has_same_weights, refusal_to_set
from .unit_pictures import UnitPictures

_PIXELS_PER_NOTCH = 12
_WHEEL_NOTCH = 120
_UPWARD = {Qt.Key.Key_Up.value: 1, Qt.Key.Key_Down.value: -1}
_OPENING_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_F2)


def flow_of(
    frame: AnyFrame, selected: int | None = None, unit: int = 0, axes: Sequence[int] = ()
) -> Flow | NetworkFlow | Contest:
    """`unit` is the chosen hidden unit, and `axes` are the features on the canvas."""
    if frame.settings.takes_several_classes:
        return Contest(frame, selected)
    if frame.settings.learns_hidden_units:
        return LearningFlow(frame, selected, unit, axes)
    if has_line(frame) and frame.samples.map.is_hidden:
        return FixedLayerFlow(frame, selected, unit, axes)
    return Flow(frame, selected) if frame.settings.has_w else KernelFlow(frame, selected)


def _diagram_of(flow: Flow | NetworkFlow | Contest, board: Board, plane: Plane) -> Diagram[Any]:
    if isinstance(flow, NetworkFlow):
        return NetworkDiagram(flow, UnitPictures(flow, plane, board.view))
    return OutputsDiagram(flow) if isinstance(flow, Contest) else NeuronDiagram(flow)


def neuron_exhibit(frame: AnyFrame, board: Board, plane: Plane, selected: int | None = None) -> FigureExhibit:
    diagram = _diagram_of(flow_of(frame, selected, board.chosen_unit, board.view.axes), board, plane)
    return FigureExhibit(diagram.name, diagram.figure(), lies_flat=diagram.lies_flat)


def _starts_a_number(event: QKeyEvent) -> bool:
    is_command = event.modifiers() & (Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier)
    return not is_command and (event.text().isdecimal() or event.text() in ("-", "+"))


def _upward(event: QKeyEvent) -> int:
    others = event.modifiers() & ~(Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.KeypadModifier)
    return 0 if others else _UPWARD.get(event.key(), 0)


def _unit_step(event: QKeyEvent) -> int:
    """Alt with ↓ is the next hidden unit, and with ↑ the one before."""
    modifiers = event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
    return -_UPWARD.get(event.key(), 0) if modifiers == Qt.KeyboardModifier.AltModifier else 0


class NeuronPanel(ViewPanel):
    is_words = True

    def __init__(self, bench: Workbench, view: View) -> None:
        super().__init__(bench, view)
        self.diagram: Diagram[Places] | None = None
        self.flow: Flow | NetworkFlow | None = None
        """None too where each class has a unit, whose weights have no pills."""
        self.field = WeightField(self)
        self._first = 0
        self._turned = 0
        """How far the wheel has turned since it last moved the inputs."""
        self._current = Slot(0)
        """The weight that the keyboard is at."""
        self._hovered: Slot | None = None
        self._edit: WeightEdit | None = None
        self._pressed: QPointF | None = None
        self._is_dragging = False
        self._edited_board: object = None
        """As the last nudge left it. The next one continues the gesture only from there."""
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.lights = Lights(Spotlight.of(bench), self, self._spots)
        self._stage_clicks = ClickHandler(bench, self)
        """While presenting, only its areas get the mouse: the units, and not the weights."""
        self.refresh()

    def minimumSizeHint(self) -> QSize:
        return QSize(160, 120)

    @property
    def places(self) -> Places:
        assert self.diagram is not None
        return self.diagram.places(QSizeF(self.size()), self.look.scale, self._first)

    def _spots(self) -> list[Spot]:
        return self.places.spots() if self.diagram else []

    def build(self) -> None:
        frame, board = self.results.frame, self.bench.board
        self.is_words = self._edit is None  # A weight that is being set follows the hand.
        flow = flow_of(frame, self.bench.selected, board.chosen_unit, board.view.axes) if frame else None
        self.diagram = _diagram_of(flow, board, self.bench.plane) if flow else None
        self.flow = None if isinstance(flow, Contest) else flow
        self.setAccessibleName(self.diagram.name if self.diagram else tr("Neuron"))
        self.field.close_unless(board)
        self.update()

    def _hint(self) -> Hint:
        if self.flow is None or not self.flow.can_be_set:
            return Hint.NONE
        if self.hasFocus():
            return Hint.KEYS
        mode = self.bench.mode
        is_locked = mode.is_on_stage or mode.is_practising or refusal_to_set(self.flow.settings, Slot(0))
        return Hint.NONE if is_locked else Hint.MOUSE

    @reporting_errors
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self.diagram:
                lit = self._current if self.hasFocus() else self._hovered
                figure = self.diagram.figure(self._first, self._hint(), lit)
                with collecting() as areas:
                    figure.paint(painter, QSizeF(self.size()), self.look)
                self._stage_clicks.areas = [] if self.bench.mode.can_edit else areas
            elif problem := self.bench.run.problem:
                painter.setPen(self.look.colour("quiet"))
                margin, flags = self.look.px(16), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.rect().adjusted(margin, 0, -margin, 0), flags, explain(problem))
            self.lights.paint(painter)

    def _begin(self, slot: Slot) -> WeightEdit | None:
        """None, with a message, where this weight cannot be set."""
        if refusal := refusal_to_set(self.bench.board.settings, slot):
            self.bench.report(refusal)
            return None
        if not (self.flow and self.flow.can_be_set and has_same_weights(self.bench.board, self.flow.frame)):
            return None
        self.bench.playback.pause()
        self._current = slot
        return WeightEdit(self.bench, self.flow.frame, slot)

    def _attempt(self, change: Callable[[], None]) -> bool:
        try:
            change()
        except Refusal as refusal:
            self.bench.report(refusal)
            return False
        return True

    def _type(self, edit: WeightEdit, typed: str = "") -> None:
        def take(text: str) -> bool:
            return self._attempt(lambda: edit.set(parse_number(text)))

        if self.flow and edit.slot in self.places.pills:
            self.field.setAccessibleName(self.flow.weight_name(edit.slot))
            self.field.open(self.places.pixels_of(edit.slot), exact_text(edit.value), self.bench.board, take)
            if typed:
                self.field.insert(typed)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        slot = self.places.slot_at(event.position()) if self.flow else None
        unit = self.places.unit_at(event.position()) if self.flow else None
        self.field.commit()
        if event.button() is not Qt.MouseButton.LeftButton:
            return
        if slot:
            self._edit, self._pressed, self._is_dragging = self._begin(slot), event.position(), False
        elif unit is not None:
            self.bench.look(unit=unit + 1)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._edit and self._pressed is not None:
            moved = event.position() - self._pressed
            self._is_dragging |= moved.manhattanLength() >= QApplication.startDragDistance()
            along = moved.x() if abs(moved.x()) > abs(moved.y()) else -moved.y()
            notches = round(along / self.look.px(_PIXELS_PER_NOTCH))
            if self._is_dragging and (notches or self._edit.value != self._edit.original):
                self._attempt(partial(self._edit.move, notches))
        elif self.flow:
            places = self.places
            self._hover(places.slot_at(event.position()), places.unit_at(event.position()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._edit and self._pressed is not None and not self._is_dragging:
            self._type(self._edit)
        self._edit = self._pressed = None

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(None)

    def _hover(self, slot: Slot | None, unit: int | None = None) -> None:
        if slot != self._hovered:
            self._hovered = slot
            self.update()
        shape, tip = Qt.CursorShape.ArrowCursor, self._in_full(slot) if slot else ""
        if slot and self.flow and self.flow.can_be_set:
            shape = Qt.CursorShape.SizeAllCursor
        elif unit is not None and isinstance(self.flow, NetworkFlow):
            shape = Qt.CursorShape.PointingHandCursor
            tip = self.flow.unit_reading(unit)
        self.setCursor(shape)
        self.setToolTip(tip)

    def _in_full(self, slot: Slot) -> str:
        assert self.flow is not None
        before, after = self.flow.change(slot)
        values = number(after) if before == after else f"{number(before)} → {number(after)}"
        return f"{self.flow.weight_name(slot)}: {values}"

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._turned += event.angleDelta().y()
        notches = int(self._turned / _WHEEL_NOTCH)
        self._turned -= notches * _WHEEL_NOTCH
        if self.flow and notches:
            self.field.commit()
            self._first = self.places.shown.start - notches
            self.update()

    def focusInEvent(self, event: QFocusEvent) -> None:
        if self.flow and self._current not in self.places.pills:
            self._current = next(iter(self.places.pills))
        self.update()

    def event(self, event: QEvent) -> bool:
        """Keeps its own keys from the window's shortcuts."""
        is_offered = event.type() is QEvent.Type.ShortcutOverride
        if is_offered and isinstance(event, QKeyEvent) and self._is_own_key(event):
            event.accept()
            return True
        return super().event(event)

    def _is_own_key(self, event: QKeyEvent) -> bool:
        chooses_a_unit = isinstance(self.flow, NetworkFlow) and _unit_step(event)
        return bool(_upward(event) or chooses_a_unit or _starts_a_number(event))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.flow is None or not self.hasFocus():
            event.ignore()
            return
        if self._current not in self.places.pills:
            self._current = next(iter(self.places.pills))
        upward = _upward(event)
        if upward and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._nudge(upward)
        elif upward:
            self._choose(self.flow, -upward)
        elif isinstance(self.flow, NetworkFlow) and _unit_step(event):
            self._choose_unit(self.flow, _unit_step(event))
        elif event.key() in _OPENING_KEYS or _starts_a_number(event):
            if edit := self._begin(self._current):
                self._type(edit, event.text() if _starts_a_number(event) else "")
        else:
            event.ignore()
        self.update()

    def _choose_unit(self, flow: NetworkFlow, onward: int) -> None:
        """The keyboard goes with it, to its first weight in view."""
        unit = (flow.chosen + onward) % flow.unit_count
        self._current = Slot(flow.input_order[self.places.shown.start], unit)
        self.bench.look(unit=unit + 1)

    def _choose(self, flow: Flow | NetworkFlow, onward: int) -> None:
        """The next weight. At the edge of the inputs in view, another is brought in."""
        places, current, unit, order = self.places, self._current, flow.chosen, flow.input_order
        if current.unit == unit and current.feature is not None:
            following = order.index(current.feature) + onward
            if following not in places.shown and 0 <= following < len(order):
                self._first, self._current = places.shown.start + onward, Slot(order[following], unit)
                return
        slots = list(places.pills)
        self._current = slots[(slots.index(current) + onward) % len(slots)]

    def _nudge(self, upward: int) -> None:
        if not (self._edit and self._edit.slot == self._current and self._edited_board is self.bench.board):
            self._edit = self._begin(self._current)
        if edit := self._edit:
            self._attempt(partial(edit.set, edit.value + upward * edit.notch))
            self._edited_board = self.bench.board
