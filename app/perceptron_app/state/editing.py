"""Edits that menus and buttons share."""

import numpy as np
from PySide6.QtCore import QObject, Signal

from perceptron_engine.base.linear import Vector
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.base.record import declared
from perceptron_engine.data.dataset import Dataset, Floats
from perceptron_engine.data.plane import Plane, bounds_around, even_stretch, stretch_for
from perceptron_engine.document import point_edits
from perceptron_engine.document.board import Board, Text
from perceptron_engine.document.cursor import Cursor
from perceptron_engine.document.holding_out import redrawn
from perceptron_engine.document.point_edits import Which
from perceptron_engine.document.renumbering import without_any_rows
from perceptron_engine.document.view import Layer, ViewState
from perceptron_engine.rules.registry import for_other_points
from perceptron_engine.runs.alpha import require_alpha_fits, trimmed
from perceptron_engine.runs.run import Learner
from perceptron_engine.runs.settings import MAX_SEED, Form
from perceptron_engine.runs.timeline import Unit
from perceptron_engine.teaching.by_hand import with_pick

from .workbench import FeatureState, Workbench

_UNDER_CONTROLS = 0.14
"""The share of a small canvas, at its left and at its foot, that the floating controls take."""
_UNDER_COUNT, _UNDER_NOTES = 0.09, 0.2
"""The share at its top that the caption takes: for the count of mistakes, and with a slice's notes."""


class Fitting(FeatureState, QObject):
    """Tells the views whose zoom is not in the document to go back too."""

    asked = Signal()

    def __init__(self, bench: Workbench) -> None:
        QObject.__init__(self, bench)


def _widened(ends: tuple[float, float], held: Floats, before: float, after: float) -> tuple[float, float]:
    """So that these shares of the whole are free, before and after what is `held`."""
    (low, high), first, last = ends, float(held.min()), float(held.max())
    whole = max(high - low, (last - first) / (1 - before - after))
    return min(low, first - before * whole), max(high, last + after * whole)


def _fitted(view: ViewState, plane: Plane, stretch: float, test: Dataset | None = None) -> ViewState:
    places: Floats = plane.points if test is None else np.vstack([plane.points, plane.beside(test).points])
    left, bottom, right, top = bounds_around(places, stretch=stretch)
    if len(places):
        left, right = _widened((left, right), places[:, 0], _UNDER_CONTROLS, 0)
        head = (_UNDER_NOTES if plane.is_slice else _UNDER_COUNT) * (Layer.READOUT in view.layers)
        bottom, top = _widened((bottom, top), places[:, 1], _UNDER_CONTROLS, head)
    return view.but(bounds=(left, bottom, right, top), stretch=stretch)


def fitted_board(
    dataset: Dataset,
    settings: Learner,
    title: Text,
    axes: tuple[int, int] = (0, 1),
    may_stretch: bool = False,
) -> Board:
    """A board for new data, with a view that holds it and a grid that suits its size."""
    plane = Plane(dataset, axes)
    view = _fitted(ViewState(axes=axes), plane, stretch_for(plane.points) if may_stretch else 1)
    left, bottom, right, top = view.bounds
    snaps = 4 < max(right - left, top - bottom) < 40 and len(dataset) <= 30 and view.stretch == 1
    if dataset.picture_side:
        view = view.but(pictures=("pictures",))
    return Board(title=title, dataset=dataset, settings=settings, view=view.but(snap=0.5 if snaps else 0))


def _show(bench: Workbench, view: ViewState) -> None:
    bench.adjust(bench.document.but(board=bench.board.but(view=view)))


def fit(bench: Workbench) -> None:
    view = bench.board.view.but(turn=ViewState().turn, tilt=ViewState().tilt)
    _show(bench, _fitted(view, bench.plane, view.stretch, bench.board.test))
    Fitting.of(bench).asked.emit()


def refitted(board: Board) -> Board:
    """With a view that holds its points, at equal scales."""
    return board.but(view=_fitted(board.view, Plane(board.dataset, board.view.axes), 1, board.test))


def use_equal_scales(bench: Workbench, wanted: bool) -> None:
    stretch = 1 if wanted else even_stretch(bench.plane.points)
    _show(bench, _fitted(bench.board.view, bench.plane, stretch, bench.board.test))


def show_axes(bench: Workbench, across: int, up: int) -> None:
    plane = Plane(bench.board.dataset, (across, up))
    view = bench.board.view.but(axes=(across, up))
    _show(bench, _fitted(view, plane, stretch_for(plane.points), bench.board.test))


def clear(bench: Workbench) -> None:
    """Settings that the user chose stay. A preset's own, which its note still describes, go with it."""
    board = bench.board
    view = board.view if board.dataset.features == 2 and board.view.stretch == 1 else ViewState()
    settings = for_other_points(board.settings)
    if not board.note and board.dataset.features == 2 and not board.dataset.has_several_classes:
        settings = without_any_rows(board.settings)
    bench.load_board(Board(settings=settings, view=view, cursor=Cursor()))


def redraw(bench: Workbench) -> None:
    board = bench.board
    if board.recipe:
        recipe = board.recipe.but(seed=(board.recipe.seed + 1) % MAX_SEED)
        dataset = recipe.draw()
        view = _fitted(board.view, Plane(dataset, board.view.axes), board.view.stretch)
        bench.load_board(redrawn(board, dataset).but(recipe=recipe, view=view))


def remove_selected(bench: Workbench) -> None:
    if which := bench.selection:
        bench.selection = None
        training, test = ([], [which.place]) if which.is_test else ([which.place], [])
        bench.edit_board(point_edits.erased(bench.board, training, test))


def flip(bench: Workbench, which: Which | None) -> None:
    if which:
        bench.edit_board(point_edits.flipped(bench.board, which))


def remove_class(bench: Workbench, number: int) -> None:
    bench.selection, bench.class_number = None, 0
    bench.edit_board(point_edits.without_class(bench.board, number))


def with_axis(axes: tuple[int, int], side: int, feature: int) -> tuple[int, int]:
    """The axes with `feature` on this side. If it was on the other side, the two swap."""
    other = axes[side] if axes[1 - side] == feature else axes[1 - side]
    return (other, feature) if side else (feature, other)


def pick(bench: Workbench, index: int | None) -> None:
    """Make this point the next correction, and step to it."""
    board, frame = bench.board, bench.frame
    if reason := board.why_no_picks():
        raise Refusal(reason)
    if frame is None or index is None or bench.run.is_pending:
        return
    bench.playback.pause()
    settings = with_pick(frame, index)
    bench.edit_board(
        board.with_settings(settings).but(cursor=board.cursor.but(unit=Unit.UPDATE, count=frame.updates + 1))
    )


def in_form(settings: Learner, form: Form) -> Learner:
    """Raises a `Refusal` if the learner cannot work in that form. A kernel has the dual form only."""
    if "form" not in declared(type(settings)):
        return settings
    if form is not Form.DUAL and settings.alpha0:
        settings = settings.but(alpha0=())
    return settings.but(form=form)


def start_from_alpha(bench: Workbench, alpha: Vector) -> None:
    """Raises a `Refusal`, and changes nothing, if the settings cannot take this α."""
    board = bench.board
    require_alpha_fits(alpha, len(board.dataset))
    settings = in_form(board.settings, Form.DUAL).but(alpha0=trimmed(alpha))
    bench.playback.pause()
    bench.edit_board(board.with_settings(settings).but(cursor=board.cursor.but(count=0, is_testing=False)))
