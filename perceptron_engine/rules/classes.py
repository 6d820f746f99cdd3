"""The parameters of a learner with a unit for each class."""

from dataclasses import replace
from fractions import Fraction
from typing import Annotated, Any, ClassVar, Self

from perceptron_engine.base.linear import Tie, Vector, Weights
from perceptron_engine.base.reasons import Reason, Refusal, translatable
from perceptron_engine.base.record import Parameter, Section
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.data.features import FeatureMap
from perceptron_engine.data.samples import Samples
from perceptron_engine.runs.rule import ClassesRule
from perceptron_engine.runs.run import Learner
from perceptron_engine.runs.settings import (
    DOUBLED,
    THRESHOLD,
    TIE,
    SettingsReason,
    require_no_negative_threshold,
)
from perceptron_engine.runs.units import classes_of

from .all_rivals import AllRivals
from .argmax import Argmax
from .one_vs_all import OneVsAll

SCHEMES: dict[str, type[ClassesRule]] = {rule.name: rule for rule in (Argmax, OneVsAll, AllRivals)}


class ClassesReason(Reason):
    NO_VOTE = "A vote counts the signs of one score, and here each class has its own. Average instead."
    NO_THRESHOLD = "This scheme compares the scores with each other, so it takes no margin."
    NO_FIXED_BIAS = "This scheme compares the scores with each other, so one fixed b for all changes nothing."
    START_ROWS = (
        "The start w needs {features} numbers for all the classes alike, "
        "or {all} for {classes} classes one after another, not {given}."
    )
    START_BIASES = "There are {classes} classes, so this needs {classes} numbers, not {given}."
    TWO_START_BIASES = "Give one start b for all the classes, or one for each, but not both."
    NO_BOUND = "Novikoff's proof follows one w and one line. Here each class has its own w."


def _tests_each_unit(settings: "Multiclass") -> bool:
    return settings.rule.trains_each_line


_SCHEME = Parameter(
    translatable("Scheme"),
    Section.FORM,
    help="a unit for each class, for 2 to 10 classes",
    choices={name: rule.title for name, rule in SCHEMES.items()},
)
_START_BIASES = Parameter(
    translatable("Start b by class"),
    Section.START,
    help="with --multiclass: a start bias for each class, like 1,0,-1",
    placeholder=translatable("all alike"),
    example=(1,),
    applies=lambda settings: settings.bias,
)
_TIE = replace(TIE, applies=_tests_each_unit)
_DOUBLED = replace(DOUBLED, applies=_tests_each_unit)


