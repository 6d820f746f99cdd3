"""The views that can stand on the left of the Train page, and which of them a board shows."""

from perceptron_app.state.results import Results
from perceptron_app.views.exhibits import Display, FigureExhibit, listed
from perceptron_app.views.view import declared_views, offered
from perceptron_engine.document.board import Board

from .space import Angle, SpaceView, TurningView, drawn_angle

PICTURES = declared_views(
    __name__,
    "pixels:PIXELS",
    "pixels:GALLERY",
    "plane:PLANE",
    "hidden_space:HIDDEN_SPACE",
    "space:SPACE",
    "weight_space:WEIGHT_SPACE",
    "labellings:LABELLINGS",
)
"""Two can stand side by side, in this order."""


def offered_pictures(board: Board) -> list[str]:
    return offered(PICTURES, board)


def shown_pictures(board: Board) -> list[str]:
    """The chosen pictures that are on offer, or else the plane. A comparison has room for one."""
    chosen = (view for view in PICTURES.values() if view.id in board.view.pictures)
    return [view.id for view in chosen if view.is_offered(board)][: 1 if board.rival else 2] or ["plane"]


def shows_only_pixels(board: Board) -> bool:
    """Whether no picture has axes, so that the tools for the plane have nothing to work on."""
    return bool(board.dataset.picture_side) and "plane" not in shown_pictures(board)


def shown_angle(results: Results) -> Angle | None:
    """That of the first picture that turns, if any does."""
    for picture in shown_pictures(results.document.board):
        for exhibit in listed(PICTURES[picture].rows(results, Display())):
            if isinstance(exhibit, FigureExhibit) and exhibit.widget in (TurningView, SpaceView):
                return drawn_angle(exhibit.figure)
    return None
