"""Backpropagation in words, and a step with its numbers, for the output unit and one hidden unit."""

import re
from collections.abc import Sequence
from functools import cached_property

from perceptron_app.i18n import tr, tr_count
from perceptron_app.learners.presenter import Presenter, Room
from perceptron_app.learners.printed_pass import BIAS_PLACE, MOST_TERMS, PrintedPass, printed_rate, row_of
from perceptron_app.learners.working import GAP, correcting, picture_name
from perceptron_app.text.decimals import AS_ROUNDED, printed_unit
from perceptron_app.text.equation import Sum, classifier, weights_text
from perceptron_app.text.markup import (
    maths,
    paragraph,
    question_to_the_room,
    quiet,
    sized_as,
    small,
    solved,
    stage,
    stages_in_a_margin,
    with_one_rounding_mark,
)
from perceptron_app.text.targets import BIAS, Mark, of_entries, of_points, of_weight
from perceptron_engine.analysis.separability import Verdict
from perceptron_engine.base.numerals import rounded, superscript
from perceptron_engine.base.record import declared
from perceptron_engine.data.boundary import Boundary
from perceptron_engine.data.plane import Plane
from perceptron_engine.data.samples import Samples
from perceptron_engine.document.board import Board
from perceptron_engine.document.view import Layer
from perceptron_engine.frame import Frame
from perceptron_engine.repeats.plan import seed_after
from perceptron_engine.rules.network import Backpropagation
from perceptron_engine.runs.network import Network
from perceptron_engine.runs.notation import subscript
from perceptron_engine.runs.rule import Activation
from perceptron_engine.runs.run import Learner, Run, Step, Stop

_LOGISTIC = "σ(s) = 1/(1 + exp(−s))"
_number, _factor, _plus = AS_ROUNDED.number, AS_ROUNDED.factor, AS_ROUNDED.plus


class _Formulas:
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


class _NetworkWorking:
    """A visit to one point. A letter stands for a number that an earlier line gives."""

    def __init__(self, run: Run[Network], step: Step[Network], unit: int) -> None:
        assert isinstance(run.rule, Backpropagation)
        self._run, self._step, self._unit, self._j = run, step, unit, subscript(unit + 1)
        self._formulas, self._point = _Formulas(run.rule), int(step.points[0])
        self._pass = PrintedPass(run, step.before, self._point, unit)

    def _of_point(self, text: str) -> str:
        return of_points(text, self._point)

    def subject(self) -> str:
        """All that is given."""
        eta = printed_rate(self._step)
        rate = f"η {'=' if rounded(eta) == self._step.eta else '≈'} {_number(eta)}"
        facts = _listed(rate) if self._formulas.is_tanh else _listed(rate, _LOGISTIC)
        return f"{self._points()},{GAP}{facts}"

    def _points(self) -> str:
        if self._run.samples.dataset.picture_side:
            point = small(picture_name(self._point))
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
            weight = (_plus if terms else _number)(printed.weight(unit, place))
            factor = _factor(inputs[place])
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


class _NetworkBatchWorking(_NetworkWorking):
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


def _hidden_units(count: int) -> str:
    return tr_count("{count:,} hidden unit", "{count:,} hidden units", count)


class NetworkPresenter(Presenter[Network], rule=Backpropagation):
    rule: Backpropagation
    room = Room(
        pictures=50, card=54, pictures_on_stage=44, pair_on_stage=52, card_on_stage=96, detail_lines=1
    )
    """Its sums are long, and many."""
    has_few_weights = False
    step_fills_the_card = True
    gets_stuck = True

    def statement(self) -> str:
        formulas = _Formulas(self.rule)
        if formulas.is_tanh:
            meaning = tr("The target {t} is the class, +1 or −1.", t=maths("t"))
        else:
            meaning = tr(
                "{formula}. The target {t} is 1 for the positive class, and 0 for the other.",
                formula=maths(_LOGISTIC),
                t=maths("t"),
            )
        return formulas.stages() + quiet(meaning)

    def stages(self, frame: Frame[Network], unit: int, heading: str) -> str:
        assert frame.step is not None
        kind = _NetworkWorking if self.rule.visits_one_point else _NetworkBatchWorking
        working = kind(frame.run, frame.step, unit if unit < len(frame.weights.hidden) else 0)
        heading += paragraph(working.subject(), "working")
        stages = [
            (tr("FORWARD"), working.forward()),
            (tr("BACK"), working.back()),
            (tr("CORRECT"), working.correction()),
        ]
        whole = heading + stages_in_a_margin(stages)
        if not frame.is_testing:
            return whole
        question = tr("Which way will each weight move?") if frame.is_back else self.question()
        so_far = stages_in_a_margin(stages[: 2 if frame.is_back else 1])
        return sized_as(whole, heading + so_far + question_to_the_room(question))

    def question(self) -> str:
        return tr("What is the error δ?") if self.rule.visits_one_point else tr("What are the errors?")

    def advice(self, run: Run[Network], verdict: Verdict | None, is_stretched: bool) -> str:
        if run.stop is Stop.DIVERGED:
            return tr("The steps were so large that the output went flat, where it no longer learns.")
        return tr_count(
            "It may be stuck: one point is still wrong.",
            "It may be stuck: {count:,} points are still wrong.",
            len(run.model(run.updates).mistakes(run.samples)),
        )

    def weights_text(self, weights: Network, samples: Samples) -> str:
        printed = printed_unit(weights.output)
        text = weights_text(printed, self.notation)
        return text if printed == weights.output_unit else re.sub(r"(?<=\s)=(?=\s)", "≈", text)

    def weights_line(self, frame: Frame[Network]) -> str:
        """It has too many weights for one line, so it gives its size."""
        return _hidden_units(self.settings.unit_count(frame.samples.features))

    def readout(self, frame: Frame[Network]) -> str:
        return quiet(self.weights_line(frame))

    def answer(self, weights: Network, samples: Samples) -> str:
        return classifier(Sum(maths("w·h + b"), is_rounded=False), self.notation)

    def boundary(self, weights: Network, samples: Samples, plane: Plane) -> Boundary:
        return weights.boundary(plane)

    def _activation_names(self) -> dict[object, str]:
        choices = declared(type(self.settings))["activation"].parameter.choices
        return {activation: tr(name) for activation, name in choices.items()}

    def variant(self) -> str:
        return self._activation_names()[self.rule.activation]

    def other_variants(self, board: Board) -> dict[str, Learner]:
        """Half and twice the units, the other activation, and the next seed's start."""
        settings, count = self.settings, board.unit_count
        if not count:
            return {}
        drawn = settings.but(units=count, hidden=(), w0=(), b0=0)
        others = {
            _hidden_units(units): drawn.but(units=units)
            for units in ((count + 1) // 2, 2 * count)
            if units != count and not drawn.refusal_of(units=units)
        }
        for activation, name in self._activation_names().items():
            if activation is not self.rule.activation:
                others[tr("Activation: {name}", name=name)] = settings.but(activation=activation)
        return others | {tr("Another start"): drawn.but(seed=seed_after(settings.seed, 1))}

    def diagram_name(self) -> str:
        return tr("Network")

    def beats_name(self) -> str:
        return tr("Three beats: forward, back, correct")

    def layer_names(self) -> dict[Layer, str]:
        return super().layer_names() | {Layer.SHADING: tr("Shading by the output")}

    def why_no_previous_boundary(self) -> str:
        return tr("the dashed lines are hidden units")
