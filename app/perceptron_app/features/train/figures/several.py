"""The picture of a frame with one score for each class: the regions, and each class's own line."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PySide6.QtCore import QLineF, QPointF, Qt

from perceptron_app.features.train.words.caption import is_clicked_in
from perceptron_app.i18n import tr
from perceptron_app.plot.figure import Figure, Role
from perceptron_app.plot.layers import boundary, contour, number_line, regions
from perceptron_app.plot.layers.labels import LabelPlace, along, around, label
from perceptron_app.plot.plotter import DASHED, DOTTED, SOLID, Plotter
from perceptron_app.text.class_marks import class_label, class_name, in_class_colour
from perceptron_app.text.markup import or_briefly, quiet
from perceptron_app.theme import CLASS_ROLES
from perceptron_engine.data.boundary import Boundary, Regions, StraightLine
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.data.plane import Plane
from perceptron_engine.document.view import Layer
from perceptron_engine.frame import AnyFrame
from perceptron_engine.runs.readings import AnyPocket
from perceptron_engine.runs.units import Units

_MOST_LINES = 4
"""With more classes, or with curves, only the classes that the step is about have their lines drawn."""
_SHARES = (0.06, 0.94, 0.14, 0.86, 0.24, 0.76, 0.36, 0.64, 0.5)
_TICK, _TICK_SPACING = 8, 20


def segments_of(plotter: Plotter, line: Boundary, is_number_line: bool) -> list[QLineF]:
    """A curve comes as short chords."""
    if is_number_line:
        strip = number_line.band(plotter)
        return [QLineF(x, strip.top(), x, strip.bottom()) for x in number_line.crossings(plotter, line)]
    if isinstance(line, StraightLine):
        segment = boundary.clip(plotter.view, line)[1]
        return [segment] if segment else []
    return [
        QLineF(*start, *end)
        for piece in contour.pieces(plotter.view, line)
        for start, end in zip(piece[::8].tolist(), piece[8::8].tolist(), strict=False)
    ]


@dataclass(frozen=True)
class ClassLines:
    dataset: Dataset
    lines: dict[int, Boundary]
    """By class number."""
    are_trained: bool
    """Each line is a perceptron of its own. It is then bolder, with ticks on the side that it claims."""

    def paint(self, plotter: Plotter) -> None:
        for number, line in self.lines.items():
            role, width = CLASS_ROLES[number], 2.6 if self.are_trained else 1.5
            if self.dataset.features == 1:
                number_line.threshold(plotter, line, role, width)
            else:
                boundary.line(plotter, line, role, width)
            if self.are_trained:
                plotter.use(plotter.style.pen(role, 1.6)).drawLines(self._ticks(plotter, line))

    def _ticks(self, plotter: Plotter, line: Boundary) -> list[QLineF]:
        ticks = []
        for segment in segments_of(plotter, line, self.dataset.features == 1):
            if segment.length() < 1:
                continue
            way = QPointF(-segment.dy(), segment.dx()) * (_TICK * plotter.scale / segment.length())
            u, v = np.array([plotter.view.place(segment.center() + side) for side in (way, -way)]).T
            ahead, behind = line.score(u, v)
            count = max(1, round(segment.length() / (_TICK_SPACING * plotter.scale)))
            feet = [segment.pointAt(tick / count) for tick in range(count)]
            ticks += [QLineF(foot, foot + way if ahead > behind else foot - way) for foot in feet]
        return ticks

    def note(self, plotter: Plotter) -> None:
        """Keeps later labels off the lines."""
        for line in self.lines.values():
            for segment in segments_of(plotter, line, self.dataset.features == 1):
                plotter.obstacles.add_stroke(segment)

    def name(self, plotter: Plotter) -> None:
        for number, line in self.lines.items():
            if spots := self._spots(plotter, segments_of(plotter, line, self.dataset.features == 1)):
                name = class_name(self.dataset, number, 18)
                if self.are_trained:
                    words = tr("{name} or not", name=name)
                else:
                    words = tr("{name} scores 0", name=name)
                label(plotter, in_class_colour(words, number), spots, "ink", 16, gap=3)

    def _spots(self, plotter: Plotter, segments: list[QLineF]) -> list[LabelPlace]:
        if self.dataset.features == 1:
            return [spot for segment in segments[:1] for spot in around(segment.p2(), QPointF(0, 1))[:3]]
        if len(segments) == 1:
            return along(segments[0], _SHARES)
        return [spot for segment in segments[:: len(segments) // 10 + 1] for spot in along(segment, [0.5])]


def _units(weights: object) -> Units:
    """Read their arrays: making every fraction of a wide table takes milliseconds."""
    assert isinstance(weights, Units)
    return weights


class Several:
    def __init__(
        self, frame: AnyFrame, plane: Plane, layers: set[Layer], pocket: AnyPocket | None, is_rough: bool
    ) -> None:
        self._frame, self._plane, self._layers, self._is_rough = frame, plane, layers, is_rough
        self._dataset = frame.samples.dataset
        self._is_number_line = plane.dataset.features == 1
        self.regions = self._regions_of(frame.weights)
        self.pocket = self._regions_of(pocket.after(frame.updates).weights) if pocket else None
        self._lines_follow_step = len(self.regions.scores) > _MOST_LINES or self.regions.lines is None

    @cached_property
    def own(self) -> ClassLines:
        lines = {number: self.regions.scores[number] for number in self._lined_classes()}
        return ClassLines(self._dataset, lines, self._frame.run.rule.trains_each_line)

    def _regions_of(self, weights: object) -> Regions:
        units, features = _units(weights), self._frame.samples.map
        scores = [self._plane.restrict(unit, features) for unit in units.floats]
        return Regions(tuple(map(contour.rough, scores) if self._is_rough else scores), units.classes.order)

    @cached_property
    def previous(self) -> Regions | None:
        step = self._frame.step
        if (
            Layer.PREVIOUS in self._layers
            and step
            and step.before != self._frame.weights
            and not self._ties(step.before)
        ):
            return self._regions_of(step.before)
        return None

    def _ties(self, weights: object) -> bool:
        """Whether every class has the same score everywhere."""
        whole = _units(weights).whole
        return bool((whole == whole[0]).all())

    def _lined_classes(self) -> list[int]:
        frame = self._frame
        units = _units(frame.weights)
        numbers = list(range(len(units)))
        if Layer.EQUATION not in self._layers:
            return []
        if self._lines_follow_step:
            if frame.step is None:
                return []
            changes = units.plus(_units(frame.step.before), -1).whole
            tested = int(self._dataset.classes[frame.step.points[0]])
            changed = [number for number in numbers if changes[number].any() and number != tested]
            numbers = [tested, *changed][:_MOST_LINES]
        return [number for number in numbers if units.whole[number, :-1].any()]

    def add_ground(self, figure: Figure) -> None:
        if Layer.SHADING in self._layers:
            figure.add(Role.MARKS, regions.fills, regions=self.regions, is_number_line=self._is_number_line)
        figure.add(Role.LABELS, self._draw_previous)

    def _draw_previous(self, plotter: Plotter) -> None:
        if self.previous:
            regions.borders(plotter, self.previous, self._is_number_line, "faint", 2, DASHED)

    def add_lines(self, figure: Figure) -> None:
        # Lines that each step chooses anew stay with their names.
        figure.add(Role.LABELS if self._lines_follow_step else Role.MARKS, self._draw_own)
        is_slight = self._frame.run.rule.trains_each_line and self.own.lines
        self._add_borders(figure, self.regions, "ink", 2 if is_slight else 3, SOLID)

    def _draw_own(self, plotter: Plotter) -> None:
        self.own.paint(plotter)

    def add_pocket(self, figure: Figure) -> None:
        if self.pocket:
            self._add_borders(figure, self.pocket, "proof", 3, DOTTED)

    def _add_borders(self, figure: Figure, of: Regions, role: str, width: float, dashes: Qt.PenStyle) -> None:
        figure.add(
            Role.MARKS,
            regions.borders,
            regions=of,
            is_number_line=self._is_number_line,
            role=role,
            width=width,
            dashes=dashes,
            is_rough=self._is_rough,
        )

    def note_lines(self, plotter: Plotter) -> None:
        regions.note_borders(plotter, self.regions, self._is_number_line)
        self.own.note(plotter)

    def name_all(self, plotter: Plotter) -> None:
        self.own.name(plotter)
        if self._is_rough:
            return  # The names would leap from place to place.
        if self._plane.is_slice:
            return  # A point need not lie in the region of the class that it is given.
        if Layer.SHADING not in self._layers and self._ties(self._frame.weights):
            return  # No region can be seen.
        # With no shape, which would pass for a point.
        names = [
            tr("{name} wins", name=in_class_colour(class_name(self._dataset, number, 18), number))
            for number in range(len(self.regions.scores))
        ]
        regions.name_regions(plotter, self.regions, names, self._is_number_line)

    def notes(self) -> str:
        """For the caption."""
        html = ""
        if is_clicked_in(self._dataset):  # Other data has its key above the canvas.
            key = (class_label(self._dataset, number) for number in range(self._dataset.class_count))
            html = quiet(" &nbsp; ".join(key))
        if self._ties(self._frame.weights):
            winner = class_label(self._dataset, self.regions.order[0])
            html += quiet(tr("All scores tie, so {name} wins", name=winner))
        elif self.own.are_trained and self.own.lines:
            html += or_briefly(quiet(tr("Ticks: the side that a class claims")), "", 3)
        return html
