"""Adaline: find each point's error, and step against it."""

from fractions import Fraction

from perceptron_app.i18n import tr
from perceptron_app.text.markup import arithmetic, maths, number, quiet, strong, vector
from perceptron_engine import rules
from perceptron_engine.analysis.separability import Verdict
from perceptron_engine.base.numerals import rounded, short
from perceptron_engine.data.dataset import Indices
from perceptron_engine.frame import Frame
from perceptron_engine.learners.adaline import stable_rate
from perceptron_engine.rules import Weights
from perceptron_engine.runs.run import Run, Step
from perceptron_engine.runs.settings import Book

from .presenter import LinearPresenter, Working

_ERRORS_SHOWN = 5


class AdalinePresenter(LinearPresenter):
    def working(self, run: Run, step: Step, is_testing: bool = False) -> Working:
        kind = _PointWorking if self.settings.visits_one_point else _BatchWorking
        return kind(self, run, step, is_testing)

    def test_rule(self) -> str:
        score = f"({self.notation.score})" if self.notation.has_separate_bias else self.notation.score
        return tr("Error: {formula}", formula=maths(f"e = {self.notation.sign} − {score}"))

    def correction_rule(self) -> str:
        symbols, step = self.symbols, "ηe" if self.settings.visits_one_point else "η Σ e"
        formula = f"{symbols.w} ← {symbols.w} + {step}{symbols.x_in_correction}"
        if self.notation.has_separate_bias:
            formula += f",  {symbols.b} ← {symbols.b} + {step}"
        if self.settings.notation is Book.HAGAN:
            formula += ",  2α = η"
        return tr("Correct: {formula}", formula=maths(formula))

    def question(self) -> str:
        return tr("What is the error?") if self.settings.visits_one_point else tr("What are the errors?")

    def step_formula(self) -> str:
        return f"ηe{self.symbols.x}"

    def at_the_limit(self, verdict: Verdict | None, is_stretched: bool) -> str:
        return tr("The weights are still moving.")

    def when_diverged(self, run: Run) -> str:
        rate = maths(f"η = {number(stable_rate(run.samples, self.settings))}")
        return tr("The weights grow without bound. On these points, {rate} is safe.", rate=rate)

    def lit_points(self, frame: Frame) -> Indices:
        """Lighting every point of a batch would single none out."""
        points = super().lit_points(frame)
        return points if self.settings.visits_one_point else points[:0]

    def neuron_point(self, frame: Frame, selected: int | None) -> int | None:
        """Every point is in a batch, so the first serves as an example."""
        return super().neuron_point(frame, selected) or 0

    def neuron_note(self, frame: Frame) -> str:
        if self.settings.visits_one_point:
            return tr("Adaline learns from the error before the sign.")
        return tr("The weights move by the errors of all the points.")

    def error_before_sign(self, score: Fraction, y: int) -> Fraction | None:
        return y - score


class _AdalineWorking(Working):
    def rule_with_rate(self) -> str:
        return quiet(self.presenter.correction_rule() + maths(f",  η = {number(self.step.eta)}"))


class _PointWorking(_AdalineWorking):
    def _error(self, weights: Weights) -> Fraction:
        return self.y - rules.score(weights, self.x)

    def test(self) -> str:
        error = "?" if self.is_testing else number(self._error(self.step.before))
        left = f"e = {number(self.y)} − ({self.score_terms()}) = "
        return quiet(self.presenter.test_rule()) + arithmetic(maths(left) + strong(error, "negative"))

    def correction(self) -> str:
        return self.rule_with_rate() + self.moved(self.step.eta * self._error(self.step.before), self.x)

    def remark(self) -> str:
        before, after = self._error(self.step.before), self._error(self.step.after)
        values = {"point": self.point_name, "error": maths(short(after))}
        if abs(after) > abs(before):
            return tr("The step overshot: the error at {point} has grown to {error}.", **values)
        return tr("The error at {point} is now {error}.", **values)


class _BatchWorking(_AdalineWorking):
    def test(self) -> str:
        samples, errors = self.run.samples, "?"
        if not self.is_testing:
            shown = range(min(len(samples), _ERRORS_SHOWN + 1))
            values = [int(samples.y[i]) - rules.score(self.step.before, samples.row(i)) for i in shown]
            errors = vector(values, _ERRORS_SHOWN)
        return quiet(self.presenter.test_rule()) + arithmetic(maths("e = ") + strong(errors, "negative"))

    def correction(self) -> str:
        samples = self.run.samples
        errors = samples.y - self.run.model(self.step.visit - 1).scores(samples)
        total = tuple(map(rounded, (errors @ samples.x).tolist()))
        return self.rule_with_rate() + self.moved(self.step.eta, total, rounded(errors.sum()))

    def remark(self) -> str:
        before, after = (self.run.loss(self.run.model(self.step.visit - back)) for back in (1, 0))
        values = {"before": maths(short(before)), "after": maths(short(after))}
        if after > before:
            return tr("The step overshot: the loss has grown from {before} to {after}.", **values)
        return tr("One step down the gradient: the loss goes from {before} to {after}.", **values)
