"""A point's way through a network, in the numbers that the card and the diagram both print."""

from functools import cached_property

import numpy as np

from perceptron_app.text.decimals import (
    USUAL_PLACES,
    all_to_places,
    as_factor,
    borne_out,
    places_beside,
    places_for_change,
    places_for_digits,
    to_places,
)
from perceptron_engine.data.dataset import Floats
from perceptron_engine.rules.network import Backpropagation
from perceptron_engine.runs.network import Network, activated
from perceptron_engine.runs.rule import Activation
from perceptron_engine.runs.run import Run, Step

MOST_TERMS = 4
"""Of a longer sum, the card follows one term and adds up the others."""
BIAS_PLACE = -1
_LEAST_PLACES = 2


def row_of(network: Network, unit: int | None) -> Floats:
    """A unit's weights, and then its bias. None is the output unit."""
    return network.output if unit is None else network.hidden[unit]


def printed_rate(step: Step[Network]) -> float:
    return float(f"{float(step.eta):.6g}")


class PrintedPass:
    """Each result is the true one, to as many places as follow from the numbers printed before it.

    A `unit` is the `chosen` hidden unit, or None for the output unit.
    """

    def __init__(self, run: Run[Network], network: Network, point: int, chosen: int) -> None:
        assert isinstance(run.rule, Backpropagation)
        self._rule, self._network, self._chosen = run.rule, network, chosen
        row = slice(point, point + 1)
        self.x: Floats = run.samples.x[row][0]
        self.trace = run.rule.trace(network, run.samples.x[row], run.samples.y[row])
        self.target = float(self.trace.target[0])

    def _true_inputs(self, unit: int | None) -> Floats:
        return self.trace.hidden[0] if unit is None else self.x

    def inputs(self, unit: int | None) -> list[float]:
        return self.hidden if unit is None else self._coordinates

    @cached_property
    def _coordinates(self) -> list[float]:
        return all_to_places(self.x, places_beside(self._network.hidden[self._chosen, :-1]))

    def _input(self, unit: int | None, place: int) -> float:
        return 1 if place == BIAS_PLACE else float(self._true_inputs(unit)[place])

    def weight(self, unit: int | None, place: int) -> float:
        return as_factor(row_of(self._network, unit)[place], self._input(unit, place))

    def followed(self, unit: int | None) -> list[int]:
        """The places of the terms that are written out. Of many inputs, that is the largest."""
        count = len(self._true_inputs(unit))
        if count <= MOST_TERMS:
            return list(range(count))
        return [self._chosen if unit is None else int(np.abs(self.x).argmax())]

    def rest(self, unit: int | None) -> float:
        """What the terms that are not followed add."""
        terms = row_of(self._network, unit)[:-1] * self._true_inputs(unit)
        return to_places(np.delete(terms, self.followed(unit)).sum())

    def score(self, unit: int | None) -> float:
        inputs = self.inputs(unit)
        terms = sum(self.weight(unit, place) * inputs[place] for place in self.followed(unit))
        return terms + self.rest(unit) + self.weight(unit, BIAS_PLACE)

    def _activated(self, unit: int | None, true: float) -> float:
        # Near its ends, the slope that comes next depends on the digits after the nines.
        activation = self._rule.activation
        to_the_end = 1 - abs(true) if activation is Activation.TANH else min(true, 1 - true)
        places = places_for_digits(to_the_end, 2) if to_the_end > 1e-6 else USUAL_PLACES
        by_hand = float(activated(activation, np.float64(self.score(unit))))
        return borne_out(true, by_hand, places, _LEAST_PLACES)

    @cached_property
    def hidden(self) -> list[float]:
        true, chosen = self.trace.hidden[0], self._chosen
        outputs = all_to_places(true, places_beside(self._network.output[:-1]))
        outputs[chosen] = self._activated(chosen, float(true[chosen]))
        return outputs

    @cached_property
    def output(self) -> float:
        return self._activated(None, float(self.trace.output[0]))

    @cached_property
    def delta(self) -> float:
        true = float(self.trace.delta[0])
        by_hand = (self.target - self.output) * self._rule.slope(self.output)
        places = max(places_for_digits(true, 3), 5 if abs(true) < 1 else 0)
        return borne_out(true, by_hand, places, _LEAST_PLACES)

    def hidden_delta(self, unit: int) -> float:
        true = float(self.trace.hidden_deltas[0, unit])
        by_hand = self.delta * self.weight(None, unit) * self._rule.slope(self.hidden[unit])
        return borne_out(true, by_hand, places_for_digits(true, 3), _LEAST_PLACES)

    def gradient(self, step: Step[Network], unit: int | None, place: int) -> float:
        """What η multiplies in a weight's correction: this point's share, or a batch's sum."""
        if not self._rule.visits_one_point:
            total = (row_of(step.after, unit)[place] - row_of(step.before, unit)[place]) / float(step.eta)
            return to_places(total, places_for_digits(total, 3))
        delta = self.delta if unit is None else self.hidden_delta(unit)
        return delta if place == BIAS_PLACE else delta * self.inputs(unit)[place]

    def corrected(self, step: Step[Network], unit: int | None, place: int) -> float:
        old = self.weight(unit, place)
        before, true = row_of(step.before, unit)[place], row_of(step.after, unit)[place]
        if true == before:
            return old
        change = printed_rate(step) * self.gradient(step, unit, place)
        places = max(places_beside([self._input(unit, place)]), places_for_digits(true, 3))
        if old == before:  # No digits are hidden, so even a small correction can be shown.
            places = max(places, places_for_change(change))
        return borne_out(true, old + change, places, 0)
