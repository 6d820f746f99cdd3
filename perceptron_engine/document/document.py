"""Everything that the user has set up, as one immutable value."""

from enum import StrEnum

import msgspec

from perceptron_engine.base.numerals import require_range
from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.base.record import Record
from perceptron_engine.bayes.lab import BayesLab
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.data.plane import MOST_STRETCH, Bounds
from perceptron_engine.learners.perceptron.run import Trace, Unit
from perceptron_engine.moons.studies import MoonLab
from perceptron_engine.runs.settings import Lift, Order, Settings
from perceptron_engine.teaching.shapes import Recipe

Text = dict[str, str]
"""Wording by language code."""


class DocumentReason(Reason):
    BAD_VIEW = "The view does not fit the points."
    NESTED_LESSON = "A scene cannot hold a lesson of its own."


class Page(StrEnum):
    TRAIN = "train"
    MOONS = "moons"
    BAYES = "bayes"
    LESSONS = "lessons"


class Panel(StrEnum):
    LOG = "log"
    POINTS = "points"
    RULE = "rule"
    CURVES = "curves"
    DUAL = "dual"
    PROOFS = "proofs"


class Measure(StrEnum):
    WEIGHTS = "weights"
    EPOCHS = "epochs"
    WRONG = "wrong"
    LOSS = "loss"


class Layer(StrEnum):
    SHADING = "shading"
    GRID = "grid"
    ARROW = "arrow"
    PREVIOUS = "previous"
    RINGS = "rings"
    NAMES = "names"
    READOUT = "readout"
    HULLS = "hulls"
    PROOF = "proof"
    """The widest separator and its band, or the common point."""
    WEIGHT_SPACE = "weight-space"


class View(Record, frozen=True, kw_only=True):
    axes: tuple[int, int] = (0, 1)
    bounds: Bounds = (-2, -2, 6, 6)
    """The canvas shows at least this."""
    stretch: float = 1
    """How many times as long a unit across is drawn as a unit up."""
    snap: float = 0.5
    """0 for none."""
    layers: tuple[Layer, ...] = (
        Layer.SHADING,
        Layer.GRID,
        Layer.ARROW,
        Layer.PREVIOUS,
        Layer.RINGS,
        Layer.NAMES,
        Layer.READOUT,
    )
    panel: Panel = Panel.LOG
    measure: Measure = Measure.WEIGHTS
    """What the Curves panel shows."""

    def __post_init__(self) -> None:
        left, bottom, right, top = self.bounds
        if not (1e-150 < right - left < 1e150 and 1e-150 < top - bottom < 1e150):
            raise Refusal(DocumentReason.BAD_VIEW)
        require_range("stretch", self.stretch, 1 / MOST_STRETCH, MOST_STRETCH)
        if self.snap:
            require_range("snap", self.snap, 0.001, 1000)

    def layers_with(self, layer: Layer, shown: bool) -> tuple[Layer, ...]:
        return tuple(each for each in Layer if (shown if each is layer else each in self.layers))


class Cursor(Record, frozen=True, kw_only=True):
    """A place that keeps its meaning when an edit changes the run."""

    unit: Unit = Unit.UPDATE
    count: int | None = 0
    """None for the end, wherever that is."""
    stride: Unit = Unit.UPDATE
    """What one step moves by."""
    in_two_beats: bool = False
    is_testing: bool = False
    """On the first of two beats: the point is under test, and not yet corrected."""

    def visit(self, trace: Trace) -> int:
        return trace.visits if self.count is None else trace.place(self.unit, self.count)

    def at(self, trace: Trace, visit: int) -> "Cursor":
        if visit >= trace.visits:
            return self.but(count=None, is_testing=False)
        count = trace.count(self.stride, visit)
        if trace.place(self.stride, count) == visit:
            return self.but(unit=self.stride, count=count, is_testing=False)
        return self.but(unit=Unit.VISIT, count=visit, is_testing=False)

    def stepped(self, trace: Trace, steps: int) -> "Cursor":
        visit = self.visit(trace)
        count = trace.count(self.stride, visit)
        if steps < 0 and trace.place(self.stride, count) < visit:
            count += 1
        return self.at(trace, trace.place(self.stride, count + steps))


