"""What the views ask about a learner, so that none of them needs to know which is running."""

from abc import ABC, abstractmethod
from fractions import Fraction
from functools import cached_property
from typing import ClassVar, Generic, Protocol

import numpy as np
from typing_extensions import TypeVar

from perceptron_app.i18n import tr
from perceptron_app.plot.figure import Paint
from perceptron_app.text.equation import Sum, answer
from perceptron_app.text.markup import (
    arithmetic,
    factor,
    maths,
    number,
    plus,
    quiet,
    strong,
    sum_of_products,
    vector,
)
from perceptron_app.text.weights import weights_text
from perceptron_engine.analysis.separability import Verdict
from perceptron_engine.base.linear import Vector, Weights
from perceptron_engine.base.numerals import readable
from perceptron_engine.data.boundary import Boundary
from perceptron_engine.data.dataset import Indices
from perceptron_engine.data.plane import Plane
from perceptron_engine.data.samples import Samples, as_floats
from perceptron_engine.data.scatter import Scatter
from perceptron_engine.frame import Frame
from perceptron_engine.runs.notation import Notation
from perceptron_engine.runs.run import Learner, Run, Step

W = TypeVar("W", default=Weights)
"""The weights of the rule's runs."""


class PointUnits(Protocol):
    """The training points that stand as the neuron's inputs, where a rule has no w."""

    points: list[int]
    """Those that can be brought into view."""
    count: int
    """All that have a weight."""
    before: Weights
    after: Weights

    def inputs(self, point: int) -> Vector: ...

    def score(self, point: int, is_before: bool) -> Fraction: ...


class Presenter(ABC, Generic[W]):
    """The words and marks of one rule, in the notation of its settings."""

    trains_each_line: ClassVar[bool] = False
    """With a unit for each class: whether each unit's own line, where it scores 0, is what is trained."""

    def __init__(self, settings: Learner) -> None:
        self.settings, self.notation = settings, Notation(settings)
        self.symbols = self.notation.symbols

    @abstractmethod
    def working(self, run: Run[W], step: Step[W], is_testing: bool = False) -> "Working[W]": ...

    @abstractmethod
    def test_rule(self) -> str:
        """What a visit works out first."""

    @abstractmethod
    def correction_rule(self) -> str: ...

    @abstractmethod
    def question(self) -> str:
        """For the audience, on the first of two beats."""

    @abstractmethod
    def step_formula(self) -> str:
        """What an update adds to w, as plain text."""

    @abstractmethod
    def at_the_limit(self, verdict: Verdict | None, is_stretched: bool) -> str:
        """What to make of a run that stopped at the limit."""

    @abstractmethod
    def weights_text(self, weights: W, samples: Samples) -> str:
        """The weights, briefly."""

    @abstractmethod
    def answer(self, weights: W, samples: Samples) -> str:
        """The classifier that a run ends with."""

    @abstractmethod
    def boundary(self, weights: W, samples: Samples, plane: Plane) -> Boundary | None:
        """Where the score is 0. None where there are several scores."""

    def equation(self, weights: W, samples: Samples) -> str:
        """The boundary's equation, if it is short."""
        return ""

    def class_weights(self, weights: W) -> tuple[Weights, ...]:
        """By class number, if each class has a unit of its own."""
        return ()

    def multiplied_out(self, weights: W, samples: Samples) -> Sum | None:
        """A kernel's score as a sum of terms, if that is short."""
        return None

    def matrix_name(self) -> str:
        """Of the matrix that α weights."""
        return tr("Gram matrix")

    def matrix_formula(self) -> str:
        return maths(self.notation.gram)

    def matrix_heading(self) -> str:
        return tr("α, and the Gram matrix {formula}", formula=self.matrix_formula())

    def matrix_entry(self, run: Run[W], i: int, j: int) -> str:
        return readable(run.samples.gram(i, j), 7)

    def when_diverged(self, run: Run[W]) -> str:
        return tr("The weights grow without bound. Choose a smaller rate η.")

    def statement(self) -> str:
        """The whole rule."""
        return quiet(self.test_rule()) + quiet(self.correction_rule())

    def loss_name(self, run: Run[W]) -> str:
        return maths(run.rule.loss_formula)

    def lit_points(self, frame: Frame[W]) -> Indices:
        """The points that get a halo."""
        return frame.step.points if frame.step else np.empty(0, np.intp)

    def marks(self, frame: Frame[W], scatter: Scatter) -> list[Paint]:
        """Its own layers on the canvas, under the points."""
        return []

    def neuron_point(self, frame: Frame[W], selected: int | None) -> int | None:
        """The point that flows through the neuron in the frame's step."""
        if frame.step and self.settings.visits_one_point:
            return int(frame.step.points[0])
        if selected is not None:
            return selected
        lit = self.lit_points(frame)
        return int(lit[0]) if len(lit) else None

    def point_units(self, frame: Frame[W], earlier: int, point: int | None) -> PointUnits:
        """For a rule that uses a kernel: as `point` meets the weights after `earlier` updates."""
        raise NotImplementedError

    def neuron_note(self, frame: Frame[W]) -> str:
        """What the picture of one point in the neuron leaves unsaid about the frame's step."""
        return ""


