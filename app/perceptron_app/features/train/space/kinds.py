"""The views that this package offers."""

from perceptron_engine.document.view import Picture

from .weights import WEIGHT_SPACE

SPACE_KINDS = {Picture.WEIGHTS: WEIGHT_SPACE}
