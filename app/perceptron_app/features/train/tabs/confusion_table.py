"""The confusion table, with the share right beside it and the readings' errors below."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter

from perceptron_app.i18n import tr
from perceptron_app.plot.figure import Figure, Role
from perceptron_app.plot.plotter import NO_PEN, Plotter
from perceptron_app.plot.recording import when_painting
from perceptron_app.plot.rich_text import fitted, paint_document, paint_fitted
from perceptron_app.text.class_marks import SHAPES, class_name
from perceptron_app.theme import CLASS_ROLES, Style, tinted
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.runs.judge import Confusion
from perceptron_engine.runs.notation import Notation

Cell = tuple[int, int]

_MARGIN, _SIDE_WIDTH, _HEAD_HEIGHT, _TOP_HEIGHT = 8, 140, 22, 46
_WIDEST_CELL = 120
_USUAL_SIZE = (480, 330)
_LARGEST_TYPE, _LABEL_TYPE = 24, 15
_SHARE_SCALE = 1.9
_CENTRE = Qt.AlignmentFlag.AlignCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class Words(NamedTuple):
    share: str
    beside: str
    """Markup, under the share."""
    above: str
    """Both in two lines, for a table that needs the whole width."""
    below: str


class Grid(NamedTuple):
    corner: QPointF
    """Of the first cell."""
    width: float
    height: float
    names_width: float
    type_size: float
    words: QRectF
    is_beside: bool

    def box(self, cell: Cell) -> QRectF:
        corner = self.corner + QPointF(cell[1] * self.width, cell[0] * self.height)
        return QRectF(corner.x(), corner.y(), self.width, self.height)


def _enlarged(style: Style, area: QRectF) -> Style:
    """With larger type where it has a slide or a page to itself."""
    spare = min(area.width() / _USUAL_SIZE[0], area.height() / _USUAL_SIZE[1]) / style.scale
    return style.scaled(max(1, spare))


@dataclass(frozen=True, eq=False)
class ConfusionTable:
    confusion: Confusion
    dataset: Dataset
    words: Words
    chosen: Cell | None
    notation: Notation

    @cached_property
    def columns(self) -> int:
        """The column for a score of 0 appears only when it has points."""
        return self.confusion.class_count + bool(self.confusion.counts[:, -1].any())

    @property
    def cells(self) -> list[Cell]:
        return [(true, said) for true in range(self.confusion.class_count) for said in range(self.columns)]

    def looks_like(self, other: "ConfusionTable") -> bool:
        return self._shown == other._shown

    @cached_property
    def _shown(self) -> tuple[object, ...]:
        return self.confusion, self._labels, self.words, self.chosen, self.dataset.picture_side

    def figure(self, is_rough: bool = False) -> Figure:
        return Figure((-1, -1, 1, 1)).add(Role.LABELS, self._paint, is_rough=is_rough)

    @cached_property
    def _labels(self) -> list[list[str]]:
        return [self._labels_of(number) for number in range(self.columns)]

    def _labels_of(self, number: int) -> list[str]:
        """From the fullest to the briefest."""
        if number == self.confusion.class_count:
            return [tr("score 0")]
        name = class_name(self.dataset, number, notation=self.notation)
        if self.dataset.picture_side:
            return [name]
        return [f"{SHAPES[number]} {name}", SHAPES[number]]

    def _below(self, area: QRectF, style: Style) -> QRectF:
        inside = area.adjusted(*(sign * style.px(_MARGIN) for sign in (1, 0.5, -1, -0.5)))
        height = 0.0
        if self.words.below:
            height = fitted(self.words.below, style, inside.width(), 0.3 * inside.height()).size().height()
        inside.setTop(inside.bottom() - height)
        return inside

    def grid(self, area: QRectF, style: Style) -> Grid:
        """With the words beside the table, unless its numbers or names would then be too cramped."""
        style = _enlarged(style, area)
        room = self._below(area, style)
        room.setCoords(room.left(), area.top() + style.px(4), room.right(), room.top() - style.px(2))
        beside, above = self._grid(room, style, True), self._grid(room, style, False)
        has_room = beside.type_size >= min(above.type_size, _LABEL_TYPE - 1)
        if beside.width * self.columns < beside.names_width:
            has_room = False
        loses_names = self._fits_names(above, style) and not self._fits_names(beside, style)
        return beside if has_room and not loses_names else above

    def _fits_names(self, grid: Grid, style: Style) -> bool:
        measure = QFontMetricsF(style.font(_LABEL_TYPE, bold=True)).horizontalAdvance
        return all(measure(self._labels[said][0]) <= grid.width for said in range(self.columns))

    def _grid(self, room: QRectF, style: Style, is_beside: bool) -> Grid:
        rows, scale = self.confusion.class_count, style.scale
        side, top = (_SIDE_WIDTH * scale, 0.0) if is_beside else (0.0, _TOP_HEIGHT * scale)
        measure = QFontMetricsF(style.font(_LABEL_TYPE, bold=True)).horizontalAdvance
        longest = max(measure(self._labels[number][0]) for number in range(rows))
        names = min(longest + 8 * scale, 0.42 * room.width())
        head = _HEAD_HEIGHT * scale
        width = max(1, min(_WIDEST_CELL * scale, (room.width() - side - names) / self.columns))
        height = max(1, min(width, (room.height() - top - head) / rows))
        # No count passes its row's total, so the type holds still during a run.
        digits = len(str(self.confusion.counts.sum(axis=1).max()))
        size = min(_LARGEST_TYPE, 0.74 * height / scale, (width / scale - 4) / (0.6 * max(2, digits)))
        corner = room.topLeft() + QPointF(names, top + head)
        if is_beside:
            words = QRectF(room)
            words.setLeft(corner.x() + width * self.columns + 12 * scale)
        else:
            words = QRectF(room.left(), room.top(), room.width(), top)
        return Grid(corner, width, height, names, max(size, 4), words, is_beside)

    def _paint(self, plotter: Plotter, is_rough: bool) -> None:
        grid, style = self.grid(plotter.area, plotter.style), _enlarged(plotter.style, plotter.area)
        plotter = plotter.but(style=style)
        if grid.is_beside:
            large = style.scaled(_SHARE_SCALE)
            headline = QRectF(grid.words.topLeft(), QSizeF(grid.words.width(), large.px(20)))
            paint_fitted(plotter.painter, f"<b>{self.words.share}</b>", large, headline)
            paint_fitted(
                plotter.painter, self.words.beside, style, grid.words.adjusted(0, headline.height(), 0, 0)
            )
        else:
            paint_fitted(plotter.painter, self.words.above, style, grid.words)
        if self.words.below:
            area = self._below(plotter.area, style)
            document = fitted(self.words.below, style, area.width(), area.height() + 1)
            paint_document(plotter.painter, document, area.topLeft(), style.colours.ink)
        self._paint_names(plotter, grid)
        when_painting(plotter.painter, self._paint_cells, grid, style, is_rough)
        if self.chosen and self.chosen in self.cells:
            radius = 4 * style.scale
            plotter.use(style.pen("focus", 6)).drawRoundedRect(grid.box(self.chosen), radius, radius)
            plotter.use(style.pen("ink", 2)).drawRoundedRect(grid.box(self.chosen), radius, radius)

    def _paint_names(self, plotter: Plotter, grid: Grid) -> None:
        style, count = plotter.style, self.confusion.class_count
        font = style.font(min(_LABEL_TYPE, 0.8 * grid.height / style.scale), bold=True)
        metrics, head = QFontMetricsF(font), _HEAD_HEIGHT * style.scale
        plotter.painter.setFont(font)
        has_names = self._fits_names(grid, style)
        for number in range(self.columns):
            labels, box = self._labels[number], grid.box((number, number))
            role = "quiet" if self.dataset.picture_side or number == count else CLASS_ROLES[number]
            painter = plotter.use(style.pen(role, 1))
            text = metrics.elidedText(
                labels[0 if has_names else -1], Qt.TextElideMode.ElideRight, grid.width + 1
            )
            painter.drawText(QRectF(box.left(), grid.corner.y() - head, grid.width, head), _CENTRE, text)
            if number < count:
                width = grid.names_width - 6 * style.scale
                text = metrics.elidedText(labels[0], Qt.TextElideMode.ElideMiddle, width)
                left = grid.corner.x() - grid.names_width
                painter.drawText(QRectF(left, box.top(), width, grid.height), _RIGHT, text)

    def _paint_cells(self, painter: QPainter, grid: Grid, style: Style, is_rough: bool) -> None:
        """Square corners are several times quicker than round ones."""
        scale, colours = style.scale, style.colours
        fonts = [style.font(grid.type_size, bold=is_right) for is_right in (False, True)]
        ink, faint, empty = style.pen("ink", 1), style.pen("faint", 1), tinted(colours.border, 0.2)
        first = grid.box((0, 0)).adjusted(scale, scale, -scale, -scale)
        rows = self.confusion.counts[:, : self.columns].tolist()
        for true, counts in enumerate(rows):
            for said, count in enumerate(counts):
                box = first.translated(said * grid.width, true * grid.height)
                is_right, fill = true == said, empty
                if count:
                    colour = colours.proof if is_right else colours.negative
                    fill = colours.wash(colour, 0.1 + 0.3 * (count / sum(counts)) ** 0.6)
                if is_rough:
                    painter.fillRect(box.toRect(), fill)
                else:
                    painter.setPen(NO_PEN)
                    painter.setBrush(fill)
                    painter.drawRoundedRect(box, 3 * scale, 3 * scale)
                if count or is_right or len(rows) <= 3:
                    painter.setFont(fonts[is_right])
                    painter.setPen(ink if count else faint)
                    painter.drawText(box, _CENTRE, str(count))
