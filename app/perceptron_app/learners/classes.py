"""A rule with a unit for each class. Whatever trains them, the largest score is the answer."""

from collections.abc import Iterable
from functools import cached_property
from html import escape

from perceptron_app.i18n import tr
from perceptron_app.text.class_marks import class_label, class_mark, class_name
from perceptron_app.text.equation import score_sum, upright, weights_text
from perceptron_app.text.markup import (
    large,
    maths,
    number,
    or_briefly,
    paragraph,
    plus,
    small,
    solved,
    strong,
    with_one_rounding_mark,
)
from perceptron_app.text.targets import BIAS, of_weight
from perceptron_engine.data.samples import Samples
from perceptron_engine.document.view import Layer
from perceptron_engine.runs.notation import Notation
from perceptron_engine.runs.rule import NO_UNIT, Comparison, Winner
from perceptron_engine.runs.settings import Book
from perceptron_engine.runs.units import Units

from .presenter import Presenter
from .working import GAIN, GAP, Working, correcting, picture_name, signed, testing, win_note

_MOST_CLASSES, _MOST_FEATURES = 4, 5
"""Up to these sizes, every class's arithmetic is written out."""
_SHORT_VECTOR, _MOST_MISTAKES = 3, 3
_NAME_LETTERS, _ROW_NAME_LETTERS = 16, 6
SUBSCRIPT = "\N{INVISIBLE SEPARATOR}"
"""Marks the places in a formula where a class's subscript goes."""
_ANY_CLASS = "<i>c</i>"


def subscripted(html: str, subscript: str = _ANY_CLASS) -> str:
    return html.replace(SUBSCRIPT, f"<sub>{subscript}</sub>")


def _is_small(samples: Samples) -> bool:
    return samples.dataset.class_count <= _MOST_CLASSES and samples.features <= _MOST_FEATURES


def _worked(*pieces: str) -> str:
    """Pieces of arithmetic that take little height. They share a line if there is room."""
    return paragraph(GAP.join(large(with_one_rounding_mark(piece)) for piece in pieces), "tight")


def _table(rows: Iterable[Iterable[str]]) -> str:
    body = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in rows)
    return f'<table cellspacing="0">{body}</table>'


def _score(notation: Notation) -> str:
    """A class's score as plain text, with the places of its subscript marked."""
    symbols = notation.symbols
    product = symbols.product.replace(symbols.w, symbols.w + SUBSCRIPT)
    return f"{product} + {symbols.b}{SUBSCRIPT}" if notation.adds_bias else product


def argmax(notation: Notation) -> str:
    return subscripted(upright(f"argmax{SUBSCRIPT}\N{NO-BREAK SPACE}") + maths(f"({_score(notation)})"))


