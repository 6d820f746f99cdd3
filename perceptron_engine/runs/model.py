"""What a run has learnt at one moment."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Generic, NamedTuple

import numpy as np
from typing_extensions import TypeVar

from perceptron_engine.base.linear import Tie, Weights
from perceptron_engine.data.dataset import Floats, Indices
from perceptron_engine.data.samples import Samples, as_floats, labels_by_sign

W = TypeVar("W", covariant=True, default=Weights)
"""A learner's weights. Left out, as in a bare `Run` or `Frame`, they are one w and one b."""


Value = Fraction | Sequence[Fraction]


class Part(NamedTuple):
    """One unit's parameters, by the names that they have in JSON: "w", "alpha" or "b"."""

    values: Mapping[str, Value]
    class_number: int | None = None
    """The class that it scores, in a model with a unit for each."""
    class_name: str = ""
    hidden: Sequence[Weights] = ()
    """The learnt hidden units that feed it."""

    @property
    def b(self) -> Fraction:
        b = self.values["b"]
        assert isinstance(b, Fraction)
        return b

    def vector(self, name: str) -> Sequence[Fraction]:
        """Empty if the unit has no such parameter."""
        values = self.values.get(name, ())
        assert not isinstance(values, Fraction)
        return values


@dataclass(frozen=True)
class Model(ABC, Generic[W]):
    """Weights, and the book's way of judging a score."""

    weights: W
    tie: Tie = Tie.MISTAKE
    threshold: Fraction = Fraction(0)

    @abstractmethod
    def scores(self, samples: Samples) -> Floats:
        """Rounded: one for each point, or with several units a row for each."""

    @abstractmethod
    def mistakes(self, samples: Samples) -> Indices:
        """The points that it gets wrong."""

    @abstractmethod
    def predict(self, samples: Samples) -> Indices:
        """A label for every point."""

    @abstractmethod
    def rounded_weights(self) -> Floats:
        """All its weights in one row, for a curve."""

    def parameters(self) -> Sequence[Part]:
        """All that it has learnt, for the log and the exports. Classes come in the order of their names."""
        raise NotImplementedError


class LinearModel(Model[Weights]):
    """One w and one b, on the given and added features. It decides exactly."""

    def scores(self, samples: Samples) -> Floats:
        floats = as_floats(self.weights)
        return np.asarray(samples.x @ floats[:-1] + floats[-1])

    def mistakes(self, samples: Samples) -> Indices:
        return np.flatnonzero(samples.mistakes(self.weights, self.tie, self.threshold))

    def predict(self, samples: Samples) -> Indices:
        return labels_by_sign(samples.margin_signs(self.weights, Fraction(0)) * samples.y, self.tie)

    def rounded_weights(self) -> Floats:
        return as_floats(self.weights)

    def parameters(self) -> list[Part]:
        return [Part(self.weights._asdict())]


AnyModel = Model[object]