class Multiclass(Learner, frozen=True, kw_only=True, tag="multiclass"):
    """A book's tie, margin and doubled step apply only where each unit is tested alone."""

    title: ClassVar[str] = translatable("Several classes")
    chosen_by: ClassVar[str] = "multiclass"
    takes_several_classes: ClassVar[bool] = True

    multiclass: Annotated[str, _SCHEME] = Argmax.name
    biases: Annotated[Vector, _START_BIASES] = ()
    """A start b for each class, in the order of their names. Empty if all start at `b0`."""
    tie: Annotated[Tie, _TIE] = Tie.MISTAKE
    threshold: Annotated[Fraction, THRESHOLD] = Fraction(0)
    doubled: Annotated[bool, _DOUBLED] = False

    def check(self) -> None:
        if self.vote:
            raise Refusal(ClassesReason.NO_VOTE, "vote")
        require_no_negative_threshold(self.threshold)
        if self.threshold and not self.rule.trains_each_line:
            raise Refusal(ClassesReason.NO_THRESHOLD, "threshold")
        if self.fixed_bias is not None and not self.rule.trains_each_line:
            raise Refusal(ClassesReason.NO_FIXED_BIAS, "fixed_bias")
        if any(self.biases) and not self.bias:
            raise Refusal(SettingsReason.START_WITHOUT_BIAS, "biases")
        if self.biases and self.b0:
            raise Refusal(ClassesReason.TWO_START_BIASES, "biases")
        super().check()

    @property
    def rule(self) -> ClassesRule:
        return SCHEMES[self.multiclass](self)

    def samples_of(self, dataset: Dataset) -> Samples:
        """From given start weights, even one point makes an exercise."""
        if self.starts_at_zero or not len(dataset):
            dataset.require_classes()
        return Samples(dataset, self.lift, self.hidden)

    def start_units(self, samples: Samples) -> list[Weights]:
        order = classes_of(samples.dataset).order
        rows = self.start_rows(samples.map, len(order))
        return [rows[order.index(number)] for number in range(len(order))]

    def why_no_bound(self) -> Reason:
        return ClassesReason.NO_BOUND

    @property
    def step_factor(self) -> int:
        return 2 if self.doubled and self.rule.trains_each_line else 1

    @property
    def starts_at_zero(self) -> bool:
        return super().starts_at_zero and not any(self.biases)

    def check_start(self, dataset: Dataset) -> None:
        self.start_rows(self.feature_map(dataset.features), dataset.class_count)

    def w0_rows(self, dataset: Dataset) -> list[Vector]:
        return self._rows(self.feature_map(dataset.features), dataset.class_count) or [self.w0]

    def with_w0_rows(self, rows: list[Vector], features: int) -> Self:
        total = self.feature_map(features).count
        if len(rows) > 1 and sum(map(len, rows)) == total:  # It would be read as one row for all.
            rows = [row + (Fraction(0),) * (total - len(row)) for row in rows]
        return super().with_w0_rows(rows, features)

    def with_classes_moved(self, old: Dataset, new: Dataset, sources: list[int | None]) -> Self:
        old_order, settings, rows = classes_of(old).order, self, self.w0_rows(old)
        moved = (sources[number] for number in classes_of(new).order)
        places = [None if source is None else old_order.index(source) for source in moved]
        if len(rows) > 1:
            zeros = (Fraction(0),) * len(rows[0])
            rows = [zeros if place is None else rows[place] for place in places]
            settings = settings.with_w0_rows(rows, new.features)
        if len(self.biases) == old.class_count:
            biases = tuple(Fraction(0) if place is None else self.biases[place] for place in places)
            settings = settings.but(biases=biases)
        return settings

    def bias_fixed_at(self, b: Fraction | None) -> dict[str, Any]:
        return super().bias_fixed_at(b) | ({} if b is None else {"biases": ()})

    def starts_by_class(self, dataset: Dataset) -> bool:
        return bool(self.biases) or len(self.w0_rows(dataset)) > 1

    def without_class_biases(self) -> Self:
        return self.but(biases=())

    def _rows(self, features: FeatureMap, classes: int) -> list[Vector] | None:
        """`w0` cut into one row, or one for each class. None if it has neither length."""
        given, widths = (
            len(self.w0),
            (features.count,) if features.is_hidden else (features.count, features.given),
        )
        if given in (0, *widths):
            return [self.w0]
        if given % classes or (width := given // classes) not in widths:
            return None
        return [self.w0[first : first + width] for first in range(0, given, width)]

    def start_rows(self, features: FeatureMap, classes: int) -> list[Weights]:
        """In the order of the classes' names. Added products start at zero unless `w0` covers them too."""
        total, rows = features.count, self._rows(features, classes)
        if rows is None:
            counts = {"features": total, "all": total * classes, "classes": classes, "given": len(self.w0)}
            raise Refusal(ClassesReason.START_ROWS, "w0", **counts)
        if len(rows) == 1:
            rows *= classes
        if len(self.biases) not in (0, classes):
            raise Refusal(ClassesReason.START_BIASES, "biases", classes=classes, given=len(self.biases))
        zeros = (Fraction(0),) * (total - len(rows[0]))
        return [
            Weights(w + zeros, b) for w, b in zip(rows, self.biases or [self.start_b] * classes, strict=True)
        ]
