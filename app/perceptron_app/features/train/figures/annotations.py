"""The canvas's words and arrows. They are one layer, so that each can keep off those before it."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF

from perceptron_app.features.train.words.caption import caption, dashed_note, name_of_point
from perceptron_app.i18n import tr
from perceptron_app.learners.registry import presenter_of
from perceptron_app.plot.figure import DOTTED, Sheet
from perceptron_app.plot.layers import boundary, number_line
from perceptron_app.plot.layers.caption import caption_box
from perceptron_app.plot.layers.grid import name_axes
from perceptron_app.plot.layers.names import MOST_NAMED, names
from perceptron_app.plot.layers.points import marker_radius
from perceptron_app.plot.room import FAINT, MARKER, STROKE
from perceptron_app.text.axes import axis_names
from perceptron_app.text.markup import maths
from perceptron_engine.data.boundary import Boundary, Curve, StraightLine
from perceptron_engine.data.dataset import Floats
from perceptron_engine.data.plane import Plane
from perceptron_engine.data.scatter import scatter_on
from perceptron_engine.document.point_edits import Which
from perceptron_engine.document.view import Layer
from perceptron_engine.frame import AnyFrame, is_linear_frame
from perceptron_engine.runs.confusion import Confusion
from perceptron_engine.runs.notation import Notation
from perceptron_engine.runs.pocket import AnyPocket

from .distances import Distances, distances_of, label_distances, loss_sum
from .equation_label import equation_label
from .several import Several
from .update_arrows import Arrows, Update, arrows_in, label_arrows, paint_arrows, update_of

_NO_LINE = StraightLine(0, 0, 0)
_FEW_MARKERS = 40


class Annotations:
    def __init__(
        self,
        plane: Plane,
        notation: Notation,
        layers: set[Layer],
        test: Plane | None = None,
        names_winners: bool = True,
    ) -> None:
        self.test, self._names_winners = test, names_winners
        self.several: Several | None = None
        self.plane, self.notation, self.layers = plane, notation, layers
        self.scatter, self.is_number_line = scatter_on(plane), plane.dataset.features == 1
        self.named: Sequence[int] = range(len(plane.dataset)) if len(plane.dataset) <= MOST_NAMED else ()
        self.frame: AnyFrame | None = None
        self.current: Boundary = _NO_LINE
        self.shown: Boundary = _NO_LINE
        """The current boundary, or one that is gliding toward it."""
        self.previous: Boundary | None = None
        self.pocket: Boundary | None = None
        self.update: Update | None = None
        self.distances: Distances | None = None
        self.caption = ""

    def follow(
        self,
        frame: AnyFrame,
        gliding: Floats | None,
        pocket: AnyPocket | None,
        tested: Confusion | None = None,
    ) -> None:
        plane, layers, step = self.plane, self.layers, frame.step
        if presenter_of(frame.settings).class_weights(frame.weights):
            self.frame, self.several = frame, Several(frame, plane, layers, pocket)
            if Layer.READOUT in layers:
                dashed = dashed_note(frame, has_borders=True) if self.several.previous else ""
                self.caption = caption(frame, plane, layers, pocket, tested, self.several.heading(), dashed)
            return

        def boundary_of(weights: object) -> Boundary:
            return presenter_of(frame.settings).boundary(weights, frame.samples, plane) or _NO_LINE

        self.frame, self.current = frame, boundary_of(frame.weights)
        self.shown = self.current if gliding is None else plane.restrict(gliding, frame.samples.map)
        if Layer.PREVIOUS in layers and step and step.before != frame.weights:
            self.previous = boundary_of(step.before)
        if pocket:
            self.pocket = boundary_of(pocket.after(frame.updates).weights)
        if Layer.READOUT in layers:
            dashed = dashed_note(frame, has_borders=False) if self.previous else ""
            self.caption = caption(frame, plane, layers, pocket, tested, dashed=dashed)
        if (
            is_linear_frame(frame) and frame.samples.map.is_plain
        ):  # A frame may outlast its settings for a moment.
            if Layer.UPDATE in layers:
                self.update = update_of(frame, plane)
            if Layer.DISTANCES in layers:
                self.distances = distances_of(frame, plane)
        if is_linear_frame(frame) and self.distances and Layer.READOUT in layers:
            self.caption += loss_sum(frame, self.distances)

    def __call__(self, sheet: Sheet) -> None:
        if self.caption:
            caption_box(sheet, self.caption, self._all_places())
        arrows = self._arrows(sheet)
        self._note_marks(sheet)
        axes = axis_names(self.plane.dataset, self.plane.axes, self.notation)
        if self.is_number_line:
            number_line.counts(sheet, self.scatter)
            number_line.axis_name(sheet, axes[0])
        else:
            name_axes(sheet, axes)
        if self.update and arrows:
            if self.is_number_line:
                sheet.use(sheet.style.pen("weights", 1.3, DOTTED)).drawLine(
                    arrows.origin, sheet.view.pixel(0, 0)
                )
            paint_arrows(sheet, arrows, self.update, self.scatter)
        elif Layer.ARROW in self.layers:
            draw = number_line.direction_arrow if self.is_number_line else boundary.normal_arrow
            draw(sheet, self.shown, maths(self.notation.symbols.w))
        self._note_lines(sheet)
        boundary.pointer(sheet, self.shown, tr("The threshold is this way") if self.is_number_line else "")
        if self.distances:
            label_distances(sheet, self.distances)
        if Layer.NAMES in self.layers and self.named:
            names(sheet, self.scatter, self.named, self._name, prefers_above=self.is_number_line)
        if (
            Layer.NAMES in self.layers
            and self.test
            and len(self.plane.points) + len(self.test.points) <= MOST_NAMED
        ):
            indices = range(len(self.test.points))
            names(sheet, scatter_on(self.test), indices, self._test_name, None, self.is_number_line, 15)
        if (count := self.scatter.marker_count) <= MOST_NAMED:  # Only names may touch a ring or a halo.
            sheet.room.add_markers(self.plane.points, 2 * marker_radius(count) * sheet.scale, FAINT)
        if self.update and arrows:
            label_arrows(sheet, arrows, self.update)
        if self.several:
            if self._names_winners:
                self.several.name_all(sheet)
        elif self.frame and Layer.EQUATION in self.layers:
            equation_label(sheet, self.frame, self.current)

    def _name(self, index: int) -> str:
        return maths(self.notation.point(index))

    def _test_name(self, index: int) -> str:
        return name_of_point(Which(index, is_test=True), self.notation)

    def _all_places(self) -> Floats:
        """Of a crowd, a sample."""
        if self.test is None:
            return self.plane.points
        return np.vstack([each[:: len(each) // 500 + 1] for each in (self.plane.points, self.test.points)])

    def _arrows(self, sheet: Sheet) -> Arrows | None:
        """On a number line they stand above the points. In a crowd they must be longer to be read."""
        if self.update is None:
            return None
        rise = (number_line.HALF_BAND + 16) * sheet.scale if self.is_number_line else 0
        scale = sheet.scale * (2 if len(self.plane.points) > _FEW_MARKERS else 1)
        return arrows_in(sheet.view, self.update, scale, tuple(sheet.room.labels), rise)

    def _note_marks(self, sheet: Sheet) -> None:
        """Tell the room of the markers, and of the counts beside them."""
        radius = marker_radius(self.scatter.marker_count) * sheet.scale
        sheet.room.add_markers(self.plane.points, radius * 0.95)
        if self.test:
            sheet.room.add_markers(self.test.points, radius * 0.95)
        if not self.is_number_line and self.scatter.marker_count <= _FEW_MARKERS:
            reach = QPointF(2 * radius + 36 * sheet.scale, 8 * sheet.scale)
            centres = [sheet.view.pixel(*place) for place in self.scatter.places]
            sheet.room.add_boxes([QRectF(centre - reach, centre + reach) for centre in centres], MARKER)

    def _note_lines(self, sheet: Sheet) -> None:
        if self.several:
            self.several.note_lines(sheet)
        for line, cost in ((self.current, 1.5 * STROKE), (self.previous, STROKE), (self.pocket, STROKE)):
            if line is None:
                continue
            if self.is_number_line:
                strip = number_line.band(sheet)
                for x in number_line.crossings(sheet, line):
                    sheet.room.add_stroke(QLineF(x, strip.top(), x, strip.bottom()), cost)
            elif isinstance(line, Curve):
                if line is self.current:
                    sheet.room.add_boundary(line)
            elif segment := boundary.clip(sheet.view, line)[1]:
                sheet.room.add_stroke(segment, cost)
