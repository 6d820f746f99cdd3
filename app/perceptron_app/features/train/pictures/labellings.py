"""Labellings: every way to colour the points, and how many of them a line separates."""

from functools import partial
from html import escape
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QWidget

from perceptron_app.features.train.figures.labellings import Grid, Tiles, grid_of, paint_labellings
from perceptron_app.i18n import explain, tr
from perceptron_app.plot.chart import Chart, Kind, Series
from perceptron_app.plot.figure import WHOLE, Figure, Role
from perceptron_app.plot.figure_view import FigureView
from perceptron_app.plot.plotter import DASHED
from perceptron_app.state.results import Computation, Reporter, Results
from perceptron_app.text.markup import large, paragraph, prose, title
from perceptron_app.views.exhibits import Card, ChartExhibit, Display, FigureExhibit, Row
from perceptron_app.views.panel import ViewPanel
from perceptron_app.views.view import View
from perceptron_engine.analysis.labellings import (
    Labelling,
    Labellings,
    count_labellings,
    cover_count,
    unlabelled,
)
from perceptron_engine.analysis.separability import why_no_verdict
from perceptron_engine.base.numerals import percent
from perceptron_engine.base.reasons import Refusal, translatable
from perceptron_engine.document.board import Board

_MOST_DRAWN = 6
_WAYS = {
    Qt.Key.Key_Left.value: (-1, 0),
    Qt.Key.Key_Right.value: (1, 0),
    Qt.Key.Key_Up.value: (0, -1),
    Qt.Key.Key_Down.value: (0, 1),
}


class _Found(NamedTuple):
    counted: Labellings
    tiles: Tiles | None
    """None for too many points, and past two features, where a flat picture could not show the plane."""


def _labellings_of(board: Board) -> Computation[_Found]:
    if reason := why_no_verdict(board.settings):
        raise Refusal(reason)
    points, axes = unlabelled(board.dataset), board.view.axes
    bias, lift, hidden = board.settings.bias, board.settings.lift, board.settings.hidden

    def work(job: Reporter) -> _Found:
        counted = count_labellings(points, bias, lift, job.report, hidden)
        is_drawn = len(points) <= _MOST_DRAWN and points.features <= 2
        return _Found(counted, Tiles(counted, counted.proofs(job.report), axes) if is_drawn else None)

    inputs = (points, bias, lift, hidden, axes)
    return Computation("labellings", translatable("Counting the labellings"), inputs, work)


def _sentence(counted: Labellings) -> str:
    return tr("{count:,} of {all:,} labellings are separable", count=counted.separable, all=counted.all)


def _heading(counted: Labellings, key: str) -> str:
    return paragraph(f'<span class="title">{escape(_sentence(counted))}</span>', "tight") + paragraph(
        large(escape(key)), "tight"
    )


def _tiles_key(counted: Labellings) -> str:
    if counted.separable == counted.all:
        return tr("Each is shown with its boundary.")
    if counted.bias and counted.samples.map.is_plain:
        return tr("Crossed out: the two classes’ hulls meet.")
    return tr("Crossed out: no weights separate the two classes.")


def _chart_key(counted: Labellings) -> str:
    share = tr("That is {share} of them.", share=percent(counted.separable / counted.all))
    if counted.separable == counted.cover:
        return share
    if counted.bias and counted.samples.map.is_plain and counted.samples.features == 2:
        return f"{share} {tr('It is below Cover’s count because some points are in one line or place.')}"
    return f"{share} {tr('It is below Cover’s count because the points are not in general position.')}"


def _chart(counted: Labellings) -> Chart:
    sizes = np.arange(1, len(counted.counts) + 1)
    cover = [cover_count(size, counted.parameters) for size in sizes.tolist()]
    series = [
        Series(tr("All, 2<sup>N</sup>"), sizes, 2**sizes, "faint", DASHED),
        Series(tr("Cover’s count, {count:,}", count=counted.cover), sizes, cover, "proof"),
        Series(tr("These points"), sizes, counted.counts, "weights", kind=Kind.DOTS, width=4),
    ]
    return Chart("", tr("The first N points"), series)


