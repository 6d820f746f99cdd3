"""Argmax: the largest score wins, and a mistake changes two units."""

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


class ArgmaxPresenter(ClassesPresenter):
    def working(self, run: Run[Units], step: Step[Units], is_testing: bool = False) -> Working[Units]:
        return ArgmaxWorking(self, run, step, is_testing)

    def test_rule(self) -> str:
        formula = maths(f"{self.symbols.output} = ") + self.argmax
        return tr("Test: the largest score wins, {formula}", formula=formula)

    def correction_rule(self) -> str:
        symbols = self.symbols
        added, taken = (
            subscripted(
                maths(f"{symbols.w}{SUBSCRIPT} ← {symbols.w}{SUBSCRIPT} {sign} {self._step}"), maths(letter)
            )
            for sign, letter in (("+", symbols.label), ("−", symbols.output))
        )
        if self.notation.has_separate_bias:
            formula = f"{added},&nbsp; {taken}"
            return tr("Correct: {formula}, and {b} likewise", formula=formula, b=maths(symbols.b))
        return tr("Correct: {formula}", formula=f"{added},&nbsp; {taken}")

    @property
    def _step(self) -> str:
        return self.symbols.rate + self.symbols.x_in_correction

    def question(self) -> str:
        return tr("Which class wins?")

    def step_formula(self) -> str:
        return self.symbols.rate + self.symbols.x

    def loss_name(self, run: Run[Units]) -> str:
        return tr("the winner's score less the true class's, over the mistakes")

    def at_the_limit(self, verdict: Verdict | None, is_stretched: bool) -> str:
        return tr("That proves nothing about separability.")

    def neuron_note(self, frame: Frame[Units]) -> str:
        return tr("The largest score wins. A mistake changes two units.")


class ArgmaxWorking(ClassesWorking):
    def test(self) -> str:
        if is_small(self.run.samples) and not self.is_picture:
            worked = quiet(self.presenter.test_rule()) + plain_table(map(self._score_row, self.order))
            if self.is_testing:  # The question needs its numbers.
                return worked
            return or_briefly(worked, quiet(tr("Test: the largest score wins")) + self._bare_scores(), 1)
        html = quiet(tr("Test: the largest score wins"))
        if not self.is_picture:
            html += self.all_scores()
        line = maths(f"{self.symbols.output} = ") + self.presenter.argmax + upright(" = ")
        return html + paragraph(line + (strong("?") if self.is_testing else self._verdict()), "arithmetic")

    def _bare_scores(self) -> str:
        return plain_table(self._score_row(each, has_terms=False) for each in self.order)

    def _verdict(self) -> str:
        said = self.winner(self.scores)
        if said == self.own:
            return self.label(said) + maths(f" = {self.symbols.label}")
        return self.label(said) + upright(" ≠ ") + self.label(self.own)

    def _score_row(self, class_number: int, has_terms: bool = True) -> list[str]:
        left, score = (
            maths(f"{self.terms_of(self.step.before[class_number])} = ") if has_terms else "",
            self.scores[class_number],
        )
        if self.is_testing:
            return self.row(class_number, left + strong("?"))
        if class_number != self.winner(self.scores):
            return self.row(class_number, left + upright(number(score)))
        is_right = class_number == self.own
        note = tr("wins the tie, as the first") if self.scores.count(score) > 1 else tr("wins")
        if self.has_long_names:
            note = f"{self.label(class_number)} {note}"
        verdict = maths(f"{self.symbols.output} {'=' if is_right else '≠'} {self.symbols.label}")
        value = strong(number(score), "proof" if is_right else "negative")
        return self.row(class_number, left + value, f'<font size="3">{note}:&nbsp;{verdict}</font>')
