"""The plane: the points and the line, on a canvas that edits them."""

from perceptron_app.features.train.canvas import Canvas
from perceptron_app.features.train.figures.plane import train_figure
from perceptron_app.i18n import tr
from perceptron_app.plot.figure import Figure
from perceptron_app.state.computations import shown_overlays
from perceptron_app.state.results import Results, RivalResults
from perceptron_app.views.exhibits import Display, FigureExhibit, Row
from perceptron_app.views.view import View


def plane_figure(results: Results, display: Display) -> Figure:
    board = results.document.board
    rival = RivalResults(results).frame if board.shown_rival else None
    overlays, of_tab = shown_overlays(results), display.on_plane(results)
    return train_figure(
        board, results.plane, results.frame, overlays, display=display, rival=rival, of_tab=of_tab
    )


PLANE = View(
    id="plane",
    title=lambda: tr("Plane"),
    content=lambda results, display: [Row([FigureExhibit(tr("Canvas"), plane_figure(results, display))])],
    gives_nothing_away=True,  # The board withholds the layers that would.
    panel=lambda bench, view: Canvas(bench),
)
