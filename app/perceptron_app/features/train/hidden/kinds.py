"""The views that this package offers."""

from perceptron_app.features.train.picture_kind import PictureKind
from perceptron_engine.document.view import Picture

HIDDEN_KINDS: dict[Picture, PictureKind] = {}
