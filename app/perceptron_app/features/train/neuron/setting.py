"""Setting one weight by hand."""

from fractions import Fraction

from perceptron_app.plot.viewport import round_step
from perceptron_app.state.workbench import Workbench
from perceptron_engine.base.numerals import exact
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.document.board import Board
from perceptron_engine.frame import Frame
from perceptron_engine.runs.run import Learner

from .flow import Slot


def refusal_to_set(settings: Learner, slot: Slot) -> Refusal | None:
    return settings.refusal_of(w0=(1,)) if slot.unit is None else None


def has_same_weights(board: Board, frame: Frame) -> bool:
    """False while the picture of another network waits to be replaced."""
    wanted, shown = board.settings.feature_map(board.dataset.features), frame.samples.map
    return (wanted.given, wanted.lift, wanted.count) == (shown.given, shown.lift, shown.count)


class WeightEdit:
    """One gesture on one weight, and so one undo step. The neuron's other weights stay as they are shown."""

    def __init__(self, bench: Workbench, frame: Frame, slot: Slot) -> None:
        self._bench, self.slot = bench, slot
        # The frame may still be that from before the last edit, so the settings come first.
        board = bench.board
        self._features = board.settings.feature_map(board.dataset.features)
        if slot.unit is not None:
            self._weights = self._features.units[slot.unit]
        elif board.cursor.count == 0:
            self._weights = board.settings.start(self._features)
        else:
            self._weights = frame.weights
        self.original = self.value = slot.value_in(self._weights)

    @property
    def notch(self) -> Fraction:
        """A round amount to move by, which suits the size of the weights."""
        values = (*self._weights.w, self._weights.b)
        largest = max(map(abs, values))
        for notch in (Fraction(1, 2), Fraction(1, 10)):
            if largest <= 40 * notch and all(value % notch == 0 for value in values):
                return notch
        return exact(round_step(max(float(largest) / 20, 1e-50)))

    def move(self, notches: int) -> None:
        """To this many notches from where the gesture began."""
        notch = self.notch
        self.set((round(self.original / notch) + notches) * notch if notches else self.original)

    def set(self, value: Fraction) -> None:
        """Raises a `Refusal`, and changes nothing, if the settings cannot take it."""
        board, given = self._bench.board, self._features.given
        numbers = [*self._weights.w, self._weights.b]
        numbers[-1 if self.slot.feature is None else self.slot.feature] = value
        if self.slot.unit is None:
            settings = board.settings.but(w0=tuple(numbers[:-1]), b0=numbers[-1])
        else:
            hidden, start = list(self._features.hidden), self.slot.unit * (given + 1)
            hidden[start : start + given + 1] = numbers
            settings = board.settings.but(hidden=tuple(hidden), hidden_seed=None)
        settings.start(settings.feature_map(board.dataset.features))
        self.value = value
        self._bench.playback.pause()
        cursor = board.cursor.but(count=0, is_testing=False)
        self._bench.edit_board(board.with_settings(settings).but(cursor=cursor), self)
