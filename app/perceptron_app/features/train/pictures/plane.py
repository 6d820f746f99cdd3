"""The plane: the points and the line, on a canvas that edits them."""

from perceptron_app.features.train.canvas import Canvas
from perceptron_app.features.train.figures.plane import train_figure
from perceptron_app.i18n import tr
from perceptron_app.plot.figure import Figure
from perceptron_app.state.computations import shown_overlays
from perceptron_app.state.results import Results
from perceptron_app.views.exhibits import FigureExhibit, Row
from perceptron_app.views.view import View


def plane_figure(results: Results) -> Figure:
    return train_figure(results.document.board, results.plane, results.frame, shown_overlays(results))


PLANE = View(
    id="plane",
    title=lambda: tr("Plane"),
    content=lambda results, display: [Row([FigureExhibit(tr("Canvas"), plane_figure(results))])],
    gives_nothing_away=True,  # The board withholds the layers that would.
    panel=lambda bench, view: Canvas(bench),
)
