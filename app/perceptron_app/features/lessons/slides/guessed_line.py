"""The line that the class places: its mistakes, and its layers on the plane."""

from dataclasses import replace
from fractions import Fraction

import numpy as np

from perceptron_app.features.lessons.scenes.presses import Handles
from perceptron_app.features.train.pictures import shown_pictures
from perceptron_app.i18n import tr, tr_count
from perceptron_app.plot.figure import Figure, Layer, Role
from perceptron_app.plot.layers import boundary
from perceptron_app.plot.layers.labels import along, label
from perceptron_app.plot.obstacles import MARKER
from perceptron_app.plot.plotter import DASHED, Plotter, add_click_area, is_live
from perceptron_app.plot.viewport import round_step, snapped
from perceptron_app.state.results import Results
from perceptron_app.views.exhibits import Exhibit, FigureExhibit, Row
from perceptron_engine.base.linear import Weights
from perceptron_engine.data.boundary import StraightLine
from perceptron_engine.data.plane import Bounds
from perceptron_engine.data.samples import Samples
from perceptron_engine.document.board import Board
from perceptron_engine.document.document import Document, Page

PLANE = "plane to guess on"
"""The name of its click area."""
HANDLE_RADIUS = 11
_COLOUR = "class3"
"""No other line has it, and a plane that can be guessed on has only two classes."""
_SHARES = (0.85, 0.15, 0.7, 0.3, 0.5, 0.95, 0.05)


def can_show_line(document: Document) -> bool:
    board, dataset = document.board, document.board.dataset
    is_plane = document.page is Page.TRAIN and "plane" in shown_pictures(board)
    return is_plane and dataset.features == 2 and not dataset.has_several_classes


def key_steps(bounds: Bounds) -> tuple[float, float]:
    """How far an arrow key moves a handle, across and up."""
    left, bottom, right, top = bounds
    return round_step((right - left) / 80), round_step((top - bottom) / 80)


def neutral_line(bounds: Bounds) -> Handles:
    """Level, along the foot of the view, where it suggests no answer."""
    (left, bottom, right, top), (across, up) = bounds, key_steps(bounds)
    level = snapped(bottom + 0.04 * (top - bottom), up)
    first, second = (snapped(left + share * (right - left), across) for share in (0.3, 0.8))
    return (first, level), (second, level)


def _weights(line: Handles) -> Weights:
    (u, v), (other_u, other_v) = ([Fraction(repr(value)) for value in handle] for handle in line)
    across, up = v - other_v, other_u - u
    return Weights((across, up), -across * u - up * v)


def mistakes_of(line: Handles, board: Board) -> int:
    """With the better of its sides as the positive one. A point on the line counts as in the board's book."""
    (across, up), b = _weights(line)
    w = (across, up) if board.view.axes[0] == 0 else (up, across)
    samples = Samples(board.dataset)
    sides = (Weights(tuple(sign * each for each in w), sign * b) for sign in (1, -1))
    return min(int(samples.mistakes(side, board.settings.tie).sum()) for side in sides)


def line_words(line: Handles, board: Board) -> str:
    count = mistakes_of(line, board)
    return tr_count("Our line: {count:,} mistake", "Our line: {count:,} mistakes", count)


def with_line(row: Row, results: Results, line: Handles | None, is_asked: bool, held: tuple[int, ...]) -> Row:
    """The row of pictures, with the line on each plane. While it `is_asked` for, it has its handles."""
    board = results.document.board
    if not (line or is_asked) or not can_show_line(results.document):
        return row
    words = line_words(line, board) if line else tr("Our line")
    handles, names = line or neutral_line(board.view.bounds), shown_pictures(board)

    def marked(place: int, exhibit: Exhibit) -> Exhibit:
        if names[place % len(names)] != "plane" or not isinstance(exhibit, FigureExhibit):
            return exhibit
        figure = _with_stroke(exhibit.figure, handles)
        if is_asked:
            figure.add(Role.MARKS, _draw_handles, line=handles, held=held)
        return replace(exhibit, figure=figure.add(Role.LABELS, _draw_label, line=handles, words=words))

    return Row([marked(*each) for each in enumerate(row.exhibits)], row.height)


def _with_stroke(figure: Figure, line: Handles) -> Figure:
    """Under the points."""
    layers = list(figure.layers)
    under = next((at for at, layer in enumerate(layers) if layer.role is Role.POINTS), len(layers))
    layers.insert(under, Layer(Role.MARKS, _draw_stroke, {"line": line}))
    return replace(figure, layers=layers)


def _straight(line: Handles) -> StraightLine:
    (across, up), b = _weights(line)
    return StraightLine(float(b), float(across), float(up))


def _draw_stroke(plotter: Plotter, line: Handles) -> None:
    boundary.line(plotter, _straight(line), _COLOUR, 3.5, DASHED)
    if segment := boundary.clip(plotter.view, _straight(line))[1]:
        plotter.obstacles.add_stroke(segment, MARKER)


def _draw_handles(plotter: Plotter, line: Handles, held: tuple[int, ...]) -> None:
    add_click_area(plotter, PLANE, plotter.area, view=plotter.view, line=line)
    radius = HANDLE_RADIUS * plotter.scale
    for place, handle in enumerate(line):
        pixel, fill = plotter.view.pixel(*handle), _COLOUR if place in held and is_live() else "paper"
        plotter.use(plotter.style.pen(_COLOUR, 3.5), fill).drawEllipse(pixel, radius, radius)
        plotter.obstacles.add_markers(np.array([handle]), radius)


def _draw_label(plotter: Plotter, line: Handles, words: str) -> None:
    if segment := boundary.clip(plotter.view, _straight(line))[1]:
        label(plotter, f"<b>{words}</b>", along(segment, _SHARES), _COLOUR, 17, gap=8)
