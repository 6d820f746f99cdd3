"""A network's step with its numbers, for the output unit and one hidden unit."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from perceptron_app.i18n import tr
from perceptron_app.text.decimals import (
    AS_ROUNDED,
    all_to_places,
    borne_out,
    places_beside,
    places_for_change,
    places_for_digits,
    to_places,
)
from perceptron_app.text.markup import (
    maths,
    or_briefly,
    paragraph,
    quiet,
    small,
    solved,
    stage,
    with_one_rounding_mark,
)
from perceptron_app.text.targets import BIAS, Mark, of_entries, of_points, of_weight
from perceptron_engine.base.numerals import rounded, superscript
from perceptron_engine.data.dataset import Floats
from perceptron_engine.rules.network import Backpropagation
from perceptron_engine.runs.network import Network, activated
from perceptron_engine.runs.notation import subscript
from perceptron_engine.runs.rule import Activation
from perceptron_engine.runs.run import Run, Step

from .working import GAP, correcting

MOST_TERMS = 4
"""Of a longer sum, the card follows one term and adds up the others."""
_OUTPUT_UNIT = 0
"""Its number in a `Target`. The hidden units count from 1."""
_number, _factor, _plus = AS_ROUNDED.number, AS_ROUNDED.factor, AS_ROUNDED.plus


class Formulas:
    """The three stages in letters, for the hidden unit whose subscript is `j`."""

    def __init__(self, rule: Backpropagation, j: str = "ⱼ") -> None:
        self._rule, self._j, self._x = rule, j, rule.notation.symbols.x
        self.is_tanh = rule.activation is Activation.TANH
        self.function = "tanh" if self.is_tanh else "σ"
        self._rate = "η" if rule.visits_one_point else "ηΣ"

    def forward(self) -> str:
        f, j = self.function, self._j
        return stage(tr("FORWARD"), _listed(f"h{j} = {f}(u{j}·{self._x} + c{j})", f"o = {f}(w·h + b)"))

    def back(self) -> str:
        j = self._j
        slope = f"(1 − h{j}²)" if self.is_tanh else f"h{j}(1 − h{j})"
        return stage(tr("BACK"), _listed(f"δ = {self._rule.error_formula}", f"δ{j} = δw{j}{slope}"))

    @property
    def _corrections(self) -> tuple[str, str]:
        j = self._j
        return f"u{j} ← u{j} + {self._rate}δ{j}{self._x}", f"w ← w + {self._rate}δh"

    def correct(self) -> str:
        j, rate, (hidden, output) = self._j, self._rate, self._corrections
        hidden, output = _listed(hidden, f"c{j} ← c{j} + {rate}δ{j}"), _listed(output, f"b ← b + {rate}δ")
        return correcting(f"{hidden},<br>{output}")

    def correct_at(self, rate: str) -> str:
        """In one line, without the biases."""
        return correcting(_listed(*self._corrections, rate))


def _listed(*formulas: str) -> str:
    return f",{GAP}".join(map(maths, formulas))


def _line(worked: str, result: str, is_exact: bool, role: str = "weights") -> str:
    html = solved(worked, result if is_exact else f"≈{result}", role)
    return paragraph(with_one_rounding_mark(html), "working")


def _is_exact(shown: Sequence[float], true: Sequence[float]) -> bool:
    return all(rounded(one) == rounded(other) for one, other in zip(shown, true, strict=True))


def _sign_role(value: float) -> str:
    return "positive" if value > 0 else "negative" if value < 0 else "ink"


def _unmarked(text: str, place: int) -> str:
    return text


def _written(values: Sequence[float], mark: Mark = _unmarked) -> str:
    """One number, or several in brackets."""
    if len(values) == 1:
        return mark(_number(values[0]), 0)
    return of_entries(AS_ROUNDED.vector(values), mark)


class _Unit(NamedTuple):
    """The hidden unit or the output unit, as the card follows it."""

    number: int
    before: Floats
    after: Floats
    followed: list[int]
    """The places of the weights that are written out."""
    weights_name: str
    bias_name: str

    @property
    def left_out(self) -> int:
        return len(self.before) - 1 - len(self.followed)

    def note_of_the_rest(self, share: str) -> str:
        if self.number == _OUTPUT_UNIT:
            return tr("The other {count:,} units add {share}.", count=self.left_out, share=share)
        return tr("The other {count:,} inputs add {share}.", count=self.left_out, share=share)

    def marked(self, text: str, place: int) -> str:
        return of_weight(text, self.followed[place], self.number)

    def marked_bias(self, text: str, place: int = 0) -> str:
        return of_weight(text, BIAS, self.number)


class _Worked(NamedTuple):
    html: str
    value: float
    """Its result, as it is printed."""


class NetworkWorking:
    """A visit to one point. Each line takes its numbers as the lines before it print them."""

    def __init__(self, run: Run[Network], step: Step[Network], unit: int) -> None:
        assert isinstance(run.rule, Backpropagation)
        self._run, self._rule, self._step, self._unit = run, run.rule, step, unit
        self._j, self._notation = subscript(unit + 1), run.rule.notation
        self._formulas = Formulas(run.rule, self._j)
        self._points = step.points[: MOST_TERMS + 1]
        self._x = run.samples.x[self._points]
        self._trace = run.rule.trace(step.before, self._x, run.samples.y[self._points])
        self._eta = float(f"{float(step.eta):.6g}")

    @cached_property
    def _hidden(self) -> _Unit:
        """Of many inputs, it follows the largest."""
        step, name, followed = self._step, f"u{self._j}", list(range(self._x.shape[1]))
        if len(followed) > MOST_TERMS:
            followed = [int(np.abs(self._x[0]).argmax())]
            name += f"⁽{superscript(followed[0] + 1)}⁾"
        before, after = step.before.hidden[self._unit], step.after.hidden[self._unit]
        return _Unit(self._unit + 1, before, after, followed, name, f"c{self._j}")

    @cached_property
    def _output(self) -> _Unit:
        step, name, followed = self._step, "w", list(range(len(self._step.before.hidden)))
        if len(followed) > MOST_TERMS:
            name, followed = f"w{self._j}", [self._unit]
        return _Unit(_OUTPUT_UNIT, step.before.output, step.after.output, followed, name, "b")

    def _of_point(self, text: str, place: int = 0) -> str:
        return of_points(text, int(self._points[0]))

    @cached_property
    def _inputs(self) -> list[float]:
        return all_to_places(self._x[0], places_beside(self._hidden.before[:-1]))

    @cached_property
    def _hidden_outputs(self) -> list[float]:
        outputs = all_to_places(self._trace.hidden[0], places_beside(self._output.before[:-1]))
        outputs[self._unit] = self._h.value
        return outputs

    def subject(self) -> str:
        index, target = int(self._points[0]), _number(float(self._trace.target[0]))
        if self._run.samples.dataset.picture_side:
            point = small(self._of_point(tr("picture {number:,}", number=index + 1)))
        else:
            mark = "" if _is_exact(self._inputs[:MOST_TERMS], self._x[0][:MOST_TERMS]) else "≈"
            place = self._of_point(mark + AS_ROUNDED.vector(self._inputs, MOST_TERMS))
            point = maths(f"{self._of_point(self._notation.point(index))} = {place}")
        return f"{point},{GAP}{maths(f't = {target}')}"

    @property
    def _rate(self) -> str:
        return f"η {'=' if rounded(self._eta) == self._step.eta else '≈'} {_number(self._eta)}"

    def forward(self) -> str:
        return self._formulas.forward() + self._h.html + self._o.html

    @cached_property
    def _h(self) -> _Worked:
        true = self._x[0], float(self._trace.hidden[0, self._unit])
        return self._activated(f"h{self._j}", self._hidden, self._inputs, *true, self._of_point)

    @cached_property
    def _o(self) -> _Worked:
        true = self._trace.hidden[0], float(self._trace.output[0])
        return self._activated("o", self._output, self._hidden_outputs, *true, _unmarked)

    def _activated(
        self,
        name: str,
        unit: _Unit,
        inputs: list[float],
        true_inputs: Floats,
        output: float,
        mark: Mark,
    ) -> _Worked:
        weights = all_to_places(unit.before[unit.followed], places_beside(true_inputs[unit.followed]))
        factors, bias = [inputs[place] for place in unit.followed], to_places(unit.before[-1])
        terms = "".join(
            f"{unit.marked((_plus if place else _number)(weight), place)}×{mark(_factor(factor), place)}"
            for place, (weight, factor) in enumerate(zip(weights, factors, strict=True))
        )
        score, rest = float(np.dot(weights, factors)) + bias, ""
        if unit.left_out:
            share = to_places(np.delete(unit.before[:-1] * true_inputs, unit.followed).sum())
            terms, score = terms + _plus(share), score + share
            rest = quiet(unit.note_of_the_rest(maths(_number(share))))
        # Near its ends, the slope that comes next depends on the digits after the nines.
        to_the_end = 1 - abs(output) if self._formulas.is_tanh else min(output, 1 - output)
        places = places_for_digits(to_the_end, 2) if to_the_end > 1e-8 else 4
        (shown,) = borne_out([output], [float(activated(self._rule.activation, np.float64(score)))], places)
        worked = f"{name} = {self._formulas.function}({terms}{unit.marked_bias(_plus(bias))})"
        is_exact = score == 0 and shown == output
        return _Worked(_line(worked, _number(shown), is_exact, "ink") + rest, shown)

    def back(self) -> str:
        return self._formulas.back() + self._delta.html + self._hidden_delta.html

    def _slope(self, output: float) -> str:
        if self._formulas.is_tanh:
            return f"(1 − {_factor(output)}²)"
        return f"{_factor(output)}×(1 − {_factor(output)})"

    @cached_property
    def _delta(self) -> _Worked:
        o, t, true = self._o.value, float(self._trace.target[0]), float(self._trace.delta[0])
        places = max(places_for_digits(true, 3), 5 if abs(true) < 1 else 0)
        worked = f"δ = ({_number(t)}{_plus(-o) if o else ' − 0'})×{self._slope(o)}"
        return self._error(worked, true, (t - o) * self._rule.slope(o), places)

    @cached_property
    def _hidden_delta(self) -> _Worked:
        delta, h, true = self._delta.value, self._h.value, float(self._trace.hidden_deltas[0, self._unit])
        weight = to_places(self._output.before[self._unit])
        outgoing = of_weight(_factor(weight), self._unit, _OUTPUT_UNIT)
        worked = f"δ{self._j} = {_number(delta)}×{outgoing}×{self._slope(h)}"
        return self._error(worked, true, delta * weight * self._rule.slope(h), places_for_digits(true, 3))

    def _error(self, worked: str, true: float, by_hand: float, places: int) -> _Worked:
        (shown,) = borne_out([true], [by_hand], places)
        is_exact = _is_exact([shown, shown], [true, by_hand])
        return _Worked(_line(worked, _number(shown), is_exact, _sign_role(shown)), shown)

    def correction(self) -> str:
        html = self._formulas.correct_at(self._rate)
        html += self._corrected(self._hidden, self._hidden_delta.value, self._inputs, self._of_point)
        return html + self._corrected(self._output, self._delta.value, self._hidden_outputs, _unmarked)

    def _corrected(self, unit: _Unit, delta: float, inputs: list[float], mark: Mark) -> str:
        gain = f" {'−' if delta < 0 else '+'} {_factor(self._eta)}×{_factor(abs(delta))}"
        factors = [inputs[place] for place in unit.followed]
        added = mark(_factor(factors[0]), 0) if len(factors) == 1 else _written(factors, mark)
        changes, places = [self._eta * delta * factor for factor in factors], places_beside(factors)
        html = _moved(unit, f"{gain}×{added}", changes, places)
        if unit is self._output and len(factors) > 2:  # The line of o has the entries of h.
            html = or_briefly(html, _moved(unit, f"{gain}×h", changes, places), 1)
        return html + _moved_bias(unit, gain, self._eta * delta)


def _moved(unit: _Unit, added: str, changes: Sequence[float], least_places: int = 0) -> str:
    ends = unit.before[unit.followed], unit.after[unit.followed]
    return _new_values(unit.weights_name, *ends, added, changes, unit.marked, least_places)


def _moved_bias(unit: _Unit, added: str, change: float) -> str:
    return _new_values(unit.bias_name, unit.before[-1:], unit.after[-1:], added, [change], unit.marked_bias)


def _new_values(
    name: str,
    before: Floats,
    after: Floats,
    added: str,
    changes: Sequence[float],
    mark: Mark,
    least_places: int = 0,
) -> str:
    """`added` is the correction as it is written, and `changes` what that comes to."""
    places = max(least_places, places_for_change(max(map(abs, changes))))
    old = all_to_places(before, places)
    by_hand = np.add(old, changes).tolist()
    new = borne_out(after.tolist(), by_hand, places)
    is_exact = _is_exact(new * 2, after.tolist() + by_hand)
    return _line(f"{name} = {_written(old, mark)}{added}", _written(new, mark), is_exact)


class NetworkBatchWorking(NetworkWorking):
    """A step on all the points. It lists the first few points' values, and corrects by the sums."""

    def _of_each(self, values: Floats, digits: int = 0) -> str:
        shown = [to_places(value, places_for_digits(value, digits) if digits else 4) for value in values]
        text = AS_ROUNDED.vector(shown, MOST_TERMS)
        text = of_entries(text, lambda entry, place: of_points(entry, int(self._points[place])))
        return text if _is_exact(shown, values.tolist()) else f"≈{text}"

    def _list(self, name: str, values: Floats, digits: int = 0) -> str:
        return _line(name, self._of_each(values, digits), True, "ink")

    def subject(self) -> str:
        targets = maths(f"t = {self._of_each(self._trace.target)}")
        return f"{small(tr('all the points at once'))},{GAP}{targets}"

    def forward(self) -> str:
        hidden = self._list(f"h{self._j}", self._trace.hidden[:, self._unit])
        return self._formulas.forward() + hidden + self._list("o", self._trace.output)

    def back(self) -> str:
        hidden = self._list(f"δ{self._j}", self._trace.hidden_deltas[:, self._unit], 3)
        return self._formulas.back() + self._list("δ", self._trace.delta, 3) + hidden

    def correction(self) -> str:
        return self._formulas.correct_at(self._rate) + self._summed(self._hidden) + self._summed(self._output)

    def _summed(self, unit: _Unit) -> str:
        totals = ((unit.after - unit.before) / float(self._step.eta))[[*unit.followed, -1]]
        *sums, bias_sum = (to_places(total, places_for_digits(total, 3)) for total in totals)
        rate, added = f" + {_factor(self._eta)}×", _factor(sums[0]) if len(sums) == 1 else _written(sums)
        return _moved(unit, rate + added, [self._eta * total for total in sums]) + _moved_bias(
            unit, rate + _factor(bias_sum), self._eta * bias_sum
        )
