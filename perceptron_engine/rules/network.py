"""Backpropagation: every visit moves all the weights down the gradient of ½(t − o)²."""

from dataclasses import replace
from fractions import Fraction
from typing import Annotated, Any, ClassVar, Self

import numpy as np

from perceptron_engine.base.linear import Vector, Weights
from perceptron_engine.base.reasons import Reason, Refusal, translatable
from perceptron_engine.base.record import Parameter, Section, declared
from perceptron_engine.data.dataset import Dataset, Floats, Indices
from perceptron_engine.data.features import Lift, units_in
from perceptron_engine.data.samples import Samples
from perceptron_engine.fast.network_loop import NetworkLoop
from perceptron_engine.runs.network import (
    Network,
    NetworkRule,
    Trace,
    activated,
    drawn_output_weights,
    drawn_units,
)
from perceptron_engine.runs.rule import Activation, Worked
from perceptron_engine.runs.settings import RATE, SEED, START_W, Settings

from .gradient import GradientLearner

MAX_UNITS = 64
_USUAL_RATES = {Activation.TANH: Fraction(1, 20), Activation.LOGISTIC: Fraction(1, 2)}


class Backpropagation(NetworkRule):
    name = "network"
    accelerator = NetworkLoop
    loss_formula = "½ Σ (t − o)²"
    gain_formula, sum_formula = "ηδ", "η Σ δ"
    settings: "NetworkLearner"

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self.activation = self.settings.activation

    def target(self, y: Any) -> Any:
        return y if self.activation is Activation.TANH else (y + 1) / 2

    def slope(self, output: Any) -> Any:
        """Of the activation, where it puts out this."""
        return 1 - output**2 if self.activation is Activation.TANH else output * (1 - output)

    def error(self, score: Any, y: Any) -> Any:
        output = activated(self.activation, np.asarray(score, np.float64))
        return (self.target(y) - output) * self.slope(output)

    def trace(self, network: Network, x: Floats, y: Indices) -> Trace:
        hidden = network.hidden_outputs(x)
        score = network.score_of(hidden)
        delta = self.error(score, y)
        hidden_deltas = np.outer(delta, network.output[:-1]) * self.slope(hidden)
        return Trace(hidden, score, activated(self.activation, score), self.target(y), delta, hidden_deltas)

    def corrected(self, network: Network, x: Floats, y: Indices, eta: float) -> Network:
        trace, ones = self.trace(network, x, y), np.ones((len(x), 1))
        hidden = network.hidden + eta * trace.hidden_deltas.T @ np.hstack([x, ones])
        output = network.output + eta * trace.delta @ np.hstack([trace.hidden, ones])
        return Network(hidden, output, self.activation)

    def losses(self, margins: Floats) -> Floats:
        """Both activations treat the two classes alike, so each point counts as a positive one."""
        return np.asarray((1 - activated(self.activation, margins)) ** 2 / 2)

    def start(self, samples: Samples) -> Network:
        return self.settings.start_network(samples.dataset)

    @property
    def error_formula(self) -> str:
        return "(t − o)(1 − o²)" if self.activation is Activation.TANH else "(t − o) o (1 − o)"

    def tested_formula(self, worked: Worked) -> str:
        return "δ"


class NetworkReason(Reason):
    NO_LIFT = "A network learns its own hidden units, in the place of added features."
    NO_AVERAGE = "The mean of a network’s weights need not behave like any of them, so it keeps no average."
    NO_FIXED_BIAS = "Every unit of a network learns its bias. Type a threshold θ as the start b = −θ."
    NEEDS_BIAS = "Every unit of a network has a bias."
    NO_BOUND = "The proof is about one line. A network has no such guarantee, and can get stuck."
    UNITS = "A network takes 1 to 64 hidden units, each with {count} numbers: its weights, then its bias."
    OUTPUT_LENGTH = "The start w needs one number for each hidden unit: {units}, not {given}."


