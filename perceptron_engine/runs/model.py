"""What a run has learnt at one moment."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from perceptron_engine.data.dataset import Floats, Indices
from perceptron_engine.data.samples import Samples, as_floats
from perceptron_engine.rules import Tie, Weights


@dataclass(frozen=True)
class Model:
    """Weights on the given and added features, and the book's way of judging a score."""

    weights: Weights
    tie: Tie = Tie.MISTAKE
    threshold: Fraction = Fraction(0)

    def scores(self, samples: Samples) -> Floats:
        """w·x + b for every point, rounded."""
        floats = as_floats(self.weights)
        return np.asarray(samples.x @ floats[:-1] + floats[-1])

    def mistakes(self, samples: Samples) -> Indices:
        """The points that it gets wrong, decided exactly."""
        return np.flatnonzero(samples.mistakes(self.weights, self.tie, self.threshold))

    def predict(self, samples: Samples) -> Indices:
        """+1 or −1 for every point, decided exactly. Where a book gives 0 no class, it is sign(0) = +1."""
        signs = samples.margin_signs(self.weights, Fraction(0)) * samples.y
        return np.where(signs == 0, -1 if self.tie is Tie.NEGATIVE else 1, signs)
