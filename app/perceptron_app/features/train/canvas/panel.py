"""The Train canvas: draws the current frame, and turns mouse gestures into edits."""

from fractions import Fraction
from typing import Any

from PySide6.QtCore import QEasingCurve, QEvent, QPointF, Qt, QTimer
from PySide6.QtGui import QAccessible, QHideEvent, QMouseEvent, QShowEvent

from perceptron_app import theme
from perceptron_app.controls.basic import column
from perceptron_app.controls.panel import Panel
from perceptron_app.features.train.figures.plane import IN_THE_WINDOW, train_figure
from perceptron_app.features.train.nudging import ViewKeys
from perceptron_app.features.train.words.caption import name_of_point
from perceptron_app.i18n import tr
from perceptron_app.plot.figure import is_same
from perceptron_app.plot.figure_view import FigureView
from perceptron_app.plot.layers.points import selection
from perceptron_app.plot.plotter import Plotter
from perceptron_app.state import editing
from perceptron_app.state.computations import shown_overlays
from perceptron_app.state.mode import Hand
from perceptron_app.state.readings import fits_run
from perceptron_app.state.results import Results, RivalResults
from perceptron_app.state.workbench import Tool, Workbench
from perceptron_app.text.class_marks import class_label
from perceptron_app.text.markup import maths, number, vector
from perceptron_app.theme import Style
from perceptron_app.views.panel import area_around, has_card_beside
from perceptron_engine.base import linear
from perceptron_engine.base.linear import Tie, Vector
from perceptron_engine.base.numerals import exact, readable, short
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.data.samples import Samples, as_floats
from perceptron_engine.document.point_edits import points_of
from perceptron_engine.frame import AnyFrame, Frame, has_line
from perceptron_engine.runs.judge import confusion
from perceptron_engine.runs.notation import Notation
from perceptron_engine.runs.units import class_units, classes_of

from .description import description
from .gestures import Gesture, Pointer, begin
from .glide import Glide
from .handles import grab_line, grab_unit, hold_at, paint_handles, paint_unit_handles, shift_unit
from .lights import CanvasLights

_MOST_SCORES = 4
_GLIDE_MS = 280
_RUN_WAIT_MS = 25
"""How long a dragged point waits for its new run, so that the two are painted at once."""


def reading(pointer: Pointer, pixel: QPointF, frame: AnyFrame | None) -> str:
    bench = pointer.bench
    if frame is None or not fits_run(frame.run, bench.plane.dataset):
        return ""
    which, notation = pointer.point_near(pixel), Notation(frame.settings)
    if which is None:
        point = tuple(map(exact, bench.plane.embed(*pointer.place(pixel, snap=False)).tolist()))
    else:
        point = points_of(bench.board, which.is_test).row(which.place)
    seen = frame.samples.map.exactly(point)
    place = maths(vector(point, 4))
    if which and which.is_test:
        place = f"{name_of_point(which, notation)} = {place}"
    elif which:
        place = maths(f"{notation.point(which.place)} = {vector(point, 4)}")
    if frame.samples.map.is_hidden and len(seen) <= 4:
        place += " → " + maths(f"{notation.symbols.x} = {vector(seen, 4)}")
    if units := class_units(frame.weights):
        return _several_scores(frame.samples.dataset, [linear.score(unit, seen) for unit in units], place)
    if has_line(frame):
        score, tie = linear.score(frame.weights, seen), frame.settings.tie
        text, said = number(score), 0 if score > 0 or (score == 0 and tie is Tie.POSITIVE) else 1
        if score == 0 and tie is Tie.MISTAKE:
            said = 2
    else:
        try:
            text, said = _rounded_score(frame, point)
        except Refusal:  # The mouse is further out than any point may be.
            return ""
    side = tr("no class") if said == 2 else tr("predicts {name}", name=notation.class_name(1 - 2 * said))
    return tr("{place}: score {score}, {side}", place=place, score=maths(text), side=side)


def _rounded_score(frame: AnyFrame, point: Vector) -> tuple[str, int]:
    """The score, and the number of the class said: 2 for none."""
    samples = Samples(Dataset.of([point], [1]), frame.settings.lift, frame.settings.hidden)
    score = float(f"{frame.model.scores(samples)[0]:.12g}")
    return readable(score, 9, 4), int(confusion(frame.model, samples).said[0])


