"""`labellings`: how many ways to label some points a line can separate."""

from typing import Any

import numpy as np

from perceptron_engine.analysis.labellings import Labellings, count_labellings
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.formats.report import labellings_lines

from .arguments import learner_from, naming_refusals, read_points, wrong_value
from .results import Separator, SharedPoint, certificate_of


class LabellingCount:
    """`separable` of `all` the labellings. `cover` is the count for points in general position."""

    def __init__(self, counted: Labellings) -> None:
        self._counted = counted
        self.all, self.separable, self.cover = counted.all, counted.separable, counted.cover

    def certificate(self, y: Any) -> Separator | SharedPoint:
        """The proof for one labelling, given as +1 or −1 for each point. All may be alike."""
        labels, count = np.asarray(y, object), len(self._counted.samples)
        if labels.shape != (count,) or not all(label in (1, -1) for label in labels):
            raise wrong_value("y", y, f"Give +1 or −1 for each of the {count} points.")
        return certificate_of(self._counted.verdict(labels.tolist()))

    def __repr__(self) -> str:
        return "\n".join(labellings_lines(self._counted))


def labellings(X: Any, **options: Any) -> LabellingCount:
    """Counts the labellings of up to 16 points that a line separates. It takes `lift`, `hidden` and `bias`.

    >>> square = labellings([[0, 0], [0, 1], [1, 0], [1, 1]])
    >>> square.separable, square.all
    (14, 16)
    """
    with naming_refusals(options):
        learner = learner_from(options, allowed=["lift", "hidden", "bias"])
        points = read_points(X)
        dataset = Dataset(
            points.coordinates, np.ones(len(points.coordinates), np.int8), fractions=points.fractions
        )
        return LabellingCount(count_labellings(dataset, learner.bias, learner.lift, hidden=learner.hidden))
