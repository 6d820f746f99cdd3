"""The questions of one visit, in the form being studied, with their answers and likely slips."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import cached_property
from typing import TypeVar

from perceptron_engine.base import linear
from perceptron_engine.base.linear import Vector, Weights
from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.rules.absolute import absolute_rate
from perceptron_engine.runs.kernels import Polynomial
from perceptron_engine.runs.notation import subscript
from perceptron_engine.runs.rule import Comparison, Winner, Worked
from perceptron_engine.runs.run import AnyRun, Learner

from .hand_forms import DualForm, State, hand_form, why_not_by_hand
from .questions import Answer, AnySlip, Ask, Field, Miss, Question
from .slips import Slip, slip_in_one_test, slip_in_rate, slipped_states

T = TypeVar("T")

MOST_FEATURES, MOST_POINTS, MOST_IN_A_BATCH = 9, 1000, 12
WHOLE_MATRIX_UP_TO = 5
MOST_TERMS = 3
"""Of a score from a larger matrix, the student works out this many terms and is given the rest."""


class PracticeReason(Reason):
    ON_FLOATS = (
        "This rule runs on rounded numbers, so a hand calculation cannot be checked exactly. "
        "Choose the perceptron in the rule’s settings."
    )
    ROUNDED_POINTS = (
        "Standardising rounded these points, so a hand calculation cannot be checked exactly. "
        "Turn Standardise off, under Columns."
    )
    MANY_FEATURES = "Each score would take {count:,} products. Practice takes up to {most} features."
    MANY_POINTS = "One epoch would take {count:,} visits. Practice takes up to {most:,} points."
    LARGE_BATCH = "The batch rule scores all {count:,} points at every step. Practice takes up to {most}."


def why_no_practice(settings: Learner, dataset: Dataset) -> Refusal | None:
    if why_not_by_hand(settings):
        return Refusal(PracticeReason.ON_FLOATS)
    if dataset.is_rounded:
        return Refusal(PracticeReason.ROUNDED_POINTS)
    try:
        features = settings.feature_map(dataset.features).count
    except Refusal as refusal:
        return refusal
    if features > MOST_FEATURES:
        return Refusal(PracticeReason.MANY_FEATURES, count=features, most=MOST_FEATURES)
    if not settings.visits_one_point and len(dataset) > MOST_IN_A_BATCH:
        return Refusal(PracticeReason.LARGE_BATCH, count=len(dataset), most=MOST_IN_A_BATCH)
    if len(dataset) > MOST_POINTS:
        return Refusal(PracticeReason.MANY_POINTS, count=len(dataset), most=MOST_POINTS)
    return None


def _known(right: T, slips: Iterable[tuple[AnySlip, T]]) -> dict[T, AnySlip]:
    """Each wrong value with the first slip that gives it."""
    known: dict[T, AnySlip] = {}
    for slip, value in slips:
        if value != right:
            known.setdefault(value, slip)
    return known


def _number(
    name: str,
    value: Fraction,
    otherwise: AnySlip,
    slips: Iterable[tuple[AnySlip, Fraction]] = (),
    unit: int | None = None,
) -> Field:
    return Field(name, (value,), otherwise, _known((value,), ((s, (v,)) for s, v in slips)), unit)


def combination(terms: Iterable[tuple[Fraction | int, Vector]], length: int) -> Weights:
    """Σ m·x and Σ m."""
    total = Weights((Fraction(0),) * length, Fraction(0))
    for multiple, x in terms:
        total = linear.correct(total, x, 1, Fraction(multiple), bias=True)
    return total


class Visit:
    """The scores, each of the rule's tests, and a correction for each unit that gains."""

    def __init__(self, run: AnyRun, number: int) -> None:
        self.run, self.number, self.step = run, number, run.step(number)
        self.form = hand_form(run.settings, run.samples)
        self.settings, self.notation = run.settings, self.form.notation
        self.points: list[int] = self.step.points.tolist()
        self.before = self.form.state_of(run, self.step.earlier)
        self.after = self.form.state_of(run, self.step.update) if self.step.update else self.before
        self._epoch_rate = run.settings.rate(self.step.epoch - 1)
        self.full_step = self.step.eta * run.settings.step_factor

    @property
    def point(self) -> int:
        return self.points[0]

    @cached_property
    def questions(self) -> list[Question]:
        return list(self._questions())

    def worked_on(self, point: int) -> Worked:
        """Its units go by their places in the state."""
        return self.form.worked(self.before, point, self._epoch_rate)

    @cached_property
    def worked(self) -> Worked:
        return self.worked_on(self.point)

    def _questions(self) -> Iterator[Question]:
        gains, names = self.worked.gains, self.form.class_names or (self.score_name,)
        yield Question(Ask.SCORE, tuple(self._score(name, self.point, u) for u, name in enumerate(names)))
        for test in self.worked.tests:
            yield self._winner(test) if isinstance(test, Winner) else self._test(test)
        if gains and self.form.rule.rate_formula:
            yield self._rate()
        yield from map(self._correction, sorted(gains, key=lambda unit: (gains[unit] < 0, unit)))

    def _named(self, unit: int) -> int | None:
        """A single unit needs no name."""
        return unit if self.form.class_names else None

    @property
    def score_name(self) -> str:
        net = self.notation.diagram.net
        return f"{net} = {self.notation.score}" if net else self.notation.score

    @cached_property
    def _earlier(self) -> State:
        return self.form.state_of(self.run, max(0, self.step.earlier - 1))

    def _score_slips(self, point: int, unit: int) -> Iterator[tuple[AnySlip, Fraction]]:
        score, b = self.form.scores(self.before, point)[unit], self.before[unit].b
        yield Slip.BIAS_IN_SCORE, score - b
        tests = self.worked_on(point).comparisons
        if self.form.labels(point)[unit] < 0 and any(test.label or test.output for test in tests):
            yield Miss.MARGIN_FOR_SCORE, -score
        yield Miss.BIAS_SIGN_IN_SCORE, score - 2 * b
        yield Miss.EARLIER_WEIGHTS, self.form.scores(self._earlier, point)[unit]

    def _score(self, name: str, point: int, unit: int = 0) -> Field:
        score = self.form.scores(self.before, point)[unit]
        return _number(name, score, Miss.CHECK_SCORE, self._score_slips(point, unit), self._named(unit))

    def _test(self, test: Comparison) -> Question:
        field = _number("", Fraction(test.is_mistake), slip_in_one_test(self.form, self.worked, test))
        return Question(Ask.TEST, (field,), unit=self._named(test.unit), options=2, test=test)

    def _winner(self, winner: Winner) -> Question:
        scores = self.worked.point.scores
        tied = ((Slip.FIRST_WINS, Fraction(unit)) for unit in scores if scores[unit] == scores[winner.unit])
        field = _number("", Fraction(winner.unit), Miss.CHECK_WINNER, tied)
        return Question(Ask.WINNER, (field,), options=len(scores))

    def _rate(self) -> Question:
        otherwise = slip_in_rate(self.form)
        slips = self._absolute_slips() if otherwise is Slip.ABSOLUTE_RATE else ()
        return Question(Ask.RATE, (_number(self.notation.symbols.rate, self.step.eta, otherwise, slips),))

    def _absolute_slips(self) -> Iterator[tuple[AnySlip, Fraction]]:
        x, size = self.worked.point.x, abs(self.worked.point.score)
        yield Miss.ONLY_TO_THE_LINE, size / (linear.dot(x, x) + self.settings.bias)
        if any(x):
            yield Miss.BIAS_INPUT_LEFT_OUT, Fraction(absolute_rate(size, x, bias=False))

    def as_typed(self, weights: Weights) -> Answer:
        """A field for w and one for b, or one for both in a book that joins them."""
        if self.notation.is_augmented:
            return ((weights.b, *weights.w),)
        return (weights.w, (weights.b,)) if self.settings.bias else (weights.w,)

    def _weights_question(
        self,
        ask: Ask,
        weights: Weights,
        labels: tuple[tuple[str, AnySlip], tuple[str, AnySlip]],
        slips: Iterable[tuple[AnySlip, Weights]],
        unit: int | None = None,
    ) -> Question:
        """`labels` has the name of each field, and what to say if no slip explains it."""
        answer = self.as_typed(weights)
        has_bias_first = self.notation.is_augmented and not self.form.is_dual
        fields = tuple(
            Field(name, values, otherwise, has_bias_first=has_bias_first)
            for values, (name, otherwise) in zip(answer, labels, strict=False)
        )
        return Question(ask, fields, _known(answer, ((s, self.as_typed(w)) for s, w in slips)), unit)

    @cached_property
    def _slipped(self) -> list[tuple[Slip, State]]:
        return list(slipped_states(self.form, self.before, self.points, self._epoch_rate))

    @property
    def _corrected_name(self) -> str:
        return self.notation.symbols.w

    def _correction(self, unit: int = 0) -> Question:
        labels = ((self._corrected_name, Slip.CHECK_W), (self.notation.symbols.b, Slip.CHECK_B))
        slips = ((slip, state[unit]) for slip, state in self._slipped)
        return self._weights_question(Ask.CORRECTION, self.after[unit], labels, slips, self._named(unit))


