"""The picture of a frame with one score for each class."""

from functools import cached_property

from PySide6.QtCore import Qt

from perceptron_app.features.train.words.caption import is_clicked_in
from perceptron_app.i18n import tr
from perceptron_app.learners.registry import presenter_of
from perceptron_app.plot.figure import DASHED, DOTTED, SOLID, Figure, Role, Sheet
from perceptron_app.plot.layers import contour, regions
from perceptron_app.text.brevity import or_briefly
from perceptron_app.text.class_marks import class_label, class_name, in_class_colour
from perceptron_app.text.markup import paragraph, quiet
from perceptron_engine.data.plane import Plane
from perceptron_engine.data.regions import Regions
from perceptron_engine.data.samples import as_floats
from perceptron_engine.document.view import Layer
from perceptron_engine.frame import AnyFrame
from perceptron_engine.runs.classes import classes_of
from perceptron_engine.runs.pocket import AnyPocket

from .class_lines import MOST_LINES, ClassLines


class Several:
    def __init__(
        self, frame: AnyFrame, plane: Plane, layers: set[Layer], pocket: AnyPocket | None, is_rough: bool
    ) -> None:
        self._frame, self._plane, self._layers, self._is_rough = frame, plane, layers, is_rough
        self._dataset, self._presenter = frame.samples.dataset, presenter_of(frame.settings)
        self._is_number_line = plane.dataset.features == 1
        self.regions = self._regions_of(frame.weights)
        self.pocket = self._regions_of(pocket.after(frame.updates).weights) if pocket else None
        lines = {number: self.regions.scores[number] for number in self._lined_classes()}
        self.own = ClassLines(self._dataset, lines, self._presenter.trains_each_line)

    def _regions_of(self, weights: object) -> Regions:
        features = self._frame.samples.map
        scores = [
            self._plane.restrict(as_floats(unit), features) for unit in self._presenter.class_weights(weights)
        ]
        return Regions(
            tuple(map(contour.rough, scores) if self._is_rough else scores), classes_of(self._dataset).order
        )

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
        first, *others = self._presenter.class_weights(weights)
        return all(unit == first for unit in others)

    def _lined_classes(self) -> list[int]:
        frame = self._frame
        units = self._presenter.class_weights(frame.weights)
        numbers = list(range(len(units)))
        if Layer.EQUATION not in self._layers:
            return []
        if len(units) > MOST_LINES or self.regions.lines is None:
            if frame.step is None:
                return []
            before = self._presenter.class_weights(frame.step.before)
            tested = int(self._dataset.classes[frame.step.points[0]])
            changed = [number for number in numbers if units[number] != before[number] and number != tested]
            numbers = [tested, *changed][:MOST_LINES]
        return [number for number in numbers if any(units[number].w)]

    def add_ground(self, figure: Figure) -> None:
        if Layer.SHADING in self._layers:
            figure.add(Role.MARKS, regions.fills, regions=self.regions, is_number_line=self._is_number_line)
        figure.add(Role.LABELS, self._draw_previous)

    def _draw_previous(self, sheet: Sheet) -> None:
        if self.previous:
            regions.borders(sheet, self.previous, self._is_number_line, "faint", 2, DASHED)

    def add_lines(self, figure: Figure) -> None:
        figure.add(Role.MARKS, self.own.paint)
        self._add_borders(
            figure, self.regions, "ink", 2 if self.own.are_trained and self.own.lines else 3.5, SOLID
        )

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
        )

    def note_lines(self, sheet: Sheet) -> None:
        regions.note_borders(sheet, self.regions, self._is_number_line)
        self.own.note(sheet)

    def name_all(self, sheet: Sheet) -> None:
        self.own.name(sheet)
        if self._plane.is_slice:
            return  # A point need not lie in the region of the class that it is given.
        if Layer.SHADING not in self._layers and self._ties(self._frame.weights):
            return  # No region can be seen.
        # With no shape, which would pass for a point.
        names = [
            tr("{name} wins", name=in_class_colour(class_name(self._dataset, number, 18), number))
            for number in range(len(self.regions.scores))
        ]
        regions.name_regions(sheet, self.regions, names, self._is_number_line)

    def heading(self) -> str:
        """The top of the caption."""
        head = tr("One against all") if self.own.are_trained else tr("The largest score wins")
        html = paragraph(f'<span class="title">{head}</span>')
        if is_clicked_in(self._dataset):  # Other data has its key above the canvas.
            key = (class_label(self._dataset, number) for number in range(self._dataset.class_count))
            html += paragraph(" &nbsp; ".join(key), "tight")
        if self._ties(self._frame.weights):
            return html + quiet(
                tr("All scores tie, so {name} wins", name=class_label(self._dataset, self.regions.order[0]))
            )
        if self._plane.is_slice:  # Its own note is long enough.
            return html
        if self.own.are_trained and self.own.lines:
            note = tr("Ticks: the side that a class claims<br>Regions: the largest score")
        elif self.own.are_trained:
            note = tr("Regions: the largest score")
        else:
            note = tr("On a border, two scores tie")
        return html + or_briefly(quiet(note), "", 3)
