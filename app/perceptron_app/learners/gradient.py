"""What Adaline and the logistic unit share: find each point's error, and step against it."""

from abc import abstractmethod
from fractions import Fraction

from perceptron_app.i18n import tr
from perceptron_app.text.markup import arithmetic, maths, number, quiet, strong, vector
from perceptron_engine.analysis.separability import Verdict
from perceptron_engine.base.numerals import rounded, short
from perceptron_engine.data.dataset import Indices
from perceptron_engine.frame import Frame
from perceptron_engine.runs.rule import GradientRule
from perceptron_engine.runs.run import Run, Step

from .presenter import LinearPresenter, Working

_ERRORS_SHOWN = 5


class GradientPresenter(LinearPresenter):
    @abstractmethod
    def point_working(self, run: Run, step: Step, is_testing: bool) -> Working: ...

    @abstractmethod
    def error_formula(self) -> str:
        """The error e, as plain text."""

    @abstractmethod
    def divergence(self) -> str:
        """What too large a rate has done."""

    def working(self, run: Run, step: Step, is_testing: bool = False) -> Working:
        if self.settings.visits_one_point:
            return self.point_working(run, step, is_testing)
        return _BatchWorking(self, run, step, is_testing)

    def test_rule(self) -> str:
        return tr("Error, on floats: {formula}", formula=maths(f"e = {self.error_formula()}"))

    def update_formula(self) -> str:
        symbols, step = self.symbols, "ηe" if self.settings.visits_one_point else "η Σ e"
        formula = f"{symbols.w} ← {symbols.w} + {step}{symbols.x_in_correction}"
        if self.notation.has_separate_bias:
            formula += f",  {symbols.b} ← {symbols.b} + {step}"
        return formula

    def correction_rule(self) -> str:
        return tr("Correct: {formula}", formula=maths(self.update_formula()))

    def question(self) -> str:
        return tr("What is the error?") if self.settings.visits_one_point else tr("What are the errors?")

    def step_formula(self) -> str:
        return f"ηe{self.symbols.x}"

    def at_the_limit(self, verdict: Verdict | None, is_stretched: bool) -> str:
        return tr("The weights are still moving.")

    def when_diverged(self, run: Run) -> str:
        if rate := run.safer_rate():
            advice = tr("On these points, {rate} is safe.", rate=maths(f"η = {number(rate)}"))
        else:
            advice = tr("These points are too far out for any rate. Standardise them.")
        return f"{self.divergence()} {advice}"

    def lit_points(self, frame: Frame) -> Indices:
        """Lighting every point of a batch would single none out."""
        points = super().lit_points(frame)
        return points if self.settings.visits_one_point else points[:0]

    def neuron_point(self, frame: Frame, selected: int | None) -> int | None:
        """Every point is in a batch, so the first serves as an example."""
        return super().neuron_point(frame, selected) or 0

    def neuron_note(self, frame: Frame) -> str:
        return tr("The weights move by the errors of all the points.")


def _rule_with_rate(working: Working) -> str:
    return quiet(working.presenter.correction_rule() + maths(f",  η = {number(working.step.eta)}"))


class PointWorking(Working):
    """A visit to one point. A subclass writes out how its error is found."""

    @property
    def error(self) -> Fraction:
        return self.step.worked.tested

    def correction(self) -> str:
        return _rule_with_rate(self) + self.moved(self.step.eta * self.error, self.x)


class _BatchWorking(Working):
    def test(self) -> str:
        samples, errors = self.run.samples, "?"
        if not self.is_testing:
            values = [self.step.worked_on(i).tested for i in range(min(len(samples), _ERRORS_SHOWN + 1))]
            errors = vector(values, _ERRORS_SHOWN)
        return quiet(self.presenter.test_rule()) + arithmetic(maths("e = ") + strong(errors, "negative"))

    def correction(self) -> str:
        samples = self.run.samples
        scores = self.run.model(self.step.visit - 1).scores(samples)
        assert isinstance(self.run.rule, GradientRule)
        errors = self.run.rule.error(scores, samples.y)
        total = tuple(map(rounded, (errors @ samples.x).tolist()))
        return _rule_with_rate(self) + self.moved(self.step.eta, total, rounded(errors.sum()))

    def remark(self) -> str:
        before, after = (self.run.loss(self.run.model(self.step.visit - back)) for back in (1, 0))
        values = {"before": maths(short(before)), "after": maths(short(after))}
        if after > before:
            return tr("The step overshot: the loss has grown from {before} to {after}.", **values)
        return tr("One step down the gradient: the loss goes from {before} to {after}.", **values)