class Board(Record, frozen=True, kw_only=True):
    """The Train view."""

    title: Text = msgspec.field(default_factory=dict)
    note: Text = msgspec.field(default_factory=dict)
    settings: Settings = Settings()
    recipe: Recipe | None = None
    """How to redraw the points, if they are random."""
    view: View = View()
    cursor: Cursor = Cursor()
    dataset: Dataset = msgspec.field(default_factory=Dataset.empty)

    def __post_init__(self) -> None:
        across, up = self.view.axes
        if across == up or not all(0 <= axis < max(2, self.dataset.features) for axis in (across, up)):
            raise Refusal(DocumentReason.BAD_VIEW)
        if self.dataset.features == 1 and across != 0:
            raise Refusal(DocumentReason.BAD_VIEW)

    @property
    def implied_layers(self) -> set[Layer]:
        """The Proofs panel brings the marks that it speaks of. Hulls prove nothing off their own plane."""
        if self.view.panel is not Panel.PROOFS:
            return set()
        is_planar = self.dataset.features <= 2 and self.settings.lift is Lift.NONE and self.settings.bias
        return {Layer.PROOF, Layer.HULLS} if is_planar else {Layer.PROOF}

    @property
    def barred_layers(self) -> set[Layer]:
        """A slice's shading would misplace points, and on stretched axes w is not square to the line."""
        misleading = {Layer.SHADING: self.dataset.features > 2, Layer.ARROW: self.view.stretch != 1}
        return {layer for layer, would_mislead in misleading.items() if would_mislead}

    @property
    def shown_layers(self) -> set[Layer]:
        return {*self.view.layers, *self.implied_layers} - self.barred_layers

    def with_points(self, dataset: Dataset) -> "Board":
        """Edited points are the user's own, so a preset's title and note no longer describe them."""
        return self.but(dataset=dataset, title={}, note={}, recipe=None)

    def with_settings(self, settings: Settings) -> "Board":
        """A preset's note describes its own rule."""
        return self.but(settings=settings, note={}) if settings != self.settings else self

    def without_points(self, indices: list[int]) -> "Board":
        """A listed order goes on naming the same points."""
        gone, settings = {index + 1 for index in indices}, self.settings
        listed = tuple(n - sum(g < n for g in gone) for n in settings.listed if n not in gone)
        order = Order.CYCLIC if settings.order is Order.LISTED and not listed else settings.order
        board = self.with_points(self.dataset.without(indices))
        return board.but(settings=settings.but(listed=listed, order=order))


class Scene(Record, frozen=True, kw_only=True):
    """One page of a lesson."""

    title: Text = msgspec.field(default_factory=dict)
    text: Text = msgspec.field(default_factory=dict)
    question: Text = msgspec.field(default_factory=dict)
    answer: Text = msgspec.field(default_factory=dict)
    steps: int = 0
    """How far the clicker steps before the answer and the next scene."""
    shows_card: bool = True
    shows_panel: bool = False
    state: "Document" = msgspec.field(default_factory=lambda: Document())

    def __post_init__(self) -> None:
        require_range("steps", self.steps, 0, 10_000)
        if self.state.scenes or self.state.page is Page.LESSONS:
            raise Refusal(DocumentReason.NESTED_LESSON)


class Document(Record, frozen=True, kw_only=True):
    page: Page = Page.TRAIN
    moons: MoonLab = MoonLab()
    bayes: BayesLab = BayesLab()
    board: Board = msgspec.field(default_factory=Board)
    scenes: tuple[Scene, ...] = ()

    @property
    def work(self) -> tuple[object, ...]:
        """What it would hurt to lose: all but the view and the place."""
        moons = self.moons
        study = (
            moons.setups,
            moons.runs,
            moons.sweep_from,
            moons.sweep_to,
            moons.sweep_distances,
            moons.sweep_pocket,
        )
        return self.board.dataset, self.board.settings, study, self.bayes.gaussians, self.scenes
