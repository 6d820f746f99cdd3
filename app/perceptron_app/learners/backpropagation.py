"""A network's step with its numbers, for the output unit and one hidden unit."""

from collections.abc import Sequence
from functools import cached_property

from perceptron_app.i18n import tr
from perceptron_app.text.decimals import AS_ROUNDED
from perceptron_app.text.markup import maths, paragraph, quiet, small, solved, stage, with_one_rounding_mark
from perceptron_app.text.targets import BIAS, Mark, of_entries, of_points, of_weight
from perceptron_engine.base.numerals import rounded, superscript
from perceptron_engine.rules.network import Backpropagation
from perceptron_engine.runs.network import Network
from perceptron_engine.runs.notation import subscript
from perceptron_engine.runs.rule import Activation
from perceptron_engine.runs.run import Run, Step

from .printed_pass import BIAS_PLACE, MOST_TERMS, PrintedPass, printed_rate, row_of
from .working import GAP, correcting

LOGISTIC = "σ(s) = 1/(1 + exp(−s))"
_number, _factor, _plus = AS_ROUNDED.number, AS_ROUNDED.factor, AS_ROUNDED.plus


class Formulas:
    """The three stages in letters."""

    def __init__(self, rule: Backpropagation) -> None:
        self._rule, self.x = rule, rule.notation.symbols.x
        self.is_tanh = rule.activation is Activation.TANH
        self.function = "tanh" if self.is_tanh else "σ"
        self.delta = f"δ = {rule.error_formula}"

    def slope(self, h: str) -> str:
        return f"(1 − {h}²)" if self.is_tanh else f"{h}(1 − {h})"

    def stages(self) -> str:
        f, x, rate = self.function, self.x, "η" if self._rule.visits_one_point else "ηΣ"
        hidden = _listed(f"uⱼ ← uⱼ + {rate}δⱼ{x}", f"cⱼ ← cⱼ + {rate}δⱼ")
        output = _listed(f"w ← w + {rate}δh", f"b ← b + {rate}δ")
        return (
            stage(tr("FORWARD"), _listed(f"hⱼ = {f}(uⱼ·{x} + cⱼ)", f"o = {f}(w·h + b)"))
            + stage(tr("BACK"), _listed(self.delta, f"δⱼ = δwⱼ{self.slope('hⱼ')}"))
            + correcting(f"{hidden},<br>{output}")
        )


def _listed(*formulas: str) -> str:
    return f",{GAP}".join(map(maths, formulas))


def _equation(worked: str, result: str, is_exact: bool, role: str = "weights") -> str:
    return with_one_rounding_mark(solved(worked, result if is_exact else f"≈{result}", role))


def _line(html: str) -> str:
    return paragraph(html, "working")


def _is_exact(shown: Sequence[float], true: Sequence[float]) -> bool:
    return all(rounded(one) == rounded(other) for one, other in zip(shown, true, strict=True))


def _error(worked: str, shown: float, true: float) -> str:
    role = "positive" if shown > 0 else "negative" if shown < 0 else "ink"
    return _line(_equation(worked, _number(shown), _is_exact([shown], [true]), role))


def _of_weight(text: str, unit: int | None, place: int) -> str:
    """In a `Target` the output unit is 0, and the hidden units count from 1."""
    return of_weight(text, BIAS if place == BIAS_PLACE else place, 0 if unit is None else unit + 1)


def _written(values: Sequence[float], mark: Mark = lambda text, place: text) -> str:
    """One number, or several in brackets."""
    if len(values) == 1:
        return mark(_number(values[0]), 0)
    return of_entries(AS_ROUNDED.vector(values), mark)


