"""The neuron that suits a frame's learner. Its panel lets the mouse and the keyboard set its weights."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QPointF, QSize, QSizeF, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QApplication

from perceptron_app.controls.lights import Lights
from perceptron_app.controls.spotlight import Spotlight
from perceptron_app.i18n import explain, tr
from perceptron_app.plot.paint_errors import reporting_errors
from perceptron_app.plot.spots import Spot
from perceptron_app.state.workbench import Workbench
from perceptron_app.text.markup import number
from perceptron_app.views.exhibits import FigureExhibit
from perceptron_app.views.panel import ViewPanel
from perceptron_app.views.view import View
from perceptron_engine.base.numerals import exact_text, parse_number
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.frame import AnyFrame

from .figure import neuron_figure
from .flow import Contest, Flow, KernelFlow, Slot
from .layout import Layout
from .outputs import outputs_figure, outputs_spots
from .setting import WeightEdit, WeightField, has_same_weights, refusal_to_set
from .spots import neuron_spots

_PIXELS_PER_NOTCH = 12
_WHEEL_NOTCH = 120
_UPWARD = {Qt.Key.Key_Up.value: 1, Qt.Key.Key_Down.value: -1}
_OPENING_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_F2)


def flow_of(frame: AnyFrame, selected: int | None = None) -> Flow | Contest:
    if frame.settings.takes_several_classes:
        return Contest(frame, selected)
    return Flow(frame, selected) if frame.settings.has_w else KernelFlow(frame, selected)


def neuron_exhibit(frame: AnyFrame, selected: int | None = None) -> FigureExhibit:
    flow = flow_of(frame, selected)
    if isinstance(flow, Contest):
        return FigureExhibit(tr("Neuron"), outputs_figure(flow), lies_flat=True)
    return FigureExhibit(tr("Neuron"), neuron_figure(flow))


def _starts_a_number(event: QKeyEvent) -> bool:
    is_command = event.modifiers() & (Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier)
    return not is_command and (event.text().isdecimal() or event.text() in ("-", "+"))


def _upward(event: QKeyEvent) -> int:
    others = event.modifiers() & ~(Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.KeypadModifier)
    return 0 if others else _UPWARD.get(event.key(), 0)


class NeuronPanel(ViewPanel):
    is_words = True

    def __init__(self, bench: Workbench, view: View) -> None:
        super().__init__(bench, view)
        self.flow: Flow | None = None
        self.contest: Contest | None = None
        """In place of `flow`, where each class has a unit."""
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
        self.setAccessibleName(tr("Neuron"))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.lights = Lights(Spotlight.of(bench), self, self._spots)
        self.refresh()

    def minimumSizeHint(self) -> QSize:
        return QSize(160, 120)

    @property
    def places(self) -> Layout:
        assert self.flow is not None
        return Layout(self.flow, QSizeF(self.size()), self.look.scale, self._first)

    def _spots(self) -> list[Spot]:
        if self.flow:
            return neuron_spots(self.flow, self.places)
        return outputs_spots(self.contest, QSizeF(self.size()), self.look.scale) if self.contest else []

    def build(self) -> None:
        frame = self.results.frame
        self.is_words = self._edit is None  # A weight that is being set follows the hand.
        flow = flow_of(frame, self.bench.selected) if frame else None
        self.flow, self.contest = (None, flow) if isinstance(flow, Contest) else (flow, None)
        self.field.close_unless(self.bench.board)
        self.update()

    def _hint(self, flow: Flow) -> str:
        if not flow.settings.has_line:
            return ""
        if self.hasFocus():
            return tr("↑ ↓ choose a weight. Type it, or press Shift+↑ ↓.")
        if (
            self.bench.mode.is_on_stage
            or self.bench.mode.is_practising
            or refusal_to_set(flow.settings, Slot(0))
        ):
            return ""
        if flow.note and flow.frame.step:
            return ""
        if flow.caveat:
            return f"{flow.caveat} {tr('Drag or click a weight.')}"
        if len(self.places.shown) < flow.features.count:
            return tr("Drag or click a weight. Scroll for the others.")
        return tr("Drag a weight, or click it to type one.")

    @reporting_errors
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self.flow:
                lit = self._current if self.hasFocus() else self._hovered
                figure = neuron_figure(self.flow, self._first, self._hint(self.flow), lit)
                figure.paint(painter, QSizeF(self.size()), self.look)
            elif self.contest:
                outputs_figure(self.contest).paint(painter, QSizeF(self.size()), self.look)
            elif problem := self.bench.run.problem:
                painter.setPen(self.look.colour("quiet"))
                margin, flags = self.look.px(16), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.rect().adjusted(margin, 0, -margin, 0), flags, explain(problem))
            self.lights.paint(painter)

    def _begin(self, slot: Slot) -> WeightEdit | None:
        """None, with a message, where this weight cannot be set."""
        if refusal := refusal_to_set(self.bench.board.settings, slot):
            self.bench.told.emit(explain(refusal))
            return None
        if self.flow is None or not self.flow.settings.has_line:
            return None
        if not has_same_weights(self.bench.board, self.flow.frame):
            return None
        self.bench.playback.pause()
        self._current = slot
        return WeightEdit(self.bench, self.flow.frame, slot)

    def _attempt(self, change: Callable[[], None]) -> bool:
        try:
            change()
        except Refusal as refusal:
            self.bench.told.emit(explain(refusal))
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
        self.field.commit()
        if slot and event.button() is Qt.MouseButton.LeftButton:
            self._edit, self._pressed, self._is_dragging = self._begin(slot), event.position(), False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._edit and self._pressed is not None:
            moved = event.position() - self._pressed
            self._is_dragging |= moved.manhattanLength() >= QApplication.startDragDistance()
            along = moved.x() if abs(moved.x()) > abs(moved.y()) else -moved.y()
            notches = round(along / self.look.px(_PIXELS_PER_NOTCH))
            if self._is_dragging and (notches or self._edit.value != self._edit.original):
                self._attempt(partial(self._edit.move, notches))
        else:
            self._hover(self.places.slot_at(event.position()) if self.flow else None)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._edit and self._pressed is not None and not self._is_dragging:
            self._type(self._edit)
        self._edit = self._pressed = None

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(None)

    def _hover(self, slot: Slot | None) -> None:
        if slot != self._hovered:
            self._hovered = slot
            can_set = slot and self.flow and self.flow.settings.has_line
            self.setCursor(Qt.CursorShape.SizeAllCursor if can_set else Qt.CursorShape.ArrowCursor)
            self.update()
        self.setToolTip(self._in_full(slot) if slot else "")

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
        if is_offered and isinstance(event, QKeyEvent) and (_upward(event) or _starts_a_number(event)):
            event.accept()
            return True
        return super().event(event)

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
        elif event.key() in _OPENING_KEYS or _starts_a_number(event):
            if edit := self._begin(self._current):
                self._type(edit, event.text() if _starts_a_number(event) else "")
        else:
            event.ignore()
        self.update()

    def _choose(self, flow: Flow, onward: int) -> None:
        """The next weight. At the edge of the inputs in view, another is brought in."""
        places, current = self.places, self._current
        if current.unit is None and current.feature is not None:
            following = current.feature + onward
            if following not in places.shown and 0 <= following < flow.features.count:
                self._first, self._current = places.shown.start + onward, Slot(following)
                return
        slots = list(places.pills)
        self._current = slots[(slots.index(current) + onward) % len(slots)]

    def _nudge(self, upward: int) -> None:
        if not (self._edit and self._edit.slot == self._current and self._edited_board is self.bench.board):
            self._edit = self._begin(self._current)
        if edit := self._edit:
            self._attempt(partial(edit.set, edit.value + upward * edit.notch))
            self._edited_board = self.bench.board
