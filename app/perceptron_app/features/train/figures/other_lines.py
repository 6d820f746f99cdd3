"""The lines beside the run's own: the averaged and the voted boundary, and one that a lesson keeps."""

from itertools import pairwise

from PySide6.QtCore import QLineF
from PySide6.QtGui import QPainterPath, QPen

from perceptron_app.i18n import tr
from perceptron_app.plot.figure import Figure, Role
from perceptron_app.plot.layers import boundary, number_line
from perceptron_app.plot.layers.labels import along, label
from perceptron_app.plot.plotter import DASH_DOT, DOTTED, Plotter
from perceptron_app.state.readings import Reading, tallied_kinds
from perceptron_app.text.markup import quiet, strong
from perceptron_app.theme import tinted
from perceptron_engine.data.boundary import StraightLine
from perceptron_engine.document.board import Board
from perceptron_engine.runs.readings import Kind
from perceptron_engine.runs.settings import Settings

_AVERAGE_ROLE, _VOTE_ROLE = "weights", "class5"
_MOST_STROKES = 40
_SHARES = (0.1, 0.9, 0.2, 0.8, 0.3, 0.7, 0.5)


def _pen(plotter: Plotter, kind: Kind) -> QPen:
    """The vote is a broad pale band, because it often runs along the last line."""
    if kind is Kind.VOTE:
        return plotter.style.pen(tinted(plotter.style.colour(_VOTE_ROLE).name(), 0.45), 10)
    return plotter.style.pen(_AVERAGE_ROLE, 3, DASH_DOT)


def _paint(plotter: Plotter, reading: Reading, is_number_line: bool) -> None:
    path = QPainterPath()
    for chain in reading.borders:
        if is_number_line:
            band, x = number_line.band(plotter), plotter.view.pixel(*chain[0]).x()
            path.moveTo(x, band.top())
            path.lineTo(x, band.bottom())
        else:
            path.addPolygon(plotter.polygon(chain.tolist()))
    plotter.use(_pen(plotter, reading.kind)).drawPath(path)


def add_readings(figure: Figure, readings: tuple[Reading, ...], is_number_line: bool) -> None:
    for reading in readings[::-1]:
        figure.add(Role.MARKS, _paint, reading=reading, is_number_line=is_number_line)


def keep_labels_off(plotter: Plotter, readings: tuple[Reading, ...]) -> None:
    """Notes the boundaries as obstacles: a few straight strokes."""
    chains = [chain for reading in readings for chain in reading.borders]
    stride = max(8, sum(map(len, chains)) // _MOST_STROKES)
    for chain in chains:
        for start, end in pairwise([*chain[:-1:stride], chain[-1]]):
            plotter.obstacles.add_stroke(QLineF(plotter.view.pixel(*start), plotter.view.pixel(*end)))


def reading_lines(settings: Settings, readings: tuple[Reading, ...]) -> str:
    """A line keeps its place while its count is on the way."""
    counts, html = {reading.kind: f"{reading.wrong:,}" for reading in readings}, ""
    for kind in tallied_kinds(settings):
        wrong = counts.get(kind, "…")
        if kind is Kind.AVERAGE:
            sample, words = strong("━ ∙ ━", _AVERAGE_ROLE), tr("Averaged: {wrong} wrong", wrong=wrong)
        else:
            sample, words = strong("━━━", _VOTE_ROLE), tr("Voted: {wrong} wrong", wrong=wrong)
        html += quiet(f"{sample}&nbsp; {words}")
    return html


def reference_of(board: Board) -> StraightLine | None:
    """The lesson's line, in the plane's own axes. None in practice, where it could be the answer."""
    if board.view.reference is None or board.dataset.features != 2 or board.is_asking:
        return None
    *w, b = board.view.reference
    across, up = board.view.axes
    return StraightLine(b, w[across], w[up])


def draw_reference(plotter: Plotter, line: StraightLine) -> None:
    boundary.line(plotter, line, "proof", 4, DOTTED)
    if segment := boundary.clip(plotter.view, line)[1]:
        plotter.obstacles.add_stroke(segment)


def label_reference(plotter: Plotter, line: StraightLine) -> None:
    if segment := boundary.clip(plotter.view, line)[1]:
        label(plotter, f"<b>{tr('Earlier line')}</b>", along(segment, _SHARES), "proof", 17, gap=8)
