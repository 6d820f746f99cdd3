"""The views that this package offers."""

from PySide6.QtWidgets import QWidget

from perceptron_app.export.exhibits import Display, FigurePlot
from perceptron_app.features.train.picture_kind import PictureKind
from perceptron_app.i18n import tr
from perceptron_app.state.results import Results
from perceptron_app.state.workbench import Workbench
from perceptron_engine.base.wording import translatable
from perceptron_engine.document.view import Picture

from .upright import upright_on


def _space_panel(bench: Workbench) -> QWidget:
    from .panel import SpaceView

    return SpaceView(bench)


def _weights_panel(bench: Workbench) -> QWidget:
    from .weights import WeightSpace

    return WeightSpace(bench)


def _weights_plot(results: Results, display: Display) -> FigurePlot:
    from .weights import weight_space_plot

    return weight_space_plot(results, display)


def _space_plot(results: Results, display: Display) -> FigurePlot:
    from .points import space_figure

    return FigurePlot(tr("3D"), space_figure(results, display.halos, can_turn=False))


SPACE_KINDS = {
    Picture.SPACE: PictureKind(
        translatable("3D"),
        _space_panel,
        _space_plot,
        lambda board: board.has_one_line and upright_on(board) is not None,
    ),
    Picture.WEIGHTS: PictureKind(
        translatable("Weight space"), _weights_panel, _weights_plot, lambda board: board.has_one_line
    ),
}
