"""Changes to the hidden units: to fixed ones, or to the start of those that learn."""

from typing import NamedTuple

from perceptron_app.state.workbench import FeatureState, Workbench
from perceptron_engine.base.linear import Weights
from perceptron_engine.runs.run import Learner
from perceptron_engine.runs.settings import MAX_SEED
from perceptron_engine.teaching import by_hand
from perceptron_engine.teaching.by_hand import Place

from .layer import layer_of


class Grip(NamedTuple):
    unit: int
    ends: tuple[int, ...]
    """The handles that move: one turns the line, and both slide it."""


class _Left(NamedTuple):
    """How the user left a unit."""

    unit: Weights
    axes: tuple[int, ...]
    handles: tuple[Place, Place]
    steepness: float
    """Before any rounding, which would otherwise add up over a drag."""


class UnitEditor(FeatureState):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._selected: Grip | None = None
        self._left: dict[int, _Left] = {}
        bench.setup_changed.connect(self._drop_selection)

    @property
    def movable(self) -> int:
        """How many units can have handles."""
        return layer_of(self._bench).movable

    @property
    def selected(self) -> Grip | None:
        return self._selected

    def _drop_selection(self) -> None:
        if grip := self._selected:
            is_passed_over = not layer_of(self._bench).is_in_hand(grip.unit)
            if is_passed_over or self._bench.selection is not None or grip.unit >= self.movable:
                self._selected = None

    def choose(self, index: int) -> None:
        self._bench.look(unit=index + 1)

    def select(self, grip: Grip | None) -> None:
        if grip:
            self.choose(grip.unit)
        self._selected, self._bench.selection = grip, None
        self._bench.announce()

    def select_next(self) -> None:
        """Each unit's whole line and then its two handles, and after the last, nothing."""
        grips = [Grip(unit, ends) for unit in range(self.movable) for ends in ((0, 1), (0,), (1,))]
        turns = [None, *grips, None]
        self.select(turns[turns.index(self._selected) + 1])

    def _as_left(self, index: int) -> _Left | None:
        """Unless the unit has changed since."""
        left = self._left.get(index)
        if left is None or left.axes != self._bench.plane.axes:
            return None
        layer = layer_of(self._bench)
        return left if layer.is_as_set and layer.units[index : index + 1] == [left.unit] else None

    def handles_left(self, index: int) -> tuple[Place, Place] | None:
        left = self._as_left(index)
        return left.handles if left else None

    def place(self, index: int, first: Place, second: Place, gesture: object = None) -> None:
        """Lay a unit's line through two places. It fires on the left of the way between them."""
        plane, layer, left = self._bench.plane, layer_of(self._bench), self._as_left(index)
        units, stretch = list(layer.units), self._bench.board.view.stretch
        if index >= len(units):
            return
        steepness = left.steepness if left else by_hand.steepness(units[index], plane, stretch)
        if unit := layer.laid_through(index, first, second, steepness):
            units[index] = unit
            self._left[index] = _Left(unit, plane.axes, (first, second), steepness)
            layer.use(units, gesture)

    def flip(self, index: int) -> None:
        layer, left = layer_of(self._bench), self._as_left(index)
        units = list(layer.units)
        if index >= len(units):
            return
        units[index] = by_hand.flipped(units[index])
        if left:
            self._left[index] = left._replace(unit=units[index], handles=left.handles[::-1])
        layer.use(units)

    def draw(self, seed: int) -> None:
        layer = layer_of(self._bench)
        self._use(layer.drawn(layer.count or 2, seed))

    def draw_next(self) -> None:
        self.draw((layer_of(self._bench).seed or 0) % MAX_SEED + 1)

    def resize(self, count: int) -> None:
        layer = layer_of(self._bench)
        if count != layer.count or not count:
            self._use(layer.resized(count))

    def _use(self, settings: Learner) -> None:
        self._bench.edit_board(self._bench.board.with_settings(settings))
