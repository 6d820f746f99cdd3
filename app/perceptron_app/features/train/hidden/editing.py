"""Changes to the hidden units, and which part of one the keyboard moves."""

from typing import NamedTuple

from perceptron_app.state.workbench import FeatureState, Workbench
from perceptron_engine.base.linear import Weights
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.document.board import Board
from perceptron_engine.teaching.by_hand import Place, line_through
from perceptron_engine.teaching.hidden_units import flipped, random_units, with_units

MOST_NAMED_UNITS = 4
"""More units than this have no names or handles on the plane."""


class Grip(NamedTuple):
    unit: int
    ends: tuple[int, ...]
    """The handles that move: one turns the line, and both slide it."""


def unit_count(board: Board) -> int:
    """0 without a hidden layer, or with one that does not fit the points."""
    features = board.settings.feature_map(board.dataset.features)
    try:
        features.require_usable(0)
    except Refusal:
        return 0
    return features.count if features.is_hidden else 0


class UnitEditor(FeatureState):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._selected: Grip | None = None
        self._left_at: dict[int, tuple[object, tuple[Place, Place]]] = {}
        bench.setup_changed.connect(self._drop_selection)

    @property
    def units(self) -> list[Weights]:
        board = self._bench.board
        return list(board.settings.feature_map(board.dataset.features).units) if unit_count(board) else []

    @property
    def movable(self) -> int:
        """How many units have handles."""
        count = unit_count(self._bench.board)
        return count if count <= MOST_NAMED_UNITS else 0

    @property
    def selected(self) -> Grip | None:
        return self._selected

    def _drop_selection(self) -> None:
        if self._selected and (self._bench.selection is not None or self._selected.unit >= self.movable):
            self._selected = None

    def select(self, grip: Grip | None) -> None:
        self._selected, self._bench.selection = grip, None
        self._bench.announce()

    def select_next(self) -> None:
        """Each unit's whole line and then its two handles, and after the last, nothing."""
        grips = [Grip(unit, ends) for unit in range(self.movable) for ends in ((0, 1), (0,), (1,))]
        turns = [None, *grips, None]
        self.select(turns[turns.index(self._selected) + 1])

    def handles_left(self, index: int) -> tuple[Place, Place] | None:
        """Where the user left a unit's handles, if it has not changed since."""
        made, places = self._left_at.get(index, (None, None))
        return places if made == (self.units[index], self._bench.plane.axes) else None

    def place(self, index: int, first: Place, second: Place, gesture: object = None) -> None:
        """Lay a unit's line through two places. It fires on the left of the way between them."""
        if unit := line_through(self._bench.plane, first, second):
            self._replace(index, unit, (first, second), gesture)

    def flip(self, index: int) -> None:
        places = self.handles_left(index)
        self._replace(index, flipped(self.units[index]), places and (places[1], places[0]), None)

    def _replace(
        self, index: int, unit: Weights, places: tuple[Place, Place] | None, gesture: object
    ) -> None:
        units = self.units
        units[index] = unit
        if places:
            self._left_at[index] = ((unit, self._bench.plane.axes), places)
        self._use(units, None, gesture)

    def draw(self, count: int, seed: int) -> None:
        self._use(random_units(self._bench.board.dataset, count, seed), seed)

    def resize(self, count: int) -> None:
        """The present units stay, and any further ones are random."""
        board, units = self._bench.board, self.units
        seed = board.settings.hidden_seed
        drawn = random_units(board.dataset, count, 1 if seed is None else seed)
        units = units[:count] + drawn[len(units) :]
        self._use(units, seed if units == drawn else None)

    def _use(self, units: list[Weights], seed: int | None, gesture: object = None) -> None:
        board = self._bench.board
        self._bench.edit_board(board.with_settings(with_units(board.settings, units, seed)), gesture)
