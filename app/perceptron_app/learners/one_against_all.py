"""One against all: each unit learns its own class against the rest."""

from perceptron_app.i18n import tr
from perceptron_app.text.brevity import or_briefly
from perceptron_app.text.equation import upright
from perceptron_app.text.markup import (
    maths,
    number,
    paragraph,
    quiet,
    strong,
)
from perceptron_engine.analysis.separability import Verdict
from perceptron_engine.frame import Frame
from perceptron_engine.runs.run import Run, Step
from perceptron_engine.runs.units import Units

from .multiclass import (
    SUBSCRIPT,
    ClassesPresenter,
    ClassesWorking,
    is_small,
    plain_table,
    subscripted,
)
from .presenter import Working
from .primal import mistake_rule

_MOST_CORRECTIONS = 3


class OneAgainstAllPresenter(ClassesPresenter):
    trains_each_line = True

    def working(self, run: Run[Units], step: Step[Units], is_testing: bool = False) -> Working[Units]:
        return OneAgainstAllWorking(self, run, step, is_testing)

    def _for_each_class(self, formula: str) -> str:
        """The label and the output, as each unit has its own."""
        for letter in (self.symbols.label, self.symbols.output):
            formula = formula.replace(letter, letter + SUBSCRIPT)
        return formula

    def test_rule(self) -> str:
        tested = self.score
        if self.notation.tests_margin:
            tested = f"{self._for_each_class(self.notation.sign)}({tested})"
        return subscripted(mistake_rule(self.notation, tested))

    def correction_rule(self) -> str:
        symbols, step = self.symbols, self._for_each_class(self.notation.step)
        w, b = symbols.w + SUBSCRIPT, symbols.b + SUBSCRIPT
        formula = f"{w} ← {w} + {step}{symbols.x_in_correction}"
        if self.notation.has_separate_bias:
            formula += f",  {b} ← {b} + {step}"
        return tr("Correct: {formula}", formula=subscripted(maths(formula)))

    def statement(self) -> str:
        notation = self.notation
        targets = tr(
            "Each class has a perceptron: {own} for its own points, {other} for the rest.",
            own=subscripted(maths(f"{self.symbols.label}{SUBSCRIPT} = {notation.class_name(1)}")),
            other=maths(notation.class_name(-1)),
        )
        return quiet(targets) + super().statement()

    def question(self) -> str:
        return tr("Which units make a mistake?")

    def step_formula(self) -> str:
        return self.notation.step + self.symbols.x

    def loss_name(self, run: Run[Units]) -> str:
        formula = f"−Σ {self._for_each_class(self.notation.sign)}({self.score})"
        return tr("{formula} over the mistakes", formula=subscripted(maths(formula)))

    def at_the_limit(self, verdict: Verdict | None, is_stretched: bool) -> str:
        return tr("It converges only if a line cuts each class off from all the others. Argmax needs less.")

    def neuron_note(self, frame: Frame[Units]) -> str:
        return tr("Each unit learns its own class against the rest. The largest score wins.")


class OneAgainstAllWorking(ClassesWorking):
    def test(self) -> str:
        html = quiet(self.presenter.test_rule())
        if is_small(self.run.samples) and not self.is_picture:
            worked = plain_table(map(self._test_row, self.order))
            if self.is_testing:
                return html + worked
            return html + or_briefly(
                worked, plain_table(self._test_row(each, False) for each in self.order), 1
            )
        if self.is_testing or not self.corrected:
            return html if self.is_picture else html + self.all_scores()
        if self.is_picture or len(self.corrected) > _MOST_CORRECTIONS:
            names = ", ".join(map(self._with_score, self.corrected))
            return html + paragraph(tr("Units that make a mistake: {names}", names=names))
        return html + plain_table(map(self._test_row, self.corrected))

    def _with_score(self, class_number: int) -> str:
        if len(self.corrected) > _MOST_CORRECTIONS:
            return self.label(class_number)
        score = upright(number(self.scores[class_number]))
        return tr("{name} (score {score})", name=self.label(class_number), score=score)

    def _test_row(self, class_number: int, has_terms: bool = True) -> list[str]:
        terms = self.terms_of(self.step.before[class_number])
        notation, y = self.notation, 1 if class_number == self.own else -1
        value, is_mistake = self.scores[class_number], class_number in self.corrected
        if notation.tests_margin:
            terms, value = f"{'+1' if y > 0 else '−1'} × ({terms})", y * value
        left = maths(f"{terms} = ") if has_terms else ""
        if self.is_testing:
            return self.row(class_number, left + strong("?"))
        if notation.tests_margin:
            if_wrong, if_correct = ("≤", ">") if self.settings.tie.is_wrong_for(y) else ("<", "≥")
            ending = f" {if_wrong if is_mistake else if_correct} {number(self.settings.threshold)}"
        else:
            output = notation.class_name(-y if is_mistake else y)
            ending = f"  ⇒  {output} ≠ {notation.class_name(y)}" if is_mistake else f"  ⇒  {output}"
        shown = strong(number(value), "negative" if is_mistake else "proof")
        return self.row(class_number, left + shown + maths(ending))
