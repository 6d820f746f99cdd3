"""Traces a boundary that is made of straight pieces, exactly."""

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter, QPainterPath, QPolygonF

from perceptron_app.plot.figure import NO_PEN, Sheet
from perceptron_app.plot.viewport import Viewport
from perceptron_engine.data.boundary import Steps
from perceptron_engine.data.dataset import Floats

Pixel = tuple[float, float]


def _chains(view: Viewport, pieces: Floats) -> list[list[Pixel]]:
    """The pieces joined end to end, each used once."""
    neighbours: dict[Pixel, list[Pixel]] = {}
    for x, y, end_x, end_y in np.round(view.pixels(pieces.reshape(-1, 2)), 3).reshape(-1, 4).tolist():
        neighbours.setdefault((x, y), []).append((end_x, end_y))
        neighbours.setdefault((end_x, end_y), []).append((x, y))
    chains = []
    for start in sorted(neighbours, key=lambda pixel: len(neighbours[pixel]) % 2 == 0):  # Loose ends first.
        while neighbours[start]:
            chain = [start]
            while neighbours[chain[-1]]:
                chain.append(neighbours[chain[-1]].pop())
                neighbours[chain[-1]].remove(chain[-2])
            chains.append(chain)
    return chains


def _path(chains: list[list[Pixel]]) -> QPainterPath:
    path = QPainterPath()
    for chain in chains:
        path.addPolygon(QPolygonF([QPointF(x, y) for x, y in chain]))
    return path


def edges(view: Viewport, boundary: Steps) -> QPainterPath:
    return _path(_chains(view, boundary.edges(view.bounds)))


def region(view: Viewport, boundary: Steps, sign: int) -> QPainterPath:
    """Where the score has this sign, for an even-odd fill."""
    chains = _chains(view, boundary.outline(view.bounds, sign))
    # Rounding can break a ring. Its parts still fill it, if all of them close through one place.
    return _path([chain if chain[0] == chain[-1] else [*chain, (0, 0)] for chain in chains])


def sides(sheet: Sheet, boundary: Steps) -> None:
    """A region that scores exactly 0 stays unshaded."""
    sheet.painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)  # The boundary covers the edges.
    sheet.painter.fillRect(sheet.area, sheet.style.colour("negative_side"))
    for sign, colour in ((0, "paper"), (1, "positive_side")):
        sheet.use(NO_PEN, colour).drawPath(region(sheet.view, boundary, sign))
    sheet.painter.setRenderHint(QPainter.RenderHint.Antialiasing)
