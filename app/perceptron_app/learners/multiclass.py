"""What argmax and one against all share: each class has a unit of its own."""

from collections.abc import Iterable
from fractions import Fraction
from functools import cached_property
from html import escape

from perceptron_app.i18n import tr
from perceptron_app.text.brevity import or_briefly
from perceptron_app.text.class_marks import class_label, class_mark, class_name
from perceptron_app.text.equation import score_sum, upright
from perceptron_app.text.markup import (
    maths,
    number,
    paragraph,
    plus,
    quiet,
    strong,
    with_one_rounding_mark,
)
from perceptron_app.text.weights import weights_text
from perceptron_engine.base.linear import Weights
from perceptron_engine.data.plane import Plane
from perceptron_engine.data.samples import Samples
from perceptron_engine.runs.settings import Book
from perceptron_engine.runs.units import Units

from .presenter import Presenter, Working

_MOST_CLASSES, _MOST_FEATURES = 4, 5
"""Up to these sizes, every class's arithmetic is written out."""
_SHORT_VECTOR = 3
_NAME_LETTERS, _ROW_NAME_LETTERS = 16, 6
SUBSCRIPT = "\N{INVISIBLE SEPARATOR}"
"""Marks the places in a formula where a class's subscript goes."""
_ANY_CLASS = "<i>c</i>"


def subscripted(html: str, subscript: str = _ANY_CLASS) -> str:
    return html.replace(SUBSCRIPT, f"<sub>{subscript}</sub>")


def is_small(samples: Samples) -> bool:
    return samples.dataset.class_count <= _MOST_CLASSES and samples.features <= _MOST_FEATURES


def _worked(*pieces: str) -> str:
    """Pieces of arithmetic that take little height. They share a line if there is room."""
    return paragraph(
        "&nbsp;&nbsp; ".join(f"<big>{with_one_rounding_mark(piece)}</big>" for piece in pieces), "tight"
    )


def plain_table(rows: Iterable[Iterable[str]]) -> str:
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
        product = symbols.product.replace(symbols.w, symbols.w + SUBSCRIPT)
        return f"{product} + {symbols.b}{SUBSCRIPT}" if self.notation.has_separate_bias else product

    @property
    def argmax(self) -> str:
        return subscripted(upright(f"argmax{SUBSCRIPT}\N{NO-BREAK SPACE}") + maths(f"({self.score})"))

    def class_weights(self, weights: Units) -> tuple[Weights, ...]:
        return tuple(weights)

    def boundary(self, weights: Units, samples: Samples, plane: Plane) -> None:
        return None

    def weights_text(self, weights: Units, samples: Samples) -> str:
        if (weights.whole == weights.whole[0]).all():
            return tr("Every class: {weights}", weights=weights_text(weights[0], self.notation))
        if not is_small(samples):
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
        if not is_small(samples):
            return rule
        for each in weights.classes.order:
            total = score_sum(weights[each], samples, self.notation)
            label = class_label(samples.dataset, each, _NAME_LETTERS)
            sums += f"<br>{label}&nbsp;&nbsp; {'≈ ' if total.is_rounded else ''}{total.html}"
        return rule + or_briefly(sums, "", 2)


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
        scores = self.step.worked.point.scores
        return tuple(scores[each] for each in range(len(scores)))

    @cached_property
    def corrected(self) -> dict[int, int]:
        gains = self.step.worked.gains
        return {each: 1 if gains[each] > 0 else -1 for each in self.order if each in gains}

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

    def all_scores(self) -> str:
        """Each class with its score, several to a row."""
        rows, across = [], 2 if self.has_long_names else 5
        for first in range(0, len(self.order), across):
            classes = self.order[first : first + across]
            rows.append(
                [
                    f"{self.label(each)}&nbsp;{upright(number(self.scores[each]))}&nbsp;&nbsp;"
                    for each in classes
                ]
            )
        return plain_table(rows)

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
        rows = plain_table(self._correction_row(each) for each in self._added_first())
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
            formula = maths(
                f"{symbols.w}{SUBSCRIPT} ← {symbols.w}{SUBSCRIPT}{times}{symbols.x_in_correction}"
            )
            if len(classes) == 1:
                line = subscripted(formula, escape(class_name(dataset, classes[0], _NAME_LETTERS)))
            else:
                line = subscripted(formula) + maths(",  c = ") + ", ".join(map(self.label, classes))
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
