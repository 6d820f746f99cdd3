"""The Train page's views, and which of them a board shows."""

from collections.abc import Collection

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
from .pixels.kinds import PIXEL_KINDS
from .space.kinds import SPACE_KINDS


def _plane_plot(results: Results, display: Display) -> FigurePlot:
    board = results.document.board
    figure = train_figure(board, results.plane, results.frame, evidence=shown_evidence(results))
    return FigurePlot(tr("Canvas"), figure)


KINDS = {
    Picture.PLANE: PictureKind(translatable("Plane"), Canvas, _plane_plot),
    **PIXEL_KINDS,
    **HIDDEN_KINDS,
    **SPACE_KINDS,
}
_IN_ORDER = [picture for picture in Picture if picture in KINDS]


def offered_pictures(board: Board, among: Collection[Picture] = KINDS) -> list[Picture]:
    if board.is_asking:  # The other views show scores, or the rest of the run.
        return [picture for picture in among if picture is Picture.PLANE]
    if board.dataset.picture_side:
        return [picture for picture in (*PIXEL_KINDS, Picture.PLANE) if picture in among]
    return [picture for picture in _IN_ORDER if picture in among and KINDS[picture].applies(board)]


def shown_pictures(board: Board) -> list[Picture]:
    """The chosen views that apply to these points, or else the plane. A comparison has room for one."""
    shown = offered_pictures(board, board.view.pictures)
    return shown[: 1 if board.rival else 2] or [Picture.PLANE]


def shows_only_pixels(board: Board) -> bool:
    """Whether no view has axes, so that the tools for the plane have nothing to work on."""
    return all(picture in PIXEL_KINDS for picture in shown_pictures(board))