def _several_scores(dataset: Dataset, scores: list[Fraction], place: str) -> str:
    """The largest scores, from the winner down."""
    ranked = sorted(classes_of(dataset).order, key=lambda each: -scores[each])
    entries = [f"{class_label(dataset, each, 18)}: {maths(short(scores[each]))}" for each in ranked]
    listed = " &nbsp; ".join(entries[:_MOST_SCORES])
    if len(entries) > _MOST_SCORES:
        listed += " …"
    said = tr("predicts {name}", name=class_label(dataset, ranked[0]))
    return f"{place}: {said}<br>{listed}"


def paint_reading(plotter: Plotter, html: str, pixel: QPointF) -> None:
    more = 10 * html.count("<br>")
    below = pixel.y() + (50 + 2 * more) * plotter.scale < plotter.view.height
    plotter.text(
        html, pixel + QPointF(0, 38 + more if below else -34 - more) * plotter.scale, "ink", backed=True
    )


class Surface(FigureView):
    is_chosen_side = True
    """False for the other side of a comparison, whose weights and scores the window does not speak of."""

    def __init__(self, bench: Workbench, style: Style) -> None:
        super().__init__(style, tr("Canvas"), bench.tempo)
        self._bench = bench
        self._gesture: Gesture | None = None
        self._pressed_a_point = False
        self._hovered: QPointF | None = None
        self._unit_hint: str | None = None
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.lights = CanvasLights(self, self._pointer, self.is_chosen_side)

    @property
    def is_dragging(self) -> bool:
        return self._gesture is not None and self._gesture.has_moved

    def _pointer(self) -> Pointer:
        return Pointer(self._bench, self.viewport, self.plot_style.scale)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        self._pressed_a_point = self._pointer().point_at(event.position()) is not None
        self._hover(None)
        if self._bench.tool is Tool.LINE:
            self._gesture = grab_line(self._pointer(), event.position())
        else:
            press = (self._pointer(), event.position(), event.button())
            self._gesture = (grab_unit(*press) if self.is_chosen_side else None) or begin(*press)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        which = self._pointer().point_at(event.position())
        if which is None or self._bench.tool is not Tool.ADD:
            self.mousePressEvent(event)
        elif self._pressed_a_point and event.button() is Qt.MouseButton.LeftButton:
            editing.flip(self._bench, which)  # Never the point that the first click has just added.

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._gesture and event.buttons():
            self._gesture.move(event.position())
            if self._gesture.pans and self._gesture.has_moved:
                super().mouseMoveEvent(event)
        else:
            pointer, pixel = self._pointer(), event.position()
            hold = hold_at(pointer, pixel) if self.is_chosen_side else None
            self.setCursor(Qt.CursorShape.OpenHandCursor if hold else pointer.cursor_at(pixel))
            self._hover(pixel, hold.hint(pointer) if hold else None)

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(None)

    def _hover(self, pixel: QPointF | None, unit_hint: str | None = None) -> None:
        self._hovered, self._unit_hint = pixel, unit_hint
        self.redraw()

    @property
    def reading(self) -> str:
        if not self.is_chosen_side:
            return ""
        if self._hovered is None or self._bench.board.is_asking or self._bench.mode.hand is Hand.PEN:
            return ""
        if self._unit_hint is not None:
            return self._unit_hint
        return reading(self._pointer(), self._hovered, self._bench.frame)

    def paint_over(self, plotter: Plotter) -> None:
        bench = self._bench
        self.lights.paint_over(plotter)
        if which := bench.selection:
            selection(plotter, self._pointer().places(which.is_test)[which.place], len(bench.plane.points))
        if self.is_chosen_side:
            paint_unit_handles(plotter, self._pointer())
        if bench.tool is Tool.LINE and bench.board.cursor.count == 0:
            paint_handles(plotter, self._pointer())
        elif self._hovered is not None and (html := self.reading):
            paint_reading(plotter, html, self._hovered)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        gesture, self._gesture = self._gesture, None
        if gesture:
            gesture.release()


def _can_glide(last: Frame, frame: Frame) -> bool:
    """Only between two different lines of one run. After an edit, the line follows the mouse at once."""
    is_step = frame.run is last.run and frame.weights != last.weights
    is_stepped = frame.samples.map.is_hidden  # Such a boundary only jumps from line to line.
    return is_step and not is_stepped and any(last.weights.w) and any(frame.weights.w)


