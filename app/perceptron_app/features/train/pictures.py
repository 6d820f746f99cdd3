"""The Train page's views, and which of them a board shows."""

from perceptron_app.export.exhibits import Display, FigurePlot
from perceptron_app.i18n import tr
from perceptron_app.state.findings import shown_evidence
from perceptron_app.state.results import Results
from perceptron_engine.base.wording import translatable
from perceptron_engine.document.board import Board
from perceptron_engine.document.view import Picture

from .canvas import Canvas
from .figures.plane import train_figure
from .hidden.kinds import HIDDEN_KINDS
from .picture_kind import PictureKind
from .space.kinds import SPACE_KINDS


def _plane_plot(results: Results, display: Display) -> FigurePlot:
    board = results.document.board
    figure = train_figure(board, results.plane, results.frame, evidence=shown_evidence(results))
    return FigurePlot(tr("Canvas"), figure)


KINDS = {
    Picture.PLANE: PictureKind(translatable("Plane"), Canvas, _plane_plot),
    **HIDDEN_KINDS,
    **SPACE_KINDS,
}


def offered_pictures(board: Board) -> list[Picture]:
    return [picture for picture in Picture if picture in KINDS and KINDS[picture].applies(board)]


def shown_pictures(board: Board) -> list[Picture]:
    """The chosen views that apply to these points, or else the plane."""
    chosen = board.view.pictures
    return [picture for picture in offered_pictures(board) if picture in chosen] or [Picture.PLANE]
