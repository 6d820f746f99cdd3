"""The numbers that pass through the neuron: with one unit, a unit for each class, or a kernel."""

from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple, cast

import numpy as np

from perceptron_app.i18n import tr
from perceptron_app.learners.registry import presenter_of
from perceptron_app.text.markup import maths, number
from perceptron_app.text.targets import Target
from perceptron_engine.base import linear
from perceptron_engine.base.linear import Tie, Vector, Weights
from perceptron_engine.data.dataset import Floats
from perceptron_engine.data.features import FeatureMap
from perceptron_engine.frame import AnyFrame, Frame
from perceptron_engine.runs.kernel_model import KernelModel
from perceptron_engine.runs.kernels import KernelWeights
from perceptron_engine.runs.notation import subscript
from perceptron_engine.runs.rule import Activation
from perceptron_engine.runs.units import class_units

from .lettering import brief

MOST_ROWS, MOST_COLUMNS = 16, 4
"""The size of the largest truth table."""
_MOST_UNITS = 40
"""That can be scrolled to. The rest stay folded."""
_FEW_UNITS = 4
"""So few stay in the points' order."""


class Slot(NamedTuple):
    """Names one weight."""

    feature: int | None
    """None for the bias."""
    unit: int | None = None
    """The hidden unit that it belongs to. None for the output unit."""

    def value_in(self, weights: Weights) -> Fraction:
        return weights.b if self.feature is None else weights.w[self.feature]


class Response(NamedTuple):
    """What the neuron makes of one point."""

    score: Fraction
    output: int
    """+1 or −1, or 0 where the book leaves it undecided."""
    wanted: int
    is_mistake: bool

    @property
    def is_puzzling(self) -> bool:
        """A mistake, although the output is the wanted one."""
        return self.is_mistake and self.output == self.wanted


class TruthRow(NamedTuple):
    inputs: Vector
    wanted: int
    response: Response | None
    """None while the audience is being asked."""


class Passage(NamedTuple):
    """The point in the neuron, if any, and the update count of the weights that it meets."""

    point: int | None
    updates: int


def passage_of(frame: AnyFrame, selected: int | None) -> Passage:
    """A step's point is tested with the weights from before the step, as on the card."""
    if selected is not None and selected >= len(frame.samples):
        selected = None
    if frame.step is None or (frame.at_end and selected is not None):
        return Passage(selected, frame.updates)
    if selected is None or frame.settings.visits_one_point:
        # Where every point is in the step, the first serves as an example.
        points = frame.step.points if frame.run.is_on_floats else frame.lit_points
        selected = int(points[0]) if len(points) else None
    return Passage(selected, frame.step.earlier)