class ClassesWorking(Working[Units]):
    @property
    def own(self) -> int:
        """The point's class number."""
        return self.worked.point.own

    @property
    def order(self) -> tuple[int, ...]:
        return self.step.before.classes.order

    @cached_property
    def _tests(self) -> dict[int, Comparison | Winner]:
        return {test.unit: test for test in self.worked.tests}

    @cached_property
    def _limits(self) -> set[int]:
        """The units whose scores the others are compared with."""
        return {test.against for test in self.worked.comparisons} - {NO_UNIT}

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
        return [large(label), _worked(*pieces)]

    def subject(self) -> str:
        point = small(picture_name(self.index)) if self.is_picture else maths(self.point_with_place)
        return f"{point},{GAP}{maths(f'{self.symbols.label} = ')}{self.label(self.own)}"

    def test(self, rule: str) -> str:
        winner, html = self.worked.winner, testing(rule)
        brief = testing(tr("the largest score wins")) if winner else html
        if _is_small(self.run.samples) and not self.is_picture:
            html += _table(map(self._test_row, self.order))
            if self.is_testing:  # The question needs its numbers.
                return html
            return or_briefly(html, brief + _table(self._test_row(each, False) for each in self.order), 1)
        scores = "" if self.is_picture else self._all_scores()
        if winner:
            line = maths(f"{self.symbols.output} = ") + argmax(self.notation) + upright(" = ")
            return brief + scores + paragraph(line + self._verdict(winner), "arithmetic")
        wrong = [test.unit for test in self.worked.tests if test.is_mistake]
        if self.is_testing or not wrong:
            return html + scores
        if self.is_picture or len(wrong) > _MOST_MISTAKES:
            names = ", ".join(map(self.label if len(wrong) > _MOST_MISTAKES else self._with_score, wrong))
            html += "".join(
                paragraph(tr("True class: {name}", name=self._with_score(each))) for each in self._limits
            )
            return html + paragraph(tr("Units that make a mistake: {names}", names=names))
        return html + _table(map(self._test_row, [*self._limits, *wrong]))

    def _all_scores(self) -> str:
        """Each class with its score, several to a row."""
        across = 2 if self.has_long_names else 5
        cells = [
            f"{self.label(each)}&nbsp;{upright(number(score))}&nbsp;&nbsp;"
            for each, score in self.worked.point.scores.items()
        ]
        return _table(cells[first : first + across] for first in range(0, len(cells), across))

    def _with_score(self, unit: int) -> str:
        score = upright(number(self.worked.point.scores[unit]))
        return tr("{name} (score {score})", name=self.label(unit), score=score)

    def _verdict(self, winner: Winner) -> str:
        if self.is_testing:
            return strong("?")
        if winner.unit == self.own:
            return self.label(winner.unit) + maths(f" = {self.symbols.label}")
        return self.label(winner.unit) + upright(" ≠ ") + self.label(self.own)

    def _test_row(self, unit: int, has_terms: bool = True) -> list[str]:
        test, terms, value = self._tests.get(unit), self.score_terms(unit), self.worked.point.scores[unit]
        if isinstance(test, Comparison) and test.label:
            terms, value = signed(test.label, f"({terms})"), test.value
        left = maths(f"{terms} = ") if has_terms else ""
        if self.is_testing:
            return self.row(unit, left + strong("?"))
        if test is None:
            notes = [small(tr("true class"))] if unit in self._limits else []
            return self.row(unit, left + upright(number(value)), *notes)
        left += strong(number(value), "negative" if test.is_mistake else "proof")
        if isinstance(test, Comparison):
            return self.row(unit, left + maths(self._ending(test)))
        note = f"{self.label(unit)} {win_note(test)}" if self.has_long_names else win_note(test)
        verdict = maths(f"{self.symbols.output} {'=' if unit == self.own else '≠'} {self.symbols.label}")
        return self.row(unit, left, small(f"{note}:&nbsp;{verdict}"))

    def _ending(self, test: Comparison) -> str:
        """Each unit has its own label, so a row gives that as a number."""
        if not test.output:
            return self.conclusion(test)
        output, wanted = (self.notation.class_name(y) for y in (test.output, -test.output))
        return f"  ⇒  {output} ≠ {wanted}" if test.is_mistake else f"  ⇒  {output}"

    def unchanged(self) -> str:
        """The test has just written out the weights, or else there are too many."""
        return paragraph(tr("No mistake, so no correction."), "remark")

    @property
    def _corrected(self) -> list[int]:
        """Those that gain the point come first."""
        gains = self.worked.gains
        return sorted((each for each in self.order if each in gains), key=lambda each: gains[each] < 0)

    def correction(self, rule: str) -> str:
        if self.is_picture or self.run.samples.features > _MOST_FEATURES:
            return correcting() + self._corrections_in_symbols()
        if self.settings.rate_varies or self.step.eta * self.settings.step_factor != 1:
            rule += self.rate_note()
        if len(self._corrected) > _MOST_CLASSES:
            return correcting(rule) + self._corrections_in_symbols()
        rows = _table(map(self._correction_row, self._corrected))
        return or_briefly(correcting(rule) + rows, or_briefly(rows, self._corrections_in_symbols(), 3), 2)

    def _correction_row(self, unit: int) -> list[str]:
        before, after, symbols = self.step.before[unit], self.step.after[unit], self.symbols
        gain = self.worked.gains[unit]
        if len(self.x) > _SHORT_VECTOR:  # The test and the heading have just shown these numbers.
            left = f"{symbols.w}{self.digits.times(gain)}{symbols.x_in_correction}"
        else:
            added = self.digits.times(gain) + self.of_point(self.written(self.x))
            left = f"{symbols.w} = {self.written_unit(before, unit)}{added}"
        pieces = [solved(left, self.written_unit(after, unit))]
        if self.notation.has_separate_bias:
            old, new = (of_weight(number(each.b), BIAS, unit) for each in (before, after))
            left = f"{symbols.b} = {old}{plus(gain)} = ".replace(" ", "\N{NO-BREAK SPACE}")
            pieces.append(maths(left) + strong(new))
        return self.row(unit, *pieces)

    def _corrections_in_symbols(self) -> str:
        """A line for the classes that gain alike."""
        html, gains, w = "", self.worked.gains, self.symbols.w + SUBSCRIPT
        for gain in dict.fromkeys(gains[each] for each in self._corrected):
            classes = [each for each in self._corrected if gains[each] == gain]
            formula = maths(f"{w} ← {w}{self.digits.times(gain)}{self.symbols.x_in_correction}")
            if len(classes) == 1:
                name = class_name(self.run.samples.dataset, classes[0], _NAME_LETTERS)
                line = subscripted(formula, escape(name))
            else:
                line = subscripted(formula) + maths(",  c = ") + ", ".join(map(self.label, classes))
            html += paragraph(line, "arithmetic")
        return html

    def remark(self) -> str:
        again, point = self.step.revisited, self.point_name
        said = max(self.order, key=again.point.scores.__getitem__)
        if self._limits and again.gains and again.point.scores[said] == again.point.scores[self.own]:
            name = self.label(self.own)
            return tr(
                "Now {name} is not far enough ahead at {point}: still a mistake.", name=name, point=point
            )
        if said == self.own:
            return tr("Now {name} wins at {point}, as it should.", name=self.label(said), point=point)
        return tr("Now {name} wins at {point}: still a mistake.", name=self.label(said), point=point)


