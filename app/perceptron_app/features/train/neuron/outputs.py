"""A neuron with several outputs: a unit for each class, and the largest score wins."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QFontMetricsF

from perceptron_app.i18n import tr
from perceptron_app.plot.layers.shapes import draw_shape
from perceptron_app.plot.plotter import DASHED, Plotter
from perceptron_app.plot.spots import Spot, box_spot
from perceptron_app.text.class_marks import class_name
from perceptron_app.text.markup import maths
from perceptron_app.text.targets import BIAS, EVERY_INPUT, Target
from perceptron_app.theme import CLASS_ROLES, tinted
from perceptron_engine.base.linear import Weights
from perceptron_engine.base.numerals import readable_vector

from .diagram import EDGE, Diagram, Hint, Places, box_at, fit_of, spread
from .flow import Contest, Slot
from .lettering import brief, ellipsis, markup, word, write

_WIDTH, _HEAD = 440, 18
_INPUT, _CARD, _CARD_END, _SCORE, _BOX, _OUTPUT = 52, 112, 272, 302, 366, 416
"""Places across the least width."""
_LEAST_PITCH, _WRITTEN_PITCH, _MOST_PITCH = 21, 56, 84
_MOST_INPUTS, _MOST_WRITTEN = 4, 3


class _Places(Places):
    def __init__(self, contest: Contest, size: QSizeF, scale: float) -> None:
        self.contest, count = contest, len(contest.order)
        are_few = contest.features.count <= _MOST_WRITTEN
        pitch = _WRITTEN_PITCH if are_few and count <= 4 else _LEAST_PITCH
        least = QSizeF(_WIDTH - 2 * EDGE, max(170, count * pitch) + _HEAD)
        super().__init__(size, scale, fit_of(least, size / scale))
        width = size.width() / self.zoom
        self.stretch = min(1.4, width / _WIDTH)
        self.left = (width - self.stretch * _WIDTH) / 2
        self.height = self.area.height() - _HEAD
        self.middle = _HEAD + EDGE + self.height / 2
        self.pitch = min(_MOST_PITCH, self.height / count)
        self.is_written = are_few and self.pitch >= _WRITTEN_PITCH - 0.01
        """Whether each unit has room for its weights."""
        self.levels = dict(zip(contest.order, spread(count, self.pitch, self.middle), strict=True))

    def at(self, across: float, level: float) -> QPointF:
        return QPointF(self.left + across * self.stretch, level)

    def nodes(self) -> list[tuple[int | None, QPointF, float]]:
        """Each input's feature or `BIAS`, with its centre and radius. None is the middle of a long list."""
        contest, count = self.contest, self.contest.features.count
        inputs: list[int | None] = [*range(count)] if count <= _MOST_INPUTS else [0, 1, None, count - 1]
        if contest.frame.settings.has_bias:
            inputs.insert(len(inputs) if contest.notation.diagram.bias_is_last else 0, BIAS)
        pitch = min(72, self.height / len(inputs))
        levels = zip(inputs, spread(len(inputs), pitch, self.middle), strict=True)
        return [(each, self.at(_INPUT, level), min(18, pitch / 2 - 2)) for each, level in levels]

    def card(self, level: float) -> QRectF:
        half = min(self.pitch / 2 - 1.5, 30 if self.is_written else 15)
        return QRectF(self.at(_CARD, level - half), self.at(_CARD_END, level + half))

    def _spots(self) -> Iterator[Spot]:
        """A unit lights as a whole, for any of its weights."""
        for feature, centre, radius in self.nodes():
            if self.contest.point is not None and feature not in (None, BIAS):
                node = box_at(centre.x(), centre.y(), 2 * radius, 2 * radius)
                yield box_spot(node, Target((self.contest.point,)), radius)
        for (number, level), weight in product(self.levels.items(), (EVERY_INPUT, BIAS)):
            yield box_spot(self.card(level), Target(weight=weight, unit=number), 8)


@dataclass(eq=False)
class OutputsDiagram(Diagram[_Places]):
    contest: Contest

    def places(self, size: QSizeF, scale: float, first: int) -> _Places:
        return _Places(self.contest, size, scale)

    def _draw(self, plotter: Plotter, places: _Places, lit: Slot | None) -> None:
        _Outputs(plotter, places).paint()

    def _foot(self, places: _Places, hint: Hint) -> str:
        return self.contest.note


