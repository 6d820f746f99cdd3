"""A line that a lesson keeps on the plane, to compare the run with."""

from perceptron_app.i18n import tr
from perceptron_app.plot.layers import boundary
from perceptron_app.plot.layers.labels import along, label
from perceptron_app.plot.plotter import DOTTED, Plotter
from perceptron_engine.data.boundary import StraightLine
from perceptron_engine.document.board import Board

_SHARES = (0.1, 0.9, 0.2, 0.8, 0.3, 0.7, 0.5)


def reference_of(board: Board) -> StraightLine | None:
    """In the plane's own axes. None in practice, where it could be the answer."""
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