class LinearPresenter(Presenter[Weights]):
    """For a rule that learns one w and one b."""

    def weights_text(self, weights: Weights, samples: Samples) -> str:
        return weights_text(weights, self.notation)

    def answer(self, weights: Weights, samples: Samples) -> str:
        return answer(weights, samples, self.notation)

    def boundary(self, weights: Weights, samples: Samples, plane: Plane) -> Boundary:
        return plane.restrict(as_floats(weights), samples.map)


class Working(ABC, Generic[W]):
    """The arithmetic of one visit, written out with its numbers."""

    def __init__(self, presenter: Presenter[W], run: Run[W], step: Step[W], is_testing: bool) -> None:
        self.presenter, self.run, self.step = presenter, run, step
        self.settings, self.notation, self.symbols = run.settings, presenter.notation, presenter.symbols
        self.is_testing = is_testing
        """The test is set out, but its outcome is left to the audience."""

    @abstractmethod
    def test(self) -> str: ...

    @abstractmethod
    def correction(self) -> str:
        """Only for a step that is an update."""

    @abstractmethod
    def remark(self) -> str:
        """What the step has achieved."""

    def unchanged(self) -> str:
        """In place of the correction, for a step that is no update."""
        return arithmetic(self.presenter.weights_text(self.step.after, self.run.samples))

    def subject(self) -> str:
        if not self.settings.visits_one_point:
            return tr("all the points at once")
        label = f"{self.symbols.label} = {self.notation.class_name(self.y)}"
        if self.run.samples.dataset.picture_side:
            return f"{tr('picture {number:,}', number=self.index + 1)}, {maths(label)}"
        return maths(f"{self.notation.seen(self.index)} = {self.written(self.x)}, {label}")

    @property
    def index(self) -> int:
        return int(self.step.points[0])

    @property
    def point_name(self) -> str:
        return maths(self.notation.point(self.index))

    @cached_property
    def x(self) -> Vector:
        return self.run.samples.row(self.index)

    @property
    def y(self) -> int:
        return int(self.run.samples.y[self.index])

    def written(self, x: Vector, bias_input: Fraction = Fraction(1)) -> str:
        """A vector, with the bias input first in the books that put it there."""
        return vector((bias_input, *x) if self.notation.is_augmented else x)

    def terms_of(self, weights: Weights) -> str:
        """w·x + b with its numbers."""
        pairs = list(zip(weights.w, self.x, strict=True))
        if self.notation.is_augmented:
            return sum_of_products([(weights.b, Fraction(1)), *pairs])
        return sum_of_products(pairs) + (plus(weights.b) if self.settings.bias else "")

    def score_terms(self: "Working[Weights]") -> str:
        return self.terms_of(self.step.before)

    def moved(
        self: "Working[Weights]", multiple: Fraction, direction: Vector, bias_input: Fraction = Fraction(1)
    ) -> str:
        """The new weights as the old plus a multiple of a direction."""
        before, after, symbols = self.step.before, self.step.after, self.symbols
        change = f"{plus(multiple)}×{self.written(direction, bias_input)}"
        left = f"{symbols.w} = {self.written(before.w, before.b)}{change} = "
        html = arithmetic(maths(left) + strong(self.written(after.w, after.b)))
        if self.notation.has_separate_bias:
            change = plus(multiple) if bias_input == 1 else f"{plus(multiple)}×{factor(bias_input)}"
            left = f"{symbols.b} = {number(before.b)}{change} = "
            html += arithmetic(maths(left) + strong(number(after.b)))
        return html
