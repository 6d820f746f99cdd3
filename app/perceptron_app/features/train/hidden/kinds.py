"""The views that this package offers."""

from perceptron_app.features.train.picture_kind import PictureKind
from perceptron_engine.base.wording import translatable
from perceptron_engine.document.view import Picture

from .editing import unit_count
from .space import HiddenSpace, hidden_space_plot

HIDDEN_KINDS = {
    Picture.HIDDEN: PictureKind(
        translatable("Hidden space"),
        HiddenSpace,
        hidden_space_plot,
        lambda board: board.has_one_line and unit_count(board) > 0,
    )
}
