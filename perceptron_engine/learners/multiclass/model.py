"""The classifier in which the largest score wins."""

from collections.abc import Iterator, Mapping

import numpy as np

from perceptron_engine.data.dataset import Floats, Indices, labels_for
from perceptron_engine.data.samples import Samples
from perceptron_engine.runs.model import Model, Part, Value

from .units import Units


class ClassesModel(Model[Units]):
    """It decides exactly, and in the same way under both schemes."""

    def scores(self, samples: Samples) -> Floats:
        return self.weights.rounded_scores(samples.x)

    def mistakes(self, samples: Samples) -> Indices:
        return np.flatnonzero(self.weights.winners(samples) != samples.dataset.classes)

    def predict(self, samples: Samples) -> Indices:
        return labels_for(self.weights.winners(samples), len(self.weights))

    def rounded_weights(self) -> Floats:
        """Class after class by class number, each with its b last."""
        return self.weights.floats.ravel()

    def parameters(self) -> list[Part]:
        names, order = self.weights.classes
        return [Part(_UnitValues(self.weights, number), number, names[number]) for number in order]


class _UnitValues(Mapping[str, Value]):
    """Leaves a unit's fractions unmade until they are read."""

    def __init__(self, units: Units, number: int) -> None:
        self._units, self._number = units, number

    def __getitem__(self, name: str) -> Value:
        unit = self._units[self._number]
        values: dict[str, Value] = {"w": unit.w, "b": unit.b}
        return values[name]

    def __iter__(self) -> Iterator[str]:
        return iter(("w", "b"))

    def __len__(self) -> int:
        return 2
