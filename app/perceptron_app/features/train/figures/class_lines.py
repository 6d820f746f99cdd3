"""Each class's own line, where its score is 0, in its colour."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QPointF

from perceptron_app.i18n import tr
from perceptron_app.plot.figure import Sheet
from perceptron_app.plot.layers import boundary, contour, number_line
from perceptron_app.plot.layers.labels import Spot, along, around, label
from perceptron_app.text.class_marks import class_name, in_class_colour
from perceptron_app.theme import CLASS_ROLES
from perceptron_engine.data.boundary import Boundary, StraightLine
from perceptron_engine.data.dataset import Dataset

MOST_LINES = 4
"""With more classes, or with curves, only the classes that the step is about have their lines drawn."""
_SHARES = (0.06, 0.94, 0.14, 0.86, 0.24, 0.76, 0.36, 0.64, 0.5)
_TICK, _TICK_SPACING = 8, 20


@dataclass(frozen=True)
class ClassLines:
    dataset: Dataset
    lines: dict[int, Boundary]
    """By class number."""
    are_trained: bool
    """Each line is a perceptron of its own. It is then bolder, with ticks on the side that it claims."""

    def paint(self, sheet: Sheet) -> None:
        for number, line in self.lines.items():
            role, width = CLASS_ROLES[number], 2.6 if self.are_trained else 1.5
            if self.dataset.features == 1:
                number_line.threshold(sheet, line, role, width)
            else:
                boundary.line(sheet, line, role, width)
            if self.are_trained:
                sheet.use(sheet.style.pen(role, 1.6)).drawLines(self._ticks(sheet, line))

    def _segments(self, sheet: Sheet, line: Boundary) -> list[QLineF]:
        """A curve comes as short chords."""
        if self.dataset.features == 1:
            strip = number_line.band(sheet)
            return [QLineF(x, strip.top(), x, strip.bottom()) for x in number_line.crossings(sheet, line)]
        if isinstance(line, StraightLine):
            segment = boundary.clip(sheet.view, line)[1]
            return [segment] if segment else []
        return [
            QLineF(*start, *end)
            for piece in contour.pieces(sheet.view, line)
            for start, end in zip(piece[::8].tolist(), piece[8::8].tolist(), strict=False)
        ]

    def _ticks(self, sheet: Sheet, line: Boundary) -> list[QLineF]:
        ticks = []
        for segment in self._segments(sheet, line):
            if segment.length() < 1:
                continue
            way = QPointF(-segment.dy(), segment.dx()) * (_TICK * sheet.scale / segment.length())
            u, v = np.array([sheet.view.place(segment.center() + side) for side in (way, -way)]).T
            ahead, behind = line.score(u, v)
            count = max(1, round(segment.length() / (_TICK_SPACING * sheet.scale)))
            feet = [segment.pointAt(tick / count) for tick in range(count)]
            ticks += [QLineF(foot, foot + way if ahead > behind else foot - way) for foot in feet]
        return ticks

    def note(self, sheet: Sheet) -> None:
        """Keeps later labels off the lines."""
        for line in self.lines.values():
            for segment in self._segments(sheet, line):
                sheet.room.add_stroke(segment)

    def name(self, sheet: Sheet) -> None:
        for number, line in self.lines.items():
            if spots := self._spots(sheet, self._segments(sheet, line)):
                name = class_name(self.dataset, number, 18)
                if self.are_trained:
                    words = tr("{name} or not", name=name)
                else:
                    words = tr("{name} scores 0", name=name)
                label(sheet, in_class_colour(words, number), spots, "ink", 16, gap=3)

    def _spots(self, sheet: Sheet, segments: list[QLineF]) -> list[Spot]:
        if self.dataset.features == 1:
            return [spot for segment in segments[:1] for spot in around(segment.p2(), QPointF(0, 1))[:3]]
        if len(segments) == 1:
            return along(segments[0], _SHARES)
        return [spot for segment in segments[:: len(segments) // 10 + 1] for spot in along(segment, [0.5])]
