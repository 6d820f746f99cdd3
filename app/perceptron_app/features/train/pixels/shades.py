"""The pixels of a data set's pictures."""

from typing import NamedTuple

from perceptron_app.plot.pixels import Pixels, inked
from perceptron_engine.data.dataset import Dataset, Floats
from perceptron_engine.data.handwriting import sample_of


class InkRange(NamedTuple):
    """The values that are drawn as paper and as full ink. A higher value is always more ink."""

    low: float
    high: float

    @classmethod
    def of(cls, dataset: Dataset) -> "InkRange":
        sample = sample_of(dataset)
        return cls(float(sample.min()), float(sample.max())) if len(sample) else cls(0, 1)

    def pixels(self, values: Floats) -> Pixels:
        return inked(values, self.low, self.high)
