"""Each rule as a student works it on paper: the next state from any state, right or wrong, in fractions."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property

from perceptron_engine import rules
from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.data.samples import Samples
from perceptron_engine.learners.kernel.settings import KernelKind, KernelSettings
from perceptron_engine.learners.multiclass.settings import ClassesSettings
from perceptron_engine.learners.perceptron import Perceptron
from perceptron_engine.learners.perceptron.absolute import AbsoluteReason
from perceptron_engine.rules import Vector, Weights
from perceptron_engine.runs.classes import classes_of
from perceptron_engine.runs.notation import Notation
from perceptron_engine.runs.run import AnyRun, Learner
from perceptron_engine.runs.settings import Form
from perceptron_engine.runs.typed_alpha import require_alpha_fits

State = tuple[Weights, ...]
"""One unit, or one for each class in the order of their names. In a dual form, `w` holds α."""

_ZERO = Fraction(0)


class HandReason(Reason):
    ON_FLOATS = "This rule runs on rounded numbers, so a hand calculation cannot be checked exactly."


def why_not_by_hand(settings: Learner) -> Reason | None:
    if isinstance(settings, Perceptron | ClassesSettings):
        return None
    if isinstance(settings, KernelSettings) and settings.kernel is KernelKind.POLYNOMIAL:
        return None
    return HandReason.ON_FLOATS


def needs_an_order(settings: Learner) -> bool:
    """Whether a student cannot choose among the mistakes: the rule takes them all, or counts epochs."""
    counts_epochs = settings.rate_varies or bool(settings.passes or settings.max_epochs)
    return counts_epochs or not settings.visits_one_point


class HandForm:
    """The primal form: one w and one b. It also serves absolute correction and the batch rule."""

    is_dual = False
    is_argmax = False
    class_names: tuple[str, ...] = ()
    """With a unit for each class: their names, in the order of the units."""

    def __init__(self, settings: Learner, samples: Samples) -> None:
        self.settings, self.samples, self.notation = settings, samples, Notation(settings)
        self.count = len(samples)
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

    def scores(self, state: State, point: int) -> tuple[Fraction, ...]:
        return tuple(rules.score(unit, self.x(point)) for unit in state)

    def signs(self, state: State, point: int) -> tuple[int, ...]:
        """The sign with which the rule adds the point to each unit: all 0 if it is no mistake."""
        tie, threshold = self.settings.tie, self.settings.threshold
        pairs = zip(self.scores(state, point), self.labels(point), strict=True)
        return tuple(y if rules.is_mistake(score, y, tie, threshold) else 0 for score, y in pairs)

    def is_mistake(self, state: State, point: int) -> bool:
        return any(self.signs(state, point))

    def mistakes(self, state: State) -> list[int]:
        return [point for point in range(self.count) if self.is_mistake(state, point)]

    def rate(self, state: State, point: int, eta: Fraction | None = None) -> Fraction:
        """η for this correction. `eta` is the epoch's rate, where that varies."""
        if not self.settings.chooses_its_rate:
            return eta or self.settings.eta
        x, bias = self.x(point), self.settings.bias
        if not bias and not any(x):
            raise Refusal(AbsoluteReason.ZERO_POINT, point=point + 1)
        return Fraction(rules.absolute_rate(self.scores(state, point)[0], x, bias))

    def added(self, state: State, point: int, amounts: Sequence[Fraction]) -> State:
        """With the point added to each unit so many times."""
        x, bias = self.x(point), self.settings.bias
        pairs = zip(state, amounts, strict=True)
        return tuple(rules.correct(unit, x, 1, amount, bias) if amount else unit for unit, amount in pairs)

    def after(self, state: State, points: Sequence[int], eta: Fraction | None = None) -> State:
        """The state after correcting these points at once. A point that is no mistake is added even so."""
        result = state
        for point in points:
            signs = self.signs(state, point)
            step = self.rate(state, point, eta) * self.settings.step_factor
            result = self.added(
                result, point, [step * sign for sign in (signs if any(signs) else self._forced(point))]
            )
        return result

    def _forced(self, point: int) -> tuple[int, ...]:
        return self.labels(point)


class DualForm(HandForm):
    """α and b, scored with the Gram matrix or a polynomial kernel's matrix."""

    is_dual = True

    def __init__(self, settings: Learner, samples: Samples) -> None:
        super().__init__(settings, samples)
        require_alpha_fits(settings.alpha0, self.count)
        self._entries: dict[tuple[int, int], Fraction] = {}

    @cached_property
    def start(self) -> State:
        typed = self.settings.alpha0
        b = rules.dot(typed, map(Fraction, self.samples.y[: len(typed)].tolist()))
        return (Weights(typed + (_ZERO,) * (self.count - len(typed)), b if self.settings.bias else _ZERO),)

    def state_of(self, run: AnyRun, updates: int) -> State:
        alpha = run.alpha(updates)
        assert alpha is not None
        return (Weights(tuple(alpha.values()), run.model(updates).parameters()[0].b),)

    def gram(self, i: int, j: int) -> Fraction:
        """xᵢ·xⱼ, or K(xᵢ, xⱼ)."""
        if (i, j) not in self._entries:
            entry = rules.dot(self.x(i), self.x(j))
            if isinstance(self.settings, KernelSettings):
                entry = (entry + self.settings.offset) ** self.settings.degree
            self._entries[i, j] = entry
        return self._entries[i, j]

    def weights(self, state: State) -> Weights:
        """w = Σ αᵢyᵢxᵢ, and b. It means nothing under a kernel."""
        ((alpha, b),) = state
        signed = [value * self.labels(point)[0] for point, value in enumerate(alpha)]
        features = zip(*map(self.x, range(self.count)), strict=True)
        return Weights(tuple(rules.dot(signed, feature) for feature in features), b)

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

    settings: ClassesSettings

    def __init__(self, settings: ClassesSettings, samples: Samples) -> None:
        super().__init__(settings, samples)
        names, self.class_order = classes_of(samples.dataset)
        self.class_names = tuple(names[number] for number in self.class_order)
        self.is_argmax = settings.is_argmax

    @cached_property
    def start(self) -> State:
        return tuple(self.settings.start_rows(self.samples.map, len(self.class_names)))

    def labels(self, point: int) -> tuple[int, ...]:
        own = self.samples.dataset.classes[point]
        return tuple(1 if number == own else -1 for number in self.class_order)

    def signs(self, state: State, point: int) -> tuple[int, ...]:
        if not self.is_argmax:
            return super().signs(state, point)
        scores = self.scores(state, point)
        own, winner = self.labels(point).index(1), scores.index(max(scores))
        return tuple((unit == own) - (unit == winner) for unit in range(len(state)))

    def _forced(self, point: int) -> tuple[int, ...]:
        labels = self.labels(point)
        return tuple(max(label, 0) for label in labels) if self.is_argmax else labels


def hand_form(settings: Learner, points: Dataset | Samples) -> HandForm:
    """Refuses a rule that runs on floats."""
    if reason := why_not_by_hand(settings):
        raise Refusal(reason)
    samples = points if isinstance(points, Samples) else settings.samples_of(points)
    if isinstance(settings, ClassesSettings):
        return ClassesForm(settings, samples)
    if isinstance(settings, Perceptron) and settings.form is not Form.DUAL:
        return HandForm(settings, samples)
    return DualForm(settings, samples)
