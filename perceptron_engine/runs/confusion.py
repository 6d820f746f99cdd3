"""Which class a model says for the points of each true class."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from perceptron_engine.base.linear import Tie
from perceptron_engine.data.dataset import Indices
from perceptron_engine.data.samples import Samples

from .model import AnyModel


@dataclass(frozen=True, eq=False)
class Confusion:
    true: Indices
    """Each point's class number."""
    said: Indices
    """Each point's predicted class number, or `class_count` where the book gives a score of 0 no class."""
    class_count: int

    @cached_property
    def counts(self) -> Indices:
        """A row for each true class, and a column for each class said. The last column is for no class."""
        columns = self.class_count + 1
        cells = np.bincount(self.true * columns + self.said, minlength=self.class_count * columns)
        return cells.reshape(self.class_count, columns)

    @cached_property
    def mistakes(self) -> Indices:
        return np.flatnonzero(self.true != self.said)

    @property
    def total(self) -> int:
        return len(self.true)

    @property
    def right(self) -> int:
        return self.total - len(self.mistakes)

    def points(self, true: int, said: int) -> Indices:
        """The points in one cell."""
        return np.flatnonzero((self.true == true) & (self.said == said))


def confusion(model: AnyModel, samples: Samples) -> Confusion:
    """The cells off its diagonal hold exactly the points that `readings.errors_of` gives."""
    dataset, labels = samples.dataset, model.predict(samples)
    true = dataset.classes.astype(np.intp)
    if dataset.has_several_classes:
        return Confusion(true, labels.astype(np.intp), dataset.class_count)
    said = (labels < 0).astype(np.intp)
    if model.tie is Tie.MISTAKE:
        said[replace(model, tie=Tie.NEGATIVE).predict(samples) != labels] = 2
    return Confusion(true, said, 2)
