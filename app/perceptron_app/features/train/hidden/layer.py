"""All that editing a fixed hidden layer and editing one that learns do differently."""

from functools import cached_property

from perceptron_app.i18n import tr
from perceptron_app.state.workbench import Workbench
from perceptron_engine.base.linear import Weights
from perceptron_engine.data.features import MAX_UNITS
from perceptron_engine.runs.run import Learner
from perceptron_engine.teaching import by_hand
from perceptron_engine.teaching.by_hand import Place

from .lines import MOST_NAMED_UNITS, are_lines_restless, shown_network, unit_name


class FixedLayer:
    """Its units are the settings' own, and every line is in hand at once."""

    is_exact = True
    """Its handles keep to a grid, and a click on a name flips the unit."""
    is_as_set = True
    """Whether the units on show are those that the user has set."""
    is_restless = False
    shows_seed = True

    def __init__(self, bench: Workbench) -> None:
        self._bench, self._board, self._settings = bench, bench.board, bench.board.settings
        self.count, self.seed = bench.board.unit_count, self._settings.hidden_seed
        self.movable = self.count if self.count <= MOST_NAMED_UNITS else 0
        """How many units can have handles."""

    @cached_property
    def units(self) -> list[Weights]:
        return self._settings.hidden_units(self._board.dataset) if self.count else []

    @property
    def is_full(self) -> bool:
        return self.count >= MAX_UNITS

    @property
    def draw_tip(self) -> str:
        return tr("Draw new units at random, as Rosenblatt did. Only the output's weights learn.")

    def is_in_hand(self, unit: int) -> bool:
        return True

    def has_handles(self, unit: int) -> bool:
        return True

    def hint(self, unit: int, is_name: bool, adds: bool) -> str:
        return tr("Click to flip its side") if is_name else ""

    def laid_through(self, unit: int, first: Place, second: Place, steepness: float) -> Weights | None:
        return by_hand.line_through(self._bench.plane, first, second)

    def use(self, units: list[Weights], gesture: object = None) -> None:
        self._bench.edit_board(self._board.with_settings(by_hand.with_units(self._settings, units)), gesture)

    def drawn(self, count: int, seed: int) -> Learner:
        units = by_hand.random_units(self._board.dataset, count, seed)
        return by_hand.with_units(self._settings, units, seed)

    def resized(self, count: int) -> Learner:
        """Its units stay, and any further ones are random."""
        drawn = by_hand.random_units(self._board.dataset, count, 1 if self.seed is None else self.seed)
        units = self.units[:count] + drawn[self.count :]
        return by_hand.with_units(self._settings, units, self.seed if units == drawn else None)


class LearntLayer:
    """An edit makes the network on show the start. Only the chosen unit is in hand."""

    is_exact = False
    shows_seed = False
    """It is among the rule's settings."""

    def __init__(self, bench: Workbench) -> None:
        self._bench, self._board, self._settings = bench, bench.board, bench.board.settings
        self.count, self.seed = bench.board.unit_count, self._settings.seed
        self.movable = self.count

    @property
    def is_as_set(self) -> bool:
        frame = self._bench.frame
        return not (frame and frame.updates)

    @property
    def is_restless(self) -> bool:
        return are_lines_restless(self._board, self._bench.tempo.haste)

    @cached_property
    def _start(self) -> tuple[list[Weights], Weights] | None:
        """The hidden units and the output unit on show."""
        network = shown_network(self._board, self._bench.frame)
        if network and not self.is_as_set:
            return by_hand.short_start(network, self._board.dataset)
        return (network.units, network.output_unit) if network else None

    @property
    def units(self) -> list[Weights]:
        return self._start[0] if self._start else []

    @property
    def is_full(self) -> bool:
        return self._settings.refusal_of(units=self.count + 1) is not None

    @property
    def draw_tip(self) -> str:
        return tr("Draw another start, from the next seed")

    def is_in_hand(self, unit: int) -> bool:
        return unit == self._board.chosen_unit

    def has_handles(self, unit: int) -> bool:
        return self.is_in_hand(unit) and not self._bench.playback.is_playing

    def hint(self, unit: int, is_name: bool, adds: bool) -> str:
        if adds or self.is_in_hand(unit):
            return tr("Drag to set the start")
        return tr("Click to choose {unit}", unit=unit_name(self._settings, self._board.dataset, unit))

    def laid_through(self, unit: int, first: Place, second: Place, steepness: float) -> Weights | None:
        plane, stretch = self._bench.plane, self._board.view.stretch
        return by_hand.laid_through(self.units[unit], plane, first, second, steepness, stretch)

    def use(self, units: list[Weights], gesture: object = None) -> None:
        assert self._start is not None
        w, b = self._start[1]
        settings = self._settings.but(units=len(units), hidden=by_hand.flattened(units), w0=w, b0=b)
        start_again(self._bench, settings, gesture)

    def drawn(self, count: int, seed: int) -> Learner:
        return self._settings.but(units=count, seed=seed, hidden=(), w0=(), b0=0)

    def resized(self, count: int) -> Learner:
        return self.drawn(count, self.seed)


def layer_of(bench: Workbench) -> FixedLayer | LearntLayer:
    """As it is at this moment."""
    return LearntLayer(bench) if bench.board.settings.learns_hidden_units else FixedLayer(bench)


def start_again(bench: Workbench, settings: Learner, gesture: object) -> None:
    """The run pauses, and its cursor goes to the start that these settings give."""
    bench.playback.pause()
    cursor = bench.board.cursor.but(count=0, is_testing=False)
    bench.edit_board(bench.board.with_settings(settings).but(cursor=cursor), gesture)
