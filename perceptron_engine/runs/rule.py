"""What a rule is: from a point's scores, it decides how many times each unit gains the point."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from enum import StrEnum, auto
from fractions import Fraction
from functools import cached_property
from inspect import getattr_static
from typing import Any, ClassVar, NamedTuple

import numpy as np

from perceptron_engine.base.linear import Vector, dot, is_mistake
from perceptron_engine.base.numerals import rounded
from perceptron_engine.base.record import declared
from perceptron_engine.data.dataset import Floats, Indices
from perceptron_engine.data.samples import Samples

from .notation import Notation
from .settings import Form, Settings

NO_UNIT = -1
_STANDS_FOR_DECISIONS = {
    *(
        "accelerator",
        "margins",
        "script",
        "activation",
        "has_sign_test",
        "always_separates",
        "must_win_outright",
    ),
    *("test_formula", "gain_formula", "sum_formula", "rate_formula", "error_formula"),
}


def sigmoid(scores: Any) -> Floats:
    """1/(1 + exp(−score)), for scores of any size."""
    return np.asarray(np.exp(-np.logaddexp(0, -np.asarray(scores, np.float64))))


class Activation(StrEnum):
    STEP = auto()
    IDENTITY = auto()
    LOGISTIC = auto()
    TANH = auto()


class Scored(NamedTuple):
    """A point, and what each unit makes of it."""

    samples: Samples
    place: int
    """Among the points, from 0."""
    scores: Mapping[int, Fraction]
    """By unit. A single unit is 0. Classes' units come in the order of their names."""
    own: int = NO_UNIT
    """The unit of the point's class, if each class has one."""
    side: int = 0
    """Under a kernel, the sign of score − yθ. It holds even where the score is too small for a float."""

    @property
    def x(self) -> Vector:
        return self.samples.row(self.place)

    @property
    def y(self) -> int:
        return self.label(0)

    @property
    def score(self) -> Fraction:
        return self.scores[0]

    def label(self, unit: int) -> int:
        """The point's class as this unit sees it: +1 or −1."""
        if self.own == NO_UNIT:
            return int(self.samples.y[self.place])
        return 1 if unit == self.own else -1


class Comparison(NamedTuple):
    """A test of one unit's score, as it came out: `value` `relation` `limit`."""

    unit: int
    """0 in a rule with one unit."""
    value: Fraction
    relation: str
    """The sign that holds between them, such as "≤" or ">"."""
    limit: Fraction
    is_mistake: bool
    label: int = 0
    """±1 if the value is this times the score. Otherwise it is the score itself."""
    output: int = 0
    """±1 in a book that reads this output from the score, and compares that with the label."""
    against: int = NO_UNIT
    """The unit whose score is the limit, if one is."""


class Winner(NamedTuple):
    """The unit with the largest score, which is the first on a tie."""

    unit: int
    is_tie: bool
    is_mistake: bool


class Worked(NamedTuple):
    """One point's visit. The card, the log, practice, the sheets and marking all read this."""

    point: Scored
    tests: Sequence[Comparison | Winner]
    gains: Mapping[int, Fraction]
    """For each unit that changes: w gains this times x, and b gains this. In a dual form α gains its size."""
    error: Fraction | None = None
    """In a rule that learns from every point, what the rate multiplies."""

    @property
    def winner(self) -> Winner | None:
        return next((test for test in self.tests if isinstance(test, Winner)), None)

    @property
    def comparisons(self) -> list[Comparison]:
        return [test for test in self.tests if isinstance(test, Comparison)]

    @property
    def tests_margin(self) -> bool:
        return any(test.label for test in self.comparisons)

    @property
    def tested(self) -> Fraction:
        """What a single unit's visit works out first: the error, y × score, or the score."""
        if self.error is not None:
            return self.error
        return self.point.y * self.point.score if self.tests_margin else self.point.score