class NetworkWorking:
    """A visit to one point. A letter stands for a number that an earlier line gives."""

    def __init__(self, run: Run[Network], step: Step[Network], unit: int) -> None:
        assert isinstance(run.rule, Backpropagation)
        self._run, self._step, self._unit, self._j = run, step, unit, subscript(unit + 1)
        self._formulas, self._point = Formulas(run.rule), int(step.points[0])
        self._pass = PrintedPass(run, step.before, self._point, unit)

    def _of_point(self, text: str) -> str:
        return of_points(text, self._point)

    def subject(self) -> str:
        """All that is given."""
        eta = printed_rate(self._step)
        rate = f"η {'=' if rounded(eta) == self._step.eta else '≈'} {_number(eta)}"
        facts = _listed(rate) if self._formulas.is_tanh else _listed(rate, LOGISTIC)
        return f"{self._points()},{GAP}{facts}"

    def _points(self) -> str:
        if self._run.samples.dataset.picture_side:
            point = small(self._of_point(tr("picture {number:,}", number=self._point + 1)))
        else:
            inputs = self._pass.inputs(self._unit)
            mark = "" if _is_exact(inputs[:MOST_TERMS], self._pass.x[:MOST_TERMS].tolist()) else "≈"
            place = self._of_point(mark + AS_ROUNDED.vector(inputs, MOST_TERMS))
            point = maths(f"{self._of_point(self._run.rule.notation.point(self._point))} = {place}")
        return f"{point},{GAP}{maths(f't = {_number(self._pass.target)}')}"

    def forward(self) -> str:
        h, o = self._pass.hidden[self._unit], self._pass.output
        return self._activated(f"h{self._j}", self._unit, h) + self._activated("o", None, o)

    def _activated(self, name: str, unit: int | None, result: float) -> str:
        printed, terms, note = self._pass, "", ""
        inputs, followed = printed.inputs(unit), printed.followed(unit)
        for place in followed:
            weight, factor = (
                (_plus if terms else _number)(printed.weight(unit, place)),
                _factor(inputs[place]),
            )
            terms += f"{_of_weight(weight, unit, place)}×{factor if unit is None else self._of_point(factor)}"
        if count := len(inputs) - len(followed):
            terms, share = terms + _plus(printed.rest(unit)), maths(_number(printed.rest(unit)))
            if unit is None:
                note = quiet(tr("The other {count:,} units add {share}.", count=count, share=share))
            else:
                note = quiet(tr("The other {count:,} inputs add {share}.", count=count, share=share))
        terms += _of_weight(_plus(printed.weight(unit, BIAS_PLACE)), unit, BIAS_PLACE)
        worked = f"{name} = {self._formulas.function}({terms})"
        return _line(_equation(worked, _number(result), printed.score(unit) == 0, "ink")) + note

    def back(self) -> str:
        printed, unit, j = self._pass, self._unit, self._j
        outgoing = _of_weight(_factor(printed.weight(None, unit)), None, unit)
        hidden = f"δ{j} = δ×{outgoing}×{self._formulas.slope(f'h{j}')}"
        return _error(self._formulas.delta, printed.delta, printed.trace.delta[0]) + _error(
            hidden, printed.hidden_delta(unit), printed.trace.hidden_deltas[0, unit]
        )

    def correction(self) -> str:
        """Of the weights into the hidden unit, the one out of it, and both biases."""
        unit, j, followed = self._unit, self._j, self._pass.followed(self._unit)
        entry = f"⁽{superscript(followed[0] + 1)}⁾" if len(followed) < len(self._pass.x) else ""
        return (
            self._moved(f"u{j}{entry}", f"δ{j}{self._formulas.x}{entry}", unit, followed)
            + self._moved(f"c{j}", f"δ{j}", unit, [BIAS_PLACE])
            + self._moved(f"w{j}", f"δh{j}", None, [unit])
            + self._moved("b", "δ", None, [BIAS_PLACE])
        )

    def _moved(self, name: str, gradient: str, unit: int | None, places: list[int]) -> str:
        def mark(text: str, entry: int) -> str:
            return _of_weight(text, unit, places[entry])

        old = [self._pass.weight(unit, place) for place in places]
        new = [self._pass.corrected(self._step, unit, place) for place in places]
        is_exact = _is_exact(new, row_of(self._step.after, unit)[places].tolist())
        worked = f"{name} ← {_written(old, mark)} + η{self._gradient(gradient, unit, places)}"
        return _line(_equation(worked, _written(new, mark), is_exact))

    def _gradient(self, letters: str, unit: int | None, places: list[int]) -> str:
        return letters


class NetworkBatchWorking(NetworkWorking):
    """A step on all the points. It lists the first few points' values, and corrects by the sums."""

    @cached_property
    def _passes(self) -> list[PrintedPass]:
        points = self._step.points[: MOST_TERMS + 1].tolist()
        return [PrintedPass(self._run, self._step.before, point, self._unit) for point in points]

    def _of_each(self, values: list[float]) -> str:
        text = AS_ROUNDED.vector(values, MOST_TERMS)
        return of_entries(text, lambda entry, place: of_points(entry, int(self._step.points[place])))

    def _list(self, worked: str, values: list[float]) -> str:
        return _line(_equation(worked, self._of_each(values), False, "ink"))

    def _points(self) -> str:
        targets = maths(f"t = {self._of_each([each.target for each in self._passes])}")
        return f"{small(tr('all the points at once'))},{GAP}{targets}"

    def forward(self) -> str:
        hidden = self._list(f"h{self._j}", [each.hidden[self._unit] for each in self._passes])
        return hidden + self._list("o", [each.output for each in self._passes])

    def back(self) -> str:
        hidden = self._list(f"δ{self._j}", [each.hidden_delta(self._unit) for each in self._passes])
        return self._list("δ", [each.delta for each in self._passes]) + hidden

    def correction(self) -> str:
        j, x = self._j, self._formulas.x
        return quiet(_listed(f"u{j} ← u{j} + ηΣδ{j}{x}", f"w{j} ← w{j} + ηΣδh{j}")) + super().correction()

    def _gradient(self, letters: str, unit: int | None, places: list[int]) -> str:
        sums = [self._pass.gradient(self._step, unit, place) for place in places]
        return f"×{_factor(sums[0]) if len(sums) == 1 else _written(sums)}"