class Flow:
    """Through a neuron with one output."""

    has_long_names = False
    """Whether the inputs' names need more room than a coordinate's."""
    can_be_set = True
    chosen = None
    """It has no hidden units."""

    def __init__(self, frame: Frame[Any], selected: int | None = None) -> None:
        self.frame, self.settings = frame, frame.settings
        self.presenter = presenter_of(frame.settings)
        self.notation = self.presenter.notation
        self.point, earlier = passage_of(frame, selected)
        self.features, self.before, self.after = self._wiring(earlier)

        self.wanted: int | None = None
        self.response: Response | None = None
        self.error: Fraction | None = None
        if self.point is not None:
            self.wanted = int(frame.samples.y[self.point])
            if not frame.is_testing:
                self.response = self._respond(self._score(self.point, is_before=True), self.point)
                if self.has_error_loop:
                    self.error = frame.run.rule.visit(
                        frame.run.scored(earlier, self.point), Fraction(1)
                    ).error

    def _wiring(self, earlier: int) -> tuple[FeatureMap, Weights, Weights]:
        """The inputs, with their weights after `earlier` updates and now."""
        frame = self.frame
        before = frame.step.before if frame.step and earlier < frame.updates else frame.weights
        return frame.samples.map, before, frame.weights

    @cached_property
    def seen(self) -> Vector:
        """The point with its added features, or the hidden units' outputs."""
        return () if self.point is None else self.frame.samples.row(self.point)

    def _score(self, point: int, is_before: bool = False) -> Fraction:
        weights = self.before if is_before else self.after
        numerators, denominator = self.frame.samples.whole_scores(weights, np.array([point]))
        return Fraction(numerators[0], denominator)

    def input_name(self, feature: int) -> str:
        return self.notation.feature(self.features, feature)

    @property
    def input_count(self) -> int:
        """With any that can never be brought into view."""
        return self.features.count

    @property
    def input_order(self) -> range:
        return range(self.features.count)

    def weight_target(self, feature: int) -> Target:
        return Target(weight=feature)

    @property
    def has_band(self) -> bool:
        """Whether the output can be 0, beside +1 and −1."""
        settings = self.settings
        return (
            self.notation.diagram.has_undecided_band and settings.tie is Tie.MISTAKE and not settings.zero_one
        )

    @property
    def has_error_loop(self) -> bool:
        """Whether the rule takes its error before the sign."""
        return self.settings.rule.activation is not Activation.STEP

    def _respond(self, score: Fraction, point: int) -> Response:
        wanted, tie, threshold = int(self.frame.samples.y[point]), self.settings.tie, self.settings.threshold
        if self.has_band and abs(score) <= threshold:
            output = 0
        elif score == 0:
            output = -1 if tie is Tie.NEGATIVE else 1
        else:
            output = 1 if score > 0 else -1
        return Response(score, output, wanted, linear.is_mistake(score, wanted, tie, threshold))

    def output_name(self, output: int) -> str:
        return self.notation.class_name(output) if output else "0"

    def change(self, slot: Slot) -> tuple[Fraction, Fraction]:
        """A weight before the step and after it."""
        return slot.value_in(self.before), slot.value_in(self.after)

    def weight_name(self, slot: Slot) -> str:
        return self.notation.symbols.b if slot.feature is None else self.notation.weight(slot.feature)

    def share_outside(self, shown: range) -> Fraction | None:
        """What the inputs that are folded away add to the score."""
        if self.response is None:
            return None
        return self.response.score - self.before.b - sum(self.before.w[j] * self.seen[j] for j in shown)

    @cached_property
    def table(self) -> list[TruthRow]:
        """Every point under the present weights, if the points are few."""
        frame, dataset = self.frame, self.frame.samples.dataset
        if len(dataset) > MOST_ROWS or dataset.features > MOST_COLUMNS:
            return []
        return [
            TruthRow(dataset.row(i), y, None if frame.is_testing else self._respond(self._score(i), i))
            for i, y in enumerate(dataset.labels.tolist())
        ]

    @cached_property
    def is_logic(self) -> bool:
        """Whether the points are rows of a truth table."""
        return bool(self.table) and all(value in (-1, 0, 1) for row in self.table for value in row.inputs)

    def score_text(self, response: Response) -> str:
        """With the reason, where the wanted output is still a mistake."""
        score = brief(response.score)
        if not response.is_puzzling:
            return score
        if self.settings.threshold:
            return tr("{score}: within {margin}", score=score, margin=self.notation.symbols.margin)
        return tr("{score}: no side", score=score)

    @cached_property
    def caveat(self) -> str:
        """Markup for why a point with the wanted output is a mistake, if one in view is."""
        responses = [self.response] if self.error is None else []
        if self.is_logic:
            responses += [row.response for row in self.table]
        if not any(each and each.is_puzzling for each in responses):
            return ""
        if self.settings.threshold:
            margin = maths(f"{self.notation.symbols.margin} = {number(self.settings.threshold)}")
            return tr("A score must clear {margin}.", margin=margin)
        return tr("A score of 0 counts as a mistake.")

    @property
    def note(self) -> str:
        """Markup for what the picture alone would leave puzzling."""
        of_the_rule = self.presenter.neuron_note(self.frame)
        if self.before != self.after:
            return of_the_rule or self.caveat
        return self.caveat or of_the_rule