class _Outputs:
    def __init__(self, plotter: Plotter, places: _Places) -> None:
        self.plotter, self.places, self.contest, self.pen = plotter, places, places.contest, plotter.style.pen

    def paint(self) -> None:
        plotter, places = self.plotter, self.places
        self._inputs()
        for number, level in places.levels.items():
            self._unit(number, level)
            self._score(number, level)
        top = min(places.levels.values()) - min(places.pitch, 64) / 2 - 9
        word(plotter, tr("score"), places.at(_SCORE, top), 60)
        word(plotter, tr("a unit for each class"), places.at((_CARD + _CARD_END) / 2, top), 150)
        self._outcome()

    def _inputs(self) -> None:
        """Each with its name and value."""
        plotter, places, contest = self.plotter, self.places, self.contest
        for feature, centre, radius in places.nodes():
            if feature is None:
                ellipsis(plotter, centre)
                continue
            name, value = "", contest.notation.diagram.bias_input
            if feature != BIAS:
                name = contest.notation.feature(contest.features, feature)
                value = brief(contest.seen[feature]) if contest.seen else ""
            self._wires(centre)
            plotter.use(self.pen("ink", 1.6), "paper").drawEllipse(centre, radius, radius)
            write(plotter, [(value, "ink")], centre, radius, 2 * radius - 4)
            room = centre.x() - radius - places.left
            markup(plotter, maths(name), centre - QPointF(radius + room / 2, 0), room - 4, 15)

    def _wires(self, start: QPointF) -> None:
        """Those into a corrected unit stand out."""
        for number, level in self.places.levels.items():
            pen = self.pen(tinted(self.plotter.colours.faint, 0.55), 1)
            if number in self.contest.corrected:
                pen = self.pen("weights", 1.4)
            self.plotter.use(pen).drawLine(start, self.places.at(_CARD, level))

    def _unit(self, number: int, level: float) -> None:
        plotter, places, contest = self.plotter, self.places, self.contest
        card, sign = places.card(level), contest.corrected.get(number)
        half = card.height() / 2
        pen = self.pen("weights", 2.2) if sign else self.pen("faint", 1.2)
        plotter.use(pen, "paper").drawRoundedRect(card, 8, 8)
        line = card.top() + 0.36 * half if places.is_written else level
        size = min(15, 1.5 * half)
        draw_shape(plotter.painter, QPointF(card.left() + 14, line), min(7, half - 2), number, plotter.style)
        name = class_name(contest.dataset, number, 16)
        room = min(card.width() - 78, QFontMetricsF(plotter.style.font(size)).horizontalAdvance(name))
        centre = QPointF(card.left() + 26 + room / 2, line)
        write(plotter, [(name, CLASS_ROLES[number])], centre, size, room, serif=False)
        if sign:
            notation = contest.notation
            change = maths(f"{'+' if sign > 0 else '−'}{notation.full_rate}{notation.symbols.x}")
            markup(plotter, change, QPointF(card.right() - 26, line), 44, size + 1, "weights")
        if places.is_written:
            lines = [(self._written(contest.before[number]), "ink")]
            if sign:
                lines.append((f"→ {self._written(contest.after[number])}", "weights"))
            for run, down in zip(lines, (0.03, 0.63) if sign else (0.3,), strict=True):
                write(plotter, [run], card.center() + QPointF(0, down * half), 16, card.width() - 10)

    def _written(self, unit: Weights) -> str:
        notation = self.contest.notation
        if notation.is_augmented:
            return readable_vector((unit.b, *unit.w), 5)
        text = readable_vector(unit.w, 5)
        if notation.adds_bias:
            text += f",  {notation.symbols.b} = {brief(unit.b)}".replace("= ≈", "≈ ")
        return text

    def _score(self, number: int, level: float) -> None:
        plotter, places, contest = self.plotter, self.places, self.contest
        wins, half = number == contest.winner, min(14, places.pitch / 2 - 1)
        place = QRectF(
            places.at(_CARD_END + 4, level - half), places.at(2 * _SCORE - _CARD_END - 4, level + half)
        )
        start = QPointF(place.right(), level)
        fanned = 15 * (level - places.middle) / (places.height / 2)
        end = places.at(_BOX, places.middle) + QPointF(-21, fanned)
        if wins:
            plotter.arrow(start, end, CLASS_ROLES[number], 2.4)
            pen = self.pen(CLASS_ROLES[number], 1.6)
            plotter.use(pen, plotter.colours.side_of_number(number)).drawRoundedRect(place, 5, 5)
        else:
            plotter.use(self.pen(tinted(plotter.colours.faint, 0.55), 1)).drawLine(start, end)
        if contest.point is None:
            plotter.painter.drawLine(places.at(_CARD_END, level), start)
        else:
            value = (brief(contest.scores[number]), "ink") if contest.scores else ("?", "weights")
            write(plotter, [value], place.center(), min(20, 1.7 * half), place.width() - 6)

    def _outcome(self) -> None:
        plotter, places, contest = self.plotter, self.places, self.contest
        centre, output = places.at(_BOX, places.middle), places.at(_OUTPUT, places.middle)
        plotter.arrow(centre, output - QPointF(14, 0), "ink", 1.6)
        box = QRectF(centre - QPointF(20, 20), centre + QPointF(20, 20))
        plotter.use(self.pen("ink", 1.6), "backdrop").drawRoundedRect(box, 6, 6)
        write(plotter, [("max", "ink")], centre, 16, 34)
        wanted = output - QPointF(0, 48)
        for place, number in ((wanted, contest.wanted), (output, contest.winner)):
            if number is None:
                plotter.use(self.pen("faint", 1.4, DASHED), "paper").drawEllipse(place, 11, 11)
            else:
                draw_shape(plotter.painter, place, 12, number, plotter.style)
        word(plotter, tr("wanted"), wanted - QPointF(0, 23 if contest.wanted is None else 42), 46)
        word(plotter, tr("output"), output + QPointF(0, 25 if contest.winner is None else 44), 46)
        if contest.wanted is not None:
            self._name(contest.wanted, wanted - QPointF(0, 23))
        if contest.winner is not None:
            self._name(contest.winner, output + QPointF(0, 26))
            relation = "=" if contest.winner == contest.wanted else "≠"
            write(plotter, [(relation, "ink")], (output + wanted) / 2, 19, 30)
        elif contest.point is not None:
            write(plotter, [("?", "weights")], output, 16, 20)

    def _name(self, number: int, centre: QPointF) -> None:
        """A long name is left to the unit of the same shape."""
        name = class_name(self.contest.dataset, number)
        if len(name) <= 7:
            write(self.plotter, [(name, CLASS_ROLES[number])], centre, 16, 46, serif=False)