class TilesView(FigureView):
    """A click on a picture, or Shift and an arrow key, gives the points that labelling.

    A click also brings the plane, on which the line learns.
    """

    def __init__(self, panel: ViewPanel) -> None:
        super().__init__(panel.look, panel.view.title(), panel.bench.tempo)
        self._bench = panel.bench
        self.box.setMouseEnabled(False, False)  # Everything is always in view.
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setToolTip(tr("Click a labelling to train on it. Shift and an arrow key take the next one."))

    def show_figure(self, figure: Figure) -> None:
        super().show_figure(figure)
        self.setAccessibleDescription(f"{figure.anchor}. {self.toolTip()}")

    @property
    def labellings(self) -> list[Labelling]:
        return [tile.labelling for tile in self.figure.layers[0].arguments["tiles"].tiles]

    @property
    def grid(self) -> Grid:
        return grid_of(len(self.labellings), self.width(), self.height(), self.plot_style.scale)

    def _labelling_at(self, pixel: QPointF) -> Labelling | None:
        placed = zip(self.labellings, self.grid.squares, strict=True)
        return next((labelling for labelling, square in placed if square.contains(pixel)), None)

    def _train_on(self, labelling: Labelling) -> None:
        board, labels = self._bench.board, np.array(labelling, np.int8)
        points = board.dataset
        # Just after an edit, the pictures may still be those of other points.
        if len(labels) == len(points) and (labels != points.labels).any() and self._bench.mode.can_edit:
            self._bench.edit_board(board.with_points(points.with_rows(points.rows, labels, points.fractions)))

    def _move(self, right: int, down: int) -> None:
        labellings, present = self.labellings, tuple(self._bench.board.dataset.labels.tolist())
        if present in labellings:
            place = labellings.index(present) + right + down * self.grid.columns
            if 0 <= place < len(labellings):
                self._train_on(labellings[place])

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.key() in _WAYS:
            is_shifted = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
            if is_shifted and event.type() in (QEvent.Type.ShortcutOverride, QEvent.Type.KeyPress):
                if event.type() is QEvent.Type.KeyPress:
                    self._move(*_WAYS[event.key()])
                event.accept()
                return True
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() is Qt.MouseButton.LeftButton and (
            labelling := self._labelling_at(event.position())
        ):
            self._train_on(labelling)
            self._bring_the_plane()

    def _bring_the_plane(self) -> None:
        bench, window = self._bench, self.window()
        if bench.mode.can_edit and not bench.board.rival and "plane" not in bench.board.view.pictures:
            bench.look(pictures=("plane", "labellings"))
            QTimer.singleShot(0, window, partial(_focus_tiles, window))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        is_on_tile = self._labelling_at(event.position()) is not None
        self.setCursor(Qt.CursorShape.PointingHandCursor if is_on_tile else Qt.CursorShape.ArrowCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        """The press has done the work."""


def _focus_tiles(window: QWidget) -> None:
    """Beside the plane, they are in another widget."""
    for view in window.findChildren(TilesView):
        if view.isVisible():
            view.setFocus()


def _content(results: Results, display: Display) -> list[Row]:
    board, name = results.document.board, tr("Labellings")
    try:
        computation = _labellings_of(board)
    except Refusal as refusal:
        return [Row([Card(name, title(name) + prose(explain(refusal)))])]
    found = results.request(computation).value
    if found is None:
        return []
    counted, tiles = found
    if tiles is None:
        heading = _heading(counted, _chart_key(counted))
        source = (counted.counts, counted.parameters)
        chart = Row([ChartExhibit(source, partial(_chart, counted), name=name, heading=heading)])
        return [Row([Card(name, heading)]), chart] if display.is_live else [chart]
    key = _tiles_key(counted)
    if display.is_live:
        key = f"{tr('Click one to train on it.')} {key}"
    present = tuple(board.dataset.labels.tolist())
    figure = Figure(WHOLE, anchor=_sentence(counted))
    figure.add(Role.MARKS, paint_labellings, tiles=tiles, present=present, heading=_heading(counted, key))
    return [Row([FigureExhibit(name, figure, TilesView)])]


def _inputs(results: Results) -> object:
    board = results.document.board
    return board.dataset, board.settings, board.view.axes


LABELLINGS = View(
    id="labellings",
    title=lambda: tr("Labellings"),
    content=_content,
    inputs=_inputs,
    applies=lambda board: board.has_one_line and not board.dataset.picture_side,
    is_about_the_step=False,
)
