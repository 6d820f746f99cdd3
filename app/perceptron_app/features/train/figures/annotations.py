"""The canvas's words and arrows. They are one layer, so that each can keep off those before it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF

from perceptron_app.features.train.proof_marks import name_widest
from perceptron_app.features.train.words.caption import caption, cell_note, name_of_point, no_widest_note
from perceptron_app.features.train.words.card import has_answer
from perceptron_app.i18n import tr
from perceptron_app.learners.registry import presenter_of
from perceptron_app.plot.figure import Figure, Role
from perceptron_app.plot.layers import boundary, contour, number_line
from perceptron_app.plot.layers.blend import blend_of
from perceptron_app.plot.layers.boundary import clip
from perceptron_app.plot.layers.corner import corner_caption
from perceptron_app.plot.layers.crowd import MOST_RINGED
from perceptron_app.plot.layers.grid import NUMBER_SIZE, SLIDE_NUMBER_SIZE, Coordinates, name_axes, note_axes
from perceptron_app.plot.layers.labels import MOST_NAMED, LabelPlace, along, around, label, label_along, names
from perceptron_app.plot.layers.marks import ring_radius
from perceptron_app.plot.layers.number_line import band, crossings
from perceptron_app.plot.layers.points import marker_radius
from perceptron_app.plot.obstacles import FAINT, MARKER, STROKE, sample_of
from perceptron_app.plot.plotter import DASHED, DOTTED, Plotter
from perceptron_app.plot.rich_text import laid_out
from perceptron_app.state.computations import Overlays
from perceptron_app.text import equation
from perceptron_app.text.equation import axis_names
from perceptron_app.text.markup import maths, or_briefly, wordings
from perceptron_app.views.exhibits import Display
from perceptron_engine.analysis.separability import Separable, Verdict
from perceptron_engine.data.boundary import Boundary, Curve, StraightLine
from perceptron_engine.data.dataset import Floats
from perceptron_engine.data.plane import Plane, scatter_on
from perceptron_engine.data.samples import as_floats
from perceptron_engine.document.board import Board
from perceptron_engine.document.point_edits import Which
from perceptron_engine.document.view import Layer
from perceptron_engine.frame import AnyFrame, Frame, has_line, with_line
from perceptron_engine.runs.judge import Confusion
from perceptron_engine.runs.network import Network
from perceptron_engine.runs.notation import Notation
from perceptron_engine.runs.readings import AnyPocket

from .distances import Distances, distances_of, label_distances, letter_distance, loss_sum
from .other_lines import draw_reference, keep_labels_off, label_reference, reading_lines, reference_of
from .several import Several, segments_of
from .update_arrows import (
    FEW_MARKERS,
    Arrows,
    Update,
    arrows_at,
    arrows_in,
    label_arrows,
    paint_arrows,
    standing_w,
    update_of,
)

_SHARES = (0.08, 0.92, 0.14, 0.86, 0.2, 0.8, 0.28, 0.72, 0.36, 0.64, 0.43, 0.57, 0.5)
_SIZES = (21, 18, 16)
"""Of type, to try in turn. What is still too wide wraps."""
_WIDE, _WIDEST = 0.55, 0.96
"""The shares of the canvas past which an equation shrinks, and wraps."""
_NO_LINE = StraightLine(0, 0, 0)
_MOST_FOR_TURNED_TYPE = 1_000
"""Among more points the equation stands level: each new slope has its letters drawn afresh."""


def few_places(plane: Plane) -> Coordinates:
    """Those of a few points, which a class reads off the axes. The numbers make way for them."""
    return tuple(map(tuple, plane.points.tolist())) if len(plane.points) <= MOST_NAMED else ()


def number_size(display: Display) -> float:
    return NUMBER_SIZE if display.is_live else SLIDE_NUMBER_SIZE


def equation_text(frame: Frame, with_answer: bool = True) -> str:
    parts = frame.weights, frame.samples, Notation(frame.settings)
    if frame.samples.features == 1 and frame.samples.map.is_plain:
        html = tr("threshold {equation}", equation=equation.threshold(*parts))
    else:
        html = equation.equation(*parts)
    if with_answer and has_answer(frame):
        html += or_briefly(f"<br><b>{equation.answer(*parts)}</b>", "", 1)
    return html


def _beside_curve(plotter: Plotter, curve: Curve) -> list[LabelPlace]:
    left, bottom, right, top = plotter.view.bounds
    u, v = np.meshgrid(np.linspace(left, right, 40), np.linspace(top, bottom, 30))
    is_positive = curve.score(u, v) > 0
    corner = is_positive[:-1, :-1]
    rows, columns = np.nonzero((corner != is_positive[1:, :-1]) | (corner != is_positive[:-1, 1:]))
    cells = list(zip(rows, columns, strict=True))[:: len(rows) // 10 + 1]
    return [spot for cell in cells for spot in around(plotter.view.pixel(u[cell], v[cell]), QPointF(0, -1))]


def _spots(plotter: Plotter, boundary: Boundary, is_number_line: bool) -> list[LabelPlace]:
    if is_number_line:
        strip, up = band(plotter), QPointF(0, -1)
        ends = [(QPointF(x, strip.bottom()), -up) for x in crossings(plotter, boundary)[:4]]
        ends += [(QPointF(x, strip.top()), up) for x in crossings(plotter, boundary)[:4]]
        return [(pixel + QPointF(aside, 0), way) for aside in (0, -80, 80, -160, 160) for pixel, way in ends]
    if isinstance(boundary, Curve):
        return _beside_curve(plotter, boundary)
    segment = clip(plotter.view, boundary)[1]
    if segment is None:
        return []
    return along(QLineF(*sorted((segment.p1(), segment.p2()), key=QPointF.y)), _SHARES)


def equation_label(plotter: Plotter, frame: AnyFrame, boundary: Boundary, with_answer: bool) -> None:
    """Along a straight line if there is room. Otherwise it stands level, shrinks, and at last is left out."""
    if has_line(frame):
        html = equation_text(frame, with_answer) if any(frame.weights.w) else ""
    else:
        html = presenter_of(frame.settings).equation(frame.weights, frame.samples)
    if not html:
        return
    is_number_line = frame.samples.map.given == 1
    segment = None if is_number_line or isinstance(boundary, Curve) else clip(plotter.view, boundary)[1]
    # In a crowd, each search for room is slow, and seldom finds any.
    sizes = _SIZES if len(frame.samples) <= MOST_RINGED else _SIZES[1:2]
    if len(frame.samples) > _MOST_FOR_TURNED_TYPE:
        segment = None
    if segment and any(label_along(plotter, html, segment, "ink", size) for size in sizes[:2]):
        return
    spots = _spots(plotter, boundary, is_number_line)
    if not spots:
        return
    place = partial(
        label, plotter, spots=spots, colour="ink", may_stray=True, widest=_WIDEST * plotter.view.width
    )
    for wording in wordings(html):
        for size in sizes:
            is_narrow = (
                laid_out(wording, plotter.style, size=size).size().width() <= _WIDE * plotter.view.width
            )
            if (is_narrow or size == sizes[-1]) and place(wording, size=size, limit=MARKER):
                return


class OneBoundary:
    """The lines of a frame with one score. `Several` has those of a frame with one for each class."""

    def __init__(
        self, frame: AnyFrame, plane: Plane, layers: set[Layer], pocket: AnyPocket | None, is_rough: bool
    ) -> None:
        self._frame, self._plane, self._layers, self._is_rough = frame, plane, layers, is_rough
        self._is_number_line = plane.dataset.features == 1
        self._line = number_line.threshold if self._is_number_line else boundary.line
        self.current = self._boundary_of(frame.weights)
        self.pocket = self._boundary_of(pocket.after(frame.updates).weights) if pocket else None

    def _boundary_of(self, weights: object) -> Boundary:
        frame = self._frame
        found: Boundary
        if isinstance(weights, Network):
            found = blend_of(weights, self._plane, is_pale=len(frame.samples) > MOST_RINGED)
        else:
            found = presenter_of(frame.settings).boundary(weights, frame.samples, self._plane) or _NO_LINE
        return contour.rough(found) if self._is_rough else found

    @cached_property
    def previous(self) -> Boundary | None:
        step = self._frame.step
        if Layer.PREVIOUS in self._layers and step and step.before != self._frame.weights:
            return self._boundary_of(step.before)
        return None

    def add_ground(self, figure: Figure) -> None:
        if Layer.SHADING in self._layers:
            sides = number_line.sides if self._is_number_line else boundary.sides
            figure.add(Role.BOUNDARY, sides, boundary=self.current)
        figure.add(Role.LABELS, self._draw_previous)

    def _draw_previous(self, plotter: Plotter) -> None:
        if self.previous:
            self._line(plotter, self.previous, "quiet", 1.5, DASHED)

    def add_lines(self, figure: Figure) -> None:
        figure.add(Role.BOUNDARY, self._line, boundary=self.current)

    def add_pocket(self, figure: Figure) -> None:
        if self.pocket:
            figure.add(Role.MARKS, self._line, boundary=self.pocket, role="proof", width=3, dashes=DOTTED)

    def note_lines(self, plotter: Plotter) -> None:
        for line, cost in ((self.current, 1.5 * STROKE), (self.previous, STROKE), (self.pocket, STROKE)):
            if isinstance(line, Curve) and not self._is_number_line:
                if line is self.current:
                    plotter.obstacles.add_boundary(line)
            elif line is not None:
                for segment in segments_of(plotter, line, self._is_number_line):
                    plotter.obstacles.add_stroke(segment, cost)


def _plain(frame: AnyFrame | None) -> Frame | None:
    """A frame may outlast its settings for a moment."""
    lined = with_line(frame)
    return lined if lined and lined.samples.map.is_plain else None


@dataclass(eq=False)
class Annotations:
    """Nothing is worded until the layer is laid out, which most frames of fast playback skip."""

    board: Board
    plane: Plane
    layers: set[Layer]
    frame: AnyFrame | None
    lines: OneBoundary | Several | None
    overlays: Overlays
    judged: Confusion | None
    named: Sequence[int]
    """The training points that get their names."""
    display: Display
    verdict: Verdict | None = None
    """If its marks are on this plane."""
    rival: AnyFrame | None = None
    """The other of two compared frames, whose w is drawn to the same scale."""

    def __post_init__(self) -> None:
        self.notation, self.scatter = Notation(self.board.settings), scatter_on(self.plane)
        self.test = self.plane.beside(self.board.test) if self.board.test else None
        self.is_number_line = self.plane.dataset.features == 1

    def _update_of(self, frame: AnyFrame | None) -> Update | None:
        """In a comparison, w stands at the origin also between updates."""
        plain = _plain(frame)
        if plain is None or Layer.UPDATE not in self.layers or plain.samples.features > 2:
            return None
        keeps_w = self.board.rival is not None and Layer.ARROW in self.layers and any(plain.weights.w)
        return update_of(plain, self.plane) or (standing_w(plain, self.plane) if keeps_w else None)

    @cached_property
    def update(self) -> Update | None:
        return self._update_of(self.frame)

    @cached_property
    def distances(self) -> Distances | None:
        frame = _plain(self.frame)
        if frame is None or Layer.DISTANCES not in self.layers:
            return None
        return distances_of(frame, self.plane, self.board.view.measured)

    @cached_property
    def caption(self) -> str:
        frame, lines, judged = self.frame, self.lines, self.judged
        if frame is None or lines is None or Layer.READOUT not in self.layers:
            return ""
        html = caption(frame, self.plane, self.layers, self.overlays.pocket, judged if self.test else None)
        if isinstance(lines, Several):
            html += lines.notes()
        elif not (self.display.card or self.board.rival):
            html = presenter_of(frame.settings).readout(frame) + html
        if Layer.PROOF not in self.board.implied_layers:  # The Proofs tab says it.
            html += no_widest_note(self.verdict)
        if has_line(frame) and self.distances and not self.distances.is_in_letters:
            html += loss_sum(frame, self.distances)
        html += reading_lines(frame.settings, self.overlays.readings)
        if judged and self.board.cell:
            html += cell_note(self.plane.dataset, judged, self.board.cell, self.notation)
        return html

    def paint_caption(self, plotter: Plotter) -> None:
        if not self.is_number_line:
            note_axes(plotter, number_size(self.display), few_places(self.plane))
            keep_labels_off(plotter, self.overlays.readings)
        if self.lines:
            self.lines.note_lines(plotter)
        if self.caption:
            corner_caption(plotter, self.caption, self._all_places())

    def __call__(self, plotter: Plotter) -> None:
        current = self.lines.current if isinstance(self.lines, OneBoundary) else _NO_LINE
        straight = current if isinstance(current, StraightLine) and not self.is_number_line else None
        reference = reference_of(self.board)
        if reference:
            draw_reference(plotter, reference)
        self.paint_caption(plotter)
        arrows = self.arrows(plotter)
        self._note_marks(plotter)
        axes = axis_names(self.plane.dataset, self.plane.axes, self.notation)
        if self.is_number_line:
            number_line.counts(plotter, self.scatter)
            number_line.axis_name(plotter, axes[0])
        else:
            name_axes(plotter, axes, size=number_size(self.display), line=straight)
        if self.update and arrows:
            if self.is_number_line:
                plotter.use(plotter.style.pen("weights", 1.3, DOTTED)).drawLine(
                    arrows.origin, plotter.view.pixel(0, 0)
                )
            paint_arrows(plotter, arrows, self.update, self.scatter)
        elif Layer.ARROW in self.layers and self.is_number_line:
            number_line.direction_arrow(plotter, current, maths(self.notation.symbols.w))
        elif Layer.ARROW in self.layers:
            boundary.normal_arrow(plotter, current, maths(self.notation.symbols.w), self._share_of_longer_w())
        boundary.pointer(plotter, current, tr("The threshold is this way") if self.is_number_line else "")
        if self.distances and self.distances.is_in_letters:
            point_name = "" if Layer.NAMES in self.layers else self.notation.symbols.x
            letter_distance(plotter, self.distances, point_name)
        elif self.distances:
            label_distances(plotter, self.distances)
        if Layer.NAMES in self.layers:
            self._name_points(plotter, straight)
        if (count := self.scatter.marker_count) <= MOST_RINGED:  # Only names may touch a ring or a halo.
            plotter.obstacles.add_markers(self.plane.points, 2 * marker_radius(count) * plotter.scale, FAINT)
        self._note_rings(plotter)
        if self.update and arrows:
            label_arrows(plotter, arrows, self.update)
        if reference:
            label_reference(plotter, reference)
        if isinstance(self.verdict, Separable) and Layer.READOUT in self.layers:
            name_widest(plotter, self.plane, self.verdict)
        if isinstance(self.lines, Several):
            if not self.board.is_asking:
                self.lines.name_all(plotter)
        elif self.frame and Layer.EQUATION in self.layers:
            equation_label(plotter, self.frame, current, with_answer=not self.display.card)

    def _note_rings(self, plotter: Plotter) -> None:
        """Among a few points, no words may cross the ring around a mistake."""
        frame, points = self.frame, self.plane.points
        is_ringed = frame and Layer.RINGS in self.layers and not frame.is_testing
        if frame and is_ringed and len(frame.samples) == len(points) <= MOST_NAMED:
            radius = ring_radius(marker_radius(len(points))) * plotter.scale
            plotter.obstacles.add_markers(points[frame.mistakes], 0.9 * radius, STROKE)

    def _share_of_longer_w(self) -> float:
        if not (has_line(self.frame) and has_line(self.rival)):
            return 1
        own, other = (math.hypot(*as_floats(each.weights)[:-1]) for each in (self.frame, self.rival))
        return own / other if own < other else 1

    def _name_points(self, plotter: Plotter, divide: StraightLine | None) -> None:
        put = partial(names, plotter, prefers_above=self.is_number_line, divide=divide)
        if self.named:
            put(self.scatter, self.named, self._name)
        if self.test and len(self.plane.points) + len(self.test.points) <= MOST_NAMED:
            put(scatter_on(self.test), range(len(self.test.points)), self._test_name, text_size=15)

    def _name(self, index: int) -> str:
        return maths(self.notation.point(index))

    def _test_name(self, index: int) -> str:
        return name_of_point(Which(index, is_test=True), self.notation)

    def _all_places(self) -> Floats:
        """Of a crowd, a sample."""
        if self.test is None:
            return self.plane.points
        return np.vstack([sample_of(self.plane.points), sample_of(self.test.points)])

    def arrows(self, plotter: Plotter) -> Arrows | None:
        """On a number line they stand above the points. In a crowd they must be longer to be read."""
        if self.update is None:
            return None
        rise = (number_line.HALF_BAND + 16) * plotter.scale if self.is_number_line else 0
        scale = plotter.scale * (2 if len(self.plane.points) > FEW_MARKERS else 1)
        rival = self._update_of(self.rival)
        if self.board.rival and rival is None:  # With nothing to agree on, it is true to the axes.
            return arrows_at(plotter.view, self.update, 1, rise)
        return arrows_in(plotter.view, self.update, scale, tuple(plotter.obstacles.labels), rise, rival)

    def _note_marks(self, plotter: Plotter) -> None:
        """Keeps later labels off the markers and the counts beside them."""
        radius = marker_radius(self.scatter.marker_count) * plotter.scale
        plotter.obstacles.add_markers(self.plane.points, radius * 0.95)
        if self.test:
            plotter.obstacles.add_markers(self.test.points, radius * 0.95)
        if not self.is_number_line and self.scatter.marker_count <= FEW_MARKERS:
            reach = QPointF(2 * radius + 36 * plotter.scale, 8 * plotter.scale)
            centres = [plotter.view.pixel(*place) for place in self.scatter.places]
            plotter.obstacles.add_boxes(
                [QRectF(centre - reach, centre + reach) for centre in centres], MARKER
            )
