"""Each rule as a student works it on paper, from any state, and the columns of the answer table."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from perceptron_engine.base import linear
from perceptron_engine.base.linear import Vector, Weights
from perceptron_engine.base.reasons import Reason, Refusal, translatable
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.data.samples import Samples
from perceptron_engine.runs.alpha import require_alpha_fits
from perceptron_engine.runs.notation import Notation, subscript
from perceptron_engine.runs.rule import NO_UNIT, Comparison, Scored, Winner, Worked
from perceptron_engine.runs.run import AnyRun, Learner
from perceptron_engine.runs.timeline import Schedule
from perceptron_engine.runs.units import classes_of

State = tuple[Weights, ...]
"""One unit, or one for each class in the order of their names. In a dual form, `w` holds α."""

_ZERO = Fraction(0)
STUDENT = translatable("student")
"""Heads the column of ids, in a table that carries them."""
POINT = translatable("point")
POINTS = translatable("points")


class HandReason(Reason):
    ON_FLOATS = "This rule runs on rounded numbers, so a hand calculation cannot be checked exactly."


def why_not_by_hand(settings: Learner) -> Reason | None:
    return HandReason.ON_FLOATS if settings.rule.is_on_floats else None


def needs_an_order(settings: Learner) -> bool:
    """Whether a student cannot choose among the mistakes: the rule takes them all, or counts epochs."""
    counts_epochs = settings.rate_varies or bool(settings.passes or settings.max_epochs)
    return counts_epochs or not settings.visits_one_point


class HandForm:
    """The primal form: one w and one b. It also serves absolute correction and the batch rule."""

    is_dual = False
    class_names: tuple[str, ...] = ()
    """With a unit for each class: their names, in the order of the units."""
    class_order: tuple[int, ...] = (0,)
    """Each unit's number in a run."""

    def __init__(self, settings: Learner, samples: Samples) -> None:
        self.settings, self.samples, self.notation = settings, samples, Notation(settings)
        self.rule, self.count = settings.rule, len(samples)
        self.is_batch = not settings.visits_one_point
        self._rows: dict[int, Vector] = {}

    @cached_property
    def start(self) -> State:
        return (self.settings.start(self.samples.map),)

    def state_of(self, run: AnyRun, updates: int) -> State:
        """What a student should have after this many of the run's updates."""
        return tuple(Weights(tuple(part.vector("w")), part.b) for part in run.model(updates).parameters())

    def weights(self, state: State) -> Weights:
        """w and b, where there is one unit."""
        return state[0]

    def x(self, point: int) -> Vector:
        if point not in self._rows:
            self._rows[point] = self.samples.row(point)
        return self._rows[point]

    def labels(self, point: int) -> tuple[int, ...]:
        """The point's class as each unit sees it: +1 or −1."""
        return (int(self.samples.y[point]),)

    def class_name(self, point: int) -> str:
        labels = self.labels(point)
        return self.class_names[labels.index(1)] if self.class_names else self.notation.class_name(labels[0])

    def scores(self, state: State, point: int) -> tuple[Fraction, ...]:
        return tuple(linear.score(unit, self.x(point)) for unit in state)

    def scored(self, state: State, point: int) -> Scored:
        """Its units go by their places in the state."""
        own = self.labels(point).index(1) if self.class_names else NO_UNIT
        return Scored(self.samples, point, dict(enumerate(self.scores(state, point))), own)

    def worked(self, state: State, point: int, eta: Fraction | None = None) -> Worked:
        """`eta` is the epoch's rate, where that varies."""
        return self.rule.visit(
            self.scored(state, point), (eta or self.settings.eta) * self.settings.step_factor
        )

    @cached_property
    def first_visit(self) -> Worked:
        """It shows what kind of tests the rule makes."""
        return self.worked(self.start, int(Schedule(self.settings, self.count).scan(0)[0]))

    def is_sign_test(self, worked: Worked, test: Comparison | Winner) -> bool:
        """Whether it is the book's own test of one unit."""
        return isinstance(test, Comparison) and test == self.rule.sign_test(worked.point, test.unit)

    def is_mistake(self, state: State, point: int) -> bool:
        return bool(self.worked(state, point).gains)

    def mistakes(self, state: State) -> list[int]:
        return [point for point in range(self.count) if self.is_mistake(state, point)]

    def rate(self, state: State, point: int, eta: Fraction | None = None) -> Fraction:
        """η for this correction."""
        eta = eta or self.settings.eta
        return self.rule.rate(self.scored(state, point), eta) if self.rule.chooses_its_rate else eta

    def added(self, state: State, point: int, amounts: Sequence[Fraction]) -> State:
        """With the point added to each unit so many times."""
        x, bias = self.x(point), self.settings.bias
        pairs = zip(state, amounts, strict=True)
        return tuple(linear.correct(unit, x, 1, amount, bias) if amount else unit for unit, amount in pairs)

    def after(self, state: State, points: Sequence[int], eta: Fraction | None = None) -> State:
        """The state after correcting these points at once. A point that is no mistake is added even so."""
        result = state
        for point in points:
            worked = self.worked(state, point, eta)
            gains = worked.gains or self._forced(worked, self.rate(state, point, eta))
            result = self.added(result, point, [gains.get(unit, _ZERO) for unit in range(len(state))])
        return result

    def _forced(self, worked: Worked, rate: Fraction) -> dict[int, Fraction]:
        """The gains that someone would use who took every test for a mistake."""
        point = worked.point
        units = {max(point.own, 0), *(test.unit for test in worked.comparisons)}
        return {unit: rate * self.settings.step_factor * point.label(unit) for unit in units}


