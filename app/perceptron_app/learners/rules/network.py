"""Backpropagation in words."""

from perceptron_app.learners.presenter import Presenter
from perceptron_app.text.equation import weights_text
from perceptron_engine.data.boundary import Boundary
from perceptron_engine.data.plane import Plane
from perceptron_engine.data.samples import Samples
from perceptron_engine.rules.network import Backpropagation
from perceptron_engine.runs.network import Network


class NetworkPresenter(Presenter[Network], rule=Backpropagation):
    def weights_text(self, weights: Network, samples: Samples) -> str:
        return weights_text(weights.output_unit, self.notation)

    def answer(self, weights: Network, samples: Samples) -> str:
        return self.weights_text(weights, samples)

    def boundary(self, weights: Network, samples: Samples, plane: Plane) -> Boundary:
        return weights.boundary(plane)
