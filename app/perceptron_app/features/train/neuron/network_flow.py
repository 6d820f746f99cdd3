"""The numbers that pass through a hidden layer, whether its units are fixed or learn."""

from abc import ABC, abstractmethod
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from perceptron_app.i18n import tr
from perceptron_app.text.decimals import AS_ROUNDED, alone, places_for_digits, to_places
from perceptron_engine.base import linear
from perceptron_engine.base.linear import Vector
from perceptron_engine.base.numerals import exact, superscript
from perceptron_engine.data.samples import as_floats
from perceptron_engine.frame import Frame, network_of
from perceptron_engine.runs.network import Network, NetworkRule, Trace
from perceptron_engine.runs.notation import subscript

from .flow import Flow, Slot, passage_of
from .lettering import brief, error_text, signed_role


class Reading(NamedTuple):
    """A line under the output. Either of its texts may be empty."""

    word: str
    formula: str
    role: str


class NetworkFlow(ABC):
    """Its texts are plain, and empty where no point is passing or the audience is being asked."""

    truth: Flow | None = None
    """The output unit's own flow, if it has a truth table."""

    def __init__(self, frame: Frame[Any], selected: int | None, chosen: int) -> None:
        network = network_of(frame)
        assert network is not None
        self.frame, self.settings, self.notation = frame, frame.settings, frame.run.rule.notation
        self.point, earlier = passage_of(frame, selected)
        self.after: Network = network
        self.before = network if earlier == frame.updates else self._earlier_network()
        self.unit_count, self.input_count = len(network.hidden), frame.samples.dataset.features
        self.chosen = chosen if chosen < self.unit_count else 0
        self.given: Vector = () if self.point is None else frame.samples.dataset.row(self.point)

    @abstractmethod
    def _earlier_network(self) -> Network:
        """From before the frame's update."""

    @abstractmethod
    def change(self, slot: Slot) -> tuple[Fraction, Fraction]:
        """A weight before the step and after it."""

    @abstractmethod
    def written(self, value: Fraction) -> str: ...

    @abstractmethod
    def weight_name(self, slot: Slot) -> str: ...

    @abstractmethod
    def unit_name(self, unit: int) -> str: ...

    @abstractmethod
    def unit_output(self, unit: int) -> str: ...

    def unit_test(self, unit: int) -> str:
        """Why a unit fires or not."""
        return ""

    def delta(self, unit: int | None) -> str:
        """On the way back. None is the output unit."""
        return ""

    @abstractmethod
    def share_of_the_others(self) -> Fraction | None:
        """What the units other than the chosen one add to the output's score."""

    @abstractmethod
    def outcome(self) -> list[Reading]:
        """What the output unit makes of the point."""

    @property
    @abstractmethod
    def note(self) -> str:
        """Markup for what the picture alone would leave puzzling."""


