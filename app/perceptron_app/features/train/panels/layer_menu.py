"""The menu entries that turn the marks of the plane on and off."""

from functools import partial

from PySide6.QtWidgets import QMenu

from perceptron_app.controls.basic import add_check
from perceptron_app.features.train.figures.plane import presenter_marks
from perceptron_app.features.train.picture_panels import bring_plane
from perceptron_app.features.train.pictures import shown_pictures
from perceptron_app.i18n import tr
from perceptron_app.learners.registry import presenter_of
from perceptron_app.state import editing
from perceptron_app.state.workbench import Workbench
from perceptron_engine.data.features import Lift
from perceptron_engine.document.board import Board
from perceptron_engine.document.view import Layer
from perceptron_engine.frame import AnyFrame

_USUAL = (Layer.UPDATE, Layer.PROOF, Layer.DISTANCES)
"""The others are in a menu of their own."""


def layer_names(board: Board) -> dict[Layer, str]:
    for_one_line = {
        Layer.SHADING: tr("Shaded sides"),
        Layer.ARROW: tr("Arrow w"),
        Layer.UPDATE: tr("The update as arrows"),
        Layer.EQUATION: tr("The line’s equation"),
        Layer.PREVIOUS: tr("The line before"),
        Layer.RINGS: tr("Marks on mistakes"),
        Layer.DISTANCES: tr("Distances of the mistakes"),
        Layer.NAMES: tr("Point names"),
        Layer.READOUT: tr("The caption"),
        Layer.HULLS: tr("Convex hulls"),
        Layer.PROOF: tr("The widest-margin line"),
        Layer.GRID: tr("Grid"),
    }
    return for_one_line | presenter_of(board.settings).layer_names()


def _lacks_equation(frame: AnyFrame) -> bool:
    if frame.settings.has_w:
        return False
    return not presenter_of(frame.settings).equation(frame.weights, frame.samples)


def why_fixed(bench: Workbench, layer: Layer) -> str:
    """Why this layer cannot be turned on or off now, if it cannot."""
    board = bench.board
    if layer in (Layer.HULLS, Layer.PROOF) and board.dataset.has_several_classes:
        return tr("needs two classes")
    if layer is Layer.PROOF and layer not in board.view.layers:
        if not len(board.dataset) or board.dataset.is_of_one_class:
            return tr("needs two classes")
        if board.settings.fixed_bias:
            return tr("not with a fixed bias")
    if layer in board.implied_layers:
        return tr("the Proofs tab shows it")
    if layer is Layer.PREVIOUS and (reason := presenter_of(board.settings).why_no_previous_boundary()):
        return reason
    if layer not in board.barred_layers:
        frame = bench.frame
        if (
            layer is Layer.UPDATE
            and frame
            and frame.run.rule.has_alpha
            and presenter_marks(bench.plane, frame)
        ):
            return tr("off while this rule draws its own marks")
        if layer is Layer.EQUATION and frame and _lacks_equation(frame):
            return tr("this boundary has no short equation")
        return ""
    if board.is_asking and layer not in board.but(practice=None).barred_layers:
        return tr("not during practice")
    if board.rival and layer is Layer.EQUATION:
        return tr("no room while comparing")
    if layer is Layer.GRID:
        return tr("not on a number line")
    if not board.settings.has_line and layer not in (Layer.SHADING, Layer.EQUATION):
        return tr("needs a learner with one line")
    if layer is not Layer.ARROW and board.dataset.features > 2:
        return tr("not with more than two features")
    if board.view.stretch != 1:
        return tr("needs equal scales")
    if board.settings.lift is not Lift.NONE:
        return tr("needs plain features")
    if layer is Layer.UPDATE:
        return tr("off while the distances are shown")
    return tr("not this rule’s loss")


def toggle_layer(bench: Workbench, layer: Layer) -> None:
    view = bench.board.view
    bench.look(layers=view.layers_with(layer, layer not in view.layers))
    if layer is Layer.PROOF and layer not in view.layers and shown_pictures(bench.board) == ["weight-space"]:
        bring_plane(bench)


def add_layers(menu: QMenu, bench: Workbench) -> None:
    """A mark that cannot be changed now is among the others, with the reason."""
    board, others = bench.board, QMenu(tr("Other marks"), menu)
    for layer, name in layer_names(board).items():
        reason = why_fixed(bench, layer)
        is_shown = layer in board.shown_layers and (not reason or layer in board.implied_layers)
        within = menu if layer in _USUAL and not reason else others
        text = f"{name}   ({reason})" if reason else name
        add_check(within, text, is_shown, partial(toggle_layer, bench, layer)).setEnabled(not reason)
    menu.addMenu(others)
    menu.addSeparator()
    if board.dataset.features > 1:
        is_even = board.view.stretch == 1
        toggle = partial(editing.use_equal_scales, bench, not is_even)
        add_check(menu, tr("Equal scales on both axes"), is_even, toggle)
    menu.addAction(tr("Fit the points") + "\tF", partial(editing.fit, bench))