class ClassesPresenter(Presenter[Units]):
    working_kind = ClassesWorking
    has_few_weights = False
    test_shows_weights = True

    def _for_each_class(self, formula: str) -> str:
        """The label and the output, where each unit has its own."""
        for letter in (self.symbols.label, self.symbols.output):
            formula = formula.replace(letter, letter + SUBSCRIPT)
        return formula

    def tested(self, is_margin: bool) -> str:
        score = _score(self.notation)
        return f"{self._for_each_class(self.notation.sign)}({score})" if is_margin else score

    def test_rule(self, test: Comparison | None = None, asks: bool = False) -> str:
        return subscripted(super().test_rule(test, asks))

    def correction_rule(self) -> str:
        symbols, gain = self.symbols, self._for_each_class(self.rule.gain_factor) or GAIN + SUBSCRIPT
        w, b = symbols.w + SUBSCRIPT, symbols.b + SUBSCRIPT
        formula = f"{w} ← {w} + {gain}{symbols.x_in_correction}"
        if self.notation.has_separate_bias:
            formula += f",  {b} ← {b} + {gain}"
        return subscripted(maths(formula)) + self._constants(self.rule.gain_formula) + self._rate_rule()

    def added_and_taken(self, loser: str) -> str:
        """The correction where the true class gains the point, and the class with this letter loses it."""
        symbols, w = self.symbols, self.symbols.w + SUBSCRIPT
        formula = ",&nbsp; ".join(
            subscripted(maths(f"{w} ← {w} {sign} {symbols.rate}{symbols.x_in_correction}"), maths(letter))
            for sign, letter in (("+", symbols.label), ("−", loser))
        )
        if self.notation.has_separate_bias:
            return tr("{formula}, and {b} likewise", formula=formula, b=maths(symbols.b))
        return formula

    def loss_name(self) -> str:
        if not self.rule.trains_each_line:
            return tr("the winner's score less the true class's, over the mistakes")
        return tr("{formula} over the mistakes", formula=subscripted(maths(f"−Σ {self.tested(True)}")))

    def weights_text(self, weights: Units, samples: Samples) -> str:
        if (weights.whole == weights.whole[0]).all():
            return tr("Every class: {weights}", weights=weights_text(weights[0], self.notation))
        if not _is_small(samples):
            return tr(
                "{classes} classes, each with its own {w}", classes=len(weights), w=maths(self.symbols.w)
            )
        return "<br>".join(
            f"{class_label(samples.dataset, each, _NAME_LETTERS)}&nbsp;&nbsp; "
            + weights_text(weights[each], self.notation, each)
            for each in weights.classes.order
        )

    def answer(self, weights: Units, samples: Samples) -> str:
        name = {Book.LI_HANG: "f(x)", Book.LIN: "h(x)"}.get(self.settings.notation, self.symbols.output)
        rule, sums = maths(f"{name} = ") + argmax(self.notation), ""
        if not _is_small(samples):
            return rule
        for each in weights.classes.order:
            total = score_sum(weights[each], samples, self.notation, unit=each)
            label = class_label(samples.dataset, each, _NAME_LETTERS)
            sums += f"<br>{label}&nbsp;&nbsp; {'≈ ' if total.is_rounded else ''}{total.html}"
        return rule + or_briefly(sums, "", 2)

    def class_of(self, samples: Samples, index: int) -> str:
        return class_label(samples.dataset, int(samples.dataset.classes[index]))

    def layer_names(self) -> dict[Layer, str]:
        return {
            Layer.SHADING: tr("Shaded regions"),
            Layer.EQUATION: tr("Each class’s own line"),
            Layer.PREVIOUS: tr("The borders before"),
        }