_ACTIVATION = Parameter(
    translatable("Activation"),
    Section.FORM,
    help="of every unit of a network (default: tanh)",
    choices={Activation.TANH: "tanh", Activation.LOGISTIC: translatable("logistic")},
)
_UNITS = Parameter(
    translatable("Hidden units"),
    Section.FORM,
    help="how many hidden units a network has (default: 4)",
    limits=(1, MAX_UNITS),
    applies=lambda settings: not settings.hidden,
)
_SEED = replace(SEED, applies=lambda settings: settings.order.is_random or settings.draws_its_start)


class NetworkLearner(GradientLearner, frozen=True, kw_only=True, tag="network"):
    """`hidden` and `w0` start the hidden units and the output unit. If empty, the seed draws them."""

    title: ClassVar[str] = translatable("Network")
    has_w: ClassVar[bool] = False
    learns_hidden_units: ClassVar[bool] = True
    chosen_by: ClassVar[str] = "units"

    eta: Annotated[Fraction, RATE] = _USUAL_RATES[Activation.TANH]
    activation: Annotated[Activation, _ACTIVATION] = Activation.TANH
    units: Annotated[int, _UNITS] = 4
    w0: Annotated[Vector, replace(START_W, placeholder=translatable("drawn by the seed"))] = ()
    seed: Annotated[int, _SEED] = 1

    def check(self) -> None:
        if self.lift is not Lift.NONE:
            raise Refusal(NetworkReason.NO_LIFT, "lift")
        if self.average:
            raise Refusal(NetworkReason.NO_AVERAGE, "average")
        if self.fixed_bias is not None:
            raise Refusal(NetworkReason.NO_FIXED_BIAS, "fixed_bias")
        if not self.bias:
            raise Refusal(NetworkReason.NEEDS_BIAS, "bias")
        super().check()

    def but(self, **changes: Any) -> Self:
        """The usual rate follows the activation, and another number of units starts afresh."""
        fields = declared(NetworkLearner)
        if "activation" in changes and self.eta == _USUAL_RATES[self.activation]:
            changes.setdefault("eta", _USUAL_RATES[fields["activation"].checked(changes["activation"])])
        if fields["units"].checked(changes.get("units", self.units)) != self.units:
            changes = {"hidden": (), "w0": ()} | changes
        return super().but(**changes)

    @property
    def rule(self) -> NetworkRule:
        return Backpropagation(self)

    @property
    def draws_its_start(self) -> bool:
        return not (self.hidden and self.w0)

    def with_drawn_start(self, features: int) -> Self:
        return self.but(units=self.unit_count(features), hidden=(), w0=(), b0=0)

    def unit_count(self, features: int) -> int:
        count, rest = divmod(len(self.hidden), features + 1)
        if not self.hidden:
            return self.units
        if rest or count > MAX_UNITS:
            raise Refusal(NetworkReason.UNITS, "hidden", count=features + 1)
        return count

    def hidden_units(self, dataset: Dataset) -> list[Weights]:
        count = self.unit_count(dataset.features)
        if self.hidden:
            return units_in(self.hidden, dataset.features)
        return drawn_units(dataset, count, self.seed, self.activation)

    def start_network(self, dataset: Dataset) -> Network:
        self.check_start(dataset)
        units = self.hidden_units(dataset)
        w = self.w0 or drawn_output_weights(len(units), self.seed)
        return Network.of(units, Weights(w, self.b0), self.activation)

    def check_start(self, dataset: Dataset) -> None:
        count = self.unit_count(dataset.features)
        if len(self.w0) not in (0, count):
            raise Refusal(NetworkReason.OUTPUT_LENGTH, "w0", units=count, given=len(self.w0))

    def epoch_limit(self, points: int, features: int) -> int:
        work = points * self.unit_count(features) * (features + 16)
        return self.passes or self.max_epochs or max(10, min(5000, 10**9 // work))

    def suited_to(self, dataset: Dataset) -> Self:
        return self

    def why_no_bound(self) -> Reason:
        return NetworkReason.NO_BOUND