class BatchVisit(Visit):
    """Every score, the mistakes, their sum, and the new weights."""

    def _questions(self) -> Iterator[Question]:
        everyone = range(self.form.count)
        yield Question(Ask.SCORE, tuple(self._score(self.notation.point(i), i) for i in everyone))
        yield self._mistakes()
        if self.points:
            if self._adds_plain_steps:
                yield self._sum()
            yield self._correction()

    @property
    def _adds_plain_steps(self) -> bool:
        """Whether the correction is the step times Σ yx."""
        visits = map(self.worked_on, self.points)
        return all(each.gains[0] == self.full_step * each.point.y for each in visits)

    def _mistakes(self) -> Question:
        def listed(points: Iterable[int]) -> Vector:
            return tuple(Fraction(point + 1) for point in sorted(points))

        form, wrong = self.form, set(self.points)
        alike: dict[Slip, set[int]] = {}
        for point in range(form.count):
            worked = self.worked_on(point)
            for test in worked.tests:
                alike.setdefault(slip_in_one_test(form, worked, test), set()).add(point)
        slips = [(slip, listed(wrong ^ {point})) for slip, points in alike.items() for point in points]
        slips += [(slip, listed(wrong ^ points)) for slip, points in alike.items()]
        mistakes = Field("", listed(wrong), Miss.CHECK_MISTAKES, _known(listed(wrong), slips))
        return Question(Ask.MISTAKES, (mistakes,), options=form.count)

    def total(self, points: Iterable[int] | None = None, times: Fraction | int = 1) -> Weights:
        """Σ yx and Σ y, over the mistakes unless other points are given."""
        form, chosen = self.form, self.points if points is None else points
        return combination(((times * form.labels(i)[0], form.x(i)) for i in chosen), form.samples.features)

    def _sum_slips(self) -> Iterator[tuple[AnySlip, Weights]]:
        form = self.form
        yield Slip.WRONG_SIGN, self.total(times=-1)
        unsigned = combination(((1, form.x(i)) for i in self.points), form.samples.features)
        yield Miss.LABELS_LEFT_OUT, unsigned
        yield Miss.RATE_IN_SUM, self.total(times=self.full_step)
        yield Slip.MEAN_FOR_SUM, self.total(times=Fraction(1, len(self.points)))
        for point in range(form.count):
            slip = Slip.POINT_LEFT_OUT if point in self.points else Slip.EXTRA_POINT
            yield slip, self.total(set(self.points) ^ {point})

    def _sum(self) -> Question:
        signs = f"Σ {self.notation.sign}"
        labels = ((signs + self.notation.symbols.x, Miss.CHECK_SUM), (signs, Miss.CHECK_SUM))
        return self._weights_question(Ask.SUM, self.total(), labels, self._sum_slips())


