"""The primal rule: test one point, and add it if it is a mistake."""

from fractions import Fraction

from perceptron_app.i18n import tr
from perceptron_app.text.markup import arithmetic, maths, number, quiet, strong
from perceptron_engine.analysis.separability import Overlap, Separable, Verdict
from perceptron_engine.base import linear
from perceptron_engine.base.linear import Tie, Weights
from perceptron_engine.runs.notation import Notation
from perceptron_engine.runs.run import Run, Step

from .presenter import LinearPresenter, W, Working


class PrimalPresenter(LinearPresenter):
    def working(self, run: Run, step: Step, is_testing: bool = False) -> Working:
        return PrimalWorking(self, run, step, is_testing)

    def test_rule(self) -> str:
        return mistake_rule(self.notation, self.notation.tested)

    def correction_rule(self) -> str:
        symbols, step = self.symbols, self.notation.step
        formula = f"{symbols.w} ← {symbols.w} + {step}{symbols.x_in_correction}"
        if self.notation.has_separate_bias:
            formula += f",  {symbols.b} ← {symbols.b} + {step}"
        return tr("Correct: {formula}", formula=maths(formula))

    def question(self) -> str:
        return tr("Is this a mistake?")

    def step_formula(self) -> str:
        return self.notation.step + self.symbols.x

    def loss_name(self, run: Run) -> str:
        return tr("{formula} over the mistakes", formula=maths(run.rule.loss_formula))

    def at_the_limit(self, verdict: Verdict | None, is_stretched: bool) -> str:
        if isinstance(verdict, Overlap):
            return tr("No line separates these points.")
        if not isinstance(verdict, Separable):
            return tr("That proves nothing about separability.")
        advice = tr("The points are separable, so the run only needs longer.")
        if is_stretched:
            advice += " " + tr("Unlike scales slow it down: try Standardise, under Columns.")
        return advice


def mistake_rule(notation: Notation, tested: str, y: int = 1) -> str:
    """When a point of class `y` is a mistake, by the value of the formula `tested`."""
    settings, symbols = notation.settings, notation.symbols
    if notation.tests_margin:
        relation, limit = "≤" if settings.tie.is_wrong_for(y) else "<", "θ" if settings.threshold else "0"
        return tr("Test: a mistake when {formula}", formula=maths(f"{tested} {relation} {limit}"))
    return tr(
        "Test: {output} when {formula}, else {other}",
        output=maths(f"{symbols.output} = {notation.class_name(1)}"),
        formula=maths(f"{tested} {'>' if settings.tie is Tie.NEGATIVE else '≥'} 0"),
        other=maths(notation.class_name(-1)),
    )


class MistakeWorking(Working[W]):
    """The test of a rule that corrects its mistakes."""

    @property
    def is_mistake(self) -> bool:
        return self.step.update is not None

    @property
    def signed_step(self) -> Fraction:
        return self.step.eta * self.settings.step_factor * self.y

    def tested(self, terms: str) -> str:
        """The score, written as `terms`, and what follows from it."""
        if self.notation.tests_margin:
            terms = f"{'+1' if self.y > 0 else '−1'} × ({terms})"
        if self.is_testing:
            return arithmetic(maths(f"{terms} = ") + strong("?"))
        value = strong(self.tested_text(), "negative" if self.is_mistake else "proof")
        return arithmetic(maths(f"{terms} = ") + value + maths(self._conclusion()))

    def tested_text(self) -> str:
        return number(self.step.worked.tested)

    def _conclusion(self) -> str:
        if self.notation.tests_margin:
            if_wrong, if_correct = ("≤", ">") if self.settings.tie.is_wrong_for(self.y) else ("<", "≥")
            return f" {if_wrong if self.is_mistake else if_correct} {number(self.settings.threshold)}"
        output = self.notation.class_name(-self.y if self.is_mistake else self.y)
        outcome = f"{self.symbols.output} = {output} {'≠' if self.is_mistake else '='} {self.symbols.label}"
        return "  ⇒  " + outcome.replace(" ", "\N{NO-BREAK SPACE}")


class PrimalWorking(MistakeWorking[Weights]):
    def test(self) -> str:
        rule = mistake_rule(self.notation, self.notation.tested, self.y)
        return quiet(rule) + self.tested(self.score_terms())

    def correction(self) -> str:
        rule = self.presenter.correction_rule()
        if self.settings.rate_varies or self.signed_step != self.y:
            rule += maths(f",  {self.symbols.rate} = {number(self.step.eta)}")
        return quiet(rule) + self.moved(self.signed_step, self.x)

    def remark(self) -> str:
        settings, point = self.settings, self.point_name
        if not self.is_mistake:
            return tr("{point} is right, so nothing changes.", point=point)
        if not any(self.step.after.w):
            return tr("Now {formula}, so there is no line.", formula=maths(self._zero_weights()))
        score = linear.score(self.step.after, self.x)
        if not linear.is_mistake(score, self.y, settings.tie, settings.threshold):
            return tr("{point} is now on the correct side.", point=point)
        if score == 0:
            return tr("{point} is now exactly on the line: still a mistake.", point=point)
        if self.y * score > 0:
            return tr("{point} is on the correct side, but too close to the line to pass θ.", point=point)
        return tr("{point} scores better, but is still on the wrong side.", point=point)

    def _zero_weights(self) -> str:
        """Says that the inputs' weights are 0. Where w includes the bias, it names them one by one."""
        if not self.notation.is_augmented:
            return f"{self.symbols.w} = 0"
        names = [self.notation.weight(index) for index in range(len(self.step.after.w))]
        if len(names) > 3:
            names = [names[0], "…", names[-1]]
        return " = ".join([*names, "0"])