class DualForm(HandForm):
    """α and b, scored with the Gram matrix or a polynomial kernel's matrix."""

    is_dual = True

    def __init__(self, settings: Learner, samples: Samples) -> None:
        super().__init__(settings, samples)
        require_alpha_fits(settings.alpha0, self.count)
        self.kernel = settings.kernel_on(samples)
        self._entries: dict[tuple[int, int], Fraction] = {}

    @cached_property
    def start(self) -> State:
        typed = self.settings.alpha0
        b = linear.dot(typed, map(Fraction, self.samples.y[: len(typed)].tolist()))
        return (Weights(typed + (_ZERO,) * (self.count - len(typed)), b if self.settings.bias else _ZERO),)

    def state_of(self, run: AnyRun, updates: int) -> State:
        alpha = run.alpha(updates)
        assert alpha is not None
        return (Weights(tuple(alpha.values()), run.model(updates).parameters()[0].b),)

    def gram(self, i: int, j: int) -> Fraction:
        """xᵢ·xⱼ, or K(xᵢ, xⱼ)."""
        if (i, j) not in self._entries:
            self._entries[i, j] = self.kernel.entry(i, j) if self.kernel else linear.dot(self.x(i), self.x(j))
        return self._entries[i, j]

    def weights(self, state: State) -> Weights:
        """w = Σ αᵢyᵢxᵢ, and b. It means nothing under a kernel."""
        ((alpha, b),) = state
        signed = [value * self.labels(point)[0] for point, value in enumerate(alpha)]
        features = zip(*map(self.x, range(self.count)), strict=True)
        return Weights(tuple(linear.dot(signed, feature) for feature in features), b)

    def scores(self, state: State, point: int) -> tuple[Fraction, ...]:
        ((alpha, b),) = state
        terms = (value * self.labels(j)[0] * self.gram(j, point) for j, value in enumerate(alpha) if value)
        return (sum(terms, b),)

    def added(self, state: State, point: int, amounts: Sequence[Fraction]) -> State:
        ((alpha, b),), (amount,) = state, amounts
        grown = (*alpha[:point], alpha[point] + amount * self.labels(point)[0], *alpha[point + 1 :])
        return (Weights(grown, b + amount if self.settings.bias else b),)


class ClassesForm(HandForm):
    """A w and a b for each class."""

    def __init__(self, settings: Learner, samples: Samples) -> None:
        super().__init__(settings, samples)
        names, self.class_order = classes_of(samples.dataset)
        self.class_names = tuple(names[number] for number in self.class_order)

    @cached_property
    def start(self) -> State:
        units = self.settings.start_units(self.samples)
        return tuple(units[number] for number in self.class_order)

    def labels(self, point: int) -> tuple[int, ...]:
        own = self.samples.dataset.classes[point]
        return tuple(1 if number == own else -1 for number in self.class_order)


def hand_form(settings: Learner, points: Dataset | Samples) -> HandForm:
    """Refuses a rule that runs on floats."""
    if reason := why_not_by_hand(settings):
        raise Refusal(reason)
    samples = points if isinstance(points, Samples) else settings.samples_of(points)
    if settings.takes_several_classes:
        return ClassesForm(settings, samples)
    return (DualForm if settings.rule.has_alpha else HandForm)(settings, samples)


class Column(NamedTuple):
    name: str
    """Plain, for a file: w1, alpha2, b, or with several classes w1[cat]."""
    symbol: str
    """In the book's notation, for a page or the screen."""
    unit: int
    entry: int | None
    """The place in w or α. None for b."""

    def value(self, state: State) -> Fraction:
        unit = state[self.unit]
        return unit.b if self.entry is None else unit.w[self.entry]


def value_columns(form: HandForm) -> list[Column]:
    """Unit after unit. b comes first in the books that make it the first weight."""
    notation, columns = form.notation, []
    for unit, weights in enumerate(form.start):
        of_class = f"[{form.class_names[unit]}]" if form.class_names else ""
        own = []
        for entry in range(len(weights.w)):
            name = f"alpha{entry + 1}" if form.is_dual else f"w{entry + 1}"
            symbol = f"α{subscript(entry + 1)}" if form.is_dual else notation.weight(entry)
            own.append(Column(name + of_class, symbol + of_class, unit, entry))
        if form.settings.bias:
            bias = Column("b" + of_class, notation.symbols.b + of_class, unit, None)
            own.insert(0 if notation.is_augmented and not form.is_dual else len(own), bias)
        columns += own
    return columns


def point_heading(form: HandForm) -> str:
    """A batch row lists all the mistakes, like "1 3"."""
    return POINTS if form.is_batch else POINT


def answer_header(form: HandForm) -> list[str]:
    return [point_heading(form), *(column.name for column in value_columns(form))]
