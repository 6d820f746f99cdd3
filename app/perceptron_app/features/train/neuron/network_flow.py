"""The numbers that pass through a hidden layer, whether its units are fixed or learn."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from perceptron_app.features.train.words.card import tells_only_the_result
from perceptron_app.i18n import tr
from perceptron_app.learners.printed_pass import BIAS_PLACE, PrintedPass, row_of
from perceptron_app.text.decimals import AS_ROUNDED, alone
from perceptron_app.text.markup import maths
from perceptron_engine.base import linear
from perceptron_engine.base.linear import Vector
from perceptron_engine.base.numerals import exact, superscript
from perceptron_engine.data.samples import as_floats
from perceptron_engine.frame import Frame, network_of
from perceptron_engine.runs.network import Network
from perceptron_engine.runs.notation import subscript

from .flow import Flow, Passage, Slot, passage_of
from .lettering import brief, error_text, signed_role

MOST_INPUTS = 4
"""That are all in view."""


class Reading(NamedTuple):
    """A line under the output. Either of its texts may be empty."""

    word: str
    formula: str
    role: str


class NetworkFlow(ABC):
    """Its texts are plain, and empty where no point is passing or the audience is being asked."""

    truth: Flow | None = None
    """The output unit's own flow, if it has a truth table."""
    has_exact_units: bool
    can_be_set = True

    def __init__(self, frame: Frame[Any], passage: Passage, chosen: int, axes: Sequence[int]) -> None:
        """`axes` are the features on the canvas."""
        network = network_of(frame)
        assert network is not None
        self.frame, self.settings, self.notation = frame, frame.settings, frame.run.rule.notation
        self.point, earlier = passage
        self.after: Network = network
        self.before = network if earlier == frame.updates else self._earlier_network()
        self.unit_count, self.input_count = len(network.hidden), frame.samples.dataset.features
        self.chosen = chosen if chosen < self.unit_count else 0
        self.input_order = list(range(self.input_count))
        """Where some are out of view, those on the canvas come first."""
        if self.input_count > MOST_INPUTS:
            self.input_order.sort(key=lambda feature: feature not in axes)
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

    def unit_reading(self, unit: int) -> str:
        """Its name, with its output."""
        return " = ".join(filter(None, (self.unit_name(unit), self.unit_output(unit))))

    @abstractmethod
    def unit_remark(self, unit: int) -> Reading:
        """Under its outgoing wire: why it fires or not, or its error on the way back."""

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
    has_exact_units = True

    def __init__(
        self, frame: Frame, selected: int | None = None, chosen: int = 0, axes: Sequence[int] = ()
    ) -> None:
        self.truth = Flow(frame, selected)
        super().__init__(frame, passage_of(frame, selected), chosen, axes)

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

    def unit_remark(self, unit: int) -> Reading:
        if not self.given:
            return Reading("", "", "quiet")
        score = linear.score(self.after.units[unit], self.given)
        return Reading("", f"{brief(score)} {'>' if score > 0 else '≤'} 0", "quiet")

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
    """Floats, as the card prints them."""

    has_exact_units = False

    def __init__(self, frame: Frame[Any], selected: int | None, chosen: int, axes: Sequence[int]) -> None:
        passage = passage_of(frame, selected)
        if tells_only_the_result(frame):
            passage = passage._replace(updates=frame.updates)
        super().__init__(frame, passage, chosen, axes)
        self._is_corrected = passage.updates < frame.updates
        self._pass = (
            None if self.point is None else PrintedPass(frame.run, self.before, self.point, self.chosen)
        )

    def _earlier_network(self) -> Network:
        assert self.frame.step is not None
        network: Network = self.frame.step.before
        return network

    def change(self, slot: Slot) -> tuple[Fraction, Fraction]:
        place, step = BIAS_PLACE if slot.feature is None else slot.feature, self.frame.step
        if self._pass is None:
            old, new = (alone(row_of(each, slot.unit)[place]) for each in (self.before, self.after))
        else:
            old = self._pass.weight(slot.unit, place)
            new = self._pass.corrected(step, slot.unit, place) if step and self._is_corrected else old
        return exact(old), exact(new)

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
        return AS_ROUNDED.number(self._pass.hidden[unit]) if self._pass else ""

    def unit_reading(self, unit: int) -> str:
        is_exact = self._pass and self._pass.hidden[unit] == self._pass.trace.hidden[0, unit]
        return super().unit_reading(unit).replace("=", "=" if is_exact else "≈")

    def unit_remark(self, unit: int) -> Reading:
        if self._pass is None or not self.frame.is_back:
            return Reading("", "", "weights")
        error = AS_ROUNDED.number(self._pass.hidden_delta(unit))
        return Reading("", f"δ{subscript(unit + 1)} ≈ {error}", "weights")

    def share_of_the_others(self) -> Fraction | None:
        return exact(self._pass.rest(None)) if self._pass else None

    def outcome(self) -> list[Reading]:
        if (printed := self._pass) is None:
            return []
        o = f"o {'≈' if printed.trace.score[0] else '='} {AS_ROUNDED.number(printed.output)}"
        wanted = f"t = {AS_ROUNDED.number(printed.target)}", "positive" if printed.target > 0 else "negative"
        lines = [Reading("", o, "ink"), Reading(tr("wanted"), *wanted)]
        if self.frame.is_back:
            lines.append(Reading("", f"δ ≈ {AS_ROUNDED.number(printed.delta)}", "weights"))
        return lines

    @property
    def note(self) -> str:
        if self.point is None or self.frame.step is None:
            return ""
        point = maths(self.notation.point(self.point))
        if self._is_corrected:
            return tr("The outputs are for {point}, before the correction.", point=point)
        if self.frame.at_end:
            return tr("{point} passes through the final network.", point=point)
        return (
            "" if self.settings.visits_one_point else tr("The weights move by the errors of all the points.")
        )
