"""What the Train page shows."""

from enum import StrEnum

from perceptron_engine.base.numerals import require_range
from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.base.record import Record
from perceptron_engine.data.dataset import MAX_POINTS
from perceptron_engine.data.features import MAX_UNITS
from perceptron_engine.data.handwriting import MOST_PLACES, PAD_SIDE, Stroke
from perceptron_engine.data.plane import MOST_STRETCH, Bounds
from perceptron_engine.repeats.plan import Vary
from perceptron_engine.repeats.results import MAX_RUNS

_LARGEST_WEIGHT = 10**9


class ViewReason(Reason):
    BAD_VIEW = "The view does not fit the points."
    BAD_DRAWING = "A drawing holds up to {most:,} places, each from 0 to {side:,}, and no empty stroke."


class Measure(StrEnum):
    WEIGHTS = "weights"
    EPOCHS = "epochs"
    WRONG = "wrong"
    LOSS = "loss"
    LOSSES = "losses"
    """The three learners' losses against y × score."""


class Counted(StrEnum):
    UPDATES = "updates"
    ERROR = "error"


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
    UPDATE = "update"
    """An update as arrows, tip to tail."""
    EQUATION = "equation"
    DISTANCES = "distances"
    """From each mistake to the line."""


class ProofStage(StrEnum):
    """The marks of Novikoff's proof, in the order of a lecture: three in space, then four on the chart."""

    NORMAL = "normal"
    GAMMA = "gamma"
    RADIUS = "radius"
    PROGRESS = "progress"
    FLOOR = "floor"
    LENGTH = "length"
    CEILING = "ceiling"

    def includes(self, other: "ProofStage") -> bool:
        stages = list(ProofStage)
        return stages.index(other) <= stages.index(self)


class Origin(StrEnum):
    TRAINING = "training"
    TEST = "test"
    PAD = "pad"


class Examined(Record, frozen=True, kw_only=True):
    """A picture whose scores are shown in place of those of the picture under test."""

    origin: Origin
    number: int = 1
    """Among the training or the test points, from 1."""
    visit: int | None = None
    """It holds only at this visit, so that a step brings back the picture under test. None for always."""


class ViewState(Record, frozen=True, kw_only=True):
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
        Layer.UPDATE,
        Layer.EQUATION,
    )
    pictures: tuple[str, ...] = ("plane",)
    """The ids of one or two views. The window shows the plane for any that it does not offer."""
    turn: float = 24
    """Degrees about the upright axis of the views in three dimensions."""
    tilt: float = 16
    """Degrees from which they are seen: 0 is level, and 90 is from above."""
    raised: float = 1
    """How far the points of a lift have risen, from 0 to 1."""
    panel: str = "log"
    """The id of the chosen tab. The window shows the log for one that it does not offer."""
    unit: int = 1
    """The number of the hidden unit whose arithmetic is shown. See `Board.chosen_unit`."""
    measure: Measure = Measure.WEIGHTS
    """What the Curves panel shows."""
    cell: tuple[int, int] | None = None
    """The chosen cell of the confusion table: the numbers of the true class and of the class said."""
    runs: int = 1000
    """How many the Trials tab makes."""
    vary: Vary = Vary.ORDERS
    """What differs between them. One that does not apply gives way to the first that does."""
    histogram: Counted = Counted.ERROR
    """What their histogram counts. With no test points and no target line, it counts updates."""
    bar: float | None = None
    """A value in the histogram's lit bar: a number of updates, or a percentage."""
    to_the_bound: bool = False
    """Whether Novikoff's chart goes on until its two limits meet."""
    derived: ProofStage = ProofStage.CEILING
    """The last mark of Novikoff's proof that is drawn."""
    measured: int | None = None
    """The number, from 1, of a point whose distance is drawn in letters, in place of the mistakes'."""
    reference: tuple[float, float, float] | None = None
    """The two weights and the bias of a line that stays on the plane, to compare the run with."""
    pad: bool = True
    """Whether the Pictures view has its pad."""
    drawing: tuple[Stroke, ...] = ()
    examined: Examined | None = None
    averaged: bool = False
    """Whether the Pictures view shows the averaged weights, where the run keeps them."""
    gallery_start: int = 0
    """How many pictures the gallery has been paged past."""

    def __post_init__(self) -> None:
        left, bottom, right, top = self.bounds
        if not (1e-150 < right - left < 1e150 and 1e-150 < top - bottom < 1e150):
            raise Refusal(ViewReason.BAD_VIEW)
        require_range("pictures", len(self.pictures), 1, 2)
        require_range("runs", self.runs, 1, MAX_RUNS)
        require_range("unit", self.unit, 1, MAX_UNITS)
        require_range("bar", self.bar or 0, 0, 10**12)
        require_range("turn", self.turn, -360, 360)
        require_range("tilt", self.tilt, -90, 90)
        require_range("raised", self.raised, 0, 1)
        require_range("stretch", self.stretch, 1 / MOST_STRETCH, MOST_STRETCH)
        if self.measured is not None:
            require_range("measured", self.measured, 1, MAX_POINTS)
        for entry in self.reference or ():
            require_range("reference", entry, -_LARGEST_WEIGHT, _LARGEST_WEIGHT)
        if self.snap:
            require_range("snap", self.snap, 0.001, 1000)
        places = [place for stroke in self.drawing for place in stroke]
        is_on_pad = all(0 <= x <= PAD_SIDE and 0 <= y <= PAD_SIDE for x, y in places)
        if len(places) > MOST_PLACES or not is_on_pad or not all(self.drawing):
            raise Refusal(ViewReason.BAD_DRAWING, most=MOST_PLACES, side=PAD_SIDE)

    def layers_with(self, layer: Layer, shown: bool) -> tuple[Layer, ...]:
        return tuple(each for each in Layer if (shown if each is layer else each in self.layers))
