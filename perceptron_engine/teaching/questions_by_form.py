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
from perceptron_engine.rules.kernel import KernelPerceptron
from perceptron_engine.runs.notation import subscript
from perceptron_engine.runs.run import AnyRun, Learner
from perceptron_engine.runs.timeline import Unit

from .hand_forms import DualForm, State, hand_form, why_not_by_hand
from .questions import Answer, AnySlip, Ask, Field, Miss, Question
from .slips import Slip, slip_in_test, slipped_states

T = TypeVar("T")

MOST_FEATURES, MOST_POINTS, MOST_IN_A_BATCH = 9, 1000, 12
WHOLE_MATRIX_UP_TO = 5
MOST_TERMS = 3
"""Of a score from a larger matrix, the student works out this many terms and is given the rest."""


class PracticeReason(Reason):
    ON_FLOATS = (
        "This rule runs on rounded numbers, so a hand calculation cannot be checked exactly. "
        "Choose the perceptron in the Rule tab."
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
    """One visit of a run with one w and one b: the score, the test, and then any correction."""

    def __init__(self, run: AnyRun, number: int) -> None:
        self.run, self.number, self.step = run, number, run.step(number)
        self.form = hand_form(run.settings, run.samples)
        self.settings, self.notation = run.settings, self.form.notation
        self.points: list[int] = self.step.points.tolist()
        self._updates = run.count(Unit.UPDATE, number - 1)
        self.before = self.form.state_of(run, self._updates)
        self.after = self.form.state_of(run, self.step.update) if self.step.update else self.before
        self.full_step = self.step.eta * run.settings.step_factor

    @property
    def point(self) -> int:
        return self.points[0]

    @cached_property
    def questions(self) -> list[Question]:
        return list(self._questions())

    def _questions(self) -> Iterator[Question]:
        yield Question(Ask.SCORE, (self._score(self.score_name, self.point),))
        yield self._test(self.step.update is not None, slip_in_test(self.form, self.before, self.point))
        if self.step.update:
            if self.settings.chooses_its_rate:
                yield self._rate()
            yield self._correction()

    @property
    def score_name(self) -> str:
        net = self.notation.diagram.net
        return f"{net} = {self.notation.score}" if net else self.notation.score

    @cached_property
    def _earlier(self) -> State:
        return self.form.state_of(self.run, max(0, self._updates - 1))

    def _score_slips(self, point: int, unit: int) -> Iterator[tuple[AnySlip, Fraction]]:
        score, b = self.form.scores(self.before, point)[unit], self.before[unit].b
        yield Slip.BIAS_IN_SCORE, score - b
        if self.form.labels(point)[unit] < 0 and not self.form.is_argmax:
            yield Miss.MARGIN_FOR_SCORE, -score
        yield Miss.BIAS_SIGN_IN_SCORE, score - 2 * b
        yield Miss.EARLIER_WEIGHTS, self.form.scores(self._earlier, point)[unit]

    def _score(self, name: str, point: int, unit: int | None = None) -> Field:
        score = self.form.scores(self.before, point)[unit or 0]
        return _number(name, score, Miss.CHECK_SCORE, self._score_slips(point, unit or 0), unit)

    def _test(self, is_mistake: bool, slip: Slip, unit: int | None = None) -> Question:
        if slip is Slip.BIAS_IN_SCORE:  # The score has just been checked.
            slip = Slip.SIGN_IN_TEST
        return Question(Ask.TEST, (_number("", Fraction(is_mistake), slip),), unit=unit, options=2)

    def _rate(self) -> Question:
        x, size = self.form.x(self.point), abs(self.form.scores(self.before, self.point)[0])
        slips: list[tuple[AnySlip, Fraction]] = [
            (Miss.ONLY_TO_THE_LINE, size / (linear.dot(x, x) + self.settings.bias))
        ]
        if any(x):
            slips.append((Miss.BIAS_INPUT_LEFT_OUT, Fraction(absolute_rate(size, x, bias=False))))
        rate = _number(self.notation.symbols.rate, self.step.eta, Slip.ABSOLUTE_RATE, slips)
        return Question(Ask.RATE, (rate,))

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
        return list(slipped_states(self.form, self.before, self.points, self.step.eta))

    @property
    def _corrected_name(self) -> str:
        return self.notation.symbols.w

    def _correction(self, unit: int | None = None) -> Question:
        labels = ((self._corrected_name, Slip.CHECK_W), (self.notation.symbols.b, Slip.CHECK_B))
        slips = ((slip, state[unit or 0]) for slip, state in self._slipped)
        return self._weights_question(Ask.CORRECTION, self.after[unit or 0], labels, slips, unit)


class BatchVisit(Visit):
    """Every score, the mistakes, their sum, and the new weights."""

    def _questions(self) -> Iterator[Question]:
        everyone = range(self.form.count)
        yield Question(Ask.SCORE, tuple(self._score(self.notation.point(i), i) for i in everyone))
        yield self._mistakes()
        if self.points:
            yield self._sum()
            yield self._correction()

    def _mistakes(self) -> Question:
        def listed(points: Iterable[int]) -> Vector:
            return tuple(Fraction(point + 1) for point in sorted(points))

        form, wrong = self.form, set(self.points)
        alike: dict[Slip, set[int]] = {}
        for point in range(form.count):
            slip = slip_in_test(form, self.before, point)
            alike.setdefault(Slip.SIGN_IN_TEST if slip is Slip.BIAS_IN_SCORE else slip, set()).add(point)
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
    def has_kernel(self) -> bool:
        return isinstance(self.settings, KernelPerceptron)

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
        return "K" if self.has_kernel else "G"

    def entry_name(self, i: int, j: int) -> str:
        comma = "," if max(i, j) >= 9 else ""
        return f"{self.letter}{subscript(i + 1)}{comma}{subscript(j + 1)}"

    @property
    def score_name(self) -> str:
        score = f"Σⱼ αⱼ{self.label}ⱼ{self.letter}ⱼᵢ"
        return f"{score} + {self.notation.symbols.b}" if self.settings.bias else score

    @property
    def label(self) -> str:
        """The letter for a label of ±1."""
        return "y" if self.settings.zero_one else self.notation.symbols.label

    def _questions(self) -> Iterator[Question]:
        if self.cells:
            yield Question(Ask.MATRIX, tuple(map(self._entries, self.cells)))
        yield from super()._questions()
        if self.number == self.run.visits and not self.has_kernel:
            yield self._final_w()

    def _entries(self, cells: list[tuple[int, int]]) -> Field:
        form, settings = self.form, self.settings
        answer = tuple(form.gram(i, j) for i, j in cells)
        dots = [linear.dot(form.x(i), form.x(j)) for i, j in cells]
        slips: list[tuple[AnySlip, Vector]] = [(Miss.BIAS_IN_GRAM, tuple(dot + 1 for dot in dots))]
        if isinstance(settings, KernelPerceptron):
            partly = ((Fraction(0), 1), (settings.offset, 1), (Fraction(0), settings.degree))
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


class ClassesVisit(Visit):
    """Each class's score, the winner or each unit's test, and a correction for each unit that changes."""

    def _questions(self) -> Iterator[Question]:
        form, point = self.form, self.point
        yield Question(Ask.SCORE, tuple(self._score(n, point, u) for u, n in enumerate(form.class_names)))
        signs = form.signs(self.before, point)
        if form.is_argmax:
            yield self._winner()
        else:
            for unit, sign in enumerate(signs):
                yield self._test(sign != 0, self._slip_in_unit(unit), unit)
        for wanted in (1, -1):
            yield from (self._correction(unit) for unit, sign in enumerate(signs) if sign == wanted)

    def _winner(self) -> Question:
        scores = self.form.scores(self.before, self.point)
        tied = [Fraction(unit) for unit, score in enumerate(scores) if score == max(scores)]
        winner = _number("", tied[0], Miss.CHECK_WINNER, ((Slip.FIRST_WINS, unit) for unit in tied))
        return Question(Ask.WINNER, (winner,), options=len(scores))

    def _slip_in_unit(self, unit: int) -> Slip:
        form, point, threshold = self.form, self.point, self.settings.threshold
        margin = form.labels(point)[unit] * form.scores(self.before, point)[unit]
        if threshold and 0 <= margin <= threshold:
            return Slip.THRESHOLD
        if margin == 0:
            return Slip.ZERO_COUNTS if form.signs(self.before, point)[unit] else Slip.ZERO_ELSEWHERE
        return Slip.EVERY_UNIT


def visit_of(run: AnyRun, number: int) -> Visit:
    """Visits count from 1. Refuses a run that cannot be practised."""
    if refusal := why_no_practice(run.settings, run.samples.dataset):
        raise refusal
    form = hand_form(run.settings, run.samples)
    if form.is_dual:
        return DualVisit(run, number)
    if form.class_names:
        return ClassesVisit(run, number)
    return BatchVisit(run, number) if form.is_batch else Visit(run, number)