class Rule(ABC):
    """A subclass writes `visit`. It then trains exactly, and shows in every view, export and exercise.

    Formulas are plain text in `notation`. Without them a card has only the numbers, and a sheet no rule.
    """

    name: ClassVar[str]
    accelerator: ClassVar[type[Any] | None] = None
    """A class from `fast` that makes the same decisions sooner."""
    activation: Activation = Activation.STEP
    """What the neuron's picture passes the score through."""
    chooses_its_rate: ClassVar[bool] = False
    """Whether each correction has a rate of its own, from `rate`."""
    has_alpha: ClassVar[bool] = False
    """Whether it is worked, and reported, by α."""
    trains_each_line: ClassVar[bool] = False
    """With a unit for each class: whether each is tested alone, by the sign of its own score."""
    must_win_outright: ClassVar[bool] = False
    """With a unit for each class: whether a point whose class only ties for the largest score is wrong."""
    has_sign_test: ClassVar[bool] = False
    """Whether its test is `sign_test`, which each book states in its own way."""
    always_separates: ClassVar[bool] = False
    """Whether it is proved to converge wherever a line separates the points."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    def __init_subclass__(cls) -> None:
        """A rule that decides in its own way inherits nothing that stands for its parent's decisions."""
        if {"visit", "rate", "error"} & vars(cls).keys():
            base = next(kind for kind in cls.__mro__ if kind.__module__ == __name__)
            if cls is not base and "name" not in vars(cls):
                raise TypeError(f"{cls.__name__} decides in its own way, so it needs its own name.")
            for name in _STANDS_FOR_DECISIONS - vars(cls).keys():
                if hasattr(base, name):
                    setattr(cls, name, getattr_static(base, name))

    @abstractmethod
    def visit(self, point: Scored, eta: Fraction) -> Worked:
        """`eta` is the epoch's rate, doubled where the book doubles the step."""

    def rate(self, point: Scored, eta: Fraction) -> Fraction:
        """The size of this point's correction."""
        return eta

    def margins(self, scores: Floats, labels: Indices) -> Floats | None:
        """For many points at once: by how much each passes each test. Both arrays are points × units.

        Points that clearly pass are then not visited one by one, which makes a long run much quicker.
        """
        return None

    @property
    def visits_one_point(self) -> bool:
        """Otherwise a step tests all the points with the same weights, and adds up their gains."""
        return True

    @property
    def is_on_floats(self) -> bool:
        """Whether it rounds, so that no hand calculation can match it exactly."""
        return False

    @cached_property
    def notation(self) -> Notation:
        return Notation(self.settings)

    def sign_test(self, point: Scored, unit: int = 0) -> Comparison:
        """The book's test of one unit: y × score ≤ θ, with its own way of reading equality."""
        tie, threshold = self.settings.tie, self.settings.threshold
        y, score = point.label(unit), point.scores[unit]
        is_wrong = y * point.side < 0 if point.side else is_mistake(score, y, tie, threshold)
        if not self.notation.tests_margin:
            relation = "=" if score == 0 else ">" if score > 0 else "<"
            return Comparison(unit, score, relation, threshold, is_wrong, output=-y if is_wrong else y)
        if_wrong, if_correct = ("≤", ">") if tie.is_wrong_for(y) else ("<", "≥")
        return Comparison(unit, y * score, if_wrong if is_wrong else if_correct, threshold, is_wrong, label=y)

    def squared_length(self, point: Scored) -> Fraction:
        """x·x, with the constant input if b learns. `notation.squared_length` writes it."""
        return dot(point.x, point.x) + self.settings.bias

    @property
    def script(self) -> str:
        """The same decision in the exported program: see `formats/script.py`."""
        return ""

    @property
    def test_formula(self) -> str:
        """When a point is a mistake, like "y(w·x + b) < 1"."""
        return ""

    @property
    def gain_formula(self) -> str:
        """What multiplies x in a correction, like "ηy"."""
        return ""

    @property
    def gain_factor(self) -> str:
        """`gain_formula`, in brackets if a letter after it would join its last term or its denominator."""
        outside = self.gain_formula
        while (shorter := re.sub(r"\([^()]*\)", "", outside)) != outside:
            outside = shorter
        return f"({self.gain_formula})" if re.search("[-+−/]", outside) else self.gain_formula

    @property
    def sum_formula(self) -> str:
        """The same where a step adds up many points."""
        return self.gain_factor and f"Σ {self.gain_factor}"

    @property
    def rate_formula(self) -> str:
        """What fixes η in a rule that chooses it, like "η = 1/(x·x)"."""
        return ""

    def constants_in(self, formula: str) -> dict[str, Fraction]:
        """The learner's own numbers that a formula names, each by the letter that ends its caption."""
        own = declared(type(self.settings))
        letters = {name: own[name].parameter.caption.rpartition(" ")[2] for name in own}
        return {
            letter: Fraction(value)
            for name, letter in letters.items()
            if name not in declared(Settings) and len(letter) == 1 and letter in formula
            if type(value := getattr(self.settings, name)) in (int, Fraction)
        }

    def tested_formula(self, worked: Worked) -> str:
        """What `worked.tested` is the value of."""
        if worked.error is not None:
            return "e"
        return f"{self.notation.sign}({self.notation.score})" if worked.tests_margin else self.notation.score

    @property
    def loss_formula(self) -> str:
        return f"−Σ {self.notation.sign}({self.notation.score})"

    def losses(self, margins: Floats) -> Floats:
        """A single unit's loss at each y × score."""
        return np.asarray(np.maximum(0, -margins))

    @property
    def has_own_loss(self) -> bool:
        """Otherwise the loss is the perceptron's: ‖w‖ times the mistakes' distances to the line."""
        return type(self).losses is not Rule.losses


class ClassesRule(Rule):
    """A rule with a unit for each class. Whatever trains them, the largest score names the class."""

    title: ClassVar[str]
    """Its entry among the schemes."""
    loss_formula = "Σ (max s − s(y))"


class GradientRule(Rule):
    """Every visit adds η × error × x. A subclass writes `error` and its loss. It runs on floats."""

    curvature: ClassVar[float] = 1
    """The most that the loss of one point bends, as a function of its score."""
    gain_formula = "ηe"
    sum_formula = "η Σ e"
    is_on_floats = True

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if "error" in vars(cls) and not {"losses", "loss_formula"} <= vars(cls).keys():
            raise TypeError(f"{cls.__name__} has its own error, so it needs its own losses and loss_formula.")

    @property
    def error_formula(self) -> str:
        return ""

    @abstractmethod
    def error(self, score: Any, y: Any) -> Any:
        """For one score, as a fraction or a float, or for an array of them.

        Where it jumps, leave room for rounding: the run scores on floats, and the card in fractions.
        """

    def visit(self, point: Scored, eta: Fraction) -> Worked:
        error = self.error(point.score, point.y)
        if not isinstance(error, Fraction):
            error = rounded(float(error))
        return Worked(point, [], {0: eta * error}, error)

    @property
    def visits_one_point(self) -> bool:
        return getattr(self.settings, "form", None) is not Form.BATCH


def leads(scores: Floats, labels: Indices) -> Floats:
    """By how much each point's own class outscores the best of the others."""
    own = scores[labels > 0]
    return np.asarray(own - np.where(labels > 0, -np.inf, scores).max(axis=1))[:, np.newaxis]