class PlanePanel(Panel):
    """Shows the plane of some `results`, and glides its line from step to step."""

    def __init__(self, bench: Workbench, surface: Surface) -> None:
        super().__init__(bench)
        self.surface = surface
        self.surface.moved.connect(lambda bounds: bench.look(bounds=bounds))
        self.setLayout(column(self.surface))
        self.setFocusProxy(self.surface)
        self._frame: AnyFrame | None = None
        self._figure = self.surface.figure
        """At rest. A glide moves only its boundary."""
        self._drawn_from: tuple[Any, ...] = ()
        self._display = IN_THE_WINDOW
        self._waiting = QTimer(self, singleShot=True)
        self._waiting.timeout.connect(self._draw)
        self._glide = Glide(self, QEasingCurve.Type.OutCubic, self._show)

    @property
    def results(self) -> Results:
        return self.bench

    @property
    def other_side(self) -> Results:
        """In a comparison."""
        return RivalResults(self.bench) if self.results is self.bench else self.bench

    def refresh(self) -> None:
        bench, frame, last = self.bench, self.results.frame, self._frame
        if not bench.tempo.is_fast and QAccessible.isActive():
            self.surface.setAccessibleDescription(description(self.results, bench.selection))
        if frame is None and self.surface.is_dragging and bench.run.is_pending:
            frame = last  # A slow run would otherwise blank the picture in mid-drag.
        if frame != last:
            self._frame = frame
            self._start_glide(last, frame)
        if self.surface.is_dragging and bench.run.is_pending:
            if not self._waiting.isActive():
                self._waiting.start(_RUN_WAIT_MS)
        elif self._drawn_from and bench.board.dataset.rows.is_large and self._has_other_points_or_run():
            # The edit or the card, and the painting, each get a turn of the event loop.
            self._waiting.start(0)
        else:
            self._draw()

    def _has_other_points_or_run(self) -> bool:
        board, (drawn, _, frame, *_) = self.bench.board, self._drawn_from
        has_other_run = (self._frame and self._frame.run) is not (frame and frame.run)
        return has_other_run or board.dataset is not drawn.dataset or board.test is not drawn.test

    def _start_glide(self, last: AnyFrame | None, frame: AnyFrame | None) -> None:
        playback = self.bench.playback
        duration = min(_GLIDE_MS, 700 / playback.speed) if playback.is_playing else _GLIDE_MS
        is_slow = self.look.is_animated and duration > 50 and not self.bench.tempo.is_fast
        if is_slow and has_line(frame) and has_line(last) and _can_glide(last, frame):
            self._glide.go(as_floats(last.weights), as_floats(frame.weights), round(duration))
        else:
            self._glide.stop()

    def _draw(self) -> None:
        bench, results = self.bench, self.results
        self._waiting.stop()
        area = area_around(self)
        inputs = (
            results.document.board,
            bench.plane,
            self._frame,
            shown_overlays(results),
            bench.tempo.haste,
            self._display,
            self.other_side.frame if bench.board.shown_rival else None,
            area.plane_drawer(results.document.board)(results) if area else None,
        )
        if not is_same(inputs, self._drawn_from):
            self._drawn_from, self._figure = inputs, train_figure(*inputs)
        elif self.surface.is_dragging:
            return  # Some other result has come in.
        self._show()

    def _show(self) -> None:
        figure, frame, gliding = self._figure, self._frame, self._glide.now
        if frame and gliding is not None:
            figure = figure.with_boundary(self.bench.plane.restrict(gliding, frame.samples.map))
        self.surface.show_figure(figure)

    def showEvent(self, event: QShowEvent) -> None:
        self._display = IN_THE_WINDOW._replace(card=has_card_beside(self))
        super().showEvent(event)

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self._glide.stop()
        self._waiting.stop()
        self._frame, self._drawn_from = None, ()


class Canvas(PlanePanel):
    """The chosen set-up's plane, which also takes the keys that move the view."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench, Surface(bench, theme.current()))
        ViewKeys.of(bench).pan_asked.connect(self._pan)
        ViewKeys.of(bench).zoom_asked.connect(self._zoom)
        ViewKeys.of(bench).unit_shift_asked.connect(self._shift_unit)

    def _pan(self, across: float, up: float) -> None:
        if self.isVisible():
            self.surface.box.pan(across, up)

    def _shift_unit(self, across: int, up: int) -> None:
        if self.isVisible():
            shift_unit(Pointer(self.bench, self.surface.viewport, self.look.scale), across, up)

    def _zoom(self, factor: float) -> None:
        if self.isVisible():
            self.surface.box.zoom(factor)