class Contest:
    """Weights and scores go by class number."""

    def __init__(self, frame: AnyFrame, selected: int | None = None) -> None:
        self.frame, self.dataset, self.features = frame, frame.samples.dataset, frame.samples.map
        run, presenter = frame.run, presenter_of(frame.settings)
        self.notation, self.note = presenter.notation, presenter.neuron_note(frame)
        self.point, earlier = passage_of(frame, selected)
        is_update = frame.step is not None and earlier < frame.updates
        before = frame.step.before if frame.step and is_update else frame.weights
        self.before, self.after = class_units(before), class_units(frame.weights)
        gains = frame.step.worked.gains if frame.step and is_update else {}
        self.corrected = {unit: 1 if gain > 0 else -1 for unit, gain in gains.items()}
        self.order = [part.class_number or 0 for part in frame.model.parameters()]
        """The class numbers, in the order in which they win ties."""
        self.seen: Vector = ()
        self.scores: tuple[Fraction, ...] = ()
        self.wanted: int | None = None
        self.winner: int | None = None
        if self.point is not None:
            self.seen, self.wanted = frame.samples.row(self.point), int(self.dataset.classes[self.point])
            if not frame.is_testing:
                scores = run.scored(earlier, self.point).scores
                self.scores = tuple(scores[unit] for unit in range(len(scores)))
                self.winner = max(self.order, key=self.scores.__getitem__)


class KernelFlow(Flow):
    has_long_names, can_be_set = True, False

    def _wiring(self, earlier: int) -> tuple[FeatureMap, Weights, Weights]:
        self._now = cast(KernelModel, self.frame.model)
        self._earlier = cast(KernelModel, self.frame.run.model(earlier))
        support = self._now.weights.support
        if len(support) > _FEW_UNITS:
            support = support[np.argsort(-self._importance(earlier < self.frame.updates), kind="stable")]
        self.units: list[int] = support[:_MOST_UNITS].tolist() or [self.point or 0]
        """The training point of each input."""
        before, after = (self._on_units(model.weights) for model in (self._earlier, self._now))
        return FeatureMap(len(self.units)), before, after

    def _importance(self, is_corrected: bool) -> Floats:
        """How much each unit adds to the score. One that has just been corrected comes before all."""
        weights, kernel, point = self._now.weights, self._now.kernel, self.point
        sizes = np.abs(weights.signed)
        if point is not None:
            tested = kernel.training.part(slice(point, point + 1))
            sizes *= np.abs(kernel.block(weights.support, tested)[:, 0])
            if is_corrected:
                sizes[weights.support == point] = np.inf
        return np.asarray(sizes)

    def _on_units(self, weights: KernelWeights) -> Weights:
        y = self.frame.samples.y
        return Weights(tuple(weights.alpha_of(j) * int(y[j]) for j in self.units), weights.b)

    @cached_property
    def seen(self) -> Vector:
        return () if self.point is None else tuple(self._now.kernel.entry(j, self.point) for j in self.units)

    def _score(self, point: int, is_before: bool = False) -> Fraction:
        """A score too small for a float keeps its sign."""
        score = (self._earlier if is_before else self._now).score(self.frame.samples, point)
        return score.value or score.sign * Fraction(1, 10**324)

    @property
    def input_count(self) -> int:
        return max(1, len(self._now.weights.support))

    def input_name(self, feature: int) -> str:
        notation = self.notation
        return f"K({notation.point(self.units[feature])}, {notation.symbols.x})"

    def weight_target(self, feature: int) -> Target:
        """Each weight belongs to a point."""
        return Target((self.units[feature],))

    def weight_name(self, slot: Slot) -> str:
        if slot.feature is None:
            return self.notation.symbols.b
        number = subscript(self.units[slot.feature] + 1)
        return f"α{number}{self.notation.signed_label}{number}"

    @property
    def note(self) -> str:
        if not len(self._now.weights.support):
            return tr("Every α is still 0. A point becomes a unit at its first mistake.")
        return self.caveat or tr(
            "Each point with α above 0 is a unit, weighted {weight}.",
            weight=maths(f"αⱼ{self.notation.signed_label}ⱼ"),
        )
