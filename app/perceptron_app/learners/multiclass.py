"""Words argmax and one against all, where each class has a unit of its own."""

from collections.abc import Iterable
from fractions import Fraction
from functools import cached_property
from html import escape

from perceptron_app.i18n import tr
from perceptron_app.text.brevity import or_briefly
from perceptron_app.text.class_marks import class_label, class_mark, class_name
from perceptron_app.text.equation import score_sum
from perceptron_app.text.markup import (
    maths,
    number,
    paragraph,
    plus,
    quiet,
    strong,
    sum_of_products,
    with_one_rounding_mark,
)
from perceptron_app.text.weights import weights_text
from perceptron_engine.analysis.separability import Verdict
from perceptron_engine.data.plane import Plane
from perceptron_engine.data.samples import Samples
from perceptron_engine.frame import Frame
from perceptron_engine.learners.multiclass import Units
from perceptron_engine.rules import Weights
from perceptron_engine.runs.run import Run, Step
from perceptron_engine.runs.settings import Book

from .presenter import Presenter, Working
from .primal import mistake_rule

_MOST_CLASSES, _MOST_FEATURES = 4, 5
"""Up to these sizes, every class's arithmetic is written out."""
_MOST_CORRECTIONS = 3
_SHORT_VECTOR = 3
_NAME_LETTERS, _ROW_NAME_LETTERS = 16, 6
_INDEX = "\N{INVISIBLE SEPARATOR}"
"""Marks the places in a formula where a class's subscript goes."""
_ANY_CLASS = "<i>c</i>"


def _indexed(html: str, subscript: str = _ANY_CLASS) -> str:
    return html.replace(_INDEX, f"<sub>{subscript}</sub>")


def _upright(text: str) -> str:
    return f'<span class="maths">{escape(text)}</span>'


def _is_small(samples: Samples) -> bool:
    return samples.dataset.class_count <= _MOST_CLASSES and samples.features <= _MOST_FEATURES


def _worked(*pieces: str) -> str:
    """Pieces of arithmetic that take little height. They share a line if there is room."""
    return paragraph(
        "&nbsp;&nbsp; ".join(f"<big>{with_one_rounding_mark(piece)}</big>" for piece in pieces), "tight"
    )


def _table(rows: Iterable[Iterable[str]]) -> str:
    body = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in rows)
    return f'<table cellspacing="0">{body}</table>'


def _times(multiple: Fraction) -> str:
    """What stands before a vector that is added this many times, like " − " or " + 2×"."""
    return plus(multiple).removesuffix("1") if abs(multiple) == 1 else f"{plus(multiple)}×"


class ClassesPresenter(Presenter[Units]):
    """What the two schemes share: the largest score is the answer."""

    @property
    def score(self) -> str:
        """A class's score as plain text, with the places of its subscript marked."""
        symbols = self.symbols
        product = symbols.product.replace(symbols.w, symbols.w + _INDEX)
        return f"{product} + {symbols.b}{_INDEX}" if self.notation.has_separate_bias else product

    @property
    def argmax(self) -> str:
        return _indexed(_upright(f"argmax{_INDEX}\N{NO-BREAK SPACE}") + maths(f"({self.score})"))

    def class_weights(self, weights: Units) -> tuple[Weights, ...]:
        return tuple(weights)

    def boundary(self, weights: Units, samples: Samples, plane: Plane) -> None:
        return None

    def weights_text(self, weights: Units, samples: Samples) -> str:
        if (weights.whole == weights.whole[0]).all():
            return tr("Every class: {weights}", weights=weights_text(weights[0], self.notation))
        if not _is_small(samples):
            return tr(
                "{classes} classes, each with its own {w}", classes=len(weights), w=maths(self.symbols.w)
            )
        return "<br>".join(
            f"{class_label(samples.dataset, each, _NAME_LETTERS)}&nbsp;&nbsp; "
            + weights_text(weights[each], self.notation)
            for each in weights.classes.order
        )

    def answer(self, weights: Units, samples: Samples) -> str:
        name = {Book.LI_HANG: "f(x)", Book.LIN: "h(x)"}.get(self.settings.notation, self.symbols.output)
        rule, sums = maths(f"{name} = ") + self.argmax, ""
        if not _is_small(samples):
            return rule
        for each in weights.classes.order:
            total = score_sum(weights[each], samples, self.notation)
            label = class_label(samples.dataset, each, _NAME_LETTERS)
            sums += f"<br>{label}&nbsp;&nbsp; {'≈ ' if total.is_rounded else ''}{total.html}"
        return rule + or_briefly(sums, "", 2)


