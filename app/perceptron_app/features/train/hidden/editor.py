"""Changes to the hidden units: to fixed ones, or to the start of those that learn."""

from typing import NamedTuple

from perceptron_app.state.workbench import FeatureState, Workbench
from perceptron_engine.base.linear import Weights
from perceptron_engine.runs.run import Learner
from perceptron_engine.runs.settings import MAX_SEED
from perceptron_engine.teaching import by_hand
from perceptron_engine.teaching.by_hand import Place

from .lines import MOST_NAMED_UNITS, shown_network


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
    def _learns(self) -> bool:
        return self._bench.board.settings.learns_hidden_units

    @property
    def movable(self) -> int:
        """How many units can have handles."""
        count = self._bench.board.unit_count
        return count if self._learns or count <= MOST_NAMED_UNITS else 0

    @property
    def selected(self) -> Grip | None:
        return self._selected

    def _drop_selection(self) -> None:
        if grip := self._selected:
            is_passed_over = self._learns and grip.unit != self._bench.board.chosen_unit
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

    def _shown(self) -> tuple[list[Weights], Weights | None]:
        """The hidden units on show, and a network's output unit."""
        board, frame = self._bench.board, self._bench.frame
        if network := shown_network(board, frame):
            if frame and frame.updates:
                return by_hand.short_start(network, board.dataset)
            return list(network.units), network.output_unit
        is_fixed = board.unit_count and not self._learns
        return list(board.settings.hidden_units(board.dataset)) if is_fixed else [], None

    def _as_left(self, index: int) -> _Left | None:
        """Unless the unit has changed since."""
        left, frame = self._left.get(index), self._bench.frame
        if left is None or left.axes != self._bench.plane.axes or (self._learns and frame and frame.updates):
            return None
        return left if self._shown()[0][index : index + 1] == [left.unit] else None

    def handles_left(self, index: int) -> tuple[Place, Place] | None:
        left = self._as_left(index)
        return left.handles if left else None

    def place(self, index: int, first: Place, second: Place, gesture: object = None) -> None:
        """Lay a unit's line through two places. It fires on the left of the way between them."""
        plane, stretch, (units, output) = self._bench.plane, self._bench.board.view.stretch, self._shown()
        if index >= len(units):
            return
        left = self._as_left(index)
        steepness = left.steepness if left else by_hand.steepness(units[index], plane, stretch)
        if self._learns:
            unit = by_hand.laid_through(units[index], plane, first, second, steepness, stretch)
        else:
            unit = by_hand.line_through(plane, first, second)
        if unit:
            units[index] = unit
            self._left[index] = _Left(unit, plane.axes, (first, second), steepness)
            self._set(units, output, gesture)

    def flip(self, index: int) -> None:
        (units, output), left = self._shown(), self._as_left(index)
        if index >= len(units):
            return
        units[index] = by_hand.flipped(units[index])
        if left:
            self._left[index] = left._replace(unit=units[index], handles=left.handles[::-1])
        self._set(units, output)

    def _set(self, units: list[Weights], output: Weights | None, gesture: object = None) -> None:
        """With an output unit, they are a network's start, and the cursor goes there."""
        if output is None:
            self._use(by_hand.with_units(self._bench.board.settings, units), gesture)
            return
        self._bench.playback.pause()
        board, hidden = self._bench.board, by_hand.flattened(units)
        settings = board.settings.but(units=len(units), hidden=hidden, w0=output.w, b0=output.b)
        start = board.cursor.but(count=0, is_testing=False)
        self._bench.edit_board(board.with_settings(settings).but(cursor=start), gesture)

    def draw(self, count: int, seed: int) -> None:
        board = self._bench.board
        if self._learns:
            self._use(board.settings.but(units=count, seed=seed, hidden=(), w0=(), b0=0))
        else:
            self._use(
                by_hand.with_units(board.settings, by_hand.random_units(board.dataset, count, seed), seed)
            )

    def draw_next(self) -> None:
        board = self._bench.board
        seed = board.settings.seed if self._learns else board.settings.hidden_seed or 0
        self.draw(board.unit_count or 2, seed % MAX_SEED + 1)

    def resize(self, count: int) -> None:
        """Fixed units stay, and any further ones are random. A network draws its start afresh."""
        board = self._bench.board
        if count == board.unit_count > 0:
            return
        if self._learns:
            self.draw(count, board.settings.seed)
            return
        (units, _), seed = self._shown(), board.settings.hidden_seed
        drawn = by_hand.random_units(board.dataset, count, 1 if seed is None else seed)
        units = units[:count] + drawn[len(units) :]
        self._use(by_hand.with_units(board.settings, units, seed if units == drawn else None))

    def _use(self, settings: Learner, gesture: object = None) -> None:
        self._bench.edit_board(self._bench.board.with_settings(settings), gesture)