class DualVisit(Visit):
    """The matrix, a score from it, the test, α and b, and at the very end w."""

    form: DualForm

    @property
    def has_whole_matrix(self) -> bool:
        return self.form.count <= WHOLE_MATRIX_UP_TO

    @cached_property
    def terms(self) -> list[int]:
        """The points whose terms of the score the student works out."""
        if self.has_whole_matrix:
            return list(range(self.form.count))
        return [j for j, alpha in enumerate(self.before[0].w) if alpha][:MOST_TERMS]

    def term(self, j: int) -> Fraction:
        return self.before[0].w[j] * self.form.labels(j)[0] * self.form.gram(j, self.point)

    @cached_property
    def other_terms(self) -> list[int]:
        return [j for j, alpha in enumerate(self.before[0].w) if alpha and j not in self.terms]

    @cached_property
    def rest(self) -> Fraction:
        """What the other terms add up to."""
        return sum(map(self.term, self.other_terms), Fraction(0))

    @cached_property
    def cells(self) -> list[list[tuple[int, int]]]:
        """For each field, the entries asked for: all at the start, or of many a few in the first epoch."""
        if self.has_whole_matrix:
            return [[(i, j) for j in self.terms] for i in self.terms] if self.number == 1 else []
        return [[(j, self.point)] for j in self.terms] if self.step.epoch == 1 else []

    @property
    def letter(self) -> str:
        return "K" if self.form.kernel else "G"

    def entry_name(self, i: int, j: int) -> str:
        comma = "," if max(i, j) >= 9 else ""
        return f"{self.letter}{subscript(i + 1)}{comma}{subscript(j + 1)}"

    @property
    def score_name(self) -> str:
        return self.notation.dual_score(f"{self.letter}ⱼᵢ")

    def _questions(self) -> Iterator[Question]:
        if self.cells:
            yield Question(Ask.MATRIX, tuple(map(self._entries, self.cells)))
        yield from super()._questions()
        if self.number == self.run.visits and not self.form.kernel:
            yield self._final_w()

    def _entries(self, cells: list[tuple[int, int]]) -> Field:
        form, kernel = self.form, self.form.kernel
        answer = tuple(form.gram(i, j) for i, j in cells)
        dots = [linear.dot(form.x(i), form.x(j)) for i, j in cells]
        slips: list[tuple[AnySlip, Vector]] = [(Miss.BIAS_IN_GRAM, tuple(dot + 1 for dot in dots))]
        if isinstance(kernel, Polynomial):
            partly = ((Fraction(0), 1), (kernel.offset, 1), (Fraction(0), kernel.degree))
            slips = [(Miss.KERNEL_UNFINISHED, tuple((dot + c) ** p for dot in dots)) for c, p in partly]
        name = self.entry_name(*cells[0])
        if len(cells) > 1:
            name = f"{self.letter}{subscript(cells[0][0] + 1)}ⱼ"
        return Field(name, answer, Miss.CHECK_MATRIX, _known(answer, slips))

    def _score_slips(self, point: int, unit: int) -> Iterator[tuple[AnySlip, Fraction]]:
        yield from super()._score_slips(point, unit)
        alpha, b = self.before[0]
        unsigned = (alpha[j] * self.form.gram(j, point) for j in self.terms)
        yield Miss.LABELS_LEFT_OUT, sum(unsigned, b + self.rest)

    @property
    def _corrected_name(self) -> str:
        return f"α{subscript(self.point + 1)}"

    def as_typed(self, weights: Weights) -> Answer:
        """Only the visited point's α changes, and b stands apart in every book."""
        alpha = (weights.w[self.point],)
        return (alpha, (weights.b,)) if self.settings.bias else (alpha,)

    @cached_property
    def final_terms(self) -> list[tuple[Fraction, Vector]]:
        """αᵢyᵢ and xᵢ of the points with α above 0, after this visit."""
        form = self.form
        return [(a * form.labels(i)[0], form.x(i)) for i, a in enumerate(self.after[0].w) if a]

    @cached_property
    def final_rest(self) -> Weights | None:
        """Of many points, what the terms after the first few add up to."""
        if len(self.final_terms) <= WHOLE_MATRIX_UP_TO:
            return None
        return combination(self.final_terms[MOST_TERMS:], self.form.samples.features)

    def _final_w(self) -> Question:
        def total(terms: Iterable[tuple[Fraction | int, Vector]]) -> Vector:
            return Visit.as_typed(self, combination(terms, self.form.samples.features))[0]

        terms, notation = self.final_terms, self.notation
        slips = [
            (Miss.LABELS_LEFT_OUT, total((abs(signed), x) for signed, x in terms)),
            (Miss.ALPHA_LEFT_OUT, total((1 if signed > 0 else -1, x) for signed, x in terms)),
        ]
        w = total(terms)
        field = Field(notation.symbols.w, w, Miss.CHECK_FINAL, _known(w, slips), None, notation.is_augmented)
        return Question(Ask.FINAL_W, (field,))


def visit_of(run: AnyRun, number: int) -> Visit:
    """Visits count from 1. Refuses a run that cannot be practised."""
    if refusal := why_no_practice(run.settings, run.samples.dataset):
        raise refusal
    if run.rule.has_alpha:
        return DualVisit(run, number)
    return Visit(run, number) if run.settings.visits_one_point else BatchVisit(run, number)