class FixedLayerFlow(NetworkFlow):
    """Exact numbers. Only the output unit learns."""

    truth: Flow

    def __init__(self, frame: Frame, selected: int | None = None, chosen: int = 0) -> None:
        self.truth = Flow(frame, selected)
        super().__init__(frame, selected, chosen)

    def _earlier_network(self) -> Network:
        after = self.after
        return Network(after.hidden, as_floats(self.truth.before), after.activation)

    def change(self, slot: Slot) -> tuple[Fraction, Fraction]:
        if slot.unit is None:
            return self.truth.change(slot)
        fixed = slot.value_in(self.after.units[slot.unit])
        return fixed, fixed

    def written(self, value: Fraction) -> str:
        return brief(value)

    def weight_name(self, slot: Slot) -> str:
        if slot.unit is None:
            return self.truth.weight_name(slot)
        if slot.feature is None:
            return "c"
        return f"{self.notation.coordinate(slot.feature)} → {self.unit_name(slot.unit)}"

    def unit_name(self, unit: int) -> str:
        return self.truth.input_name(unit)

    def unit_output(self, unit: int) -> str:
        return brief(self.truth.seen[unit]) if self.given else ""

    def unit_test(self, unit: int) -> str:
        if not self.given:
            return ""
        score = linear.score(self.after.units[unit], self.given)
        return f"{brief(score)} {'>' if score > 0 else '≤'} 0"

    def share_of_the_others(self) -> Fraction | None:
        return self.truth.share_outside(range(self.chosen, self.chosen + 1))

    def outcome(self) -> list[Reading]:
        flow, response = self.truth, self.truth.response
        if flow.wanted is None:
            return []
        score = output = ("?", "weights")
        if response:
            score = brief(response.score), signed_role(response.score)
            output = flow.output_name(response.output), signed_role(response.output)
        wanted = flow.output_name(flow.wanted), signed_role(flow.wanted)
        lines = [Reading(tr("score"), *score), Reading(tr("output"), *output), Reading(tr("wanted"), *wanted)]
        if flow.error is not None:
            lines.append(Reading("", error_text(flow.error, self.settings.rule.activation), "weights"))
        elif response and response.is_mistake:
            lines.append(Reading(tr("mistake"), "", "negative"))
        return lines

    @property
    def note(self) -> str:
        return self.truth.note


class LearningFlow(NetworkFlow):
    """Floats, to the places that the card starts from."""

    def _earlier_network(self) -> Network:
        assert self.frame.step is not None
        network: Network = self.frame.step.before
        return network

    @cached_property
    def _trace(self) -> Trace | None:
        rule, samples = self.frame.run.rule, self.frame.samples
        assert isinstance(rule, NetworkRule)
        if self.point is None:
            return None
        row = slice(self.point, self.point + 1)
        return rule.trace(self.before, samples.x[row], samples.y[row])

    def change(self, slot: Slot) -> tuple[Fraction, Fraction]:
        def weight(network: Network) -> Fraction:
            row = network.output if slot.unit is None else network.hidden[slot.unit]
            return exact(alone(row[-1 if slot.feature is None else slot.feature]))

        return weight(self.before), weight(self.after)

    def written(self, value: Fraction) -> str:
        return AS_ROUNDED.number(value)

    def weight_name(self, slot: Slot) -> str:
        if slot.unit is None:
            return "b" if slot.feature is None else f"w{subscript(slot.feature + 1)}"
        j = subscript(slot.unit + 1)
        return f"c{j}" if slot.feature is None else f"u{j}⁽{superscript(slot.feature + 1)}⁾"

    def unit_name(self, unit: int) -> str:
        return f"h{subscript(unit + 1)}"

    def unit_output(self, unit: int) -> str:
        return AS_ROUNDED.number(to_places(self._trace.hidden[0, unit])) if self._trace else ""

    def delta(self, unit: int | None) -> str:
        if self._trace is None or not self.frame.is_back:
            return ""
        if unit is None:
            return f"δ ≈ {AS_ROUNDED.number(to_places(self._trace.delta[0], 5))}"
        value = self._trace.hidden_deltas[0, unit]
        return f"δ{subscript(unit + 1)} ≈ {AS_ROUNDED.number(to_places(value, places_for_digits(value, 2)))}"

    def share_of_the_others(self) -> Fraction | None:
        if self._trace is None:
            return None
        shares = self.before.output[:-1] * self._trace.hidden[0]
        return exact(to_places(shares.sum() - shares[self.chosen]))

    def outcome(self) -> list[Reading]:
        if self._trace is None:
            return []
        score, output, target = self._trace.score[0], self._trace.output[0], float(self._trace.target[0])
        o = f"o {'≈' if score else '='} {AS_ROUNDED.number(to_places(output))}"
        wanted = f"t = {AS_ROUNDED.number(target)}", "positive" if target > 0 else "negative"
        return [Reading("", o, "ink"), Reading(tr("wanted"), *wanted)]

    @property
    def note(self) -> str:
        return (
            "" if self.settings.visits_one_point else tr("The weights move by the errors of all the points.")
        )
