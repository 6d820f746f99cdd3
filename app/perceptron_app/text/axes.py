"""What the axes are called."""

from html import escape

from perceptron_engine.data.dataset import Dataset
from perceptron_engine.runs.notation import Notation

from .markup import maths


def axis_names(dataset: Dataset, axes: tuple[int, ...], notation: Notation) -> tuple[str, str]:
    titles = [
        escape(dataset.feature_names[axis][:40])
        if dataset.feature_names
        else maths(notation.coordinate(axis))
        for axis in axes
    ]
    return titles[0], "".join(titles[1:])
