"""The views that this package offers."""

from collections.abc import Callable

from perceptron_app.export.exhibits import FigurePlot
from perceptron_app.features.train.picture_kind import PictureKind
from perceptron_app.i18n import tr
from perceptron_app.plot.figure import Figure
from perceptron_app.state.results import Results
from perceptron_engine.base.wording import translatable
from perceptron_engine.document.view import Picture

from .figure import pictures_figure
from .gallery import gallery_figure
from .panel import PixelsView


def _kind(name: str, make: Callable[[Results], Figure]) -> PictureKind:
    return PictureKind(
        name,
        lambda bench: PixelsView(tr(name), make, bench),
        lambda results, display: FigurePlot(tr(name), make(results)),
        lambda board: board.dataset.picture_side > 0,
    )


PIXEL_KINDS = {
    Picture.PICTURES: _kind(translatable("Pictures"), pictures_figure),
    Picture.GALLERY: _kind(translatable("Gallery"), gallery_figure),
}
