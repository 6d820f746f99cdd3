"""A rule that finds each point's error, and steps against it."""

from perceptron_app.i18n import tr
from perceptron_app.text.markup import arithmetic, maths, number, solved, stage, vector
from perceptron_app.text.targets import of_entries, of_points
from perceptron_engine.analysis.separability import Verdict
from perceptron_engine.base.numerals import rounded, short
from perceptron_engine.frame import Frame
from perceptron_engine.runs.rule import Comparison, GradientRule
from perceptron_engine.runs.run import Run, Stop

from .presenter import LinePresenter
from .working import BatchWorking, Working, correcting, lines_of

_ERRORS_SHOWN = 5


def finding_error(rule: str) -> str:
    return stage(tr("ERROR"), rule)


class GradientWorking(Working):
    def test(self, rule: str) -> str:
        return finding_error(rule) + self.score_line() + ("" if self.is_testing else self.error_line("e"))

    def error_line(self, worked: str) -> str:
        return arithmetic(solved(worked, "?" if self.is_testing else number(self.worked.tested), "negative"))

    def correction(self, rule: str) -> str:
        return correcting(rule + self.rate_note()) + lines_of(self.changes())

    def remark(self) -> str:
        error = self.step.revisited.tested
        values = {"point": self.point_name, "error": maths(short(error))}
        if abs(error) > abs(self.worked.tested):
            return tr("The step overshot: the error at {point} has grown to {error}.", **values)
        return tr("The error at {point} is now {error}.", **values)


class _GradientBatch(BatchWorking):
    rule: GradientRule

    def test(self, rule: str) -> str:
        errors = "?"
        if not self.is_testing:
            values = [self.step.worked_on(i).tested for i in self.step.points[: _ERRORS_SHOWN + 1].tolist()]
            errors = of_entries(
                vector(values, _ERRORS_SHOWN),
                lambda text, place: of_points(text, int(self.step.points[place])),
            )
        return finding_error(rule) + arithmetic(solved("e", errors, "negative"))

    def correction(self, rule: str) -> str:
        """The sums come from the errors: the difference of two rounded weights would lose digits."""
        samples = self.run.samples
        errors = self.rule.error(self.run.model(self.step.earlier).scores(samples), samples.y)
        total = tuple(map(rounded, (errors @ samples.x).tolist()))
        return correcting(rule + self.rate_note()) + lines_of(
            self.moved(self.step.eta, total, rounded(float(errors.sum())))
        )

    def remark(self) -> str:
        before, after = (self.run.loss(self.run.model(self.step.visit - back)) for back in (1, 0))
        values = {"before": maths(short(before)), "after": maths(short(after))}
        if after > before:
            return tr("The step overshot: the loss has grown from {before} to {after}.", **values)
        return tr("One step down the gradient: the loss goes from {before} to {after}.", **values)


class GradientPresenter(LinePresenter):
    rule: GradientRule
    working_kind, batch_kind = GradientWorking, _GradientBatch

    def statement(self) -> str:
        return finding_error(self.test_rule()) + correcting(self.correction_rule())

    def test_rule(self, test: Comparison | None = None, asks: bool = False) -> str:
        formula = " = ".join(filter(None, ["e", self.rule.error_formula]))
        return tr("{formula}, on floats", formula=maths(formula) + self._constants(formula))

    def question(self) -> str:
        return tr("What is the error?") if self.rule.visits_one_point else tr("What are the errors?")

    def advice(self, run: Run, verdict: Verdict | None, is_stretched: bool) -> str:
        if run.stop is not Stop.DIVERGED:
            return tr("The weights are still moving.")
        if rate := run.safer_rate():
            advice = tr("On these points, {rate} is safe.", rate=maths(f"η = {number(rate)}"))
        else:
            advice = tr("These points are too far out for any rate. Standardise them.")
        return f"{self._divergence()} {advice}"

    def _divergence(self) -> str:
        """What too large a rate has done."""
        return tr("The steps overshoot, and the loss has soared.")

    def neuron_note(self, frame: Frame) -> str:
        if self.rule.visits_one_point:
            return self._error_note()
        return tr("The weights move by the errors of all the points.")

    def _error_note(self) -> str:
        return ""
