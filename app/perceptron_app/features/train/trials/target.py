"""The square and the target line of Caltech's experiment, on the plane."""

from dataclasses import dataclass
from functools import lru_cache

from perceptron_app.i18n import tr
from perceptron_app.plot.layers import boundary
from perceptron_app.plot.layers.labels import along, label
from perceptron_app.plot.plotter import DOTTED, Plotter
from perceptron_engine.data.boundary import StraightLine
from perceptron_engine.document.board import Board
from perceptron_engine.teaching.shapes import Recipe

from .state import square_points

_CORNERS = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)]
_LABEL_PLACES = (0.1, 0.9, 0.2, 0.8, 0.3, 0.7, 0.5)


@dataclass(frozen=True)
class Target:
    weights: tuple[float, ...]
    """w, then b."""
    axes: tuple[int, int]

    @property
    def line(self) -> StraightLine:
        return StraightLine(self.weights[-1], *(self.weights[axis] for axis in self.axes))

    def paint(self, plotter: Plotter) -> None:
        plotter.use(plotter.style.pen("faint", 1.5)).drawPolygon(plotter.polygon(_CORNERS))
        boundary.line(plotter, self.line, "proof", 4, DOTTED)
        plotter.obstacles.add_boundary(self.line)

    def label(self, plotter: Plotter) -> None:
        if segment := boundary.clip(plotter.view, self.line)[1]:
            label(plotter, f"<b>{tr('Target line')}</b>", along(segment, _LABEL_PLACES), "proof", 17, gap=8)


@lru_cache(maxsize=2)
def _target(recipe: Recipe, axes: tuple[int, int]) -> Target | None:
    weights = recipe.drawn(recipe.seed).target
    return None if weights is None else Target(tuple(weights.tolist()), axes)


def target_of(board: Board) -> Target | None:
    """None in practice, where it would be an answer."""
    if not (board.recipe and square_points(board)) or board.is_asking:
        return None
    return _target(board.recipe, board.view.axes)
