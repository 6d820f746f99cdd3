"""The views that this package offers."""

from perceptron_app.export.exhibits import Display, FigurePlot
from perceptron_app.features.train.picture_kind import PictureKind
from perceptron_app.i18n import tr
from perceptron_app.state.results import Results
from perceptron_engine.base.wording import translatable
from perceptron_engine.document.view import Picture

from .panel import SpaceView
from .points import space_figure, upright_on
from .weights import WEIGHT_SPACE


def _space_plot(results: Results, display: Display) -> FigurePlot:
    return FigurePlot(tr("3D"), space_figure(results, display.halos, can_turn=False))


SPACE_KINDS = {
    Picture.SPACE: PictureKind(
        translatable("3D"),
        SpaceView,
        _space_plot,
        lambda board: board.has_one_line and upright_on(board) is not None,
    ),
    Picture.WEIGHTS: WEIGHT_SPACE,
}