class ArgmaxPresenter(ClassesPresenter):
    def working(self, run: Run[Units], step: Step[Units], is_testing: bool = False) -> Working[Units]:
        return ArgmaxWorking(self, run, step, is_testing)

    def test_rule(self) -> str:
        formula = maths(f"{self.symbols.output} = ") + self.argmax
        return tr("Test: the largest score wins, {formula}", formula=formula)

    def correction_rule(self) -> str:
        symbols = self.symbols
        added, taken = (
            _indexed(maths(f"{symbols.w}{_INDEX} ← {symbols.w}{_INDEX} {sign} {self._step}"), maths(letter))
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


class OneAgainstAllPresenter(ClassesPresenter):
    trains_each_line = True

    def working(self, run: Run[Units], step: Step[Units], is_testing: bool = False) -> Working[Units]:
        return OneAgainstAllWorking(self, run, step, is_testing)

    def _for_each_class(self, formula: str) -> str:
        """The label and the output, as each unit has its own."""
        for letter in (self.symbols.label, self.symbols.output):
            formula = formula.replace(letter, letter + _INDEX)
        return formula

    def test_rule(self) -> str:
        tested = self.score
        if self.notation.tests_margin:
            tested = f"{self._for_each_class(self.notation.sign)}({tested})"
        return _indexed(mistake_rule(self.notation, tested))

    def correction_rule(self) -> str:
        symbols, step = self.symbols, self._for_each_class(self.notation.step)
        w, b = symbols.w + _INDEX, symbols.b + _INDEX
        formula = f"{w} ← {w} + {step}{symbols.x_in_correction}"
        if self.notation.has_separate_bias:
            formula += f",  {b} ← {b} + {step}"
        return tr("Correct: {formula}", formula=_indexed(maths(formula)))

    def statement(self) -> str:
        notation = self.notation
        targets = tr(
            "Each class has a perceptron: {own} for its own points, {other} for the rest.",
            own=_indexed(maths(f"{self.symbols.label}{_INDEX} = {notation.class_name(1)}")),
            other=maths(notation.class_name(-1)),
        )
        return quiet(targets) + super().statement()

    def question(self) -> str:
        return tr("Which units make a mistake?")

    def step_formula(self) -> str:
        return self.notation.step + self.symbols.x

    def loss_name(self, run: Run[Units]) -> str:
        formula = f"−Σ {self._for_each_class(self.notation.sign)}({self.score})"
        return tr("{formula} over the mistakes", formula=_indexed(maths(formula)))

    def at_the_limit(self, verdict: Verdict | None, is_stretched: bool) -> str:
        return tr("It converges only if a line cuts each class off from all the others. Argmax needs less.")

    def neuron_note(self, frame: Frame[Units]) -> str:
        return tr("Each unit learns its own class against the rest. The largest score wins.")


class ClassesWorking(Working[Units]):
    presenter: ClassesPresenter

    @property
    def own(self) -> int:
        """The point's class number."""
        return int(self.run.samples.dataset.classes[self.index])

    @property
    def order(self) -> tuple[int, ...]:
        return self.step.before.classes.order

    @cached_property
    def scores(self) -> tuple[Fraction, ...]:
        return self.run.unit_scores(self.step)

    @cached_property
    def corrected(self) -> dict[int, int]:
        return self.run.corrected(self.step.update) if self.step.update else {}

    @property
    def is_picture(self) -> bool:
        return self.run.samples.dataset.picture_side > 0

    def label(self, class_number: int) -> str:
        """Pictures are not drawn as shapes, so their classes go by name alone."""
        dataset = self.run.samples.dataset
        if self.is_picture:
            return f"<b>{escape(class_name(dataset, class_number, _NAME_LETTERS))}</b>"
        return class_label(dataset, class_number, _NAME_LETTERS)

    @property
    def has_long_names(self) -> bool:
        return max(map(len, self.run.samples.dataset.class_names)) > _ROW_NAME_LETTERS

    def row(self, class_number: int, *pieces: str) -> list[str]:
        """A class's line of arithmetic. Long names would crowd it, so there its shape stands alone."""
        label = class_mark(class_number) if self.has_long_names else self.label(class_number)
        return [f"<big>{label}</big>", _worked(*pieces)]

    def winner(self, scores: tuple[Fraction, ...]) -> int:
        return max(self.order, key=scores.__getitem__)

    def subject(self) -> str:
        if self.is_picture:
            point = tr("picture {number:,}", number=self.index + 1)
        else:
            point = maths(f"{self.notation.seen(self.index)} = {self.written(self.x)}")
        return f"{point}, {maths(f'{self.symbols.label} = ')}{self.label(self.own)}"

    def terms(self, class_number: int) -> str:
        """A class's score with its numbers."""
        w, b = self.step.before[class_number]
        pairs = list(zip(w, self.x, strict=True))
        if self.notation.is_augmented:
            return sum_of_products([(b, Fraction(1)), *pairs])
        return sum_of_products(pairs) + (plus(b) if self.settings.bias else "")

    def all_scores(self) -> str:
        """Each class with its score, several to a row."""
        rows, across = [], 2 if self.has_long_names else 5
        for first in range(0, len(self.order), across):
            classes = self.order[first : first + across]
            rows.append(
                [
                    f"{self.label(each)}&nbsp;{_upright(number(self.scores[each]))}&nbsp;&nbsp;"
                    for each in classes
                ]
            )
        return _table(rows)

    def unchanged(self) -> str:
        """The test has just written out the weights, or else there are too many."""
        return ""

    def correction(self) -> str:
        rate = self.step.eta
        if self.is_picture or self.run.samples.features > _MOST_FEATURES:
            return quiet(tr("Correct:")) + self._corrections_in_symbols()
        rule = self.presenter.correction_rule()
        if self.settings.rate_varies or rate * self.settings.step_factor != 1:
            rule += maths(f",  {self.symbols.rate} = {number(rate)}")
        if len(self.corrected) > _MOST_CLASSES:
            return quiet(rule) + self._corrections_in_symbols()
        rows = _table(self._correction_row(each) for each in self._added_first())
        return or_briefly(quiet(rule) + rows, or_briefly(rows, self._corrections_in_symbols(), 3), 2)

    def _added_first(self) -> list[int]:
        return sorted(self.corrected, key=lambda each: -self.corrected[each])

    def _multiple(self, class_number: int) -> Fraction:
        return self.step.eta * self.settings.step_factor * self.corrected[class_number]

    def _correction_row(self, class_number: int) -> list[str]:
        before, after, symbols = self.step.before[class_number], self.step.after[class_number], self.symbols
        multiple = self._multiple(class_number)
        if len(self.x) > _SHORT_VECTOR:  # The test and the heading have just shown these numbers.
            left = f"{symbols.w}{_times(multiple)}{symbols.x_in_correction} = "
        else:
            left = (
                f"{symbols.w} = {self.written(before.w, before.b)}{_times(multiple)}{self.written(self.x)} = "
            )
        pieces = [maths(left) + strong(self.written(after.w, after.b))]
        if self.notation.has_separate_bias:
            left = f"{symbols.b} = {number(before.b)}{plus(multiple)} = ".replace(" ", "\N{NO-BREAK SPACE}")
            pieces.append(maths(left) + strong(number(after.b)))
        return self.row(class_number, *pieces)

    def _corrections_in_symbols(self) -> str:
        """A line for the class that gains the point, and one for those that lose it."""
        html, symbols, dataset = "", self.symbols, self.run.samples.dataset
        for sign in (1, -1):
            classes = [each for each in self.corrected if self.corrected[each] == sign]
            if not classes:
                continue
            times = _times(self._multiple(classes[0]))
            formula = maths(f"{symbols.w}{_INDEX} ← {symbols.w}{_INDEX}{times}{symbols.x_in_correction}")
            if len(classes) == 1:
                line = _indexed(formula, escape(class_name(dataset, classes[0], _NAME_LETTERS)))
            else:
                line = _indexed(formula) + maths(",  c = ") + ", ".join(map(self.label, classes))
            html += paragraph(line, "arithmetic")
        return html

    def remark(self) -> str:
        point = self.point_name
        if not self.corrected:
            return tr("{point} is right, so nothing changes.", point=point)
        said = self.winner(self.step.after.exact_scores(self.run.samples, self.index))
        if said == self.own:
            return tr("Now {name} wins at {point}, as it should.", name=self.label(said), point=point)
        return tr("Now {name} wins at {point}: still a mistake.", name=self.label(said), point=point)


class ArgmaxWorking(ClassesWorking):
    def test(self) -> str:
        if _is_small(self.run.samples) and not self.is_picture:
            worked = quiet(self.presenter.test_rule()) + _table(map(self._score_row, self.order))
            if self.is_testing:  # The question needs its numbers.
                return worked
            return or_briefly(worked, quiet(tr("Test: the largest score wins")) + self._bare_scores(), 1)
        html = quiet(tr("Test: the largest score wins"))
        if not self.is_picture:
            html += self.all_scores()
        line = maths(f"{self.symbols.output} = ") + self.presenter.argmax + _upright(" = ")
        return html + paragraph(line + (strong("?") if self.is_testing else self._verdict()), "arithmetic")

    def _bare_scores(self) -> str:
        return _table(self._score_row(each, has_terms=False) for each in self.order)

    def _verdict(self) -> str:
        said = self.winner(self.scores)
        if said == self.own:
            return self.label(said) + maths(f" = {self.symbols.label}")
        return self.label(said) + _upright(" ≠ ") + self.label(self.own)

    def _score_row(self, class_number: int, has_terms: bool = True) -> list[str]:
        left, score = maths(f"{self.terms(class_number)} = ") if has_terms else "", self.scores[class_number]
        if self.is_testing:
            return self.row(class_number, left + strong("?"))
        if class_number != self.winner(self.scores):
            return self.row(class_number, left + _upright(number(score)))
        is_right = class_number == self.own
        note = tr("wins the tie, as the first") if self.scores.count(score) > 1 else tr("wins")
        if self.has_long_names:
            note = f"{self.label(class_number)} {note}"
        verdict = maths(f"{self.symbols.output} {'=' if is_right else '≠'} {self.symbols.label}")
        value = strong(number(score), "proof" if is_right else "negative")
        return self.row(class_number, left + value, f'<font size="3">{note}:&nbsp;{verdict}</font>')


class OneAgainstAllWorking(ClassesWorking):
    def test(self) -> str:
        html = quiet(self.presenter.test_rule())
        if _is_small(self.run.samples) and not self.is_picture:
            worked = _table(map(self._test_row, self.order))
            if self.is_testing:
                return html + worked
            return html + or_briefly(worked, _table(self._test_row(each, False) for each in self.order), 1)
        if self.is_testing or not self.corrected:
            return html if self.is_picture else html + self.all_scores()
        if self.is_picture or len(self.corrected) > _MOST_CORRECTIONS:
            names = ", ".join(map(self._with_score, self.corrected))
            return html + paragraph(tr("Units that make a mistake: {names}", names=names))
        return html + _table(map(self._test_row, self.corrected))

    def _with_score(self, class_number: int) -> str:
        if len(self.corrected) > _MOST_CORRECTIONS:
            return self.label(class_number)
        score = _upright(number(self.scores[class_number]))
        return tr("{name} (score {score})", name=self.label(class_number), score=score)

    def _test_row(self, class_number: int, has_terms: bool = True) -> list[str]:
        terms = self.terms(class_number)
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
