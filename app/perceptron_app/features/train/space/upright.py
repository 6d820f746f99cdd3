"""What the 3D view's upright axis shows."""

from perceptron_engine.analysis.space import Upright, upright_of
from perceptron_engine.data.features import FeatureMap
from perceptron_engine.document.board import Board


def upright_on(board: Board) -> Upright | None:
    settings = board.settings
    return upright_of(FeatureMap(board.dataset.features, settings.lift, settings.hidden), settings.bias)
